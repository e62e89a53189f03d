//! Rules that hold for every effect, tried on random ones.
//!
//! Both back ends share their mistakes, so parity can't find these, and the CPU reference is enough.
//! `MOTES_SEEDS=100..200` runs other seeds.

mod continuity;
mod symmetry;
mod velocity;

use motes::Effect;
use serde_json::{Value as Json, json};

/// Calls `change` on every object in a value, the outermost first.
fn for_each_object(value: &mut Json, change: &mut impl FnMut(&mut serde_json::Map<String, Json>)) {
    match value {
        Json::Object(object) => {
            change(object);
            object.values_mut().for_each(|value| for_each_object(value, change));
        }
        Json::Array(items) => items.iter_mut().for_each(|item| for_each_object(item, change)),
        _ => {}
    }
}

/// Takes the forces and colliders of these types out of an effect. A floor makes up for colliders.
fn remove_types(effect: &mut Json, types: &[&str]) {
    for_each_object(effect, &mut |object| {
        for items in object.values_mut().filter_map(Json::as_array_mut) {
            items.retain(|item| !types.iter().any(|name| item["type"] == *name));
        }
        let colliders = object.get_mut("colliders").and_then(Json::as_array_mut);
        colliders.into_iter().for_each(|all| all.push(json!({ "type": "plane", "offset": -2 })));
    });
}

#[track_caller]
fn parsed(json: &Json) -> Effect {
    Effect::from_json(&json.to_string()).unwrap_or_else(|error| panic!("{error} in {json}"))
}
