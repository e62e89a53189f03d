//! Expressions that differ between particles, in each kind of setting.

use glam::Vec3;
use motes::{Effect, Options};

use super::{driven, of};
use crate::support::*;

#[test]
fn looks_follow_the_particle_between_steps() {
    let effect = Effect::from_json(r#"{
        "parameters": { "heat": { "default": 2 } },
        "curves": { "tent": [[0, 0], [0.5, 4], [1, 0]] },
        "gradients": { "warm": [[0, [1, 0, 0]], [1, [0, 0, 1, 0.5]]] },
        "emitters": [
            { "name": "a", "emission": { "rate": 7 }, "launch": { "speed": 1 }, "forces": [{ "type": "acceleration", "value": [0, 3, 0] }],
              "size": "= 0.1 * heat * (1 - life)", "color": "= warm((speed - 1) / 3)" },
            { "name": "b", "emission": { "count": 1 }, "size": "= tent(life)", "color": "= vec3f(age, time, lifetime)" }
        ]
    }"#).unwrap();
    on_both(|player| {
        let particles = player.run(&effect, 0.7213);
        assert_eq!(particles.len(), 7);
        for particle in of("a", &particles) {
            let age = particle.age;
            assert_near([particle.size], [0.2 * (1.0 - age)], 1e-5);
            assert_near(particle.color, [1.0 - age, 0.0, age, 1.0 - age / 2.0], 1e-5);
        }
        let lone = of("b", &particles)[0];
        assert_near([lone.size], [8.0 * (1.0 - 0.7213)], 1e-4);
        assert_near(lone.color, [0.7213, 0.7213, 1.0, 1.0], 1e-5);
    });
}

#[test]
fn a_spring_swings_as_its_closed_form_does() {
    let effect = driven(
        r#""target": { "type": "vector", "default": [0, 2, 0] }"#,
        r#"{ "emission": { "count": 20 }, "lifetime": 9,
        "attributes": { "heft": { "initial": "= 1 + random(0)" } }, "forces": [{ "type": "acceleration", "value": "= (target - position) / heft" }] }"#,
    );
    on_both(|player| {
        let particles = player.run(&effect, 3.0);
        assert_eq!(particles.len(), 20);
        for particle in &particles {
            let rate = super::number(particle, "heft").sqrt().recip();
            assert_near(particle.position, [0.0, 2.0 - 2.0 * (3.0 * rate).cos(), 0.0], 2e-4);
        }
    });
}

#[test]
fn each_birth_reads_its_own_time_and_place() {
    let effect = driven(
        "",
        r#"{ "emission": { "rate": 97 }, "position": "= vec3f(cos(time * 5), 0, sin(time * 5))",
        "launch": { "direction": "= position * 7", "speed": "= 1 + position.x" }, "lifetime": "= min(2 + speed, 9)" }"#,
    );
    on_both(|player| {
        let particles = player.run(&effect, 0.9);
        assert_eq!(particles.len(), 88);
        for particle in &particles {
            let (sin, cos) = (5.0 * (0.9 - particle.age)).sin_cos();
            let outward = Vec3::new(cos, 0.0, sin);
            assert_near(particle.velocity, (outward * (1.0 + cos)).into(), 1e-4);
            assert_near(
                particle.position,
                (outward * (1.0 + (1.0 + cos) * particle.age)).into(),
                1e-4,
            );
            assert_near([particle.lifetime], [3.0 + cos], 1e-4);
        }
    });
}

#[test]
fn a_position_that_moves_with_time_has_a_speed() {
    let effect = driven(
        "",
        r#"{ "position": "= vec3f(3 * time, 0, 0)", "emission": { "per_metre": 10 }, "lifetime": 9, "inherit": { "velocity": 1 } }"#,
    );
    on_both(|player| {
        let particles = player.run(&effect, 0.99);
        assert_eq!(particles.len(), 30);
        particles[1..]
            .iter()
            .for_each(|particle| assert_near(particle.velocity, [3.0, 0.0, 0.0], 1e-3));
    });
}

