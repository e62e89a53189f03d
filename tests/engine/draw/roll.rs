//! A billboard is rolled by the turns about Z, and by nothing else.

use glam::{EulerRot, Mat4, Quat, Vec3};

use crate::support::pictures::*;
use crate::support::*;

fn billboard(settings: &str) -> String {
    one(&format!(r#""size": 40, "material": {{ "texture": "quarters" }}, {settings}"#))
}

#[track_caller]
fn assert_rolled(shot: &Shot, degrees: f32) {
    let right = Quat::from_rotation_z(degrees.to_radians()) * Vec3::X * 20.0;
    shot.assert_quarters(Vec3::ZERO, right, Vec3::Z.cross(right));
}

fn aimed(degrees: [f32; 3]) -> [f32; 16] {
    let [heading, pitch, roll] = degrees.map(f32::to_radians);
    Mat4::from_euler(EulerRot::YXZ, heading, pitch, roll).to_cols_array()
}

#[test]
fn the_emitters_aim_and_the_particles_tumbling_add_no_roll() {
    let own = r#""orientation": { "angles": [0, 0, 25] }"#;
    let cases = [
        (format!(r#"{own}, "rotation": [3, 179, 0]"#), 25.0),
        (format!(r#"{own}, "rotation": [180, 0, 0]"#), 25.0),
        (format!(r#"{own}, "rotation": [50, 130, 40]"#), 65.0),
        (
            r#""orientation": { "angles": [4, 177, 25], "upright": true }, "rotation": [0, 0, 40]"#
                .into(),
            25.0,
        ),
        (r#""spin": { "rate": [700, 20, 50] }"#.into(), 25.5),
    ];
    in_studio(|studio| {
        for (settings, degrees) in &cases {
            assert_rolled(
                &studio.shoot(&billboard(settings), 0.51, &flat_view([64, 64])),
                *degrees,
            );
        }
    });
}

#[test]
fn an_instance_passes_on_its_roll_but_not_its_aim() {
    let poses = [
        ([178.0, 3.0, 0.0], 0.0),
        ([40.0, 50.0, 0.0], 0.0),
        ([0.0, 170.0, 0.0], 0.0),
        ([0.0, 0.0, 130.0], 130.0),
        ([20.0, -20.0, 70.0], 70.0),
    ];
    let emitter = |space| {
        billboard(&format!(r#""orientation": {{ "angles": [0, 0, 25] }}, "space": "{space}""#))
    };
    let view = flat_view([64, 64]);
    in_studio(|studio| {
        for (angles, roll) in poses {
            studio.start(&textured(&emitter("world")), aimed(angles));
            assert_rolled(&studio.after(0.0, &view), 25.0 + roll);
        }
        let id = studio.start(&textured(&emitter("local")), [0.0; 3]);
        for (angles, roll) in poses {
            studio.player.scene().move_to(id, aimed(angles)).unwrap();
            assert_rolled(&studio.after(0.011, &view), 25.0 + roll);
        }
    });
}

#[test]
fn looking_outward_points_that_way_on_the_screen() {
    in_studio(|studio| {
        // The second looks straight back along its axis.
        for (arc_turn, degrees) in [(60, 60.0), (180, 180.0), (-100, -100.0)] {
            let settings = format!(
                r#""rotation": [90, 0, 0], "orientation": {{ "look_outward": [1, 0, 0] }},
                   "shape": {{ "type": "disc", "radius": 0.001, "arc": 0.001 }},
                   "shape_transform": {{ "rotation": [0, {arc_turn}, 0] }}"#
            );
            assert_rolled(&studio.shoot(&billboard(&settings), 0.0, &flat_view([64, 64])), degrees);
        }
    });
}
