//! `motes view` and `motes edit`.

use std::path::PathBuf;

use clap::Args;
use motes::effect::{Datum, Quality};
use motes_editor::{Launch, Mode};

use crate::parameters::Parameters;
use crate::{Result, output, presets, source};

#[derive(Args)]
pub struct View {
    /// An effect file, or a preset's name
    effect: PathBuf,
    #[command(flatten)]
    parameters: Parameters,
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
    pub fn run(mut self) -> Result {
        let folder;
        if let Some(archive) = source::archive(&self.effect)? {
            folder = tempfile::tempdir()?;
            self.effect = presets::unpack(&archive, folder.path())?;
        }
        let parameters = match self.parameters.given.is_empty() {
            true => Vec::new(),
            false => self
                .parameters
                .values(&source::open(&self.effect)?.at_quality(self.start.quality)?)?,
        };
        self.start.open(Mode::View, Some(self.effect), parameters)
    }
}

impl Edit {
    pub fn run(mut self) -> Result {
        if let Some(file) = &mut self.effect
            && let Some(archive) = source::archive(file)?
        {
            *file = presets::unpack(&archive, &file.with_extension(""))?;
            output::report(&format!("unpacked {}", file.display()));
        }
        self.start.open(Mode::Edit, self.effect, Vec::new())
    }
}

impl Start {
    fn open(self, mode: Mode, effect: Option<PathBuf>, parameters: Vec<(String, Datum)>) -> Result {
        Ok(motes_editor::run(&Launch {
            mode,
            effect,
            quality: self.quality,
            seed: self.seed,
            parameters,
        })?)
    }
}
