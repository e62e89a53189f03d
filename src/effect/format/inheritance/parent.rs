//! What an effect or an emitter inherits from.
//!
//! A parent keeps the settings that it had when it was read, so that saving reads no file.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::layers::EffectLayers;
use crate::assets::brief_debug;
use crate::effect::EffectError;
use crate::effect::format::schema::{Definitions, any_of};
use crate::effect::setting::{Rule, Setting};

/// The effect or emitter that another was read on top of. The default is none.
///
/// What was inherited is in the settings already. This only decides what saving leaves out, so
/// setting it to the default makes a file that stands alone.
#[derive(Clone, Default)]
pub struct Parent {
    pub(super) name: Option<String>,
    pub(super) source: Source,
}

#[derive(Clone, Default)]
pub(super) enum Source {
    /// An emitter of the same effect, if the parent has a name at all.
    #[default]
    Sibling,
    Effect(Arc<EffectLayers>),
    /// The emitter at this index of another effect.
    Emitter(Arc<EffectLayers>, usize),
}

impl Parent {
    /// Another emitter of the same effect.
    pub fn emitter(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), source: Source::Sibling }
    }

    /// The parent's name, as the file gives it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(super) fn sibling(&self) -> Option<&str> {
        self.name().filter(|_| matches!(self.source, Source::Sibling))
    }

    pub(super) fn effect(&self) -> Option<&EffectLayers> {
        if let Source::Effect(effect_layers) = &self.source { Some(effect_layers) } else { None }
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let files = match &self.source {
            Source::Sibling => None,
            Source::Effect(effect_layers) | Source::Emitter(effect_layers, _) => {
                Some(&effect_layers.files)
            }
        };
        files.into_iter().flatten()
    }
}

impl Setting for Parent {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        String::schema(rule, definitions)
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        Ok(Self { name: Setting::read(json)?, source: Source::Sibling })
    }

    fn write(&self) -> Json {
        self.name.write()
    }
}

impl PartialEq for Parent {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

brief_debug!(Parent: name);

/// The settings that an effect's emitters were read on top of. The default is none.
///
/// Like a [`Parent`], this only decides what saving leaves out.
#[derive(Clone, Default)]
pub struct Defaults {
    /// An object or a file's name, or `null` to drop the parent's defaults.
    pub(super) written: Option<Json>,
    pub(super) settings: Option<Arc<Json>>,
    pub(super) files: BTreeSet<PathBuf>,
}

impl Setting for Defaults {
    fn schema(rule: &Rule, definitions: &mut Definitions) -> Json {
        let forms = [String::schema(rule, definitions), json!({ "type": ["object", "null"] })];
        any_of("emitter settings, or a file", forms)
    }

    fn read(json: &Json) -> Result<Self, EffectError> {
        Ok(Self { written: Some(super::merge::normalize_numbers(json)), ..Self::default() })
    }

    fn write(&self) -> Json {
        self.written.clone().unwrap_or_default()
    }
}

impl PartialEq for Defaults {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

brief_debug!(Defaults: written);
