//! A campfire in a host's own scene: `cargo run --example campfire [OUTPUT]`.
//!
//! The smoke is lit and soft. It casts into the host's shadow map and is darkened by it, and the
//! flames and sparks light the host's ground.

use glam::camera::rh::proj::directx::orthographic;
use glam::{Mat4, Vec3};
use motes::effect::Color;
use motes::headless::Device;
use motes::wgpu::util::DeviceExt;
use motes::wgpu::{self, BufferUsages, LoadOp, TextureFormat, TextureUsages};
use motes::{Effect, Error, Fog, Image, Light, Lighting, Options, Rasterizer, Scene, Shadow};
use motes::{Spawn, Targets, View};

const SIZE: [u32; 2] = [1280, 720];
const COLOR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

const EYE: Vec3 = Vec3::new(0.7, 2.3, 6.6);
const TO_SUN: Vec3 = Vec3::new(-0.8, 0.58, -0.15);
const SUN: Vec3 = Vec3::new(0.36, 0.42, 0.56);
const SKY: Vec3 = Vec3::new(0.02, 0.028, 0.055);
const HAZE: Vec3 = Vec3::new(0.008, 0.012, 0.028);
const HAZE_DENSITY: f32 = 0.06;

fn main() -> Result<(), Error> {
    let path = std::env::args().nth(1).unwrap_or("campfire.png".into());
    let device = Device::open()?;
    let (targets, map_targets) = (Targets::new(COLOR).depth(DEPTH), Targets::depth_only(DEPTH));
    let [color, depth, map] = [(COLOR, SIZE), (DEPTH, SIZE), (DEPTH, [1024; 2])]
        .map(|(format, size)| texture(&device, format, size));
    let lights = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("the 64 brightest particles"),
        size: 16 + 64 * 32,
        usage: BufferUsages::STORAGE,
        mapped_at_creation: false,
    });

    let mut scene = Scene::on_gpu(&device, &targets, &Options::default())?;
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/campfire/campfire.json");
    let fire = scene.load(&Effect::open(file)?)?;
    let mut how = Spawn::default();
    how.prewarm = 9.0;
    scene.spawn(fire, how)?;

    // The sun's view has no colour target, so it draws the particles that cast shadows.
    let mut sun = View::look_at((TO_SUN * 15.0).into(), [0.0; 3], 45.0, [map.width(); 2]);
    sun.projection = orthographic(-9.0, 9.0, -9.0, 9.0, 0.0, 30.0).to_cols_array().into();
    sun.targets = scene.add_targets(&map_targets)?;

    let mut camera = View::look_at(EYE.into(), [0.7, 1.4, 0.0], 40.0, SIZE);
    camera.lighting = Lighting::new(SKY.into())
        .with(Light::directional((-TO_SUN).into(), SUN.into()))
        .with(Light::point([0.0, 0.6, 0.0], [1.8, 0.6, 0.12], 5.0));
    camera.lighting.shadow.insert(Shadow::new(0, &sun)).map = Some(map.clone());
    camera.fog = Some(Fog::squared(HAZE.into(), HAZE_DENSITY));
    camera.lights = Some(lights.clone());
    // GL can't read the depth of the pass that is being drawn, so there it takes a second one.
    let is_gl = device.adapter_info().backend == wgpu::Backend::Gl;
    let spare = is_gl.then(|| texture(&device, DEPTH, SIZE));
    camera.depth = spare.clone().or(Some(depth.clone()));
    // The depth isn't drawn until after `prepare`, where the compute rasteriser would read it.
    camera.rasterizer = Rasterizer::Quads;

    let ground = Ground::new(&device, [&sun, &camera], &lights, &map);
    let mut encoder = device.create_command_encoder(&Default::default());
    scene.prepare(&mut encoder, &[sun, camera])?;

    let mut pass = begin(&mut encoder, None, &map, true);
    ground.draw(&mut pass, 0);
    scene.draw(&mut pass, 0)?;
    drop(pass);

    for depth in spare.iter().chain([&depth]) {
        let mut pass = begin(&mut encoder, Some(&color), depth, true);
        ground.draw(&mut pass, 1);
        scene.draw_meshes(&mut pass, 1)?;
    }

    // Soft particles read the depth, so this pass has it read-only.
    scene.draw(&mut begin(&mut encoder, Some(&color), &depth, false), 1)?;

    develop(&device, encoder, &color)?.save(&path)?;
    eprintln!("wrote {path} on {device}");
    Ok(())
}

