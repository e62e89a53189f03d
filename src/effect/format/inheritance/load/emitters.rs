//! A file's emitters, laid over those that it inherits.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::library::Library;
use crate::effect::format::inheritance::merge;
use crate::effect::format::inheritance::parent::{Parent, Source};
use crate::effect::format::inheritance::recipe::{Layers, Lineage, Recipe};
use crate::effect::setting::{Setting, expected, unknown};
use crate::effect::settings::check_emitter_count;
use crate::effect::{EffectError, Emitter, Problem};

/// What a file says about its list of emitters.
pub(super) struct Listing {
    omit: Vec<String>,
    emitters: Vec<Json>,
    order: Vec<String>,
}

/// Where in the file's own list an emitter is, unless it is only inherited.
type Place = Option<usize>;

impl Listing {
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
        library: &mut Library,
        recipe: &mut Recipe,
    ) -> Result<Vec<Place>, EffectError> {
        for (index, name) in self.omit.iter().enumerate() {
            let found = find(&recipe.emitters, name).map_err(|e| e.at(index).under("omit"))?;
            recipe.emitters.remove(found);
        }
        let mut places = vec![None; recipe.emitters.len()];
        for (place, json) in self.emitters.into_iter().enumerate() {
            add(library, recipe, &mut places, place, json)
                .map_err(|error| error.at(place).under("emitters"))?;
        }
        check_emitter_count(places.len())?;
        for (index, name) in self.order.iter().enumerate() {
            let unplaced = &mut recipe.emitters[index..];
            let found = find(unplaced, name).map_err(|error| error.at(index).under("order"))?;
            unplaced[..=found].rotate_right(1);
            places[index..][..=found].rotate_right(1);
        }
        Ok(places)
    }
}

fn add(
    library: &mut Library,
    recipe: &mut Recipe,
    places: &mut Vec<Place>,
    place: usize,
    json: Json,
) -> Result<(), EffectError> {
    let Json::Object(mut own) = json else { return Err(expected("an object", &json)) };
    let name = Option::read(&own.shift_remove("name").unwrap_or_default());
    let name: String = name.map_err(|error| error.under("name"))?.unwrap_or_default();
    // A name that is listed twice makes two emitters, which the effect's check then refuses.
    let inherited = recipe.position_of(&name).filter(|&index| places[index].is_none());
    let index = inherited.unwrap_or_else(|| {
        recipe.emitters.push(Layers { name, ..Layers::default() });
        places.push(None);
        places.len() - 1
    });
    places[index] = Some(place);
    if let Some(json) = own.shift_remove("extends") {
        let parent = read_parent(library, &json).map_err(|error| error.under("extends"))?;
        recipe.files.extend(parent.files().cloned());
        recipe.emitters[index].extends = parent;
    }
    recipe.emitters[index].overlays.push(Arc::new(own.into()));
    Ok(())
}

fn read_parent(library: &mut Library, json: &Json) -> Result<Parent, EffectError> {
    let parent = Parent::read(json)?;
    let Some((file, emitter)) = parent.name().and_then(|name| name.rsplit_once('#')) else {
        return Ok(parent);
    };
    let file = library.find(file);
    let other = library.effect(&file)?;
    let index = find(&other.emitters, emitter)?;
    let rebased = library.is_reading_a_parent().then(|| format!("{file}#{emitter}"));
    Ok(Parent { name: rebased.or(parent.name), source: Source::Emitter(other, index) })
}

fn find(emitters: &[Layers], name: &str) -> Result<usize, EffectError> {
    emitters.iter().position(|emitter| emitter.name == name).ok_or_else(|| {
        let known: Vec<_> = emitters.iter().map(|emitter| emitter.name.as_str()).collect();
        unknown(Problem::OutOfRange, "emitter", name, &known)
    })
}

/// Merges each emitter's layers, and reads them.
pub(super) fn read(
    library: &mut Library,
    recipe: &mut Recipe,
) -> Result<Vec<Emitter>, EffectError> {
    let named = |layers: &Layers| Emitter::default().name(&layers.name);
    let mut emitters: Vec<_> = recipe.emitters.iter().map(named).collect();
    let names = Emitter::names(&emitters);
    let lineage = Lineage::of(&recipe.emitters, &names);
    for (index, layers) in recipe.emitters.iter().enumerate() {
        check_sibling(layers, index, &lineage, &names)
            .map_err(|error| error.under("extends").at(index).under("emitters"))?;
    }
    for index in lineage.parents_first() {
        let whole = recipe.merge_layers(index, lineage.0[index]);
        let layers = &mut recipe.emitters[index];
        let stands_alone = matches!(layers.overlays.as_slice(), [own] if **own == whole);
        let counted = if stands_alone { Ok(()) } else { library.count(&whole) };
        let settings = counted.and_then(|()| merge::read(&whole));
        let settings: Emitter = settings.map_err(|error| error.at(index).under("emitters"))?;
        emitters[index] = settings.name(&layers.name).extends(layers.extends.clone());
        layers.whole = whole.into();
    }
    Ok(emitters)
}

fn check_sibling(
    emitter: &Layers,
    index: usize,
    lineage: &Lineage,
    names: &[String],
) -> Result<(), EffectError> {
    let Some(sibling) = emitter.extends.sibling() else { return Ok(()) };
    if lineage.0[index].is_none() {
        return Err(unknown(Problem::OutOfRange, "emitter", sibling, names));
    }
    if lineage.is_own_ancestor(index) {
        let cause = format!("a loop: `{}` inherits from itself, through `{sibling}`", names[index]);
        return Err(EffectError::new(Problem::Conflict, cause));
    }
    Ok(())
}

/// Makes an error's path count emitters as the file lists them, so that its line can be found.
pub(super) fn as_listed(error: EffectError, recipe: &Recipe, places: &[Place]) -> EffectError {
    match error.split_emitter() {
        (error, Some(index)) => match places[index] {
            Some(place) => error.at(place).under("emitters"),
            None => {
                let context = format!("in the inherited emitter `{}`", recipe.emitters[index].name);
                error.retold(&context).under("extends")
            }
        },
        (error, None) => error,
    }
}
