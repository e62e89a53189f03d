//! The render pipelines: one for each draw key that is loaded, and each set of targets.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction};

use super::bindings::Layout;
use super::shaders::Root;
use super::{Compiler, catch_errors};
use crate::Targets;
use crate::compile::{CustomCode, DrawKey, EmitterProgram, Layer};
use crate::shared::*;

pub(super) const HALVED_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// `behind * (source + 1 - source's alpha)`, with alpha left as it is.
const MULTIPLY: BlendState = BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::Dst,
        dst_factor: BlendFactor::OneMinusSrcAlpha,
        operation: BlendOperation::Add,
    },
    alpha: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Add,
    },
};

/// A pipeline, whatever its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum PipelineKey {
    Sprites { blends_over: bool },
    Primitives { draw_key: DrawKey, flags: MaterialFlags, is_shadow: bool, has_banks: bool },
    Resolve,
    Upsample,
}

impl PipelineKey {
    /// The fingerprint of its fragment function, or 0.
    pub fn custom(self) -> u64 {
        if let Self::Primitives { draw_key, .. } = self { draw_key.custom } else { 0 }
    }

    /// How many material flags it has, if it differs from `wanted` only in having more.
    fn cost_of_serving(self, wanted: Self) -> Option<u32> {
        let Self::Primitives { flags, .. } = self else { return (self == wanted).then_some(0) };
        let mut widened = wanted;
        if let Self::Primitives { flags: own, .. } = &mut widened {
            *own |= flags;
        }
        (widened == self).then(|| flags.bits().count_ones())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PipelineId {
    pub key: PipelineKey,
    /// The index of its targets.
    targets: usize,
    is_reversed: bool,
}

#[derive(Clone)]
pub(super) struct Pipeline {
    pub raw: wgpu::RenderPipeline,
    pub layout: Arc<Layout>,
    custom: Option<CustomCode>,
}

impl Compiler {
    /// Returns the targets' index. They are not kept if the device refuses them.
    pub(super) fn add_targets(
        &self,
        targets: &Targets,
        effects: &[&[Arc<EmitterProgram>]],
        all: &[Arc<EmitterProgram>],
    ) -> Result<usize, String> {
        let known = self.targets.lock().clone();
        if let Some(index) = known.iter().position(|other| other == targets) {
            return Ok(index);
        }
        let index = known.len();
        // Making this is what tries the targets in a scene that has no effects yet.
        let tried = targets
            .color
            .map(|_| self.pipeline(PipelineKey::Resolve, (index, targets), false, None));
        tried
            .transpose()
            .and_then(|_| self.make_pipelines((index, targets), effects, all))
            .and_then(|()| super::CullPass::get_ready_for(self, std::slice::from_ref(targets), all))
            .inspect_err(|_| self.pipelines.lock().retain(|id, _| id.targets != index))?;
        self.targets.lock().push(targets.clone());
        Ok(index)
    }

    /// Each effect gets pipelines of its own, so that it pays nothing for those that are unseen.
    /// For `all` of a scene's emitters together, any that have their flags will do.
    pub(super) fn make_pipelines(
        &self,
        targets: (usize, &Targets),
        effects: &[&[Arc<EmitterProgram>]],
        all: &[Arc<EmitterProgram>],
    ) -> Result<(), String> {
        let make = |(key, custom): (PipelineKey, Option<CustomCode>)| {
            let is_shadow = matches!(key, PipelineKey::Primitives { is_shadow: true, .. });
            let is_needed = |&is_reversed: &bool| {
                is_shadow == targets.1.color.is_none() && targets.1.reversed_z != Some(!is_reversed)
            };
            let mut directions = [false, true].into_iter().filter(is_needed);
            directions.try_for_each(|it| self.pipeline(key, targets, it, custom.as_ref()).map(drop))
        };
        effects.iter().flat_map(|effect| keys_for(effect)).try_for_each(make)?;
        let is_missing = |(key, _): &(_, _)| self.leanest_pipeline(*key, targets.0).is_none();
        keys_for(all).into_iter().filter(is_missing).try_for_each(make)
    }

    /// The leanest of the pipelines that are made and can draw for `wanted`, with its custom code.
    pub(super) fn leanest_pipeline(
        &self,
        wanted: PipelineKey,
        targets: usize,
    ) -> Option<(PipelineKey, Option<CustomCode>)> {
        let pipelines = self.pipelines.lock();
        let own = pipelines.iter().filter(|(id, _)| id.targets == targets);
        let able = own.filter_map(|(id, it)| Some((id.key.cost_of_serving(wanted)?, id.key, it)));
        let leanest = able.min_by_key(|&(cost, key, _)| (cost, key));
        leanest.map(|(_, key, pipeline)| (key, pipeline.custom.clone()))
    }

    /// Makes the pipeline unless it is there already.
    pub(super) fn pipeline(
        &self,
        key: PipelineKey,
        (index, targets): (usize, &Targets),
        is_reversed: bool,
        custom: Option<&CustomCode>,
    ) -> Result<Pipeline, String> {
        let tests_depth = targets.depth.is_some()
            && match key {
                PipelineKey::Primitives { draw_key, .. } => draw_key.layer != Layer::Halved,
                _ => matches!(key, PipelineKey::Sprites { .. }),
            };
        let id = PipelineId { key, targets: index, is_reversed: is_reversed && tests_depth };
        if let Some(known) = self.pipelines.lock().get(&id) {
            return Ok(known.clone());
        }
        let compare = match tests_depth {
            true if is_reversed => CompareFunction::GreaterEqual,
            true => CompareFunction::LessEqual,
            false => CompareFunction::Always,
        };
        let made = catch_errors(&self.device, || self.make(key, targets.clone(), compare, custom))?;
        self.made.fetch_add(1, Relaxed);
        self.pipelines.lock().insert(id, made.clone());
        Ok(made)
    }

    fn make(
        &self,
        key: PipelineKey,
        mut targets: Targets,
        compare: CompareFunction,
        custom: Option<&CustomCode>,
    ) -> Pipeline {
        let (mut variant, mut blends_over, mut writes_depth) = (Variant::default(), true, false);
        variant.pass.set(PassFlags::MULTISAMPLING, targets.samples > 1);
        let entries = match key {
            PipelineKey::Resolve => ["cover_tiles", "resolve"],
            PipelineKey::Upsample => ["cover_viewport", "upsample"],
            PipelineKey::Sprites { blends_over: over } => {
                blends_over = over;
                ["plain_corner", "plain_pixel"]
            }
            PipelineKey::Primitives { draw_key, flags, is_shadow, has_banks } => {
                variant.pass.set(PassFlags::BANKS, has_banks);
                if draw_key.layer == Layer::Halved {
                    targets = Targets::new(HALVED_FORMAT);
                    variant.pass |= PassFlags::HALF_RESOLUTION;
                }
                (blends_over, variant.material) = (draw_key.blends_over, flags);
                writes_depth = is_shadow || draw_key.layer == Layer::Solids;
                variant.pass.set(PassFlags::MULTIPLY, !blends_over);
                let corner = if draw_key.is_mesh { "mesh_corner" } else { "primitive_corner" };
                match draw_key.layer {
                    _ if is_shadow => [corner, "shadow_pixel"],
                    Layer::Solids => [corner, "solid_pixel"],
                    _ => [corner, "primitive_pixel"],
                }
            }
        };
        let (ref module, layout) = self.shader(Root::Draw, &entries, variant, custom);
        let blend = if blends_over { BlendState::PREMULTIPLIED_ALPHA_BLENDING } else { MULTIPLY };
        let colors = targets.color_states(blend);
        let multisample = wgpu::MultisampleState { count: targets.samples, ..Default::default() };
        let raw = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("motes {}", entries[1])),
            layout: Some(&layout.pipeline),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(entries[0]),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entries[1]),
                compilation_options: Default::default(),
                targets: &colors,
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: targets.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(writes_depth),
                depth_compare: Some(compare),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample,
            multiview_mask: None,
            cache: self.cache.as_ref(),
        });
        Pipeline { raw, layout, custom: custom.cloned() }
    }
}

