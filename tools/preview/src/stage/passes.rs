//! Render passes, and shaders that cover a whole target.

use motes::wgpu::{self, BindingResource, LoadOp, TextureView};

use super::textures::DEPTH;

/// What a pass does with its depth.
pub enum Depth<'a> {
    None,
    Write(&'a TextureView, LoadOp<f32>),
    Read(&'a TextureView),
}

pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    color: Option<(&TextureView, LoadOp<wgpu::Color>)>,
    depth: Depth,
) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Store;
    let color = color.map(|(view, load)| {
        let ops = wgpu::Operations { load, store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    });
    let depth = match depth {
        Depth::None => None,
        Depth::Write(view, load) => Some((view, Some(wgpu::Operations { load, store }))),
        Depth::Read(view) => Some((view, None)),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: color.as_slice(),
        depth_stencil_attachment: depth.map(|(view, depth_ops)| {
            wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
        }),
        ..Default::default()
    })
}

pub fn module(device: &wgpu::Device, label: &str, source: &str) -> wgpu::ShaderModule {
    let source = [include_str!("../../shaders/cover.wgsl"), source].concat();
    let source = wgpu::ShaderSource::Wgsl(source.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

/// A fragment shader that runs for every pixel.
#[derive(Debug)]
pub struct Cover {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
}

impl Cover {
    /// Without a `target` it writes depth.
    pub fn new(
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        entry: &str,
        target: Option<wgpu::ColorTargetState>,
    ) -> Self {
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            depth_stencil: target.is_none().then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: target.map(Some).as_slice(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { device: device.clone(), pipeline }
    }

    /// `resources` are the shader's bindings from 0 on.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, resources: &[BindingResource]) {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
        let layout = &self.pipeline.get_bind_group_layout(0);
        let bindings = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.device.create_bind_group(&bindings), &[]);
        pass.draw(0..3, 0..1);
    }
}
