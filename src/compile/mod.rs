//! An effect lowered to what the back ends and the scene read: flat tables and times in ticks.

mod asset_cache;
mod assets;
mod atlas;
mod compiler;
mod custom;
mod easing;
mod expressions;
mod lower;
mod material_sheets;
mod needs;
mod opacity;
mod path;
mod program;
mod reach;
mod shapes;
pub(crate) mod sheet;
mod spline;
mod steady;
mod style;
mod sub_emitter;
mod tables;
mod timing;

use std::sync::Arc;

pub(crate) use asset_cache::AssetCache;
pub(crate) use assets::{Asset, Sheets, sites_of};
pub(crate) use atlas::{Atlas, MAX_ATLAS_BYTES, MAX_ATLAS_SIDE};
#[cfg(feature = "reference")]
pub(crate) use custom::path_bits;
pub(crate) use custom::{CustomCode, tokens};
pub use expressions::ParameterId;
pub(crate) use expressions::{Declared, Given};
pub(crate) use needs::{SHOWN, for_all_emitters};
pub(crate) use path::PathTable;
pub(crate) use program::Program;
pub(crate) use reach::Extent;
pub(crate) use spline::Spline;
pub(crate) use steady::Steady;
pub(crate) use style::{DrawKey, Layer, Style};
pub(crate) use sub_emitter::SubEmitterLayout;
pub(crate) use tables::{Tables, TablesBuilder};
pub(crate) use timing::{Flow, Lifetimes, TICKS_PER_SECOND, Timing, to_seconds, to_ticks};

use self::assets::{AssetList, Source};
use self::reach::Reach;
use crate::effect::setting::Setting;
use crate::effect::{Emitter, Frame};
use crate::shared::*;

/// Particles linger for a day at most, so that their ages still fit 31 bits.
const LINGER_LIMIT: i64 = 86_400 * TICKS_PER_SECOND;

/// Slots for births that the GPU counts are given up if they stay empty this long, so that their ages
/// never come round.
pub(crate) const VACANCY_LIMIT: i64 = 60 * TICKS_PER_SECOND;

pub(crate) struct EmitterProgram {
    pub name: Arc<str>,
    /// The emitter's index in the effect. The scenery (the effect's own obstacles and zones) has
    /// none.
    pub index: Option<usize>,
    /// The random seed. It comes from the name, so that adding an emitter disturbs no other.
    pub key: u32,
    pub settings: Emitter,
    assets: AssetList,
    pub custom: Option<CustomCode>,
    /// Every switch that the emitter needs, in any kernel.
    pub needs: Variant,
    pub births: Variant,
    /// The variant of `simulate`. It is `None` if all forces are steady, so that motion is
    /// analytic.
    pub steps: Option<Variant>,
    pub steady: Steady,
    pub timing: Timing,
    pub lifetimes: Lifetimes,
    pub strength: Spline,
    pub style: Style,
    pub sheets: Sheets,
    /// The number of vertices in the largest piece of its mesh.
    pub corners: u32,
    pub sub_emitter: Option<SubEmitterLayout>,
    /// The age unit of its parent, or its own if it has no parent.
    pub parent_unit: u32,
    /// Ticks from the birth of its first ancestor until its own particles are dead.
    pub horizon: i64,
    /// Ticks from the birth of a first ancestor until it and all its descendants are dead, with a margin.
    pub lineage: i64,
    /// How long its descendants may outlive its longest lifetime.
    pub aftermath: i64,
    reach: Reach,
    pub extent: Extent,
    /// Whether the host gives back the slots that a survey finds dead.
    pub frees_early: bool,
    /// Whether that goes for it or for an ancestor, so that it may need far fewer slots than expected.
    pub is_elastic: bool,
    /// How often a page can be halved and still hold its particles.
    pub fold: u32,
    /// Whether its instances share the pages of a view, as all of its effect's emitters are small.
    pub shares_pages: bool,
    /// An estimate of the most slots that an instance of it takes.
    pub expected_slots: u64,
    /// Whether it or an ancestor has a closure in place of its custom code, whose bits may differ.
    pub has_twin: bool,
    /// Whether it or an ancestor collides with the depth buffer.
    pub reads_depth: bool,
    /// The largest radius of a particle in self-collision, at an instance scale of 1.
    pub largest_radius: f64,
    // Every step of every instance reads the next three, so they are cached here.
    /// Whether its births need to know nothing but the instance's pose.
    pub is_plain: bool,
    pub has_step_jobs: bool,
    pub linger: Option<f64>,
}

