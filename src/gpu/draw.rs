//! The draws that go into the host's pass, and the one pass of our own for half resolution.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::kernel::{Resource, UNIFORM_STRIDE, buffers};
use super::pipelines::{Pipelines, Recipe};
use super::store::Store;
use super::view::CheckedView;
use super::{Context, PreparedView};
use crate::Side;
use crate::program::Layer;
use crate::program::look::{LOOK_OCTAGON, LOOK_REFRACTS, LOOK_SHADOWED, READS_DEPTH};
use crate::program::records::{shared_constants, shared_structs};
use crate::reference::corner::OCTAGON;
use crate::scene::{DrawList, Group};

shared_constants! {
    QUADS_PER_INSTANCE = 128;
}

shared_structs! {
    struct Draw {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        base_vertex: u32,
        first_instance: u32,
        first_sprite: u32,
        sprites: u32,
        corners: u32,
        run: u32,
    }

    struct Stroke {
        side: f32,
        group: u32,
    }
}

pub(super) struct Painter {
    pub pipelines: Pipelines,
    /// For quads, and for octagons.
    indices: [wgpu::Buffer; 2],
    /// Stands in where targets have MSAA and there is no depth to read.
    no_samples: Option<wgpu::Texture>,
    /// For the test that holds it level. Atomic, because several threads may draw at once.
    pub draws: AtomicU64,
}

/// One draw, ready to be recorded.
pub(super) struct Call {
    stage: Stage,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    geometry: Geometry,
    /// `None` for a layout that has no `Stroke`.
    group: Option<u32>,
}

/// Which pass a draw is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Opaque,
    Halved,
    Transparent,
}

#[derive(Clone, Copy, PartialEq)]
enum Geometry {
    Quads,
    Octagons,
    Mesh,
    Viewport,
}

/// The host's textures that a draw reads. One that is bound can't be written by the same pass.
#[derive(Clone, Copy, Default)]
struct Reads<'a> {
    depth: Option<&'a wgpu::Texture>,
    color: Option<&'a wgpu::Texture>,
    shadow_map: Option<&'a wgpu::Texture>,
}

