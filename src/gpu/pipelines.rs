//! The render pipelines: one for each draw key that is loaded, and each set of targets.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction};

use super::Context;
use super::bindings::Layout;
use super::shaders::Root;
use crate::compile::{CustomCode, DrawKey, EmitterProgram, Layer};
use crate::shared::*;
use crate::{Targets, TargetsId};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PipelineKey {
    Sprites { blends_over: bool },
    Primitives { draw_key: DrawKey, flags: MaterialFlags, is_shadow: bool, has_banks: bool },
    Resolve,
    Upsample,
}

pub(super) struct Pipelines {
    pub targets: Vec<Targets>,
    keys: Vec<(PipelineKey, Option<CustomCode>)>,
    /// By key, and by the index of the targets.
    made: HashMap<(PipelineKey, usize), Pipeline>,
}

pub(super) struct Pipeline {
    /// The first is for ordinary depth, and the second for reversed.
    pub by_depth: [wgpu::RenderPipeline; 2],
    pub layout: Arc<Layout>,
}

impl Pipelines {
    pub fn new() -> Self {
        // Making these is also what tries new targets.
        let keys = [PipelineKey::Sprites { blends_over: true }, PipelineKey::Resolve];
        Self { targets: Vec::new(), keys: keys.map(|key| (key, None)).into(), made: HashMap::new() }
    }

    /// The targets are not kept if the device refuses them.
    pub fn add_targets(&mut self, context: &mut Context, targets: &Targets) -> Result<(), String> {
        self.targets.push(targets.clone());
        self.make_missing(context).inspect_err(|_| drop(self.targets.pop()))
    }

    /// `all` are all of the scene's emitters.
    pub fn get_ready_for(
        &mut self,
        context: &mut Context,
        effects: &[&[Arc<EmitterProgram>]],
        all: &[Arc<EmitterProgram>],
    ) -> Result<(), String> {
        let known = self.keys.len();
        let wanted: Vec<_> = effects.iter().chain([&all]).flat_map(|it| keys_for(it)).collect();
        for (key, custom) in &wanted {
            if !self.keys.iter().any(|(other, _)| other == key) {
                self.keys.push((*key, custom.clone()));
            }
        }
        self.make_missing(context).inspect_err(|_| self.keys.truncate(known))?;
        // An editor makes many fragment functions that are used once.
        let is_kept = |key: &PipelineKey| match *key {
            PipelineKey::Primitives { draw_key, flags, is_shadow, .. } if draw_key.custom != 0 => {
                let key = PipelineKey::Primitives { draw_key, flags, is_shadow, has_banks: false };
                wanted.iter().any(|(other, _)| *other == key)
            }
            _ => true,
        };
        self.keys.retain(|(key, _)| is_kept(key));
        self.made.retain(|(key, _), _| is_kept(key));
        Ok(())
    }

    /// Makes the pipelines for views that have several banks. Few scenes ever need them.
    pub fn get_ready_for_banks(&mut self, context: &mut Context) -> Result<(), String> {
        let known = self.keys.len();
        for index in 0..known {
            let (mut key, custom) = self.keys[index].clone();
            if let PipelineKey::Primitives { has_banks, .. } = &mut key {
                *has_banks = true;
            }
            if !self.keys.iter().any(|(other, _)| *other == key) {
                self.keys.push((key, custom));
            }
        }
        self.make_missing(context).inspect_err(|_| self.keys.truncate(known))
    }

    /// The leanest pipeline that has `all` flags. `view` is whether it draws shadows, and whether it
    /// has several banks.
    pub fn key_for(
        &self,
        key: DrawKey,
        all: MaterialFlags,
        view: (bool, bool),
    ) -> Option<PipelineKey> {
        let if_able = |&(known, _): &(PipelineKey, _)| match known {
            PipelineKey::Primitives { draw_key, flags, is_shadow, has_banks }
                if (draw_key, (is_shadow, has_banks)) == (key, view) && flags.contains(all) =>
            {
                Some((flags.bits().count_ones(), known))
            }
            _ => None,
        };
        self.keys.iter().filter_map(if_able).min_by_key(|&(count, _)| count).map(|(_, key)| key)
    }

    pub fn get(&self, key: PipelineKey, targets: TargetsId) -> &Pipeline {
        &self.made[&(key, targets.0)]
    }

    fn make_missing(&mut self, context: &mut Context) -> Result<(), String> {
        let ids = 0..self.targets.len();
        let all =
            ids.flat_map(|id| self.keys.iter().map(move |(key, custom)| ((*key, id), custom)));
        let is_missing = |(pair @ (key, id), _): &((PipelineKey, usize), _)| {
            let is_shadow = matches!(key, PipelineKey::Primitives { is_shadow: true, .. });
            is_shadow == self.targets[*id].color.is_none() && !self.made.contains_key(pair)
        };
        let made: Vec<_> = super::catch_errors(&context.device.clone(), || {
            let make =
                |(key, custom): (_, &Option<_>)| (key, self.make(context, key, custom.as_ref()));
            all.filter(is_missing).map(make).collect()
        })?;
        self.made.extend(made);
        Ok(())
    }

    fn make(
        &self,
        context: &mut Context,
        (key, id): (PipelineKey, usize),
        custom: Option<&CustomCode>,
    ) -> Pipeline {
        let mut targets = self.targets[id].clone();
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
        let (ref module, layout) = context.shader(Root::Draw, &entries, variant, custom);
        let blend = if blends_over { BlendState::PREMULTIPLIED_ALPHA_BLENDING } else { MULTIPLY };
        let colors = targets.color_states(blend);
        let multisample = wgpu::MultisampleState { count: targets.samples, ..Default::default() };
        let mut make = |compare| {
            context.counts.pipelines += 1;
            context.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
                cache: None,
            })
        };
        let is_overlay = matches!(key, PipelineKey::Resolve | PipelineKey::Upsample);
        let by_depth = if targets.depth.is_none() || is_overlay {
            let always = make(CompareFunction::Always);
            [always.clone(), always]
        } else {
            [CompareFunction::LessEqual, CompareFunction::GreaterEqual].map(make)
        };
        Pipeline { by_depth, layout }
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
