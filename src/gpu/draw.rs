//! The draws that go into the host's pass, and the one pass of our own for half resolution.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::bindings::{Layout, Resource, depth_resources};
use super::pipelines::{Pipeline, PipelineKey};
use super::store::Store;
use super::view::CheckedView;
use super::{Context, PreparedView};
use crate::compile::Layer;
use crate::scene::{DrawList, Group};
use crate::shared::*;
use crate::{Side, Targets};

/// The two triangles of a rectangle, then the four that make it an octagon. The first two overlap
/// in a twisted ribbon segment, so they are in the order that a quad has them.
const OCTAGON: [[u16; 3]; 6] = [[0, 4, 6], [0, 2, 4], [0, 1, 2], [2, 3, 4], [4, 5, 6], [6, 7, 0]];

pub(super) struct DrawPass {
    /// The index buffers for quads and for octagons.
    indices: [wgpu::Buffer; 2],
    /// Tests count the draws. It is atomic because several threads may draw at once.
    pub draws: AtomicU64,
}

/// One draw, ready to be recorded.
pub(super) struct Call {
    stage: Stage,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    geometry: Geometry,
    layout: Arc<Layout>,
    group: u32,
    /// Whether it goes with the nearest slice, if it is in no sliced group.
    is_on_top: bool,
}

/// Which pass a draw is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Opaque,
    Halved,
    Transparent,
    Motion,
}

#[derive(Clone, Copy, PartialEq)]
enum Geometry {
    Quads,
    Octagons,
    Mesh,
    /// An overlay of so many vertices.
    Overlay(u32),
    /// One over the viewport that is drawn on either side of a split.
    Floor,
}

impl DrawPass {
    pub fn new(context: &Context) -> Self {
        let indices = |corners: u16, triangles: &[[u16; 3]]| {
            let of_quad =
                |quad| triangles.as_flattened().iter().map(move |corner| corners * quad + corner);
            let indices: Vec<_> = (0..QUADS_PER_INSTANCE as u16).flat_map(of_quad).collect();
            context.ledger.bytes.fetch_add(size_of_val(&indices[..]) as u64, Relaxed);
            let content = bytemuck::cast_slice(&indices);
            super::buffer_with(&context.device, "motes indices", wgpu::BufferUsages::INDEX, content)
        };
        Self {
            indices: [indices(4, &[[0, 1, 2], [2, 1, 3]]), indices(8, &OCTAGON)],
            draws: AtomicU64::new(0),
        }
    }

    /// Works out a view's draws, and uploads what the host knows of their arguments.
    pub fn plan(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        (store, list): (&Store, &DrawList),
        view: &CheckedView,
        prepared: &mut PreparedView,
    ) -> Result<(), String> {
        prepared.calls.clear();
        let keys: Vec<_> = list.groups.iter().map(|group| key_of(group, view)).collect();
        let draw = |(group, &key): (&Group, _)| {
            let triangles = if geometry_of(group, key, view) == Geometry::Octagons { 6 } else { 2 };
            let of_quads = (3 * triangles, QUADS_PER_INSTANCE);
            let (corners, run) = group.model.map_or(of_quads, |(_, corners)| (corners, 1));
            Draw { corners, run, ..Draw::default() }
        };
        // The one after the groups' stays empty, for a view that has no lights.
        let mut draws: Vec<_> =
            list.groups.iter().zip(&keys).map(draw).chain([Draw::default()]).collect();
        let of_slices = prepared.groups + 1..prepared.groups + 1 + prepared.sliced_draws();
        if let Some(group) = prepared.sliced_group {
            draws.resize(of_slices.end as usize, draws[group as usize]);
        }
        context.upload(encoder, &mut prepared.draws, &draws);
        let draw_uniforms = (0..prepared.groups)
            .flat_map(|group| [0.0, -1.0, 1.0].map(|side| DrawUniforms { side, group }))
            .chain(of_slices.map(|group| DrawUniforms { side: 0.0, group }));
        context.upload_uniforms(encoder, &mut prepared.draw_uniforms, draw_uniforms);

        let mut calls = Vec::new();
        for ((group, key), index) in list.groups.iter().zip(keys).zip(0..) {
            let layer = group.draw_key.layer;
            let is_last_of_layer =
                list.groups.get(index as usize + 1).is_none_or(|next| next.draw_key.layer != layer);
            let overlay = match layer {
                _ if group.draw_key.blend == BLEND_SUBTRACT => Some(PipelineKey::Floor),
                Layer::Halved if is_last_of_layer => Some(PipelineKey::Upsample),
                Layer::Main if prepared.splats => Some(PipelineKey::Resolve),
                _ => None,
            };
            let of_color = key.into_iter().chain(overlay).map(|key| (key, &view.targets));
            for (key, targets) in of_color.chain(key.zip(view.motion_targets.as_ref())) {
                let pipeline =
                    pipeline_for(context, (key, group), (view, targets), prepared.banks.len() > 1)?;
                let call =
                    self.call(context, store, (view, prepared), (group, index), (key, pipeline));
                calls.push(if targets.1.is_for_motion() {
                    Call { stage: Stage::Motion, ..call }
                } else {
                    call
                });
            }
        }
        prepared.calls = calls;
        Ok(())
    }

