use egui::vec2;

use super::*;
use crate::tree::Selection;

#[test]
fn a_typed_value_reaches_the_particles_and_can_be_undone_redone_and_reset() {
    let mut rig = Rig::editing(BARE);
    assert!(!rig.shows("Reset size"));
    rig.enter("size", "0.75");
    rig.wait();
    assert_eq!(rig.particles().last().unwrap().size, 0.75);

    rig.undo();
    assert_eq!(rig.emitter(0), json!({}));
    rig.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(rig.emitter(0), json!({ "size": 0.75 }));
    rig.click("Reset size");
    assert_eq!(rig.emitter(0), json!({}));
}

#[test]
fn a_whole_drag_is_one_step_to_undo() {
    let mut rig = Rig::editing(BARE);
    rig.enter("lifetime", "2");
    let from = rig.rect("lifetime").center();
    rig.drag(from, from + vec2(100.0, 0.0));
    assert!(rig.emitter(0)["lifetime"].as_f64().unwrap() > 3.0);
    rig.undo();
    assert_eq!(rig.emitter(0)["lifetime"], 2);
}

#[test]
fn a_value_becomes_a_range_whose_ends_stay_in_order_and_within_limits() {
    let mut rig = Rig::editing(BARE);
    rig.click("Form of lifetime");
    rig.click("Range");
    rig.enter("lifetime.1", "3");
    assert_eq!(rig.emitter(0)["lifetime"], json!([1, 3]));
    rig.enter("lifetime.0", "-5");
    assert_eq!(rig.emitter(0)["lifetime"], json!([0, 3]));
    rig.enter("lifetime.0", "4");
    assert_eq!(rig.emitter(0)["lifetime"], 4);
}

#[test]
fn a_curves_keys_are_added_dragged_smoothed_typed_and_deleted() {
    let mut rig = Rig::editing(BARE);
    let (name, curve) = ("size.over_life", |rig: &Rig| rig.emitter(0)["size"]["over_life"].take());
    rig.click("Form of size");
    rig.click("With curves");
    rig.double_click_at(on_graph(&rig, name, 0.25, 0.5));
    assert_eq!(curve(&rig), json!([[0, 1], [0.25, 0.5], [1, 1]]));

    rig.drag(on_graph(&rig, name, 0.25, 0.5), on_graph(&rig, name, 0.6, 0.2));
    rig.press(Modifiers::NONE, Key::Space);
    assert_eq!(curve(&rig), json!([[0, 1], [0.6, 0.2, "smooth"], [1, 1]]));
    assert!(!rig.app().player.is_paused(), "Space was the curve's");

    rig.press(Modifiers::NONE, Key::Delete);
    assert_eq!(curve(&rig), json!([[0, 1], [1, 1]]));
    (0..3).for_each(|_| rig.undo());
    assert_eq!(curve(&rig), json!([[0, 1], [0.25, 0.5], [1, 1]]));

    rig.drag(on_graph(&rig, name, 0.25, 0.5), on_graph(&rig, name, 1.02, 0.5));
    assert_eq!(curve(&rig)[1], json!([1, 0.5]), "a key stops at its neighbour");
    rig.enter("Time in size.over_life", "0.3");
    rig.enter("Key of size.over_life", "2.5");
    assert_eq!(curve(&rig)[1], json!([0.3, 2.5]));
}

#[test]
fn a_ramps_new_key_has_the_colour_that_was_there_and_can_be_changed() {
    let mut rig = Rig::editing(
        r##"{ "emitters": [{ "color": { "over_life": [[0, "#ff0000"], [1, "#0000ff00"]] } }] }"##,
    );
    let (name, key) =
        ("color.over_life", |rig: &Rig| rig.emitter(0)["color"]["over_life"][1].take());
    rig.double_click_at(on_graph(&rig, name, 0.5, 0.7));
    // Half of the light is 188 in sRGB.
    assert_eq!(key(&rig), json!([0.5, "#bc00bc80"]));

    rig.drag(on_graph(&rig, name, 0.5, 0.0), on_graph(&rig, name, 0.8, 0.0));
    rig.enter("Key of color.over_life", "#00ff0000");
    assert_eq!(key(&rig), json!([0.8, "#00ff0000"]));
    rig.enter("Intensity of Key of color.over_life", "4");
    assert_eq!(key(&rig), json!([0.8, [0, 4, 0, 0]]));
}

