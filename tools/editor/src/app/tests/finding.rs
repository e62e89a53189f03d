//! What the inspector shows, and how the rest is added.

use super::*;

#[test]
fn only_the_essentials_and_what_is_in_use_are_shown() {
    let mut rig = Rig::editing(r#"{ "emitters": [{ "growth": 1, "material": { "soft": 1 } }] }"#);
    let rows = ["emission", "size", "growth", "color", "material.soft"]
        .map(|it| rig.rect(&format!("Row {it}")).top());
    assert!(rows.is_sorted() && rows[4] < 500.0, "{rows:?}");
    assert!(!rig.shows("Row spin") && !rig.shows("Row material.fog"));
    rig.click("Reset growth");
    assert!(rig.shows("Row growth"));
    rig.clicks(["More of material", "Add material.casts_shadows"]);
    assert_eq!(rig.emitter(0)["material"], json!({ "casts_shadows": true, "soft": 1 }));
}

#[test]
fn a_search_adds_forces_curves_and_what_other_engines_call_otherwise() {
    let mut rig = Rig::editing(BARE);
    ["gravity", "fade", "loop", "ring"].into_iter().for_each(|query| rig.find(query));
    assert!(
        rig.shows("Row forces.0")
            && rig.shows("Row alpha.over_life")
            && rig.shows("Row shape.hollow")
    );
    let wanted = json!({
        "emission": { "duration": 1, "period": 1 }, "shape": { "type": "disc" }, "forces": [{ "type": "gravity" }],
        "alpha": { "over_life": [[0, 1], [1, 1]] },
    });
    assert_eq!((rig.has_faults(), rig.emitter(0)), (false, wanted));

    rig.type_over("Find a setting", "xylophone");
    assert!(rig.shows("Nothing matches"));
    rig.press(Modifiers::NONE, Key::Escape);
    rig.clicks(["Add a setting", "Add colliders:plane"]);
    assert_eq!(rig.emitter(0)["colliders"], json!([{ "type": "plane" }]));
}

#[test]
fn a_new_layer_works_at_once_and_added_rows_stay_with_their_emitter() {
    let mut rig = Rig::editing(r#"{ "emitters": [{}, {}] }"#);
    ["dissolve", "layers edge", "growth"].into_iter().for_each(|query| rig.find(query));
    let layer = json!({ "texture": "preset:/noise.png", "usage": "dissolve", "threshold": { "over_life": [[0, 0], [1, 1]] } });
    assert_eq!(
        (rig.has_faults(), rig.emitter(0)["material"]["layers"].take()),
        (false, json!([layer]))
    );
    rig.click("Delete");
    assert!(!rig.shows("Row growth"));
}

#[test]
fn choosing_one_of_two_that_exclude_each_other_switches() {
    let cases = [
        (
            r#""emission": { "rate": 5, "delay": 1 }"#,
            "emission count",
            json!({ "emission": { "count": 1, "delay": 1 } }),
        ),
        (
            r#""ribbon": {}, "size": 2"#,
            "mesh",
            json!({ "size": 2, "mesh": { "shape": { "type": "sphere" } } }),
        ),
        (
            r#""launch": { "speed": 2 }, "forces": [{ "type": "gravity" }], "size": 2"#,
            "beam",
            json!({ "size": 2, "beam": {} }),
        ),
    ];
    for (keys, query, wanted) in cases {
        let mut rig = Rig::editing(&format!(r#"{{ "emitters": [{{ {keys} }}] }}"#));
        rig.find(query);
        assert_eq!((rig.has_faults(), rig.emitter(0)), (false, wanted));
        assert!(rig.shows("takes the place of"));
        rig.undo();
        assert!(!rig.app().document.has_unsaved_changes());
    }
}
