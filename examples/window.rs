//! Particles in a winit window, in the same pass as an opaque scene with depth and 4× MSAA:
//! `cargo run --example window`. The lines that embed motes are marked 1 to 4.

use std::sync::Arc;
use std::time::Instant;

use glam::Mat4;
use motes::{Effect, Gpu, InstanceId, Options, Scene, Targets, View, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

/// A floor and a pillar, each a cube of 14 corners in a strip.
const BLOCKS: &str = "
    @group(0) @binding(0) var<uniform> camera: mat4x4f;
    struct Corner { @builtin(position) clip: vec4f, @location(0) place: vec3f }

    @vertex fn place(@builtin(vertex_index) i: u32, @builtin(instance_index) block: u32) -> Corner {
        let unit = vec3f((vec3u(0x287au, 0x02afu, 0x31e3u) >> vec3u(i)) & vec3u(1u)) - 0.5;
        let floor = unit * vec3f(7.0, 0.2, 7.0) - vec3f(0.0, 0.1, 0.0);
        let place = select(floor, (unit + vec3f(0.0, 0.5, 0.0)) * vec3f(0.6, 2.2, 0.6), block == 1u);
        return Corner(camera * vec4f(place, 1.0), place);
    }

    @fragment fn shade(corner: Corner) -> @location(0) vec4f {
        let normal = normalize(cross(dpdx(corner.place), dpdy(corner.place)));
        return vec4f(vec3f(0.05, 0.07, 0.1) * dot(abs(normal), vec3f(0.6, 1.0, 2.0)), 1.0);
    }";

struct Renderer {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Multisampled colour and depth. `None` until the surface has been given the window's size.
    attachments: Option<[wgpu::TextureView; 2]>,
    blocks: wgpu::RenderPipeline,
    camera: wgpu::Buffer,
    camera_group: wgpu::BindGroup,
    scene: Scene<Gpu>,
    fountain: InstanceId,
    last_frame: Instant,
}

impl Renderer {
    async fn new(events: &ActiveEventLoop) -> Result<Self> {
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("motes"))?);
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

        // 1. Describe the pass, and start an effect.
        let targets = Targets::new(config.format).depth(DEPTH).samples(SAMPLES);
        let mut scene = Scene::on_gpu(&device, &targets, &Options::default())?;
        let sparks = scene.load(&Effect::preset("sparks").ok_or("no such preset")?)?;
        let fountain = scene.spawn(sparks, [1.2, 0.0, 0.0])?;

        let (blocks, camera, camera_group) = make_blocks(&device, config.format);
        Ok(Self {
            window,
            surface,
            config,
            device,
            queue,
            attachments: None,
            blocks,
            camera,
            camera_group,
            scene,
            fountain,
            last_frame: Instant::now(),
        })
    }

    fn fit_window(&mut self) -> [wgpu::TextureView; 2] {
        let size = self.window.inner_size();
        let (width, height) = (size.width.max(1), size.height.max(1));
        (self.config.width, self.config.height) = (width, height);
        self.surface.configure(&self.device, &self.config);
        [self.config.format, DEPTH].map(|format| {
            let texture = self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: SAMPLES,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
                // Only wgpu 31 has this field. The `cfg` is motes' own, so drop it in a copy.
                #[cfg(wgpu = "31")]
                texture_binding_view_dimension: None,
            });
            texture.create_view(&Default::default())
        })
    }

    fn draw(&mut self) -> Result<()> {
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let [color, depth] = self.attachments.take().unwrap_or_else(|| self.fit_window());
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            return Ok(());
        };

        // 2. Give commands, and let the frame's time pass.
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let (sin, cos) = (self.scene.status(self.fountain)?.time as f32).sin_cos();
        self.scene.move_to(self.fountain, [1.2 * cos, 0.0, -1.2 * sin])?;
        self.scene.update(elapsed.as_secs_f64())?;

        // 3. Prepare the view, outside any pass.
        let size = [self.config.width, self.config.height];
        let mut view = View::look_at([2.5, 2.5, 7.0], [0.0, 1.4, 0.0], 45.0, size);
        view.encode_srgb = self.config.format == self.config.format.remove_srgb_suffix();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.scene.prepare(&mut encoder, std::slice::from_ref(&view))?;

        let camera =
            Mat4::from_cols_array_2d(&view.projection.0) * Mat4::from_cols_array_2d(&view.view.0);
        self.queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&camera));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: Some(&frame.texture.create_view(&Default::default())),
                ops: clear_to(wgpu::Color::BLACK),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(clear_to(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.blocks);
        pass.set_bind_group(0, &self.camera_group, &[]);
        pass.draw(0..14, 0..2);

        // 4. Draw: mesh particles with the opaque things, and the rest after them.
        self.scene.draw_meshes(&mut pass, 0)?;
        self.scene.draw(&mut pass, 0)?;

        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        self.attachments = Some([color, depth]);
        Ok(())
    }
}

fn clear_to<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Discard }
}

fn make_blocks(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
) -> (wgpu::RenderPipeline, wgpu::Buffer, wgpu::BindGroup) {
    let source = wgpu::ShaderSource::Wgsl(BLOCKS.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        multiview_mask: None,
        cache: None,
    });
    let camera = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size_of::<Mat4>() as u64,
        usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() }],
    });
    (pipeline, camera, group)
}

struct App(Option<Renderer>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Some(pollster::block_on(Renderer::new(events)).expect("a window on a GPU"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(renderer) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => renderer.attachments = None,
            WindowEvent::RedrawRequested => {
                renderer.draw().expect("a frame");
                renderer.window.request_redraw();
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still connected.
        self.0 = None;
    }
}

fn main() -> Result<()> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
