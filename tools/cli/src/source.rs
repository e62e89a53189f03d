//! The EFFECT argument: a file, an archive, or a preset's name.

use std::path::Path;

use clap::Args;
use motes::effect::Quality;
use motes::{Effect, EffectId, Options, Scene};
use motes_archive::{Archive, MAX_ARCHIVE_BYTES};

use crate::inputs::Inputs;
use crate::parameters::Parameters;
use crate::{Result, output, presets};

#[derive(Args)]
pub struct Source {
    /// Which of the effect's overrides apply: low, medium, high or ultra
    #[arg(long, value_name = "TIER", default_value_t)]
    pub quality: Quality,
    /// Leave the GPU's arithmetic to its driver, so that results differ from one adapter to the next
    #[arg(long)]
    fast_math: bool,
    #[command(flatten)]
    pub parameters: Parameters,
}

impl Source {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.exact_arithmetic = !self.fast_math;
        options
    }

    /// The tier is applied here, not by the scene, so that the default time and camera follow it.
    /// The files that the effect reads at any tier are added to `inputs`.
    pub fn open(&self, name: &Path, inputs: &mut Inputs) -> Result<Effect> {
        let effect = open(name)?;
        if name.exists() && !name.is_dir() {
            inputs.add(name, "the effect");
        }
        for file in effect.files().iter().filter(|file| *file != name) {
            inputs.add(file, format!("an input of the effect {}", name.display()));
        }
        let mut effect = effect.at_quality(self.quality)?;
        self.parameters.set_in(&mut effect)?;
        Ok(effect.with_estimates())
    }
}

/// A file comes before a preset of the same name.
pub fn open(name: &Path) -> Result<Effect> {
    if let Some(archive) = archive(name)? {
        let place = name.join(&archive.main);
        return archive.effect().map_err(|error| format!("{}: {error}", place.display()).into());
    }
    if name.exists() && !name.is_dir() {
        return Ok(Effect::open(name)?);
    }
    name.to_str().and_then(Effect::preset).ok_or_else(|| {
        format!("{}: no such file, nor a preset ({})", name.display(), presets::names()).into()
    })
}

/// The content of `name`, if that is a ZIP file.
pub fn archive(name: &Path) -> Result<Option<Archive>> {
    let read = || -> Result<Archive> {
        if name.metadata()?.len() > MAX_ARCHIVE_BYTES {
            return Err(format!("it exceeds the limit of {} MiB", MAX_ARCHIVE_BYTES >> 20).into());
        }
        Ok(Archive::from_zip(&std::fs::read(name)?)?)
    };
    let is_zip = name.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
    is_zip.then(read).transpose().map_err(|error| format!("{}: {error}", name.display()).into())
}

/// An effect in a scene, and what the user has been warned of so far.
pub struct Loaded {
    pub id: EffectId,
    told: Vec<String>,
}

impl Loaded {
    /// Loads an effect, and gives the scene the wind of its preview.
    pub fn new(scene: &mut Scene, effect: &Effect) -> Result<Self> {
        let mut loaded = Self { id: scene.load(effect)?, told: Vec::new() };
        motes_preview::set_up(scene, &effect.preview)?;
        loaded.warn(scene)?;
        Ok(loaded)
    }

    /// Passes on the warnings and losses that are new. Every command ends with this.
    pub fn warn(&mut self, scene: &Scene) -> Result {
        for warning in [scene.warnings(self.id)?, &scene.losses().messages()].concat() {
            if !self.told.contains(&warning) {
                output::report(&format!("warning: {warning}"));
                self.told.push(warning);
            }
        }
        Ok(())
    }
}
