//! The files that one effect inherits from: finding them, reading each once, and keeping count.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::assets::file;
use crate::assets::text::decode_text;
use crate::effect::format::inheritance::files::for_each_asset;
use crate::effect::format::inheritance::layers::EffectLayers;
use crate::effect::format::jsonc::Document;
use crate::effect::limits::{
    MAX_EFFECT_BYTES, MAX_INHERITED_VALUES, MAX_NESTING, MAX_PARENT_FILES,
};
use crate::effect::{Assets, EffectError, Problem, presets};

/// This many bytes of text count as one value against the limit.
const BYTES_PER_VALUE: usize = 64;

/// Every file name here is relative to the effect that is being opened, whichever file gave it.
pub(super) struct Loader<'a> {
    assets: &'a Assets,
    /// The files that are being read, each named by the one before.
    chain: Vec<String>,
    effects: BTreeMap<String, Arc<EffectLayers>>,
    files_read: usize,
    values: usize,
}

impl<'a> Loader<'a> {
    pub fn new(assets: &'a Assets) -> Self {
        Self { assets, chain: Vec::new(), effects: BTreeMap::new(), files_read: 0, values: 0 }
    }

    /// Resolves `name` from the file that is being read. A file wins over a preset.
    pub fn find(&self, name: &str) -> String {
        let file = self.chain.last().map_or(name.into(), |referrer| file::beside(referrer, name));
        presets::file_of(name).filter(|_| !self.assets.has(&file)).unwrap_or(file)
    }

    pub fn is_reading_a_parent(&self) -> bool {
        !self.chain.is_empty()
    }

    pub fn on_disk(&self, name: &str) -> Option<PathBuf> {
        self.assets.on_disk(name)
    }

    pub fn effect(&mut self, name: &str) -> Result<Arc<EffectLayers>, EffectError> {
        if let Some(effect_layers) = self.effects.get(name) {
            return Ok(effect_layers.clone());
        }
        let (_, mut effect_layers) = self.read(name, super::read_effect)?;
        effect_layers.files.extend(self.on_disk(name));
        Ok(self.effects.entry(name.into()).or_insert(effect_layers.into()).clone())
    }

    /// An error in the file's content names that file, and its line.
    pub fn read<T>(
        &mut self,
        name: &str,
        interpret: impl FnOnce(&mut Self, Json) -> Result<T, EffectError>,
    ) -> Result<T, EffectError> {
        self.check_nesting(name)?;
        let bytes = self.assets.file(name, "an effect file", MAX_EFFECT_BYTES)?;
        self.chain.push(name.into());
        let result = decode_text(&bytes).map_err(|error| error.in_effect()).and_then(|text| {
            let document = Document::parse(&text)?;
            let mut json = document.to_value()?;
            self.count(&json)?;
            self.rebase(name, &mut json)?;
            interpret(self, json).map_err(|error| document.locate(error))
        });
        self.chain.pop();
        result.map_err(|error| {
            error.in_parent_file(self.on_disk(name).unwrap_or_else(|| name.into()))
        })
    }

    /// Counts settings that are copied, since a few small files could multiply into gigabytes.
    pub fn count(&mut self, json: &Json) -> Result<(), EffectError> {
        self.count_values(size_of_json(json))
    }

    fn count_values(&mut self, values: usize) -> Result<(), EffectError> {
        self.values = self.values.saturating_add(values);
        if self.values > MAX_INHERITED_VALUES {
            let cause = format!("an effect may inherit at most {MAX_INHERITED_VALUES} values");
            return Err(EffectError::new(Problem::OutOfRange, cause));
        }
        Ok(())
    }

    fn check_nesting(&mut self, name: &str) -> Result<(), EffectError> {
        if let Some(start) = self.chain.iter().position(|open| open == name) {
            let cause = format!("a loop: {} needs {name}", self.chain[start..].join(" needs "));
            return Err(EffectError::new(Problem::Conflict, cause));
        }
        self.files_read += 1;
        let cause = if self.chain.len() == MAX_NESTING {
            format!("files may build on each other at most {MAX_NESTING} deep")
        } else if self.files_read > MAX_PARENT_FILES {
            format!("an effect may inherit from at most {MAX_PARENT_FILES} files")
        } else {
            return Ok(());
        };
        Err(EffectError::new(Problem::OutOfRange, cause))
    }

    /// Rewrites the asset paths in the file `name` so that they start at the opened effect.
    fn rebase(&mut self, name: &str, json: &mut Json) -> Result<(), EffectError> {
        let mut assets = 0usize;
        for_each_asset(json, &mut |_| assets += 1);
        self.count_values(assets.saturating_mul(name.len() / BYTES_PER_VALUE))?;
        for_each_asset(json, &mut |asset| *asset = file::beside(name, asset));
        Ok(())
    }
}

fn size_of_json(json: &Json) -> usize {
    let of_entry = |(key, value): (&String, _)| key.len() / BYTES_PER_VALUE + size_of_json(value);
    1 + match json {
        Json::String(text) => text.len() / BYTES_PER_VALUE,
        Json::Array(items) => items.iter().map(size_of_json).sum(),
        Json::Object(object) => object.iter().map(of_entry).sum(),
        _ => 0,
    }
}
