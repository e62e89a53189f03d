//! A small change of any angle makes a small change of the picture.

use glam::{EulerRot, Mat4, Quat, Vec3};
use motes::{Image, Options, View};
use serde_json::json;

use crate::support::pictures::textured;
use crate::support::random::{Dice, seeds};
use crate::support::*;

/// In degrees: the emitter's rotation, the shape's, the particles', the heading and pitch of the
/// instance, those of a sprite's axis and of the launch, and the camera's heading.
type Angles = [f64; 14];

fn picture(look: usize, angles: &Angles) -> Image {
    let aim = |at: usize| {
        let [heading, pitch] = [angles[at], angles[at + 1]].map(|it| it.to_radians() as f32);
        Quat::from_euler(EulerRot::YXZ, heading, pitch, 0.0)
    };
    let axis = (aim(11) * Vec3::Z).to_array();
    let sprite = [
        json!({}),
        json!({ "align": true }),
        json!({ "tilt": true }),
        json!({ "facing": "upright", "axis": axis }),
        json!({ "facing": "free" }),
        json!({ "facing": "along_velocity" }),
        json!({ "facing": "across_velocity" }),
        json!({ "facing": "flat", "axis": axis }),
    ];
    let emitter = json!({
        "emission": { "count": 3 }, "size": 1.5, "sprite": sprite[look % sprite.len()],
        "material": { "texture": "quarters", "blend": "additive" },
        "rotation": angles[..3], "shape": { "type": "sphere" }, "shape_transform": { "rotation": angles[3..6] },
        "orientation": { "angles": angles[6..9] }, "launch": { "spread": 40, "speed": 10, "velocity": axis },
        "forces": [{ "type": "spiral", "radius": 0.3 }],
    });
    let mut player = on_cpu(&Options::default());
    player.start_as(&textured(&emitter.to_string()), Mat4::from_quat(aim(9)).to_cols_array());
    player.play(0.05);
    let eye = Quat::from_rotation_y(angles[13].to_radians() as f32) * Vec3::new(0.0, 2.0, 7.0);
    player.render(&View::look_at(eye.into(), [0.0; 3], 40.0, [32, 32]))
}

fn difference(a: &Image, b: &Image) -> f32 {
    let [a, b] = [a, b].map(|image| image.pixels().as_flattened());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}

#[test]
fn no_angle_makes_the_picture_jump() {
    for seed in seeds(0..56) {
        let dice = &mut Dice::new(seed);
        // Users type round angles, which are also where axes line up.
        let base: Angles = std::array::from_fn(|_| {
            let any = dice.between(-180.0, 180.0);
            dice.pick(&[0.0, 0.0, 90.0, 180.0, any, any]) + dice.between(-1.0, 1.0)
        });
        let (look, swept) = (seed as usize, seed as usize * 3 % base.len());
        let at = |degrees: f64| {
            let mut angles = base;
            angles[swept] = degrees;
            (degrees, picture(look, &angles))
        };
        let sweep: Vec<_> = (-12..=12).map(|turn| at(f64::from(turn) * 15.0)).collect();
        for ends in sweep.windows(2) {
            // A jump stays however narrowly it is closed in on, and a quick turn doesn't.
            let (mut low, mut high) = (ends[0].clone(), ends[1].clone());
            while difference(&low.1, &high.1) > 25.0 {
                assert!(
                    high.0 - low.0 > 1e-3,
                    "seed {seed} jumps at {} of angle {swept} in {base:?}",
                    low.0
                );
                let middle = at(low.0.midpoint(high.0));
                let is_lower = difference(&low.1, &middle.1) > difference(&middle.1, &high.1);
                *if is_lower { &mut high } else { &mut low } = middle;
            }
        }
    }
}
