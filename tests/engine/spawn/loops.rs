//! Cycles that follow each other without a pause.

use motes::{EventKind, Spawn};
use serde_json::{Value as Json, json};

use crate::support::pictures::in_studio;
use crate::support::random::{Dice, seeds};
use crate::support::*;

/// An emitter without end, alone or after its parent.
fn endless(dice: &mut Dice) -> Vec<Json> {
    let rate = dice.between(0.3, 9.0).powi(2);
    let mut emitter = json!({
        "name": "a",
        "emission": { "delay": dice.pick(&[0.0, 0.123]) },
        "lifetime": [0.7, 1.3],
        "shape": { "type": "sphere" },
        "launch": { "speed": { "value": [1, 2], "draw": "even", "cycle": 5 } },
    });
    let emission = &mut emitter["emission"];
    emission[dice.pick(&["rate", "population"])] = rate.into();
    if dice.chance(0.5) {
        emission["per_metre"] = dice.pick(&[0.0, 1.7]).into();
        return vec![emitter];
    }
    (emission["on"], emission["of"]) = ("life".into(), "parent".into());
    vec![json!({ "name": "parent", "emission": { "rate": 1.3 }, "lifetime": 2 }), emitter]
}

#[test]
fn a_loop_has_the_births_of_an_endless_emitter_when_played_sought_or_prewarmed() {
    on_both(|player| {
        for seed in seeds(0..16) {
            let mut dice = Dice::new(seed);
            let endless = endless(&mut dice);
            let mut looping = endless.clone();
            let (emission, length) =
                (&mut looping.last_mut().unwrap()["emission"], dice.fraction());
            let length = json!(0.002 + length.powi(3));
            (emission["duration"], emission["period"]) = (length.clone(), length);
            let (fps, start) = (dice.pick(&[13.0, 60.0]), dice.below(3));
            println!("seed {seed}: {emission}");

            let [expected, actual] = [endless, looping].map(|emitters| {
                let emitters: Vec<_> = emitters.iter().map(Json::to_string).collect();
                let mut how = Spawn::default();
                how.prewarm = if start == 1 { 7.3 } else { 0.0 };
                let id = player.start_as(&effect(&emitters.join(",")), how);
                if start == 2 {
                    player.scene().seek(id, 21.7).unwrap();
                }
                for frame in 1..=20 {
                    player.scene().move_to(id, [0.3 * frame as f32, 0.0, 0.0]).unwrap();
                    player.scene().update(1.0 / fps).unwrap();
                }
                player.play(0.5);
                let particles = player.particles();
                player.scene().remove(id).unwrap();
                particles.iter().map(|p| (p.age, p.position, p.velocity)).collect::<Vec<_>>()
            });
            assert_eq!(actual, expected);
        }
    });
}

#[test]
fn a_rate_curve_is_summed_over_cycles_and_each_has_its_pulse() {
    // Each cycle earns 0.3 of a birth, so the tenth birth falls as the thirtieth cycle ends.
    let swelling = effect(
        r#"{ "emission": { "rate": { "value": 6, "over_emitter": [[0, 0], [1, 1]] }, "duration": 0.1, "period": 0.1 },
             "lifetime": 99 }"#,
    );
    on_both(|player| {
        player.start(&swelling);
        let mut pulses = 0;
        for (frames, births) in [(177, 9), (6, 10)] {
            for _ in 0..frames {
                player.scene().update(STEP).unwrap();
                let events = player.scene().events();
                pulses +=
                    events.iter().filter(|it| matches!(it.kind, EventKind::Pulse { .. })).count();
            }
            assert_eq!(player.particles().len(), births);
        }
        assert_eq!(pulses, 31);
    });
}

#[test]
fn curves_over_the_emitter_repeat_in_a_loop() {
    let emitter = |on: &str| {
        effect(&format!(
            r#"{{ "name": "parent", "emission": {{ "count": 1 }}, "lifetime": 9 }},
               {{ "emission": {{ {on} "rate": 7, "delay": 0.1, "duration": 0.31, "period": 0.31 }}, "lifetime": 9,
                  "launch": {{ "speed": {{ "value": 1, "over_emitter": [[0, 0], [1, 1]] }} }} }}"#
        ))
    };
    on_both(|player| {
        for on in ["", r#""on": "life", "of": "parent","#] {
            let mut particles = player.run(&emitter(on), 2.0);
            particles.retain(|particle| particle.age < 1.95);
            assert_eq!(particles.len(), 14);
            for particle in particles {
                assert_near(
                    [particle.velocity[1]],
                    [(1.9 - particle.age).max(0.0) / 0.31 % 1.0],
                    1e-4,
                );
            }
        }
    });
}

#[test]
fn a_ribbon_runs_through_a_loop_and_stays_tied_to_its_origin() {
    let jet = |emission: &str| {
        format!(
            r#"{{ "name": "parent", "emission": {{ "count": 1 }}, "lifetime": 9, "size": 0 }},
               {{ "emission": {{ {emission}, "duration": 0.25, "period": 0.25 }}, "lifetime": 3, "size": 8,
                  "launch": {{ "velocity": [20, 0, 0] }}, "ribbon": {{ "to_origin": true }}, "material": {{ "mask": "rectangle" }} }}"#
        )
    };
    in_studio(|studio| {
        for emission in
            [r#""rate": 7"#, r#""count": 3"#, r#""on": "life", "of": "parent", "rate": 7"#]
        {
            // The last of these is after the start of a cycle, and before the rate's next birth.
            for time in [0.7, 0.75, 0.8] {
                let shot = studio.shoot(&jet(emission), time, &flat_view([64, 16]));
                assert_near([shot.area()], [8.0 * 20.0 * time as f32], 1.0);
            }
        }
    });
}
