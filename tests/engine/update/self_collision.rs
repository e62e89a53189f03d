//! Particles against each other.

use glam::Vec3;
use motes::headless::Particle;
use motes::parity::Parity;
use motes::{Effect, Options};

use crate::support::single_particle::*;
use crate::support::*;

fn mass(particle: &Particle) -> f32 {
    particle.size.powi(3)
}

fn nearest_distances(particles: &[Particle]) -> Vec<f32> {
    let nearest = |a: &Particle| {
        let others = particles.iter().filter(|b| b.id != a.id);
        others.map(|b| position(a).distance(position(b))).fold(f32::MAX, f32::min)
    };
    let mut distances: Vec<_> = particles.iter().map(nearest).collect();
    distances.sort_by(f32::total_cmp);
    distances
}

#[test]
fn two_particles_keep_their_momentum_and_part_as_bounce_says() {
    // The first is born at the origin, and the faster second chases it.
    let chase = |bounce: f32| {
        effect(&format!(
            r#"{{ "emission": {{ "count": 2, "duration": 2 }}, "lifetime": 9, "size": [0.2, 0.5],
                  "launch": {{ "speed": {{ "value": 1, "over_emitter": [[0, 1], [0.5, 3]] }} }},
                  "colliders": [{{ "type": "particles", "bounce": {bounce} }}] }}"#
        ))
    };
    on_both(|player| {
        for bounce in [0.0, 0.5, 1.0] {
            let [first, second] = player.run(&chase(bounce), 2.5).try_into().unwrap();
            let momentum = mass(&first) * first.velocity[1] + mass(&second) * second.velocity[1];
            assert_near([momentum / (mass(&first) + 3.0 * mass(&second))], [1.0], 1e-3);
            assert_near([first.velocity[1] - second.velocity[1]], [2.0 * bounce], 1e-3);
        }
    });
}

#[test]
fn an_elastic_gas_keeps_its_energy_and_shares_it_out() {
    let effect = many(
        500,
        r#""shape": { "type": "box", "size": 2 }, "launch": { "spread": 180, "speed": 1 }, "size": 0.1,
           "colliders": [{ "type": "box", "size": 2, "inside": true, "bounce": 1 }, { "type": "particles", "bounce": 1 }]"#,
    );
    on_both(|player| {
        let gas = player.run(&effect, 4.0);
        let mean = |of: fn(Vec3) -> f32| gas.iter().map(velocity).map(of).sum::<f32>() / 500.0;
        assert_near([mean(Vec3::length_squared)], [1.0], 0.1);
        // In Maxwell's distribution the mean speed is √(8 / 3π) of the root mean square.
        assert_near([mean(Vec3::length) / mean(Vec3::length_squared).sqrt()], [0.921], 0.02);
    });
}

fn poured() -> Effect {
    effect(&format!(
        r#"{{ "emission": {{ "count": 300, "duration": 2 }}, "lifetime": 99, "position": [0, 1.2, 0],
              "shape": {{ "type": "box", "size": [0.5, 0.3, 0.5] }}, "size": 0.1, {FALLING},
              "collision": {{ "size_share": 1 }},
              "colliders": [{{ "type": "box", "inside": true, "position": [0, 2, 0], "size": [0.7, 4, 0.7] }},
                            {{ "type": "particles", "bounce": 0.3 }}] }}"#
    ))
}

#[test]
fn a_pile_in_a_box_keeps_its_volume_and_calms_down() {
    on_both(|player| {
        let film = player.film(&poured(), [0.0; 3], 10, 0.5);
        let pile = &film[9];
        // Balls that are packed at random fill about 60% of their room.
        let depth = 300.0 * std::f32::consts::FRAC_PI_6 * 1e-3 / 0.6 / 0.49;
        let centre = pile.iter().map(position).sum::<Vec3>() / 300.0;
        assert_near(centre, [0.0, depth / 2.0, 0.0], 0.04);
        assert!(nearest_distances(pile)[30] > 0.075, "{:?}", nearest_distances(pile));
        let is_inside = |p: Vec3| p.x.abs().max(p.z.abs()) < 0.3001 && p.y > 0.0499;
        assert!(pile.iter().map(position).all(is_inside));
        let moved = film[8].iter().zip(pile).map(|(a, b)| position(a).distance(position(b)));
        let mean = moved.sum::<f32>() / 300.0;
        assert!(mean < 0.03, "they moved by {mean} m");
    });
}

#[test]
fn a_crowd_born_at_one_point_spreads_out_the_same_way_every_time() {
    let effect = many(200, r#""size": 0.1, "colliders": [{ "type": "particles" }]"#);
    on_both(|player| {
        let [first, second] = [0; 2].map(|_| player.run(&effect, 3.0));
        assert!(first.iter().map(position).eq(second.iter().map(position)));
        assert!(nearest_distances(&first)[0] > 0.09, "{:?}", nearest_distances(&first));
        assert!(first.iter().all(|particle| position(particle).length() < 1.0));
    });
}

#[test]
fn a_hundred_thousand_colliding_particles_pass_parity() {
    let effect = many(
        100_000,
        &format!(
            r#""shape": {{ "type": "box", "size": 6 }}, "launch": {{ "spread": 180, "speed": 1 }}, "size": 0.1,
               {FALLING}, "colliders": [{{ "type": "particles", "bounce": 0.5 }}]"#
        ),
    );
    let mut parity = Parity::new(&device(), &Options::default()).unwrap();
    let id = parity.scene().load(&effect).unwrap();
    parity.scene().spawn(id, [0.0; 3]).unwrap();
    parity.play(2.0 * STEP, 60.0, |_| {}).unwrap();
    assert!(parity.report().passed(), "{}", parity.report());
    assert_eq!(parity.particles().unwrap().len(), 100_000);
}
