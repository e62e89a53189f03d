use super::*;

const SOURCE: &str = r#"{ "parameters": { "heat": { "default": 2 }, "unused": {} }, "emitters": [
    { "name": "a", "size": { "value": "= heat", "over_life": [[0, 1], [1, 0]] }, "forces": [{ "type": "field", "file": "wind.fga" }] },
    { "name": "b", "emission": { "on": "death", "of": "a" } }
] }"#;

fn copy(rig: &mut Rig, under_pointer: &str) -> String {
    rig.harness.hover_at(rig.rect(under_pointer).center());
    rig.settle();
    rig.harness.event(Event::Copy);
    rig.harness.step();
    let mut commands = rig.harness.output().platform_output.commands.iter();
    commands
        .find_map(|it| {
            if let egui::OutputCommand::CopyText(text) = it { Some(text.clone()) } else { None }
        })
        .unwrap()
}

fn paste(rig: &mut Rig, under_pointer: &str, text: &str) {
    rig.harness.hover_at(rig.rect(under_pointer).center());
    rig.settle();
    rig.harness.event(Event::Paste(text.into()));
    rig.settle();
}

#[test]
fn emitters_forces_and_curves_go_to_a_window_in_another_folder() {
    let mut from = Rig::with(
        Mode::Edit,
        &[("effect.json", SOURCE), ("wind.fga", "1,1,1, -9,-9,-9, 9,9,9, 5,0,0")],
    );
    let mut to = Rig::editing(r#"{ "emitters": [{ "name": "a", "size": 3 }] }"#);

    paste(&mut to, "Viewport", &copy(&mut from, "Row forces.0"));
    paste(&mut to, "Row size", &copy(&mut from, "size.over_life"));
    assert_eq!(to.emitter(0)["size"], json!({ "value": 3, "over_life": [[0, 1], [1, 0]] }));
    assert!(to.emitter(0)["forces"][0]["file"].as_str().unwrap().starts_with("../"));

    paste(&mut to, "Row size", &copy(&mut from, "Select a"));
    assert_eq!(to.app().document.names(), ["a", "a 2", "b"]);
    assert_eq!(to.emitter(2)["emission"]["of"], "a 2");
    assert_eq!(
        (to.has_faults(), to.written()["parameters"].take()),
        (false, json!({ "heat": { "default": 2 } }))
    );
}

#[test]
fn other_text_changes_nothing() {
    let mut rig = Rig::editing(BARE);
    for text in [
        "hello",
        "[1, 2, 3, 4, 5]",
        r#"{ "colour": 1 }"#,
        r#"{ "type": "wind" }"#,
        r#"{ "emitters": [3] }"#,
    ] {
        paste(&mut rig, "Row size", text);
        assert!(
            rig.shows("The clipboard has no") && !rig.app().document.has_unsaved_changes(),
            "{text}"
        );
    }
}
