//! What each view keeps from `prepare` until it is drawn.

use wgpu::{BufferUsages as Usage, CommandEncoder};

use super::Context;
use super::bindings::{Resources, buffers};
use super::buffer::Buffer;
use super::draw::Call;
use super::light_map::LightMap;
use super::pipelines::HALVED_FORMAT;
use super::shadow_maps::ShadowMaps;
use super::store::Store;
use super::support::largest_binding;
use crate::compile::Layer;
use crate::scene::DrawList;
use crate::shared::*;
use crate::view::camera::Camera;
use crate::view::{check_depth, check_texture};
use crate::{Error, Rasterizer, Targets, View};

/// Where `light` begins in `Tally` of `view/tally.wesl`, and where its pixels do.
const TALLY_HEAD_BYTES: u64 = 4 * (FILL_BUCKETS + OCCLUSION_SIDE * OCCLUSION_SIDE) as u64;
const FIRST_PIXEL_BYTE: u64 = TALLY_HEAD_BYTES + 4 * MAX_SPLAT_TILES as u64;
const BYTES_PER_PIXEL: u64 = 16;
/// The size of the head of the host's list of lights, and of each light.
pub(crate) const LIGHT_BYTES: [u64; 2] = [16, size_of::<ListedLight>() as u64];
pub(crate) const MAX_LISTED_LIGHTS: u64 = 1 << 20;

/// A view that has been checked against the device and its targets.
pub(crate) struct CheckedView {
    pub camera: Camera,
    environment: Environment,
    /// With their index.
    pub(super) targets: (usize, Targets),
    pub(super) motion_targets: Option<(usize, Targets)>,
    bind_groups: Vec<(wgpu::BindGroup, Vec<u32>)>,
    /// The functions of the host's `Shading`.
    hooks: PassFlags,
    pub(super) pixels: u64,
    pub(super) splat_tiles: u32,
    /// The compute rasteriser pays from one additive sprite to so many pixels.
    pixels_per_splat: u64,
    /// `Quads` wherever the compute rasteriser couldn't give the same picture.
    rasterizer: Rasterizer,
    is_depth_tested: bool,
    /// Whether the target's colour has fewer bits than whole floats.
    pub(super) is_coarse: bool,
    pub(super) depth: Option<wgpu::Texture>,
    pub(super) color: Option<wgpu::Texture>,
    pub(super) shadow_maps: ShadowMaps,
    lights: Option<wgpu::Buffer>,
}

impl CheckedView {
    pub(super) fn new(
        (view, up): (&View, crate::Up),
        targets: &Targets,
        motion_targets: Option<(usize, Targets)>,
        device: &wgpu::Device,
    ) -> Result<Self, Error> {
        let hooks = targets.hooks();
        check_outputs(view, targets, motion_targets.as_ref().map(|it| &it.1))?;
        let mut camera = Camera::new(view, up)?;
        let shadow_maps = ShadowMaps::new(&view.lighting, device)?;
        let mut environment =
            Environment::new(&view.lighting, camera.from_host, |index| shadow_maps.places[index])?;
        view.motion
            .iter()
            .try_for_each(|motion| environment.add_motion(motion, camera.from_host))?;
        if let Some(format) = targets
            .color
            .filter(|format| view.encode_srgb && *format != format.remove_srgb_suffix())
        {
            let cause =
                format!("{format:?} encodes sRGB itself, so `encode_srgb` would do it twice");
            return Err(Error::argument("view", cause));
        }
        view.depth.iter().try_for_each(|depth| check_depth(view, depth))?;
        view.color.iter().try_for_each(|color| {
            check_single_sample("view's color", color, false, [view.origin, view.size])
        })?;
        let depth = view.depth.clone();
        environment.depth_samples = depth.as_ref().map_or(0, wgpu::Texture::sample_count);
        if environment.depth_samples > 1 && targets.samples == 1 {
            let cause = "it is multisampled, and the view's targets are not";
            return Err(Error::argument("view's depth", cause));
        }
        for (name, texture) in [("view's depth", &depth), ("view's color", &view.color)] {
            texture.iter().try_for_each(|texture| check_for_gl(name, texture, device))?;
        }
        environment.has_color = view.color.is_some().into();

        environment.list_capacity =
            view.lights.as_ref().map_or(Ok(0), |list| room_in(list, device))?;

        let (largest, is_depth_known) =
            (largest_binding(device), targets.depth.is_none() || depth.is_some());
        camera.uniforms.casts_shadows = targets.is_for_shadows().into();
        camera.uniforms.is_multisampled = (targets.samples > 1).into();
        camera.can_halve &= is_depth_known
            && view
                .size
                .iter()
                .all(|side| side.div_ceil(2) <= device.limits().max_texture_dimension_2d);
        camera.max_primitives = MAX_BANKS * bank_size(largest);
        camera.max_value_words = (largest / 16).min(u32::MAX.into()) as u32;
        camera.max_pages = (largest / size_of::<SpritePage>() as u64) as u32;

        let pixels = u64::from(view.size[0]) * u64::from(view.size[1]);
        let splat_tiles = view.size.map(|side| side.div_ceil(SPLAT_TILE)).iter().product();
        let can_splat = (targets.depth.is_none() || environment.depth_samples == targets.samples)
            && splat_tiles <= MAX_SPLAT_TILES
            && view.split.is_none()
            && view.motion.is_none()
            && !hooks.contains(PassFlags::HOST_FOG)
            && [camera.uniforms.depth_row.x, camera.uniforms.depth_row.y] == [0.0; 2]
            && FIRST_PIXEL_BYTE + pixels * BYTES_PER_PIXEL <= largest;
        Ok(Self {
            camera,
            environment,
            targets: (view.targets.0, targets.clone()),
            motion_targets,
            bind_groups: view.bind_groups.clone(),
            hooks,
            pixels,
            splat_tiles,
            pixels_per_splat: pixels_per_splat(device),
            rasterizer: if can_splat { view.rasterizer } else { Rasterizer::Quads },
            is_depth_tested: targets.depth.is_some(),
            is_coarse: targets.is_for_color()
                && targets.color != Some(wgpu::TextureFormat::Rgba32Float),
            depth,
            color: view.color.clone(),
            shadow_maps,
            lights: view.lights.clone(),
        })
    }

