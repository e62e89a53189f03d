use std::fs::{read_to_string, write};
use std::sync::Arc;

use super::*;

const PLAIN: &str = r#"{ "emitters": [{ "size": 1 }] }"#;
const FIELD: &str = "1,1,1, -9,-9,-9, 9,9,9, 5,0,0";

fn save(rig: &mut Rig) {
    rig.press(Modifiers::COMMAND, Key::S);
}

fn on_disk(rig: &Rig, name: &str) -> Json {
    read_to_string(rig.path(name)).unwrap().parse().unwrap()
}

#[test]
fn an_effect_made_from_nothing_is_saved_and_reopened_and_gives_the_same_picture() {
    let mut rig = Rig::with(Mode::Edit, &[]);
    let file = rig.path("made.json");
    rig.click("New plain");
    rig.enter("color", "#ff8000");
    rig.enter("Time", "1.5");
    // Saving finishes what is being typed.
    rig.type_over("size", "0.5");
    rig.will_pick("made");
    save(&mut rig);
    let emitter = json!({
        "name": "plain", "emission": { "rate": 50 }, "lifetime": 2,
        "launch": { "spread": 20, "speed": 2 }, "size": 0.5, "color": "#ff8000",
    });
    assert_eq!(on_disk(&rig, "made.json")["emitters"], json!([emitter]));
    assert_eq!(rig.app().title(), "made.json - motes");

    let view = rig.app().viewport.camera().view([48, 48]);
    let picture =
        |headless: &mut Headless| headless.render(&view, motes::effect::Color::BLACK).unwrap();
    let shown = picture(&mut rig.harness.state_mut().1);
    assert!(
        shown == picture(&mut played(&file, 0, 1.5)) && shown.pixels().iter().any(|it| it[0] > 0.5)
    );

    rig.press(Modifiers::COMMAND, Key::N);
    assert!(rig.app().effect().emitters.is_empty());
    rig.will_pick("made.json");
    rig.press(Modifiers::COMMAND, Key::O);
    assert_eq!(rig.emitter(0), emitter);
}

#[test]
fn saving_keeps_comments_and_asks_nothing() {
    let mut rig = Rig::editing("{ // Mine.\n \"emitters\": [{ \"size\": 1.0 }] }");
    rig.enter("size", "2");
    save(&mut rig);
    let saved = read_to_string(rig.path("effect.json")).unwrap();
    assert_eq!(saved, "{ // Mine.\n \"emitters\": [{ \"size\": 2 }] }");
}

#[test]
fn closing_with_unsaved_changes_asks_first() {
    for (answer, is_done, size) in
        [("Cancel", false, 1), ("Discard changes", true, 1), ("Save changes", true, 2)]
    {
        let mut rig = Rig::editing(PLAIN);
        rig.enter("size", "2");
        assert_eq!(rig.app().title(), "effect.json* - motes");
        rig.harness.state_mut().0.ask_to_close();
        rig.settle();
        assert!(!rig.app().is_done());
        rig.click(answer);
        assert_eq!(
            (rig.app().is_done(), &on_disk(&rig, "effect.json")["emitters"][0]["size"]),
            (is_done, &json!(size))
        );
    }
}

