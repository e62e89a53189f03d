//! An effect as layers of JSON. Loading and saving merge them in the same way.
//!
//! Layers are kept apart until the last file is read. That way a child's defaults, and its
//! changes to one emitter, also reach the inherited emitters that build on them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value as Json;

use super::merge::{empty, merge, merged};
use super::parent::{Defaults, Parent, Source};

#[derive(Clone)]
pub(super) struct EffectLayers {
    /// The effect's own settings, without its emitters.
    pub settings: Json,
    pub defaults: Json,
    pub emitters: Vec<EmitterLayers>,
    /// The files on disk that the layers were read from.
    pub files: BTreeSet<PathBuf>,
}

#[derive(Clone, Default)]
pub(super) struct EmitterLayers {
    pub name: String,
    pub extends: Parent,
    /// Each file's settings for the emitter, from the furthest ancestor on.
    pub overlays: Vec<Arc<Json>>,
    /// The result of `merge_layers`, once that has run.
    pub merged: Arc<Json>,
}

impl EffectLayers {
    /// What an effect starts from, before its own settings and emitters.
    pub fn inherited(parent: &Parent, defaults: &Defaults) -> Self {
        let mut effect_layers = parent.effect().cloned().unwrap_or_else(|| Self {
            settings: empty(),
            defaults: empty(),
            emitters: Vec::new(),
            files: BTreeSet::new(),
        });
        if let Some(settings) = &defaults.settings {
            merge(&mut effect_layers.defaults, settings);
        } else if defaults.written.is_some() {
            effect_layers.defaults = empty();
        }
        effect_layers.files.extend(defaults.files.iter().cloned());
        effect_layers
    }

    /// An emitter from another effect brings the names that its expressions may use. The effect's own
    /// settings are laid over those.
    pub fn import_names<'a>(&mut self, parents: impl Iterator<Item = &'a Parent>) {
        let mut names = empty();
        for parent in parents {
            let Source::Emitter(other, _) = &parent.source else { continue };
            let lists = ["parameters", "curves", "gradients", "paths"]
                .map(|key| (key, other.settings.get(key)));
            merge(
                &mut names,
                &lists.into_iter().filter_map(|(key, list)| Some((key, list?.clone()))).collect(),
            );
        }
        self.settings = merged(names, &self.settings);
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.emitters.iter().position(|emitter| emitter.name == name)
    }

    /// Merges the defaults, the emitter's parent and its overlays. A sibling must be merged first.
    pub fn merge_layers(&self, index: usize, sibling: Option<usize>) -> Json {
        let emitter = &self.emitters[index];
        let start = match (sibling, &emitter.extends.source) {
            (Some(sibling), _) => Json::clone(&self.emitters[sibling].merged),
            (_, Source::Emitter(other, index)) => {
                merged(self.defaults.clone(), &other.emitters[*index].merged)
            }
            _ => self.defaults.clone(),
        };
        emitter.overlays.iter().fold(start, |base, overlay| merged(base, overlay))
    }
}

/// For each emitter, the index of the sibling that it extends.
pub(super) struct SiblingLinks(pub Vec<Option<usize>>);

impl SiblingLinks {
    /// `names` are those of the emitters, in their order. A name that isn't there makes no link.
    pub fn of(emitters: &[EmitterLayers], names: &[String]) -> Self {
        let find = |wanted: &str| names.iter().position(|name| name == wanted);
        Self(emitters.iter().map(|emitter| emitter.extends.sibling().and_then(find)).collect())
    }

    pub fn is_own_ancestor(&self, index: usize) -> bool {
        self.ancestors(index).any(|ancestor| ancestor == index)
    }

    pub fn parents_first(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.0.len()).collect();
        order.sort_by_cached_key(|&index| self.ancestors(index).count());
        order
    }

    fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.0[index], |&ancestor| self.0[ancestor]).take(self.0.len())
    }
}
