//! Random edits to files that have a comment wherever one can be.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::document::source::{Source, spelt_out};
use crate::document::syntax::Syntax;
use crate::form::{Form, Group, effect_form, emitter_form, number};

const PARENT: &str = r##"{ "speed": 2, "defaults": { "growth": 1 }, "emitters": [
    { "name": "core", "size": { "value": 2, "over_life": [[0, 1], [1, 0]] }, "emission": { "rate": 5 } },
    { "name": "ring", "extends": "core", "shape": { "type": "sphere", "radius": 2 } },
    { "forces": [{ "type": "drag", "rate": 2 }], "material": { "blend": "additive", "lit": {} } }
] }"##;
const CHILD: &str = r##"{ "extends": "parent.json", "order": ["ring"], "emitters": [
    { "name": "halo", "extends": "core", "emission": { "rate": 5.0 }, "growth": 1, "color": [1, 0, 0] },
    { "name": "ring", "shape": { "radius": 3 }, "size": { "value": 4 }, "lifetime": null },
    { "name": "guest", "extends": "parent.json#ring", "quality": { "low": { "size": null } } },
    { "emission": { "on": "death", "of": "halo", "count": 2 } }
] }"##;
const FAULTY: &str = r##"{ "sped": 2, "extends": "parent.json", "emitters": [
    { "name": "ring", "sise": 3, "shape": { "radius": "big" }, "lifetime": [3, 1] },
    { "forces": [{ "type": "darg" }, { "type": "drag", "rat": 1 }], "launch.speed": 1 }
] }"##;

/// Puts numbered comments and odd spaces between the tokens.
fn annotated(text: &str, rng: &mut Rng) -> String {
    let (mut result, mut in_string, mut is_escaped) = (String::new(), false, false);
    for (offset, c) in text.chars().enumerate() {
        let is_mark = !in_string && "{}[],:".contains(c);
        let mut remark = |result: &mut String| match rng.u8(..40) {
            0 if is_mark => *result += &format!(" /* c{offset}, \" */ "),
            1 if is_mark => *result += &format!(" // c{offset} ]\n"),
            2 if is_mark => *result += &format!("\n\t// c{offset}\n\n"),
            3 if is_mark => *result += "\n",
            _ => {}
        };
        remark(&mut result);
        result.push(c);
        remark(&mut result);
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
    }
    result
}

/// As a user of the inspector might. Settings that are in use are the likelier to be changed.
fn edit_group(group: &Group, json: &mut Json, rng: &mut Rng) {
    let in_use = group.thinned(json);
    let is_picky = rng.u8(..4) > 0;
    let settings = group.settings.iter().filter(|it| it.key != "name");
    let settings: Vec<_> =
        settings.filter(|it| !is_picky || in_use.get(&it.key).is_some()).collect();
    let Some(setting) = rng.choice(settings) else { return };
    match (&mut json[&setting.key], rng.u8(..6)) {
        (json @ Json::Null, _) => *json = setting.form.initial(),
        (json, 0) => *json = setting.form.filled(&setting.default),
        (json, _) => edit(&setting.form, json, rng),
    }
}

fn edit(form: &Form, json: &mut Json, rng: &mut Rng) {
    match (form, rng.u8(..5)) {
        _ if !form.can_show(json) => return *json = form.initial(),
        (Form::Either(ways), 0) => return *json = rng.choice(ways).unwrap().adopt(json),
        (Form::Kinds(kinds), 0) => return *json = rng.choice(kinds).unwrap().adopt(json),
        _ if let Some(group) = form.group_of(json) => return edit_group(group, json, rng),
        _ => {}
    }
    match (form.of(json), json) {
        (Form::Flag, json) => *json = (*json == false).into(),
        (Form::Number(it), json) => *json = number(f64::from(rng.u8(..6)).clamp(it.min, it.max)),
        (Form::Color, json) => *json = format!("#{:06x}", rng.u32(..1 << 24)).into(),
        (Form::Words(words), json) => *json = rng.choice(words).unwrap().word.clone().into(),
        (Form::Text { .. }, json) => *json = "a \"b\" // c\n".into(),
        (Form::Overrides, json) => json["comment"] = rng.u8(..).to_string().into(),
        (Form::Tuple(item, _), Json::Array(items)) => edit(item, rng.choice(items).unwrap(), rng),
        (Form::List(item), Json::Array(items)) => match (rng.usize(..=items.len()), rng.u8(..4)) {
            (0, _) => items.push(item.initial()),
            (index, 0) => drop(items.remove(index - 1)),
            (index, 1) => items.swap(0, index - 1),
            (index, _) => edit(item, &mut items[index - 1], rng),
        },
        (form @ (Form::Curve(_) | Form::Ramp), Json::Array(keys)) => match rng.usize(..=keys.len())
        {
            0 if *form == Form::Ramp => keys.push(json!([1, "#123456"])),
            0 => keys.push(json!([1, 0.5, "smooth"])),
            index => drop(keys.remove(index - 1)),
        },
        _ => {}
    }
}

