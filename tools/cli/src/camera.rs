//! The flags that say what a picture shows.

use clap::{Args, ValueEnum};
use motes::effect::Preview;
use motes::headless::{self, Particle};
use motes::{Rasterizer, View};

use crate::{Result, arguments};

#[derive(Args)]
#[command(next_help_heading = "Camera")]
pub struct Camera {
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = arguments::size)]
    size: [u32; 2],
    /// Where the camera is [default: the effect's preview setting, or where it frames the effect]
    #[arg(long, value_name = "x,y,z", allow_hyphen_values = true, value_parser = arguments::vector)]
    eye: Option<[f32; 3]>,
    /// What the camera looks at [default: the effect's preview setting, or its middle]
    #[arg(long, value_name = "x,y,z", allow_hyphen_values = true, value_parser = arguments::vector)]
    target: Option<[f32; 3]>,
    /// The vertical field of view [default: the effect's preview setting, or 45]
    #[arg(long, value_name = "DEG", value_parser = arguments::between(0.1, 179.0))]
    fov: Option<f64>,
    /// How the GPU draws small additive sprites
    #[arg(long, default_value = "auto", ignore_case = true)]
    rasterizer: Way,
}

#[derive(Clone, Copy, ValueEnum)]
enum Way {
    Auto,
    Quads,
    Compute,
}

impl Camera {
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// `particles` is called only if the flags and the preview settings leave something open.
    pub fn view(
        &self,
        preview: &Preview,
        particles: impl FnOnce() -> std::result::Result<Vec<Particle>, motes::Error>,
    ) -> Result<View> {
        let single = |point: [f64; 3]| point.map(|x| x as f32);
        let fov = self.fov.unwrap_or(preview.fov) as f32;
        let [eye, target] = match (
            self.eye.or(preview.eye.map(single)),
            self.target.or(preview.target.map(single)),
        ) {
            (Some(eye), Some(target)) => [eye, target],
            (eye, target) => {
                let [framing_eye, target] = headless::frame(&particles()?, target, fov, self.size);
                [eye.unwrap_or(framing_eye), target]
            }
        };
        if eye == target {
            return Err("the camera's eye and target are the same point".into());
        }
        let mut view = View::look_at(eye, target, fov, self.size);
        view.rasterizer = match self.rasterizer {
            Way::Auto => Rasterizer::Auto,
            Way::Quads => Rasterizer::Quads,
            Way::Compute => Rasterizer::Compute,
        };
        Ok(view)
    }
}
