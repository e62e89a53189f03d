//! What a host's renderer would bring to a frame: MSAA, lights and a shadow.

use clap::{Args, ValueEnum};
use motes::headless::Bench;
use motes::{Error, Light, Shadow, View};

/// The lights lie in a ball of this radius about the origin, and each reaches half as far.
const RADIUS: f32 = 6.0;
const MAP_SIDE: u32 = 1024;

#[derive(Args)]
#[command(next_help_heading = "The host")]
pub struct Surroundings {
    /// Draw with 4x MSAA, over a depth buffer that particles can read
    #[arg(long)]
    msaa: bool,
    /// Add this many point lights of 3 m radius, spread through a ball of 6 m about the origin
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=64))]
    lights: u32,
    /// Shadow the sun with a lattice, whose map is drawn before `prepare` or after it
    #[arg(long, value_name = "WHEN", ignore_case = true)]
    shadow: Option<When>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum When {
    Before,
    After,
}

impl Surroundings {
    /// `sun` is the direction that the view's first light shines in.
    pub fn light(&self, view: &mut View, sun: [f64; 3]) {
        view.lighting.lights.extend((0..self.lights).map(|index| point_light(index, self.lights)));
        view.lighting.shadow = self.shadow.map(|when| {
            let length = sun.iter().map(|x| x * x).sum::<f64>().sqrt();
            let eye = sun.map(|x| (x / length) as f32 * -10.0 * RADIUS);
            let mut shadow = Shadow::new(0, &View::look_at(eye, [0.0; 3], 20.0, [MAP_SIDE; 2]));
            shadow.is_finished = when == When::Before;
            shadow
        });
    }

    pub fn set_up(&self, bench: &mut Bench) -> Result<(), Error> {
        if self.msaa {
            bench.use_msaa()?;
        }
        if self.shadow.is_some() {
            let is_open = |texel: u32| texel % 192 >= 48;
            let depth = |at: u32| f32::from(is_open(at % MAP_SIDE) && is_open(at / MAP_SIDE));
            bench.set_shadow_map(&(0..MAP_SIDE * MAP_SIDE).map(depth).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

/// Steps of irrational length spread the lights evenly, with no pattern.
fn point_light(index: u32, count: u32) -> Light {
    let [turn, height, hue] =
        [0.754_877_7, 0.569_840_3, 0.618_034].map(|step| (index as f32 * step).fract());
    let (sin, cos) = (turn * std::f32::consts::TAU).sin_cos();
    let (y, distance) = (2.0 * height - 1.0, RADIUS * ((index as f32 + 0.5) / count as f32).cbrt());
    let across = (1.0 - y * y).sqrt();
    Light::point(
        [across * cos, y, across * sin].map(|x| x * distance),
        [hue, 0.5, 1.0 - hue],
        RADIUS / 2.0,
    )
}
