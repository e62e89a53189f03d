//! Records a view's culling: primitives, then plain sprites with the compute rasteriser, then the
//! fill budget and the light map.

use std::sync::Arc;

use super::bindings::{Resources, buffers, depth_resources};
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::shaders::Root;
use super::sort::Sorter;
use super::store::Store;
use super::view::CheckedView;
use super::{Compiler, Context, PreparedView, light_map};
use crate::Targets;
use crate::compile::{EmitterProgram, SHOWN, for_all_emitters};
use crate::scene::DrawList;
use crate::shared::*;

/// In the order of `DrawList::kernel_for`.
const BUILDERS: [&str; 2] = ["build_primitives", "build_ribbons"];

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
    .union(MaterialFlags::WRAP_V)
    .union(MaterialFlags::LAYERS)
    .union(MaterialFlags::GRADIENT)
    .union(MaterialFlags::SIX_WAY)
    .union(MaterialFlags::MOTION_VECTORS)
    .union(MaterialFlags::SOLID)
    .union(MaterialFlags::DISPLACEMENT)
    .union(MaterialFlags::CUSTOM_VERTEX)
    .union(MaterialFlags::CUSTOM_SAMPLES);

fn plain(entry: &'static str) -> KernelKey {
    let of_meshes = MaterialFlags::MESH | MaterialFlags::TUBE;
    Root::View.kernel(entry, (OF_PIXELS | MaterialFlags::CUSTOM_FRAGMENT | of_meshes).into())
}

fn build_faces() -> KernelKey {
    let KernelKey { variant, .. } = plain("build_faces");
    Root::View.kernel("build_faces", variant | MaterialFlags::CLIP)
}

fn evaluate_materials() -> KernelKey {
    let emitters = for_emitters_with(MaterialFlags::empty());
    Root::View
        .kernel("evaluate_materials", emitters | MaterialFlags::TRAIL | PassFlags::SHARED_PAGES)
}

fn measure_motion() -> KernelKey {
    Root::View
        .kernel("measure_motion", for_emitters_with(MaterialFlags::BEAM) | PassFlags::SHARED_PAGES)
}

fn fill_budget() -> [KernelKey; 3] {
    let identities = Variant::from(Features::SLOT_REUSE) | Attributes::ID | PassFlags::SHARED_PAGES;
    [plain("fill_histogram"), plain("fill_cutoff"), Root::View.kernel("fill_fade", identities)]
}

fn write_tie_keys() -> KernelKey {
    Root::View
        .kernel("write_tie_keys", Variant::from(MaterialFlags::TRAIL) | PassFlags::SHARED_PAGES)
}