fn edit_document(document: &mut Document, rng: &mut Rng) {
    let mut any = || rng.usize(..document.emitters().len());
    let (index, other) = (any(), any());
    match rng.u8(..20) {
        0 => drop(document.add_emitter(rng.bool().then_some(index))),
        1 => drop(document.duplicate(&[index])),
        2 if document.families_of(&[index]).len() < document.emitters().len() => {
            document.delete(&[index])
        }
        3 => document.swap(index, other),
        4 => drop(document.rename(index, &format!("n{}", rng.u8(..)))),
        5 => drop(document.emitters_mut()[index]["extends"].take()),
        6 if other == 0 && document.settings()["extends"].is_string() => {
            drop(document.settings_mut()["extends"].take())
        }
        7 => edit_group(effect_form(), document.settings_mut(), rng),
        _ => {
            let mut edited = document.emitters()[index].clone();
            edit_group(emitter_form(), &mut edited, rng);
            document.edit_emitters(&[index], edited);
        }
    }
}

fn folder_with_parent() -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path().join("parent.json"), PARENT).unwrap();
    folder
}

#[test]
fn the_text_always_loads_to_the_edited_effect() {
    let folder = folder_with_parent();
    let presets =
        ["fire", "fireworks"].map(|it| Document::preset(it).unwrap().state().text().unwrap());
    let texts = [CHILD, PARENT, CHILD, &presets[0], &presets[1]];
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let text = annotated(texts[seed as usize % texts.len()], rng);
        assert_eq!(Syntax::parse(&text).unwrap().to_string(), text);
        let mut document = Document::of(text, Some(&folder.path().join("effect.json")));
        assert_eq!(document.state().source.faults, [], "seed {seed}");
        for step in 0..12 {
            let before = document.state().clone();
            edit_document(&mut document, rng);
            let sifted = document.state().sift(Ok);
            if !sifted.faults.is_empty() {
                document.history.present = before;
            } else if step % 3 == 2 {
                let text = document.state().text().unwrap();
                let loaded = Folder::from(folder.path()).read(&text).unwrap();
                let [got, wanted] = [loaded, sifted.result.unwrap()].map(|it| spelt_out(&it));
                assert!(got == wanted, "seed {seed}, step {step}:\n{text}");
            }
        }
    }
}

#[test]
fn edits_that_remove_nothing_keep_every_comment() {
    let folder = folder_with_parent();
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let text = annotated([CHILD, PARENT][seed as usize % 2], rng);
        let mut document = Document::of(text.clone(), Some(&folder.path().join("effect.json")));
        for _ in 0..6 {
            let [index, other] = [0; 2].map(|_| rng.usize(..document.emitters().len()));
            let mut edited = document.emitters()[index].clone();
            edited[rng.choice(["growth", "lifetime"]).unwrap()] = rng.u8(1..4).into();
            edited["emission"]["delay"] = rng.u8(..2).into();
            document.edit_emitters(&[index], edited);
            match rng.u8(..4) {
                0 => document.swap(index, other),
                1 => drop(document.duplicate(&[index])),
                _ => {}
            }
        }
        let saved = document.state().text().unwrap();
        let comments = text.split(' ').filter(|it| it.starts_with('c'));
        let lost: Vec<_> =
            comments.filter(|it| !saved.contains(it.split('\n').next().unwrap())).collect();
        assert!(lost.is_empty(), "seed {seed} lost {lost:?} of\n{text}\nin\n{saved}");
    }
}

#[test]
fn faults_outlast_edits_and_the_text_has_the_same_ones() {
    let folder = folder_with_parent();
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let text = annotated([FAULTY, CHILD][seed as usize % 2], rng);
        let mut document = Document::of(text, Some(&folder.path().join("effect.json")));
        (0..10).for_each(|_| edit_document(&mut document, rng));
        let text = document.state().text().unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        let reread = State::of(Source::read(text.clone(), &folder.path().into()).into());
        // A contradiction between layers of inheritance may be one to mend in the text.
        if reread.source.effect.is_none() {
            assert!(
                reread.source.faults[0].line.is_some()
                    && !document.state().sift(Ok).faults.is_empty()
            );
            continue;
        }
        let [got, wanted] = [&reread, document.state()].map(|state| {
            let sifted = state.sift(Ok);
            let causes: BTreeSet<_> = sifted.faults.into_iter().map(|it| it.cause).collect();
            // An heir lacks what was set aside in its sibling.
            let mut emitters = sifted.result.unwrap().emitters;
            emitters.retain(|emitter| causes.is_empty() || emitter.extends.name().is_none());
            (causes, emitters)
        });
        assert_eq!(got.0, wanted.0, "seed {seed}:\n{text}");
        assert!(got.1 == wanted.1, "seed {seed}:\n{text}");
    }
}
