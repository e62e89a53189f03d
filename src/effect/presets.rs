//! The effects that are built in.

use std::sync::Arc;

use super::{Assets, Effect};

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

/// No asset is named as a preset is, since that is the name that people give to its outputs.
const PRESETS: &[Preset] = &[
    preset!("fire", "flame.png", "glow.png", "puffs.png"),
    preset!("smoke", "puffs.png", "puffs-normals.png"),
    preset!("explosion", "blast.png", "glow.png", "rock.obj", "puffs.png", "puffs-normals.png"),
    preset!("sparks", "glint.png"),
    preset!("fireworks", "glow.png"),
    preset!("confetti", "paper-shapes.png"),
    preset!("rain", "ripple.png", "splash.png"),
    preset!("snow", "snowflakes.png"),
    preset!("leaves", "leaf-shapes.png"),
    preset!("magic", "glint.png", "runes.png", "wisps.png"),
    preset!("portal", "noise.png", "wisps.png"),
    preset!("galaxy", "glow.png", "puffs.png"),
    preset!("vortex", "whirlwind.fga"),
    preset!("muzzle", "bursts.png", "noise.png", "puffs.png", "streak.png", "streaks.png"),
    preset!(
        "impact",
        "bursts.png",
        "rock.obj",
        "six-way-a.png",
        "six-way-b.png",
        "streak.png",
        "streaks.png"
    ),
    preset!("slash", "streak.png", "streaks.png"),
    preset!(
        "fireball",
        "cells.png",
        "flow.png",
        "noise.png",
        "puffs.png",
        "streak.png",
        "streaks.png"
    ),
    preset!("lightning", "bursts.png", "glow.png", "streak.png"),
    preset!("shield", "cells.png", "glint.png", "hexagons.png", "noise.png", "ring.png"),
    preset!("waterfall", "cells.png", "flow.png", "puffs.png", "streak.png", "streaks.png"),
    preset!("dissolve", "glow.png", "noise.png", "streaks.png"),
];

/// Assets' former and present names. Saved effects and programs may use either.
const RENAMED: &[(&str, &str)] = &[
    ("confetti.png", "paper-shapes.png"),
    ("fireball.png", "blast.png"),
    ("leaves.png", "leaf-shapes.png"),
    ("smoke-normals.png", "puffs-normals.png"),
    ("smoke.png", "puffs.png"),
    ("vortex.fga", "whirlwind.fga"),
];

/// The folder in which the presets' files seem to be, for the effects that extend them.
const FOLDER: &str = "preset:/";

fn find(name: &str) -> Option<&'static Preset> {
    PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
}

/// The file name of the preset `name`, if there is one.
pub(super) fn file_of(name: &str) -> Option<String> {
    find(name).map(|preset| format!("{FOLDER}{}.json", preset.name))
}

/// The content of a preset's file, or of one of its assets.
pub(super) fn content_of(file: &str) -> Option<&'static [u8]> {
    let name = file.strip_prefix(FOLDER)?;
    let name = RENAMED.iter().find(|names| names.0 == name).map_or(name, |names| names.1);
    let effect = name.strip_suffix(".json").and_then(find).map(|preset| preset.json.as_bytes());
    let mut assets = PRESETS.iter().flat_map(|preset| preset.assets);
    effect.or_else(|| assets.find(|asset| asset.0 == name).map(|asset| asset.1))
}

impl Effect {
    /// The built-in effect of that name, with its assets in memory.
    pub fn preset(name: &str) -> Option<Self> {
        let preset = find(name)?;
        let mut assets = Assets::default();
        for &(name, bytes) in preset.assets {
            let bytes = Arc::<[u8]>::from(bytes);
            let former = RENAMED.iter().find(|names| names.1 == name).map(|names| names.0);
            former.into_iter().chain([name]).for_each(|name| assets.insert(name, bytes.clone()));
        }
        Self::from_json_with(preset.json, assets).ok()
    }

    /// The files of a built-in effect by name: first its own as it was written, then its assets.
    pub fn preset_files(name: &str) -> Option<Vec<(String, &'static [u8])>> {
        let preset = find(name)?;
        let effect = (format!("{}.json", preset.name), preset.json.as_bytes());
        let assets = preset.assets.iter().map(|&(name, bytes)| (name.into(), bytes));
        Some([effect].into_iter().chain(assets).collect())
    }

    /// The names of the built-in effects.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|preset| preset.name)
    }
}
