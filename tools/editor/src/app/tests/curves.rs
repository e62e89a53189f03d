use super::*;

const CURVED: &str = r#"{ "emitters": [{
    "size": { "over_life": [[0, 0], [1, 1]] }, "forces": [{ "type": "drag", "rate": { "over_life": [[0, 1], [1, 1]] } }]
}] }"#;

#[test]
fn a_curve_on_a_value_of_zero_can_lift_it() {
    let mut rig = Rig::editing(BARE);
    rig.find("speed over life");
    assert_eq!(rig.emitter(0)["launch"]["speed"], json!({ "over_life": [[0, 0], [1, 0]] }));
}

#[test]
fn the_panel_bends_a_curve_by_its_handles_and_gives_another_a_preset() {
    let mut rig = Rig::editing(CURVED);
    rig.click("Enlarge size.over_life");
    rig.click_at(on_graph(&rig, "Curve panel", 0.0, 0.0));
    rig.drag(rig.rect("Handle after the key").center(), on_graph(&rig, "Curve panel", 0.1, 0.9));
    assert_eq!(rig.emitter(0)["size"]["over_life"][0], json!([0, 0, [0.1, 0.9, 0.667, 0.667]]));

    rig.clicks(["Edit forces.0.rate.over_life", "Fade out"]);
    assert_eq!(rig.emitter(0)["forces"][0]["rate"]["over_life"], json!([[0, 1], [1, 0]]));
    rig.press(Modifiers::NONE, Key::Delete);
    assert_eq!(rig.app().document.emitters().len(), 1);
}
