//! The camera that an effect is first seen through.

use glam::Vec3;
use glam::camera::rh::proj::directx::orthographic;
use motes::headless::{self, Particle};
use motes::{Effect, Error, View};

/// A camera with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub eye: [f32; 3],
    /// What it looks at.
    pub target: [f32; 3],
    /// The vertical field of view in degrees.
    pub fov: f32,
    /// Whether all things are as large as they would be at the target.
    pub is_orthographic: bool,
}

impl Camera {
    /// The camera of the effect's preview settings, for a picture of `size`. If they leave something
    /// open, `particles` is called and what it returns is framed.
    pub fn choose(
        effect: &Effect,
        size: [u32; 2],
        particles: impl FnOnce() -> Result<Vec<Particle>, Error>,
    ) -> Result<Self, Error> {
        let preview = &effect.preview;
        let single = |point: [f64; 3]| point.map(|x| x as f32);
        let fov = preview.fov as f32;
        let [eye, target] = match (preview.eye.map(single), preview.target.map(single)) {
            (Some(eye), Some(target)) => [eye, target],
            // What follows the camera can't be framed by it.
            (eye, target) if effect.reads_camera() => {
                let [x, y, z] = target.unwrap_or_default();
                [eye.unwrap_or([x, y, z + 10.0]), [x, y, z]]
            }
            (eye, target) => {
                let frame =
                    if preview.orthographic { frame_from_the_front } else { headless::frame };
                let [framing_eye, target] = frame(&particles()?, target, fov, size);
                [eye.unwrap_or(framing_eye), target]
            }
        };
        Ok(Self { eye, target, fov, is_orthographic: preview.orthographic })
    }

    /// Its view. A scene refuses one whose eye is its target.
    pub fn view(&self, size: [u32; 2]) -> View {
        let mut view = View::look_at(self.eye, self.target, self.fov, size);
        if self.is_orthographic {
            let distance = Vec3::from(self.eye).distance(self.target.into());
            let top = distance * (self.fov.to_radians() / 2.0).tan();
            // Zooming in moves the eye, which mustn't lose what it passes.
            let (right, depth) = (top * size[0] as f32 / size[1] as f32, 100.0 * distance);
            view.projection =
                orthographic(-right, right, -top, top, -depth, depth).to_cols_array().into();
        }
        view
    }
}

fn frame_from_the_front(
    particles: &[Particle],
    target: Option<[f32; 3]>,
    fov: f32,
    size: [u32; 2],
) -> [[f32; 3]; 2] {
    let (mut flat, depth) = (particles.to_vec(), target.map_or(0.0, |it| it[2]));
    flat.iter_mut().for_each(|particle| particle.position[2] = depth);
    let [eye, target] = headless::frame(&flat, target, fov, size).map(Vec3::from);
    [target + Vec3::Z * eye.distance(target), target].map(Into::into)
}
