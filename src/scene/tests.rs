//! Tests of the limits on a plan's size. No back end carries these plans out.

use super::World;
use crate::{Cpu, Effect, InstanceId, Options, Scene};

fn playing(json: &str, max_particles: u32) -> (Scene<Cpu>, InstanceId) {
    let world = World::new(&Options::default(), max_particles, None).unwrap();
    let mut scene = Scene { _shallow: Default::default(), world, backend: Cpu::default() };
    let effect = scene.load(&Effect::from_json(json).unwrap()).unwrap();
    let id = scene.spawn(effect, [0.0; 3]).unwrap();
    (scene, id)
}

#[test]
fn a_fast_flood_loses_time_instead_of_planning_gigabytes() {
    let flood = r#"{ "speed": 100, "emitters": [{
        "emission": { "count": 1e8 }, "lifetime": 100, "forces": [{ "type": "turbulence" }] }] }"#;
    let (mut scene, id) = playing(flood, 1 << 24);
    scene.world.update(0.25);
    let (bytes, time) = (scene.world.plan.bytes(), scene.status(id).unwrap().time);
    assert!(bytes >> 20 < 140 && (0.001..0.01).contains(&time), "{bytes} bytes for {time} s");

    scene.world.plan.take();
    scene.world.update(0.001);
    assert!((scene.status(id).unwrap().time - time - 0.001).abs() < 1e-9);
}

#[test]
fn births_whose_tables_would_not_fit_a_binding_are_lost() {
    const PARTICLES: u32 = 64_000;
    let emitters = format!(r#"{{ "emitters": [{}] }}"#, ["{}"; 60].join(","));
    let (mut scene, id) = playing(&emitters, PARTICLES);
    (0..1000).for_each(|_| scene.burst(id, 1).unwrap());
    scene.world.plan_owed_steps();
    assert!(scene.world.plan.bytes() <= 48 * PARTICLES as usize);
    assert!((1..60_000).contains(&scene.status(id).unwrap().lost));
}
