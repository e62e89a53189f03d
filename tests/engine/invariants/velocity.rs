//! Velocity is the derivative of position.

use serde_json::{Value as Json, json};

use super::*;
use crate::support::random::{Dice, seeds};
use crate::support::single_particle::stepping_at;
use crate::support::*;

/// Makes values that jump into ones that don't.
fn smoothen(effect: &mut Json) {
    for_each_object(effect, &mut |object| {
        object.remove("flicker");
        // A beam's points are placed, and have no velocity.
        if let Some(beam) = object.get_mut("beam") {
            beam["evolve"] = 0.into();
        }
        let curves = object.iter_mut().filter(|(name, _)| name.starts_with("over_"));
        for key in curves.filter_map(|(_, keys)| keys.as_array_mut()).flatten() {
            *key = json!([key[0], key[1], "smooth"]);
        }
    });
}

#[test]
fn every_particle_moves_as_its_velocity_says() {
    let mut checked = 0;
    for seed in seeds(0..40) {
        let mut json = Dice::new(seed).effect_json();
        remove_types(&mut json, &["loop"]);
        smoothen(&mut json);
        let mut player = on_cpu(&stepping_at(60));
        player.start(&parsed(&json));
        player.play(0.6);
        let (mut before, mut count, mut faults) = (player.particles(), 0, Vec::new());
        for _ in 0..45 {
            player.play(1.0 / 900.0);
            let after = player.particles();
            for now in &after {
                let Ok(index) = before.binary_search_by(|it| it.id.cmp(&now.id)) else { continue };
                let (was, is) = (velocity(&before[index]), velocity(now));
                let mean =
                    (position(now) - position(&before[index])) / (now.age - before[index].age);
                // The mean lies between the two, even where a bounce is in between.
                let allowed = was.distance(is) * 0.6 + 0.01 * is.length() + 0.01;
                count += 1;
                if mean.distance(was.midpoint(is)) > allowed {
                    faults.push(format!("{} goes at {mean}, not {was} to {is}", now.id));
                }
            }
            before = after;
        }
        // A velocity can also go there and back within a frame, as at two bounces in a corner.
        assert!(
            faults.len() * 200 <= count,
            "seed {seed}, {} of {count}: {} in {json}",
            faults.len(),
            faults[0]
        );
        checked += count;
    }
    assert!(checked > 1000);
}

#[test]
fn the_velocity_is_that_of_much_finer_steps() {
    for seed in seeds(0..60) {
        let dice = &mut Dice::new(seed);
        let mut forces = dice.each_force();
        forces.retain(|_| dice.chance(0.2));
        // A random path has hairpins that are over within a step.
        let route =
            json!({ "points": [[1, 0, 0], [0, 1, 1], [-1, 0, 0], [0, 0, -1]], "closed": true });
        let mut json = json!({ "paths": { "route": route }, "emitters": [{
            "emission": { "rate": 70, "duration": 2 }, "position": [3, 0, 0], "forces": forces,
            "launch": { "spread": 60, "speed": [3, 5] }, "spin": { "rate": dice.point(100.0) },
        }] });
        remove_types(&mut json, &["field"]);
        smoothen(&mut json);
        for_each_object(&mut json, &mut |object| _ = object.remove("kill"));
        let [coarse, fine] =
            [60, 960].map(|rate| on_cpu(&stepping_at(rate)).run(&parsed(&json), 0.507));
        let errors = coarse.iter().filter_map(|particle| {
            let exact = velocity(fine.iter().find(|it| it.id.serial == particle.id.serial)?);
            Some(velocity(particle).distance(exact) / exact.length().max(3.0))
        });
        // An attractor's own speed is integrated to first order, which is worth a few percent, and
        // a particle may reach its goal a step sooner or later.
        let strays: Vec<_> = errors.filter(|&error| error > 0.04).collect();
        assert!(strays.len() <= 2 && fine.len() > 20, "seed {seed} is off by {strays:?}: {json}");
    }
}
