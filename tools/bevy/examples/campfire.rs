//! A fire at dusk. Its smoke takes Bevy's lights, shadows and fog, and casts a shadow. T switches between MSAA and TAA.

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::Hdr;
use bevy::core_pipeline::prepass::MotionVectorPrepass;
use bevy::input::common_conditions::input_just_pressed;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::camera::{MipBias, TemporalJitter};
use bevy_motes::{MotesPlugin, ParticleEffect, Particles};

const DUSK: Color = Color::srgb(0.2, 0.24, 0.36);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, MotesPlugin::default()))
        .insert_resource(ClearColor(DUSK))
        .add_systems(Startup, (light_fire, make_camp))
        .add_systems(
            Update,
            (flicker, switch_anti_aliasing.run_if(input_just_pressed(KeyCode::KeyT))),
        )
        .run();
}

fn light_fire(assets: Res<AssetServer>, mut commands: Commands) {
    let preset = |name| {
        Particles::new(assets.add(ParticleEffect::preset(name).unwrap()))
            .with(|it| it.prewarm = 6.0)
    };
    commands.spawn(preset("fire"));
    commands
        .spawn((preset("smoke"), Transform::from_xyz(0.0, 0.7, 0.0).with_scale(Vec3::splat(0.6))));
    commands.spawn((
        PointLight { color: Color::srgb(1.0, 0.55, 0.2), ..default() },
        Transform::from_xyz(0.0, 0.5, 0.2),
    ));
}

fn make_camp(assets: Res<AssetServer>, mut commands: Commands) {
    commands.spawn((
        (Camera3d::default(), Hdr, Bloom::NATURAL),
        Transform::from_xyz(-1.0, 2.6, 7.0).looking_at(Vec3::new(0.6, 1.3, 0.0), Vec3::Y),
        DistanceFog {
            color: DUSK,
            falloff: FogFalloff::ExponentialSquared { density: 0.05 },
            ..default()
        },
        AmbientLight { color: DUSK, brightness: 2500.0, ..default() },
    ));
    commands.spawn((
        DirectionalLight {
            color: Color::srgb(1.0, 0.85, 0.7),
            illuminance: 2200.0,
            shadow_maps_enabled: true,
            ..default()
        },
        Transform::from_xyz(-2.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let rough = |color: Color| {
        MeshMaterial3d(assets.add(StandardMaterial { perceptual_roughness: 1.0, ..color.into() }))
    };
    commands.spawn((
        Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(80.0)).into())),
        rough(Color::srgb(0.45, 0.42, 0.34)),
    ));
    for index in 0..11u8 {
        let way = Quat::from_rotation_y(f32::from(index) * std::f32::consts::TAU / 11.0);
        let (stone, trunk) = (Sphere::new(0.15).into(), Cylinder::new(0.2, 14.0).into());
        commands.spawn((
            Mesh3d(assets.add(stone)),
            rough(Color::srgb(0.4, 0.4, 0.4)),
            Transform::from_translation(way * Vec3::X * 0.7),
        ));
        let far =
            Vec3::new(f32::from(index) * 2.6 - 12.0, 0.0, -4.0 - f32::from(index * 7 % 5) * 3.0);
        commands.spawn((
            Mesh3d(assets.add(trunk)),
            rough(Color::srgb(0.3, 0.22, 0.16)),
            Transform::from_translation(far),
        ));
    }
}

fn flicker(time: Res<Time>, mut light: Single<&mut PointLight>) {
    let seconds = time.elapsed_secs();
    light.intensity = 24_000.0 * (1.0 + 0.15 * (11.0 * seconds).sin() * (4.3 * seconds).sin());
}

fn switch_anti_aliasing(
    camera: Single<(Entity, Has<TemporalAntiAliasing>), With<Camera>>,
    mut commands: Commands,
) {
    match *camera {
        (camera, false) => {
            commands.entity(camera).insert((TemporalAntiAliasing::default(), Msaa::Off))
        }
        (camera, true) => commands
            .entity(camera)
            .remove::<(TemporalAntiAliasing, TemporalJitter, MipBias, MotionVectorPrepass)>()
            .insert(Msaa::Sample4),
    };
}
