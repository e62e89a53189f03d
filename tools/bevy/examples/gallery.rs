//! Every preset, as its `preview` settings show it. The arrow keys step through them.

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_motes::motes::{Effect, EventKind, effect};
use bevy_motes::{EffectEvent, MotesPlugin, ParticleEffect, Particles, Weather};

/// The light that shows a white surface as white, at a camera's default exposure.
const WHITE_LUX: f32 = 1000.0 * std::f32::consts::PI;

#[derive(Resource, Default)]
struct Shown(usize);

#[derive(Component)]
struct Exhibit;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, MotesPlugin::default()))
        .init_resource::<Shown>()
        .add_systems(Update, (choose, show.run_if(resource_changed::<Shown>)).chain())
        .add_observer(replay)
        .run();
}

fn choose(keys: Res<ButtonInput<KeyCode>>, mut shown: ResMut<Shown>) {
    let count = Effect::preset_names().count();
    for (key, step) in [(KeyCode::ArrowRight, 1), (KeyCode::ArrowLeft, count - 1)] {
        if keys.just_pressed(key) {
            shown.0 = (shown.0 + step) % count;
        }
    }
}

fn show(
    shown: Res<Shown>,
    old: Query<Entity, With<Exhibit>>,
    mut window: Single<&mut Window>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let name = Effect::preset_names().nth(shown.0).unwrap();
    let preset = ParticleEffect::preset(name).unwrap();
    let preview = preset.effect.preview.clone();
    window.title = format!("{name} (press the arrow keys)");
    commands.insert_resource(Weather { wind: vector(preview.wind), ..default() });
    commands.spawn((Exhibit, Particles::new(assets.add(preset))));
    commands.spawn((
        Exhibit,
        (Camera3d::default(), Hdr, Bloom::NATURAL, Tonemapping::KhronosPbrNeutral),
        Camera { clear_color: color(preview.background).into(), ..default() },
        Projection::from(PerspectiveProjection {
            fov: (preview.fov as f32).to_radians(),
            ..default()
        }),
        Transform::from_translation(preview.eye.map_or(Vec3::splat(4.0), vector))
            .looking_at(preview.target.map_or(Vec3::ZERO, vector), Vec3::Y),
        AmbientLight { color: color(preview.ambient), brightness: 2200.0, ..default() },
    ));
    commands.spawn((
        Exhibit,
        DirectionalLight {
            color: color(preview.sunlight),
            illuminance: WHITE_LUX,
            shadow_maps_enabled: true,
            ..default()
        },
        Transform::default().looking_to(vector(preview.sun), Vec3::Y),
    ));
    if let Some(ground) = preview.ground {
        commands.spawn((
            Exhibit,
            Mesh3d(assets.add(Circle::new(ground.radius as f32).into())),
            MeshMaterial3d(
                assets.add(StandardMaterial {
                    perceptual_roughness: 1.0,
                    ..color(ground.color).into()
                }),
            ),
            Transform::from_xyz(0.0, ground.height as f32, 0.0).looking_to(Vec3::NEG_Y, Vec3::Z),
        ));
    }
}

fn replay(event: On<EffectEvent>, mut playing: Query<&mut Particles>) {
    if let (EventKind::Finished, Ok(mut particles)) = (event.kind, playing.get_mut(event.entity)) {
        particles.restart();
    }
}

fn vector(numbers: [f64; 3]) -> Vec3 {
    numbers.map(|number| number as f32).into()
}

fn color(effect::Color(channels): effect::Color) -> Color {
    LinearRgba::from_f32_array(channels.map(|channel| channel as f32)).into()
}