/// The pipelines that draw these emitters together.
fn keys_for(emitters: &[Arc<EmitterProgram>]) -> Vec<(PipelineKey, Option<CustomCode>)> {
    let (mut draws, mut keys) = (BTreeMap::new(), Vec::new());
    for emitter in emitters.iter().filter(|emitter| emitter.style.role != ROLE_NONE) {
        let style = &emitter.style;
        let plain = PipelineKey::Sprites { blends_over: style.draw_key.blends_over };
        keys.extend((style.role == ROLE_SPRITE).then_some((plain, None)));
        keys.extend(style.is_halved.then_some((PipelineKey::Upsample, None)));
        let seen = [Some(style.draw_key), style.halved_key()].map(|key| key.zip(Some(false)));
        for key in seen.into_iter().chain([style.shadow_key().zip(Some(true))]).flatten() {
            draws.entry(key).or_insert((MaterialFlags::empty(), emitter)).0 |= style.draw_flags();
        }
    }
    draws.retain(|_, (flags, _)| *flags != MaterialFlags::PLAIN_SPRITE);
    keys.extend(draws.into_iter().map(|((draw_key, is_shadow), (flags, emitter))| {
        let custom = emitter.custom.clone().filter(|_| draw_key.custom != 0);
        (PipelineKey::Primitives { draw_key, flags, is_shadow, has_banks: false }, custom)
    }));
    keys
}
