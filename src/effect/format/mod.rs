//! The effect file: its JSON, its schema, and how one file builds on another.

#[macro_use]
mod declare;

mod hints;
pub(super) mod inheritance;
mod jsonc;
pub(super) mod schema;
pub(crate) mod setting;
mod synonyms;

#[cfg(not(web))]
use std::path::Path;

use serde_json::Value as Json;

use super::limits::MAX_EFFECT_BYTES;
use super::{Assets, Effect, EffectError, Problem};
use crate::assets::file;
use setting::Setting;

/// The version of the file format that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

impl Effect {
    /// Reads an effect file. The paths in it are relative to the file.
    #[cfg(not(web))]
    pub fn open(path: impl AsRef<Path>) -> Result<Self, EffectError> {
        let path = path.as_ref();
        file::read(path, MAX_EFFECT_BYTES)
            .map_err(|error| EffectError::new(Problem::Unreadable, error.to_string()))
            .and_then(|bytes| inheritance::from_bytes(&bytes, Assets::beside(path)))
            .map_err(|error| error.in_file(Some(path)))
    }

    /// Reads the text of an effect file, which may hold comments and trailing commas.
    pub fn from_json(text: &str) -> Result<Self, EffectError> {
        Self::from_json_with(text, Assets::default())
    }

    /// Reads an effect's text, and finds the files that it inherits from in `assets`. The effect
    /// keeps `assets`.
    pub fn from_json_with(text: &str, assets: Assets) -> Result<Self, EffectError> {
        Self::from_bytes(text.as_bytes(), assets)
    }

    /// [`from_json_with`](Self::from_json_with) for a file's bytes. A host with a file system of its own calls it until
    /// nothing is missing:
    ///
    /// ```
    /// # use motes::effect::{Assets, Effect};
    /// # let fetch = |name: &str| match name { "base.json" => &br#"{ "emitters": [{ "material": { "texture": "a.png" } }] }"#[..], _ => b"" };
    /// # let bytes = br#"{ "extends": "base.json" }"#;
    /// let mut assets = Assets::only_in_memory();
    /// let effect = loop {
    ///     let missing = match Effect::from_bytes(bytes, assets.clone()) {
    ///         Ok(effect) if effect.missing_files().is_empty() => break effect,
    ///         Ok(effect) => effect.missing_files(),
    ///         Err(error) => vec![error.missing_file().ok_or(error.clone())?.into()],
    ///     };
    ///     missing.iter().for_each(|name| assets.insert(name, fetch(name)));
    /// };
    /// # assert!(format!("{:?}", effect.assets).contains(r#"["a.png", "base.json"]"#));
    /// # Ok::<(), motes::Error>(())
    /// ```
    pub fn from_bytes(bytes: &[u8], assets: Assets) -> Result<Self, EffectError> {
        inheritance::from_bytes(bytes, assets)
    }

    /// The text of an effect file: the format's version, and what differs from the defaults and
    /// from what is inherited.
    pub fn to_json(&self) -> String {
        jsonc::format(&inheritance::to_value(self))
    }
}

fn check_version(json: &Json) -> Result<(), EffectError> {
    match u64::from(u32::read(json)?) {
        1..=VERSION => Ok(()),
        version => Err(EffectError::new(
            Problem::Version,
            format!("the file has format version {version}; this release reads version {VERSION}"),
        )),
    }
}

impl serde::Serialize for Effect {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        inheritance::to_value(self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Effect {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        inheritance::from_value(Json::deserialize(deserializer)?, Assets::default())
            .map_err(serde::de::Error::custom)
    }
}
