//! Choosing a camera that sees an effect.

use glam::Vec3;
use motes::{Effect, headless};

use crate::support::*;

/// A cube whose corners are 10 from the origin on each axis, among this many sparks.
fn cube_among(sparks: u32) -> Effect {
    effect(&format!(
        r#"{{ "emission": {{ "count": 1 }}, "size": 10, "mesh": {{ "file": "fixtures/meshes/cube.obj" }} }},
           {{ "emission": {{ "count": {sparks} }}, "size": 0.1, "shape": {{ "type": "sphere" }} }}"#
    ))
}

#[test]
fn a_mesh_is_framed_whole_and_not_from_afar() {
    on_both(|player| {
        for sparks in [1, 2000] {
            let particles = player.run(&cube_among(sparks), 0.1);
            for fov in [20.0f32, 45.0, 120.0] {
                let [eye, target] = headless::frame(&particles, None, fov, [64, 64]);
                assert_near(target, [0.0; 3], 1e-3);
                // From here the ball around the cube just fills the view.
                let least = 300f32.sqrt() / (fov / 2.0).to_radians().sin();
                let distance = Vec3::from(eye).length();
                assert!((least..1.2 * least).contains(&distance), "{distance} at {fov}°");
            }
        }
    });
}

#[test]
fn a_census_bounds_a_mesh_however_it_is_turned() {
    on_both(|player| {
        player.start(&cube_among(1));
        player.play(0.1);
        player.scene().request_census();
        player.0.finish().unwrap();
        let [least, greatest] = player.scene().census().unwrap().total().bounds.unwrap();
        assert_near(least, [-300f32.sqrt(); 3], 1e-3);
        assert_near(greatest, [300f32.sqrt(); 3], 1e-3);
    });
}
