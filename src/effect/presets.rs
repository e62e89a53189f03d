//! The effects that are built in.

use super::Effect;

struct Preset {
    name: &'static str,
    json: &'static str,
    assets: &'static [(&'static str, &'static [u8])],
}

macro_rules! preset {
    ($name:literal $(, $asset:literal)*) => {
        Preset {
            name: $name,
            json: include_str!(concat!("../../fixtures/presets/", $name, ".json")),
            assets: &[$(($asset, include_bytes!(concat!("../../fixtures/presets/", $asset)))),*],
        }
    };
}

const PRESETS: &[Preset] = &[preset!("vortex", "vortex.fga"), preset!("sparks")];

impl Effect {
    /// The built-in effect of that name, with its assets in memory.
    pub fn preset(name: &str) -> Option<Self> {
        let preset = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))?;
        let mut effect = Self::from_json(preset.json).ok()?;
        for &(name, bytes) in preset.assets {
            effect.assets.insert(name, bytes);
        }
        Some(effect)
    }

    /// The names of the built-in effects.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|preset| preset.name)
    }
}
