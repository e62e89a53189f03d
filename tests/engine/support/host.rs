//! A small renderer that embeds motes as a user's would, with textures and passes of its own.

use glam::{Mat4, Vec3};
use motes::effect::Color;
use motes::headless::Device;
use motes::wgpu::{self, TextureFormat, TextureUsages};
use motes::{Effect, Gpu, Image, InstanceId, Options, Scene, Spawn, Targets, View};

use crate::support::{device, effect};

/// A force that does nothing, but makes its emitter take steps instead of moving analytically.
pub const IDLE_FORCE: &str = r#"{ "type": "turbulence", "strength": 0 }"#;

/// One square sprite that stays where it is born.
pub fn square(size: f32, color: [f32; 4], blend: &str) -> Effect {
    effect(&format!(
        r#"{{ "emission": {{ "count": 1 }}, "lifetime": 100, "size": {size}, "color": {color:?},
              "material": {{ "blend": "{blend}", "mask": "square" }} }}"#
    ))
}

/// A dense fountain that is stepped, and quick to compile.
pub fn sparks() -> Effect {
    effect(
        r#"{ "emission": { "rate": 12000 }, "lifetime": [0.6, 1.8], "size": [0.015, 0.04],
             "launch": { "spread": 16, "speed": [4, 10] }, "material": { "blend": "additive" },
             "forces": [{ "type": "gravity" }, { "type": "drag", "rate": [0.4, 1.2] },
                        { "type": "turbulence", "strength": 5, "size": 0.6, "evolve": 2 }] }"#,
    )
}

pub fn lit_pixels(image: &Image) -> usize {
    image.pixels().iter().filter(|pixel| pixel[..3] != [0.0; 3]).count()
}

/// Any error of wgpu's validation panics, and so fails the test.
pub struct Host {
    pub device: Device,
    pub targets: Targets,
    pub scene: Scene<Gpu>,
}

impl Host {
    pub fn new(targets: Targets) -> Self {
        Self::with(targets, &Options::default())
    }

    pub fn with(targets: Targets, options: &Options) -> Self {
        let device = device();
        println!("on {device}");
        let scene = Scene::on_gpu(&device, &targets, options).unwrap();
        Self { device, targets, scene }
    }

    pub fn start(&mut self, effect: &Effect, how: impl Into<Spawn>) -> InstanceId {
        let id = self.scene.load(effect).unwrap();
        self.scene.spawn(id, how).unwrap()
    }

    /// Submits what `record` records, and waits for it.
    pub fn submit(&mut self, record: impl FnOnce(&mut Scene<Gpu>, &mut wgpu::CommandEncoder)) {
        submit(&self.device, |encoder| record(&mut self.scene, encoder));
    }

    pub fn canvas(&self, size: [u32; 2]) -> Canvas {
        Canvas::new(&self.device, &self.targets, size)
    }

    /// Prepares a view, and draws it in one pass with the host's walls.
    pub fn draw(&mut self, canvas: &Canvas, view: &View, walls: &[Wall]) {
        self.submit(|scene, encoder| {
            scene.prepare(encoder, std::slice::from_ref(view)).unwrap();
            let mut pass = canvas.clear(encoder, view.reversed_z);
            walls.iter().for_each(|wall| wall.draw(&mut pass));
            scene.draw(&mut pass, 0).unwrap();
        });
    }

    pub fn render(&mut self, view: &View) -> Image {
        let canvas = self.canvas(view.size);
        self.draw(&canvas, view, &[]);
        canvas.read(0)
    }
}

fn submit(device: &Device, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
    let mut encoder = device.create_command_encoder(&Default::default());
    record(&mut encoder);
    device.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

pub fn flat(
    format: TextureFormat,
    [width, height]: [u32; 2],
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        #[cfg(wgpu = "31")]
        texture_binding_view_dimension: None,
    }
}

