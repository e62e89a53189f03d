//! Bevy's lights, shadows and fog.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster, ShadowFilteringMethod};
use bevy::prelude::*;

use crate::game::*;

const LIT: &str = r#""lit": { "curvature": 0 }"#;

/// At this exposure, π lux show a white surface as white.
fn exposure(factor: f32) -> Exposure {
    Exposure { ev100: -(1.2 * factor).log2() }
}

fn sun(illuminance: f32, direction: Vec3) -> impl Bundle {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 11.0,
        maximum_distance: 20.0,
        ..default()
    };
    (
        DirectionalLight { illuminance, shadow_maps_enabled: true, ..default() },
        cascades.build(),
        Transform::default().looking_to(direction, Vec3::Y),
    )
}

#[test]
fn each_kind_of_light_shines_on_particles_and_walls_shadow_them() {
    let (mut game, camera) = Game::with_camera();
    game.entity_mut(camera).insert(exposure(1.0));
    game.play(effect(&square([0.0; 3], 7.0, [1.0; 4], LIT)), ());
    game.shows([(0.0, BLACK)]);

    // The wall is out of sight, and its shadow falls from X = 1 on.
    let slanting = game.spawn(sun(PI, vec3(-0.6, 0.0, -0.8))).id();
    game.wall(
        vec3(7.5, 0.0, 6.0),
        vec2(4.0, 6.0),
        StandardMaterial { cull_mode: None, ..default() },
    );
    game.shows([(0.0, [0.8; 3]), (2.0, BLACK)]);
    game.entity_mut(camera).insert(exposure(0.5));
    game.shows([(0.0, [0.4; 3])]);
    game.despawn(slanting);

    // At 2 m, these give π lux.
    let (intensity, range) = (16.0 * PI * PI, 100.0);
    let lamp = game
        .spawn((
            PointLight { color: LinearRgba::RED.into(), intensity, range, ..default() },
            Transform::from_xyz(0.0, 0.0, 2.0),
        ))
        .id();
    game.shows([(0.0, [0.5, 0.0, 0.0]), (2.0, [0.5 / 8f32.sqrt(), 0.0, 0.0])]);
    game.despawn(lamp);
    game.spawn((
        SpotLight { intensity, range, inner_angle: 0.3, outer_angle: 0.5, ..default() },
        Transform::from_xyz(0.0, 0.0, 2.0),
    ));
    game.shows([(0.0, [0.5; 3]), (2.0, BLACK)]);
}

#[test]
fn particles_cast_shadows_from_suns_and_lamps() {
    let (mut game, camera) = Game::with_camera();
    game.entity_mut(camera).insert(exposure(1.0));
    game.wall(
        Vec3::ZERO,
        Vec2::splat(8.0),
        StandardMaterial { perceptual_roughness: 0.5, reflectance: 0.0, ..default() },
    );
    let slanting = game.spawn(sun(PI, vec3(-0.6, 0.0, -0.8))).id();
    // It is far out of sight, and before the near plane of each cascade.
    let caster = |size, alpha| {
        effect(&square([0.0; 3], size, [1.0, 1.0, 1.0, alpha], r#""casts_shadows": true"#))
    };
    let cloud = game.play(caster(2.0, 0.5), Transform::from_xyz(31.5, 0.0, 40.0));
    game.shows([(-1.5, [0.8; 3]), (1.5, [0.4; 3])]);
    game.entity_mut(cloud).insert(NotShadowCaster);
    game.shows([(1.5, [0.8; 3])]);
    game.despawn(slanting);

    game.entity_mut(camera).insert(ShadowFilteringMethod::Hardware2x2);
    let lamp = PointLight { intensity: 3e4, range: 100.0, shadow_maps_enabled: true, ..default() };
    game.spawn((lamp, Transform::from_xyz(10.0, 0.0, 10.0)));
    game.play(caster(1.0, 1.0), Transform::from_xyz(5.75, 0.0, 5.0));
    game.shows([(-1.5, [1.0; 3]), (1.5, BLACK)]);
}

#[test]
fn fog_and_the_tone_map_treat_particles_as_they_do_meshes() {
    let (mut game, camera) = Game::with_camera();
    game.wall(vec3(-1.0, 0.0, 0.0), Vec2::splat(1.5), unlit(LinearRgba::RED));
    game.play(effect(&square([1.05, 0.0, 0.0], 1.5, [1.0, 0.0, 0.0, 1.0], "")), ());
    let blue = DistanceFog { color: LinearRgba::BLUE.into(), ..default() };
    game.entity_mut(camera)
        .insert(DistanceFog { falloff: FogFalloff::Linear { start: 5.0, end: 25.0 }, ..blue });
    game.shows([-1.05, 1.05].map(|x| (x, [0.75, 0.0, 0.25])));
    let falloff =
        FogFalloff::Atmospheric { extinction: Vec3::splat(0.1), inscattering: Vec3::splat(0.05) };
    game.entity_mut(camera).insert(DistanceFog { falloff, ..blue });
    let [red, blue] = [(-1f32).exp(), 1.0 - (-0.5f32).exp()];
    game.shows([-1.05, 1.05].map(|x| (x, [red, 0.0, blue])));
    game.entity_mut(camera).insert(bevy::core_pipeline::tonemapping::Tonemapping::Reinhard);
    game.shows([-1.05, 1.05].map(|x| (x, [red / (1.0 + red), 0.0, blue / (1.0 + blue)])));
}

#[test]
fn ambient_light_and_an_environment_map_reach_particles() {
    let (mut game, camera) = Game::with_camera();
    game.entity_mut(camera).insert((exposure(1.0), AmbientLight { brightness: 1.0, ..default() }));
    game.wall(
        vec3(-1.0, 0.0, 0.0),
        Vec2::splat(1.5),
        StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() },
    );
    game.play(effect(&square([1.0, 0.0, 0.0], 1.5, [1.0; 4], LIT)), ());
    game.until("the wall is drawn", |game| game.color_at(Vec2::NEG_X).x > 0.1);
    let of_wall = game.color_at(Vec2::NEG_X).into();
    game.shows([(1.0, of_wall)]);
    let sky = EnvironmentMapLight::solid_color(
        &mut game.resource_mut::<Assets<Image>>(),
        LinearRgba::rgb(0.0, 0.5, 0.25),
    );
    game.entity_mut(camera).remove::<AmbientLight>().insert((
        EnvironmentMapLight { intensity: 1.0, ..sky },
        AmbientLight { brightness: 0.0, ..default() },
    ));
    game.shows([(1.0, [0.0, 0.5, 0.25])]);
}
