//! A ship with an exhaust, among asteroids that explode. The arrow keys steer it, and the space bar fires.

use bevy::prelude::*;
use bevy_motes::{MotesPlugin, ParticleEffect, Particles};

/// Effects are written in metres. With next to no depth, each is sorted with sprites by its entity's Z.
const TO_PIXELS: Vec3 = Vec3::new(60.0, 60.0, 0.001);

#[derive(Component)]
struct Ship;

#[derive(Component)]
struct Asteroid;

#[derive(Component)]
struct Missile;

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Resource)]
struct Effects {
    exhaust: Handle<ParticleEffect>,
    blast: Handle<ParticleEffect>,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, MotesPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.02, 0.02, 0.06)))
        .add_systems(Startup, setup)
        .add_systems(Update, (steer, fly, collide).chain())
        .run();
}

fn setup(assets: Res<AssetServer>, mut commands: Commands) {
    let effects =
        Effects { exhaust: assets.load("exhaust.json"), blast: assets.load("blast.json") };
    commands.spawn(Camera2d);
    commands.spawn((
        (Ship, Velocity(Vec2::ZERO), Transform::from_xyz(0.0, -200.0, 2.0)),
        Mesh2d(
            assets.add(
                Triangle2d::new(vec2(0.0, 34.0), vec2(-18.0, -14.0), vec2(18.0, -14.0)).into(),
            ),
        ),
        MeshMaterial2d(assets.add(ColorMaterial::from_color(Color::srgb(0.75, 0.8, 0.9)))),
        children![(
            Particles::new(effects.exhaust.clone()),
            Transform::from_xyz(0.0, -12.0, -1.0).with_scale(TO_PIXELS)
        )],
    ));
    for index in -4..=4i8 {
        let place =
            vec3(f32::from(index) * 140.0, 60.0 + f32::from(index * index % 3) * 130.0, 0.0);
        let rock = Sprite::from_color(Color::srgb(0.4, 0.36, 0.33), Vec2::splat(64.0));
        commands.spawn((
            Asteroid,
            rock,
            Transform::from_translation(place).with_rotation(Quat::from_rotation_z(index.into())),
        ));
    }
    commands.insert_resource(effects);
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    ship: Single<(&Transform, &mut Velocity), With<Ship>>,
    effects: Res<Effects>,
    mut commands: Commands,
) {
    let (ship, mut velocity) = ship.into_inner();
    velocity.0.x = 400.0
        * (f32::from(keys.pressed(KeyCode::ArrowRight))
            - f32::from(keys.pressed(KeyCode::ArrowLeft)));
    if keys.just_pressed(KeyCode::Space) {
        let trail = Particles::new(effects.exhaust.clone())
            .with(|it| (it.outlive_entity, it.size) = (true, 0.5));
        commands.spawn((Missile, Velocity(Vec2::Y * 400.0), trail, ship.with_scale(TO_PIXELS)));
    }
}

fn fly(time: Res<Time>, mut flying: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut flying {
        transform.translation += (velocity.0 * time.delta_secs()).extend(0.0);
    }
}

fn collide(
    missiles: Query<(Entity, &Transform), With<Missile>>,
    asteroids: Query<(Entity, &Transform), With<Asteroid>>,
    effects: Res<Effects>,
    mut commands: Commands,
) {
    for (missile, at) in &missiles {
        let hit =
            asteroids.iter().find(|(_, rock)| rock.translation.distance(at.translation) < 60.0);
        if let Some((asteroid, rock)) = hit {
            commands.entity(asteroid).try_despawn();
            commands.spawn((
                Particles::once(effects.blast.clone()),
                Transform::from_translation(rock.translation + Vec3::Z).with_scale(TO_PIXELS),
            ));
        }
        if hit.is_some() || at.translation.y > 600.0 {
            commands.entity(missile).despawn();
        }
    }
}
