//! Turning, mirroring or moving an effect together with all that it goes by changes nothing.

use glam::{EulerRot, Mat4, Quat, Vec3};
use motes::headless::Particle;
use motes::{Effect, Image, Options, Spawn, View};
use serde_json::{Value as Json, json};

use super::*;
use crate::support::pictures::textured;
use crate::support::random::{Dice, seeds};
use crate::support::*;

const TARGET: Vec3 = Vec3::new(1.0, 1.0, 0.0);

/// A random effect without the settings that name the world's axes.
fn self_contained(dice: &mut Dice) -> Json {
    let mut json = dice.effect_json();
    remove_types(&mut json, &["loop", "view", "depth", "particles", "jitter"]);
    for_each_object(&mut json, &mut |object| {
        object.retain(|key, _| !["wind", "upright", "camera_offset", "follow"].contains(&&**key));
        object.retain(|key, value| key != "frame" || value != "camera");
        if let Some(beam) = object.get_mut("beam").and_then(Json::as_object_mut) {
            beam.retain(|key, _| !["sag", "noise", "branches"].contains(&&**key));
        }
        if let Some(axes) = object.get_mut("axes").filter(|axes| *axes == "world") {
            *axes = "effect".into();
        }
    });
    json
}

fn random_pose(dice: &mut Dice, pitch_and_roll: f32) -> Mat4 {
    let [heading, pitch, roll] = dice.point(3.2).map(|angle| angle as f32);
    let rotation =
        Quat::from_euler(EulerRot::YXZ, heading, pitch * pitch_and_roll, roll * pitch_and_roll);
    Mat4::from_rotation_translation(rotation, dice.point(3.0).map(|x| x as f32).into())
}

fn play(effect: &Effect, pose: Mat4) -> (Vec<Particle>, Image) {
    let mut player = on_cpu(&Options::default());
    let camera =
        glam::camera::rh::view::look_at_mat4(Vec3::new(2.0, 3.0, 6.0), Vec3::ZERO, Vec3::Y);
    let mut view = View::look_at([0.0, 0.0, 1.0], [0.0; 3], 50.0, [64, 64]);
    view.view = (camera * pose.inverse()).to_cols_array().into();
    player.scene().set_camera(&view).unwrap();
    player.scene().set_gravity(pose.transform_vector3(Vec3::Y * -9.81).into()).unwrap();
    let mut how = Spawn::from(pose.to_cols_array());
    how.controls.target = pose.transform_point3(TARGET).into();
    player.start_as(effect, how);
    player.play(0.71);
    (player.particles(), player.render(&view))
}

#[test]
fn particles_turn_mirror_and_move_with_their_instance() {
    let mut compared = 0;
    for seed in seeds(0..60) {
        let dice = &mut Dice::new(seed);
        let json = self_contained(dice);
        let mirror = Mat4::from_scale(dice.pick(&[Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)]));
        let pose = random_pose(dice, 1.0) * mirror;
        let [(plain, _), (posed, _)] =
            [Mat4::IDENTITY, pose].map(|pose| play(&parsed(&json), pose));
        let is_matched = |particle: &&Particle| {
            let (place, speed) = (
                pose.transform_point3(position(particle)),
                pose.transform_vector3(velocity(particle)),
            );
            posed
                .iter()
                .any(|it| position(it).distance(place) < 0.02 && velocity(it).distance(speed) < 0.2)
        };
        // Rounding decides a grazing touch.
        let strays: Vec<_> =
            plain.iter().filter(|it| !is_matched(it)).map(|it| it.id.to_string()).collect();
        assert!(strays.len() * 20 <= plain.len(), "seed {seed}, {strays:?} under {pose}: {json}");
        compared += plain.len();
    }
    assert!(compared > 100);
}

#[test]
fn the_picture_is_the_same_when_the_camera_goes_along() {
    let looks = [
        json!({ "sprite": {} }),
        json!({ "sprite": { "facing": "camera_position", "stretch": 0.1 } }),
        json!({ "sprite": { "facing": "upright" } }),
        json!({ "sprite": { "facing": "upright", "axes": "particle", "axis": [1, 1, 1] } }),
        json!({ "sprite": { "facing": "free" } }),
        json!({ "sprite": { "facing": "along_velocity" } }),
        json!({ "mesh": { "file": "fixtures/meshes/cube.obj" } }),
        json!({ "trail": { "length": 0.3 } }),
        json!({ "ribbon": {} }),
    ];
    for seed in seeds(0..36) {
        let dice = &mut Dice::new(seed);
        let mut emitter = looks[seed as usize % looks.len()].clone();
        let motion = json!({
            "emission": { "rate": 20 }, "size": 0.5, "material": { "texture": "quarters" },
            "rotation": dice.point(180.0), "launch": { "spread": 70, "speed": 3 },
            "orientation": { "angles": dice.point(180.0) }, "spin": { "rate": dice.point(200.0) },
            "forces": [{ "type": "gravity", "scale": 0.3 }, { "type": "spiral" }],
        });
        emitter.as_object_mut().unwrap().extend(motion.as_object().unwrap().clone());
        // A billboard takes on its instance's roll, and `upright` is in the world's axes.
        let mirror = Mat4::from_scale(dice.pick(&[Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)]));
        let pose = random_pose(dice, 0.0) * mirror;
        let effect = textured(&emitter.to_string());
        let [(_, plain), (_, posed)] = [Mat4::IDENTITY, pose].map(|pose| play(&effect, pose));
        let [plain, posed] =
            [&plain, &posed].map(|image| image.pixels().iter().flat_map(|it| &it[..3]));
        let light: f32 = plain.clone().sum();
        let change: f32 = plain.zip(posed).map(|(a, b)| (a - b).abs()).sum();
        assert!(change < 0.01 * light, "seed {seed}, {change} of {light} under {pose}: {emitter}");
    }
}
