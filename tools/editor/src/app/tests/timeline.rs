use egui::vec2;

use super::*;

/// The second emitter never ends, so the ruler shows ten seconds.
const TIMED: &str = r#"{ "emitters": [
    { "name": "a", "emission": { "rate": 5, "duration": 2, "bursts": [{ "time": 1 }] }, "lifetime": [0.5, 1] },
    { "name": "b", "emission": { "rate": 5, "delay": [1, 2] } }
] }"#;

fn second(rig: &Rig) -> f32 {
    rig.rect("Timeline").shrink(8.0).width() / 10.0
}

#[test]
fn a_bar_is_dragged_by_its_body_its_ends_and_its_bursts() {
    let mut rig = Rig::editing(TIMED);
    let second = second(&rig);
    for (grip, seconds) in
        [("Delay of a", 1.5), ("Duration of a", 1.0), ("Lifetime of a", 1.0), ("Burst 1 of a", 9.0)]
    {
        rig.drag_by(grip, seconds * second, 0.0);
    }
    let emission = json!({ "rate": 5, "bursts": [{ "time": 3 }], "duration": 3, "delay": 1.5 });
    assert_eq!(rig.emitter(0), json!({ "name": "a", "emission": emission, "lifetime": [1, 2] }));
    rig.undo();
    assert_eq!(rig.emitter(0)["emission"]["bursts"][0]["time"], 1);

    rig.drag_by("Delay of b", -3.0 * second, 0.0);
    rig.drag_by("Duration of b", -6.0 * second, 0.0);
    assert_eq!(rig.emitter(1)["emission"], json!({ "rate": 5, "duration": 4, "delay": [0, 1] }));
    assert_eq!((rig.app().tree.selected(), rig.has_faults()), (&[1][..], false));
}

#[test]
fn zooming_keeps_the_time_under_the_pointer() {
    let mut rig = Rig::editing(TIMED);
    let ruler = rig.rect("Timeline").shrink(8.0);
    rig.harness.hover_at(ruler.lerp_inside([0.2, 0.5]));
    rig.harness.event(Event::Zoom(4.0));
    rig.click_at(ruler.lerp_inside([0.6, 0.5]));
    assert_eq!(rig.app().player.time(), 3.0);
    rig.click("Show all");
    rig.click_at(ruler.lerp_inside([0.6, 0.5]));
    assert_eq!(rig.app().player.time(), 6.0);
}

#[test]
fn a_range_plays_over_and_over_until_it_is_clicked_away() {
    let mut rig = Rig::editing(TIMED);
    let from = rig.rect("Loop range").left_center() + vec2(8.0 + second(&rig), 0.0);
    rig.drag(from, from + vec2(0.5 * second(&rig), 0.0));
    let times: Vec<_> = (0..80).map(|_| (rig.harness.step(), rig.app().player.time()).1).collect();
    assert!(times.iter().all(|time| (1.0..=1.5).contains(time)), "{times:?}");
    assert!(times.windows(2).any(|pair| pair == [1.5, 1.0]));
    rig.click_at(from);
    rig.wait();
    assert!(rig.app().player.time() > 1.5);
}