    fn call(
        &self,
        context: &mut Context,
        store: &Store,
        (view, prepared): (&CheckedView, &PreparedView),
        (group, index): (&Group, u32),
        (key, pipeline): (PipelineKey, Pipeline),
    ) -> Call {
        let (layer, is_seen) = (group.draw_key.layer, view.camera.uniforms.casts_shadows == 0);
        // A pass can't write a texture that is bound, so a draw gets only those that it reads.
        let has = |flags| is_seen && group.flags.intersects(flags);
        let reads_depth = has(MaterialFlags::READS_DEPTH) || layer == Layer::Halved;
        let depth = view.depth.as_ref().filter(|_| reads_depth);
        let color = match key {
            PipelineKey::Upsample => prepared.halved.as_deref().map(|it| &**it),
            _ => view.color.as_ref().filter(|_| has(MaterialFlags::REFRACTION)),
        };
        let mut resources =
            [store.resources(), prepared.resources(), depth_resources(depth)].concat();
        resources.push(("scene_color", Resource::first_layer(color)));
        resources.extend(view.shadow_maps.resources(has(MaterialFlags::SHADOWS)));
        Call {
            stage: match (key, layer) {
                (PipelineKey::Primitives { .. }, Layer::Solids) => Stage::Opaque,
                (PipelineKey::Primitives { .. }, Layer::Halved) => Stage::Halved,
                _ => Stage::Transparent,
            },
            pipeline: pipeline.raw,
            bindings: context.bind(&pipeline.layout, &resources),
            layout: pipeline.layout,
            geometry: geometry_of(group, Some(key), view),
            group: index,
            is_on_top: layer == Layer::OnTop || key == PipelineKey::Resolve,
        }
    }

