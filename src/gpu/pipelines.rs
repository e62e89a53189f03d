//! The render pipelines: one for each brush that is loaded, and each set of targets.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction, ShaderStages,
};

use super::kernel::Binding::{self, Filtered, Multisampled, Read, Sampler, Texture, Uniform};
use super::kernel::Layout;
use super::shaders::Module;
use super::{Context, Targets, TargetsId};
use crate::program::look::*;
use crate::program::{Brush, CustomCode, EmitterProgram, Layer};

pub(super) const HALVED_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// The looks that need more than `shaders/slim.wgsl` passes on.
const BEYOND_SLIM: u32 =
    LOOK_LIT | LOOK_REFRACTS | LOOK_DECAL | LOOK_CUSTOM | LOOK_FRAME_BLEND | LOOK_MESH;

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

/// The last is only for targets with MSAA.
const FOR_CARDS: [Binding; 15] = [
    Uniform,
    Read,
    Read,
    Read,
    Uniform,
    Read,
    Read,
    Read,
    Read,
    Filtered,
    Sampler,
    Texture,
    Texture,
    Texture,
    Multisampled,
];

/// A pipeline, whatever its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Recipe {
    Sprites { blends_over: bool },
    Cards { brush: Brush, looks: u32, is_shadow: bool },
    Resolve,
    Upsample,
}

pub(super) struct Pipelines {
    pub for_sprites: Layout,
    pub for_resolve: Layout,
    /// By whether the targets have MSAA.
    for_cards: [Layout; 2],
    pub targets: Vec<Targets>,
    /// In order of loading, so the first that has some looks is the leanest.
    recipes: Vec<(Recipe, Option<CustomCode>)>,
    /// Pairs are by whether depth is reversed.
    made: HashMap<(Recipe, TargetsId), [wgpu::RenderPipeline; 2]>,
}

impl Pipelines {
    pub fn new(context: &Context) -> Self {
        let layout = |label, bindings| {
            Layout::new(&context.device, label, ShaderStages::VERTEX_FRAGMENT, bindings)
        };
        Self {
            for_sprites: layout("motes sprites", &FOR_CARDS[..5]),
            for_resolve: layout("motes resolve", &FOR_CARDS[..2]),
            for_cards: [&FOR_CARDS[..14], &FOR_CARDS]
                .map(|bindings| layout("motes cards", bindings)),
            targets: Vec::new(),
            // Making these is also what tries new targets.
            recipes: vec![(Recipe::Sprites { blends_over: true }, None), (Recipe::Resolve, None)],
            made: HashMap::new(),
        }
    }

    pub fn for_cards(&self, targets: TargetsId) -> &Layout {
        &self.for_cards[usize::from(self.targets[targets.0].samples > 1)]
    }

    /// Keeps nothing of them if the device refuses.
    pub fn add_targets(
        &mut self,
        context: &mut Context,
        targets: &Targets,
    ) -> Result<TargetsId, String> {
        self.targets.push(targets.clone());
        self.make_missing(context).inspect_err(|_| drop(self.targets.pop()))?;
        Ok(TargetsId(self.targets.len() - 1))
    }

    /// `emitters` are all that the scene has.
    pub fn get_ready_for(
        &mut self,
        context: &mut Context,
        emitters: &[Arc<EmitterProgram>],
    ) -> Result<(), String> {
        let (mut wanted, mut plain) = (BTreeMap::new(), Vec::new());
        for emitter in emitters.iter().filter(|emitter| emitter.style.role != ROLE_NONE) {
            let style = &emitter.style;
            if style.role == ROLE_SPRITE {
                plain.push(Recipe::Sprites { blends_over: style.brush.blends_over });
                continue;
            }
            plain.extend(style.is_halved.then_some(Recipe::Upsample));
            let seen =
                [style.brush].into_iter().chain(style.halved_brush()).map(|brush| (brush, false));
            for key in seen.chain(style.shadow_brush().map(|brush| (brush, true))) {
                wanted.entry(key).or_insert((0, emitter)).0 |= style.material.looks;
            }
        }
        // An editor makes many fragment functions that are used once.
        let is_kept = |recipe: &Recipe| match *recipe {
            Recipe::Cards { brush, is_shadow, .. } => {
                brush.custom == 0 || wanted.contains_key(&(brush, is_shadow))
            }
            _ => true,
        };
        self.recipes.retain(|(recipe, _)| is_kept(recipe));
        self.made.retain(|(recipe, _), _| is_kept(recipe));

        let known = self.recipes.len();
        for recipe in plain {
            if !self.recipes.iter().any(|(other, _)| *other == recipe) {
                self.recipes.push((recipe, None));
            }
        }
        for ((brush, is_shadow), (looks, emitter)) in wanted {
            if self.recipe_for(brush, looks, is_shadow).is_none() {
                let custom = emitter.custom.clone().filter(|_| brush.custom != 0);
                self.recipes.push((Recipe::Cards { brush, looks, is_shadow }, custom));
            }
        }
        self.make_missing(context).inspect_err(|_| self.recipes.truncate(known))
    }

