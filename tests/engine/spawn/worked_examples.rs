//! The worked examples on birth from other particle systems' manuals, with their numbers.

use glam::{Mat4, Quat, Vec3, Vec3Swizzles};
use motes::Effect;
use motes::headless::Particle;

use crate::support::births::*;
use crate::support::*;

/// How far each is turned about Y, in degrees.
#[track_caller]
fn assert_headings(particles: &[Particle], expected: impl IntoIterator<Item = f32>) {
    let expected: Vec<_> = expected.into_iter().collect();
    assert_eq!(particles.len(), expected.len());
    for (particle, degrees) in particles.iter().zip(expected) {
        let front = Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_Z;
        assert_near(particle.velocity, front.into(), 1e-4);
    }
}

/// Particles that fly where they face, in even steps about Y.
fn sprinkler(emission: &str, cycle: &str) -> Effect {
    effect(&format!(
        r#"{{ "emission": {emission}, "lifetime": 100,
              "orientation": {{ "angles": [0, {{ "value": [0, 360], "draw": "even", "cycle": {cycle} }}, 0] }},
              "launch": {{ "direction": [0, 0, -1], "axes": "particle", "speed": 1 }} }}"#
    ))
}

fn steps(count: u32, degrees: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |n| n as f32 * degrees)
}