    pub(super) fn is_shadow_finished(&self) -> bool {
        self.environment.is_shadow_finished != 0
    }

    pub(super) fn depth_for_splats(&self) -> Option<&wgpu::Texture> {
        self.depth.as_ref().filter(|_| self.is_depth_tested)
    }

    /// `slack` above 1 lowers the bar, so that a count near it doesn't switch back and forth.
    fn wants_splats(&self, list: &DrawList, slack: u64) -> bool {
        /// Alpha sprites are visited once more, to find out what they cover.
        const ALPHA_PER_ADDITIVE: u64 = 4;
        let additive = u64::from(list.additive) * slack;
        match self.rasterizer {
            Rasterizer::Quads => false,
            Rasterizer::Compute => additive > 0,
            Rasterizer::Auto => {
                additive * self.pixels_per_splat >= self.pixels
                    && additive * ALPHA_PER_ADDITIVE >= list.alpha.into()
            }
        }
    }
}

fn check_outputs(view: &View, targets: &Targets, motion: Option<&Targets>) -> Result<(), Error> {
    let groups = targets.shading.as_ref().map_or(0, |shading| shading.layouts.len());
    let cause = if targets.is_for_motion() {
        "targets for motion belong in its `motion`".into()
    } else if motion.is_some_and(|motion| !motion.is_for_motion() || !targets.is_for_color()) {
        "its `motion` needs targets from `Targets::motion`, and the view ones for colour".into()
    } else if view.bind_groups.len() != groups {
        format!("it has {} bind groups, and its targets' shading {groups}", view.bind_groups.len())
    } else if view.encode_srgb
        && targets.hooks().intersects(PassFlags::HOST_FOG | PassFlags::HOST_TONE_MAP)
    {
        "`encode_srgb` can't go with the host's own fog or tone map".into()
    } else {
        return Ok(());
    };
    Err(Error::argument("view", cause))
}

/// How many pixels can be cleared and resolved for what one small quad costs more than a splat.
fn pixels_per_splat(device: &wgpu::Device) -> u64 {
    match device.adapter_info().device_type {
        wgpu::DeviceType::Cpu => 64,
        // This is an estimate: a GPU moves some hundreds of bytes while it sets up a triangle.
        _ => 8,
    }
}

pub(super) fn check_single_sample(
    name: &'static str,
    texture: &wgpu::Texture,
    is_depth: bool,
    area: [[u32; 2]; 2],
) -> Result<(), Error> {
    if texture.sample_count() > 1 {
        return Err(Error::argument(name, "it is multisampled"));
    }
    check_texture(name, texture, is_depth, area)
}

pub(super) fn check_for_gl(
    name: &'static str,
    texture: &wgpu::Texture,
    device: &wgpu::Device,
) -> Result<(), Error> {
    let is_simple = texture.sample_count() == 1 && texture.depth_or_array_layers() == 1;
    if is_simple || device.adapter_info().backend != wgpu::Backend::Gl {
        return Ok(());
    }
    Err(Error::argument(name, "on wgpu's GL back end it must have one sample and one layer"))
}

