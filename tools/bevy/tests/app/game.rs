//! An app that draws to a picture of 64 by 64 pixels, with pipelined rendering. At Z = 0 a pixel is a tenth of a metre.

use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use bevy::app::PluginsState;
use bevy::asset::uuid::Uuid;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::{DirectionalLightShadowMap, PointLightShadowMap};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_motes::{MotesPlugin, ParticleEffect, Particles};

pub const SIDE: u32 = 64;
pub const FRAME: Duration = Duration::from_millis(50);
/// A change takes some frames to be extracted, drawn and read back.
const LATENCY: u32 = 6;

#[derive(Resource, Default)]
struct Picture(Vec<u8>);

pub struct Game {
    app: App,
    pub target: Handle<Image>,
    pub folder: tempfile::TempDir,
}

impl Game {
    pub fn new() -> Self {
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        let plugins = DefaultPlugins
            .set(AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() })
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>();
        // There can be only one logger, and `RUST_LOG` is for looking at one test.
        let plugins = if std::env::var_os("RUST_LOG").is_some() {
            plugins
        } else {
            plugins.disable::<LogPlugin>()
        };
        app.add_plugins((plugins, MotesPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(GlobalAmbientLight::NONE)
            .insert_resource(DirectionalLightShadowMap { size: 256 })
            .insert_resource(PointLightShadowMap { size: 256 })
            .init_resource::<Picture>();
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        let mut image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = Handle::from(Uuid::new_v4());
        app.world_mut().resource_mut::<Assets<Image>>().insert(&target, image).unwrap();
        let keep = |read: On<ReadbackComplete>, mut picture: ResMut<Picture>| {
            picture.0.clone_from(&read.data)
        };
        app.world_mut().spawn(Readback::texture(target.clone())).observe(keep);
        Self { app, target, folder }
    }

    pub fn with_camera() -> (Self, Entity) {
        let mut game = Self::new();
        let camera = game.camera();
        (game, camera)
    }

    /// It looks down -Z from 10 m, and has Bevy's default MSAA and no tone map.
    pub fn camera(&mut self) -> Entity {
        let projection =
            Projection::from(PerspectiveProjection { fov: 2.0 * 0.32f32.atan(), ..default() });
        let target = RenderTarget::from(self.target.clone());
        let plain = (Tonemapping::None, DebandDither::Disabled);
        self.spawn((
            Camera3d::default(),
            target,
            projection,
            plain,
            Transform::from_xyz(0.0, 0.0, 10.0),
        ))
        .id()
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.resource_mut::<Assets<A>>().add(asset)
    }

    /// Returns once it has begun.
    pub fn play(&mut self, effect: ParticleEffect, with: impl Bundle) -> Entity {
        let particles = Particles::new(self.add(effect));
        let entity = self.spawn((particles, with)).id();
        self.until("the effect begins", |game| game.particles(entity).status().is_some());
        entity
    }

    pub fn particles(&mut self, entity: Entity) -> Mut<'_, Particles> {
        self.get_mut(entity).unwrap()
    }

    /// A rectangle across the Z axis.
    pub fn wall(&mut self, at: Vec3, size: Vec2, material: StandardMaterial) -> Entity {
        let parts = (
            Mesh3d(self.add(Rectangle::from_size(size))),
            MeshMaterial3d::<StandardMaterial>(self.add(material)),
        );
        self.spawn((parts, Transform::from_translation(at))).id()
    }

    pub fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.app.update();
            assert_eq!(self.app.should_exit(), None, "Bevy has stopped over an error of wgpu's");
        }
    }

    /// Loading goes on in other threads, so no number of frames is sure to be enough.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        assert!(self.waits_for(&mut holds), "it never happens that {what}");
    }

    fn waits_for(&mut self, holds: &mut dyn FnMut(&mut Self) -> bool) -> bool {
        let (start, mut frames) = (Instant::now(), 0);
        while !holds(self) {
            if start.elapsed() > Duration::from_secs(120) && frames > 100 {
                return false;
            }
            self.frames(1);
            frames += 1;
        }
        true
    }

    /// The linear colour that shows a point at Z = 0.
    pub fn color_at(&self, point: Vec2) -> Vec3 {
        let [x, y] = [32.0 + 10.0 * point.x, 32.0 - 10.0 * point.y].map(|it| it as usize);
        let Some(&[r, g, b, _]) =
            self.resource::<Picture>().0.as_chunks().0.get(y * SIDE as usize + x)
        else {
            return Vec3::NAN;
        };
        Color::srgb_u8(r, g, b).to_linear().to_vec3()
    }

    /// Waits until points along the X axis have these colours, and checks that they keep them.
    #[track_caller]
    pub fn shows<const N: usize>(&mut self, expected: [(f32, [f32; 3]); N]) {
        let seen = |game: &Self| expected.map(|(x, _)| game.color_at(vec2(x, 0.05)));
        let is_right = |game: &Self| {
            seen(game)
                .iter()
                .zip(expected)
                .all(|(seen, (_, color))| seen.abs_diff_eq(color.into(), 0.02))
        };
        self.frames(LATENCY);
        self.waits_for(&mut |game| is_right(game));
        self.frames(LATENCY);
        assert!(is_right(self), "{:?} is not {expected:?}", seen(self));
    }
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

pub fn effect(emitters: &str) -> ParticleEffect {
    ParticleEffect::from_json(&format!(r#"{{ "emitters": [{emitters}] }}"#)).unwrap()
}

/// An emitter of one square that stays where it is born.
pub fn square(position: [f32; 3], size: f32, color: [f32; 4], material: &str) -> String {
    format!(
        r#"{{ "emission": {{ "count": 1 }}, "lifetime": 1e5, "position": {position:?}, "size": {size}, "color": {color:?},
              "material": {{ "mask": "square", {material} }} }}"#
    )
}

pub fn unlit(color: LinearRgba) -> StandardMaterial {
    StandardMaterial { unlit: true, ..Color::from(color).into() }
}

pub const BLACK: [f32; 3] = [0.0; 3];
pub const RED: [f32; 3] = [1.0, 0.0, 0.0];
pub const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
pub const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