pub(crate) fn name_key(name: &str) -> u32 {
    name.bytes().fold(1, |key, byte| hash(key ^ u32::from(byte)).wrapping_add(1))
}

impl EmitterProgram {
    /// Whether the host decides its births: it is neither a sub-emitter nor scenery.
    pub fn has_schedule(&self) -> bool {
        self.sub_emitter.is_none() && self.index.is_some()
    }

    pub fn has(&self, switches: impl Into<Variant>) -> bool {
        self.needs.has(switches)
    }

    /// Whether its births take the next free slots, which the GPU counts.
    pub fn is_counted(&self) -> bool {
        self.has(Features::COUNTED_BIRTHS)
    }

    /// See [`Interface::layout`](expressions::Interface::layout).
    pub fn stored_layout(&self) -> u64 {
        self.custom.as_ref().map_or(0, |code| code.interface.layout)
    }

    pub fn is_surveyed(&self) -> bool {
        self.frees_early || self.timing.counts_living || self.is_counted()
    }

    pub fn is_reported(&self) -> bool {
        self.settings.report != Default::default()
    }

    pub fn linger_limit(&self) -> i64 {
        self.linger.map_or(0, |_| LINGER_LIMIT)
    }

    /// Whether its particles are the points of a trail.
    pub fn is_trail(&self) -> bool {
        self.style.has(MaterialFlags::TRAIL)
    }

    pub fn is_bound_to_camera(&self) -> bool {
        matches!(self.settings.frame, Frame::Camera | Frame::CameraPosition)
    }

    /// Whether it has zones or obstacles, which act on other instances.
    pub fn is_source(&self) -> bool {
        self.index.is_none() || !self.settings.zones.is_empty()
    }

    pub fn assets(&self) -> impl Iterator<Item = &Arc<Asset>> {
        self.assets.iter().map(|(_, asset)| asset)
    }

    /// The grids that the host may change, by the names of their files.
    pub fn live_grids(&self) -> impl Iterator<Item = (&str, &Arc<Asset>)> {
        self.assets.iter().filter_map(|(source, asset)| Some((source.live_name()?, asset)))
    }

    /// The features that decide what follows the sites of its mesh.
    pub fn mesh_features(&self) -> Features {
        self.needs.features
            & (Features::MESH_SHAPE
                | Features::IMAGE_SHAPE
                | Features::MESH_COLORS
                | Features::DEFORMING_MESH)
    }

    /// How many vertices the mesh of its shape has, if that deforms.
    pub fn deforming_vertices(&self) -> Option<usize> {
        let sites = Source::of_shape(&self.settings.shape)
            .filter(|_| self.has(Features::DEFORMING_MESH))?;
        Some(self.asset(&sites).size.y as usize)
    }

    /// The most births for each record from the host.
    pub fn births_per_record(&self) -> u32 {
        self.settings.emission.count.map_or(1, |count| count.0[1] as u32).max(1)
    }

    /// An upper bound on the words that it takes in the parameter table.
    pub fn max_words(&self) -> usize {
        let usage = self.settings.usage();
        let is_palette = |(source, _): &&(Source, _)| matches!(source, Source::Palette(_));
        let swatches = self.assets.iter().filter(is_palette).map(|(_, asset)| asset.cells.len());
        let keys = usage.keys * word_count::<(RampPiece, RampBend)>() as usize;
        let values = usage.values * word_count::<Variation>() as usize;
        let forces = self.settings.forces.len() + self.settings.zones.len() + 1;
        let force_words = word_count::<(Force, FieldForce)>() as usize;
        // A few values are lowered twice.
        let layers = self.settings.material.layers.len() * word_count::<LayerParams>() as usize;
        2 * (keys + values) + layers + forces * force_words + swatches.sum::<usize>()
    }

    fn asset(&self, source: &Source) -> Arc<Asset> {
        let found = self.assets.iter().find(|(known, _)| known == source);
        found.map(|(_, asset)| asset.clone()).expect("every asset is read with its emitter")
    }
}
