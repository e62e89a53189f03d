//! Frames of any length, clocks of any speed and age, and emitters that move between frames.

use glam::Vec3;
use motes::headless::Particle;
use motes::{Effect, InstanceId, Options, Spawn, View};

use crate::support::host::{IDLE_FORCE, lit_pixels, sparks};
use crate::support::{
    Player, STEP, assert_near, effect, on_both, on_both_with, position, velocity,
};

/// What 2,000 births a second leave along a path, when the host gives a pose `fps` times a second.
fn trail(player: &mut Player, fps: u32, seconds: u32, path: impl Fn(f64) -> Vec3) -> Vec<Vec3> {
    let dots = effect(r#"{ "emission": { "rate": 2000 }, "lifetime": 10 }"#);
    let id = player.start_as(&dots, path(0.0).to_array());
    for frame in 1..=fps * seconds {
        player.scene().move_to(id, path(f64::from(frame) / f64::from(fps)).to_array()).unwrap();
        player.scene().update(1.0 / f64::from(fps)).unwrap();
    }
    let places: Vec<_> = player.particles().iter().map(position).collect();
    player.scene().remove(id).unwrap();
    assert_eq!(places.len() as u32, 2000 * seconds + 1);
    places
}

#[test]
fn a_fast_emitter_spaces_births_evenly_at_any_frame_rate() {
    on_both(|player| {
        for fps in [10, 60, 144, 240] {
            println!("{fps} fps");
            let places = trail(player, fps, 3, |time| Vec3::X * (200.0 * time) as f32);
            for (serial, &place) in places.iter().enumerate() {
                assert_near(place, [0.1 * serial as f32, 0.0, 0.0], 1e-3);
            }
        }
    });
}

#[test]
fn an_emitter_on_a_circle_spaces_births_evenly() {
    let circle = |time: f64| {
        let (sin, cos) = (4.0 * time).sin_cos();
        Vec3::new(cos as f32, 0.0, sin as f32) * 50.0
    };
    on_both(|player| {
        // A step's chord lies 2.8 cm inside the circle. Steps that run ahead of a fast display
        // carry the movement on in a straight line, which ends up to 15 cm outside.
        for (fps, off_the_circle) in [(60, 0.03), (240, 0.15)] {
            let places = trail(player, fps, 1, circle);
            for pair in places.windows(2) {
                assert_near([pair[0].distance(pair[1])], [0.1], 1e-3);
                assert_near([pair[0].length()], [50.0], off_the_circle);
            }
        }
    });
}

#[test]
fn nothing_is_born_on_the_way_of_a_teleport() {
    on_both(|player| {
        for (fps, forces) in [(60.0, ""), (240.0, ""), (60.0, IDLE_FORCE), (10.0, IDLE_FORCE)] {
            let id = player.start(&effect(&format!(
                r#"{{ "emission": {{ "rate": 600 }}, "lifetime": 5, "forces": [{forces}] }}"#
            )));
            player.0.play(0.5, fps, |_| {}).unwrap();
            player.scene().teleport(id, [1000.0, 0.0, 0.0]).unwrap();
            player.0.play(0.5, fps, |_| {}).unwrap();
            let particles = player.particles();
            assert_eq!(particles.len(), 601);
            for particle in particles {
                let x = if particle.id.serial <= 300 { 0.0 } else { 1000.0 };
                assert_eq!((particle.position, particle.velocity), ([x, 0.0, 0.0], [0.0; 3]));
            }
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn time_scale_zero_gives_identical_images() {
    let view = View::look_at([0.0, 1.0, 4.0], [0.0, 1.0, 0.0], 45.0, [64, 64]);
    on_both(|player| {
        let id = player.start(&sparks());
        player.play(0.21);
        player.scene().adjust(id, |controls| controls.time_scale = 0.0).unwrap();
        let frozen = player.render(&view);
        assert!(lit_pixels(&frozen) > 100);
        for seconds in [0.001, STEP, 0.2] {
            player.play(seconds);
            assert_eq!(player.render(&view), frozen);
        }
        player.scene().adjust(id, |controls| controls.time_scale = 1.0).unwrap();
        player.play(0.001);
        assert_ne!(player.render(&view), frozen);
    });
}

#[test]
fn slow_motion_between_steps_changes_evenly_on_every_frame() {
    let mut options = Options::default();
    options.step_rate = 30;
    on_both_with(&options, |player| {
        for force in ["", IDLE_FORCE] {
            let mut how = Spawn::default();
            how.controls.time_scale = 0.25;
            let ball = effect(&format!(
                r#"{{ "emission": {{ "count": 1 }}, "launch": {{ "direction": [1, 0, 0], "speed": 3 }},
                      "forces": [{{ "type": "acceleration", "value": [0, -10, 0] }}, {force}],
                      "size": {{ "value": 1, "over_life": [[0, 1], [1, 0]] }},
                      "color": {{ "over_life": [[0, [1, 0, 0, 1]], [1, [0, 0, 1, 1]]] }} }}"#
            ));
            let id = player.start_as(&ball, how);
            for frame in 1..=45 {
                player.scene().update(1.0 / 144.0).unwrap();
                let (ball, t) = (&player.particles()[0], frame as f32 / 576.0);
                assert_near(ball.position, [3.0 * t, -5.0 * t * t, 0.0], 1e-6);
                assert_near([ball.size], [1.0 - t], 1e-6);
                assert_near(ball.color, [1.0 - t, 0.0, t, 1.0], 1e-6);
            }
            player.scene().remove(id).unwrap();
        }
    });
}

#[test]
fn a_frame_of_thirty_seconds_brings_no_burst_afterwards() {
    on_both(|player| {
        let id = player.start(&effect(r#"{ "emission": { "rate": 600 }, "lifetime": 100 }"#));
        player.scene().update(30.0).unwrap();
        assert_eq!(player.scene().status(id).unwrap().time, 0.25);
        for frame in 0..5 {
            assert_eq!(player.particles().len(), 151 + 10 * frame);
            player.scene().update(STEP).unwrap();
        }
    });
}

/// An emitter for each way of counting births.
fn medley() -> Effect {
    let common = r#""lifetime": [0.4, 0.9], "launch": { "spread": 60, "speed": [1, 2] }"#;
    effect(&format!(
        r#"{{ {common}, "emission": {{ "rate": 70.3 }}, "forces": [{{ "type": "gravity" }}] }},
           {{ {common}, "emission": {{ "count": 9, "period": 0.37, "delay": 0.1 }},
              "forces": [{{ "type": "turbulence", "evolve": 1, "scroll": [1, 0, 0] }}] }},
           {{ {common}, "emission": {{ "rate": 100, "max_count": 33, "overflow": "wait" }} }},
           {{ {common}, "emission": {{ "rate": 100, "max_count": 33 }} }},
           {{ {common}, "emission": {{ "duration": 0.7, "period": 1.1,
              "rate": {{ "value": 90, "over_emitter": [[0, 0], [1, 1]] }} }} }}"#
    ))
}

/// The particles with their instance left out, so that two instances can be compared.
fn take_particles(player: &mut Player, id: InstanceId, stand_in: InstanceId) -> Vec<Particle> {
    let mut particles = player.particles();
    particles.iter_mut().for_each(|particle| particle.id.instance = stand_in);
    player.scene().remove(id).unwrap();
    assert!(particles.len() > 100);
    particles
}

#[test]
fn prewarming_equals_playing() {
    on_both(|player| {
        for seconds in [5.0, 2.345] {
            let played = player.start(&medley());
            player.play(seconds);
            let expected = take_particles(player, played, played);

            let mut how = Spawn::default();
            how.prewarm = seconds;
            let prewarmed = player.start_as(&medley(), how);
            assert_eq!(take_particles(player, prewarmed, played), expected);
        }
    });
}

#[test]
fn seeking_forwards_or_back_equals_playing() {
    on_both(|player| {
        let id = player.start(&medley());
        let [early, late] = [1.5, 2.0].map(|seconds| {
            player.play(seconds);
            player.particles()
        });
        player.scene().seek(id, 1.5).unwrap();
        assert_eq!(player.particles(), early);
        player.scene().seek(id, 3.5).unwrap();
        assert_eq!(player.particles(), late);
        player.scene().seek(id, 1.5).unwrap();
        player.play(2.0);
        assert_eq!(player.particles(), late);
    });
}

#[test]
fn rate_and_noise_after_thirty_days_and_four_billion_births_are_as_at_the_start() {
    const RATE: f64 = 1657.0;
    let haze = effect(
        r#"{ "emission": { "rate": 1657 }, "lifetime": 0.5, "shape": { "type": "box", "size": 50 },
             "forces": [{ "type": "turbulence", "strength": 0.01, "evolve": 1, "scroll": [1, 0, 0] }] }"#,
    );
    // The noise's strength, and how much it changes from one step to the next.
    let measure = |player: &mut Player, prewarm: f64| {
        let mut how = Spawn::default();
        how.prewarm = prewarm;
        let id = player.start_as(&haze, how);
        let [a, b, c] = [0; 3].map(|_| {
            player.play(STEP);
            player.particles()
        });
        player.scene().remove(id).unwrap();

        let now = prewarm + 3.0 * STEP;
        assert!((828..=829).contains(&c.len()), "{} are alive", c.len());
        for particle in &c {
            assert_near([particle.age], [(now - particle.id.serial as f64 / RATE) as f32], 3e-6);
        }
        let pulls = c.iter().filter_map(|last| {
            let [first, middle] = [&a, &b].map(|list| list.iter().find(|p| p.id == last.id));
            let [first, middle, last] = [first?, middle?, last].map(velocity);
            Some([middle - first, last - middle].map(|gain| gain * 60.0))
        });
        let squares: Vec<_> =
            pulls.map(|[a, b]| [a.length_squared(), a.distance_squared(b)]).collect();
        let root_mean = |of: usize| {
            (squares.iter().map(|pair| pair[of]).sum::<f32>() / squares.len() as f32).sqrt()
        };
        (c[0].id.serial..c[c.len() - 1].id.serial, root_mean(0), root_mean(1))
    };
    on_both(|player| {
        let (_, strength, change) = measure(player, 1.0);
        let (serials, late_strength, late_change) = measure(player, 30.0 * 86_400.0 + 14.25);
        assert!(serials.contains(&(1 << 32)), "{serials:?}");
        assert_near([late_strength / strength, late_change / change], [1.0; 2], 0.1);
    });
}
