//! Paints egui's meshes. egui-wgpu would tie the library to the version of wgpu that it is on.

use std::collections::HashMap;

use egui::epaint::{ImageDelta, Primitive, Vertex};
use egui::{ClippedPrimitive, ImageData, Rect, TextureId, TexturesDelta, pos2};
use motes::wgpu::{self, util::DeviceExt};

use crate::viewport::PICTURE;

pub struct Painter {
    device: wgpu::Device,
    /// For widgets, and for the scene's picture.
    pipelines: [wgpu::RenderPipeline; 2],
    sampler: wgpu::Sampler,
    textures: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
}

impl Painter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("painter.wgsl"));
        let constants = &[("TARGET_ENCODES", f64::from(u8::from(format.has_srgb_suffix())))];
        let pipeline = |entry_point| {
            let vertices = wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
            };
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("egui"),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(vertices)],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants,
                        ..Default::default()
                    },
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        Self {
            device: device.clone(),
            pipelines: ["widget", "picture"].map(pipeline),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                ..Default::default()
            }),
            textures: HashMap::new(),
        }
    }

    pub fn set_picture(&mut self, picture: &wgpu::Texture) {
        if self.textures.get(&PICTURE).is_none_or(|(known, _)| known != picture) {
            self.keep(PICTURE, picture.clone());
        }
    }

    /// Comes before painting.
    pub fn upload(&mut self, delta: &mut TexturesDelta) {
        for (id, patches) in delta.set.drain() {
            patches.iter().for_each(|patch| self.patch(id, patch));
        }
    }

    /// Comes after it.
    pub fn free(&mut self, delta: &mut TexturesDelta) {
        delta.free.drain().for_each(|id| drop(self.textures.remove(&id)));
    }

    fn pipeline_for(&self, id: TextureId) -> &wgpu::RenderPipeline {
        &self.pipelines[usize::from(id == PICTURE)]
    }

    fn keep(&mut self, id: TextureId, texture: wgpu::Texture) {
        let view = texture.create_view(&Default::default());
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline_for(id).get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(&view),
                },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::Sampler(&self.sampler),
                },
            ],
        });
        self.textures.insert(id, (texture, group));
    }

    fn patch(
        &mut self,
        id: TextureId,
        ImageDelta { image: ImageData::Color(image), pos, .. }: &ImageDelta,
    ) {
        let [width, height] = image.resolution().map(|side| side as u32);
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        if pos.is_none() {
            let texture = self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("egui"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba8Unorm,
                usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                view_formats: &[],
                texture_binding_view_dimension: None,
            });
            self.keep(id, texture);
        }
        let Some((texture, _)) = self.textures.get(&id) else { return };
        let [x, y] = pos.unwrap_or_default().map(|place| place as u32);
        let target = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..texture.as_image_copy()
        };
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        self.device.queue().write_texture(target, image.as_raw(), layout, size);
    }

    /// `scale` is pixels for each of egui's points.
    pub fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        meshes: &[ClippedPrimitive],
        scale: f32,
    ) {
        let whole =
            Rect::from_min_max(pos2(0.0, 0.0), pos2(target.width() as f32, target.height() as f32));
        let to_clip = |vertex: &Vertex| {
            let share = vertex.pos.to_vec2() * scale / whole.size();
            Vertex { pos: pos2(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y), ..*vertex }
        };
        let (mut vertices, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for ClippedPrimitive { clip_rect, primitive } in meshes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let (first, base) = (indices.len() as u32, vertices.len() as u32);
            indices.extend(mesh.indices.iter().map(|index| base + index));
            vertices.extend(mesh.vertices.iter().map(to_clip));
            let clip = Rect::from_min_max(
                (clip_rect.min * scale).round(),
                (clip_rect.max * scale).round(),
            );
            draws.push((mesh.texture_id, clip.intersect(whole), first..indices.len() as u32));
        }

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("egui"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        if indices.is_empty() {
            return;
        }
        let buffer = |contents, usage| {
            self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("egui"),
                contents,
                usage,
            })
        };
        pass.set_vertex_buffer(
            0,
            buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX).slice(..),
        );
        pass.set_index_buffer(
            buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX).slice(..),
            wgpu::IndexFormat::Uint32,
        );
        for (id, clip, range) in draws {
            let Some((_, group)) = self.textures.get(&id).filter(|_| clip.is_positive()) else {
                continue;
            };
            pass.set_pipeline(self.pipeline_for(id));
            pass.set_bind_group(0, group, &[]);
            pass.set_scissor_rect(
                clip.left() as u32,
                clip.top() as u32,
                clip.width() as u32,
                clip.height() as u32,
            );
            pass.draw_indexed(range, 0, 0..1);
        }
    }
}