fn room_in(list: &wgpu::Buffer, device: &wgpu::Device) -> Result<u32, Error> {
    let [head, each] = LIGHT_BYTES;
    let most = (head + MAX_LISTED_LIGHTS * each).min(largest_binding(device));
    if !list.usage().contains(Usage::STORAGE) {
        return Err(Error::argument("view's lights", "it doesn't have the usage STORAGE"));
    }
    if !(head + each..=most).contains(&list.size()) || !list.size().is_multiple_of(4) {
        let cause =
            format!("expected {head} bytes and {each} for each of 1 to {MAX_LISTED_LIGHTS} lights");
        return Err(Error::argument("view's lights", cause));
    }
    Ok(((list.size() - head) / each) as u32)
}

/// How many primitives a full bank has.
pub(crate) fn bank_size(largest_binding: u64) -> u32 {
    (largest_binding / size_of::<Primitive>() as u64) as u32 / PAGE_SIZE * PAGE_SIZE
}

/// As many of a view's primitives as one binding holds, and the uniforms that say which they are.
pub(crate) struct Bank {
    uniforms: Buffer,
    pub primitives: Buffer,
}

impl Bank {
    fn new(context: &Context) -> Self {
        let uniforms = Buffer::uniform(context, "motes view");
        Self { uniforms, primitives: Buffer::storage(context, "motes primitives") }
    }

    /// Adds itself to resources, in front of any other bank.
    pub(super) fn with(&self, others: &Resources) -> Resources {
        [&buffers([("view", &self.uniforms), ("primitives", &self.primitives)])[..], others]
            .concat()
    }
}

pub(crate) struct PreparedView {
    pub splats: bool,
    splat_size: Option<glam::Vec2>,
    /// How many slots the view's pages have.
    pub slots: u32,
    pub(super) groups: u32,
    pub(super) left_out: u64,
    pub(super) last_slice: u32,
    /// The group that is cut into slices, whose draws come after all others.
    pub(super) sliced_group: Option<u32>,
    pub(super) slices: Buffer,
    pub(super) environment: Buffer,
    pub(super) data: Buffer,
    pub(super) jobs: Buffer,
    pub sprites: Buffer,
    values: Buffer,
    /// Only a view with motion vectors has this.
    motions: Option<Buffer>,
    pub(super) bind_groups: Vec<(wgpu::BindGroup, Vec<u32>)>,
    /// There is always one.
    pub banks: Vec<Bank>,
    pub order: Buffer,
    pub(super) tally: Buffer,
    pub(super) draws: Buffer,
    pub(super) draw_uniforms: Buffer,
    pub(super) halved: Option<std::sync::Arc<super::ledger::Texture>>,
    pub(super) light_map: LightMap,
    /// The host's list of lights, and its capacity.
    pub(super) lights: Option<(wgpu::Buffer, u32)>,
    pub(super) calls: Vec<Call>,
}

impl PreparedView {
    pub(super) fn new(context: &Context) -> Self {
        Self {
            splats: false,
            splat_size: None,
            slots: 0,
            groups: 0,
            left_out: 0,
            last_slice: 0,
            sliced_group: None,
            slices: Buffer::storage(context, "motes slices"),
            environment: Buffer::uniform(context, "motes environment"),
            data: Buffer::storage(context, "motes view data"),
            jobs: Buffer::storage(context, "motes draw jobs"),
            sprites: Buffer::storage(context, "motes sprites"),
            values: Buffer::storage(context, "motes material values"),
            motions: None,
            bind_groups: Vec::new(),
            banks: vec![Bank::new(context)],
            order: Buffer::storage(context, "motes order"),
            tally: Buffer::storage(context, "motes tally"),
            draws: Buffer::new(
                context,
                "motes draws",
                Usage::STORAGE | Usage::INDIRECT | Usage::COPY_DST,
                0,
            ),
            draw_uniforms: Buffer::uniform(context, "motes draw uniforms"),
            halved: None,
            light_map: LightMap::new(context, 0),
            lights: None,
            calls: Vec::new(),
        }
    }

    pub(super) fn resources(&self) -> Resources {
        let bank = |index: usize| &self.banks[index.min(self.banks.len() - 1)].primitives;
        let own = buffers([
            ("environment", &self.environment),
            ("sprite_pages", &self.sprites),
            ("material_values", &self.values),
            ("motions", self.motions.as_ref().unwrap_or(&self.values)),
            ("second_bank", bank(1)),
            ("third_bank", bank(2)),
            ("order", &self.order),
            ("tally", &self.tally),
            ("finished_tally", &self.tally),
            ("draws", &self.draws),
            ("slice_draws", &self.draws),
            ("slices", &self.slices),
            ("draw_uniforms", &self.draw_uniforms),
        ]);
        self.banks[0].with(&[own, self.light_map.resources()].concat())
    }

