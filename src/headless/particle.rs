//! Particles as people want to see them: whole, in the world, at the time shown.

use std::fmt;
use std::sync::Arc;

use crate::InstanceId;
use crate::program::to_seconds;
use crate::reference::inspect::Inspection;
use crate::reference::present::{Slot, Stage};
use crate::scene::{Source, World};

/// One live particle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Which particle it is. The same on every back end and in every run.
    pub id: ParticleId,
    /// In world space.
    pub position: [f32; 3],
    /// In world space.
    pub velocity: [f32; 3],
    /// Seconds since its birth.
    pub age: f32,
    /// The age at which it dies.
    pub lifetime: f32,
    /// Its width now.
    pub size: f32,
    /// Its colour now, as linear RGBA.
    pub color: [f32; 4],
}

/// A particle's identity. It prints as instance, emitter and serial number: `0/sparks/0000000042`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ParticleId {
    /// The instance that it belongs to.
    pub instance: InstanceId,
    /// Its emitter's name.
    pub emitter: Arc<str>,
    /// How many particles that emitter of that instance had had before it.
    pub serial: u64,
}

impl ParticleId {
    pub(crate) fn of(sources: &[Source], slot: Slot) -> Self {
        let Source { instance, emitter, first_serial, .. } = &sources[slot.job];
        Self {
            instance: *instance,
            emitter: emitter.clone(),
            serial: first_serial + u64::from(slot.offset),
        }
    }
}

impl fmt::Display for ParticleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{:010}", self.instance.0, self.emitter, self.serial)
    }
}

pub(super) fn list(
    stage: &Stage,
    world: &World,
    inspect: impl Fn(Slot) -> Option<Inspection>,
) -> Vec<Particle> {
    let sources = world.sources(None);
    let describe = |slot: Slot| {
        let (shown, source) = (inspect(slot)?, &sources[slot.job]);
        let seconds = |units: u32| to_seconds(i64::from(units) * i64::from(source.age_unit)) as f32;
        Some(Particle {
            id: ParticleId::of(&sources, slot),
            position: (source.anchor + shown.position.as_dvec3()).as_vec3().into(),
            velocity: shown.velocity.into(),
            age: seconds(shown.age),
            lifetime: seconds(stage.pool[slot.in_pool].lifetime),
            size: shown.size,
            color: shown.color.into(),
        })
    };
    let mut particles: Vec<_> = stage.slots().filter_map(describe).collect();
    particles.sort_by(|a, b| a.id.cmp(&b.id));
    particles
}
