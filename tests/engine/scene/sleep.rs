//! Instances that no view sees, and seeks that are spread over frames.

use glam::{Quat, Vec3};
use motes::effect::{Collider, Force, Frame};
use motes::headless::Particle;
use motes::internals::reach_of;
use motes::{Effect, Event, InstanceId, Options, Spawn, View};

use crate::support::host::lit_pixels;
use crate::support::random::{Dice, seeds};
use crate::support::*;

/// Pulses, a rate with a curve, births that wait, thinning, bounces with children, and trails.
const BUSY: &str = r#"
    { "name": "balls", "position": [0, 0.3, 0], "lifetime": [0.3, 0.6], "strength": { "over_emitter": [[0, 1], [1, 0]] },
      "emission": { "rate": { "value": 90, "over_emitter": [[0, 0], [1, 1]] }, "duration": [0.2, 0.3], "period": [0.3, 0.5],
                    "thinning": { "distance": [100, 400], "least": 0.2 } },
      "launch": { "spread": 180, "speed": 2 }, "trail": { "length": 0.1 },
      "forces": [{ "type": "gravity" }, { "type": "drag", "rate": [0.5, 1] }],
      "colliders": [{ "type": "plane", "bounce": 0.7 }] },
    { "name": "marks", "emission": { "on": "collision", "of": "balls", "count": [1, 3] }, "lifetime": 0.2,
      "forces": [{ "type": "drag", "rate": 2 }] },
    { "name": "queue", "emission": { "rate": 100, "max_count": 7, "overflow": "wait" }, "lifetime": 0.15 },
    { "name": "capped", "emission": { "rate": 200, "max_count": 20 }, "lifetime": [0.05, 0.3] },
    { "name": "glow", "emission": { "count": 1, "delay": 1.5 }, "lifetime": 1e6 }"#;
/// One particle that takes steps for ever, and one that the wind only just moves.
const LASTING: &str = r#"{ "emission": { "count": 1 }, "lifetime": 1e6, "spin": { "rate": [0, 0, 15] } },
    { "emission": { "count": 1 }, "lifetime": 30, "forces": [{ "type": "drag", "rate": 1, "scene_wind": 0.1 }] }"#;
const FLASH: &str = r#"{ "name": "a", "emission": { "count": 20, "delay": 0.7 }, "lifetime": 0.3 },
    { "emission": { "on": "death", "of": "a" }, "lifetime": 0.4 }"#;

fn looking(from: Vec3, along: Vec3) -> View {
    View::look_at(from.into(), (from + along).into(), 45.0, [32, 32])
}

fn at_origin() -> View {
    looking(Vec3::Z * 5.0, Vec3::NEG_Z)
}

fn away(distance: f32) -> View {
    looking(Vec3::Z * distance, Vec3::Z)
}

