//! What saving keeps of a file's text.

use std::fs::read;

use super::*;

const ANNOTATED: &str = r##"// A camp fire.
{
    "$schema": "schema.json",
    "emitters": [ // Back to front.
        // ---- Heat ----

        // The flames.
        {
            "size": 0.50, // Metres.
            "name": "flames",
            "lifetime": 1.0,
            /* Before. */ "color" /* Between. */ : "#FF8000" /* After. */,
            "forces": [
                // Lift.
                { "type": "acceleration", "value": [0, 2.50, 0] },
                { "rate": 1e-1, "type": "drag" }, // Air.
            ],
        },

        { "name": "smoke", "emission": {"rate":5} } // Thin.
    ],
    // The end.
    "speed": 1
}
"##;

/// Opens the text, edits it and returns what is saved.
fn saved(text: &str, edit: impl FnOnce(&mut Document)) -> String {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("effect.json");
    write(&file, text).unwrap();
    let mut document = Document::open(&file).unwrap();
    edit(&mut document);
    document.save_to(&file).unwrap();
    read_to_string(&file).unwrap()
}

fn set(document: &mut Document, pointer: &str, value: Json) {
    *document.settings_mut().pointer_mut(pointer).unwrap() = value;
}

fn forces(document: &mut Document) -> &mut Vec<Json> {
    document.emitters_mut()[0]["forces"].as_array_mut().unwrap()
}

#[track_caller]
fn assert_becomes(edit: impl FnOnce(&mut Document), replacements: &[(&str, &str)]) {
    let replace = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    };
    let (got, expected) =
        (saved(ANNOTATED, edit), replacements.iter().fold(ANNOTATED.into(), replace));
    assert!(got == expected, "got:\n{got}\nexpected:\n{expected}");
}

fn between(start: &str, end: &str) -> &'static str {
    let rest = &ANNOTATED[ANNOTATED.find(start).unwrap()..];
    &rest[..rest.find(end).unwrap()]
}

