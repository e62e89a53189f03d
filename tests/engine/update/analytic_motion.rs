//! Acceleration and drag against their closed forms.

use glam::{DVec3, Vec3};

use crate::support::*;

/// A force of no strength, which makes an emitter take steps instead of moving analytically.
const STEPPED: &str = r#", { "type": "turbulence", "strength": 0 }"#;

fn check_flight(forces: &str, tolerance: f32, expected: impl Fn(f64) -> [DVec3; 2]) {
    on_both(|player| {
        for extra in ["", STEPPED] {
            let effect = effect(&format!(
                r#"{{ "position": [1, 2, 3], "emission": {{ "rate": 37 }}, "lifetime": 9,
                "launch": {{ "direction": [3, 4, 0], "speed": 10 }}, "forces": [{forces}{extra}] }}"#
            ));
            // Between two steps, and with births between steps.
            let particles = player.run(&effect, 2.005);
            assert_eq!(particles.len(), 75);
            for particle in particles {
                let [moved, velocity] = expected(particle.age.into()).map(|v| v.as_vec3());
                assert_near(
                    particle.position,
                    (Vec3::new(1.0, 2.0, 3.0) + moved).into(),
                    tolerance,
                );
                assert_near(particle.velocity, velocity.into(), tolerance * 20.0);
            }
        }
    });
}

const LAUNCH: DVec3 = DVec3::new(6.0, 8.0, 0.0);

#[test]
fn ballistic_flight_is_a_parabola() {
    let gravity = DVec3::new(0.0, -9.81, 0.0);
    for force in
        [r#"{ "type": "acceleration", "value": [0, -9.81, 0] }"#, r#"{ "type": "gravity" }"#]
    {
        check_flight(force, 1e-4, |t| [LAUNCH * t + gravity * (t * t / 2.0), LAUNCH + gravity * t]);
    }
}

#[test]
fn drag_decays_exponentially_to_the_terminal_velocity() {
    for rate in [0.01, 1.5] {
        let forces = format!(
            r#"{{ "type": "drag", "rate": {rate}, "wind": [0, 0, 2] }},
            {{ "type": "acceleration", "value": [0, -5, 0] }}"#
        );
        let terminal = DVec3::new(0.0, -5.0 / rate, 2.0);
        check_flight(&forces, 1e-4, |t| {
            let kept = (-rate * t).exp();
            let excess = LAUNCH - terminal;
            [terminal * t + excess * ((1.0 - kept) / rate), terminal + excess * kept]
        });
    }
}

#[test]
fn drag_is_stable_at_any_rate() {
    on_both(|player| {
        for extra in ["", STEPPED] {
            let effect = effect(&format!(
                r#"{{ "emission": {{ "count": 1 }}, "lifetime": 9, "launch": {{ "speed": 1000 }},
                "forces": [{{ "type": "drag", "rate": 100000, "wind": [2, 0, 0] }}{extra}] }}"#
            ));
            let particle = &player.run(&effect, 1.0)[0];
            assert_near(particle.position, [2.0, 0.01, 0.0], 1e-4);
            assert_near(particle.velocity, [2.0, 0.0, 0.0], 1e-5);
        }
    });
}

#[test]
fn drag_that_grows_over_life_follows_its_integral() {
    let effect = effect(
        r#"{ "emission": { "count": 1 }, "lifetime": 2, "launch": { "speed": 5 },
        "forces": [{ "type": "drag", "rate": { "value": 4, "over_life": [[0, 0], [1, 1]] } }] }"#,
    );
    // The rate is 2t, so the speed is 5 exp(-t²).
    on_both(|player| {
        assert_near(
            player.run(&effect, 1.0)[0].velocity,
            [0.0, 5.0 / std::f32::consts::E, 0.0],
            1e-4,
        );
    });
}
