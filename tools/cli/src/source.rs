//! The EFFECT argument: a file, or a preset's name.

use std::path::Path;

use clap::Args;
use motes::effect::Quality;
use motes::{Effect, EffectId, Scene};

use crate::inputs::Inputs;
use crate::{Result, output, presets};

#[derive(Args)]
pub struct Source {
    /// Which of the effect's overrides apply: low, medium, high or ultra
    #[arg(long, value_name = "TIER", default_value_t)]
    quality: Quality,
}

impl Source {
    /// The tier is applied here, not by the scene, so that the default time and camera follow it.
    /// The files that the effect reads at any tier are added to `inputs`.
    pub fn open(&self, name: &Path, inputs: &mut Inputs) -> Result<Effect> {
        let effect = open(name)?;
        for file in effect.files() {
            if file == name {
                inputs.add(&file, "the effect");
            } else {
                inputs.add(&file, format!("an input of the effect {}", name.display()));
            }
        }
        Ok(effect.at_quality(self.quality)?)
    }
}

/// A file comes before a preset of the same name.
fn open(name: &Path) -> Result<Effect> {
    if name.exists() && !name.is_dir() {
        return Ok(Effect::open(name)?);
    }
    name.to_str().and_then(Effect::preset).ok_or_else(|| {
        format!("{}: no such file, nor a preset ({})", name.display(), presets::names()).into()
    })
}

/// Loads an effect, gives the scene the wind of its preview, and passes on its warnings.
pub fn load(scene: &mut Scene, effect: &Effect) -> Result<EffectId> {
    let id = scene.load(effect)?;
    motes_preview::set_up(scene, &effect.preview)?;
    for warning in scene.warnings(id)? {
        output::report(&format!("warning: {warning}"));
    }
    Ok(id)
}

/// Warns of losses that the effect's own maximum counts can't account for.
pub fn warn_of_losses(effect: &Effect, lost: u64) {
    if lost > 0 && effect.emitters.iter().all(|emitter| emitter.emission.max_count.is_none()) {
        output::report(&format!(
            "warning: {lost} particles were not born, for lack of room in the pool"
        ));
    }
}
