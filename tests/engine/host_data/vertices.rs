//! Meshes whose vertices the host moves.

use glam::Vec3;

use crate::support::host_data::{SQUARE, skinned};
use crate::support::*;

#[test]
fn births_are_on_the_moving_surface_and_have_its_velocity() {
    // The square is stood up in the plane x = 0, and that moves along X at 2 m/s.
    let pose = |time: f32| SQUARE.map(|[x, _, z]| [2.0 * time, -x, z]);
    for on in ["surface", "edges", "vertices"] {
        on_both(|player| {
            let id = player.start(&skinned(on));
            player.scene().set_vertices(id, "skin", &pose(0.0)).unwrap();
            player.play(0.0);
            for frame in 1..=20u8 {
                player.scene().set_vertices(id, "skin", &pose(f32::from(frame) / 40.0)).unwrap();
                player.0.play(1.0 / 40.0, 40.0, |_| {}).unwrap();
            }
            let particles = player.particles();
            assert_eq!(particles.len(), 1501);
            for particle in &particles[1..] {
                // Outward was +Y, and is now +X.
                assert_near(particle.velocity, [3.0, 0.0, 0.0], 1e-3);
                let start = position(particle) - velocity(particle) * particle.age;
                assert_near([start.x], [2.0 * (0.5 - particle.age)], 1e-3);
                assert!(
                    (-1.0..=0.0).contains(&start.y) && (0.0..=1.0).contains(&start.z),
                    "{start}"
                );
            }
            if on == "surface" {
                assert_uniform(particles.iter().map(|particle| -particle.position[1]));
            }
        });
    }
}

#[test]
fn a_teleport_gives_the_surface_no_velocity() {
    on_both(|player| {
        let id = player.start(&skinned("surface"));
        player.scene().set_vertices(id, "skin", &SQUARE).unwrap();
        player.play(0.1);
        player
            .scene()
            .set_vertices(id, "skin", &SQUARE.map(|it| (Vec3::from(it) + 5.0).into()))
            .unwrap();
        player.scene().teleport(id, [0.0; 3]).unwrap();
        player.play(0.1);
        player.particles().iter().for_each(|it| assert_near(it.velocity, [0.0, 1.0, 0.0], 1e-5));
        assert!(player.particles().last().unwrap().position[0] >= 5.0);

        let error = player.scene().set_vertices(id, "skin", &SQUARE[1..]).unwrap_err();
        assert!(error.to_string().contains("expected 4, found 3"), "{error}");
    });
}
