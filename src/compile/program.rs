//! A whole effect, and what a scene needs to know of all its emitters together.

use std::sync::Arc;

use super::{AssetCache, Declared, EmitterProgram, Extent, TICKS_PER_SECOND};
use crate::effect::{Assets, Direction, Effect, Force, Goal};
use crate::error::Error;
use crate::shared::*;

/// Bounds the steps that waking takes.
const LONGEST_NAP: i64 = 15 * TICKS_PER_SECOND;

/// A checked effect with its assets read.
pub(crate) struct Program {
    /// The enabled emitters, and then the effect's scenery if it has any.
    pub emitters: Vec<Arc<EmitterProgram>>,
    pub speed: f64,
    pub parameters: Vec<Declared>,
    /// What it was compiled from, without the assets.
    pub source: Effect,
    pub warnings: Vec<String>,
    /// The number of levels of sub-emitters.
    pub nesting: usize,
    /// Ticks from any birth until that particle and its descendants are dead.
    pub horizon: i64,
    /// How far a sleeper stays behind its clock, and whether any of its particles can outlive that.
    pub nap: i64,
    pub has_lasting: bool,
    /// Whether a particle's fate can depend on particles that were born long before it.
    pub has_memory: bool,
    pub is_reported: bool,
    /// Whether its steps can be put off: they need nothing that isn't kept, and nothing needs them.
    pub can_sleep: bool,
    /// Whether its forces go by the scene's gravity, and by its wind.
    pub reads_weather: [bool; 2],
    /// The distances between which any of its emitters thins out.
    pub thinning: Option<[f32; 2]>,
    /// Of all that it draws, and of what casts shadows.
    pub extents: [Option<Extent>; 2],
}

fn without_assets(effect: &Effect) -> Effect {
    let mut settings = effect.clone();
    settings.assets = Assets::default();
    settings
}

impl Program {
    pub(super) fn of(
        emitters: Vec<Arc<EmitterProgram>>,
        effect: &Effect,
        warnings: Vec<String>,
    ) -> Self {
        let all = || emitters.iter();
        let forces = || all().flat_map(|emitter| &emitter.settings.forces);
        let has_memory = all().any(|it| {
            it.has(Features::SELF_COLLISION) || it.linger.is_some() || it.timing.waits_on_gpu()
        });
        let is_reported = all().any(|emitter| emitter.is_reported());
        let aims = all().any(|emitter| emitter.settings.launch.direction == Direction::Target)
            || forces().any(|force| matches!(force, Force::Attract(it) if it.to == Goal::Target));
        let is_entangled = |emitter: &Arc<EmitterProgram>| {
            emitter.is_source()
                || emitter.live_grids().count() > 0
                || emitter.settings.follows_camera()
                || emitter.has(Variant::from(Features::OBSTACLES) | ForceKinds::ZONES)
        };
        let distances = all().flat_map(|it| &it.settings.emission.thinning).map(|it| it.distance.0);
        let thinning = distances.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let casters = all().filter(|emitter| emitter.style.shadow_key().is_some());
        Self {
            nesting: all().flat_map(|it| &it.sub_emitter).map(|it| it.depth).max().unwrap_or(0),
            horizon: all().map(|emitter| emitter.horizon).max().unwrap_or(0),
            nap: all()
                .map(|emitter| emitter.lineage)
                .filter(|&it| it <= LONGEST_NAP)
                .max()
                .unwrap_or(0),
            has_lasting: all().any(|emitter| emitter.lineage > LONGEST_NAP),
            can_sleep: !(has_memory || is_reported || aims || all().any(is_entangled)),
            reads_weather: [
                forces().any(|force| matches!(force, Force::Gravity(_))),
                forces().any(|force| matches!(force, Force::Drag(it) if !it.scene_wind.is_zero())),
            ],
            thinning: thinning
                .map(|[near, far]| [(near as f32).next_down(), (far as f32).next_up()]),
            extents: [
                all().map(|it| it.extent).reduce(Extent::union),
                casters.map(|it| it.extent).reduce(Extent::union),
            ],
            has_memory,
            is_reported,
            emitters,
            speed: effect.speed,
            parameters: effect.parameters.iter().map(Declared::new).collect(),
            source: without_assets(effect),
            warnings,
        }
    }

    /// The emitter that the host means by a name.
    pub fn emitter(&self, name: &str) -> Result<&Arc<EmitterProgram>, Error> {
        let found =
            self.emitters.iter().find(|emitter| emitter.index.is_some() && *emitter.name == *name);
        found.ok_or_else(|| {
            Error::argument("emitter", format!("the effect has no enabled emitter `{name}`"))
        })
    }

    /// Whether compiling `effect` is sure to give the same again. Custom code may be in a file.
    pub fn is_made_of(&self, effect: &Effect, cache: &AssetCache) -> bool {
        let mut assets = self.emitters.iter().flat_map(|emitter| &emitter.assets);
        effect.emitters.iter().all(|emitter| emitter.custom.is_none())
            && self.source == without_assets(effect)
            && assets.all(|(source, asset)| {
                cache
                    .find(source, &source.stamp(&effect.assets))
                    .is_some_and(|(found, _)| Arc::ptr_eq(&found, asset))
            })
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&Arc<EmitterProgram>, &Arc<EmitterProgram>)| {
            // Closures can't be compared.
            own.settings.custom.is_none()
                && (own.index, &own.settings) == (other.index, &other.settings)
                && own.assets().map(Arc::as_ptr).eq(other.assets().map(Arc::as_ptr))
        };
        let (own, others) = (&self.source, &other.source);
        (self.speed, &self.warnings, self.emitters.len())
            == (other.speed, &other.warnings, other.emitters.len())
            && (&own.parameters, &own.curves, &own.gradients, &own.paths)
                == (&others.parameters, &others.curves, &others.gradients, &others.paths)
            && self.emitters.iter().zip(&other.emitters).all(is_same)
    }
}