const KEYED: &str = r##"{ "emitters": [{
    "size": { "over_life": [[0, 1], [0.5, 0], [1, 1]] },
    "color": { "over_life": [[0, "#ff0000"], [0.5, "#00ff00"], [1, "#0000ff"]] }
}] }"##;

fn pick_middle_key(rig: &mut Rig, name: &str) {
    rig.click_at(on_graph(rig, name, 0.5, 0.0));
    assert!(rig.shows(&format!("Time in {name}")));
}

/// Of the curve and of the ramp.
fn key_counts(rig: &Rig) -> [usize; 2] {
    let emitter = &rig.app().effect().emitters[0];
    [emitter.size.over_life.keys.len(), emitter.color.over_life.keys.len()]
}

#[test]
fn delete_removes_the_picked_key_and_never_the_emitter_wherever_the_focus_has_gone() {
    let detours: [fn(&mut Rig, &str); 5] = [
        |rig, _| rig.harness.hover_at(rig.rect("Viewport").center()),
        |rig, name| rig.enter(&format!("Time in {name}"), "0.4"),
        |rig, name| {
            [&format!("Tangent in {name}"), "step"].into_iter().for_each(|it| rig.click(it))
        },
        |rig, _| rig.click_at(rig.rect("Viewport").lerp_inside([0.1, 0.1])),
        |rig, _| rig.press(Modifiers::NONE, Key::Escape),
    ];
    for (name, key, left) in
        [("size.over_life", Key::Delete, [2, 3]), ("color.over_life", Key::Backspace, [3, 2])]
    {
        for detour in detours {
            let mut rig = Rig::editing(KEYED);
            pick_middle_key(&mut rig, name);
            detour(&mut rig, name);
            // A key that is held down repeats.
            [key, Key::Delete, Key::Delete]
                .into_iter()
                .for_each(|it| rig.press(Modifiers::NONE, it));
            assert_eq!(key_counts(&rig), left);
        }
    }
}

#[test]
fn delete_goes_to_the_field_the_key_or_the_emitter_that_was_clicked_last() {
    let mut rig = Rig::editing(KEYED);
    pick_middle_key(&mut rig, "size.over_life");
    pick_middle_key(&mut rig, "color.over_life");
    for field in ["Time in color.over_life", "lifetime", "Find a setting", "Time"] {
        rig.click(field);
        for key in [Key::Delete, Key::Backspace, Key::Escape] {
            rig.press(Modifiers::NONE, key);
        }
        assert_eq!(key_counts(&rig), [3, 3], "{field}");
    }
    rig.press(Modifiers::NONE, Key::Delete);
    assert_eq!(key_counts(&rig), [3, 2]);

    pick_middle_key(&mut rig, "size.over_life");
    rig.click("Select emitter0");
    rig.press(Modifiers::NONE, Key::Delete);
    assert!(rig.app().document.emitters().is_empty());
    rig.undo();
    assert_eq!(key_counts(&rig), [3, 2]);
}

#[test]
fn linked_axes_change_together() {
    let mut rig = Rig::editing(BARE);
    rig.enter("position.0", "1");
    rig.click("Link position");
    assert_eq!(rig.emitter(0)["position"], json!([1, 0, 0]));
    rig.enter("position.1", "3");
    assert_eq!(rig.emitter(0)["position"], json!([3, 3, 3]));
}

