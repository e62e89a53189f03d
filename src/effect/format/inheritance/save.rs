//! An effect as a file that holds only what it doesn't inherit.
//!
//! It goes through the steps of loading, and at each writes what makes that step come out right.
//! So it doesn't matter how the settings were edited in between.

use serde_json::{Map, Value as Json};

use super::differences;
use super::layers::{EffectLayers, EmitterLayers, SiblingLinks};
use super::merge::merged;
use super::parent::{Parent, Source};
use crate::effect::format::VERSION;
use crate::effect::setting::Setting;
use crate::effect::{Effect, Emitter};

pub(in crate::effect) fn to_value(effect: &Effect) -> Json {
    let mut effect_layers = EffectLayers::inherited(&effect.extends, &effect.defaults);
    effect_layers.import_names(effect.emitters.iter().map(|emitter| &emitter.extends));
    let has_parent = effect.extends.effect().is_some();
    let mut file = Map::new();
    file.insert("version".into(), VERSION.into());
    file.extend(has_parent.then(|| ("extends".into(), effect.extends.write())));
    file.extend(effect.defaults.written.clone().map(|json| ("defaults".into(), json)));

    let own = without(effect.write(), &["extends", "defaults", "emitters"]);
    let settings = differences::between::<Effect>(&effect_layers.settings, &own);
    file.extend(omit_and_order(&effect_layers, &effect.emitters));
    let emitters = changed_emitters(effect_layers, &effect.emitters);
    if !(has_parent && emitters.is_empty()) {
        file.insert("emitters".into(), emitters.into());
    }
    file.extend(settings);
    file.into()
}

/// Writes `omit` and `order` where the emitters aren't simply the inherited ones and then the new
/// ones.
fn omit_and_order(inherited: &EffectLayers, emitters: &[Emitter]) -> Map<String, Json> {
    let names: Vec<_> = emitters.iter().map(|emitter| emitter.name.as_str()).collect();
    let (kept, omitted): (Vec<_>, Vec<_>) =
        inherited.emitters.iter().map(|it| it.name.as_str()).partition(|it| names.contains(it));
    let mut keys = Map::new();
    if !omitted.is_empty() {
        keys.insert("omit".into(), omitted.into());
    }
    if !names.starts_with(&kept) {
        keys.insert("order".into(), names.into());
    }
    keys
}

fn changed_emitters(mut effect_layers: EffectLayers, emitters: &[Emitter]) -> Vec<Json> {
    let inherited: Vec<_> = emitters
        .iter()
        .map(|emitter| {
            effect_layers.position_of(&emitter.name).map(|i| effect_layers.emitters[i].clone())
        })
        .collect();
    let layers = |(emitter, inherited): (&Emitter, &Option<EmitterLayers>)| EmitterLayers {
        extends: emitter.extends.clone(),
        ..inherited.clone().unwrap_or_default()
    };
    effect_layers.emitters = emitters.iter().zip(&inherited).map(layers).collect();
    let links = valid_links(&mut effect_layers.emitters, emitters);

    let mut entries = vec![None; emitters.len()];
    for index in links.parents_first() {
        let (emitter, inherited) = (&emitters[index], inherited[index].as_ref());
        let base = effect_layers.merge_layers(index, links.0[index]);
        let own = without(emitter.write(), &["name", "extends"]);
        let overlay = differences::between::<Emitter>(&base, &own);
        let layers = &mut effect_layers.emitters[index];
        layers.merged = merged(base, &overlay.clone().into()).into();

        let has_new_parent = layers.extends.name() != inherited.and_then(|it| it.extends.name());
        if inherited.is_none() || has_new_parent || !overlay.is_empty() {
            let name = (!emitter.name.is_empty()).then(|| ("name".into(), emitter.name.write()));
            let extends = has_new_parent.then(|| ("extends".into(), layers.extends.write()));
            entries[index] = Some(name.into_iter().chain(extends).chain(overlay).collect());
        }
    }
    entries.into_iter().flatten().collect()
}

/// Drops parents that loading would refuse, such as a sibling that has since been removed.
fn valid_links(layers: &mut [EmitterLayers], emitters: &[Emitter]) -> SiblingLinks {
    let names = Emitter::names(emitters);
    let mut links = SiblingLinks::of(layers, &names);
    for (index, EmitterLayers { extends, .. }) in layers.iter_mut().enumerate() {
        if links.is_own_ancestor(index) {
            links.0[index] = None;
        }
        if links.0[index].is_none() && !matches!(extends.source, Source::Emitter(..)) {
            *extends = Parent::default();
        }
    }
    links
}

fn without(mut json: Json, keys: &[&str]) -> Json {
    if let Some(object) = json.as_object_mut() {
        object.retain(|key, _| !keys.contains(&key.as_str()));
    }
    json
}
