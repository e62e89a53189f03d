//! A host that drops encoders must end with what one that submits them all has, to the bit.
//!
//! `MOTES_SEEDS=100..200` runs other seeds.

use motes::wgpu::{self, TextureFormat};
use motes::{Census, Effect, Image, ParticleEvent, Scene, Targets, View};

use crate::support::host::{Host, lit_pixels, texture};
use crate::support::random::{Dice, seeds};
use crate::support::script::Script;
use crate::support::{STEP, effect};

fn host() -> Host {
    Host::new(Targets::new(TextureFormat::Rgba16Float))
}

fn view() -> View {
    View::look_at([0.0, 0.0, 12.0], [0.0; 3], 60.0, [48, 48])
}

/// Their names are the same, so that each can take over from another.
fn effects() -> [Effect; 3] {
    [
        r#"{ "emission": { "rate": 300 }, "lifetime": [0.1, 0.6], "size": 0.5, "report": { "deaths": true },
             "launch": { "spread": 180, "speed": 3 }, "material": { "texture": "fixtures/images/arrow.png" },
             "forces": [{ "type": "field", "file": "fixtures/fields/vectoraygen.fga", "edge": "tile" }] }"#,
        r#"{ "emission": { "count": 200, "period": 0.2 }, "lifetime": [0.1, 0.4], "size": 0.3,
             "launch": { "spread": 90, "speed": 4 }, "report": { "deaths": true },
             "custom": { "code": "fn force(p: Particle) -> vec3f { return p.position.yzx; }" } }"#,
        r#"{ "emission": { "rate": 200 }, "lifetime": [0.1, 0.3], "size": 0.2, "launch": { "spread": 180, "speed": 4 } },
           { "emission": { "on": "death", "of": "emitter0", "count": 3 }, "lifetime": 0.2, "size": 0.2 }"#,
    ]
    .map(effect)
}

fn record(host: &mut Host) -> wgpu::CommandEncoder {
    let mut encoder = host.device.create_command_encoder(&Default::default());
    host.scene.prepare(&mut encoder, &[view()]).unwrap();
    encoder
}

fn submit(host: &Host, encoders: impl IntoIterator<Item = wgpu::CommandEncoder>) {
    host.device.queue().submit(encoders.into_iter().map(wgpu::CommandEncoder::finish));
}