fn for_shared_pages(key: KernelKey) -> KernelKey {
    let mut key = key;
    key.variant.pass |= PassFlags::SHARED_PAGES;
    key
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

/// The variant for all emitters, less what only those with other flags need.
fn for_emitters_with(flags: MaterialFlags) -> Variant {
    let mut variant = for_all_emitters();
    variant.features.set(Features::BEAM, flags.contains(MaterialFlags::BEAM));
    variant.attributes -= Attributes::RARE;
    variant.attributes.set(Attributes::ANGLES, flags.contains(MaterialFlags::TURNING));
    variant
}

fn builder(index: usize, flags: MaterialFlags) -> KernelKey {
    Root::View.kernel(BUILDERS[index], for_emitters_with(flags) | flags | OF_PIXELS)
}

fn for_sprites(entry: &'static str, is_complex: bool, pass: PassFlags) -> KernelKey {
    let emitters =
        if is_complex { for_emitters_with(MaterialFlags::empty()) } else { Variant::default() };
    Root::View.kernel(entry, emitters | pass | MaterialFlags::FOG)
}

pub(super) struct CullPass {
    target: Buffer,
}

impl CullPass {
    pub fn new(context: &Context) -> Self {
        Self { target: Buffer::uniform(context, "motes target") }
    }

    /// Makes the kernels that any view of these emitters can need.
    pub fn get_ready_for(
        compiler: &Compiler,
        targets: &[Targets],
        emitters: &[Arc<EmitterProgram>],
    ) -> Result<(), String> {
        let styles = || emitters.iter().map(|emitter| &emitter.style);
        let adds = styles().any(|s| s.role == ROLE_SPRITE && s.material.blend == BLEND_ADDITIVE);
        let hides = adds && styles().any(|style| style.material.blend == BLEND_ALPHA);
        let mut passes = vec![PassFlags::empty()];
        for targets in targets.iter().filter(|targets| targets.is_for_color()) {
            let test = targets.depth.map_or(PassFlags::empty(), |_| depth_test(&compiler.device));
            passes.extend(adds.then_some(test | PassFlags::SPLATS));
            passes.extend(hides.then_some(test | PassFlags::SPLATS | PassFlags::OCCLUDERS));
        }
        let mut wanted: Vec<_> = fill_budget().into();
        wanted.extend(adds.then(clear_splats));
        wanted.extend(targets.iter().any(Targets::is_for_motion).then(measure_motion));
        wanted.extend(styles().any(|style| style.faces > 0).then(build_faces));
        wanted.extend(styles().any(|style| style.value_words > 0).then(evaluate_materials));
        if styles().any(|style| style.has(MaterialFlags::LIGHTING))
            && styles().any(|style| style.role == ROLE_BILLBOARD)
        {
            wanted.extend(light_map::kernels());
        }
        wanted.extend(hides.then(|| plain("mark_primitive_occluders")));
        let sharing = || emitters.iter().filter(|emitter| emitter.shares_pages);
        let shares = |role| sharing().any(|emitter| emitter.style.role == role);
        let has_ties = sharing().count() > 0 || emitters.iter().any(|it| it.sub_emitter.is_some());
        wanted.extend(has_ties.then(write_tie_keys));
        let is_complex =
            |emitter: &Arc<EmitterProgram>| emitter.has(SHOWN) || emitter.has(Attributes::all());
        let sprites = || emitters.iter().filter(|emitter| emitter.style.role == ROLE_SPRITE);
        // The particles that a replacement has left may be complex, and take on a plain look. The
        // plain variant also writes the heads of all other pages.
        let may_be_complex = |own: &Arc<EmitterProgram>| {
            emitters.iter().any(|other| other.name == own.name && is_complex(other))
        };
        let was_complex =
            compiler.kernels.lock().contains_key(&for_sprites("cull", true, PassFlags::empty()));
        let is_needed = |&complex: &bool| !complex || was_complex || sprites().any(may_be_complex);
        for complex in [false, true].into_iter().filter(is_needed) {
            let culls = passes.iter().map(|&pass| for_sprites("cull", complex, pass));
            let mark =
                hides.then(|| for_sprites("mark_sprite_occluders", complex, PassFlags::empty()));
            wanted.extend(culls.clone().chain(mark));
            wanted.extend(culls.chain(mark).filter(|_| shares(ROLE_SPRITE)).map(for_shared_pages));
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
            (0..2).filter_map(|index| Some(compiler.leanest(builder(index, flags[index]?)))),
        );
        let has_primitives = |it: &Arc<EmitterProgram>| {
            it.style.role != ROLE_SPRITE || it.style.has(MaterialFlags::LIGHT)
        };
        if let Some(flags) = flags[0].filter(|_| sharing().any(has_primitives)) {
            wanted.push(compiler.leanest(for_shared_pages(builder(0, flags))));
        }
        wanted.into_iter().try_for_each(|key| compiler.compile(key, None))
    }

    pub fn record(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        (store, list): (&Store, &DrawList),
        view: &CheckedView,
        prepared: &mut PreparedView,
        sorter: &Sorter,
    ) {
        let pages = list.entries.len() as u32;
        if pages == 0 {
            [&mut prepared.data, &mut prepared.jobs]
                .into_iter()
                .for_each(|it| it.reserve(context, 0));
            return;
        }
        context.upload_pass_data(
            encoder,
            &mut prepared.data,
            (&list.data, &list.entries),
            (&[], &[]),
        );
        context.upload(encoder, &mut prepared.jobs, &list.jobs);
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
            ("pass_data", &prepared.data),
            ("draw_jobs", &prepared.jobs),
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
                context.dispatch(&mut pass, context.compiler.leanest(key), (resources, 0), groups);
            }
        };

        for (index, flags) in list.flags_by_kernel.into_iter().enumerate() {
            flags.into_iter().for_each(|flags| run(builder(index, flags), each_bank, pages));
        }
        if let Some(flags) = list.shared.primitive_flags {
            run(for_shared_pages(builder(0, flags)), each_bank, pages);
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
        }
        let mark = for_sprites("mark_sprite_occluders", list.is_complex, PassFlags::empty());
        let mark = flags.contains(PassFlags::OCCLUDERS).then_some(mark);
        for key in mark.into_iter().chain([for_sprites("cull", list.is_complex, flags)]) {
            run(key, once, pages);
            if list.shared.has_sprites {
                run(for_shared_pages(key), once, pages);
            }
        }
        if view.camera.uniforms.fill_budget >= 0.0 {
            let [histogram, cutoff, fade] = fill_budget();
            run(histogram, each_bank, pages);
            run(cutoff, once, 1);
            run(fade, each_bank, pages);
        }
        if list.value_words > 0 {
            run(evaluate_materials(), each_bank, pages);
        }
        if list.has_faces {
            run(build_faces(), each_bank, pages);
        }
        if view.camera.wants_motion {
            run(measure_motion(), once, pages);
        }
        if list.tie_bits > 0 {
            run(write_tie_keys(), once, pages);
        }
        drop(pass);
        resources.extend(view.shadow_maps.resources(view.is_shadow_finished()));
        prepared.light_map.record(context, encoder, &resources, pages);
    }
}