    pub fn recipe_for(&self, wanted: Brush, all: u32, for_shadow: bool) -> Option<Recipe> {
        self.recipes.iter().map(|&(recipe, _)| recipe).find(|recipe| {
            matches!(*recipe, Recipe::Cards { brush, looks, is_shadow }
                if (brush, is_shadow) == (wanted, for_shadow) && all & !looks == 0)
        })
    }

    pub fn get(
        &self,
        recipe: Recipe,
        targets: TargetsId,
        is_reversed: bool,
    ) -> Option<wgpu::RenderPipeline> {
        self.made.get(&(recipe, targets)).map(|pair| pair[usize::from(is_reversed)].clone())
    }

    fn make_missing(&mut self, context: &mut Context) -> Result<(), String> {
        let ids = (0..self.targets.len()).map(TargetsId);
        let all = ids.flat_map(|id| {
            self.recipes.iter().map(move |(recipe, custom)| ((*recipe, id), custom))
        });
        let is_missing = |(key @ (recipe, id), _): &((Recipe, TargetsId), _)| {
            let is_shadow = matches!(recipe, Recipe::Cards { is_shadow: true, .. });
            is_shadow == self.targets[id.0].color.is_none() && !self.made.contains_key(key)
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
        (recipe, id): (Recipe, TargetsId),
        custom: Option<&CustomCode>,
    ) -> [wgpu::RenderPipeline; 2] {
        let mut targets = self.targets[id.0].clone();
        let paint = if targets.samples > 1 { Module::PaintMultisampled } else { Module::Paint };
        let (mut constants, mut blends_over, mut writes_depth) = (Vec::new(), true, false);
        let (layout, module, entries) = match recipe {
            Recipe::Resolve => (&self.for_resolve, Module::Resolve, ["cover_viewport", "resolve"]),
            Recipe::Upsample => (self.for_cards(id), paint, ["cover_viewport", "upsample"]),
            Recipe::Sprites { blends_over: over } => {
                blends_over = over;
                (&self.for_sprites, Module::Draw, ["place_corner", "shade_pixel"])
            }
            Recipe::Cards { brush, looks, is_shadow } => {
                let is_halved = brush.layer == Layer::Halved;
                if is_halved {
                    targets = Targets::new(HALVED_FORMAT);
                }
                (blends_over, writes_depth) =
                    (brush.blends_over, is_shadow || brush.layer == Layer::Solids);
                constants = vec![
                    ("LOOKS", looks.into()),
                    ("MULTIPLIES", (!blends_over).into()),
                    ("IS_HALVED", is_halved.into()),
                ];
                let corner = if brush.is_mesh { "mesh_corner" } else { "card_corner" };
                let entries = match brush.layer {
                    _ if is_shadow => [corner, "shadow_pixel"],
                    Layer::Solids => [corner, "solid_pixel"],
                    _ if looks & BEYOND_SLIM == 0 => ["slim_corner", "slim_pixel"],
                    _ => [corner, "card_pixel"],
                };
                (self.for_cards(id), paint, entries)
            }
        };
        let module = &context.module(module, custom);
        let blend = if blends_over { BlendState::PREMULTIPLIED_ALPHA_BLENDING } else { MULTIPLY };
        let colors = targets.color_states(blend);
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let mut make = |compare| {
            context.counts.pipelines += 1;
            context.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&format!("motes {}", entries[1])),
                layout: Some(&layout.pipeline),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(entries[0]),
                    compilation_options: options.clone(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entries[1]),
                    compilation_options: options.clone(),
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
                multisample: wgpu::MultisampleState {
                    count: targets.samples,
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        };
        if targets.depth.is_none() || matches!(recipe, Recipe::Resolve | Recipe::Upsample) {
            let always = make(CompareFunction::Always);
            return [always.clone(), always];
        }
        [CompareFunction::LessEqual, CompareFunction::GreaterEqual].map(make)
    }
}
