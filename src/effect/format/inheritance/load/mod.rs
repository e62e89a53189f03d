//! From an effect's JSON to its settings, with all that it inherits.

mod emitters;
mod loader;

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::layers::EffectLayers;
use super::merge::{self, merge};
use super::parent::{Defaults, Parent, Source};
use crate::assets::text::decode_text;
use crate::effect::format::check_version;
use crate::effect::format::jsonc::Document;
use crate::effect::setting::{Rule, Setting, expected};
use crate::effect::{Assets, Effect, EffectError, Emitter, Problem};
use emitters::EmitterList;
use loader::Loader;

pub(in crate::effect) fn from_bytes(bytes: &[u8], assets: Assets) -> Result<Effect, EffectError> {
    let text = decode_text(bytes).map_err(|error| error.in_effect())?;
    let document = Document::parse(&text)?;
    from_value(document.to_value()?, assets).map_err(|error| document.locate(error))
}

pub(in crate::effect) fn from_value(json: Json, assets: Assets) -> Result<Effect, EffectError> {
    let (effect, _) = read_effect(&mut Loader::new(&assets), json)?;
    Ok(Effect { assets, ..effect })
}

/// Every file in a chain goes through here, so a fault is found in the file that has it.
fn read_effect(loader: &mut Loader, json: Json) -> Result<(Effect, EffectLayers), EffectError> {
    let mut own = without_header(json, "an object with `emitters`")?;
    let extends = read_parent(loader, own.shift_remove("extends").unwrap_or_default())
        .map_err(|error| error.under("extends"))?;
    let defaults = own.shift_remove("defaults").map(|json| read_defaults(loader, json));
    let defaults = defaults.transpose().map_err(|e| e.under("defaults"))?.unwrap_or_default();
    let lists_emitters = own.contains_key("emitters");
    let listing = EmitterList::take_from(&mut own)?;

    let mut effect_layers = EffectLayers::inherited(&extends, &defaults);
    merge(&mut effect_layers.settings, &own.into());
    if !lists_emitters && extends.name.is_none() {
        // A misspelt `emitters` is the better message.
        merge::read::<Effect>(&effect_layers.settings)?;
        return Err(EffectError::new(Problem::Missing, "`emitters` is missing"));
    }
    let places = listing.apply(loader, &mut effect_layers)?;
    let parents: Vec<_> = effect_layers.emitters.iter().map(|it| it.extends.clone()).collect();
    effect_layers.import_names(parents.iter());
    let effect: Effect = merge::read(&effect_layers.settings)?;
    let effect = emitters::read(loader, &mut effect_layers)
        .map(|emitters| Effect { extends, defaults, emitters, ..effect })
        .and_then(|effect| effect.check_at_every_quality().map(|()| effect))
        .map_err(|error| emitters::as_listed(error, &effect_layers, &places))?;
    // A child may leave out or move emitters, which must not change the names that seed them.
    for (index, (layers, emitter)) in
        effect_layers.emitters.iter_mut().zip(&effect.emitters).enumerate()
    {
        layers.name = emitter.name_at(index);
    }
    Ok((effect, effect_layers))
}

fn without_header(json: Json, wanted: &str) -> Result<Map<String, Json>, EffectError> {
    let Json::Object(mut object) = json else { return Err(expected(wanted, &json)) };
    object.shift_remove("$schema");
    if let Some(version) = object.shift_remove("version") {
        check_version(&version).map_err(|error| error.under("version"))?;
    }
    Ok(object)
}

fn read_parent(loader: &mut Loader, json: Json) -> Result<Parent, EffectError> {
    let parent = Parent::read(&json)?;
    let Some(name) = parent.name() else { return Ok(parent) };
    let source = Source::Effect(loader.effect(&loader.find(name))?);
    Ok(Parent { source, ..parent })
}

fn read_defaults(loader: &mut Loader, json: Json) -> Result<Defaults, EffectError> {
    let mut defaults = Defaults::read(&json)?;
    let settings = match json {
        Json::Null => return Ok(defaults),
        Json::String(name) => {
            let name = loader.find(&name);
            defaults.files.extend(loader.on_disk(&name));
            loader.read(&name, |_, json| checked_defaults(json))?
        }
        json => checked_defaults(json)?,
    };
    Ok(Defaults { settings: Some(Arc::new(settings)), ..defaults })
}

fn checked_defaults(json: Json) -> Result<Json, EffectError> {
    let settings = Json::from(without_header(json, "an object of emitter settings")?);
    if let Some(key) = ["name", "extends"].into_iter().find(|key| settings.get(key).is_some()) {
        let cause = format!("each emitter has its own `{key}`, so it has no default");
        return Err(EffectError::new(Problem::Conflict, cause).under(key));
    }
    match merge::read::<Emitter>(&settings)?.check(&Rule::NONE) {
        // What defaults lack or contradict, each emitter may yet put right.
        Err(error) if !matches!(error.problem(), Problem::Conflict | Problem::Missing) => {
            Err(error)
        }
        _ => Ok(settings),
    }
}
