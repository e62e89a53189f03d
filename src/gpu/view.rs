//! What each view keeps from `prepare` until it is drawn.

use wgpu::BufferUsages as Usage;

use super::buffer::Buffer;
use super::support::largest_binding;
use super::{Context, Targets, TargetsId};
use crate::program::records::PAGE_SIZE;
use crate::reference::sprite::SpritePage;
use crate::scene::DrawList;
use crate::scene::lens::Camera;
use crate::view::check_depth;
use crate::{Error, Rasterizer, View};

/// Where the light of the pixels begins in `Tally` of `shaders/tally.wgsl`.
pub(super) const TALLY_HEAD_BYTES: u64 = 4112;
const BYTES_PER_PIXEL: u64 = 16;

/// A view that nothing can go wrong with any more.
pub(crate) struct CheckedView {
    pub camera: Camera,
    targets: TargetsId,
    pixels: u64,
    /// `Quads` wherever the compute rasteriser couldn't give the same picture.
    rasterizer: Rasterizer,
    /// The depth that the compute rasteriser must respect.
    pub(super) depth: Option<wgpu::Texture>,
}

impl CheckedView {
    pub(super) fn new(
        view: &View,
        targets: &Targets,
        device: &wgpu::Device,
    ) -> Result<Self, Error> {
        let camera = Camera::new(view)?;
        if view.encode_srgb && targets.color.has_srgb_suffix() {
            let cause = format!(
                "{:?} encodes sRGB itself, so `encode_srgb` would do it twice",
                targets.color
            );
            return Err(Error::argument("view", cause));
        }
        view.depth.iter().try_for_each(|depth| check_depth(view, depth))?;
        let depth =
            view.depth.clone().filter(|depth| targets.depth.is_some() && depth.sample_count() == 1);
        let pixels = u64::from(view.size[0]) * u64::from(view.size[1]);
        let can_splat = targets.samples == 1
            && targets.depth.is_some() == depth.is_some()
            && view.split.is_none()
            && [camera.lens.depth_row.x, camera.lens.depth_row.y] == [0.0; 2]
            && TALLY_HEAD_BYTES + pixels * BYTES_PER_PIXEL <= largest_binding(device);
        let rasterizer = if can_splat { view.rasterizer } else { Rasterizer::Quads };
        Ok(Self { camera, targets: view.targets, pixels, rasterizer, depth })
    }

    /// `slack` above 1 lowers the bar, so that a count near it doesn't switch back and forth.
    fn wants_splats(&self, list: &DrawList, slack: u64) -> bool {
        /// Clearing and resolving this many pixels costs about as much as one small quad.
        const PIXELS_PER_QUAD: u64 = 64;
        /// Alpha sprites are visited once more, to find out what they cover.
        const ALPHA_PER_ADDITIVE: u64 = 4;
        let additive = u64::from(list.additive) * slack;
        match self.rasterizer {
            Rasterizer::Quads => false,
            Rasterizer::Compute => additive > 0,
            Rasterizer::Auto => {
                additive * PIXELS_PER_QUAD >= self.pixels
                    && additive * ALPHA_PER_ADDITIVE >= list.alpha.into()
            }
        }
    }
}

pub(crate) struct PreparedView {
    pub(super) targets: TargetsId,
    pub(super) is_reversed: bool,
    pub(super) has_multiply: bool,
    pub splats: bool,
    /// How many slots the view's pages have.
    pub slots: u32,
    pub(super) lens: Buffer,
    pub sprites: Buffer,
    pub order: Buffer,
    pub(super) tally: Buffer,
    pub(super) draws: Buffer,
    /// For the quads and for the compute rasteriser's light.
    pub(super) bind_groups: [Option<wgpu::BindGroup>; 2],
}

impl PreparedView {
    pub(super) fn new(context: &Context) -> Self {
        Self {
            targets: TargetsId::default(),
            is_reversed: false,
            has_multiply: false,
            splats: false,
            slots: 0,
            lens: Buffer::uniform(context, "motes lens"),
            sprites: Buffer::storage(context, "motes sprites"),
            order: Buffer::storage(context, "motes order"),
            tally: Buffer::storage(context, "motes tally"),
            draws: Buffer::new(context, "motes draws", Usage::STORAGE | Usage::INDIRECT, 0),
            bind_groups: [None, None],
        }
    }

    /// Buffers follow the pool's size and not the list's, which changes all the time.
    pub(super) fn fit(
        &mut self,
        context: &Context,
        view: &CheckedView,
        list: &DrawList,
        pool_pages: u32,
    ) {
        self.targets = view.targets;
        self.is_reversed = view.camera.lens.is_reversed != 0;
        self.has_multiply = list.multiply > 0;
        self.splats = view.wants_splats(list, if self.splats { 2 } else { 1 });
        self.slots = list.entries.len() as u32 * PAGE_SIZE;

        let pages = u64::from(pool_pages);
        self.sprites.resize(context, pages * size_of::<SpritePage>() as u64);
        self.order.resize(context, pages * u64::from(PAGE_SIZE) * 4);
        let lit_pixels = if self.splats { view.pixels } else { 0 };
        self.tally.resize(context, TALLY_HEAD_BYTES + lit_pixels * BYTES_PER_PIXEL);
    }
}
