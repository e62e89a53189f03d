//! Records a view's culling: primitives, then plain sprites with the compute rasteriser, then the
//! fill budget and the light map.

use std::sync::Arc;

use super::bindings::{Resource, Resources, buffers, depth_resources};
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::shaders::Root;
use super::sort::Sorter;
use super::store::Store;
use super::view::CheckedView;
use super::{Context, PreparedView, light_map};
use crate::compile::{EmitterProgram, SHOWN, for_all_emitters};
use crate::scene::DrawList;
use crate::shared::*;

/// In the order of `DrawList::kernel_for`.
const BUILDERS: [&str; 2] = ["build_primitives", "build_ribbons"];
const FILL_BUDGET: [&str; 3] = ["fill_histogram", "fill_cutoff", "fill_fade"];

/// The flags that cost nothing before a primitive is drawn. Every variant has them, so that
/// materials which differ only in these share their kernels.
const OF_PIXELS: MaterialFlags = MaterialFlags::READS_DEPTH
    .union(MaterialFlags::FOG)
    .union(MaterialFlags::TEXTURE)
    .union(MaterialFlags::FRAME_BLEND)
    .union(MaterialFlags::LIGHTING)
    .union(MaterialFlags::GLOSS)
    .union(MaterialFlags::NORMAL_MAP)
    .union(MaterialFlags::SHADOWS)
    .union(MaterialFlags::OCTAGON)
    .union(MaterialFlags::ON_TOP)
    .union(MaterialFlags::TWO_SIDES)
    .union(MaterialFlags::MIRRORED_TEXTURE)
    .union(MaterialFlags::PLAIN_SPRITE)
    .union(MaterialFlags::BILLBOARD)
    .union(MaterialFlags::ADDITIVE)
    .union(MaterialFlags::SOFT_MASK)
    .union(MaterialFlags::CIRCLE_MASK)
    .union(MaterialFlags::CUTOUT)
    .union(MaterialFlags::DISTORTION)
    .union(MaterialFlags::GREY_TEXTURE)
    .union(MaterialFlags::COLOR_TEXTURE)
    .union(MaterialFlags::DEEP_TEXTURE)
    .union(MaterialFlags::DEEP_NORMALS)
    .union(MaterialFlags::WRAP_U)
    .union(MaterialFlags::WRAP_V);

fn plain(entry: &'static str) -> KernelKey {
    Root::View.kernel(entry, (OF_PIXELS | MaterialFlags::CUSTOM_FRAGMENT).into())
}

fn write_tie_keys() -> KernelKey {
    Root::View.kernel("write_tie_keys", MaterialFlags::TRAIL.into())
}

fn clear_splats() -> KernelKey {
    Root::View.kernel("clear_splats", Variant::default())
}

/// One variant serves any number of samples, except on GL, which can't bind several.
fn depth_test(device: &wgpu::Device) -> PassFlags {
    let mut flags = PassFlags::DEPTH_TEST;
    flags.set(PassFlags::MULTISAMPLING, device.adapter_info().backend != wgpu::Backend::Gl);
    flags
}

fn builder(index: usize, flags: MaterialFlags) -> KernelKey {
    Root::View.kernel(BUILDERS[index], for_all_emitters() | flags | OF_PIXELS)
}

fn for_sprites(entry: &'static str, is_complex: bool, pass: PassFlags) -> KernelKey {
    let emitters = if is_complex { for_all_emitters() } else { Variant::default() };
    Root::View.kernel(entry, emitters | pass | MaterialFlags::FOG)
}

pub(super) struct CullPass {
    data: Buffer,
    jobs: Buffer,
    target: Buffer,
}

impl CullPass {
    pub fn new(context: &Context) -> Self {
        let [data, jobs] =
            ["motes view data", "motes draw jobs"].map(|it| Buffer::storage(context, it));
        Self { data, jobs, target: Buffer::uniform(context, "motes target") }
    }

