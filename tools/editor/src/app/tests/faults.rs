//! Files that the library refuses.

use std::fs::{read_to_string, write};

use super::*;
use crate::tree::Selection;

impl Rig {
    fn faults(&self) -> Vec<&str> {
        self.app().showing.faults.iter().map(|fault| &*fault.pointer).collect()
    }

    fn saved(&mut self) -> String {
        self.press(Modifiers::COMMAND, Key::S);
        assert!(!self.app().document.has_unsaved_changes(), "{:?}", self.app().notice);
        read_to_string(self.path("effect.json")).unwrap()
    }
}

fn second_emitter(keys: &str) -> String {
    format!("{{ \"emitters\": [{{}}, {{\n  \"lifetime\": 5,\n  {keys} // Mine.\n}}] }}")
}

#[test]
fn a_missing_asset_is_marked_and_the_rest_plays_and_it_is_saved_as_it_was() {
    let cases = [
        (r#""material": { "texture": "gone.png" }"#, "material/texture"),
        (r#""mesh": { "file": "gone.glb" }"#, "mesh/file"),
        (r#""shape": { "type": "mesh", "file": "gone.obj" }"#, "shape/file"),
        (r#""forces": [{ "type": "field", "file": "gone.fga" }]"#, "forces/0/file"),
        (r#""custom": { "file": "gone.wgsl" }"#, "custom/file"),
    ];
    for (keys, pointer) in cases {
        let text = second_emitter(keys);
        let mut rig = Rig::editing(&text);
        assert_eq!(rig.faults(), [format!("/emitters/1/{pointer}")]);
        assert!(rig.shows(&format!("Pick {}", pointer.replace('/', "."))) && rig.shows("gone."));
        assert_eq!(rig.app().document.state().source.line_of(rig.faults()[0]), Some(3));
        rig.enter("lifetime", "6");
        assert!(rig.particles().iter().any(|it| it.lifetime == 6.0), "{keys}");
        assert_eq!(rig.saved(), text.replace('5', "6"));
    }
}

#[test]
fn a_missing_file_that_turns_up_is_taken() {
    let field = second_emitter(r#""forces": [{ "type": "field", "file": "late" }]"#);
    let heir = r#"{ "extends": "late", "emitters": [{ "name": "a" }] }"#;
    let parent = r#"{ "emitters": [{ "name": "a", "growth": 2 }] }"#;
    for (text, content) in [(&*field, "1,1,1, -9,-9,-9, 9,9,9, 5,0,0"), (heir, parent)] {
        let mut rig = Rig::editing(text);
        assert_eq!(rig.faults().len(), 1);
        write(rig.path("late"), content).unwrap();
        rig.wait();
        assert_eq!(rig.faults(), [""; 0]);
    }
}

#[test]
fn a_bad_key_or_value_is_marked_and_kept_until_it_is_mended() {
    // The keys, where the fault is, the field that mends it, what is typed there, and the result.
    let cases = [
        (r#""sise": 3.0"#, "sise", "Key sise", "size", r#""size": 3.0"#),
        (r#""sise": null"#, "sise", "Key sise", "growth", ""),
        (r#""launch.speed": 3"#, "launch.speed", "Key launch.speed", "size", r#""size": 3"#),
        (
            r#""launch": { "sped": 3 }"#,
            "launch/sped",
            "Key launch.sped",
            "speed",
            r#""launch": { "speed": 3 }"#,
        ),
        (r#""size": "big""#, "size", "size", "2", r#""size": 2"#),
        (r#""enabled": 1"#, "enabled", "enabled", "false", r#""enabled": false"#),
        (
            r#""material": 3"#,
            "material",
            "material",
            r#"{"mask":"square"}"#,
            r#""material": { "mask": "square" }"#,
        ),
        (r##""color": "#12""##, "color", "color", "#123456", r##""color": "#123456""##),
        (
            r#""position": [1, "x", 3]"#,
            "position/1",
            "position",
            "[1,2,3]",
            r#""position": [1, 2, 3]"#,
        ),
        (
            r#""launch": { "spread": 500 }"#,
            "launch/spread",
            "launch.spread",
            "50",
            r#""launch": { "spread": 50 }"#,
        ),
        (r#""size": [3, 1]"#, "size", "size.1", "4", r#""size": [3, 4]"#),
        (
            r#""size": { "over_life": [[0], 1] }"#,
            "size/over_life/0",
            "size.over_life",
            "[[0,2]]",
            r#""size": { "over_life": [[0, 2]] }"#,
        ),
        (r#""extends": "nobody""#, "extends", "extends", "emitter0", r#""extends": "emitter0""#),
    ];
    for (keys, pointer, field, typed, mended) in cases {
        let text = second_emitter(keys);
        let mut rig = Rig::editing(&text);
        assert_eq!(rig.faults(), [format!("/emitters/1/{pointer}")]);
        assert!(!rig.app().document.has_unsaved_changes(), "{keys}");
        rig.enter("lifetime", "6");
        assert!(rig.particles().iter().any(|it| it.lifetime == 6.0), "{keys}");
        assert_eq!(rig.saved(), text.replacen('5', "6", 1));

        rig.enter(field, typed);
        assert_eq!(rig.faults(), [""; 0], "{keys}");
        let saved = rig.saved();
        assert!(
            mended.is_empty() || saved == second_emitter(mended).replacen('5', "6", 1),
            "{saved}"
        );
        Effect::open(rig.path("effect.json")).unwrap();
        rig.undo();
        assert_eq!(rig.faults().len(), 1, "{keys}");
    }
}

#[test]
fn every_fault_is_marked_at_once() {
    let mut rig = Rig::editing(
        r#"{ "sped": 2, "preview": { "fov": 500 }, "emitters": [{ "forces": [
            { "type": "darg", "rate": 2 }, // Air.
            { "type": "drag", "rat": 1 },
            { "type": "field", "file": "gone.fga" }
        ] }] }"#,
    );
    let mut faults = rig.faults();
    faults.sort();
    let forces = ["0/type", "1/rat", "2/file"].map(|it| format!("/emitters/0/forces/{it}"));
    assert_eq!(faults, [&forces[0], &forces[1], &forces[2], "/preview/fov", "/sped"]);
    assert!(rig.shows("did you mean `speed`?"));

    rig.click("Remove sped");
    rig.click("Preview");
    rig.click("Reset fov");
    rig.click("Select emitter0");
    ["forces.0", "drag", "Remove forces.1.rat", "Remove forces.2"]
        .into_iter()
        .for_each(|it| rig.click(it));
    let expected = r#"{ "emitters": [{ "forces": [
            { "type": "drag", "rate": 2 }, // Air.
            { "type": "drag" }
        ] }] }"#;
    assert_eq!((rig.saved(), rig.faults()), (expected.into(), vec![]));
}

#[test]
fn a_missing_or_broken_parent_is_marked_and_another_can_be_named() {
    let text = r#"{ "extends": "gone.json", "omit": ["b"], "emitters": [{ "name": "a", "lifetime": 1 }] }"#;
    let parent =
        r#"{ "emitters": [{ "name": "a", "lifetime": 3, "growth": 4 }, { "name": "b" }] }"#;
    for broken in ["other.json", "gone.json"] {
        let files = [
            ("effect.json", text),
            ("base.json", parent),
            (broken, "{ \"emitters\": [{ \"sise\": 1 }] }"),
        ];
        let mut rig = Rig::with(Mode::Edit, &files);
        assert!(rig.faults() == ["/extends"] && rig.shows("gone.json"), "{:?}", rig.faults());
        rig.click("Select a");
        rig.enter("size", "2");
        let edited = text.replace("\"a\"", "\"a\", \"size\": 2");
        assert_eq!(rig.saved(), edited);

        rig.click("Effect");
        rig.enter("extends", "base.json");
        let emitters = &rig.app().effect().emitters;
        let [size, lifetime, growth] =
            [&emitters[0].size, &emitters[0].lifetime, &emitters[0].growth].map(|it| it.range[0]);
        assert_eq!((emitters.len(), size, lifetime, growth), (1, 2.0, 1.0, 4.0));
        assert_eq!(rig.saved(), edited.replace("gone", "base"));
    }
}

#[test]
fn what_gives_no_settings_opens_as_text_with_its_line() {
    let cases = [
        "{ \"emitters\": [{\r\n\"size\": 2 \"growth\": 1 }] }",
        "{ \"emitters\": [{ \"size\": 2,\n\"size\": 3 }] }",
        "{ \"emitters\": [{ \"material\": {\n\"texture\": \"art\\fire.png\" } }] }",
        "{\n\"version\": 99, \"emitters\": [{}] }",
        "{\n\"emitters\": 3 }",
        "{ \"emitters\": [\n3] }",
        "{ \"emitters\": [{}],\n\"omit\": [\"nobody\"] }",
        "{ \"emitters\": [{}],\n\"preview\": 3 }",
        "\n[]",
    ];
    for text in cases {
        let mut rig = Rig::editing(text);
        assert!(rig.shows("line 2: "), "{text}: {:?}", rig.app().showing.faults);
        assert_eq!(rig.app().tree.selection, Selection::Text);
        rig.press(Modifiers::COMMAND, Key::D);
        assert_eq!(rig.saved(), text);

        let mended = r#"{ "emitters": [{ "size": 9 }] } // Better."#;
        rig.type_over("The file's text", mended);
        rig.click("Select emitter0");
        assert_eq!((rig.faults().len(), rig.emitter(0)), (0, json!({ "size": 9 })));
        assert_eq!(rig.saved(), mended);
    }
}

#[test]
fn the_text_shows_the_edits_and_what_is_typed_there_is_one_step() {
    let mut rig = Rig::editing("{ \"emitters\": [{ \"size\": 1 }] }\r\n");
    rig.enter("size", "2");
    rig.click("Text");
    rig.click("The file's text");
    rig.press(Modifiers::COMMAND, Key::End);
    for typed in ["/", "/", " Two."] {
        rig.harness.event(Event::Text(typed.into()));
        rig.settle();
    }
    rig.press(Modifiers::NONE, Key::Enter);
    assert_eq!(rig.saved(), "{ \"emitters\": [{ \"size\": 2 }] }\r\n// Two.\r\n");
    rig.undo();
    assert_eq!(rig.saved(), "{ \"emitters\": [{ \"size\": 2 }] }\r\n");
}

fn pointers(json: &Json, at: String, all: &mut Vec<String>) {
    let items = json
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(index, it)| (index.to_string(), it));
    let entries = json.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    items.chain(entries).for_each(|(step, it)| pointers(it, format!("{at}/{step}"), all));
    all.push(at);
}

#[test]
fn junk_anywhere_is_marked_and_looking_at_it_changes_nothing() {
    let junk = json!([null, true, -1e30, "x", [], [1], [[]], [2, 1], [null, 1, "x"], {}, { "a/b": 1 }, { "type": 1 }]);
    let sound = json!({
        "speed": 2, "defaults": { "growth": 1 }, "preview": { "eye": [0, 1, 5], "ground": {} },
        "quality": { "low": { "emitters": [{ "name": "a", "size": 1 }] } },
        "emitters": [
            {
                "name": "a", "enabled": true, "position": [1, 2, 3], "lifetime": [1, 2],
                "shape": { "type": "sphere", "radius": 1 }, "forces": [{ "type": "drag", "rate": 1 }],
                "size": { "value": 1, "over_life": [[0, 1], [1, 0, "smooth"]] },
                "color": { "value": ["#ff0000", [1, 2, 3]], "over_life": [[0, "#ffffff"]] },
            },
            { "extends": "a", "emission": { "on": "death", "of": "a", "count": 1 }, "material": { "blend": "additive" } },
        ],
    });
    Effect::from_json(&sound.to_string()).unwrap();
    let mut all = Vec::new();
    pointers(&sound, String::new(), &mut all);
    for seed in 0..80 {
        let (mut rng, mut json) = (fastrand::Rng::with_seed(seed), sound.clone());
        for _ in 0..2 {
            let value = rng.choice(junk.as_array().unwrap()).unwrap();
            json.pointer_mut(rng.choice(&all).unwrap())
                .into_iter()
                .for_each(|it| it.clone_from(value));
        }
        let mut rig = Rig::editing(&json.to_string());
        let emitters =
            (0..rig.app().document.emitters().len()).map(|it| Selection::Emitters(vec![it]));
        for selection in emitters.chain([Selection::Effect, Selection::Preview, Selection::Text]) {
            rig.harness.state_mut().0.tree.selection = selection;
            rig.harness.step();
        }
        let is_refused = Effect::open(rig.path("effect.json")).is_err();
        assert!(!(is_refused && rig.faults().is_empty()), "seed {seed}: {json}");
        assert!(!rig.app().document.has_unsaved_changes(), "seed {seed}: {json}");
    }
}