    pub(super) fn sliced_draws(&self) -> u32 {
        self.sliced_group.map_or(0, |_| self.last_slice + 1)
    }

    /// Clears all of the tally but its pixels.
    pub(super) fn clear_tally(&self, encoder: &mut CommandEncoder) {
        encoder.clear_buffer(&self.tally, 0, Some(FIRST_PIXEL_BYTE.min(self.tally.size())));
    }

    pub(super) fn fit(
        &mut self,
        context: &mut Context,
        encoder: &mut CommandEncoder,
        view: &CheckedView,
        (store, list): (&Store, &DrawList),
    ) {
        self.splats = view.wants_splats(list, if self.splats { 2 } else { 1 });
        self.slots = list.entries.len() as u32 * PAGE_SIZE;
        (self.groups, self.left_out) = (list.groups.len() as u32, list.left_out);
        self.lights = view.lights.clone().map(|list| (list, view.environment.list_capacity));

        (self.last_slice, self.sliced_group) = (view.camera.slices.len() as u32, list.sliced_group);
        if let Some(group) = list.sliced_group {
            let depths = view.camera.slices.iter().map(|depth| depth.to_bits());
            let words =
                Vec::from_iter([group, self.groups + 1, self.last_slice].into_iter().chain(depths));
            context.upload(encoder, &mut self.slices, &words);
        }

        let pages = list.entries.len() as u64;
        self.sprites.reserve(context, pages * size_of::<SpritePage>() as u64);
        self.values.reserve(context, 16 * u64::from(list.value_words));
        self.bind_groups.clone_from(&view.bind_groups);
        self.motions.take_if(|_| !view.camera.wants_motion);
        if view.camera.wants_motion {
            let motions =
                self.motions.get_or_insert_with(|| Buffer::storage(context, "motes motions"));
            motions.reserve(context, 16 * u64::from(self.slots));
        }
        let size = bank_size(context.largest_binding);
        self.banks
            .resize_with(list.primitives.div_ceil(size).max(1) as usize, || Bank::new(context));
        for (bank, first_primitive) in self.banks.iter_mut().zip((0..).step_by(size as usize)) {
            let count = size.min(list.primitives - first_primitive);
            bank.primitives.reserve(context, u64::from(count) * size_of::<Primitive>() as u64);
            let uniforms = ViewUniforms { first_primitive, ..view.camera.uniforms };
            context.upload(encoder, &mut bank.uniforms, &[uniforms]);
        }
        self.order.reserve(context, pages * u64::from(PAGE_SIZE) * 4);
        // Only the tiles that were touched are ever cleared, so they mustn't move.
        let splat_size = self.splats.then_some(view.camera.uniforms.viewport);
        if std::mem::replace(&mut self.splat_size, splat_size) != splat_size {
            let with_pixels = FIRST_PIXEL_BYTE + view.pixels * BYTES_PER_PIXEL;
            self.tally.renew(context, if self.splats { with_pixels } else { TALLY_HEAD_BYTES });
        }

        let size = (view.camera.uniforms.viewport / 2.0).ceil().as_uvec2();
        let kept = self.halved.take().filter(|kept| size == [kept.width(), kept.height()].into());
        self.halved = list.has(Layer::Halved).then(|| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            let label = "motes half resolution";
            kept.unwrap_or_else(|| {
                context.ledger.own(super::texture(
                    &context.device,
                    label,
                    size.into(),
                    HALVED_FORMAT,
                    usage,
                    1,
                ))
            })
        });

        let light_cells = view.environment.light_cells_for(&view.camera.uniforms, list)
            * u32::from(
                self.banks.len() == 1
                    && !view.hooks.intersects(PassFlags::HOST_LIGHTS | PassFlags::HOST_AMBIENT),
            );
        self.light_map.fit(context, light_cells);
        if list.primitives > 0
            || self.lights.is_some()
            || !view.hooks.is_empty()
            || view.camera.wants_motion
        {
            let mut environment = Environment { light_cells, ..view.environment };
            let atlases = store.atlases.iter().map(|atlas| &atlas.texture);
            let textures = atlases.chain([&self.light_map.texture]);
            for (size, texture) in environment.texel_sizes.iter_mut().zip(textures) {
                *size = glam::uvec4(texture.width(), texture.height(), 1, 1).as_vec4().recip();
            }
            context.upload(encoder, &mut self.environment, &[environment]);
        }
    }
}