// The rest is the host's own renderer.

/// A pipeline and its bindings for the sun's view, and for the camera's.
struct Ground([(wgpu::RenderPipeline, wgpu::BindGroup); 2]);

impl Ground {
    fn new(device: &Device, views: [&View; 2], lights: &wgpu::Buffer, map: &wgpu::Texture) -> Self {
        let matrices = views.map(|view| {
            Mat4::from_cols_array_2d(&view.projection.0) * Mat4::from_cols_array_2d(&view.view.0)
        });
        let vectors = [EYE, TO_SUN, SUN, SKY, HAZE].map(|vector| vector.extend(HAZE_DENSITY));
        let world = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &[bytemuck::bytes_of(&matrices), bytemuck::bytes_of(&vectors)].concat(),
            usage: BufferUsages::UNIFORM,
        });
        let map = map.create_view(&Default::default());
        let compare = Some(wgpu::CompareFunction::LessEqual);
        let mag_filter = wgpu::FilterMode::Linear;
        let min_filter = mag_filter;
        let sampler =
            wgpu::SamplerDescriptor { compare, mag_filter, min_filter, ..Default::default() };
        let sampler = device.create_sampler(&sampler);
        let resources = [
            world.as_entire_binding(),
            lights.as_entire_binding(),
            wgpu::BindingResource::TextureView(&map),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
        let module = &device.create_shader_module(wgpu::include_wgsl!("ground.wgsl"));
        let targets = &[Some(COLOR.into())];

        Self([("from_sun", &entries[..1]), ("from_camera", &entries)].map(|(vertex, entries)| {
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: (vertex == "from_camera").then(|| wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: compare,
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
            let layout = &pipeline.get_bind_group_layout(0);
            let bindings = wgpu::BindGroupDescriptor { label: None, layout, entries };
            (pipeline, device.create_bind_group(&bindings))
        }))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, view: usize) {
        let (pipeline, bindings) = &self.0[view];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.draw(0..6 * 10 * 10, 0..25);
    }
}

fn texture(device: &Device, format: TextureFormat, [width, height]: [u32; 2]) -> wgpu::Texture {
    let copy = if format == COLOR { TextureUsages::COPY_SRC } else { TextureUsages::empty() };
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | copy,
        view_formats: &[],
        // Only wgpu 31 has this field. The `cfg` is motes' own, so drop it in a copy.
        #[cfg(wgpu = "31")]
        texture_binding_view_dimension: None,
    })
}

/// An opaque pass clears its attachments and writes depth. Any other only tests it.
fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<&wgpu::Texture>,
    depth: &wgpu::Texture,
    is_opaque: bool,
) -> wgpu::RenderPass<'a> {
    let (store, [r, g, b]) = (wgpu::StoreOp::Store, HAZE.as_dvec3().into());
    let load =
        if is_opaque { LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }) } else { LoadOp::Load };
    let color = color.map(|color| color.create_view(&Default::default()));
    let attachment = |view| {
        let ops = wgpu::Operations { load, store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_ref().map(attachment).as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: is_opaque.then_some(wgpu::Operations { load: LoadOp::Clear(1.0), store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Submits the frame, reads it back and tone-maps it.
fn develop(
    device: &Device,
    mut encoder: wgpu::CommandEncoder,
    color: &wgpu::Texture,
) -> Result<Image, Error> {
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (8 * SIZE[0] * SIZE[1]).into(),
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(8 * SIZE[0]), ..Default::default() };
    let to = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(color.as_image_copy(), to, color.size());
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
    device.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is not lost");

    let bytes = buffer.get_mapped_range(..).expect("it has been mapped");
    let texels: Vec<[half::f16; 4]> = bytemuck::pod_collect_to_vec(&bytes);
    let mut image = Image::new(SIZE, Color::BLACK)?;
    for (pixel, texel) in image.pixels_mut().iter_mut().zip(texels) {
        pixel[..3].copy_from_slice(&texel.map(|light| 1.0 - (-1.4 * light.to_f32()).exp())[..3]);
    }
    Ok(image)
}
