//! Finding all the faults in an effect's JSON, and the effect that is left without them.
//!
//! The library stops at the first fault, and says where it is. So that part is set aside and the
//! rest is tried again, and the editor needs no rules of its own.

use std::slice::from_ref;

use motes::Error;
use motes::effect::{EffectError, Problem};
use serde_json::{Value as Json, json};

use super::pointer::{self, child, is_under};
use crate::fault::Fault;

/// Each costs a reading of the whole effect.
const MOST_ASIDE: usize = 300;

pub struct Sifted<T> {
    /// `None` if a fault can't be set aside.
    pub result: Option<T>,
    pub faults: Vec<Fault>,
    /// Pointers to what was left out.
    pub aside: Vec<String>,
}

/// `aside` is what is known to be at fault already.
pub fn sift<T>(
    json: &Json,
    mut aside: Vec<String>,
    mut attempt: impl FnMut(Json) -> Result<T, Error>,
) -> Sifted<T> {
    let mut faults: Vec<Fault> = Vec::new();
    loop {
        let error = match attempt(without(json, "", &aside)) {
            Ok(result) => return Sifted { result: Some(result), faults, aside },
            Err(Error::Effect(error)) => error,
            Err(error) => {
                faults.push(error.into());
                break;
            }
        };
        let mut fault = match error.file() {
            None => locate(json, &aside, &error),
            Some(file) => {
                let pointer = broken_link(json, &aside, &mut attempt).unwrap_or_default();
                Fault { pointer, file: Some(file.into()), ..Fault::new(&error) }
            }
        };
        let is_own = !is_a_consequence(&fault, error.problem(), &aside);
        let culprit = match pointer::setting(&fault.pointer) {
            (emitter, key) if key.is_empty() => {
                let suspects = suspects(json, emitter, &error, &aside);
                let proven = suspects.iter().find(|&suspect| {
                    let rest = without(json, "", &[&aside[..], from_ref(suspect)].concat());
                    !matches!(attempt(rest), Err(Error::Effect(same)) if same == error)
                });
                proven.into_iter().for_each(|it| fault.pointer.clone_from(it));
                proven.or(suspects.first().filter(|_| emitter.is_some())).cloned()
            }
            _ => Some(removable(json, &fault.pointer)),
        };
        if is_own && faults.iter().all(|known| known.message != fault.message) {
            faults.push(fault);
        }
        match culprit {
            Some(culprit) if aside.len() < MOST_ASIDE => aside.push(culprit),
            _ => break,
        }
    }
    Sifted { result: None, faults, aside }
}

/// `json` is what `at` points to.
pub fn without(json: &Json, at: &str, aside: &[String]) -> Json {
    let kept = |at: String, json| (!aside.contains(&at)).then(|| without(json, &at, aside));
    match json {
        _ if !aside.iter().any(|it| is_under(it, at)) => json.clone(),
        Json::Array(items) => {
            items.iter().enumerate().filter_map(|(index, it)| kept(child(at, index), it)).collect()
        }
        Json::Object(object) => {
            object.iter().filter_map(|(key, it)| Some((key, kept(child(at, key), it)?))).collect()
        }
        _ => json.clone(),
    }
}

