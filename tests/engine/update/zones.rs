//! Forces that one instance exerts on others.

use glam::{Mat4, Quat, Vec3};
use motes::Effect;
use motes::field::VectorField;

use crate::support::single_particle::*;
use crate::support::*;

/// Drag holds its velocity at the air's, plus a ten-thousandth of any acceleration.
fn vane(scale: f32) -> Effect {
    lone(&format!(
        r#""forces": [{{ "type": "drag", "rate": 1e4 }}, {{ "type": "zones", "scale": {scale} }}]"#
    ))
}

fn with_zone(zone: &str) -> Effect {
    Effect::from_json(&format!(r#"{{ "emitters": [], "zones": [{zone}] }}"#)).unwrap()
}

#[test]
fn wind_gravity_and_field_zones_turn_with_their_instance_anywhere_in_the_world() {
    let wind = with_zone(r#"{ "type": "wind", "velocity": [0.01, 0, 0] }"#);
    let gravity = with_zone(
        r#"{ "type": "gravity", "acceleration": [3, 0, 0], "outward": -8, "radius": 4, "strength": 2 }"#,
    );
    let mut field = with_zone(r#"{ "type": "field", "file": "f" }"#);
    let ramp = VectorField::from_fn([8; 3], [-4.0; 3], [4.0; 3], |[_, _, z]| [z, 0.0, 0.0]);
    field.assets.insert("f", ramp.unwrap().to_fga().into_bytes());
    let faded = 2.0 * 0.75 * 0.75;
    let cases = [
        (wind, [0.0, 100.0, 0.0]),
        (gravity, [0.0, 3.0 * faded, -8.0 * faded]),
        (field, [0.0, 2.0, 0.0]),
    ];
    on_both(|player| {
        for place in [Vec3::ZERO, Vec3::new(1e6, 0.0, -1e6)] {
            for (zone, expected) in &cases {
                let rotation = Quat::from_rotation_z(90f32.to_radians());
                let source = player.start_as(
                    zone,
                    Mat4::from_rotation_translation(rotation, place).to_cols_array(),
                );
                let film = player.film(&vane(0.5), (place + Vec3::Z * 2.0).to_array(), 1, 0.1);
                assert_near(velocity(&film[0][0]) * 2e4, *expected, 5e-3);
                player.scene().remove(source).unwrap();
            }
        }
    });
}

#[test]
fn wind_moves_only_particles_with_drag_and_a_zones_force() {
    let wind = with_zone(r#"{ "type": "wind", "velocity": [3, 0, 0] }"#);
    on_both(|player| {
        player.start(&wind);
        for force in [r#"{ "type": "zones" }"#, r#"{ "type": "drag", "rate": 5 }"#] {
            assert_eq!(
                player.fly(&lone(&format!(r#""forces": [{force}]"#)), 0.2).position,
                [0.0; 3]
            );
        }
    });
}

#[test]
fn an_emitters_zone_acts_on_other_instances_while_it_emits() {
    let blast = effect(
        r#"{ "name": "blast", "emission": { "count": 1, "duration": 1, "delay": 0.5 }, "lifetime": 9,
             "forces": [{ "type": "zones" }],
             "zones": [{ "type": "gravity", "acceleration": [6, 0, 0],
                         "strength": { "over_emitter": [[0, 1], [1, 0]] } }] }"#,
    );
    on_both(|player| {
        player.start(&lone(r#""forces": [{ "type": "zones" }]"#));
        player.start(&blast);
        player.play(0.45);
        assert_eq!(player.particles()[0].velocity, [0.0; 3]);
        player.play(2.0);
        let [other, own] = player.particles().try_into().unwrap();
        assert_near(other.velocity, [3.0, 0.0, 0.0], 0.11);
        assert_eq!(own.velocity, [0.0; 3]);
    });
}
