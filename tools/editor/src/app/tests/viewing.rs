//! The viewport's tools and ways of looking.

use motes::effect::Color;

use super::*;

/// The view is 20 m high, and each square 5 m.
const SQUARES: &str = r#"{ "preview": { "eye": [0, 0, 10], "target": [0, 0, 0], "fov": 90 }, "emitters": [
    { "name": "many", "emission": { "count": 3 }, "lifetime": 99, "size": 5, "alpha": 0.1 },
    { "name": "one", "emission": { "count": 1 }, "lifetime": 99, "size": 5, "position": [0, 0, -10] }
] }"#;

fn picture(rig: &mut Rig) -> motes::Image {
    let view = rig.app().viewport.camera().view([40, 40]);
    rig.harness.state_mut().1.render(&view, Color::BLACK).unwrap()
}

#[test]
fn a_ring_turns_and_an_arm_scales() {
    let mut rig = Rig::editing(SQUARES);
    rig.press(Modifiers::NONE, Key::E);
    // The grip is at 45° on a ring of 64 points, and this is a quarter of the way round, anticlockwise.
    let along = 64.0 * std::f32::consts::FRAC_PI_2 / 2f32.sqrt();
    let is_right = rig.rect("Turn about z").center().x > rig.rect("Viewport").center().x;
    rig.drag_by("Turn about z", -along, if is_right { -along } else { along });
    assert_eq!(rig.emitter(0)["rotation"], json!([0, 0, 90]));
    rig.press(Modifiers::NONE, Key::S);
    rig.drag_by("Scale along x", 0.0, -64.0);
    rig.drag_by("Scale all axes", -64.0, 0.0);
    assert_eq!(
        [&rig.emitter(0)["scale"], &rig.emitter(0)["size"]],
        [&json!([2, 1, 1]), &json!(2.5)]
    );
    rig.find("disc");
    rig.drag_by("Scale along y", -32.0, 0.0);
    assert_eq!(rig.emitter(0)["shape_transform"], json!({ "scale": [1, 1.5, 1] }));
}

#[test]
fn overdraw_counts_layers_and_in_2d_the_far_square_is_as_large_as_the_near() {
    let mut rig = Rig::editing(SQUARES);
    let layers = |rig: &mut Rig| {
        [20, 24, 27].map(|x| (picture(rig).pixels()[20 * 40 + x][0] * 10.0).round())
    };
    rig.click("Overdraw");
    assert_eq!(layers(&mut rig), [4.0, 3.0, 0.0]);
    rig.click("2D");
    assert_eq!(layers(&mut rig), [4.0, 4.0, 0.0]);
    assert!(!rig.app().document.has_unsaved_changes());
}

#[test]
fn costs_are_each_emitters_particles_and_pixels() {
    let mut rig = Rig::editing(SQUARES);
    rig.clicks(["Pause", "Costs tab"]);
    while rig.shows("Measuring") {
        rig.settle();
    }
    let [width, height] = rig.app().viewport.size().map(f64::from);
    for screens in [3.0 / 16.0, 1.0 / 64.0] {
        let wanted = format!("{:.2} screens", screens * height / width);
        assert!(rig.shows(&wanted), "{wanted}");
    }
    assert!(rig.shows("3 alive") && rig.shows("1 alive"));
}

#[test]
fn a_route_leaves_particles_along_it_also_after_a_seek() {
    let mut rig =
        Rig::editing(r#"{ "emitters": [{ "emission": { "rate": 20 }, "lifetime": 2 }] }"#);
    rig.clicks(["Carry", "Circle", "Carry"]);
    rig.enter("Time", "5");
    rig.wait();
    let particles = rig.particles();
    assert!(particles.len() >= 39);
    for particle in particles {
        let (sin, cos) = (std::f32::consts::PI * (5.0 - particle.age)).sin_cos();
        assert!(
            glam::Vec3::from(particle.position).distance(glam::vec3(sin, 0.0, cos) * 1.5) < 0.1,
            "{particle:?}"
        );
    }
}

#[test]
fn scenery_is_drawn_and_placed_and_is_no_part_of_the_effect() {
    let mut rig = Rig::editing(
        r#"{ "preview": { "eye": [0, 0, 10], "target": [0, 0, 0], "fov": 90 }, "emitters": [] }"#,
    );
    std::fs::write(rig.path("wall.obj"), "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3 4\n")
        .unwrap();
    rig.will_pick("wall.obj");
    rig.clicks(["View", "Show a model as scenery…"]);
    rig.harness.run_steps(90);
    let covered = |rig: &mut Rig| picture(rig).pixels().iter().filter(|it| it[0] > 0.1).count();
    assert_eq!(covered(&mut rig), 8 * 8);
    rig.enter("Scenery scale", "2");
    assert_eq!((covered(&mut rig), rig.app().showing.population.alive), (16 * 16, 0));
    assert!(!rig.app().document.has_unsaved_changes());
}
