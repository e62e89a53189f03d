//! Worlds in which Z is up.

use glam::{Mat4, Quat, Vec3};
use motes::{Birth, Effect, Options, Up, View};

use crate::support::host_data::{SQUARE, skinned};
use crate::support::*;

fn z_up() -> Options {
    let mut options = Options::default();
    options.up = Up::Z;
    options
}

#[test]
fn all_that_goes_in_and_out_is_in_the_host_s_axes() {
    let effect = Effect::from_json(
        r#"{ "parameters": { "push": { "type": "vector" } }, "paths": { "route": {} }, "emitters": [
        { "name": "a", "emission": { "count": 1 }, "lifetime": 9, "launch": { "speed": 2 }, "position": [0, 0, 1],
          "forces": [{ "type": "gravity" }, { "type": "acceleration", "value": "= push" }] },
        { "name": "b", "emission": { "by_host": true }, "lifetime": 9, "launch": { "speed": 1 } },
        { "name": "c", "emission": { "count": 1 }, "lifetime": 2, "forces": [{ "type": "path", "path": "route" }] },
        { "name": "d", "emission": { "count": 1 }, "launch": { "direction": [0, -1, 0], "speed": 4 },
          "colliders": [{ "type": "plane", "offset": -1, "kill": true }], "report": { "collisions": true } }] }"#,
    ).unwrap();
    on_both_with(&z_up(), |player| {
        let id = player.start_as(&effect, [10.0, 20.0, 30.0]);
        player.scene().set_parameter(id, "push", [0, 2, 0]).unwrap();
        assert_eq!(player.scene().parameter(id, "push").unwrap(), [0, 2, 0].into());
        player.scene().set_path(id, "route", &[[0.0; 3], [2.0, 4.0, 6.0]]).unwrap();
        let birth = Birth::from([1.0, 2.0, 3.0]).normal([0.0, 1.0, 0.0]).velocity([0.0, 0.0, 5.0]);
        player.scene().emit(id, "b", &[birth]).unwrap();
        player.play(1.0);
        player.scene().request_census();
        let [a, b, c] = player.particles().try_into().unwrap();
        assert_near(a.position, [10.0, 20.0, 32.0 - 9.81 / 2.0], 1e-3);
        assert_near(a.velocity, [0.0, 2.0, 2.0 - 9.81], 1e-3);
        assert_near(b.position, [1.0, 3.0, 8.0], 1e-3);
        assert_near(c.position, [11.0, 22.0, 33.0], 1e-3);
        let [hit] = player.scene().take_particle_events().events.try_into().unwrap();
        assert_near(hit.position, [10.0, 20.0, 29.0], 1e-3);
        let motes::ParticleEventKind::Collision { normal, .. } = hit.kind else {
            panic!("{hit:?}")
        };
        assert_near(normal, [0.0, 0.0, 1.0], 1e-3);
        let [least, most] = player.scene().census().unwrap().total().bounds.unwrap();
        assert_near(least, b.position, 0.2);
        assert_near(most, c.position, 0.2);
    });
}

#[test]
fn the_host_s_vertices_are_turned_too() {
    on_both_with(&z_up(), |player| {
        let id = player.start(&skinned("surface"));
        player.scene().set_vertices(id, "skin", &SQUARE.map(|[x, _, z]| [x, -z, 7.0])).unwrap();
        player.play(0.1);
        for particle in player.particles() {
            assert_near(particle.velocity, [0.0, 0.0, 1.0], 1e-5);
            assert_near([particle.position[2] - particle.age], [7.0], 1e-4);
        }
    });
}

#[test]
fn a_preset_looks_as_it_does_where_y_is_up() {
    let to_z_up = Mat4::from_cols(glam::Vec4::X, glam::Vec4::Z, glam::Vec4::NEG_Y, glam::Vec4::W);
    let pose =
        Mat4::from_rotation_translation(Quat::from_rotation_z(0.3), Vec3::new(0.2, 0.1, 0.3));
    let picture = |options: &Options, to_host: Mat4| {
        let mut player = on_cpu(options);
        player.start_as(
            &Effect::preset("fire").unwrap(),
            (to_host * pose * to_host.transpose()).to_cols_array(),
        );
        player.play(1.0);
        let mut view = View::look_at([1.0, 1.5, 4.0], [0.0, 1.0, 0.0], 40.0, [64, 64]);
        view.view =
            (Mat4::from_cols_array_2d(&view.view.0) * to_host.transpose()).to_cols_array().into();
        player.render(&view)
    };
    let [y, z] = [picture(&Options::default(), Mat4::IDENTITY), picture(&z_up(), to_z_up)];
    assert!(crate::support::host::lit_pixels(&y) > 100);
    y.pixels().iter().zip(z.pixels()).for_each(|(&y, &z)| assert_near(z, y, 1e-3));
}
