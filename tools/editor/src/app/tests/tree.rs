use super::*;

const FAMILY: &str = r#"{ "emitters": [
    { "name": "rocket", "lifetime": 0.1, "size": 1 },
    { "name": "stars", "emission": { "on": "death", "of": "rocket", "count": 3 }, "size": 2 },
    { "name": "smoke", "size": 3 }
] }"#;

fn sizes(rig: &mut Rig) -> Vec<u32> {
    let sizes: std::collections::BTreeSet<_> =
        rig.particles().iter().map(|it| it.size as u32).collect();
    sizes.into_iter().collect()
}

#[test]
fn sub_emitters_go_with_their_parent_when_it_is_duplicated_renamed_or_deleted() {
    let mut rig = Rig::editing(FAMILY);
    assert!(rig.rect("Select stars").left() > rig.rect("Select smoke").left());
    rig.click("Duplicate");
    assert_eq!(rig.app().document.names(), ["rocket", "stars", "smoke", "rocket 2", "stars 2"]);

    rig.press(Modifiers::NONE, Key::F2);
    rig.harness.event(Event::Text("comet".into()));
    rig.press(Modifiers::NONE, Key::Enter);
    assert_eq!(
        [1, 4].map(|index| rig.emitter(index)["emission"]["of"].take()),
        ["rocket", "comet"]
    );
    rig.click("Rename");
    rig.harness.event(Event::Text("smoke".into()));
    rig.press(Modifiers::NONE, Key::Enter);
    assert!(rig.shows("Another emitter is called `smoke`"));

    rig.click("Select rocket");
    rig.press(Modifiers::NONE, Key::Delete);
    assert_eq!(rig.app().document.names(), ["smoke", "comet", "stars 2"]);
    rig.click("Add child");
    assert_eq!(rig.emitter(3)["emission"]["of"], "stars 2");
    assert_eq!(rig.app().showing.all_faults().next(), None);
}

#[test]
fn disabling_is_saved_and_solo_is_not() {
    let mut rig = Rig::editing(FAMILY);
    rig.enter("Time", "0.5");
    assert_eq!(sizes(&mut rig), [1, 2, 3]);
    rig.click("Solo stars");
    assert_eq!(sizes(&mut rig), [1, 2], "the parent still plays");
    assert!(!rig.app().document.has_unsaved_changes());

    rig.click("Solo stars");
    rig.click("Enable rocket");
    assert_eq!((sizes(&mut rig), &rig.emitter(0)["enabled"]), (vec![3], &json!(false)));
}

#[test]
fn the_parent_of_a_soloed_sub_emitter_is_not_drawn() {
    let mut rig = Rig::editing(FAMILY);
    rig.enter("Time", "0.05");
    let is_black = |rig: &mut Rig| {
        let view = motes::View::look_at([0.0, 0.0, 5.0], [0.0; 3], 45.0, [16, 16]);
        let picture = rig.harness.state_mut().1.render(&view, motes::effect::Color::BLACK).unwrap();
        picture.pixels().iter().all(|pixel| pixel[0] == 0.0)
    };
    rig.click("Solo stars");
    assert!(is_black(&mut rig));
    rig.click("Solo rocket");
    assert!(!is_black(&mut rig));
}

#[test]
fn several_emitters_take_one_change_and_keep_their_differences() {
    let mut rig = Rig::editing(FAMILY);
    rig.click_with("Select smoke", Modifiers::COMMAND);
    rig.find("growth");
    assert!(rig.shows("size ≠") && !rig.shows("growth ≠"));
    rig.enter("growth", "5");
    let of = |rig: &Rig, key| [0, 1, 2].map(|index| rig.emitter(index)[key].as_u64());
    assert_eq!(
        (of(&rig, "growth"), of(&rig, "size")),
        ([Some(5), None, Some(5)], [1, 2, 3].map(Some))
    );
    rig.undo();
    assert_eq!(of(&rig, "growth"), [None; 3]);
}

#[test]
fn what_is_typed_goes_to_the_emitter_that_it_was_typed_for() {
    let mut rig = Rig::editing(FAMILY);
    rig.type_over("size", "9");
    rig.click("Select smoke");
    assert_eq!([0, 2].map(|index| rig.emitter(index)["size"].take()), [9, 3]);
}

#[test]
fn an_emitter_is_dragged_to_the_place_of_another() {
    let mut rig = Rig::editing(FAMILY);
    rig.drag(rig.rect("Select smoke").center(), rig.rect("Select rocket").center());
    assert_eq!(rig.app().document.names(), ["smoke", "rocket", "stars"]);
    rig.undo();
    assert!(!rig.app().document.has_unsaved_changes());
}

#[test]
fn links_to_siblings_and_files_are_made_from_menus() {
    let other = r#"{ "emitters": [{ "name": "mist", "size": 7 }] }"#;
    let mut rig = Rig::with(Mode::Edit, &[("effect.json", FAMILY), ("other.json", other)]);
    rig.clicks(["Pause", "Select smoke", "Derive", "Select smoke"]);
    rig.enter("size", "4");
    rig.clicks(["Extend…", "rocket"]);
    rig.will_pick("other.json");
    rig.clicks(["Add an emitter", "From a file…"]);
    rig.press(Modifiers::COMMAND, Key::S);
    let saved: Json = std::fs::read_to_string(rig.path("effect.json")).unwrap().parse().unwrap();
    assert_eq!(saved["emitters"][2]["extends"], "rocket");
    assert_eq!(saved["emitters"][3], json!({ "name": "smoke 2", "extends": "smoke" }));
    assert_eq!(saved["emitters"][4], json!({ "name": "mist", "extends": "other.json#mist" }));
    rig.enter("Time", "0.5");
    assert_eq!(sizes(&mut rig), [1, 2, 4, 7]);
}

#[test]
fn edits_at_a_tier_become_its_overrides() {
    let mut rig = Rig::editing(r#"{ "emitters": [{ "emission": { "rate": 40 }, "size": 2 }] }"#);
    rig.clicks(["Pause", "Tier", "At medium quality"]);
    rig.enter("size", "3");
    rig.click("Use emission.count");
    assert_eq!(rig.particles()[0].size, 3.0);
    rig.clicks(["Tier", "At low quality", "Plays"]);
    rig.press(Modifiers::COMMAND, Key::S);
    let quality = json!({ "low": { "enabled": false }, "medium": { "emission": { "rate": null, "count": 1 }, "size": 3 } });
    let saved = json!(Effect::open(rig.path("effect.json")).unwrap());
    assert_eq!(
        saved["emitters"][0],
        json!({ "emission": { "rate": 40 }, "size": 2, "quality": quality })
    );
    rig.clicks(["Tier", "At medium quality", "Reset size"]);
    assert_eq!(rig.particles()[0].size, 2.0);
}
