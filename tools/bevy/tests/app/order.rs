//! Particles among Bevy's own things.

use bevy::camera::RenderTarget;
use bevy::prelude::*;

use crate::game::*;

#[test]
fn walls_hide_and_soften_particles_and_panes_sort_with_them() {
    let (mut game, camera) = Game::with_camera();
    let red = |x, z, material| square([x, 0.0, z], 1.0, [1.0, 0.0, 0.0, 1.0], material);
    game.wall(vec3(-2.0, 0.0, 0.0), vec2(2.4, 6.0), unlit(LinearRgba::BLUE));
    game.play(effect(&[red(-2.5, -0.2, ""), red(-1.5, 0.25, r#""soft": 1"#)].join(",")), ());
    game.shows([(-2.5, BLUE), (-1.5, [0.25, 0.0, 0.75])]);

    for z in [-0.2, 0.2] {
        game.wall(vec3(1.5, 0.0, z), vec2(3.4, 6.0), unlit(LinearRgba::GREEN.with_alpha(0.5)));
    }
    game.play(effect(&[red(0.5, 0.4, ""), red(1.5, 0.0, ""), red(2.6, -0.4, "")].join(",")), ());
    let sorted = [
        (-2.5, BLUE),
        (-1.5, [0.25, 0.0, 0.75]),
        (0.5, RED),
        (1.5, [0.5, 0.5, 0.0]),
        (2.5, [0.25, 0.75, 0.0]),
    ];
    game.shows(sorted);
    game.entity_mut(camera).insert(Msaa::Off);
    game.shows(sorted);
}

#[test]
fn mesh_particles_hide_panes_and_refraction_takes_the_picture() {
    let (mut game, _) = Game::with_camera();
    game.wall(vec3(0.0, 0.0, -3.0), Vec2::splat(20.0), unlit(LinearRgba::WHITE));
    game.wall(vec3(-2.0, 0.0, -1.0), vec2(3.0, 6.0), unlit(LinearRgba::GREEN.with_alpha(0.5)));
    let quad = r#"{ "emission": { "count": 1 }, "lifetime": 1e5, "position": [-1, 0, 0], "size": 1, "color": [1, 0, 0, 1],
                    "mesh": { "shape": { "type": "quad" } } }"#;
    let lens = square([1.5, 0.0, 0.0], 1.0, [0.5, 0.25, 1.0, 1.0], r#""refraction": {}"#);
    game.play(effect(&format!("{quad}, {lens}")), ());
    game.shows([(-2.5, [0.5, 1.0, 0.5]), (-1.0, RED), (1.5, [0.5, 0.25, 1.0])]);
}

#[test]
fn in_2d_an_effect_goes_between_sprites_by_its_z() {
    let mut game = Game::new();
    let target = RenderTarget::from(game.target.clone());
    game.spawn((Camera2d, target));
    game.spawn((
        Sprite::from_color(LinearRgba::BLUE, Vec2::splat(64.0)),
        Transform::from_xyz(0.0, 0.0, 1.0),
    ));
    game.spawn((
        Sprite::from_color(LinearRgba::GREEN, Vec2::splat(20.0)),
        Transform::from_xyz(10.0, 0.0, 3.0),
    ));
    let flat = Transform::from_xyz(0.0, 0.0, 2.0).with_scale(vec3(10.0, 10.0, 0.001));
    game.play(effect(&square([0.0, 0.0, -5.0], 4.0, [1.0, 0.0, 0.0, 1.0], "")), flat);
    game.shows([(-2.5, BLUE), (-1.0, RED), (1.0, GREEN)]);
}
