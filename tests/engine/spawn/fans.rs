//! Launches that are flattened to a fan.

use glam::Vec3;
use motes::Spawn;

use crate::support::single_particle::many;
use crate::support::*;

#[test]
fn a_fan_stays_in_its_plane_for_every_direction() {
    let normal = Vec3::new(0.0, 0.6, 0.8);
    let directions = ["[1, 1, 1]", "[0, 3, 4]", "[0, -3, -4]", r#""outward""#, r#""target""#];
    let mut how = Spawn::default();
    how.controls.target = [90.0, 60.0, 80.0];
    on_both(|player| {
        for direction in directions {
            let effect = many(
                200,
                &format!(
                    r#""shape": {{ "type": "sphere", "radius": 0.01 }},
                       "launch": {{ "direction": {direction}, "spread": 30, "fan": {normal}, "speed": 2 }}"#
                ),
            );
            for particle in &player.film(&effect, how.clone(), 1, 0.0)[0] {
                let velocity = velocity(particle);
                assert_near([velocity.dot(normal), velocity.length()], [0.0, 2.0], 1e-4);
                // The fan opens about the nearest direction in its plane.
                assert!(direction != r#""target""# || velocity.x > 3f32.sqrt() - 1e-3);
            }
        }
    });
}
