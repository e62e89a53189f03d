//! The render pipelines, and the draws that go into the host's pass.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wgpu::util::DeviceExt;
use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction, ShaderStages,
};

use super::kernel::Binding::{Read, Uniform};
use super::kernel::{Layout, Resource, UNIFORM_STRIDE, buffers};
use super::shaders::Module;
use super::{Context, PreparedView, Targets};
use crate::Side;
use crate::program::records::shared_constants;

shared_constants! {
    QUADS_PER_INSTANCE = 1024;
}

/// Where `blended` is in `Draws` of `shaders/draws.wgsl`.
pub(super) const BLENDED_DRAW_OFFSET: u64 = 28;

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

pub(super) struct Painter {
    quads: Layout,
    resolve: Layout,
    indices: wgpu::Buffer,
    /// The sign of each [`Side`], to be picked by a dynamic offset.
    sides: wgpu::Buffer,
    /// For the test that holds it level. Atomic, because several threads may draw at once.
    pub draws: AtomicU64,
}

/// For one set of targets. Pairs are by whether depth is reversed.
pub(super) struct Pipelines {
    multiplied: [wgpu::RenderPipeline; 2],
    blended: [wgpu::RenderPipeline; 2],
    resolve: wgpu::RenderPipeline,
}

struct Recipe<'a> {
    layout: &'a Layout,
    module: Module,
    entries: [&'a str; 2],
    constants: &'a [(&'a str, f64)],
    blend: BlendState,
    compare: CompareFunction,
}

impl Painter {
    pub fn new(context: &Context) -> Self {
        let constant = |label, usage, contents: &[u8]| {
            context.buffer_bytes.fetch_add(contents.len() as u64, Relaxed);
            context.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some(label),
                contents,
                usage,
            })
        };
        let corners = |quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad as u16 + corner);
        let indices: Vec<_> = (0..QUADS_PER_INSTANCE).flat_map(corners).collect();
        let sides = [0.0f32, -1.0, 1.0].map(|sign| [sign; UNIFORM_STRIDE as usize / 4]);
        Self {
            quads: Layout::new(
                context,
                "motes quads",
                ShaderStages::VERTEX_FRAGMENT,
                &[Uniform, Read, Read, Read, Uniform],
            ),
            resolve: Layout::new(
                context,
                "motes resolve",
                ShaderStages::VERTEX_FRAGMENT,
                &[Uniform, Read],
            ),
            indices: constant(
                "motes quad indices",
                wgpu::BufferUsages::INDEX,
                bytemuck::cast_slice(&indices),
            ),
            sides: constant(
                "motes sides",
                wgpu::BufferUsages::UNIFORM,
                bytemuck::cast_slice(&sides),
            ),
            draws: AtomicU64::new(0),
        }
    }

    pub fn pipelines(&self, context: &mut Context, targets: &Targets) -> Pipelines {
        let over = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        let mut quads = |multiplies: bool| {
            let mut make = |compare| {
                let recipe = Recipe {
                    layout: &self.quads,
                    module: Module::Draw,
                    entries: ["place_corner", "shade_pixel"],
                    constants: &[("MULTIPLIES", multiplies.into())],
                    blend: if multiplies { MULTIPLY } else { over },
                    compare,
                };
                recipe.make(context, targets)
            };
            let standard = make(CompareFunction::LessEqual);
            let reversed = targets
                .depth
                .map_or_else(|| standard.clone(), |_| make(CompareFunction::GreaterEqual));
            [standard, reversed]
        };
        let resolve = Recipe {
            layout: &self.resolve,
            module: Module::Resolve,
            entries: ["cover_viewport", "resolve"],
            constants: &[],
            blend: over,
            compare: CompareFunction::Always,
        };
        Pipelines {
            multiplied: quads(true),
            blended: quads(false),
            resolve: resolve.make(context, targets),
        }
    }

    pub fn bind(&self, context: &mut Context, view: &mut PreparedView) {
        let mut for_quads = buffers([&view.lens, &view.sprites, &view.order, &view.draws]);
        for_quads.push(Resource::Buffer(self.sides.clone()));
        view.bind_groups = [
            (view.slots > 0).then(|| context.bind(&self.quads, for_quads)),
            view.splats.then(|| context.bind(&self.resolve, buffers([&view.lens, &view.tally]))),
        ];
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &Pipelines,
        view: &PreparedView,
        side: Side,
    ) {
        let [Some(quads), light] = &view.bind_groups else {
            return;
        };
        let side_index = match side {
            Side::Both => 0,
            Side::Far => 1,
            Side::Near => 2,
        };
        pass.set_bind_group(0, quads, &[0, side_index * UNIFORM_STRIDE]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        if view.has_multiply {
            self.begin_draw(pass, &pipelines.multiplied[usize::from(view.is_reversed)]);
            pass.draw_indexed_indirect(&view.draws, 0);
        }
        self.begin_draw(pass, &pipelines.blended[usize::from(view.is_reversed)]);
        pass.draw_indexed_indirect(&view.draws, BLENDED_DRAW_OFFSET);

        // A view that has light has no split, so all of it is near.
        if let Some(light) = light.as_ref().filter(|_| side != Side::Far) {
            self.begin_draw(pass, &pipelines.resolve);
            pass.set_bind_group(0, light, &[0]);
            pass.draw(0..3, 0..1);
        }
    }

    fn begin_draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        self.draws.fetch_add(1, Relaxed);
    }
}

impl Recipe<'_> {
    fn make(&self, context: &mut Context, targets: &Targets) -> wgpu::RenderPipeline {
        let target =
            |format, blend, write_mask| wgpu::ColorTargetState { format, blend, write_mask };
        let untouched = |format: &Option<_>| {
            format.map(|format| target(format, None, wgpu::ColorWrites::empty()))
        };
        let drawn = Some(target(targets.color, Some(self.blend), wgpu::ColorWrites::ALL));
        let colors: Vec<_> =
            [drawn].into_iter().chain(targets.other_colors.iter().map(untouched)).collect();

        let module = &context.module(self.module, None);
        let options =
            wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        let [vertex, fragment] = self.entries.map(Some);
        context.counts.pipelines += 1;
        context.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("motes {:?}", self.module)),
            layout: Some(&self.layout.pipeline),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: options,
                targets: &colors,
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: targets.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(false),
                depth_compare: Some(self.compare),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count: targets.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
