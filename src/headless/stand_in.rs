//! Stands in for a host's renderer, by filling its textures with a backdrop's pixels.

use bytemuck::cast_slice;
use wgpu::{BindGroup, BindGroupLayout, BindingResource, TextureFormat, TextureUsages};

use super::Device;
use super::canvas::begin_pass;
use super::offscreen::{read_start_of, run};
use crate::gpu::{buffer_with, texture};
use crate::{Error, Lighting};

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// A picture is filled in bands of rows, since a large one doesn't fit a binding.
const BAND_PIXELS: u32 = 1 << 18;

/// The size of a texture that has all the shadow maps, one below the other.
pub(super) fn atlas_size(lighting: &Lighting) -> [u32; 2] {
    lighting.shadows().fold([0, 0], |[width, height], it| {
        [width.max(it.size[0]), height.saturating_add(it.size[1])]
    })
}

#[derive(Debug)]
pub(super) struct StandIn {
    device: Device,
    /// The first pipeline writes colour and depth, and the second only depth.
    fillers: [wgpu::RenderPipeline; 2],
    reader: wgpu::ComputePipeline,
}

impl StandIn {
    pub fn new(device: &Device, format: TextureFormat) -> Self {
        let source = wgpu::ShaderSource::Wgsl(include_str!("stand_in.wgsl").into());
        let label = Some("motes backdrop");
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let pipeline = |entry, targets: &[Option<wgpu::ColorTargetState>]| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Always),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let reader = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let fillers = [pipeline("paint", &[Some(format.into())]), pipeline("paint_depth", &[])];
        Self { device: device.clone(), fillers, reader }
    }

    pub fn depth_texture(&self, size: [u32; 2]) -> wgpu::Texture {
        let usage = TextureUsages::RENDER_ATTACHMENT;
        texture(&self.device, "motes depth", size, DEPTH_FORMAT, usage, 1)
    }

    /// Fills a depth texture, and a colour texture if there is one.
    pub fn fill(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        color: Option<(&wgpu::Texture, &[[f32; 4]])>,
        (depth, depths): (&wgpu::Texture, &[f32]),
    ) {
        let pipeline = &self.fillers[usize::from(color.is_none())];
        let target = color.map(|(texture, _)| (texture, wgpu::LoadOp::Load));
        let mut pass = begin_pass(encoder, target, Some((depth, wgpu::LoadOp::Load)));
        pass.set_pipeline(pipeline);
        let (width, band_rows) = (depth.width(), BAND_PIXELS / depth.width());
        for top in (0..depth.height()).step_by(band_rows as usize) {
            let rows = band_rows.min(depth.height() - top);
            let band = (top * width) as usize..((top + rows) * width) as usize;
            let pixels = color.map_or(&[[0.0; 4]][..], |(_, pixels)| &pixels[band.clone()]);
            let header = [width, top, 0, 0];
            let picture = [cast_slice::<u32, u8>(&header), cast_slice(pixels)].concat();
            let buffers = [self.storage(&picture), self.storage(cast_slice(&depths[band]))];
            let resources = buffers.each_ref().map(wgpu::Buffer::as_entire_binding);
            pass.set_bind_group(0, &self.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
            pass.set_scissor_rect(0, top, width, rows);
            pass.draw(0..3, 0..1);
        }
    }

    /// Replaces the shadows' maps with an atlas that has these depths.
    pub fn give_maps(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        lighting: &mut Lighting,
        depths: Option<&[f32]>,
    ) {
        let size = atlas_size(lighting);
        let map = depths.map(|depths| {
            let (mut depths, mut atlas) = (depths.iter(), Vec::new());
            for [width, _] in
                lighting.shadows().flat_map(|it| std::iter::repeat_n(it.size, it.size[1] as usize))
            {
                atlas.extend(depths.by_ref().take(width as usize));
                atlas.resize(atlas.len() + (size[0] - width) as usize, 0.0);
            }
            let map = self.depth_texture(size);
            self.fill(encoder, None, (&map, &atlas));
            map
        });
        let mut top = 0u32;
        for shadow in lighting.shadows_mut() {
            (shadow.map, shadow.origin, shadow.layer) = (map.clone(), [0, top], 0);
            top = top.saturating_add(shadow.size[1]);
        }
    }

    pub async fn read_depth(&self, depth: &wgpu::Texture) -> Result<Vec<f32>, Error> {
        let count = depth.width() as usize * depth.height() as usize;
        let copy = run(&self.device, |encoder| {
            let copy = self.storage(&vec![0; 4 * count]);
            let view = depth.create_view(&Default::default());
            let resources = [copy.as_entire_binding(), BindingResource::TextureView(&view)];
            let group = self.bind(&self.reader.get_bind_group_layout(0), resources);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.reader);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(depth.width().div_ceil(8), depth.height().div_ceil(8), 1);
            Ok(copy)
        })?;
        read_start_of(&self.device, &copy, count).await
    }

    pub fn storage(&self, contents: &[u8]) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        buffer_with(&self.device, "motes backdrop", usage, contents)
    }

    fn bind(&self, layout: &BindGroupLayout, resources: [BindingResource; 2]) -> BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries = &resources.into_iter().zip(0..).map(entry).collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }
}
