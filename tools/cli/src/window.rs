//! `motes view` and `motes edit`.

use std::path::PathBuf;

use clap::Args;
use motes::effect::Quality;
use motes_editor::{Launch, Mode};

use crate::Result;

#[derive(Args)]
pub struct View {
    /// An effect file, or a preset's name
    effect: PathBuf,
    #[command(flatten)]
    start: Start,
}

#[derive(Args)]
pub struct Edit {
    /// An effect file, which may be a new one, or a preset to start from
    effect: Option<PathBuf>,
    #[command(flatten)]
    start: Start,
}

#[derive(Args)]
struct Start {
    /// Which of the effect's overrides apply: low, medium, high or ultra
    #[arg(long, value_name = "TIER", default_value_t)]
    quality: Quality,
    /// Picks the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl View {
    pub fn run(self) -> Result {
        self.start.open(Mode::View, Some(self.effect))
    }
}

impl Edit {
    pub fn run(self) -> Result {
        self.start.open(Mode::Edit, self.effect)
    }
}

impl Start {
    fn open(self, mode: Mode, effect: Option<PathBuf>) -> Result {
        Ok(motes_editor::run(&Launch { mode, effect, quality: self.quality, seed: self.seed })?)
    }
}
