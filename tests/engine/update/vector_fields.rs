//! Fields as forces, with a lopsided one in which no mix-up of axes or order can cancel out.

use glam::Vec3;
use motes::field::{Edge, VectorField};
use motes::{Effect, Options};

use crate::support::*;

/// Linear, so that interpolation between cell centres is exact.
fn lopsided([x, y, z]: [f32; 3]) -> [f32; 3] {
    [1.0 + 2.0 * y, 3.0 * z - x, 5.0 * x + 0.5 * y]
}

fn field() -> VectorField {
    VectorField::from_fn([4, 3, 5], [-1.0, 0.0, 2.0], [3.0, 6.0, 7.0], lopsided).unwrap()
}

fn with_field(emitter: &str) -> Effect {
    let mut effect = effect(emitter);
    effect.assets.insert("f.fga", field().to_fga().into_bytes());
    effect
}

/// What a particle at rest feels: drag holds its velocity at a millionth of that.
fn felt_at(player: &mut Player, at: Vec3, forces: &[&str]) -> Vec3 {
    let fields: String = forces
        .iter()
        .map(|rest| format!(r#", {{ "type": "field", "file": "f.fga"{rest} }}"#))
        .collect();
    let effect = with_field(&format!(
        r#"{{ "position": {at}, "emission": {{ "count": 1 }},
        "forces": [{{ "type": "drag", "rate": 1e6 }}{fields}] }}"#
    ));
    velocity(&player.run(&effect, STEP)[0]) * 1e6
}

const INSIDE: Vec3 = Vec3::new(0.7, 2.2, 4.9);

#[test]
fn the_acceleration_is_the_strength_times_the_sample() {
    on_both(|player| {
        let expected = Vec3::from(lopsided(INSIDE.into()));
        assert_near(felt_at(player, INSIDE, &[""]), expected.into(), 1e-4);
        let two = [r#", "strength": 3"#, r#", "strength": -1"#];
        assert_near(felt_at(player, INSIDE, &two), (expected * 2.0).into(), 1e-4);
    });
}

#[test]
fn a_field_is_scaled_then_turned_then_moved() {
    on_both(|player| {
        let placed = r#", "scale": [2, 1, 0.5], "rotation": [0, 90, 0], "position": [10, 20, 30]"#;
        // A quarter turn about Y takes (x, y, z) to (z, y, -x).
        let at = Vec3::new(10.0 + 0.5 * INSIDE.z, 20.0 + INSIDE.y, 30.0 - 2.0 * INSIDE.x);
        let [x, y, z] = lopsided(INSIDE.into());
        assert_near(felt_at(player, at, &[placed]), [z, y, -x], 1e-3);
    });
}

#[test]
fn every_edge_mode_gives_what_the_field_module_samples() {
    let points = [[-0.8, 3.0, 4.0], [2.9, 0.3, 6.9], [-1.5, 3.0, 4.0], [9.1, -7.0, 13.3]];
    on_both(|player| {
        for edge in [Edge::Zero, Edge::Fade, Edge::Clamp, Edge::Tile] {
            for point in points {
                let felt = felt_at(player, point.into(), &[&format!(r#", "edge": "{edge}""#)]);
                assert_near(felt, field().sample(point, [edge; 3]), 1e-3);
            }
        }
    });
}

#[test]
fn full_tightness_makes_the_velocity_the_vector_and_less_goes_part_of_the_way() {
    let uniform = VectorField::from_fn([1; 3], [-99.0; 3], [99.0; 3], |_| [4.0, 0.0, 0.0]).unwrap();
    on_both(|player| {
        let mut after_a_step = |strength: f32, tightness: f32| {
            let mut effect = effect(&format!(
                r#"{{ "emission": {{ "count": 1 }}, "launch": {{ "speed": 8 }}, "forces":
                [{{ "type": "field", "file": "f.fga", "strength": {strength}, "tightness": {tightness} }}] }}"#
            ));
            effect.assets.insert("f.fga", uniform.to_fga().into_bytes());
            player.run(&effect, STEP)[0].velocity
        };
        assert_near(after_a_step(2.0, 1.0), [8.0, 0.0, 0.0], 1e-4);
        assert_near(after_a_step(0.0, 0.25), [0.0, 6.0, 0.0], 1e-4);
    });
}

#[test]
fn tightness_is_a_share_in_a_sixtieth_of_a_second_at_any_step_rate() {
    let still = with_field(
        r#"{ "emission": { "count": 1 }, "launch": { "speed": 8 }, "forces":
        [{ "type": "field", "file": "f.fga", "strength": 0, "tightness": 0.25, "edge": "clamp" }] }"#,
    );
    for step_rate in [30, 60, 240] {
        let mut options = Options::default();
        options.step_rate = step_rate;
        on_both_with(&options, |player| {
            let velocity = player.run(&still, 6.0 / 60.0)[0].velocity;
            assert_near(velocity, [0.0, 8.0 * 0.75f32.powi(6), 0.0], 1e-4);
        });
    }
}
