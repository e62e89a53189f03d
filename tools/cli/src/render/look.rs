//! The flags that override an effect's preview settings.

use clap::{Args, ValueEnum};
use motes::effect::{Color, Ground, Preview, ToneMap};

use crate::{Result, arguments};

#[derive(Args)]
#[command(next_help_heading = "Look (without a flag, the effect's preview settings decide)")]
pub struct Look {
    /// The colour behind the particles, as #rrggbb or #rrggbbaa
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    /// A floor at this height, or `off`
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true, value_parser = floor)]
    ground: Option<Floor>,
    /// A floor with lines so many metres apart, or none at 0
    #[arg(long, value_name = "M", value_parser = arguments::between(0.0, 1e7))]
    grid: Option<f64>,
    /// The way that the sun shines
    #[arg(long, value_name = "x,y,z", allow_hyphen_values = true, value_parser = arguments::direction)]
    sun: Option<[f32; 3]>,
    /// Each stop doubles the light
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true, value_parser = arguments::between(-16.0, 16.0))]
    exposure: Option<f64>,
    /// The share of the light that is spread into a glow, such as 0.15
    #[arg(long, value_name = "SHARE", value_parser = arguments::between(0.0, 1.0))]
    bloom: Option<f64>,
    /// How light above 1 is brought into range
    #[arg(long, value_name = "CURVE", ignore_case = true)]
    tone_map: Option<Curve>,
}

#[derive(Clone, Copy)]
enum Floor {
    Off,
    At(f64),
}

#[derive(Clone, Copy, ValueEnum)]
enum Curve {
    Off,
    Soft,
    Aces,
}

impl Look {
    pub fn apply(&self, preview: &mut Preview) -> Result {
        preview.background = self.background.unwrap_or(preview.background);
        match self.ground {
            Some(Floor::At(height)) => visible_ground(preview).height = height,
            Some(Floor::Off) if self.grid.is_some_and(|grid| grid > 0.0) => {
                return Err("--grid needs the ground that `--ground off` takes away".into());
            }
            Some(Floor::Off) => preview.ground = None,
            None => {}
        }
        match self.grid {
            Some(0.0) => preview.ground.iter_mut().for_each(|ground| ground.grid = 0.0),
            Some(grid) => visible_ground(preview).grid = grid,
            None => {}
        }
        preview.sun = self.sun.map_or(preview.sun, |sun| sun.map(f64::from));
        preview.exposure = self.exposure.unwrap_or(preview.exposure);
        preview.bloom = self.bloom.unwrap_or(preview.bloom);
        preview.tone_map = match self.tone_map {
            Some(Curve::Off) => ToneMap::Off,
            Some(Curve::Soft) => ToneMap::Soft,
            Some(Curve::Aces) => ToneMap::Aces,
            None => preview.tone_map,
        };
        Ok(())
    }
}

fn visible_ground(preview: &mut Preview) -> &mut Ground {
    let ground = preview.ground.get_or_insert_default();
    if ground.color.0[3] == 0.0 {
        ground.color.0[3] = 1.0;
    }
    ground
}

fn floor(text: &str) -> std::result::Result<Floor, String> {
    if text.eq_ignore_ascii_case("off") {
        return Ok(Floor::Off);
    }
    arguments::between(-1e7, 1e7)(text).map(Floor::At).map_err(|error| error + ", or `off`")
}
