//! The files that an effect is made from.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value as Json;

use crate::effect::Effect;
use crate::effect::setting::Setting;

pub(in crate::effect) const ASSET_KEYS: [&str; 6] =
    ["file", "image", "texture", "normal_map", "six_way", "motion"];

/// Visits the name of every asset in these settings. It is open to the editor, and not part of the API.
#[doc(hidden)]
pub fn for_each_asset(json: &mut Json, visit: &mut impl FnMut(&mut String)) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| for_each_asset(item, visit)),
        Json::Object(object) => {
            for (key, value) in object {
                match (key.as_str(), value) {
                    (key, Json::String(name)) if ASSET_KEYS.contains(&key) && !name.is_empty() => {
                        visit(name)
                    }
                    (_, value) => for_each_asset(value, visit),
                }
            }
        }
        _ => {}
    }
}

impl Effect {
    /// The files on disk to watch for changes: the effect's own, those that it inherits from, and
    /// the assets that it names, with the buffers that glTF files name. Sorted, and each given once.
    pub fn files(&self) -> Vec<PathBuf> {
        let of_emitters = self.emitters.iter().flat_map(|emitter| emitter.extends.files());
        let inherited = self.extends.files().chain(&self.defaults.files).chain(of_emitters);
        let mut files: BTreeSet<_> = inherited.cloned().collect();
        files.extend(self.assets.effect_file().map(Into::into));
        files.extend(self.asset_names().iter().filter_map(|name| self.assets.on_disk(name)));
        files.into_iter().collect()
    }

    /// The names of its assets that are not in memory. A glTF file may name more once it is there.
    pub fn missing_files(&self) -> Vec<String> {
        self.asset_names().into_iter().filter(|name| self.assets.lacks(name)).collect()
    }

    fn asset_names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for_each_asset(&mut self.write(), &mut |name| _ = names.insert(name.clone()));
        #[cfg(feature = "importers")]
        names.extend(names.clone().iter().flat_map(|name| self.assets.buffers_of(name)));
        names
    }
}
