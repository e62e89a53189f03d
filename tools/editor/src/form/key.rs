//! What follows the time and the value in a key of a curve.

use motes::effect::{Key, Mix, Tangent};
use serde_json::Value as Json;

use super::number;

pub const TANGENTS: [(Tangent, &str); 6] = [
    (Tangent::Linear, "linear"),
    (Tangent::Smooth, "smooth"),
    (Tangent::Step, "step"),
    (Tangent::EaseIn, "ease_in"),
    (Tangent::EaseOut, "ease_out"),
    (Tangent::EaseInOut, "ease_in_out"),
];
pub const MIXES: [(Mix, &str); 3] =
    [(Mix::Light, "light"), (Mix::Srgb, "srgb"), (Mix::Oklab, "oklab")];

pub fn word_of<T: PartialEq>(words: &[(T, &'static str)], choice: T) -> &'static str {
    words.iter().find(|(it, _)| *it == choice).map_or("", |(_, word)| word)
}

fn choice_of<T: Copy>(words: &[(T, &str)], json: &Json) -> Option<T> {
    words.iter().find(|(_, word)| json == word).map(|it| it.0)
}

/// Gives nothing if the key is faulty.
pub fn read<T>(json: &Json, value: impl FnOnce(&Json) -> Option<T>) -> Option<Key<T>> {
    let [time, of, rest @ ..] = &json.as_array()?[..] else { return None };
    let time = time.as_f64().filter(|time| (0.0..=1.0).contains(time))?;
    let mut key = Key::from((time, value(of)?));
    key.mix = rest.last().and_then(|last| choice_of(&MIXES, last));
    match &rest[..rest.len() - usize::from(key.mix.is_some())] {
        [] => {}
        [handles @ Json::Array(_)] => {
            key.handles = Some(serde_json::from_value(handles.clone()).ok()?)
        }
        [tangent] => key.tangent = choice_of(&TANGENTS, tangent)?,
        _ => return None,
    }
    Some(key)
}

pub fn write<T>(key: &Key<T>, value: Json) -> Json {
    let tangent = (key.tangent != Tangent::Linear).then(|| word_of(&TANGENTS, key.tangent).into());
    let way = key.handles.map(|handles| handles.map(number).into_iter().collect()).or(tangent);
    let mix = key.mix.map(|mix| word_of(&MIXES, mix).into());
    [number(key.time), value].into_iter().chain(way).chain(mix).collect()
}