pub fn texture(
    device: &Device,
    format: TextureFormat,
    size: [u32; 2],
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::Texture {
    let usage = usage | TextureUsages::RENDER_ATTACHMENT;
    device.create_texture(&wgpu::TextureDescriptor { sample_count, ..flat(format, size, usage) })
}

/// The attachments of a pass.
pub struct Canvas {
    device: Device,
    colors: Vec<Option<wgpu::Texture>>,
    /// Resolved into the first colour.
    multisampled: Option<wgpu::Texture>,
    pub depth: Option<wgpu::Texture>,
}

impl Canvas {
    pub fn new(device: &Device, targets: &Targets, size: [u32; 2]) -> Self {
        let make = |format, samples, usage| texture(device, format, size, samples, usage);
        let formats = [targets.color].into_iter().chain(targets.other_colors.clone());
        let has_msaa = targets.samples > 1;
        let depth_usage =
            if has_msaa { TextureUsages::empty() } else { TextureUsages::TEXTURE_BINDING };
        Self {
            device: device.clone(),
            colors: formats.map(|format| Some(make(format?, 1, TextureUsages::COPY_SRC))).collect(),
            multisampled: has_msaa
                .then(|| make(targets.color.unwrap(), targets.samples, TextureUsages::empty())),
            depth: targets.depth.map(|format| make(format, targets.samples, depth_usage)),
        }
    }

    /// Begins a pass on opaque black, with the farthest depth.
    pub fn clear<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        reversed_z: bool,
    ) -> wgpu::RenderPass<'a> {
        let load = wgpu::LoadOp::Clear(if reversed_z { 0.0 } else { 1.0 });
        let depth = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        self.begin(encoder, wgpu::LoadOp::Clear(wgpu::Color::BLACK), Some(depth))
    }

    /// Begins a pass on what is there, with depth read-only.
    pub fn resume<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        self.begin(encoder, wgpu::LoadOp::Load, None)
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        load: wgpu::LoadOp<wgpu::Color>,
        depth_ops: Option<wgpu::Operations<f32>>,
    ) -> wgpu::RenderPass<'a> {
        let view_of = |texture: &Option<wgpu::Texture>| {
            texture.as_ref().map(|texture| texture.create_view(&Default::default()))
        };
        let colors: Vec<_> = self.colors.iter().map(view_of).collect();
        let (multisampled, depth) = (view_of(&self.multisampled), view_of(&self.depth));
        let attachments: Vec<_> = (colors.iter().map(Option::as_ref))
            .map(|color| {
                Some(wgpu::RenderPassColorAttachment {
                    view: multisampled.as_ref().or(color)?,
                    depth_slice: None,
                    resolve_target: color.filter(|_| multisampled.is_some()),
                    ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
                })
            })
            .collect();
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachments,
            depth_stencil_attachment: depth.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
            }),
            ..Default::default()
        })
    }

    pub fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, copy: &wgpu::Texture) {
        let color = self.colors[0].as_ref().unwrap();
        encoder.copy_texture_to_texture(color.as_image_copy(), copy.as_image_copy(), color.size());
    }

    /// A colour attachment's values as they are stored, not decoded from sRGB, in RGBA order.
    pub fn read(&self, attachment: usize) -> Image {
        let texture = self.colors[attachment].as_ref().unwrap();
        let texel_bytes = texture.format().block_copy_size(None).unwrap();
        let stride = (texture.width() * texel_bytes).next_multiple_of(256);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (stride * texture.height()).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        submit(&self.device, |encoder| {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        });

        let bytes = buffer.get_mapped_range(..);
        #[cfg(not(wgpu = "29"))]
        let bytes = bytes.unwrap();
        let texels = bytes
            .chunks(stride as usize)
            .flat_map(|row| row.chunks(texel_bytes as usize).take(texture.width() as usize));
        let mut image = Image::new([texture.width(), texture.height()], Color::BLACK).unwrap();
        for (pixel, texel) in image.pixels_mut().iter_mut().zip(texels) {
            *pixel = decode(texture.format(), texel);
        }
        image
    }
}

fn decode(format: TextureFormat, texel: &[u8]) -> [f32; 4] {
    let byte = |at: usize| f32::from(texel[at]) / 255.0;
    let half = |at: usize| half::f16::from_le_bytes([texel[at], texel[at + 1]]).to_f32();
    match format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm => [0, 1, 2, 3].map(byte),
        TextureFormat::Bgra8Unorm => [2, 1, 0, 3].map(byte),
        TextureFormat::Rgba16Float => [0, 2, 4, 6].map(half),
        TextureFormat::Rg16Float => [half(0), half(2), 0.0, 1.0],
        TextureFormat::R8Unorm => [byte(0), 0.0, 0.0, 1.0],
        other => panic!("the tests don't read {other:?}"),
    }
}

/// A rectangle of the host's own, across the world's Z axis. It writes depth if it is opaque.
pub struct Wall(wgpu::RenderPipeline);

impl Wall {
    /// From `corner` it reaches far towards +X and +Y.
    pub fn new(host: &Host, view: &View, corner: [f32; 3], color: [f32; 4]) -> Self {
        let to_clip =
            Mat4::from_cols_array_2d(&view.projection.0) * Mat4::from_cols_array_2d(&view.view.0);
        let wgsl = |[x, y, z, w]: [f32; 4]| format!("vec4f({x:?}, {y:?}, {z:?}, {w:?})");
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y]
            .map(|side| wgsl((to_clip * (Vec3::from(corner) + side * 256.0).extend(1.0)).into()));
        let source = format!(
            "@vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
                var corners = array({});
                return corners[index];
            }}
            @fragment fn shade() -> @location(0) vec4f {{ return {}; }}",
            corners.join(", "),
            wgsl(color),
        );
        let module = &host.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let compare = match view.reversed_z {
            true => wgpu::CompareFunction::Greater,
            false => wgpu::CompareFunction::Less,
        };
        let Targets { color: format, depth, samples, .. } = host.targets;
        Self(host.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
                targets: &[Some(wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                    ..format.unwrap().into()
                })],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(color[3] == 1.0),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        }))
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.0);
        pass.draw(0..4, 0..1);
    }
}
