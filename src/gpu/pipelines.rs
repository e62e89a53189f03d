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
use crate::view::targets::Output;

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

fn blend_by(operation: BlendOperation) -> BlendState {
    let color =
        BlendComponent { src_factor: BlendFactor::One, dst_factor: BlendFactor::One, operation };
    BlendState { color, ..MULTIPLY }
}

/// A pipeline, whatever its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum PipelineKey {
    Sprites {
        blend: u32,
    },
    Primitives {
        draw_key: DrawKey,
        flags: MaterialFlags,
        is_shadow: bool,
        has_banks: bool,
    },
    Resolve,
    Upsample,
    /// Raises to black what subtracting has left below it.
    Floor,
}

/// A pipeline that is needed, with the custom code that it calls.
type Wanted = (PipelineKey, Vec<CustomCode>);

fn fingerprints(codes: &[CustomCode]) -> Vec<u64> {
    codes.iter().map(|code| code.fingerprint).collect()
}

impl PipelineKey {
    /// Whether it lays something over the target, and draws no particles.
    pub fn is_overlay(self) -> bool {
        !matches!(self, Self::Sprites { .. } | Self::Primitives { .. })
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

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PipelineId {
    key: PipelineKey,
    /// The fingerprints of its custom code, in order.
    codes: Vec<u64>,
    /// The index of its targets.
    targets: usize,
    is_reversed: bool,
}

#[derive(Clone)]
pub(super) struct Pipeline {
    pub raw: wgpu::RenderPipeline,
    pub layout: Arc<Layout>,
    codes: Vec<CustomCode>,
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
        targets
            .shading
            .iter()
            .try_for_each(|it| it.check().map_err(|cause| format!("their shading: {cause}")))?;
        let index = known.len();
        // Making this is what tries the targets in a scene that has no effects yet.
        let tried = targets
            .is_for_color()
            .then(|| self.pipeline(PipelineKey::Resolve, (index, targets), false, &[]));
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
        let make = |(key, codes): Wanted| {
            let is_shadow = matches!(key, PipelineKey::Primitives { is_shadow: true, .. });
            let is_needed = |&is_reversed: &bool| {
                is_shadow == targets.1.is_for_shadows()
                    && (targets.1.is_for_color() || !key.is_overlay())
                    && targets.1.reversed_z != Some(!is_reversed)
            };
            let mut directions = [false, true].into_iter().filter(is_needed);
            directions.try_for_each(|it| self.pipeline(key, targets, it, &codes).map(drop))
        };
        effects.iter().flat_map(|effect| keys_for(effect)).try_for_each(make)?;
        let is_missing = |(key, codes): &Wanted| {
            self.leanest_pipeline(*key, &fingerprints(codes), targets.0).is_none()
        };
        keys_for(all).into_iter().filter(is_missing).try_for_each(make)
    }

    /// The leanest of the pipelines that are made and can draw for `wanted`, with its custom code.
    pub(super) fn leanest_pipeline(
        &self,
        wanted: PipelineKey,
        codes: &[u64],
        targets: usize,
    ) -> Option<Wanted> {
        let pipelines = self.pipelines.lock();
        let own = pipelines.iter().filter(|(id, _)| {
            id.targets == targets && codes.iter().all(|code| id.codes.contains(code))
        });
        let able = own.filter_map(|(id, it)| {
            Some(((id.codes.len(), id.key.cost_of_serving(wanted)?), id, it))
        });
        let leanest = able.min_by_key(|&(cost, id, _)| (cost, id.key, &id.codes));
        leanest.map(|(_, id, pipeline)| (id.key, pipeline.codes.clone()))
    }

    /// Lets go of the pipelines with code that isn't `in_use`, unless nothing leaner draws these emitters.
    pub(super) fn keep_pipelines_for(&self, emitters: &[Arc<EmitterProgram>], in_use: &[u64]) {
        let is_fresh = |id: &PipelineId| id.codes.iter().all(|code| in_use.contains(code));
        if self.pipelines.lock().keys().all(is_fresh) {
            return;
        }
        let (wanted, count) = (keys_for(emitters), self.targets.lock().len());
        let serving = |((key, codes), targets): (&Wanted, usize)| {
            let (key, codes) = self.leanest_pipeline(*key, &fingerprints(codes), targets)?;
            Some((key, fingerprints(&codes), targets))
        };
        let needed: Vec<_> = wanted
            .iter()
            .flat_map(|it| (0..count).map(move |targets| (it, targets)))
            .filter_map(serving)
            .collect();
        self.pipelines.lock().retain(|id, _| {
            is_fresh(id) || needed.contains(&(id.key, id.codes.clone(), id.targets))
        });
    }

    /// Makes the pipeline unless it is there already.
    pub(super) fn pipeline(
        &self,
        key: PipelineKey,
        (index, targets): (usize, &Targets),
        is_reversed: bool,
        codes: &[CustomCode],
    ) -> Result<Pipeline, String> {
        let tests_depth = targets.depth.is_some()
            && match key {
                PipelineKey::Primitives { draw_key, .. } => {
                    draw_key.layer != Layer::Halved || targets.is_for_motion()
                }
                _ => matches!(key, PipelineKey::Sprites { .. }),
            };
        let id = PipelineId {
            key,
            codes: fingerprints(codes),
            targets: index,
            is_reversed: is_reversed && tests_depth,
        };
        if let Some(known) = self.pipelines.lock().get(&id) {
            return Ok(known.clone());
        }
        let compare = match tests_depth {
            true if is_reversed => CompareFunction::GreaterEqual,
            true => CompareFunction::LessEqual,
            false => CompareFunction::Always,
        };
        let made = catch_errors(&self.device, || self.make(key, targets.clone(), compare, codes))?;
        self.made.fetch_add(1, Relaxed);
        self.pipelines.lock().insert(id, made.clone());
        Ok(made)
    }

    fn make(
        &self,
        key: PipelineKey,
        mut targets: Targets,
        compare: CompareFunction,
        codes: &[CustomCode],
    ) -> Pipeline {
        let (mut variant, mut blend, mut writes_depth) = (Variant::default(), BLEND_ALPHA, false);
        variant.pass.set(PassFlags::MULTISAMPLING, targets.samples > 1);
        let hooks = targets.hooks();
        let (output, shading) = (targets.output, targets.shading.clone());
        // Fog, a tone map and motion take more than the shaders of plain sprites pass on.
        let is_plain = targets.is_for_color()
            && !hooks.intersects(PassFlags::HOST_FOG | PassFlags::HOST_TONE_MAP);
        let key = match key {
            PipelineKey::Sprites { blend } if !is_plain => PipelineKey::Primitives {
                draw_key: DrawKey { blend, ..DrawKey::of(Layer::Main) },
                flags: MaterialFlags::PLAIN_SPRITE,
                is_shadow: false,
                has_banks: false,
            },
            key => key,
        };
        let entries = match key {
            PipelineKey::Resolve => ["cover_tiles", "resolve"],
            PipelineKey::Upsample => ["cover_viewport", "upsample"],
            PipelineKey::Floor => ["cover_viewport", "black_pixel"],
            PipelineKey::Sprites { blend: own } => {
                blend = own;
                ["plain_corner", "plain_pixel"]
            }
            PipelineKey::Primitives { draw_key, flags, is_shadow, has_banks } => {
                variant.pass.set(PassFlags::BANKS, has_banks);
                if draw_key.layer == Layer::Halved && output == Output::Color {
                    targets = Targets::new(HALVED_FORMAT);
                    variant.pass |= PassFlags::HALF_RESOLUTION;
                }
                (variant.material, variant.pass) = (flags, variant.pass | hooks);
                if hooks.contains(PassFlags::HOST_FOG) {
                    variant.material |= MaterialFlags::FOG;
                }
                if output == Output::Color {
                    (blend, writes_depth) =
                        (draw_key.blend, is_shadow || draw_key.layer == Layer::Solids);
                }
                variant.pass.set(PassFlags::DARKENING, blend != BLEND_ALPHA);
                variant.pass.set(PassFlags::OPAQUE, draw_key.layer == Layer::Solids);
                variant
                    .pass
                    .set(PassFlags::MASK_ALONE, output == Output::Motion { has_vectors: false });
                let pixel = match output {
                    Output::Motion { .. } => "motion_pixel",
                    Output::ShadowOpacity => "shadow_opacity_pixel",
                    Output::Color if is_shadow => "shadow_pixel",
                    Output::Color if draw_key.layer == Layer::Solids => "solid_pixel",
                    Output::Color => "primitive_pixel",
                };
                [if draw_key.is_mesh { "mesh_corner" } else { "primitive_corner" }, pixel]
            }
        };
        let shading = shading.as_ref().filter(|_| variant.has(hooks));
        let (ref module, layout) = self.shader(
            Root::Draw,
            &entries,
            variant,
            (CustomCode::joined(codes).as_ref(), shading),
        );
        let blend = match blend {
            _ if key == PipelineKey::Floor => blend_by(BlendOperation::Max),
            BLEND_MULTIPLY => MULTIPLY,
            BLEND_SUBTRACT => blend_by(BlendOperation::ReverseSubtract),
            _ => BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        };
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
        Pipeline { raw, layout, codes: codes.into() }
    }
}

/// The pipelines that draw these emitters together. An opaque mesh has faces only while a tint or a fill
/// budget fades it, so there is one set without those, in which sprites don't pay for them.
fn keys_for(emitters: &[Arc<EmitterProgram>]) -> Vec<Wanted> {
    let (mut draws, mut keys) = (BTreeMap::<_, (MaterialFlags, BTreeMap<_, _>)>::new(), Vec::new());
    for emitter in emitters.iter().filter(|emitter| emitter.style.role != ROLE_NONE) {
        let (style, blend) = (&emitter.style, emitter.style.draw_key.blend);
        keys.extend((style.role == ROLE_SPRITE).then_some(PipelineKey::Sprites { blend }));
        keys.extend(style.is_halved.then_some(PipelineKey::Upsample));
        keys.extend((blend == BLEND_SUBTRACT).then_some(PipelineKey::Floor));
        let code = emitter.custom.as_ref().filter(|_| style.custom != 0);
        for is_faded in [false, true] {
            let is_blended = is_faded || style.faces == 0 || style.needs_faces();
            let seen =
                [is_blended.then_some(style.draw_key), style.halved_key(), style.solid_key()];
            for (key, is_shadow) in seen
                .map(|key| key.zip(Some(false)))
                .into_iter()
                .chain([style.shadow_key().zip(Some(true))])
                .flatten()
            {
                let (flags, codes) = draws.entry((key, is_shadow, is_faded)).or_default();
                *flags |= style.draw_flags();
                codes.extend(code.map(|code| (code.fingerprint, code.clone())));
            }
        }
    }
    draws.retain(|_, (flags, _)| *flags != MaterialFlags::PLAIN_SPRITE);
    let of_primitives = draws.into_iter().map(|((draw_key, is_shadow, _), (flags, codes))| {
        (
            PipelineKey::Primitives { draw_key, flags, is_shadow, has_banks: false },
            codes.into_values().collect(),
        )
    });
    keys.into_iter().map(|key| (key, Vec::new())).chain(of_primitives).collect()
}
