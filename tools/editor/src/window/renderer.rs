//! The device, the scene on it, and the surface that all ends up on.

use std::sync::Arc;

use egui::{ClippedPrimitive, TexturesDelta};
use motes::{Gpu, Matrix, Options, Scene, wgpu};
use motes_preview::Stage;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::failure;
use super::painter::Painter;
use super::stopwatch::Stopwatch;
use crate::Error;
use crate::app::{App, Shot};

const STAGES: [&str; 3] = ["simulate", "sort", "draw"];

/// A long seek takes this many steps a frame, so that the window stays alive.
const CATCH_UP_STEPS: u32 = 120;

pub struct Renderer {
    pub scene: Scene<Gpu>,
    stage: Stage,
    painter: Painter,
    stopwatch: Stopwatch,
    /// What the picture shows, so that a paused scene isn't drawn again for every move of the pointer.
    drawn: Option<(u64, [Matrix; 2], [u32; 2])>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Renderer {
    pub fn new(events: &ActiveEventLoop, window: &Arc<Window>) -> Result<Self, Error> {
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone()).map_err(failure)?;
        let adapter = adapter_for(&instance, &surface)?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(failure)?;

        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| failure("it has no format"))?;
        // egui's colours are made to be blended as they are encoded.
        let plain = config.format.remove_srgb_suffix();
        if surface.get_capabilities(&adapter).formats.contains(&plain) {
            config.format = plain;
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let mut options = Options::default();
        (options.sleep, options.catch_up_steps) = (false, Some(CATCH_UP_STEPS));
        Ok(Self {
            scene: Scene::on_gpu(&device, &Stage::targets().reversed_z(false), &options)?,
            stage: Stage::new(&device),
            painter: Painter::new(&device, config.format),
            // A software adapter's timestamps don't wait for its rasteriser's threads.
            stopwatch: Stopwatch::new(
                &device,
                adapter.get_info().device_type != wgpu::DeviceType::Cpu,
            ),
            drawn: None,
            surface,
            config,
            is_configured: false,
            device,
            queue,
        })
    }

    pub fn largest_texture(&self) -> usize {
        self.device.limits().max_texture_dimension_2d as usize
    }

    pub fn draw_scene(&mut self, app: &mut App) {
        let Shot { view, preview, revision } = app.shot();
        let shown = Some((revision, [view.view, view.projection], view.size));
        if std::mem::replace(&mut self.drawn, shown) == shown {
            // A census arrives during a poll.
            return drop(self.device.poll(wgpu::PollType::Poll));
        }
        let Self { scene, stage, painter, .. } = self;
        let times = self.stopwatch.submit(STAGES.len(), |index, encoder| match index {
            0 => scene.prepare(encoder, &[]),
            // The last picture stays until a seek is over.
            _ if app.is_catching_up(scene) => Ok(()),
            1 => stage.prepare(encoder, scene, view.clone(), preview),
            _ => stage.draw(encoder, scene).map(|picture| painter.set_picture(picture)),
        });
        match times {
            Ok(Some(times)) => app.stage_times = STAGES.into_iter().zip(times).collect(),
            Ok(None) => {}
            Err(error) => app.report(Err(error)),
        }
    }

    pub fn present(
        &mut self,
        window: &Window,
        textures: &mut TexturesDelta,
        meshes: &[ClippedPrimitive],
        scale: f32,
    ) {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        self.painter.upload(textures);
        let most = self.largest_texture() as u32;
        let size = <[u32; 2]>::from(window.inner_size()).map(|side| side.clamp(1, most));
        if !self.is_configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.device, &self.config);
        }
        let current = self.surface.get_current_texture();
        self.is_configured = matches!(current, Success(_));
        if let Success(frame) | Suboptimal(frame) = current {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.painter.paint(&mut encoder, &frame.texture, meshes, scale);
            self.queue.submit([encoder.finish()]);
            window.pre_present_notify();
            self.queue.present(frame);
        }
        self.painter.free(textures);
    }
}

fn adapter_for(instance: &wgpu::Instance, surface: &wgpu::Surface) -> Result<wgpu::Adapter, Error> {
    // wgpu's own helper for this variable panics when no name matches.
    if let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME") {
        let is_wanted =
            |it: &wgpu::Adapter| it.get_info().name.to_lowercase().contains(&wanted.to_lowercase());
        let mut adapters =
            pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())).into_iter();
        let found = adapters.find(|it| is_wanted(it) && it.is_surface_supported(surface));
        return found.ok_or_else(|| failure(format!("no adapter's name contains `{wanted}`")));
    }
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env()
            .unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: Some(surface),
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options))
        .map_err(|_| failure("no GPU adapter can draw to it"))
}
