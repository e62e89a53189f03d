//! Who is born when, and for how long.

use crate::support::*;

/// When each particle that is alive after `seconds` was born.
fn birth_times(player: &mut Player, emission: &str, seconds: f64) -> Vec<f32> {
    let effect = effect(&format!(r#"{{ "emission": {emission}, "lifetime": 100 }}"#));
    player.run(&effect, seconds).iter().map(|particle| seconds as f32 - particle.age).collect()
}

#[track_caller]
fn assert_times(actual: &[f32], expected: impl IntoIterator<Item = f32>) {
    let expected: Vec<_> = expected.into_iter().collect();
    assert_eq!(actual.len(), expected.len(), "{actual:?}");
    actual.iter().zip(expected).for_each(|(&a, b)| assert_near([a], [b], 3e-6));
}

#[test]
fn each_particle_of_a_rate_is_born_at_its_own_time_from_zero() {
    on_both(|player| {
        assert_times(&birth_times(player, r#"{ "rate": 7 }"#, 0.0), [0.0]);
        let times = birth_times(player, r#"{ "rate": 777 }"#, 0.51);
        assert_times(&times, (0..=396).map(|n| n as f32 / 777.0));
    });
}

#[test]
fn a_count_is_born_at_once_or_evenly_over_the_duration() {
    on_both(|player| {
        assert_times(&birth_times(player, r#"{ "count": 3 }"#, 0.5), [0.0; 3]);
        let times = birth_times(player, r#"{ "count": 4, "duration": 2 }"#, 3.0);
        assert_times(&times, [0.0, 0.5, 1.0, 1.5]);
    });
}

#[test]
fn a_delay_happens_once_and_a_period_runs_from_start_to_start() {
    on_both(|player| {
        let emission = r#"{ "rate": 10, "duration": 0.2, "delay": 0.305, "period": 0.5 }"#;
        assert_times(&birth_times(player, emission, 1.35), [0.305, 0.405, 0.805, 0.905, 1.305]);
        let times = birth_times(player, r#"{ "count": 1, "period": 0.005 }"#, 0.049);
        assert_times(&times, (0..10).map(|n| n as f32 * 0.005));
    });
}

#[test]
fn a_rate_follows_its_curve() {
    on_both(|player| {
        let ramp =
            r#"{ "rate": { "value": 1000, "over_emitter": [[0, 0], [1, 1]] }, "duration": 2 }"#;
        let times = birth_times(player, ramp, 2.5);
        assert_eq!(times.len(), 1000);
        assert_eq!(times.iter().filter(|&&time| time < 0.999).count(), 250);
    });
}

#[test]
fn a_particle_lives_while_its_age_is_under_its_lifetime() {
    on_both(|player| {
        let burst = effect(r#"{ "emission": { "count": 1 }, "lifetime": 0.505 }"#);
        assert_eq!(player.run(&burst, 0.5049).len(), 1);
        assert_eq!(player.run(&burst, 0.505).len(), 0);
        let steady = effect(r#"{ "emission": { "rate": 1000 }, "lifetime": 0.25 }"#);
        assert_eq!(player.run(&steady, 1.0).len(), 250);
    });
}

#[test]
fn the_frame_rate_changes_no_bit() {
    let effect = effect(
        r#"{ "emission": { "rate": 300 }, "lifetime": [0.2, 1], "launch": { "spread": 90, "speed": 3 },
        "forces": [{ "type": "turbulence", "evolve": 2 }] }"#,
    );
    on_both(|player| {
        let runs = [7.0, 60.0, 144.0].map(|fps| {
            let instance = player.start(&effect);
            player.0.play(1.234, fps, |_| {}).unwrap();
            let states = player.particles().into_iter().map(|p| (p.position, p.velocity, p.age));
            player.scene().remove(instance).unwrap();
            states.collect::<Vec<_>>()
        });
        assert!(runs[0].len() > 100 && runs[0] == runs[1] && runs[1] == runs[2]);
    });
}
