//! The EFFECT argument: a file, or a preset's name.

use std::path::Path;

use motes::{Effect, EffectId, Scene};

use crate::{Result, output};

/// A file comes before a preset of the same name.
pub fn open(name: &Path) -> Result<Effect> {
    if name.exists() && !name.is_dir() {
        return Ok(Effect::open(name)?);
    }
    name.to_str().and_then(Effect::preset).ok_or_else(|| {
        let presets = Effect::preset_names().collect::<Vec<_>>().join(", ");
        format!("{}: no such file, nor a preset ({presets})", name.display()).into()
    })
}

/// Loads an effect and passes on its warnings.
pub fn load(scene: &mut Scene, effect: &Effect) -> Result<EffectId> {
    let id = scene.load(effect)?;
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