#[test]
fn a_rate_that_goes_by_time_is_integrated_and_sought() {
    let effect = driven("", r#"{ "emission": { "rate": "= 200 * time" }, "lifetime": 0.5 }"#);
    let mut player = on_cpu(&Options::default());
    let id = player.start(&effect);
    player.play(3.0);
    let played = player.particles();
    assert!(played.len().abs_diff(900 - 625) <= 1, "{}", played.len());
    player.scene().seek(id, 3.0).unwrap();
    assert_eq!(player.particles(), played);
}

#[test]
fn positions_are_in_the_effects_space_and_goals_can_be_parameters() {
    let effect = driven(
        r#""goal": { "type": "vector", "default": [3, 0, 0] }"#,
        r#"
        { "name": "a", "emission": { "count": 1 }, "lifetime": 9, "size": "= position.x",
          "forces": [{ "type": "attract", "position": "= goal", "speed": 100 }] },
        { "name": "b", "emission": { "count": 1 }, "lifetime": 9, "forces": [{ "type": "vortex", "position": "= -goal", "strength": 0, "pull": 2 }] }"#,
    );
    on_both(|player| {
        player.start_as(&effect, [10.0, 0.0, 0.0]);
        player.play(1.0);
        let particles = player.particles();
        assert_near(particles[0].position, [13.0, 0.0, 0.0], 1e-4);
        assert_near([particles[0].size], [3.0], 1e-4);
        assert_near(particles[1].position, [9.0, 0.0, 0.0], 1e-3);
    });
}

#[test]
fn results_are_held_to_the_settings_range() {
    let effect = driven(
        "",
        r#"{ "emission": { "count": 1 }, "size": "= -1 - age", "color": "= vec4f(-1, 1e9, 0.5, 7) + random(0) * 0",
        "launch": { "speed": "= 1 / (random(0) * 0)" }, "forces": [{ "type": "drag", "rate": "= -5" }] }"#,
    );
    on_both(|player| {
        let particle = &player.run(&effect, 0.5)[0];
        assert_eq!(
            (particle.size, particle.color, particle.velocity),
            (0.0, [0.0, 1e4, 0.5, 1.0], [0.0, 1e6, 0.0])
        );
    });
}

#[test]
fn custom_code_and_expressions_share_their_names() {
    let effect = driven(
        r#""length": { "default": 3 }, "hidden": { "default": 9 }"#,
        r#"{ "emission": { "count": 1 }, "lifetime": 9,
        "attributes": { "push": { "initial": 2 } }, "size": "= twice(length(vec2f(length, 4)))", "color": "= aged()",
        "custom": { "code": "const hidden = 0.5; fn twice(x: f32) -> f32 { return x + x; } fn aged() -> f32 { return age * hidden; } fn force(p: Particle) -> vec3f { let speed = push; return vec3f(speed, 0, 0); } fn initialize(p: Particle) -> Particle { var q = p; q.position.y = length + push; return q; }" } }"#,
    );
    on_both(|player| {
        let particle = &player.run(&effect, 1.0)[0];
        assert_eq!(particle.size, 10.0);
        assert_near(particle.color, [0.5, 0.5, 0.5, 1.0], 1e-6);
        assert_near(particle.position, [1.0, 5.0, 0.0], 1e-4);
    });
}

#[test]
fn sprites_trails_and_fragments_are_drawn_by_them() {
    let effect = driven(
        r##""glow": { "type": "color", "default": "#00ff00" }"##,
        r#"
        { "emission": { "count": 1 }, "position": [-8, 0, 0], "size": "= 8 * life", "color": "= glow", "material": { "mask": "square" } },
        { "emission": { "count": 1 }, "position": [8, 0, 0], "size": 4, "material": { "mask": "square" },
          "custom": { "parameters": ["= life"], "code": "fn fragment(p: Pixel) -> vec4f { return vec4f(p.parameters.x, 0, 0, 1); }" } },
        { "emission": { "count": 1 }, "position": [-10, -8, 0], "launch": { "direction": [1, 0, 0], "speed": 40 }, "size": 4, "color": "= glow.gra",
          "trail": { "head": false, "material": { "mask": "square", "emissive": "= 2 * life" } } }"#,
    );
    on_both(|player| {
        player.start(&effect);
        player.play(0.5);
        let image = player.render(&flat_view([32, 32]));
        assert_near(pixel(&image, 9, 16), [0.0, 1.0, 0.0, 1.0], 0.01);
        assert_near(pixel(&image, 11, 16), [0.0, 0.0, 0.0, 1.0], 0.01);
        assert_near(pixel(&image, 24, 16), [0.5, 0.0, 0.0, 1.0], 0.01);
        assert_near(pixel(&image, 16, 24), [2.0, 0.0, 2.0, 1.0], 0.02);
    });
}
