//! Where particles are born and which way they leave, against each distribution's formula.

use glam::Vec3;
use motes::headless::Particle;

use crate::support::*;

fn born(player: &mut Player, settings: &str) -> Vec<Particle> {
    player.run(&effect(&format!(r#"{{ "emission": {{ "count": 20000 }}, {settings} }}"#)), 0.0)
}

fn points_in(player: &mut Player, shape: &str) -> Vec<Vec3> {
    born(player, &format!(r#""shape": {shape}"#)).iter().map(position).collect()
}

#[track_caller]
fn assert_all_directions_alike(directions: impl Iterator<Item = Vec3> + Clone) {
    // Archimedes: a sphere's area is spread evenly along any axis.
    for axis in [Vec3::X, Vec3::Y, Vec3::ONE.normalize()] {
        assert_uniform(directions.clone().map(|direction| direction.dot(axis) / 2.0 + 0.5));
    }
}

#[test]
fn a_sphere_is_filled_evenly_between_its_radii() {
    on_both(|player| {
        for hollow in [0.0f32, 0.7] {
            let points = points_in(
                player,
                &format!(r#"{{ "type": "sphere", "radius": 10, "hollow": {hollow} }}"#),
            );
            let empty = hollow.powi(3);
            assert_uniform(
                points.iter().map(|p| ((p.length() / 10.0).powi(3) - empty) / (1.0 - empty)),
            );
            assert_all_directions_alike(points.iter().map(|p| p.normalize()));
        }
    });
}

#[test]
fn a_box_is_filled_evenly_along_each_axis() {
    on_both(|player| {
        let size = Vec3::new(2.0, 4.0, 6.0);
        let points = points_in(player, r#"{ "type": "box", "size": [2, 4, 6] }"#);
        for axis in 0..3 {
            assert_uniform(points.iter().map(|&p| (p / size)[axis] + 0.5));
        }
        let points = points_in(player, r#"{ "type": "box", "size": [2, 4, 6], "hollow": 0.5 }"#);
        let depth = |&p: &Vec3| (p / size * 2.0).abs().max_element();
        assert_uniform(points.iter().map(|p| (depth(p).powi(3) - 0.125) / 0.875));
    });
}

#[test]
fn cylinders_and_discs_are_filled_evenly_about_y() {
    on_both(|player| {
        let points =
            points_in(player, r#"{ "type": "cylinder", "radius": 2, "height": 6, "hollow": 0.5 }"#);
        assert_uniform(points.iter().map(|p| p.y / 6.0 + 0.5));
        assert_uniform(points.iter().map(|p| (p.with_y(0.0).length_squared() - 1.0) / 3.0));
        assert_uniform(points.iter().map(|&p| turns_about_y(p)));

        let points = points_in(player, r#"{ "type": "disc", "radius": 3 }"#);
        assert!(points.iter().all(|p| p.y == 0.0));
        assert_uniform(points.iter().map(|p| p.length_squared() / 9.0));
    });
}

#[test]
fn a_launch_cone_is_filled_evenly_by_solid_angle() {
    on_both(|player| {
        for (spread, [narrow, wide]) in [("30", [0.0f32, 30.0]), ("[60, 120]", [60.0, 120.0])] {
            let launch = format!(
                r#""launch": {{ "direction": [5, 0, 0], "spread": {spread}, "speed": 2 }}"#
            );
            let velocities: Vec<_> = born(player, &launch).iter().map(velocity).collect();
            let [top, bottom] = [narrow, wide].map(|angle| angle.to_radians().cos());
            assert!(velocities.iter().all(|v| (v.length() - 2.0).abs() < 1e-5));
            assert_uniform(velocities.iter().map(|v| (v.x / 2.0 - bottom) / (top - bottom)));
            assert_uniform(velocities.iter().map(|v| turns_about_y(Vec3::new(v.y, 0.0, v.z))));
        }
        let all_ways = born(player, r#""launch": { "spread": 180, "speed": 1 }"#);
        assert_all_directions_alike(all_ways.iter().map(velocity));
    });
}

#[test]
fn outward_inward_and_both_follow_the_shape() {
    on_both(|player| {
        for (direction, share_outward) in [("outward", 1.0), ("inward", 0.0), ("both", 0.5)] {
            let particles = born(
                player,
                &format!(
                    r#""shape": {{ "type": "cylinder" }}, "launch": {{ "direction": "{direction}", "speed": 1 }}"#
                ),
            );
            let along = |p: &Particle| position(p).with_y(0.0).normalize().dot(velocity(p));
            assert!(particles.iter().all(|p| (along(p).abs() - 1.0).abs() < 1e-5));
            let outward = particles.iter().filter(|p| along(p) > 0.0).count();
            assert_near([outward as f32 / 20_000.0], [share_outward], 0.015);
        }
    });
}
