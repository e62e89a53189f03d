//! The camera that an effect is first seen through.

use motes::headless::{self, Particle};
use motes::{Effect, Error, View};

/// A perspective camera with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub eye: [f32; 3],
    /// What it looks at.
    pub target: [f32; 3],
    /// The vertical field of view in degrees.
    pub fov: f32,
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
                let [framing_eye, target] = headless::frame(&particles()?, target, fov, size);
                [eye.unwrap_or(framing_eye), target]
            }
        };
        Ok(Self { eye, target, fov })
    }

    /// Its view. A scene refuses one whose eye is its target.
    pub fn view(&self, size: [u32; 2]) -> View {
        View::look_at(self.eye, self.target, self.fov, size)
    }
}
