//! Sprites that go by their motion: as they stop, and as they pass the camera.

use glam::{Mat4, Vec2, Vec3};
use motes::View;

use crate::support::pictures::*;
use crate::support::*;

fn arrow(sprite: &str, settings: &str) -> String {
    one(&format!(
        r#""size": 40, "material": {{ "texture": "quarters" }}, "sprite": {{ {sprite} }}, {settings}"#
    ))
}

const THROWN: &str = r#""launch": { "direction": [3, 4, 0], "speed": 30 }"#;
const STICKING: &str = r#""colliders": [{ "type": "plane", "normal": [0, -1, 0], "offset": -4 }],
    "collision": { "max_bounces": 0, "then": "stick" }"#;

#[test]
fn a_sprite_that_stops_keeps_its_heading() {
    let stops = [
        STICKING,
        r#""colliders": [{ "type": "plane", "normal": [0, -1, 0], "offset": -4, "friction": 5 }]"#,
        r#""forces": [{ "type": "thrust", "value": -100 }]"#,
        r#""forces": [{ "type": "drag", "rate": 90 }]"#,
        r#""forces": [{ "type": "drag", "rate": [80, 90] }]"#,
        r#""forces": [{ "type": "pace", "factor": { "over_life": [[0, 1], [0.02, 0]] } }]"#,
        r#""forces": [{ "type": "pace", "factor": 0 }, { "type": "attract", "position": [3, 4, 0], "speed": 17 }]"#,
    ];
    let (ahead, view) = (Vec3::new(12.0, 16.0, 0.0), flat_view([96, 96]));
    in_studio(|studio| {
        for stop in stops {
            for sprite in [r#""align": true"#, r#""facing": "along_velocity""#] {
                studio.shoot(&arrow(sprite, &format!("{THROWN}, {stop}")), 0.15, &view);
                // The frames are close through the stop, and the last is long after it.
                for seconds in [0.007; 30].into_iter().chain([2.0]) {
                    let shot = studio.after(seconds, &view);
                    let place = position(&studio.player.particles()[0]);
                    shot.assert_quarters(place, ahead, Vec3::Z.cross(ahead));
                }
            }
        }
    });
}

#[test]
fn a_stuck_sprite_turns_with_its_collider_and_not_to_the_way_that_it_is_carried() {
    let effect = textured(&arrow(r#""align": true"#, &format!("{THROWN}, {STICKING}")));
    in_studio(|studio| {
        let (id, mut pose) = (studio.start(&effect, [0.0; 3]), Mat4::IDENTITY);
        studio.player.play(0.5);
        for _ in 0..30 {
            pose = Mat4::from_rotation_z(0.05) * pose;
            studio.player.scene().move_to(id, pose.to_cols_array()).unwrap();
            studio.player.play(STEP);
        }
        let place = pose.transform_point3(Vec3::new(3.0, 4.0, 0.0));
        let shot = studio.after(0.0, &flat_view([96, 96]));
        shot.assert_quarters(place, place * 4.0, Vec3::Z.cross(place * 4.0));
    });
}

#[test]
fn a_streak_near_the_camera_is_what_perspective_makes_of_its_two_ends() {
    let view = View::look_at([0.0; 3], [0.0, 0.0, -1.0], 90.0, [128, 128]);
    in_studio(|studio| {
        for facing in ["camera", "camera_position"] {
            // The last two have their heads behind the camera, and the very last its middle too.
            for head in [-4.0f32, -1.0, 0.5, 2.0] {
                let settings = format!(
                    r#""position": [0.4, -0.3, {head}], "size": 0.1, "launch": {{ "velocity": [0, 0, 60] }},
                       "sprite": {{ "facing": "{facing}", "stretch": 0.05, "stretch_offset": 1 }},
                       "material": {{ "mask": "rectangle" }}"#
                );
                let shot = studio.shoot(&one(&settings), 0.0, &view);
                let along = || {
                    shot.lit().filter(|lit| lit.1 > 0.3).map(|(at, _)| at.dot(Vec2::new(0.8, -0.6)))
                };
                let (tail, nose) = (along().fold(f32::MAX, f32::min), along().fold(0.0, f32::max));
                // The sprite's own half is added to each end.
                assert_near([tail], [32.0 / (3.0 - head)], 1.0 + 3.2 / (3.0 - head));
                match head < 0.0 {
                    true => assert_near([nose], [64.0 * 0.55 / -head], 1.5),
                    false => assert!(nose > 70.0, "it ends at {nose}, inside the picture"),
                }
            }
        }
    });
}

#[test]
fn a_streak_smaller_than_a_pixel_keeps_its_light_as_its_speed_dies_away() {
    let spark = r#"{ "emission": { "count": 1 }, "lifetime": 9, "size": 0.2, "launch": { "speed": 0.01 },
        "forces": [{ "type": "drag", "rate": 40 }], "sprite": { "stretch": 0.03 } }"#;
    on_both(|player| {
        player.start(&effect(spark));
        let mut light_after = |seconds| {
            player.play(seconds);
            player.render(&flat_view([8, 8])).pixels().iter().map(|pixel| pixel[0]).sum::<f32>()
        };
        let first = light_after(0.3);
        assert!(first > 0.0);
        (0..12).for_each(|_| assert_near([light_after(0.08) / first], [1.0], 0.01));
    });
}
