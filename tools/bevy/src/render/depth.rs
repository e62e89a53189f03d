//! Makes cameras' depth readable, and keeps a copy with one sample for particles to collide with.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use motes::wgpu::{self, TextureUsages};

pub(super) fn make_readable(mut cameras: Query<&mut Camera3d>) {
    for mut camera in &mut cameras {
        let usages = TextureUsages::from(camera.depth_texture_usages);
        camera.depth_texture_usages =
            (usages | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC).into();
    }
}

/// Its pipelines, by whether they read several samples.
#[derive(Default)]
pub(super) struct Resolver(HashMap<bool, wgpu::RenderPipeline>);

impl Resolver {
    pub fn resolve(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        depth: &wgpu::Texture,
        resolved: &wgpu::Texture,
    ) {
        let is_multisampled = depth.sample_count() > 1;
        let pipeline = self
            .0
            .entry(is_multisampled)
            .or_insert_with(|| pipeline(device, resolved.format(), is_multisampled));
        let [depth, resolved] = &[depth, resolved].map(|texture| texture.create_view(&default()));
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: is_multisampled.into(),
                resource: wgpu::BindingResource::TextureView(depth),
            }],
        });
        let attachment = wgpu::RenderPassDepthStencilAttachment {
            view: resolved,
            depth_ops: Some(default()),
            stencil_ops: None,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("motes depth"),
            depth_stencil_attachment: Some(attachment),
            ..default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn pipeline(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    is_multisampled: bool,
) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("depth.wgsl"));
    let entry_point = Some(if is_multisampled { "first_sample" } else { "only_sample" });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("motes depth"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: default(),
            targets: &[],
        }),
        primitive: default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: default(),
            bias: default(),
        }),
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}