fn wait(host: &Host) {
    host.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

/// Draws a frame, and returns all that can be seen of the particles.
fn outcome(host: &mut Host) -> (Image, Option<Census>, Vec<ParticleEvent>) {
    host.scene.request_census();
    let image = host.render(&view());
    let mut events = host.scene.take_particle_events().events;
    // They are sorted within each piece of work, and the pieces may be cut differently.
    events.sort_by_cached_key(|event| format!("{event:?}"));
    (image, host.scene.census(), events)
}

#[test]
fn later_frames_are_right_whichever_are_dropped() {
    let (effects, mut hosts) = (effects(), [host(), host()]);
    let (mut lit, mut events) = (0, 0);
    for seed in seeds(0..5) {
        let mut scripts = hosts.each_mut().map(|it| Script::begin(&mut it.scene, &effects, seed));
        let (mut dice, mut held) = (Dice::new(seed), Vec::new());
        for frame in 0..80 {
            scripts.iter_mut().zip(&mut hosts).for_each(|(it, host)| it.frame(&mut host.scene));
            let [careful, careless] = &mut hosts;
            if frame > 0 && (frame == 79 || dice.chance(0.25)) {
                held.clear();
                let [expected, actual] = [careful, careless].map(outcome);
                assert!(actual == expected, "seed {seed}, frame {frame}");
                (lit, events) = (lit + lit_pixels(&actual.0), events + actual.2.len());
                continue;
            }
            careful.submit(|scene, encoder| scene.prepare(encoder, &[]).unwrap());
            let mut encoder = record(careless);
            match dice.below(6) {
                _ if frame == 0 => drop(encoder),
                0 => drop(encoder),
                1 => drop(encoder.finish()),
                2 => careless.scene.prepare(&mut encoder, &[]).unwrap(),
                // It is dropped only after later ones have been recorded, and perhaps submitted.
                3 => held.push(encoder),
                _ => submit(careless, [encoder]),
            }
        }
        scripts.into_iter().zip(&mut hosts).for_each(|(it, host)| it.end(&mut host.scene));
    }
    assert!(lit > 1000 && events > 1000, "{lit} pixels, {events} events");
}

/// Plays the first effect on two hosts. `slip` takes the place of some of the second's frames.
fn assert_recovers(slip: impl FnOnce(&mut Host, &dyn Fn(&mut Host) -> wgpu::CommandEncoder)) {
    let [mut careful, mut careless] = [host(), host()];
    let frames = std::cell::Cell::new(0);
    let frame = |host: &mut Host| {
        frames.set(frames.get() + 1);
        host.scene.update(STEP).unwrap();
        record(host)
    };
    for host in [&mut careful, &mut careless] {
        host.start(&effects()[0], [0.0; 3]);
    }
    slip(&mut careless, &frame);
    (0..frames.get()).for_each(|_| careful.scene.update(STEP).unwrap());
    let [expected, actual] = [&mut careful, &mut careless].map(outcome);
    assert!(lit_pixels(&expected.0) > 4);
    assert!((actual.0, actual.2) == (expected.0, expected.2));
}

#[test]
fn an_encoder_that_is_never_dropped_or_comes_out_of_turn_loses_nothing() {
    assert_recovers(|host, frame| {
        std::mem::forget(frame(host));
        for _ in 0..5 {
            let encoder = frame(host);
            submit(host, [encoder]);
            wait(host);
        }
    });
    assert_recovers(|host, frame| {
        for _ in 0..5 {
            let [first, second] = [frame(host), frame(host)];
            submit(host, [second, first]);
            wait(host);
        }
    });
}

#[test]
fn time_stands_still_while_a_long_run_of_frames_is_dropped() {
    let mut host = host();
    let id = host.start(&effect(r#"{ "emission": { "count": 1 }, "lifetime": 99 }"#), [0.0; 3]);
    for _ in 0..400 {
        host.scene.update(STEP).unwrap();
        record(&mut host);
    }
    let (played, lost) = (host.scene.status(id).unwrap().time, host.scene.losses().seconds);
    assert!((played - 257.0 * STEP).abs() < 1e-6 && (lost - 143.0 * STEP).abs() < 1e-6);
    assert!(lit_pixels(&host.render(&view())) > 0);
    host.render(&view());
    host.scene.update(STEP).unwrap();
    assert!(host.scene.status(id).unwrap().time > played);
}

#[test]
fn a_depth_texture_may_be_destroyed_with_the_dropped_frame() {
    let mut host = host();
    host.start(&effect(r#"{ "colliders": [{ "type": "depth" }] }"#), [0.0; 3]);
    let frame = |host: &mut Host, size| {
        let (format, usage) = (TextureFormat::Depth32Float, wgpu::TextureUsages::TEXTURE_BINDING);
        let (mut view, depth) = (view(), texture(&host.device, format, size, 1, usage));
        view.depth = Some(depth.clone());
        host.scene.set_camera(&view).unwrap();
        host.scene.update(STEP).unwrap();
        depth
    };
    for size in [[48; 2], [48; 2], [64; 2]] {
        let depth = frame(&mut host, size);
        record(&mut host);
        depth.destroy();
    }
    frame(&mut host, [48; 2]);
    assert!(lit_pixels(&host.render(&view())) > 0);
}

#[test]
fn censuses_and_snapshots_do_not_pile_up_while_frames_are_dropped() {
    let mut host = host();
    host.start(&effect(r#"{ "emission": { "count": 20000 }, "lifetime": 99 }"#), [0.0; 3]);
    let bytes = [(); 30].map(|()| {
        host.scene.request_census();
        host.scene.snapshot();
        record(&mut host);
        host.scene.gpu_bytes()
    });
    assert_eq!(bytes[29], bytes[9]);
}

#[test]
fn what_dropped_frames_held_is_freed() {
    let mut host = host();
    let settle = |host: &mut Host| {
        (0..10).for_each(|_| host.submit(|scene, it| scene.prepare(it, &[]).unwrap()));
        host.scene.gpu_bytes()
    };
    let before = settle(&mut host);
    let scene: &mut Scene = &mut host.scene;
    let id = scene.load(&effect(r#"{ "emission": { "count": 100000 } }"#)).unwrap();
    scene.spawn(id, [0.0; 3]).unwrap();
    drop(host.scene.prepare_commands(&[]));
    host.scene.unload(id).unwrap();
    assert!(settle(&mut host) < before + 100_000);
}
