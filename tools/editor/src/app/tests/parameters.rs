use super::*;

const DRIVEN: &str = r#"{
  "parameters": { "heat": { "default": 1, "min": 0, "max": 4 } }, // For the game.
  "emitters": [{ "emission": { "rate": 1 }, "lifetime": 60, "size": "= heat" }]
}"#;

#[test]
fn a_slider_sets_the_instance_and_leaves_the_file() {
    let mut rig = Rig::editing(DRIVEN);
    rig.settle();
    let track = rig.rect("Slide: Set heat");
    rig.drag(track.center(), track.right_center());
    assert_eq!(rig.particles()[0].size, 4.0);
    assert!(!rig.app().document.has_unsaved_changes());
    rig.enter("size", "heat / 2");
    assert_eq!(rig.particles()[0].size, 2.0);
    rig.click("Unset heat");
    assert_eq!(rig.particles()[0].size, 0.5);
}

#[test]
fn attributes_and_expressions_are_made_without_typing_json() {
    let mut rig = Rig::editing(DRIVEN);
    rig.find("attributes");
    rig.click("Add to attributes");
    rig.enter("Name of attributes.attribute1", "heft");
    rig.enter("attributes.heft.initial", "3");
    rig.click("Form of launch.speed");
    rig.click("Expression");
    rig.enter("launch.speed", "= haft");
    assert!(rig.shows("unknown name `haft`"));
    rig.enter("launch.speed", "= heft");
    rig.click("Pause");
    assert_eq!(rig.particles()[0].velocity, [0.0, 3.0, 0.0]);

    rig.press(Modifiers::COMMAND, Key::S);
    let saved = std::fs::read_to_string(rig.path("effect.json")).unwrap();
    assert!(
        saved.contains(r#""max": 4 } }, // For the game."#) && !saved.contains("comment"),
        "{saved}"
    );
    let emitter = &json!(Effect::from_json(&saved).unwrap())["emitters"][0];
    assert_eq!(emitter["attributes"], json!({ "heft": { "initial": 3 } }));
}

#[test]
fn targets_paths_and_beams_are_placed_by_dragging() {
    let mut rig = Rig::editing(
        r#"{ "parameters": { "goal": { "type": "vector", "default": [-2, 0, 0] } },
        "paths": { "route": { "points": [[0, 6, 0], [-1, 4, 0]] } },
        "emitters": [{ "beam": { "from": [0, -4, 0], "to": "= goal" } }],
        "preview": { "eye": [0, 0, 10], "target": [0, 0, 0], "fov": 90 } }"#,
    );
    rig.settle();
    // The view is 20 m high at that distance.
    let drag = |rig: &mut Rig, name: &str| {
        let from = rig.rect(name).center();
        rig.drag(from, from + egui::vec2(rig.rect("Viewport").height() / 20.0, 0.0));
    };
    drag(&mut rig, "Move goal");
    let end = rig.particles().pop().unwrap();
    assert!((end.position[0] + 1.0).abs() < 0.01, "{end:?}");
    assert!(!rig.app().document.has_unsaved_changes());

    drag(&mut rig, "Move route.1");
    drag(&mut rig, "Move route.1 along x");
    drag(&mut rig, "Move beam.from");
    let effect = rig.app().effect();
    let ([start, end], beam) = (
        [0, 1].map(|it| effect.paths["route"].points[it]),
        effect.emitters[0].beam.as_ref().unwrap(),
    );
    assert!(start == [0.0, 6.0, 0.0] && (end[0] - 1.0).abs() < 0.02, "{end:?}");
    assert!((beam.from[0] - 1.0).abs() < 0.01 && beam.to_expression.is_some(), "{beam:?}");
}
