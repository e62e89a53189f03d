//! What to tell the author of a word that isn't known where it stands.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::schema;
use super::synonyms::SYNONYMS;
use crate::assets::text::excerpt;
use crate::error::{EffectError, Problem};

/// The path of every key and `type` in an emitter, as [`SYNONYMS`] writes them. The shallowest come first.
static PATHS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let (schema, mut paths) = (schema::whole(), Vec::new());
    list_paths(&schema, &schema["$defs"]["Emitter"], "", &mut paths);
    paths.sort_by_key(|path| steps(path).count());
    paths
});

fn list_paths(root: &Json, part: &Json, path: &str, paths: &mut Vec<String>) {
    let named = part["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
    let forms = ["anyOf", "oneOf"].into_iter().filter_map(|key| part[key].as_array()).flatten();
    named
        .into_iter()
        .chain(forms)
        .chain(part.get("items"))
        .for_each(|form| list_paths(root, form, path, paths));
    let kind = part["properties"]["type"]["const"].as_str().map(|tag| format!("{path}:{tag}"));
    paths.extend(kind.clone());
    let keys = part["properties"].as_object().into_iter().flatten();
    for (key, inner) in keys.filter(|(key, _)| *key != "type") {
        let path =
            format!("{}.{key}", kind.as_deref().unwrap_or(path)).trim_start_matches('.').to_owned();
        list_paths(root, inner, &path, paths);
        paths.push(path);
    }
}

fn steps(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['.', ':', '='])
}

/// The paths that a word leads to: by another engine's use of it, and then by ours.
fn paths_for(word: &str) -> impl Iterator<Item = &'static str> {
    let plain = |word: &str| word.to_lowercase().replace(['_', '-', ' '], "");
    let wanted = plain(word);
    let is_it = move |word: &str| plain(word) == wanted;
    let foreign: Vec<_> =
        SYNONYMS.iter().filter(|(_, words)| words.split(' ').any(&is_it)).map(|it| it.0).collect();
    foreign.into_iter().chain(
        PATHS
            .iter()
            .map(String::as_str)
            .filter(move |path| steps(path).next_back().is_some_and(&is_it)),
    )
}

fn in_words(path: &str) -> String {
    match (path.split_once(':'), path.split_once('=')) {
        (Some((holder, kind)), _) => match kind.split_once('.') {
            Some((tag, key)) => format!("`{key}` of the type `{tag}` in `{holder}`"),
            None => format!("the type `{kind}` in `{holder}`"),
        },
        (_, Some((key, option))) => format!("the option `{option}` of `{key}`"),
        _ => format!("`{path}`"),
    }
}

/// A slip of the finger is one edit, or two in a long word.
fn nearest<'a>(given: &str, known: &[&'a str]) -> Option<&'a str> {
    let given = given.to_lowercase();
    let distances =
        known.iter().map(|word| (strsim::osa_distance(&given, &word.to_lowercase()), *word));
    distances.min().filter(|(distance, word)| *distance <= (word.len() / 4).max(1)).map(|it| it.1)
}

pub(crate) fn list(words: &[&str]) -> String {
    format!("`{}`", words.join("`, `"))
}

fn refusal(
    problem: Problem,
    noun: &str,
    given: &str,
    known: &[&str],
    meant: Option<String>,
) -> EffectError {
    let hint = match meant {
        Some(meant) => format!("did you mean {meant}?"),
        None if known.is_empty() => "none is expected here".into(),
        None => format!("expected one of {}", list(known)),
    };
    EffectError::new(problem, format!("unknown {noun} `{given}`; {hint}"))
}

/// For a name that the author has chosen.
pub(crate) fn unknown(
    problem: Problem,
    noun: &str,
    given: &str,
    known: &[impl AsRef<str>],
) -> EffectError {
    // An edit distance costs the product of the two lengths, so a long word is cut.
    let (given, known) = (&excerpt(given), &Vec::from_iter(known.iter().map(AsRef::as_ref)));
    refusal(problem, noun, given, known, nearest(given, known).map(|word| list(&[word])))
}

pub(super) fn unknown_option(given: &str, known: &[&str]) -> EffectError {
    let given = &excerpt(given);
    let is_among_known = |path: &&str| {
        path.split([':', '='])
            .nth(1)
            .and_then(|it| steps(it).next())
            .is_some_and(|it| known.contains(&it))
    };
    let meant = paths_for(given).find(is_among_known).map(in_words);
    refusal(
        Problem::OutOfRange,
        "option",
        given,
        known,
        meant.or(nearest(given, known).map(|word| list(&[word]))),
    )
}

pub(super) fn unknown_key(given: &str, known: &[&str]) -> EffectError {
    /// An emitter's keys are too many to list beside a suggestion.
    const FEW: usize = 10;
    let given = &excerpt(given);
    let refuse = |meant| refusal(Problem::UnknownKey, "key", given, known, meant);
    let places: Vec<_> = PATHS
        .iter()
        .map(String::as_str)
        .filter(|path| path == given)
        .chain(paths_for(given))
        .collect();
    let is_here = |path: &&&str| steps(path).next().is_some_and(|first| known.contains(&first));
    let is_emitter = known.contains(&"emission");
    let meant = match (places.iter().find(is_here), nearest(given, known), places.first()) {
        (Some(path), ..) if given.contains('.') => {
            format!("{}, with each key in the object before it", in_words(path))
        }
        (Some(path), ..) if is_emitter || known.contains(path) => in_words(path),
        (_, Some(word), _) => list(&[word]),
        (.., Some(path)) => {
            let error =
                refuse(Some(format!("an emitter's {}", in_words(path)).replace("'s the ", "'s ")));
            return if (1..=FEW).contains(&known.len()) {
                error.with_sentence(&format!("Here there are {}", list(known)))
            } else {
                error
            };
        }
        _ => return refuse(None),
    };
    refuse(Some(meant))
}
