use super::*;

#[test]
fn the_start_page_offers_presets_and_the_files_of_earlier_runs() {
    let folder = Rig::editing(r#"{ "emitters": [{ "size": 7 }] }"#).folder;
    let mut rig = Rig::opening(Mode::Edit, None, folder);
    rig.click("effect.json");
    assert_eq!(rig.emitter(0), json!({ "size": 7 }));
    rig.press(Modifiers::COMMAND, Key::N);
    rig.click("Start from slash");
    assert_eq!(rig.app().document.names(), ["arc", "edge", "sparks"]);
}

#[test]
fn each_template_shows_at_once() {
    for name in ["plain", "sparks", "smoke", "flash", "ring", "arc", "beam", "trail", "mesh"] {
        let mut rig = Rig::editing(r#"{ "emitters": [] }"#);
        rig.clicks(["Add an emitter", &format!("New {name}")]);
        rig.enter("Time", if name == "smoke" { "1" } else { "0.1" });
        let view = motes::View::look_at([0.0, 2.5, 6.0], [0.0, 0.8, 0.0], 45.0, [96, 96]);
        let picture = rig.harness.state_mut().1.render(&view, motes::effect::Color::BLACK).unwrap();
        assert!(!rig.has_faults() && picture.pixels().iter().any(|it| it[0] > 0.05), "{name}");
    }
}

#[test]
fn a_new_effect_can_extend_a_file_and_saves_only_its_own() {
    let mut rig = Rig::editing(r#"{ "emitters": [{ "name": "a", "size": 7 }] }"#);
    rig.will_pick("effect.json");
    rig.click("File");
    rig.harness.get_by_label_contains("New, extending").click();
    rig.settle();
    rig.click("A file…");
    rig.enter("lifetime", "2");
    rig.will_pick("heir.json");
    rig.press(Modifiers::COMMAND, Key::S);
    let saved: Json = std::fs::read_to_string(rig.path("heir.json")).unwrap().parse().unwrap();
    assert_eq!(
        saved,
        json!({ "version": 1, "extends": "effect.json", "emitters": [{ "name": "a", "lifetime": 2 }] })
    );
}
