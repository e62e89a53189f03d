//! Random effects, on which the back ends must agree.
//!
//! `MOTES_SEEDS=100..200` runs other seeds.

use motes::headless::Device;
use motes::parity::Parity;
use motes::{Effect, InstanceId, Options, Scene, View};
use serde_json::{Value as Json, json};

use super::random_scripts::{is_finite, play_script};
use crate::support::device;
use crate::support::random::{Dice, seeds};

/// Each seed costs the driver a few kernels, so CI has few.
const SEEDS: std::ops::Range<u64> = 0..3;

/// Sways and swells an instance, and shows the camera a slope.
fn stir(scene: &mut Scene, id: InstanceId, frame: u16) -> View {
    let time = f32::from(frame) / 40.0;
    let rotation = glam::Quat::from_rotation_z(time) * glam::Quat::from_rotation_y(time);
    let pose = glam::Mat4::from_scale_rotation_translation(
        glam::Vec3::splat(1.0 + time / 4.0),
        rotation,
        glam::Vec3::X * time,
    );
    scene.move_to(id, pose.to_cols_array()).unwrap();
    scene.set_wind([time, 0.0, 0.0]).unwrap();
    let view = View::look_at([time, 1.0, 7.0], [0.0; 3], 40.0, [96, 64]);
    let depth: Vec<_> =
        (0..96 * 64u16).map(|pixel| 1.0 - 0.007 / (9.0 - f32::from(pixel / 96) / 20.0)).collect();
    scene.set_camera_with_depth(&view, &depth).unwrap();
    view
}

fn check(device: &Device, effect: &Effect, seed: u64) -> Result<u64, String> {
    let mut parity = Parity::new(device, &Options::default()).unwrap();
    let id = parity.scene().load(effect).unwrap();
    let [stirred, still] =
        [[0.0; 3], [-1.0, 0.0, 0.0]].map(|place| parity.scene().spawn(id, place).unwrap());
    parity.scene().adjust(still, |controls| controls.target = [1.0, 1.0, 0.0]).unwrap();
    // At a frame rate that isn't the step rate, so that what lies between steps is compared too.
    for frame in 0..40 {
        stir(parity.scene(), stirred, frame);
        parity.play(1.0 / 40.0, 40.0, |_| {}).unwrap();
    }
    let view = stir(parity.scene(), stirred, 40);
    parity.compare_view(&view).unwrap();

    let particles = parity.particles().unwrap();
    let mut are_finite = particles.iter().all(is_finite);
    parity.scene().unload(id).unwrap();
    are_finite &= play_script(&mut parity, std::slice::from_ref(effect), seed, 30);
    let report = parity.report();
    if report.passed() && report.bit_exact && report.uncompared.is_empty() && are_finite {
        return Ok(particles.len() as u64);
    }
    let saved = format!("target/failures/random-{seed}.json");
    std::fs::create_dir_all("target/failures")
        .and_then(|()| std::fs::write(&saved, effect.to_json()))
        .unwrap();
    Err(format!("{saved}: {report}; finite: {are_finite}"))
}

#[test]
fn random_effects_survive_saving() {
    for effect in seeds(0..300)
        .flat_map(|seed| [Dice::effect, Dice::driven_effect].map(|make| make(&mut Dice::new(seed))))
    {
        assert_eq!(Effect::from_json(&effect.to_json()).unwrap(), effect);
    }
}

#[test]
fn random_effects_pass_parity_under_random_commands() {
    check_each(Dice::effect);
}

#[test]
fn random_effects_with_expressions_do_too() {
    check_each(Dice::driven_effect);
}

fn check_each(make: fn(&mut Dice) -> Effect) {
    let device = device();
    let results: Vec<_> =
        seeds(SEEDS).map(|seed| check(&device, &make(&mut Dice::new(seed)), seed)).collect();
    let failures: Vec<_> = results.iter().filter_map(|result| result.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(results.iter().flatten().sum::<u64>() > 50 * results.len() as u64);
}

#[test]
fn every_kind_of_force_passes_parity() {
    let (seed, schema) = (1000, serde_json::from_str::<Json>(&Effect::json_schema()).unwrap());
    let forces = Dice::new(seed).each_force();
    for kind in schema["$defs"]["Force"]["oneOf"].as_array().unwrap() {
        let settings = schema.pointer(&kind["$ref"].as_str().unwrap()[1..]).unwrap();
        let name = &settings["properties"]["type"]["const"];
        assert!(forces.iter().any(|force| force["type"] == *name), "add {name} to `each_force`");
    }
    let (emission, shape) =
        (json!({ "rate": 100, "duration": 2 }), json!({ "type": "sphere", "radius": 3 }));
    let json = json!({ "paths": Dice::new(seed).paths(), "emitters": [{ "emission": emission, "shape": shape, "forces": forces }] });
    let effect = Effect::from_json(&json.to_string()).unwrap();
    assert!(check(&device(), &effect, seed).unwrap() > 50);
}
