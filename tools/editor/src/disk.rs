//! The calls that aren't compiled for a browser. There no document has a path, so nothing comes to them.

use std::path::Path;

use motes::Effect;
use motes::effect::EffectError;
#[cfg(not(target_family = "wasm"))]
pub use motes_preview::write_whole;

pub fn open_effect(path: &Path) -> Result<Effect, EffectError> {
    #[cfg(target_family = "wasm")]
    return crate::document::Folder::InMemory(Default::default()).open(&path.to_string_lossy());
    #[cfg(not(target_family = "wasm"))]
    Effect::open(path)
}

#[cfg(target_family = "wasm")]
pub fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::write(path, bytes)
}
