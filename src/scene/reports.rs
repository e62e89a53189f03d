//! What comes back from the steps, some frames late: particles' events, and lost children.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, MutexGuard};

use glam::{DVec3, Vec3};

use super::emitter::{Mailbox, Reading};
use super::losses::FoundLosses;
use super::{Backend, Census, Losses, Scene, Up};
use crate::InstanceId;
use crate::compile::to_seconds;
use crate::shared::*;

/// Limits the events that pile up for a host that never takes them.
const MAX_WAITING: usize = 1 << 16;

/// A particle's identity. It prints as instance, emitter and serial number: `0/sparks/0000000042`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ParticleId {
    /// The instance that it belongs to.
    pub instance: InstanceId,
    /// Its emitter's name.
    pub emitter: Arc<str>,
    /// How many particles that emitter of that instance had had before it. A sub-emitter has a
    /// run of numbers for each parent.
    pub serial: u64,
    /// Tells apart the children that have one serial number, as those of a parent's collisions do.
    pub generation: Option<u32>,
}

impl fmt::Display for ParticleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{:010}", self.instance.0, self.emitter, self.serial)?;
        self.generation.map_or(Ok(()), |step| write!(f, "+{step}"))
    }
}

/// Something that happened to a particle: see [`Scene::take_particle_events`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleEvent {
    /// Which particle.
    pub particle: ParticleId,
    /// What happened.
    pub kind: ParticleEventKind,
    /// When, on its instance's clock.
    pub time: f64,
    /// Where, in the world as it was then.
    pub position: [f32; 3],
    /// The particle's velocity just after.
    pub velocity: [f32; 3],
}

/// What happened to a particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParticleEventKind {
    /// It struck a collider.
    #[non_exhaustive]
    Collision {
        /// Points away from the surface.
        normal: [f32; 3],
    },
    /// It died.
    Death,
}

/// The events that have arrived.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ParticleEvents {
    /// By frame, then by instance, time and particle.
    pub events: Vec<ParticleEvent>,
    /// How many more there were: beyond 4,096 in one frame, or 65,536 not taken.
    pub missed: u64,
}

/// What a back end has found in one job, by the `FOUND_` constants.
pub(crate) type Found = [u32; FOUND_WORDS as usize];

/// What a back end has found in some steps.
#[derive(Default)]
pub(crate) struct Findings {
    /// The number of reports, including those that there was no room for.
    pub count: u32,
    pub reports: Vec<Report>,
    pub by_job: Vec<Found>,
}

/// Whose particles a job holds.
#[derive(Clone)]
pub(crate) struct Owner {
    pub instance: InstanceId,
    pub emitter: Arc<str>,
    /// The serial number at the job's offset 0.
    pub first_serial: u64,
    pub anchor: DVec3,
    pub up: Up,
    pub age_unit: u32,
}

impl Owner {
    /// Takes a point from the anchor's space to the host's world.
    pub fn point(&self, point: Vec3) -> [f32; 3] {
        self.up.outward((self.anchor + point.as_dvec3()).as_vec3().into())
    }

    /// `name` is what `name_of` gives.
    pub fn id_of(&self, emitter: &EmitterState, [serial, generation]: [u32; 2]) -> ParticleId {
        let first = if emitter.attributes.contains(Attributes::ID) { 0 } else { self.first_serial };
        let has_generation = emitter.features.contains(Features::SLOT_REUSE) || generation != 0;
        ParticleId {
            instance: self.instance,
            emitter: self.emitter.clone(),
            serial: first + u64::from(serial),
            generation: has_generation.then_some(generation),
        }
    }
}

/// What it takes to turn one job's reports into events.
#[derive(Clone)]
pub(crate) struct Listener {
    pub owner: Owner,
    pub emitter: EmitterState,
    /// The end of the step, and how fast the effect plays.
    pub tick: i64,
    pub speed: f64,
    /// Whether the particles that it replaces make way for an author's `max_count`.
    pub is_capped: bool,
    /// Whether those that find no slot are the host's births, and not children.
    pub has_schedule: bool,
    /// Where a survey's reading goes, and what the host had to add to it.
    pub survey: Option<(Mailbox, Reading)>,
}

/// The jobs whose findings the host wants.
#[derive(Clone)]
pub(crate) struct Listeners {
    pub jobs: BTreeMap<u32, Listener>,
    pub queue: ReadbackQueue,
}

impl Listeners {
    pub fn deliver(&self, findings: &Findings) {
        let mut events: Vec<_> = findings.reports.iter().filter_map(|it| self.event(it)).collect();
        events.sort_by(|a, b| {
            let is_death = |event: &ParticleEvent| event.kind == ParticleEventKind::Death;
            (a.particle.instance.cmp(&b.particle.instance).then(a.time.total_cmp(&b.time)))
                .then_with(|| (&a.particle, is_death(a)).cmp(&(&b.particle, is_death(b))))
        });
        let mut readbacks = self.queue.open();
        events.truncate(MAX_WAITING - readbacks.particles.events.len());
        readbacks.particles.missed += u64::from(findings.count) - events.len() as u64;
        readbacks.particles.events.append(&mut events);
        for (&job, listener) in &self.jobs {
            let found = findings.by_job[job as usize];
            let [replaced, unplaced] =
                [FOUND_REPLACED, FOUND_UNPLACED].map(|word| u64::from(found[word as usize]));
            let mut losses = Losses::default();
            *if listener.is_capped { &mut losses.capped } else { &mut losses.children } += replaced;
            *if listener.has_schedule { &mut losses.births } else { &mut losses.children } +=
                unplaced;
            if replaced + unplaced > 0 {
                readbacks.losses.add(listener.owner.instance, losses);
            }
            if let Some((mailbox, reading)) = &listener.survey {
                *mailbox.lock() = Some(reading.with(found, listener.owner.first_serial));
            }
        }
    }

    fn event(&self, report: &Report) -> Option<ParticleEvent> {
        let Listener { owner, emitter, tick, speed, .. } = self.jobs.get(&report.job)?;
        Some(ParticleEvent {
            particle: owner.id_of(emitter, [report.serial, report.generation]),
            kind: match report.kind {
                REPORT_DEATH => ParticleEventKind::Death,
                _ => ParticleEventKind::Collision {
                    normal: owner.up.outward(unpack_normal(report.normal).into()),
                },
            },
            time: to_seconds(tick - i64::from(report.lag) * i64::from(owner.age_unit)) / speed,
            position: owner.point(report.position),
            velocity: owner.up.outward(report.velocity.into()),
        })
    }
}

/// Where read-backs are left for the host, by whichever thread they arrive on.
#[derive(Clone, Default)]
pub(crate) struct ReadbackQueue(Arc<Lock<Readbacks>>);

#[derive(Default)]
pub(super) struct Readbacks {
    pub census: Option<Census>,
    particles: ParticleEvents,
    pub losses: FoundLosses,
}

impl ReadbackQueue {
    pub(super) fn open(&self) -> MutexGuard<'_, Readbacks> {
        self.0.lock()
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// The collisions and deaths that have arrived since the last call, from emitters that
    /// [`report`](crate::effect::Emitter#structfield.report) them.
    ///
    /// On the GPU they arrive some frames after their steps are submitted. Nothing waits for them.
    pub fn take_particle_events(&mut self) -> ParticleEvents {
        std::mem::take(&mut self.world.queue.open().particles)
    }
}