#[test]
fn a_changed_value_is_all_that_changes() {
    let changes = [
        ("/emitters/0/size", json!(2), "0.50,", "2,"),
        ("/emitters/0/color", json!("#102030"), "#FF8000", "#102030"),
        ("/emitters/0/forces/0/value/0", json!(7), "[0, 2.50", "[7, 2.50"),
        ("/emitters/0/forces/1/rate", json!(3), "1e-1", "3"),
        ("/emitters/1/emission/rate", json!(6), ":5", ":6"),
        ("/speed", json!(2), r#""speed": 1"#, r#""speed": 2"#),
    ];
    for (pointer, value, old, new) in changes {
        assert_becomes(|it| set(it, pointer, value), &[(old, new)]);
    }
}

#[test]
fn a_new_key_is_laid_out_like_its_neighbours() {
    let growth = "// Metres.\n            \"growth\": 3,";
    assert_becomes(|it| set(it, "/emitters/0/growth", json!(3)), &[("// Metres.", growth)]);
    assert_becomes(|it| set(it, "/emitters/1/size", json!(3)), &[("5} }", r#"5}, "size": 3 }"#)]);
    let gravity = "// Air.\n                { \"type\": \"gravity\" },";
    assert_becomes(|it| forces(it).push(json!({ "type": "gravity" })), &[("// Air.", gravity)]);
    let added = r#"}, // Thin.

        {
            "name": "emitter",
            "emission": { "rate": 50 },
            "lifetime": 2,
            "launch": { "spread": 20, "speed": 2 }
        }"#;
    assert_becomes(|it| _ = it.add_emitter(None), &[("} // Thin.", added)]);
}

#[test]
fn a_key_that_is_reset_goes_unless_it_has_a_comment() {
    let text = "{ \"emitters\": [{\n\t\"growth\": 2, // Why.\n\t\"lifetime\": 2,\n\t\"position\": [0, 0, 0]\n}] }";
    let reset = |it: &mut Document| {
        set(it, "/emitters/0/growth", json!(0));
        set(it, "/emitters/0/lifetime", json!(1));
    };
    let expected = "{ \"emitters\": [{\n\t\"growth\": 0, // Why.\n\t\"position\": [0, 0, 0]\n}] }";
    assert_eq!(saved(text, reset), expected);
}

#[test]
fn comments_go_with_their_force() {
    let lift = between("// Lift.", "\n                { \"rate");
    let drag = between("{ \"rate\": 1e-1", "\n");
    let both = &format!("{lift}\n                {drag}");
    let swapped = format!("{}\n                {lift}", drag.replace("1e-1", "4"));
    let swap = |it: &mut Document| {
        forces(it).swap(0, 1);
        forces(it)[0]["rate"] = 4.into();
    };
    assert_becomes(swap, &[(both, &swapped)]);
    assert_becomes(|it| _ = forces(it).remove(0), &[(both, drag)]);
    assert_becomes(|it| _ = forces(it).remove(1), &[(both, lift)]);
}

#[test]
fn comments_go_with_their_emitter_and_a_heading_stays() {
    let flames = between("// The flames.", ",\n\n");
    let smoke = between("{ \"name\": \"smoke", " // Thin.");
    let both = &format!("{flames},\n\n        {smoke} // Thin.");
    assert_becomes(|it| it.rename(0, "fire").unwrap(), &[("\"flames\"", "\"fire\"")]);
    assert_becomes(
        |it| it.swap(0, 1),
        &[(both, &format!("{smoke}, // Thin.\n\n        {flames}"))],
    );
    assert_becomes(|it| it.delete(&[0]), &[(both, &format!("{smoke} // Thin."))]);
    assert_becomes(|it| it.delete(&[1]), &[(both, flames)]);
    let copy = format!(", // Thin.\n\n        {}", flames.replace("\"flames\"", "\"flames 2\""));
    assert_becomes(|it| _ = it.duplicate(&[0]), &[(" // Thin.", &copy)]);
}

#[test]
fn undoing_a_deletion_that_was_saved_brings_its_comments_back() {
    let edit = |it: &mut Document| {
        it.delete(&[0]);
        it.save_to(&it.folder().join("effect.json")).unwrap();
        it.history.undo();
    };
    assert_becomes(edit, &[]);
}

#[test]
fn the_encoding_and_the_line_ends_stay_here_and_in_another_folder() {
    let text = "{\r\n\t// Grüße.\r\n\t\"emitters\": [{\r\n\t\t\"material\": { \"texture\": \"a.png\" } // Mine.\r\n\t}]\r\n}";
    let moved = text.replace("a.png", "../a.png").replace("[{", "[{\r\n\t\t\"size\": 2,");
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = TempDir::new().unwrap();
        let [file, other] = ["effect.json", "other/effect.json"].map(|it| folder.path().join(it));
        create_dir(folder.path().join("other")).unwrap();
        write(&file, encode(text)).unwrap();
        let mut document = Document::open(&file).unwrap();
        document.save_to(&file).unwrap();
        assert_eq!(read(&file).unwrap(), encode(text));
        set(&mut document, "/emitters/0/size", json!(2));
        document.save_to(&other).unwrap();
        assert_eq!(read(&other).unwrap(), encode(&moved));
    }
}

#[test]
fn a_file_that_is_not_unicode_opens_and_is_converted() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("effect.json");
    write(&file, b"{ \"emitters\": [] } // 90\xb0").unwrap();
    let mut document = Document::open(&file).unwrap();
    assert!(document.encoding_fault().is_some());
    document.save_to(&file).unwrap();
    assert_eq!(read_to_string(&file).unwrap(), "{ \"emitters\": [] } // 90°");
    assert_eq!(document.encoding_fault(), None);
}

#[test]
fn an_override_is_kept_when_the_parent_changes_under_unsaved_edits() {
    let (folder, _) = family();
    let file = folder.path().join("heir.json");
    let text = r#"{ "extends": "base.json", "emitters": [{ "name": "core", "size": 2 }] }"#;
    write(&file, text).unwrap();
    let mut document = Document::open(&file).unwrap();
    set(&mut document, "/emitters/0/growth", json!(1));
    let parent = r#"{ "emitters": [{ "name": "core", "size": 7, "lifetime": 8 }] }"#;
    write(folder.path().join("base.json"), parent).unwrap();
    document.save_to(&file).unwrap();
    assert_eq!(read_to_string(&file).unwrap(), text.replace("\"core\"", "\"core\", \"growth\": 1"));
    assert_eq!(document.emitters()[0]["lifetime"], 8);
}

#[test]
fn mending_an_emitter_reaches_those_that_extend_it() {
    let text = r#"{ "emitters": [
        { "name": "heir", "extends": "base" },
        { "name": "base", "growth": "big", "lifetime": -1, "forces": [{ "type": "darg" }] }
    ] }"#;
    let mend = |it: &mut Document| {
        for (key, value) in
            [("growth", json!(2)), ("lifetime", json!(3)), ("forces", json!([{ "type": "drag" }]))]
        {
            let mut base = it.emitters()[1].clone();
            base[key] = value;
            it.edit_emitters(&[1], base);
        }
        let heir = &effect(it).emitters[0];
        assert_eq!(
            (heir.growth.range[0], heir.lifetime.range[0], heir.forces.len()),
            (2.0, 3.0, 1)
        );
    };
    let mended = text.replace("\"big\"", "2").replace("-1", "3").replace("darg", "drag");
    assert_eq!(saved(text, mend), mended);
}
