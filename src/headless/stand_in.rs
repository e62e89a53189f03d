//! What a host's renderer would do around the particles, from a backdrop's pixels.

use wgpu::{TextureFormat, TextureUsages};

use super::offscreen::{read_start_of, run};
use crate::Error;
use crate::gpu::shaders::Module;
use crate::gpu::{Binding, Layout, buffer_with, texture};

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// A picture is painted in bands of rows, since a large one doesn't fit a binding.
const BAND_PIXELS: u32 = 1 << 18;

#[derive(Debug)]
pub(super) struct StandIn {
    device: wgpu::Device,
    /// With colour, and without.
    painters: [wgpu::RenderPipeline; 2],
    reader: wgpu::ComputePipeline,
}

impl StandIn {
    pub fn new(device: &wgpu::Device, format: TextureFormat) -> Self {
        let source = wgpu::ShaderSource::Wgsl(Module::Backdrop.source(None).into());
        let label = Some("motes backdrop");
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let painter = |entry, targets: &[Option<wgpu::ColorTargetState>]| {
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
        let bindings = &[Binding::Write, Binding::Texture];
        let layout = Layout::new(device, "motes read depth", wgpu::ShaderStages::COMPUTE, bindings);
        let reader = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout.pipeline),
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let painters = [painter("paint", &[Some(format.into())]), painter("paint_depth", &[])];
        Self { device: device.clone(), painters, reader }
    }

    pub fn depth_texture(&self, size: [u32; 2]) -> wgpu::Texture {
        texture(
            &self.device,
            "motes depth",
            size,
            DEPTH_FORMAT,
            TextureUsages::RENDER_ATTACHMENT,
            1,
        )
    }

    /// Fills a depth texture, and a colour texture if there is one.
    pub fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        color: Option<(&wgpu::Texture, &[[f32; 4]])>,
        (depth, depths): (&wgpu::Texture, &[f32]),
    ) {
        let painter = &self.painters[usize::from(color.is_none())];
        let mut pass = begin_pass(encoder, color.map(|(texture, _)| texture), Some(depth));
        pass.set_pipeline(painter);
        let (width, band_rows) = (depth.width(), BAND_PIXELS / depth.width());
        for top in (0..depth.height()).step_by(band_rows as usize) {
            let rows = band_rows.min(depth.height() - top);
            let band = (top * width) as usize..((top + rows) * width) as usize;
            let pixels = color.map_or(&[[0.0; 4]][..], |(_, pixels)| &pixels[band.clone()]);
            let picture =
                [bytemuck::bytes_of(&[width, top, 0, 0]), bytemuck::cast_slice(pixels)].concat();
            let buffers =
                [&picture, bytemuck::cast_slice(&depths[band])].map(|bytes| self.storage(bytes));
            let resources = buffers.each_ref().map(wgpu::Buffer::as_entire_binding);
            pass.set_bind_group(0, &self.bind(painter.get_bind_group_layout(0), resources), &[]);
            pass.set_scissor_rect(0, top, width, rows);
            pass.draw(0..3, 0..1);
        }
    }

    pub fn read_depth(&self, depth: &wgpu::Texture) -> Result<Vec<f32>, Error> {
        let count = depth.width() as usize * depth.height() as usize;
        let copy = run(&self.device, |encoder| {
            let (copy, view) =
                (self.storage(&vec![0; 4 * count]), depth.create_view(&Default::default()));
            let resources = [copy.as_entire_binding(), wgpu::BindingResource::TextureView(&view)];
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.reader);
            pass.set_bind_group(
                0,
                &self.bind(self.reader.get_bind_group_layout(0), resources),
                &[],
            );
            pass.dispatch_workgroups(depth.width().div_ceil(8), depth.height().div_ceil(8), 1);
            Ok(copy)
        })?;
        read_start_of(&self.device, &copy, count)
    }

    pub fn storage(&self, contents: &[u8]) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        buffer_with(&self.device, "motes backdrop", usage, contents)
    }

    fn bind(
        &self,
        layout: wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; 2],
    ) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        })
    }
}

/// A pass that goes on with what its attachments hold.
pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<&wgpu::Texture>,
    depth: Option<&wgpu::Texture>,
) -> wgpu::RenderPass<'a> {
    let [color, depth] =
        [color, depth].map(|texture| texture.map(|it| it.create_view(&Default::default())));
    let store = wgpu::StoreOp::Store;
    let attachment = |view| {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("motes backdrop"),
        color_attachments: &color.iter().map(attachment).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.as_ref().map(|view| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Load, store }),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    })
}