    /// Makes the kernels that any view of these emitters can need.
    pub fn get_ready_for(
        context: &mut Context,
        emitters: &[Arc<EmitterProgram>],
    ) -> Result<(), String> {
        let styles = || emitters.iter().map(|emitter| &emitter.style);
        let adds = styles().any(|s| s.role == ROLE_SPRITE && s.material.blend == BLEND_ADDITIVE);
        let hides = adds && styles().any(|style| style.material.blend == BLEND_ALPHA);
        let mut passes = vec![PassFlags::empty()];
        for (is_needed, pass) in
            [(adds, PassFlags::SPLATS), (hides, PassFlags::SPLATS | PassFlags::OCCLUDERS)]
        {
            passes.extend(
                [pass, pass | depth_test(&context.device)].into_iter().filter(|_| is_needed),
            );
        }
        let mut wanted: Vec<_> = FILL_BUDGET.map(plain).into();
        wanted.extend(adds.then(clear_splats));
        if styles().any(|style| style.has(MaterialFlags::LIGHTING))
            && styles().any(|style| style.role == ROLE_BILLBOARD)
        {
            wanted.extend(light_map::kernels());
        }
        wanted.extend(hides.then(|| plain("mark_primitive_occluders")));
        wanted.extend(emitters.iter().any(|it| it.sub_emitter.is_some()).then(write_tie_keys));
        let is_complex =
            |emitter: &Arc<EmitterProgram>| emitter.has(SHOWN) || emitter.has(Attributes::all());
        // Particles that a replacement has left may still be complex, though no emitter is now.
        let was_complex =
            context.kernels.contains_key(&for_sprites("cull", true, PassFlags::empty()));
        let is_needed =
            |&it: &bool| (it && was_complex) || emitters.iter().any(|e| is_complex(e) == it);
        for complex in [false, true].into_iter().filter(is_needed) {
            wanted.extend(passes.iter().map(|&pass| for_sprites("cull", complex, pass)));
            wanted.extend(
                hides.then(|| for_sprites("mark_sprite_occluders", complex, PassFlags::empty())),
            );
        }

        let mut flags = [None; 2];
        for style in styles() {
            let roles = [style.role]
                .into_iter()
                .chain(style.has(MaterialFlags::LIGHT).then_some(ROLE_LIGHT));
            for index in roles.filter_map(DrawList::kernel_for) {
                *flags[index].get_or_insert(MaterialFlags::empty()) |= style.material.flags;
            }
        }
        wanted.extend(flags[1].map(|_| plain("merge_ribbons")));
        wanted.extend(
            (0..2).filter_map(|index| Some(context.leanest(builder(index, flags[index]?)))),
        );
        wanted.into_iter().try_for_each(|key| context.compile(key, None))
    }

    pub fn record(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        (store, list): (&Store, &DrawList),
        view: &CheckedView,
        prepared: &PreparedView,
        sorter: &Sorter,
    ) {
        let pages = list.entries.len() as u32;
        if pages == 0 {
            return;
        }
        context.upload_pass_data(encoder, &mut self.data, (&list.data, &list.entries), (&[], &[]));
        context.upload(encoder, &mut self.jobs, &list.jobs);
        let depth = view.depth_for_splats().filter(|_| prepared.splats);
        let depth_samples = depth.map_or(0, wgpu::Texture::sample_count);
        let target = TargetUniforms { is_coarse: view.is_coarse.into(), depth_samples };
        context.upload_uniforms(encoder, &mut self.target, [target].into_iter());
        if prepared.splats {
            let (pass, resources) = (&mut begin(encoder, "motes clear"), &prepared.resources());
            context.dispatch(pass, clear_splats(), (resources, 0), view.splat_tiles);
        }
        if prepared.splats || view.camera.uniforms.fill_budget >= 0.0 {
            prepared.clear_tally(encoder);
        }

        let own = buffers([
            ("pass_data", &self.data),
            ("draw_jobs", &self.jobs),
            ("keys", sorter.keys()),
            ("tie_keys", sorter.ties()),
            ("target_uniforms", &self.target),
        ]);
        let mut resources =
            [own, store.resources(), prepared.resources(), depth_resources(depth)].concat();
        let depth_test = depth.map_or(PassFlags::empty(), |_| depth_test(&context.device));
        let mut pass = begin(encoder, "motes cull");
        let by_bank: Vec<_> = prepared.banks.iter().map(|bank| bank.with(&resources)).collect();
        let (each_bank, once) = (&by_bank[..], &by_bank[..1]);
        let mut run = |key, banks: &[Resources], groups| {
            for resources in banks {
                context.dispatch(&mut pass, context.leanest(key), (resources, 0), groups);
            }
        };

        for (index, flags) in list.flags_by_kernel.into_iter().enumerate() {
            flags.into_iter().for_each(|flags| run(builder(index, flags), each_bank, pages));
        }
        if list.flags_by_kernel[1].is_some() {
            run(plain("merge_ribbons"), each_bank, pages.div_ceil(MAX_MERGED_SEGMENTS));
        }
        let mut flags = depth_test;
        flags.set(PassFlags::SPLATS, prepared.splats);
        if prepared.splats && list.alpha > 0 {
            flags |= PassFlags::OCCLUDERS;
            if list.primitives > 0 {
                run(plain("mark_primitive_occluders"), each_bank, pages);
            }
            run(
                for_sprites("mark_sprite_occluders", list.is_complex, PassFlags::empty()),
                once,
                pages,
            );
        }
        run(for_sprites("cull", list.is_complex, flags), once, pages);
        if view.camera.uniforms.fill_budget >= 0.0 {
            let [histogram, cutoff, fade] = FILL_BUDGET.map(plain);
            run(histogram, each_bank, pages);
            run(cutoff, once, 1);
            run(fade, each_bank, pages);
        }
        if list.tie_bits > 0 {
            run(write_tie_keys(), once, pages);
        }
        drop(pass);
        let shadow_map = view.shadow_map.clone().filter(|_| view.is_shadow_finished());
        resources.push(("shadow_map", Resource::Texture(shadow_map)));
        prepared.light_map.record(context, encoder, &resources, pages);
    }
}
