//! The kernels that make cards, each compiled for the looks that have been loaded together.

use std::sync::Arc;

use super::Context;
use super::kernel::Binding::{Read, Uniform, Write};
use super::kernel::{Layout, Resource, dispatch};
use super::shaders::Module;
use crate::program::EmitterProgram;
use crate::program::features::FOR_ALL;
use crate::program::look::*;
use crate::reference::fuse::LONGEST_RUN;
use crate::scene::DrawList;

/// The place of `join` among the kernels.
const JOIN: usize = 1;

/// Those that make no difference before a card is drawn.
const OF_PIXELS: u32 = LOOK_FOGGED
    | LOOK_TEXTURE
    | LOOK_FRAME_BLEND
    | READS_DEPTH
    | (LOOK_LIT | LOOK_GLOSSY | LOOK_NORMAL_MAP | LOOK_SHADOWED)
    | (LOOK_OCTAGON | LOOK_ON_TOP | LOOK_TWO_SIDED | LOOK_MIRRORED);

pub(super) struct Dresser {
    layout: Layout,
    /// For `pose` and for `join`, each with its looks.
    kernels: [Vec<(u32, wgpu::ComputePipeline)>; 2],
    fuse: Option<wgpu::ComputePipeline>,
}

impl Dresser {
    pub fn new(context: &Context) -> Self {
        let bindings = &[Uniform, Read, Read, Read, Read, Read, Write, Write, Read];
        Self {
            layout: Layout::compute(context, "motes dress", bindings),
            kernels: Default::default(),
            fuse: None,
        }
    }

    pub fn get_ready_for(&mut self, context: &mut Context, emitters: &[Arc<EmitterProgram>]) {
        let mut wanted = [None; 2];
        for style in emitters.iter().map(|emitter| &emitter.style) {
            let roles = [style.role].into_iter().chain(style.has(LOOK_LIGHT).then_some(ROLE_LIGHT));
            for kernel in roles.filter_map(DrawList::kernel_for) {
                *wanted[kernel].get_or_insert(0) |= style.material.looks & !OF_PIXELS;
            }
        }
        if wanted[JOIN].is_some() {
            self.fuse
                .get_or_insert_with(|| self.layout.kernel(context, Module::Dress, "fuse", &[]));
        }
        for (kernel, entry) in ["pose", "join"].into_iter().enumerate() {
            if let Some(looks) =
                wanted[kernel].filter(|&looks| self.kernel(kernel, looks).is_none())
            {
                let overrides = [("FEATURES", FOR_ALL), ("LOOKS", looks)];
                self.kernels[kernel]
                    .push((looks, self.layout.kernel(context, Module::Dress, entry, &overrides)));
            }
        }
    }

    fn kernel(&self, kernel: usize, looks: u32) -> Option<&wgpu::ComputePipeline> {
        let found = self.kernels[kernel].iter().find(|(has, _)| looks & !OF_PIXELS & !has == 0);
        found.map(|(_, pipeline)| pipeline)
    }

    pub fn record(
        &self,
        context: &mut Context,
        pass: &mut wgpu::ComputePass,
        list: &DrawList,
        resources: Vec<Resource>,
    ) {
        let pages = list.entries.len() as u32;
        pass.set_bind_group(0, &context.bind(&self.layout, resources), &[0]);
        for (kernel, looks) in list.looks_by_kernel.into_iter().enumerate() {
            if let Some(pipeline) = looks.and_then(|looks| self.kernel(kernel, looks)) {
                dispatch(context, pass, pipeline, pages);
            }
        }
        if let Some(fuse) = self.fuse.as_ref().filter(|_| list.looks_by_kernel[JOIN].is_some()) {
            dispatch(context, pass, fuse, pages.div_ceil(LONGEST_RUN));
        }
    }
}
