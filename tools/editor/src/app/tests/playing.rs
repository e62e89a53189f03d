use super::*;

const SWIRL: &str = r#"{ "emitters": [{
    "emission": { "rate": 100 }, "lifetime": [0.5, 1], "launch": { "spread": 60, "speed": 3 },
    "forces": [{ "type": "turbulence", "strength": 4 }]
}] }"#;

#[test]
fn the_timeline_scrubs_both_ways_to_the_very_state_that_playing_gives() {
    let mut rig = Rig::editing(SWIRL);
    rig.click("Pause");
    let track = rig.rect("Timeline").shrink(8.0);
    for (from, to, seconds) in [(0.1, 0.3, 3.0), (0.3, 0.05, 0.5)] {
        rig.drag(track.lerp_inside([from, 0.5]), track.lerp_inside([to, 0.5]));
        assert_eq!(rig.app().player.time(), seconds);
        assert_eq!(
            rig.particles(),
            played(&rig.path("effect.json"), 0, seconds).particles().unwrap()
        );
    }
    rig.press(Modifiers::NONE, Key::ArrowLeft);
    rig.click("Step");
    rig.click("Step");
    assert_eq!(
        rig.particles(),
        played(&rig.path("effect.json"), 0, 31.0 / 60.0).particles().unwrap()
    );
    rig.click("Restart");
    assert_eq!(rig.app().player.time(), 0.0);
}

#[test]
fn pausing_after_an_edit_shows_the_edited_effect_alone() {
    let mut rig = Rig::editing(SWIRL);
    rig.wait();
    rig.enter("launch.speed", "6");
    rig.press(Modifiers::COMMAND, Key::S);
    rig.press(Modifiers::NONE, Key::Space);
    let time = rig.app().player.time();
    rig.wait();
    assert_eq!(rig.particles(), played(&rig.path("effect.json"), 0, time).particles().unwrap());
}

#[test]
fn a_one_shot_plays_again_by_itself() {
    let mut rig =
        Rig::editing(r#"{ "emitters": [{ "emission": { "count": 7 }, "lifetime": 0.2 }] }"#);
    let mut counts: Vec<_> =
        (0..100).map(|_| (rig.harness.step(), rig.particles().len()).1).collect();
    counts.dedup();
    assert!(counts.windows(3).any(|run| run == [7, 0, 7]), "{counts:?}");
}

#[test]
fn dragging_the_picture_orbits_and_the_kept_view_is_the_previews() {
    let mut rig = Rig::editing(
        r#"{ "emitters": [{}], "preview": { "eye": [0, 0, 10], "target": [0, 0, 0] } }"#,
    );
    let from = rig.rect("Viewport").lerp_inside([0.2, 0.2]);
    rig.drag(from, from + egui::vec2(-100.0, 50.0));
    let camera = rig.app().viewport.camera();
    let [x, y, z] = camera.eye;
    assert!(x > 1.0 && y > 1.0 && (x.hypot(y).hypot(z) - 10.0).abs() < 1e-4, "{camera:?}");

    rig.click("View");
    rig.click("Keep this camera and time as the preview");
    let preview = &rig.app().effect().preview;
    assert_eq!(preview.eye.unwrap().map(|x| x as f32), rig.app().viewport.camera().eye);
    assert!((preview.eye.unwrap()[0] - f64::from(x)).abs() < 1e-4);
    assert!((preview.time.unwrap() - rig.app().player.time()).abs() < 1e-6);
}

#[test]
fn what_is_lost_while_playing_is_shown() {
    let mut rig = Rig::editing(
        r#"{ "emitters": [
            { "name": "ball", "emission": { "count": 1 }, "lifetime": 9, "position": [0, 0.05, 0],
              "forces": [{ "type": "gravity" }], "colliders": [{ "type": "plane", "bounce": 1 }] },
            { "emission": { "on": "collision", "of": "ball" }, "ribbon": {}, "lifetime": 9 }] }"#,
    );
    rig.wait();
    assert!(!rig.shows("children had no room"));
    rig.harness.run_steps(60);
    assert!(rig.shows("children had no room"));
}

#[test]
fn edits_that_are_made_during_a_load_are_played_after_it() {
    let mut rig = Rig::editing(SWIRL);
    rig.harness.state_mut().0.load_patience = std::time::Duration::ZERO;
    ["4", "5", "6"].into_iter().for_each(|speed| rig.enter("launch.speed", speed));
    rig.harness.state_mut().0.load_patience = std::time::Duration::MAX;
    rig.settle();
    assert!(!rig.app().showing.is_loading());
    assert_eq!(rig.emitter(0)["launch"]["speed"], json!(6));
}
