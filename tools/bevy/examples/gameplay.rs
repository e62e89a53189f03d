//! A game in control. Click to strike sparks from the floor, which bounce off what the camera sees and ring the bell.
//! Up and down stoke the torch, the space bar puts it out, and S slows time.

use bevy::camera::Hdr;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_motes::motes::Birth;
use bevy_motes::{MotesPlugin, ParticleEffect, ParticleEvent, Particles};

const BELL: Vec3 = Vec3::new(1.0, 0.7, 0.0);
const BELL_RADIUS: f32 = 0.7;

#[derive(Component)]
struct Torch {
    heat: f32,
}

#[derive(Component)]
struct Chips;

/// How hard it was struck lately.
#[derive(Component)]
struct Bell(f32);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, MotesPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.05, 0.06, 0.09)))
        .add_systems(Startup, setup)
        .add_systems(Update, (carry_torch, strike, shine, slow_time))
        .run();
}

fn setup(assets: Res<AssetServer>, mut commands: Commands) {
    let grey =
        || MeshMaterial3d(assets.add(StandardMaterial::from_color(Color::srgb(0.4, 0.4, 0.42))));
    commands.spawn((
        Camera3d::default(),
        Hdr,
        Bloom::NATURAL,
        Transform::from_xyz(0.0, 3.0, 7.0).looking_at(Vec3::Y * 0.6, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 500.0, ..default() },
        Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(6.0)).into())), grey()));
    commands.spawn((
        Bell(0.0),
        Mesh3d(assets.add(Sphere::new(BELL_RADIUS).into())),
        grey(),
        Transform::from_translation(BELL),
    ));
    commands.spawn((
        Torch { heat: 1.0 },
        Particles::new(assets.add(ParticleEffect::preset("fire").unwrap())),
    ));
    commands.spawn((Chips, Particles::new(assets.load("chips.json")))).observe(ring);
}

fn carry_torch(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    torch: Single<(&mut Torch, &mut Particles, &mut Transform)>,
) {
    let (mut torch, mut particles, mut transform) = torch.into_inner();
    let stoking =
        f32::from(keys.pressed(KeyCode::ArrowUp)) - f32::from(keys.pressed(KeyCode::ArrowDown));
    torch.heat = (torch.heat + 2.0 * stoking * time.delta_secs()).clamp(0.0, 4.0);
    particles.set("heat", torch.heat);
    particles.emitting ^= keys.just_pressed(KeyCode::Space);
    transform.translation = vec3(-2.0, 0.0, (0.3 * time.elapsed_secs()).sin());
}

fn strike(
    buttons: Res<ButtonInput<MouseButton>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    mut chips: Single<&mut Particles, With<Chips>>,
    time: Res<Time>,
) {
    let cursor = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left));
    let ray = cursor.and_then(|cursor| camera.0.viewport_to_world(camera.1, cursor).ok());
    if let Some(point) = ray
        .and_then(|ray| ray.plane_intersection_point(Vec3::Y * 0.05, InfinitePlane3d::new(Vec3::Y)))
    {
        chips.set("glow", Color::hsl(20.0 * time.elapsed_secs() % 360.0, 1.0, 0.6));
        chips.emit(
            "chips",
            [Birth::from(point.to_array())
                .normal(((BELL - point).normalize_or_zero() + Vec3::Y).into())],
        );
    }
}

fn ring(event: On<ParticleEvent>, mut bell: Single<&mut Bell>) {
    if event.position.y > 0.1 && event.position.distance(BELL) < BELL_RADIUS + 0.1 {
        bell.0 += 0.01 * event.velocity.length();
    }
}

fn shine(
    time: Res<Time>,
    bell: Single<(&mut Bell, &MeshMaterial3d<StandardMaterial>)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (mut bell, material) = bell.into_inner();
    bell.0 *= (-2.0 * time.delta_secs()).exp();
    if let Some(mut material) = materials.get_mut(material) {
        material.emissive = LinearRgba::rgb(1.0, 0.6, 0.1) * bell.0;
    }
}

fn slow_time(keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<Time<Virtual>>) {
    time.set_relative_speed(if keys.pressed(KeyCode::KeyS) { 0.1 } else { 1.0 });
}