#[test]
fn an_offset_of_3_makes_a_ring_along_the_particles_axes_and_a_point_along_the_others() {
    let along = |axes: &str| {
        let turn = r#""orientation": { "angles": [0, [0, 360], 0] }"#;
        burst(2000, &format!(r#"{turn}, "offset": {{ "value": [0, 0, 3], "axes": "{axes}" }}"#))
    };
    on_both(|player| {
        let ring = born_as(player, &along("particle"), [0.0; 3]);
        ring.iter()
            .for_each(|p| assert_near([position(p).length(), p.position[1]], [3.0, 0.0], 1e-4));
        assert_uniform(ring.iter().map(|p| turns_about_y(position(p))));
        for (axes, when_turned) in [("effect", [3.0, 0.0, 0.0]), ("world", [0.0, 0.0, 3.0])] {
            let upright = born_as(player, &along(axes), [0.0; 3]);
            upright.iter().for_each(|p| assert_near(p.position, [0.0, 0.0, 3.0], 1e-5));
            let turned = born_as(player, &along(axes), quarter_turn_about_y());
            turned.iter().for_each(|p| assert_near(p.position, when_turned, 1e-5));
        }
        let doubled = Mat4::from_scale(Vec3::splat(2.0)).to_cols_array();
        let ring = born_as(player, &along("particle"), doubled);
        ring.iter().for_each(|p| assert_near([position(p).length()], [6.0], 1e-4));
    });
}

#[test]
fn a_burst_shares_out_an_even_range_and_a_lone_particle_gets_its_middle() {
    let row = r#""offset": { "value": [{ "value": [-4, 4], "draw": "even" }, 0, 0] }"#;
    on_both(|player| {
        let ring = player.run(&sprinkler(r#"{ "count": 8 }"#, "0"), 0.0);
        assert_headings(&ring, [45.0, 90.0, 135.0, 180.0, 225.0, 270.0, 315.0, 360.0]);
        let places: Vec<_> = born(player, 4, row).iter().map(|p| p.position[0]).collect();
        assert_eq!(places, [-2.0, 0.0, 2.0, 4.0]);
        assert_eq!(born(player, 1, row)[0].position, [0.0; 3]);
        assert_headings(&player.run(&sprinkler(r#"{ "rate": 10 }"#, "0"), 0.45), [180.0; 5]);
    });
}

#[test]
fn the_sprinkler_turns_once_in_a_cycle_of_12_and_starts_again_when_stopped() {
    on_both(|player| {
        for (rate, cycle, count, degrees) in [
            (12, "12", 13, 30.0),
            (24, "12", 25, 30.0),
            (12, "-12", 13, -30.0),
            (600, "12", 601, 30.0),
        ] {
            let effect = sprinkler(&format!(r#"{{ "rate": {rate} }}"#), cycle);
            assert_headings(&player.run(&effect, 1.0), steps(count, degrees).map(|d| d % 360.0));
        }
        let id = player.start(&sprinkler(r#"{ "rate": 12 }"#, "12"));
        player.play(0.3);
        player.scene().stop(id).unwrap();
        player.scene().start(id).unwrap();
        player.play(0.2);
        assert_headings(&player.particles(), steps(4, 30.0).chain(steps(3, 30.0)));
    });
}

#[test]
fn each_sweep_of_a_cycle_of_6_to_12_picks_a_whole_length() {
    on_both(|player| {
        let particles = player.run(&sprinkler(r#"{ "rate": 2000 }"#, "[6, 12]"), 0.5);
        let is_start = |p: &Particle| p.velocity[2] < -0.9999;
        let mut sweeps: Vec<_> = particles.chunk_by(|_, next| !is_start(next)).collect();
        sweeps.pop();
        for sweep in &sweeps {
            assert_headings(sweep, steps(sweep.len() as u32, 360.0 / sweep.len() as f32));
        }
        let lengths: std::collections::BTreeSet<_> = sweeps.iter().map(|s| s.len()).collect();
        assert!(lengths.into_iter().eq(6..=12));
    });
}

#[test]
fn bursts_of_8_with_a_cycle_of_4_are_each_turned_by_11_and_a_quarter_degrees() {
    let expected = |bursts: u32| {
        (0..bursts).flat_map(|n| steps(8, 45.0).map(move |d| d + 45.0 + (n % 4) as f32 * 11.25))
    };
    on_both(|player| {
        let pulsing = sprinkler(r#"{ "count": 8, "period": 0.1 }"#, "4");
        assert_headings(&player.run(&pulsing, 0.45), expected(5));
        let id = player.start(&sprinkler(r#"{ "count": 8 }"#, "4"));
        player.play(0.1);
        player.scene().burst(id, 8).unwrap();
        player.play(0.1);
        player.scene().start(id).unwrap();
        player.play(0.1);
        assert_headings(&player.particles(), expected(3));
    });
}

#[test]
fn linked_axes_and_two_even_axes_trace_a_diagonal_and_free_ones_scatter() {
    on_both(|player| {
        let mut scatter = |axis: &str| {
            let particles =
                born(player, 2000, &format!(r#""offset": {{ "value": [{axis}, 0, {axis}] }}"#));
            assert!(particles.iter().all(|p| p.position[1] == 0.0));
            assert_uniform(particles.iter().map(|p| p.position[0] / 4.0 + 0.5));
            particles
        };
        for axis in
            [r#"{ "value": [-2, 2], "link": "a" }"#, r#"{ "value": [-2, 2], "draw": "even" }"#]
        {
            assert!(scatter(axis).iter().all(|p| p.position[0] == p.position[2]));
        }
        let across = scatter("[-2, 2]");
        let in_quadrant = across.iter().filter(|p| p.position[0] > 0.0 && p.position[2] < 0.0);
        assert_share(in_quadrant.count(), 2000, 0.25);
    });
}

#[test]
fn hollow_keeps_particles_between_7_and_10_or_on_the_shell_of_an_explosion() {
    on_both(|player| {
        let ball =
            born(player, 2000, r#""shape": { "type": "sphere", "radius": 10, "hollow": 0.7 }"#);
        assert_uniform(ball.iter().map(|p| (position(p).length().powi(3) - 343.0) / 657.0));
        let shell = r#""shape": { "type": "sphere", "radius": 10, "hollow": 1 },
            "launch": { "direction": "outward", "speed": 10 }"#;
        for particle in born(player, 200, shell) {
            assert_near([position(&particle).length()], [10.0], 1e-3);
            assert_near(particle.velocity, particle.position, 1e-3);
        }
        let tube =
            born(player, 2000, r#""shape": { "type": "cylinder", "height": 4, "hollow": 1 }"#);
        tube.iter().for_each(|p| assert_near([position(p).xz().length()], [1.0], 1e-4));
        assert_uniform(tube.iter().map(|p| p.position[1] / 4.0 + 0.5));
    });
}

#[test]
fn rain_falls_from_a_slab_that_moves_while_its_emitter_stays_elsewhere() {
    let rain = effect(
        r#"{ "name": "rain", "emission": { "rate": 4000 }, "lifetime": 9,
             "shape": { "type": "box", "size": [40, 0, 20] }, "shape_transform": { "movable": true },
             "launch": { "direction": [0, -1, 0], "speed": 5 } }"#,
    );
    on_both(|player| {
        let id = player.start_as(&rain, [-300.0, 0.0, 0.0]);
        let slab = |x| {
            Mat4::from_translation(Vec3::new(x, 50.0, 0.0))
                * Mat4::from_rotation_y(90f32.to_radians())
        };
        player.scene().move_shape(id, "rain", slab(100.0).to_cols_array()).unwrap();
        player.play(0.25);
        player.scene().move_shape(id, "rain", slab(350.0).to_cols_array()).unwrap();
        player.scene().update(0.25).unwrap();
        let drops = player.particles();
        let slab_at = |age: f32| 100.0 + 1000.0 * (0.25 - age).max(0.0);
        assert_uniform(drops.iter().map(|p| (p.position[0] - slab_at(p.age)) / 20.01 + 0.5));
        assert_uniform(drops.iter().map(|p| p.position[2] / 40.0 + 0.5));
        drops.iter().for_each(|p| assert_near([p.position[1]], [50.0 - 5.0 * p.age], 1e-3));

        let fixed = player.start(&burst(1, r#""name": "rain""#));
        assert!(player.scene().move_shape(fixed, "rain", [0.0; 3]).is_err());
    });
}

#[test]
fn emit_angles_fill_a_sphere_a_hemisphere_or_a_circle_about_the_focus() {
    on_both(|player| {
        let mut spread = |angles: &str| {
            let particles =
                born(player, 2000, &format!(r#""launch": {{ "spread": {angles}, "speed": 1 }}"#));
            assert_uniform(particles.iter().map(|p| turns_about_y(velocity(p))));
            particles.into_iter().map(|p| p.velocity[1])
        };
        assert_uniform(spread("180").map(|up| up / 2.0 + 0.5));
        assert_uniform(spread("90"));
        assert!(spread("[90, 90]").all(|up| up.abs() < 1e-5));

        // North is -Z and west is -X.
        for (angle, azimuth, expected) in [
            (0, 0, Vec3::Y),
            (180, 0, Vec3::NEG_Y),
            (90, 0, Vec3::NEG_Z),
            (90, 90, Vec3::NEG_X),
            (90, 180, Vec3::Z),
            (90, 270, Vec3::X),
        ] {
            let focus =
                format!(r#""rotation": [-{angle}, {azimuth}, 0], "launch": {{ "speed": 1 }}"#);
            assert_near(born(player, 1, &focus)[0].velocity, expected.into(), 1e-5);
        }
    });
}

#[test]
fn a_count_over_a_life_time_gives_the_rate_and_cycles_go_from_even_to_all_at_once() {
    on_both(|player| {
        let steady = effect(r#"{ "emission": { "population": 100 }, "lifetime": 2 }"#);
        assert_eq!(player.run(&steady, 0.99).len(), 50);
        assert_eq!(player.run(&steady, 2.51).len(), 100);
        // An amount of 10 in half a second, with a burst of 0, 0.9 and 1.
        for (duration, early) in [(0.5, 1), (0.05, 5), (0.0, 10)] {
            let cycles = effect(&format!(
                r#"{{ "emission": {{ "count": 10, "duration": {duration}, "period": 0.5 }}, "lifetime": 0.5 }}"#
            ));
            assert_eq!(player.run(&cycles, 0.022).len(), early);
            assert_eq!(player.run(&cycles, 0.72).len(), 10);
        }
    });
}

#[test]
fn in_two_dimensions_270_give_or_take_30_leaves_a_line_of_600_between_240_and_300() {
    let fountain = r#""shape": { "type": "line", "length": 600 },
        "launch": { "direction": [0, 1, 0], "spread": 30, "fan": [0, 0, 1], "speed": 100 }"#;
    on_both(|player| {
        let particles = born(player, 2000, fountain);
        assert!(particles.iter().all(|p| p.velocity[2] == 0.0 && p.position[1..] == [0.0; 2]));
        let clockwise = |p: &Particle| (-p.velocity[1]).atan2(p.velocity[0]).to_degrees() + 360.0;
        assert_uniform(particles.iter().map(|p| (clockwise(p) - 240.0) / 60.0));
        assert_uniform(particles.iter().map(|p| p.position[0] / 600.0 + 0.5));
    });
}

#[test]
fn the_fyrox_smoke_rises_slowly_with_100_particles_at_most() {
    let smoke = effect(
        r##"{ "emission": { "rate": 50, "max_count": 100, "overflow": "wait" }, "lifetime": 5, "space": "local",
              "shape": { "type": "sphere", "radius": 0.01 },
              "launch": { "velocity": [[-0.01, 0.01], [0.02, 0.03], [-0.01, 0.01]] },
              "color": { "over_life": [[0, "#96969600"], [0.05, "#969696dc"], [0.85, "#ffffffb4"], [1, "#ffffff00"]] } }"##,
    );
    on_both(|player| {
        assert_eq!(player.run(&smoke, 0.99).len(), 50);
        let particles = player.run(&smoke, 4.25);
        assert_eq!(particles.len(), 100);
        for particle in &particles {
            assert_near(
                (velocity(particle) - Vec3::Y * 0.025) * Vec3::new(1.0, 2.0, 1.0),
                [0.0; 3],
                0.01,
            );
            assert!((position(particle) - velocity(particle) * particle.age).length() < 0.01001);
        }
        assert_near(particles[0].color, [1.0, 1.0, 1.0, 180.0 / 255.0], 1e-4);
        assert_near(player.run(&smoke, 0.25)[0].color, [0.305, 0.305, 0.305, 220.0 / 255.0], 1e-3);
    });
}
