//! What a view needs for motion vectors.

use glam::{DMat4, Vec4};

use crate::error::{Error, check_range};
use crate::shared::Environment;
use crate::{Matrix, TargetsId};

/// Asks a view for motion vectors and a reactive mask, which [`draw_motion`](crate::Scene::draw_motion) then draws.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Targets that were made by [`Targets::motion`](crate::Targets::motion). The CPU reference needs none.
    pub targets: TargetsId,
    /// The transform from the world to clip space, without any jitter.
    pub to_clip: Matrix,
    /// The same as it was before the last [`update`](crate::Scene::update).
    pub to_previous_clip: Matrix,
    /// A pixel takes a particle's vector where that covers more than this share of it, or adds more light.
    /// The default is a quarter.
    pub threshold: f32,
}

impl Motion {
    /// Motion between two frames of the host's camera.
    pub fn new(
        targets: TargetsId,
        to_clip: impl Into<Matrix>,
        to_previous_clip: impl Into<Matrix>,
    ) -> Self {
        Self {
            targets,
            to_clip: to_clip.into(),
            to_previous_clip: to_previous_clip.into(),
            threshold: 0.25,
        }
    }
}

impl Environment {
    pub fn add_motion(&mut self, motion: &Motion, to_view: DMat4) -> Result<(), Error> {
        check_range("motion's threshold", [motion.threshold], 0.0..=1.0)?;
        let rows = |to_clip: Matrix| -> Result<[Vec4; 3], Error> {
            let to_clip = to_clip.checked("motion's matrix")? * to_view.inverse();
            let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row));
            Ok([(w + x) / 2.0, (w - y) / 2.0, w].map(|row| row.as_vec4()))
        };
        (self.to_uv, self.to_previous_uv) = (rows(motion.to_clip)?, rows(motion.to_previous_clip)?);
        self.motion_threshold = motion.threshold;
        Ok(())
    }
}