#[test]
fn the_viewer_follows_saves_and_keeps_the_last_good_effect_through_a_broken_one() {
    let mut rig = Rig::with(Mode::View, &[("effect.json", PLAIN)]);
    assert!(!rig.shows("Row size"));
    let mut save = |text: &str| {
        write(rig.path("effect.json"), text).unwrap();
        (0..2).for_each(|_| rig.wait());
        let fault = rig.app().showing.all_faults().next().map(|fault| fault.message.clone());
        assert!(fault.iter().all(|message| rig.shows(message)));
        (rig.particles().last().unwrap().size, fault.unwrap_or_default())
    };
    assert_eq!(save(r#"{ "emitters": [{ "size": 22 }] }"#), (22.0, String::new()));
    let (size, fault) = save("{ \"emitters\": [{\n\"sise\": 3 }] }");
    assert!(size == 22.0 && fault.contains("line 2") && fault.contains("`size`"), "{fault}");
    let (size, fault) =
        save(r#"{ "emitters": [{ "size": 3, "material": { "texture": "gone.png" } }] }"#);
    assert!(size == 22.0 && fault.contains("gone.png"), "{fault}");
    assert_eq!(save(PLAIN), (1.0, String::new()));
}

#[test]
fn a_saved_asset_or_parent_is_loaded_again() {
    let parent = r#"{ "emitters": [{ "forces": [{ "type": "field", "file": "wind.fga" }] }] }"#;
    let files = [
        ("effect.json", r#"{ "extends": "parent.json" }"#),
        ("parent.json", parent),
        ("wind.fga", FIELD),
    ];
    let mut rig = Rig::with(Mode::View, &files);
    rig.enter("Time", "0.5");
    let mut drift_after_saving = |name, text: &str| {
        write(rig.path(name), text).unwrap();
        rig.wait();
        rig.particles()[0].velocity[0].round()
    };
    assert_eq!(drift_after_saving("wind.fga", "1,1,1, -9,-9,-9, 9,9,9, -20,0,0"), -10.0);
    assert_eq!(drift_after_saving("parent.json", PLAIN), 0.0);
}

#[test]
fn a_change_on_disk_neither_replaces_unsaved_work_nor_is_overwritten_unasked() {
    let mut rig = Rig::editing(PLAIN);
    rig.enter("size", "2");
    write(rig.path("effect.json"), r#"{ "emitters": [{ "size": 33 }] }"#).unwrap();
    rig.wait();
    assert!(rig.emitter(0)["size"] == 2 && rig.shows("changed on disk"));
    save(&mut rig);
    assert!(rig.shows("Another program"));
    rig.click("Cancel");
    rig.click("File");
    rig.click("Revert");
    assert_eq!(rig.emitter(0)["size"], 33);
    rig.undo();
    assert_eq!(rig.emitter(0)["size"], 2);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn assets_are_picked_or_dropped_and_named_from_the_effects_folder() {
    let mut rig =
        Rig::with(Mode::Edit, &[("effect.json", PLAIN), ("wind.fga", FIELD), ("notes.txt", "")]);
    std::fs::create_dir(rig.path("art")).unwrap();
    motes::Image::new([2, 2], motes::effect::Color::WHITE)
        .unwrap()
        .save(rig.path("art/dot.png"))
        .unwrap();
    rig.clicks(["Pick material.texture", "Take preset:/flame.png"]);
    assert_eq!(
        rig.emitter(0)["material"],
        json!({ "texture": "preset:/flame.png", "flipbook": { "columns": 8, "rows": 4 } })
    );
    rig.undo();
    rig.click("Pick material.texture");
    assert!(!rig.shows("notes.txt"));
    rig.click("Take art/dot.png");
    assert_eq!(rig.emitter(0)["material"], json!({ "texture": "art/dot.png" }));
    rig.widget("material.texture").hover();
    rig.wait();
    assert!(rig.shows("2 × 2 pixels"));

    for name in ["wind.fga", "notes.txt"] {
        let file = Arc::new(Dropped(rig.path(name)));
        rig.harness.input_mut().dropped_files.push(file);
        rig.settle();
    }
    assert_eq!(rig.emitter(0)["forces"], json!([{ "type": "field", "file": "wind.fga" }]));
    assert!(rig.shows("notes.txt: It is no effect"));
}

#[test]
fn a_desktop_without_a_file_dialog_is_told_so() {
    let mut rig = Rig::editing(PLAIN);
    rig.app_mut().ask_for_file = Box::new(|_| Box::pin(std::future::ready(None)));
    rig.press(Modifiers::COMMAND, Key::O);
    assert!(rig.shows("No file dialog opened"));
}

#[cfg(unix)]
#[test]
fn an_export_is_given_the_unsaved_effect_with_its_assets_and_the_loop() {
    use std::os::unix::fs::PermissionsExt;

    let effect = r#"{ "emitters": [{ "forces": [{ "type": "field", "file": "wind.fga" }] }] }"#;
    // It stands for `motes`, keeps what it is given, and finds the field from there.
    let script = r#"#!/bin/sh
        cp "$2" "$4.json"; echo "$@" >"$4"
        cd "$(dirname "$2")" && test -f "$(sed -n 's/.*"file": "\(.*fga\)".*/\1/p' "$2")""#;
    let mut rig =
        Rig::with(Mode::Edit, &[("effect.json", effect), ("wind.fga", FIELD), ("motes", script)]);
    std::fs::set_permissions(rig.path("motes"), PermissionsExt::from_mode(0o755)).unwrap();
    (rig.app_mut().program, rig.app_mut().player.range) = (rig.path("motes"), Some([0.5, 2.0]));
    rig.enter("size", "2");
    rig.will_pick("out");
    rig.clicks(["File", "Export a GIF…"]);
    rig.enter("Size.0", "320");
    rig.click("Export…");
    while rig.app().export.is_some() {
        rig.settle();
    }
    rig.settle();
    assert!(rig.shows("Exported"), "{:?}", rig.app().notice);
    let flags = read_to_string(rig.path("out.gif")).unwrap();
    assert!(flags.contains("--size 320x360 --time 0.5000000 --duration 1.5 "), "{flags}");
    assert_eq!(on_disk(&rig, "out.gif.json")["emitters"][0]["size"], 2);
}