impl Painter {
    pub fn new(context: &Context) -> Self {
        let indices = |corners: u16, triangles: &[[u16; 3]]| {
            let of_card =
                |card| triangles.as_flattened().iter().map(move |corner| corners * card + corner);
            let indices: Vec<_> = (0..QUADS_PER_INSTANCE as u16).flat_map(of_card).collect();
            context.buffer_bytes.fetch_add(size_of_val(&indices[..]) as u64, Relaxed);
            let content = bytemuck::cast_slice(&indices);
            super::buffer_with(&context.device, "motes indices", wgpu::BufferUsages::INDEX, content)
        };
        Self {
            pipelines: Pipelines::new(context),
            indices: [indices(4, &[[0, 1, 2], [2, 1, 3]]), indices(8, &OCTAGON)],
            no_samples: None,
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
    ) {
        let recipes: Vec<_> = list.groups.iter().map(|group| self.recipe_of(group, view)).collect();
        let draw = |(group, &recipe): (&Group, _)| match (group.model, geometry_of(group, recipe)) {
            (Some((_, corners)), _) => Draw { corners, run: 1, ..Draw::default() },
            (_, Geometry::Octagons) => {
                Draw { corners: 18, run: QUADS_PER_INSTANCE, ..Draw::default() }
            }
            _ => Draw { corners: 6, run: QUADS_PER_INSTANCE, ..Draw::default() },
        };
        // The last stays empty, for a view that has no lights.
        let draws: Vec<_> =
            list.groups.iter().zip(&recipes).map(draw).chain([Draw::default()]).collect();
        context.upload(encoder, &mut prepared.draws, &draws);
        let strokes = (0..prepared.groups)
            .flat_map(|group| [0.0, -1.0, 1.0].map(|side| Stroke { side, group }));
        context.upload_uniforms(encoder, &mut prepared.strokes, strokes);

        let mut calls = Vec::new();
        for (index, (group, recipe)) in list.groups.iter().zip(recipes).enumerate() {
            let layer = group.brush.layer;
            let is_last_of_layer =
                list.groups.get(index + 1).is_none_or(|next| next.brush.layer != layer);
            let overlay = match layer {
                Layer::Halved if is_last_of_layer => Some(Recipe::Upsample),
                Layer::Main if prepared.splats => Some(Recipe::Resolve),
                _ => None,
            };
            for recipe in recipe.into_iter().chain(overlay) {
                calls.extend(self.call(
                    context,
                    store,
                    (view, prepared),
                    (group, index as u32),
                    recipe,
                ));
            }
        }
        prepared.calls = calls;
    }

    fn recipe_of(&self, group: &Group, view: &CheckedView) -> Option<Recipe> {
        match group.looks {
            _ if group.brush.layer == Layer::Lights => None,
            Some(looks) => {
                self.pipelines.recipe_for(group.brush, looks, view.camera.lens.casts_shadows != 0)
            }
            None => Some(Recipe::Sprites { blends_over: group.brush.blends_over }),
        }
    }

    fn call(
        &mut self,
        context: &mut Context,
        store: &Store,
        (view, prepared): (&CheckedView, &PreparedView),
        (group, index): (&Group, u32),
        recipe: Recipe,
    ) -> Option<Call> {
        let PreparedView { lens, sprites, order, draws, strokes, tally, .. } = prepared;
        let (layer, is_seen) = (group.brush.layer, view.camera.lens.casts_shadows == 0);
        let has = |looks: u32| is_seen && group.looks.unwrap_or(0) & looks != 0;
        let mut reads = Reads {
            depth: view.depth.as_ref().filter(|_| has(READS_DEPTH) || layer == Layer::Halved),
            color: view.color.as_ref().filter(|_| has(LOOK_REFRACTS)),
            shadow_map: view.shadow_map.as_ref().filter(|_| has(LOOK_SHADOWED)),
        };
        if recipe == Recipe::Upsample {
            reads = Reads { depth: reads.depth, color: prepared.halved.as_ref(), shadow_map: None };
        }
        let bindings = match recipe {
            Recipe::Resolve => context.bind(&self.pipelines.for_resolve, buffers([lens, tally])),
            Recipe::Sprites { .. } => context
                .bind(&self.pipelines.for_sprites, buffers([lens, sprites, order, draws, strokes])),
            Recipe::Cards { .. } | Recipe::Upsample => {
                self.bind_cards(context, store, (view, prepared), reads)
            }
        };
        Some(Call {
            stage: match (recipe, layer) {
                (Recipe::Cards { .. }, Layer::Solids) => Stage::Opaque,
                (Recipe::Cards { .. }, Layer::Halved) => Stage::Halved,
                _ => Stage::Transparent,
            },
            pipeline: self.pipelines.get(
                recipe,
                view.targets,
                view.camera.lens.is_reversed != 0,
            )?,
            bindings,
            geometry: geometry_of(group, Some(recipe)),
            group: (recipe != Recipe::Resolve).then_some(index),
        })
    }

    fn bind_cards(
        &mut self,
        context: &mut Context,
        Store { emitters, cells, atlas, .. }: &Store,
        (view, prepared): (&CheckedView, &PreparedView),
        reads: Reads,
    ) -> wgpu::BindGroup {
        let PreparedView { lens, sprites, order, draws, strokes, cards, environment, .. } =
            prepared;
        let mut resources =
            buffers([lens, sprites, order, draws, strokes, cards, emitters, cells, environment]);
        resources.extend([
            Resource::Texture(atlas.texture.clone()),
            Resource::Sampler(atlas.sampler.clone()),
        ]);
        let [single, multisampled] =
            [true, false].map(|one| reads.depth.filter(|depth| (depth.sample_count() == 1) == one));
        let or_none = |texture: Option<&wgpu::Texture>| {
            Resource::Texture(texture.unwrap_or(&context.no_depth).clone())
        };
        resources.extend([single, reads.color, reads.shadow_map].map(or_none));
        if self.pipelines.targets[view.targets.0].samples > 1 {
            let none = self.no_samples.get_or_insert_with(|| {
                let (format, usage) =
                    (wgpu::TextureFormat::Depth16Unorm, wgpu::TextureUsages::RENDER_ATTACHMENT);
                super::texture(&context.device, "motes no samples", [1, 1], format, usage, 4)
            });
            resources.push(Resource::Texture(multisampled.unwrap_or(none).clone()));
        }
        context.bind(self.pipelines.for_cards(view.targets), resources)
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
            call.stage == stage && (call.geometry != Geometry::Viewport || side != Side::Far)
        };
        for call in view.calls.iter().filter(is_due) {
            let group = call.group.unwrap_or(0);
            let offsets = [0, (3 * group + side_index) * UNIFORM_STRIDE];
            pass.set_pipeline(&call.pipeline);
            pass.set_bind_group(
                0,
                &call.bindings,
                &offsets[..1 + usize::from(call.group.is_some())],
            );
            let arguments = u64::from(group) * size_of::<Draw>() as u64;
            match call.geometry {
                Geometry::Viewport => pass.draw(0..3, 0..1),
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
}

fn geometry_of(group: &Group, recipe: Option<Recipe>) -> Geometry {
    match recipe {
        Some(Recipe::Resolve | Recipe::Upsample) => Geometry::Viewport,
        _ if group.brush.is_mesh => Geometry::Mesh,
        Some(Recipe::Cards { looks, .. }) if looks & LOOK_OCTAGON != 0 => Geometry::Octagons,
        _ => Geometry::Quads,
    }
}