fn with(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn frame(player: &mut Player, seconds: f64, view: &View) -> usize {
    player.scene().set_camera(view).unwrap();
    player.scene().update(seconds).unwrap();
    lit_pixels(&player.render(view))
}

fn is_asleep(player: &mut Player, id: InstanceId) -> bool {
    player.scene().status(id).unwrap().asleep
}

type Run = (Vec<Vec<Event>>, Vec<f32>, Vec<Vec<Particle>>, usize);

/// What a host can learn of a run, and for how many frames the first instance slept.
fn unwatched_run(sleep: bool) -> Run {
    let mut player = on_gpu(&with(|options| options.sleep = sleep));
    let busy = player.start(&effect(BUSY));
    let flash = player.start(&effect(FLASH));
    player.start(&effect(LASTING));
    let (mut events, mut strengths, mut particles, mut slept) = (vec![], vec![], vec![], 0);
    for number in 0..400u16 {
        let time = f32::from(number) / 40.0;
        player.scene().set_wind([time.sin(), 0.0, (time * 4.0).floor() % 2.0]).unwrap();
        player.scene().move_to(busy, [0.0; 3]).unwrap();
        player.scene().adjust(busy, |it| it.time_scale = 1.0 + (time % 2.0).floor()).unwrap();
        match number {
            30 | 150 => player.scene().start(flash).unwrap(),
            100 | 290 => player.scene().stop(busy).unwrap(),
            103 | 350 => player.scene().start(busy).unwrap(),
            120 | 361 => player
                .scene()
                .adjust(busy, |it| (it.rate, it.speed, it.size) = (time / 4.0, 0.5, time / 3.0))
                .unwrap(),
            170 => player.scene().burst(flash, 3).unwrap(),
            180 => player.scene().clear(busy).unwrap(),
            250 => player.scene().shift_origin([0.0; 3]).unwrap(),
            380 => player.scene().move_to(busy, [1.0, 0.0, 0.0]).unwrap(),
            _ => {}
        }
        frame(
            &mut player,
            [0.025, 0.007, 0.04][usize::from(number % 3)],
            &away(300.0 + 90.0 * time.cos()),
        );
        let mut told = player.scene().events().to_vec();
        told.sort_by_key(|event| event.instance);
        events.push(told);
        strengths.push(player.scene().status(busy).unwrap().strength);
        slept += usize::from(is_asleep(&mut player, busy));
        // The naps are both shorter and longer than a lifetime.
        if [22, 130, 190, 370, 383].contains(&number) {
            particles.push(player.particles());
        }
    }
    (events, strengths, particles, slept)
}

#[test]
fn nothing_can_tell_that_an_instance_has_slept() {
    let (asleep, awake) = (unwatched_run(true), unwatched_run(false));
    assert!(asleep.3 > 260 && awake.3 == 0, "{} and {} frames", asleep.3, awake.3);
    assert!(awake.0.iter().flatten().count() > 30 && awake.2.iter().all(|it| it.len() > 15));
    assert_eq!(asleep.0, awake.0);
    assert_eq!(asleep.1, awake.1);
    assert!(asleep.2 == awake.2);
}

#[test]
fn only_commands_that_need_its_particles_wake_a_sleeper() {
    let mut player = on_gpu(&Options::default());
    let id = player.start(&effect("{}"));
    (0..20).for_each(|_| _ = frame(&mut player, STEP, &away(100.0)));
    let scene = player.scene();
    scene.adjust(id, |it| (it.rate, it.size, it.paused) = (2.0, 3.0, true)).unwrap();
    scene.stop(id).and(scene.start(id)).and(scene.move_to(id, [0.0; 3])).unwrap();
    assert!(is_asleep(&mut player, id));
    player.scene().burst(id, 1).unwrap();
    assert!(!is_asleep(&mut player, id));
}

#[test]
fn the_frame_of_a_cut_shows_what_playing_would_have() {
    let [asleep, awake] = [true, false].map(|sleep| {
        let mut player = on_gpu(&with(|options| options.sleep = sleep));
        let id = player.start(&effect(BUSY));
        (0..40).for_each(|_| _ = frame(&mut player, 0.1, &away(150.0)));
        assert_eq!(is_asleep(&mut player, id), sleep);
        let snapshot = player.scene().snapshot();
        frame(&mut player, 0.2, &at_origin());
        player.scene().restore(&snapshot).unwrap();
        player.render(&at_origin())
    });
    assert!(lit_pixels(&awake) > 0 && asleep == awake);
}

#[test]
fn an_instance_that_a_view_closes_in_on_has_caught_up_before_it_is_seen() {
    let turning = |share: f32| {
        looking(
            Vec3::Z * 50.0,
            Quat::from_rotation_y(179.9f32.to_radians() * (1.0 - share)) * Vec3::NEG_Z,
        )
    };
    let passing = |share: f32| looking(Vec3::new(80.0 * (1.0 - share), 0.0, 50.0), Vec3::NEG_Z);
    let mut player = on_gpu(&with(|options| options.catch_up_steps = Some(12)));
    for path in [&turning as &dyn Fn(f32) -> View, &passing] {
        let mut how = Spawn::default();
        how.prewarm = 100.0;
        let id = player.start_as(&effect(r#"{ "lifetime": 3, "size": 1 }"#), how);
        frame(&mut player, STEP, &path(0.0));
        assert!(is_asleep(&mut player, id));
        for number in 0..=90u8 {
            frame(&mut player, STEP, &path(f32::from(number) / 90.0));
            assert!(!player.scene().status(id).unwrap().catching_up, "in frame {number}");
        }
        assert!(frame(&mut player, STEP, &path(1.0)) > 0);
        player.scene().remove(id).unwrap();
    }
}

#[test]
fn what_others_depend_on_or_cannot_be_bounded_stays_awake() {
    let mut player = on_gpu(&Options::default());
    let emitters = [
        r#"{ "report": { "deaths": true } }"#,
        r#"{ "frame": "camera" }"#,
        r#"{ "zones": [{ "type": "wind" }] }"#,
        r#"{ "custom": { "code": "fn force(p: Particle) -> vec3f { return vec3f(); }" } }"#,
        r#"{ "launch": { "speed": 1000 } }"#,
        r#"{ "light": { "radius": 1000 } }"#,
    ];
    let ids = emitters.map(|emitter| player.start(&effect(emitter)));
    let [moving, still] = [(); 2].map(|()| player.start(&effect("{}")));
    for number in 0..30u8 {
        player.scene().move_to(moving, [f32::from(number), 0.0, 0.0]).unwrap();
        frame(&mut player, STEP, &away(300.0));
    }
    assert!(ids.into_iter().chain([moving]).all(|id| !is_asleep(&mut player, id)));
    assert!(is_asleep(&mut player, still));
}

#[test]
fn a_seek_can_be_spread_over_frames_while_time_goes_on() {
    let pile = effect(
        r#"{ "emission": { "rate": 30, "duration": 0.5, "period": 0.5 }, "size": 0.5, "colliders": [{ "type": "particles" }] }"#,
    );
    let [spread, whole] = [Some(50), None].map(|steps| {
        let mut player = on_gpu(&with(|options| options.catch_up_steps = steps));
        let id = player.start(&pile);
        player.scene().seek(id, 10.4).unwrap();
        let (mut hidden, mut events) = (0, Vec::new());
        for _ in 0..20 {
            let lit = frame(&mut player, STEP, &at_origin());
            assert_eq!(player.scene().status(id).unwrap().catching_up, lit == 0);
            hidden += u32::from(lit == 0);
            events.push(player.scene().events().len());
        }
        (hidden, events, player.particles())
    });
    // Each frame here has two calls of `prepare`, and the seek has 625 steps.
    assert_eq!((spread.0, whole.0), (6, 0));
    assert!(spread.1 == whole.1 && spread.2 == whole.2 && whole.2.len() == 30);
}

#[test]
fn thinning_follows_the_distance_in_emitters_and_sub_emitters() {
    let thinned = effect(
        r#"{ "name": "a", "emission": { "rate": 1000, "thinning": { "distance": [16, 48] } } },
           { "name": "b", "emission": { "rate": 2000 } },
           { "name": "c", "emission": { "on": "birth", "of": "b", "thinning": { "distance": [16, 48], "least": 0.5 } } }"#,
    );
    on_both(|player| {
        for (distance, share) in [(10.0, 1.0), (24.0, 0.75), (40.0, 0.25), (48.0, 0.0), (1e4, 0.0)]
        {
            player.scene().set_camera(&away(distance)).unwrap();
            let particles = player.run(&thinned, 1.5);
            let count =
                |name: &str| particles.iter().filter(|it| *it.id.emitter == *name).count() as f32;
            assert_near([count("a")], [1000.0 * share], 1.0);
            assert_near([count("c")], [1000.0 + 1000.0 * share], 90.0);
        }
    });
}

/// A random effect, less what goes by the camera or by other instances.
fn self_contained(seed: u64) -> Effect {
    let mut effect = Dice::new(seed).effect();
    for emitter in &mut effect.emitters {
        emitter.forces.retain(|force| !matches!(force, Force::Zones(_)));
        let is_foreign = |it: &Collider| {
            matches!(
                it,
                Collider::ViewEdges(_)
                    | Collider::DepthBuffer(_)
                    | Collider::Obstacles(_)
                    | Collider::Loop(_)
                    | Collider::Particles(_)
            )
        };
        emitter.colliders.retain(|collider| !is_foreign(collider));
        if emitter.colliders.iter().all(|collider| matches!(collider, Collider::Bounds(_))) {
            emitter.collision = Default::default();
        }
        if matches!(emitter.frame, Frame::Camera | Frame::CameraPosition) {
            emitter.frame = Frame::Effect;
        }
        (emitter.camera_offset, emitter.launch.towards_camera) = (0.0, 0.0);
        (emitter.custom, emitter.emission.linger, emitter.collision.cutoff) = (None, None, None);
    }
    effect
}

#[test]
fn nothing_is_drawn_beyond_the_reach_that_an_effect_is_given() {
    let presets = ["explosion", "fire", "fireworks", "magic", "confetti"]
        .map(|it| Effect::preset(it).unwrap());
    let mut bounded = 0;
    for (effect, number) in
        seeds(0..260).map(self_contained).filter(|it| it.validate().is_ok()).chain(presets).zip(0..)
    {
        let mut player = on_cpu(&Options::default());
        player.scene().set_wind([3.0, 0.0, 0.0]).unwrap();
        let id = player.start(&effect);
        let [reach, fall] = reach_of(player.scene(), 0).map(|metres| metres as f32);
        if !reach.is_finite() {
            continue;
        }
        bounded += 1;
        // An instance that has been moved is listed wherever it is.
        for _ in 0..6 {
            player.play(0.3);
            player.scene().teleport(id, [0.0; 3]).unwrap();
            let from_axis = |point: Vec3| (point - Vec3::Y * point.y.clamp(-fall, fall)).length();
            let beyond = player.particles().into_iter().find(|it| from_axis(position(it)) > reach);
            assert_eq!(beyond, None, "effect {number} should stay within {reach} m");
            let middle = Vec3::X * reach * 2.2;
            let projection = glam::camera::rh::proj::directx::orthographic(
                -reach, reach, -reach, reach, -reach, reach,
            );
            let beside = View::new((-middle).to_array(), projection.to_cols_array(), [48, 48]);
            assert_eq!(lit_pixels(&player.render(&beside)), 0, "effect {number}");
        }
    }
    assert!(bounded > 60, "{bounded}");
}
