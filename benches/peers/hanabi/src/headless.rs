//! Bevy without a window, stepped one finished frame at a time.

use std::time::{Duration, Instant};

use bevy::{
    app::{PluginGroupBuilder, PluginsState},
    camera::RenderTarget,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_asset::RenderAssets,
        renderer::{RenderAdapterInfo, RenderDevice, RenderQueue},
        settings::WgpuSettings,
        texture::GpuImage,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
};
use bevy_hanabi::{EffectAsset, EffectMaterial, HanabiPlugin, ParticleEffect};

use bevy_motes::{MotesPlugin, Particles, motes};

use crate::{picture, workload::Scene};

pub const FRAME_RATE: f32 = 60.0;

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const EYE: Vec3 = Vec3::new(0.0, 0.0, 30.0);
const FOV_DEGREES: f32 = 45.0;

pub struct Headless {
    app: App,
    target: Handle<Image>,
}

impl Headless {
    pub fn new(msaa: Msaa) -> Self {
        let step = Duration::from_secs_f64(1.0 / f64::from(FRAME_RATE));
        let mut app = App::new();
        app.add_plugins((windowless_plugins(), HanabiPlugin, MotesPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(step));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let target = spawn_camera(app.world_mut(), msaa);
        Self { app, target }
    }

    pub fn spawn_hidden(&mut self, scene: Scene) -> Result<(), png::DecodingError> {
        /// Spreads small integers over all 32 bits, so that no two instances look alike.
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;

        let world = self.app.world_mut();
        let handle = world.resource_mut::<Assets<EffectAsset>>().add(scene.effect);
        let image = scene.texture.as_deref().map(picture::load).transpose()?;
        let image = image.map(|image| world.resource_mut::<Assets<Image>>().add(image));
        for (number, position) in (1u32..).zip(scene.positions) {
            let effect = ParticleEffect {
                handle: handle.clone(),
                prng_seed: Some(number.wrapping_mul(GOLDEN_RATIO)),
            };
            let mut entity =
                world.spawn((effect, Transform::from_translation(position), Visibility::Hidden));
            if let Some(image) = &image {
                entity.insert(EffectMaterial { images: vec![image.clone()] });
            }
        }
        Ok(())
    }

    pub fn show_effects(&mut self) {
        let world = self.app.world_mut();
        let mut effects =
            world.query_filtered::<&mut Visibility, Or<(With<ParticleEffect>, With<Particles>)>>();
        for mut visibility in effects.iter_mut(world) {
            *visibility = Visibility::Visible;
        }
    }

    /// Returns when the effect has been compiled, and all its instances have begun.
    pub fn spawn_motes_hidden(
        &mut self,
        effect: motes::Effect,
        positions: Vec<Vec3>,
    ) -> Result<(), &'static str> {
        let world = self.app.world_mut();
        let handle = world.resource_mut::<Assets<bevy_motes::ParticleEffect>>().add(effect);
        let instance = |position| {
            (
                Particles::new(handle.clone()),
                Transform::from_translation(position),
                Visibility::Hidden,
            )
        };
        world.spawn_batch(Vec::from_iter(positions.into_iter().map(instance)));
        let (mut playing, start) = (world.query::<&Particles>(), Instant::now());
        while playing.iter(self.app.world()).any(|particles| particles.status().is_none()) {
            if start.elapsed() > Duration::from_secs(120) {
                return Err("the effect never began");
            }
            self.frame();
        }
        Ok(())
    }

    /// Runs one frame and returns the wall time from its update until the device is idle.
    pub fn frame(&mut self) -> Duration {
        let start = Instant::now();
        self.app.update();
        self.wait_until_idle();
        let elapsed = start.elapsed();
        // Bevy answers a rendering error by asking to exit, and its frames are then empty.
        assert!(self.app.should_exit().is_none(), "Bevy stopped rendering");
        elapsed
    }

    pub fn run_frames(&mut self, count: u32) {
        for _ in 0..count {
            self.frame();
        }
    }

    pub fn wait_until_idle(&self) {
        self.device()
            .poll(wgpu::PollType::wait_indefinitely())
            .expect("the device finishes its work");
    }

    pub fn adapter(&self) -> &wgpu::AdapterInfo {
        self.render_world().resource::<RenderAdapterInfo>()
    }

    pub fn device(&self) -> &wgpu::Device {
        self.render_world().resource::<RenderDevice>().wgpu_device()
    }

    pub fn queue(&self) -> &wgpu::Queue {
        self.render_world().resource::<RenderQueue>()
    }

    pub fn target(&self) -> &wgpu::Texture {
        let images = self.render_world().resource::<RenderAssets<GpuImage>>();
        &images.get(&self.target).expect("a frame has run").texture
    }

    fn render_world(&self) -> &World {
        self.app.sub_app(RenderApp).world()
    }
}

fn windowless_plugins() -> PluginGroupBuilder {
    let without_validation =
        WgpuSettings { instance_flags: wgpu::InstanceFlags::empty(), ..default() };
    DefaultPlugins
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: without_validation.into(),
            // Otherwise Bevy skips the work of any pipeline that is still compiling.
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<bevy::winit::WinitPlugin>()
        // A pipelined frame would still be rendering after its update has returned.
        .disable::<PipelinedRenderingPlugin>()
}

/// Spawns a camera that adds nothing to the particles, and returns the image it draws to.
fn spawn_camera(world: &mut World, msaa: Msaa) -> Handle<Image> {
    let mut image =
        Image::new_target_texture(WIDTH, HEIGHT, wgpu::TextureFormat::Rgba8UnormSrgb, None);
    image.texture_descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
    let target = world.resource_mut::<Assets<Image>>().add(image);
    world.spawn((
        Camera3d::default(),
        Camera { clear_color: Color::BLACK.into(), ..default() },
        Projection::Perspective(PerspectiveProjection {
            fov: FOV_DEGREES.to_radians(),
            ..default()
        }),
        Transform::from_translation(EYE).looking_at(Vec3::ZERO, Vec3::Y),
        RenderTarget::Image(target.clone().into()),
        msaa,
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    target
}