    pub fn record_halved(&self, encoder: &mut wgpu::CommandEncoder, view: &PreparedView) {
        let Some(texture) = &view.halved else { return };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("motes half resolution"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        self.draw(&mut pass, view, Stage::Halved, Side::Both);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: &PreparedView, stage: Stage, side: Side) {
        let side_index = match side {
            Side::Both => 0,
            Side::Far => 1,
            Side::Near => 2,
        };
        // A view that has an overlay has no split, so all of it is near.
        let is_due = |call: &&Call| {
            call.stage == stage
                && (!matches!(call.geometry, Geometry::Overlay(_)) || side != Side::Far)
        };
        for call in view.calls.iter().filter(is_due) {
            self.record(pass, view, call, [call.group, 3 * call.group + side_index]);
        }
    }

    /// What comes before the sliced group goes with the first slice, and what comes after with the last.
    pub fn draw_slice(&self, pass: &mut wgpu::RenderPass, view: &PreparedView, slice: u32) {
        for call in view.calls.iter().filter(|call| call.stage == Stage::Transparent) {
            if Some(call.group) == view.sliced_group && !call.is_on_top {
                self.record(pass, view, call, [view.groups + 1 + slice, 3 * view.groups + slice]);
            } else if slice == if call.is_on_top { view.last_slice } else { 0 } {
                self.record(pass, view, call, [call.group, 3 * call.group]);
            }
        }
    }

    /// `draw` and `uniforms` are the indices of its `Draw` and of its `DrawUniforms`.
    fn record(
        &self,
        pass: &mut wgpu::RenderPass,
        view: &PreparedView,
        call: &Call,
        [draw, uniforms]: [u32; 2],
    ) {
        let offsets = call.layout.offsets(uniforms);
        pass.set_pipeline(&call.pipeline);
        let of_host = &view.bind_groups[..call.layout.host_groups.len()];
        for ((group, offsets), index) in of_host.iter().zip(0..) {
            pass.set_bind_group(index, group, offsets);
        }
        pass.set_bind_group(of_host.len() as u32, &call.bindings, offsets.as_slice());
        let arguments = u64::from(draw) * size_of::<Draw>() as u64;
        match call.geometry {
            Geometry::Overlay(vertices) => pass.draw(0..vertices, 0..1),
            Geometry::Floor => pass.draw(0..3, 0..1),
            Geometry::Mesh => pass.draw_indirect(&view.draws, arguments),
            shape => {
                let indices = &self.indices[usize::from(shape == Geometry::Octagons)];
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.draw_indexed_indirect(&view.draws, arguments);
            }
        }
        self.draws.fetch_add(1, Relaxed);
    }
}

fn key_of(group: &Group, view: &CheckedView) -> Option<PipelineKey> {
    let (draw_key, is_shadow) = (group.draw_key, view.camera.uniforms.casts_shadows != 0);
    match group.flags {
        _ if draw_key.layer >= Layer::Owners => None,
        MaterialFlags::PLAIN_SPRITE => Some(PipelineKey::Sprites { blend: draw_key.blend }),
        flags => Some(PipelineKey::Primitives { draw_key, flags, is_shadow, has_banks: false }),
    }
}

/// Only a view with several banks, or with depth the other way round than its targets said, has
/// to wait for a pipeline.
fn pipeline_for(
    context: &Context,
    (wanted, group): (PipelineKey, &Group),
    (view, (index, targets)): (&CheckedView, &(usize, Targets)),
    has_several_banks: bool,
) -> Result<Pipeline, String> {
    let compiler = &context.compiler;
    let codes =
        if matches!(wanted, PipelineKey::Primitives { .. }) { &group.codes[..] } else { &[] };
    let (mut key, codes) =
        compiler.leanest_pipeline(wanted, codes, *index).expect("loading makes every pipeline");
    if let PipelineKey::Primitives { has_banks, flags, .. } = &mut key
        && has_several_banks
    {
        *has_banks = true;
        flags.remove(MaterialFlags::DISPLACEMENT - group.flags);
    }
    compiler.pipeline(key, (*index, targets), view.camera.uniforms.is_reversed != 0, &codes)
}

fn geometry_of(group: &Group, key: Option<PipelineKey>, view: &CheckedView) -> Geometry {
    /// So many sprites that each has fewer of the view's pixels are small, or else hopelessly slow.
    const LEAST_PIXELS_EACH: u64 = 64;
    let has_few = u64::from(group.slots) * LEAST_PIXELS_EACH <= view.pixels;
    match key {
        Some(PipelineKey::Resolve) => Geometry::Overlay(6 * view.splat_tiles),
        Some(PipelineKey::Upsample) => Geometry::Overlay(3),
        Some(PipelineKey::Floor) => Geometry::Floor,
        _ if group.draw_key.is_mesh => Geometry::Mesh,
        _ if has_few && group.flags.intersects(MaterialFlags::CUTOUT) => Geometry::Octagons,
        _ => Geometry::Quads,
    }
}
