//! The window that the game is shown in. `examples/window.rs` explains how motes is embedded.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use motes::{Gpu, Light, Lighting, Options, Scene, Targets, View, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowId};

use crate::Game;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// `None` until the surface has been given the window's size.
    depth: Option<wgpu::TextureView>,
    scene: Scene<Gpu>,
    game: Game,
    last_frame: Instant,
}

impl Screen {
    async fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("ship"))?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&wanted).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let config = surface.get_default_config(&adapter, 1, 1).ok_or("no surface format")?;
        let targets = Targets::new(config.format).depth(DEPTH);
        let mut scene = Scene::on_gpu(&device, &targets, &Options::default())?;
        let game = Game::new(&mut scene)?;
        Ok(Self {
            window,
            surface,
            config,
            device,
            queue,
            depth: None,
            scene,
            game,
            last_frame: Instant::now(),
        })
    }

    fn fit_window(&mut self) -> wgpu::TextureView {
        let size = self.window.inner_size();
        let (width, height) = (size.width.max(1), size.height.max(1));
        (self.config.width, self.config.height) = (width, height);
        self.surface.configure(&self.device, &self.config);
        let depth = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            // Only wgpu 31 has this field. The `cfg` is motes' own, so drop it in a copy.
            #[cfg(wgpu = "31")]
            texture_binding_view_dimension: None,
        });
        depth.create_view(&Default::default())
    }

    fn draw(&mut self) -> Result<(), motes::Error> {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let depth = self.depth.take().unwrap_or_else(|| self.fit_window());
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            return Ok(());
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.game.play(&mut self.scene, elapsed.as_secs_f32().min(0.1))?;

        let mut view = View::look_at(
            [0.0, 5.5, 10.5],
            [0.0; 3],
            45.0,
            [self.config.width, self.config.height],
        );
        view.encode_srgb = self.config.format == self.config.format.remove_srgb_suffix();
        view.lighting =
            Lighting::new([0.04, 0.05, 0.08]).with(Light::directional([0.6, -0.7, -0.4], [1.0; 3]));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.scene.prepare(&mut encoder, &[view])?;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    ..Default::default()
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.scene.draw_meshes(&mut pass, 0)?;
        self.scene.draw(&mut pass, 0)?;
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        self.depth = Some(depth);
        Ok(())
    }
}

#[derive(Default)]
pub struct App(Option<Screen>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Some(pollster::block_on(Screen::new(events)).expect("a window on a GPU"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => screen.depth = None,
            WindowEvent::RedrawRequested => {
                screen.draw().expect("a frame");
                screen.window.request_redraw();
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still connected.
        self.0 = None;
    }
}
