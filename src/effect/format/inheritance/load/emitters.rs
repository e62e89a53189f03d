//! A file's emitters, laid over those that it inherits.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::loader::Loader;
use crate::effect::format::inheritance::layers::{EffectLayers, EmitterLayers, SiblingLinks};
use crate::effect::format::inheritance::merge;
use crate::effect::format::inheritance::parent::{Parent, Source};
use crate::effect::setting::{Setting, expected, unknown};
use crate::effect::settings::check_emitter_count;
use crate::effect::{EffectError, Emitter, Problem};

/// What a file says about its list of emitters.
pub(super) struct EmitterList {
    omit: Vec<String>,
    emitters: Vec<Json>,
    order: Vec<String>,
}

/// Where in the file's own list an emitter is, unless it is only inherited.
type ListIndex = Option<usize>;

impl EmitterList {
    pub fn take_from(effect: &mut Map<String, Json>) -> Result<Self, EffectError> {
        let mut names = |key| {
            let names = effect.shift_remove(key).map_or(Ok(Vec::new()), |json| Vec::read(&json));
            names.map_err(|error| error.under(key))
        };
        let (omit, order) = (names("omit")?, names("order")?);
        let emitters = match effect.shift_remove("emitters") {
            Some(Json::Array(emitters)) => emitters,
            Some(other) => return Err(expected("a list", &other).under("emitters")),
            None => Vec::new(),
        };
        check_emitter_count(emitters.len())?;
        Ok(Self { omit, emitters, order })
    }

    pub fn apply(
        self,
        loader: &mut Loader,
        effect_layers: &mut EffectLayers,
    ) -> Result<Vec<ListIndex>, EffectError> {
        for (index, name) in self.omit.iter().enumerate() {
            let found =
                find(&effect_layers.emitters, name).map_err(|e| e.at(index).under("omit"))?;
            effect_layers.emitters.remove(found);
        }
        let mut places = vec![None; effect_layers.emitters.len()];
        for (place, json) in self.emitters.into_iter().enumerate() {
            add(loader, effect_layers, &mut places, place, json)
                .map_err(|error| error.at(place).under("emitters"))?;
        }
        check_emitter_count(places.len())?;
        for (index, name) in self.order.iter().enumerate() {
            let unplaced = &mut effect_layers.emitters[index..];
            let found = find(unplaced, name).map_err(|error| error.at(index).under("order"))?;
            unplaced[..=found].rotate_right(1);
            places[index..][..=found].rotate_right(1);
        }
        Ok(places)
    }
}

fn add(
    loader: &mut Loader,
    effect_layers: &mut EffectLayers,
    places: &mut Vec<ListIndex>,
    place: usize,
    json: Json,
) -> Result<(), EffectError> {
    let Json::Object(mut own) = json else { return Err(expected("an object", &json)) };
    let name = Option::read(&own.shift_remove("name").unwrap_or_default());
    let name: String = name.map_err(|error| error.under("name"))?.unwrap_or_default();
    // A name that is listed twice makes two emitters, which the effect's check then refuses.
    let inherited = effect_layers.position_of(&name).filter(|&index| places[index].is_none());
    let index = inherited.unwrap_or_else(|| {
        effect_layers.emitters.push(EmitterLayers { name, ..EmitterLayers::default() });
        places.push(None);
        places.len() - 1
    });
    places[index] = Some(place);
    if let Some(json) = own.shift_remove("extends") {
        let parent = read_parent(loader, &json).map_err(|error| error.under("extends"))?;
        effect_layers.files.extend(parent.files().cloned());
        effect_layers.emitters[index].extends = parent;
    }
    effect_layers.emitters[index].overlays.push(Arc::new(own.into()));
    Ok(())
}

fn read_parent(loader: &mut Loader, json: &Json) -> Result<Parent, EffectError> {
    let parent = Parent::read(json)?;
    let Some((file, emitter)) = parent.name().and_then(|name| name.rsplit_once('#')) else {
        return Ok(parent);
    };
    let file = loader.find(file);
    let other = loader.effect(&file)?;
    let index = find(&other.emitters, emitter)?;
    let rebased = loader.is_reading_a_parent().then(|| format!("{file}#{emitter}"));
    Ok(Parent { name: rebased.or(parent.name), source: Source::Emitter(other, index) })
}

fn find(emitters: &[EmitterLayers], name: &str) -> Result<usize, EffectError> {
    emitters.iter().position(|emitter| emitter.name == name).ok_or_else(|| {
        let known: Vec<_> = emitters.iter().map(|emitter| emitter.name.as_str()).collect();
        unknown(Problem::OutOfRange, "emitter", name, &known)
    })
}

/// Merges each emitter's layers, and reads them.
pub(super) fn read(
    loader: &mut Loader,
    effect_layers: &mut EffectLayers,
) -> Result<Vec<Emitter>, EffectError> {
    let named = |layers: &EmitterLayers| Emitter::default().name(&layers.name);
    let mut emitters: Vec<_> = effect_layers.emitters.iter().map(named).collect();
    let names = Emitter::names(&emitters);
    let links = SiblingLinks::of(&effect_layers.emitters, &names);
    for (index, layers) in effect_layers.emitters.iter().enumerate() {
        check_sibling(layers, index, &links, &names)
            .map_err(|error| error.under("extends").at(index).under("emitters"))?;
    }
    for index in links.parents_first() {
        let whole = effect_layers.merge_layers(index, links.0[index]);
        let layers = &mut effect_layers.emitters[index];
        let stands_alone = matches!(layers.overlays.as_slice(), [own] if **own == whole);
        let counted = if stands_alone { Ok(()) } else { loader.count(&whole) };
        let settings = counted.and_then(|()| merge::read(&whole));
        let settings: Emitter = settings.map_err(|error| error.at(index).under("emitters"))?;
        emitters[index] = settings.name(&layers.name).extends(layers.extends.clone());
        layers.merged = whole.into();
    }
    Ok(emitters)
}

fn check_sibling(
    emitter: &EmitterLayers,
    index: usize,
    links: &SiblingLinks,
    names: &[String],
) -> Result<(), EffectError> {
    let Some(sibling) = emitter.extends.sibling() else { return Ok(()) };
    if links.0[index].is_none() {
        return Err(unknown(Problem::OutOfRange, "emitter", sibling, names));
    }
    if links.is_own_ancestor(index) {
        let cause = format!("a loop: `{}` inherits from itself, through `{sibling}`", names[index]);
        return Err(EffectError::new(Problem::Conflict, cause));
    }
    Ok(())
}

/// Makes an error's path count emitters as the file lists them, so that its line can be found.
pub(super) fn as_listed(
    error: EffectError,
    effect_layers: &EffectLayers,
    places: &[ListIndex],
) -> EffectError {
    match error.split_emitter() {
        (error, Some(index)) => match places[index] {
            Some(place) => error.at(place).under("emitters"),
            None => {
                let context =
                    format!("in the inherited emitter `{}`", effect_layers.emitters[index].name);
                error.with_context(&context).under("extends")
            }
        },
        (error, None) => error,
    }
}
