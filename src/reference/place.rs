//! The twin of `place.wgsl`.

use glam::{Vec3, Vec4};

use super::math::transform_vector;
use super::rotation::rotate;
use super::store::Context;
use crate::program::rows::{AXES_EFFECT, AXES_PARTICLE};
use crate::scene::notes::{Place, SOURCE_NOTES, Source};

impl Context<'_> {
    pub fn place(&self) -> Place {
        self.steps.notes.read(self.job.notes)
    }

    /// With its place from this job's anchor.
    pub fn source_at(&self, index: u32) -> Source {
        let mut source: Source =
            self.steps.notes.read(self.dispatch.first_source + index * SOURCE_NOTES);
        let high = source.anchor_high.truncate() - self.job.anchor_high;
        let offset = high + source.anchor_low.truncate() - self.job.anchor_low;
        let Place { to_world, to_effect, was_to_effect } = &mut source.place;
        to_world.origin += offset.extend(0.0);
        for inverse in [to_effect, was_to_effect] {
            inverse.origin -= transform_vector(inverse, offset).extend(0.0);
        }
        source
    }

    pub fn in_world(&self, orientation: Vec4, axes: u32, v: Vec3) -> Vec3 {
        match axes {
            AXES_EFFECT => transform_vector(&self.note_affine(self.job.notes), v),
            AXES_PARTICLE => rotate(orientation, v),
            _ => v,
        }
    }
}