/// Follows the error's path as far as the JSON has it. The path doesn't count what is aside.
fn locate(mut json: &Json, aside: &[String], error: &EffectError) -> Fault {
    let (path, text) = (error.path(), error.to_string());
    let cause = error.line().and_then(|_| text.split_once(": ")).map_or(&*text, |it| it.1);
    let cause = cause.strip_prefix(&format!("{path}: ")).unwrap_or(cause);

    let (mut pointer, mut named, mut rest) = (String::new(), String::new(), &*format!(".{path}"));
    loop {
        let is_there = |(at, ..): &(String, String, &Json)| !aside.contains(at);
        let next = match json {
            Json::Array(items) => rest.strip_prefix('[').and_then(|it| {
                let (index, after) = it.split_once(']')?;
                let item = |(index, it)| (child(&pointer, index), format!("[{index}]"), it);
                let mut items = items.iter().enumerate().map(item).filter(is_there);
                Some((items.nth(index.parse().ok()?)?, after))
            }),
            // An unknown key may have dots in it, so the longest that fits is meant.
            Json::Object(object) => object
                .iter()
                .map(|(key, it)| (child(&pointer, key), format!(".{key}"), it))
                .filter(is_there)
                .filter_map(|it| rest.strip_prefix(&it.1).map(|after| (it, after)))
                .filter(|(_, after)| after.is_empty() || after.starts_with(['.', '[']))
                .min_by_key(|(_, after)| after.len()),
            _ => None,
        };
        let Some(((at, name, inner), after)) = next else { break };
        (pointer, named, json, rest) = (at, named + &name, inner, after);
    }
    let message = match &(named + rest)[1..] {
        "" => cause.into(),
        named => format!("{named}: {cause}"),
    };
    Fault { message, pointer, ..Fault::new(cause) }
}

/// An error in another file doesn't say which key led there, so each is tried alone.
fn broken_link<T>(
    json: &Json,
    aside: &[String],
    attempt: &mut impl FnMut(Json) -> Result<T, Error>,
) -> Option<String> {
    let of_effect = ["extends", "defaults"]
        .map(|key| (child("", key), json!({ key: json[key], "emitters": [] })));
    let emitters = json["emitters"].as_array().into_iter().flatten().enumerate();
    let of_emitters = emitters.map(|(index, it)| {
        (
            format!("/emitters/{index}/extends"),
            json!({ "emitters": [{ "extends": it["extends"] }] }),
        )
    });
    let mut links = of_effect.into_iter().chain(of_emitters).filter(|it| !aside.contains(&it.0));
    links.find_map(|(pointer, alone)| {
        matches!(attempt(alone), Err(Error::Effect(error)) if error.file().is_some())
            .then_some(pointer)
    })
}

/// The keys that may be behind a fault that is in no key of this emitter, or of the effect. An
/// emitter may have inherited it from a sibling or from the defaults.
fn suspects(
    json: &Json,
    emitter: Option<usize>,
    error: &EffectError,
    aside: &[String],
) -> Vec<String> {
    let (at, path) = (pointer::of_emitter(emitter), error.path());
    let setting = path.split(['.', '[']).nth(2).filter(|_| emitter.is_some()).unwrap_or_default();
    let count = json["emitters"].as_array().map_or(0, Vec::len);
    let of_siblings = (0..count).map(|index| child(&pointer::of_emitter(Some(index)), setting));
    let keys = json.pointer(&at).and_then(Json::as_object).into_iter().flat_map(|it| it.keys());
    let own = keys.rev().filter(|key| !["name", "emitters"].contains(&key.as_str()));
    let all = of_siblings.chain(["/defaults".into()]).chain(own.map(|key| child(&at, key)));
    all.filter(|it| json.pointer(it).is_some() && !aside.contains(it)).collect()
}

/// A force can be left out of its list, but a number can't be left out of a vector.
fn removable(json: &Json, mut pointer: &str) -> String {
    while let Some((outer, _)) = pointer.rsplit_once('/')
        && json.pointer(outer).is_some_and(Json::is_array)
        && !json.pointer(pointer).is_some_and(Json::is_object)
    {
        pointer = outer;
    }
    pointer.into()
}

/// Whether it may only be a fault because something else was set aside.
fn is_a_consequence(fault: &Fault, problem: Problem, aside: &[String]) -> bool {
    let stands_alone = matches!(problem, Problem::UnknownKey | Problem::WrongType | Problem::Asset);
    let group = match fault.pointer.rsplit_once('/') {
        Some((outer, _))
            if matches!(problem, Problem::Conflict | Problem::Missing)
                && !pointer::setting(outer).1.is_empty() =>
        {
            outer
        }
        _ => &fault.pointer,
    };
    let is_in_group =
        |it: &String| is_under(it, group) && (!group.is_empty() || problem == Problem::Missing);
    aside.iter().any(|it| is_in_group(it) || (it == "/extends" && !stands_alone))
}
