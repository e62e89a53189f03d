//! An effect lowered to what the back ends and the scene read: flat tables and times in ticks.

mod assets;
mod atlas;
mod brood;
mod compile;
mod custom;
pub(crate) mod features;
pub(crate) mod look;
mod lower;
pub(crate) mod records;
pub(crate) mod rows;
pub(crate) mod sheet;
mod spline;
mod steady;
mod style;
mod tables;
mod timing;

use std::sync::Arc;

pub(crate) use assets::{Asset, part_of};
pub(crate) use atlas::{Atlas, MOST_ATLAS_SIDE};
pub(crate) use brood::Brood;
pub(crate) use custom::CustomCode;
pub(crate) use features::Variant;
pub(crate) use spline::{CURVE_WORDS, RAMP_WORDS, Spline};
pub(crate) use steady::Steady;
pub(crate) use style::{Brush, Layer, Style};
pub(crate) use tables::{Tables, TablesBuilder};
pub(crate) use timing::{Flow, Lifetimes, TICKS_PER_SECOND, Timing, to_seconds, to_ticks};

use self::assets::{AssetList, Source};
use self::features::FEATURE_CROWD;
use crate::effect::setting::Setting;
use crate::effect::{Emitter, Frame};
use crate::reference::random::hash;

/// Particles linger for a day at most, so that their ages still fit 31 bits.
const LINGER_LIMIT: i64 = 86_400 * TICKS_PER_SECOND;

/// A checked effect with its assets read.
pub(crate) struct Program {
    /// Those that are enabled, and then the effect's scenery if it has any.
    pub emitters: Vec<Arc<EmitterProgram>>,
    pub speed: f64,
    pub warnings: Vec<String>,
}

pub(crate) struct EmitterProgram {
    pub name: Arc<str>,
    /// Its place in the effect. `None` for the scenery: the effect's own obstacles and zones.
    pub index: Option<usize>,
    /// From the name and not the index, so that adding an emitter disturbs no other.
    pub key: u32,
    pub settings: Emitter,
    assets: AssetList,
    pub custom: Option<CustomCode>,
    pub features: u32,
    pub births: Variant,
    /// `None` if the steady forces are all, so that its particles coast.
    pub steps: Option<Variant>,
    pub steady: Steady,
    pub timing: Timing,
    pub lifetimes: Lifetimes,
    pub strength: Spline,
    pub style: Style,
    /// The corners of its mesh's largest piece.
    pub corners: u32,
    /// The length of the trail that its particles are the points of.
    pub trail_ticks: Option<i64>,
    pub brood: Option<Brood>,
    /// The age unit of its parents, or its own.
    pub parent_unit: u32,
    /// Ticks from the birth of its first ancestor until its own particles are dead.
    pub horizon: i64,
    /// About how many slots it comes to have.
    pub expected_slots: u64,
    /// Whether it or an ancestor has custom code that the reference can't run, or collides with depth.
    pub lacks_twin: bool,
    pub reads_depth: bool,
    /// The greatest that a particle has among others, at the instance's scale of 1.
    pub crowd_radius: f64,
    // What each step of each instance asks, kept close at hand.
    /// Whether its births need to know nothing but the instance's pose.
    pub is_plain: bool,
    pub has_step_jobs: bool,
    /// Whether nothing about its particles depends on the steps before their birth.
    pub can_doze: bool,
    pub linger: Option<f64>,
}

pub(crate) fn name_key(name: &str) -> u32 {
    name.bytes().fold(1, |key, byte| hash(key ^ u32::from(byte)).wrapping_add(1))
}

impl Program {
    /// How deep its sub-emitters go.
    pub fn nesting(&self) -> usize {
        self.emitters
            .iter()
            .flat_map(|emitter| &emitter.brood)
            .map(|brood| brood.depth)
            .max()
            .unwrap_or(0)
    }
}

impl EmitterProgram {
    /// Whether the host decides its births: it is neither a sub-emitter nor scenery.
    pub fn has_schedule(&self) -> bool {
        self.brood.is_none() && self.index.is_some()
    }

    pub fn has(&self, features: u32) -> bool {
        self.features & features != 0
    }

    /// Whether what becomes of a particle can depend on those long before it.
    pub fn has_memory(&self) -> bool {
        self.has(FEATURE_CROWD) || self.linger.is_some()
    }

    pub fn is_reported(&self) -> bool {
        self.settings.report != Default::default()
    }

    pub fn linger_limit(&self) -> i64 {
        self.linger.map_or(0, |_| LINGER_LIMIT)
    }

    pub fn is_bound_to_camera(&self) -> bool {
        matches!(self.settings.frame, Frame::Camera | Frame::CameraPosition)
    }

    /// Whether other instances can meet something of it.
    pub fn is_source(&self) -> bool {
        self.index.is_none() || !self.settings.zones.is_empty()
    }

    pub fn assets(&self) -> impl Iterator<Item = &Arc<Asset>> {
        self.assets.iter().map(|(_, asset)| asset)
    }

    /// No fewer than the words that its row needs.
    pub fn most_words(&self) -> usize {
        let usage = self.settings.usage();
        let palettes =
            self.assets.iter().filter(|(source, _)| matches!(source, Source::Palette(_)));
        // A few values are lowered twice.
        2 * (usage.keys * RAMP_WORDS + usage.values * tables::VARIATION_WORDS)
            + palettes.map(|(_, palette)| palette.cells.len()).sum::<usize>()
    }

    fn asset(&self, source: &Source) -> Arc<Asset> {
        let found = self.assets.iter().find(|(known, _)| known == source);
        found.map(|(_, asset)| asset.clone()).expect("every asset is read with its emitter")
    }
}