#[test]
fn kinds_are_added_and_switched_and_keep_what_they_share() {
    let mut rig =
        Rig::editing(r#"{ "emitters": [{ "shape": { "type": "sphere", "radius": 2 } }] }"#);
    rig.click("shape");
    rig.click("disc");
    for kind in ["gravity", "drag"] {
        rig.click("Add to forces");
        rig.click(kind);
    }
    rig.enter("forces.1.rate", "2");
    rig.drag(rig.rect("Row forces.1").center(), rig.rect("Row forces.0").center());
    let forces = json!([{ "type": "drag", "rate": 2 }, { "type": "gravity" }]);
    assert_eq!(
        rig.emitter(0),
        json!({ "shape": { "type": "disc", "radius": 2 }, "forces": forces })
    );
    rig.click("Remove forces.0");
    assert_eq!(rig.emitter(0)["forces"], json!([{ "type": "gravity" }]));
}

#[test]
fn hovering_gives_help_range_unit_and_default() {
    let mut rig = Rig::editing(BARE);
    rig.harness.get_by_label("Row launch.spread").hover();
    rig.wait();
    assert!(
        rig.shows("half-angle") && rig.shows("Range: 0 to 180 degrees") && rig.shows("Default: 0")
    );
}

#[test]
fn settings_that_contradict_each_other_are_blamed_and_the_last_good_effect_plays_on() {
    let mut rig = Rig::editing(
        r#"{ "emitters": [{ "emission": { "rate": 50, "duration": 2, "period": 3 } }] }"#,
    );
    rig.enter("emission.period", "1");
    assert!(
        rig.shows("emitters[0].emission")
            && rig.app().showing.all_faults().next().unwrap().is_under("/emitters/0/emission")
    );
    rig.press(Modifiers::COMMAND, Key::S);
    assert!(rig.shows("Not saved") && rig.particles().len() > 1);
    rig.enter("emission.duration", "1");
    assert_eq!(
        (rig.app().showing.all_faults().next(), rig.emitter(0)),
        (None, json!({ "emission": { "rate": 50, "duration": 1, "period": 1 } }))
    );
}

#[test]
fn the_handle_moves_the_emitter_along_one_axis_in_one_step() {
    let mut rig = Rig::editing(
        r#"{ "emitters": [{}], "preview": { "eye": [0, 0, 10], "target": [0, 0, 0], "fov": 90 } }"#,
    );
    let (from, height) = (rig.rect("Move along x").center(), rig.rect("Viewport").height());
    rig.drag(from, from + vec2(height / 10.0, 40.0));
    // The view is 20 m high at that distance.
    let [x, y, z] = rig.app().effect().emitters[0].position;
    assert!((x - 2.0).abs() < 0.01 && [y, z] == [0.0; 2], "{x} {y} {z}");
    rig.undo();
    assert_eq!(rig.emitter(0), json!({}));
}

#[test]
fn looking_at_settings_changes_none() {
    for file in crate::fixtures_in(&["looks", "format-1"]) {
        let mut rig = Rig::opening(Mode::Edit, Some(file.clone()), TempDir::new().unwrap());
        let emitters =
            (0..rig.app().document.emitters().len()).map(|it| Selection::Emitters(vec![it]));
        for selection in emitters.chain([Selection::Effect, Selection::Preview]) {
            rig.harness.state_mut().0.tree.selection = selection;
            rig.harness.step();
        }
        assert!(!rig.app().document.has_unsaved_changes(), "{}", file.display());
    }
}

#[test]
fn keys_are_eased_and_mixed_and_keep_that_when_another_is_edited() {
    let (mut rig, name) = (Rig::editing(KEYED), "color.over_life");
    pick_middle_key(&mut rig, name);
    for (menu, choice) in [("Tangent", "bézier"), ("Mix", "oklab")] {
        rig.click(&format!("{menu} in {name}"));
        rig.click(choice);
    }
    rig.enter(&format!("Handle 2 in {name}"), "0.5");
    rig.click_at(on_graph(&rig, name, 0.0, 0.0));
    rig.click(&format!("Tangent in {name}"));
    rig.click("ease_out");
    let keys = json!([
        [0, "#ff0000", "ease_out"],
        [0.5, "#00ff00", [0.25, 0.1, 0.5, 1], "oklab"],
        [1, "#0000ff"]
    ]);
    assert_eq!(rig.emitter(0)["color"]["over_life"], keys);
}
