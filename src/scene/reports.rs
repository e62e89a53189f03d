//! What comes back from the steps, some frames late: particles' events, and children that were lost.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{DVec3, Vec3};

use super::{Backend, Census, InstanceId, Scene};
use crate::program::records::{Stream, shared_constants};
use crate::program::rows::REPORT_DEATH;
use crate::program::to_seconds;
use crate::reference::mote::{generation, unpack_normal};

shared_constants! {
    MOST_REPORTS = 4096;
    REPORT_WORDS = (size_of::<Report>() / 4) as u32;
    FIRST_REPORT = 4;
}
/// Where the reports end in the scratch.
pub(crate) const REPORTS_END: u32 = FIRST_REPORT + MOST_REPORTS * REPORT_WORDS;
/// For a host that never takes them.
const MOST_WAITING: usize = 1 << 16;

/// A particle's identity. It prints as instance, emitter and serial number: `0/sparks/0000000042`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct ParticleId {
    /// The instance that it belongs to.
    pub instance: InstanceId,
    /// Its emitter's name.
    pub emitter: Arc<str>,
    /// How many particles that emitter of that instance had had before it. A sub-emitter numbers
    /// the slots that it keeps for each parent.
    pub serial: u64,
    /// For a slot that holds one child after another: the step of this one's birth.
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
    /// It struck a collider. Of several in one step, this is the last.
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

/// As `report.wgsl` writes it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Report {
    pub position: Vec3,
    pub job: u32,
    pub velocity: Vec3,
    pub offset: u32,
    pub kind: u32,
    /// Age units before the end of the step.
    pub lag: u32,
    pub born: u32,
    pub normal: u32,
}

/// What a back end has found in some steps.
#[derive(Default)]
pub(crate) struct Findings {
    /// Of reports, including those that there was no room for.
    pub count: u32,
    pub reports: Vec<Report>,
    /// For each job, the live children that it replaced.
    pub losses: Vec<u32>,
}

/// Whose particles a job holds.
#[derive(Clone)]
pub(crate) struct Owner {
    pub instance: InstanceId,
    pub emitter: Arc<str>,
    /// The serial number at the job's offset 0.
    pub first_serial: u64,
    pub anchor: DVec3,
    pub age_unit: u32,
}

impl Owner {
    pub fn id_of(&self, stream: &Stream, offset: u32, born: u32) -> ParticleId {
        ParticleId {
            instance: self.instance,
            emitter: self.emitter.clone(),
            serial: self.first_serial + u64::from(offset),
            generation: generation(stream, born),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Listener {
    pub owner: Owner,
    pub stream: Stream,
    /// The end of the step, and the ticks of its instance in a second of the host's.
    pub tick: i64,
    pub speed: f64,
}

/// The jobs whose findings the host wants.
#[derive(Clone)]
pub(crate) struct Listeners {
    pub jobs: BTreeMap<u32, Listener>,
    pub mailbox: Mailbox,
}

impl Listeners {
    pub fn deliver(&self, findings: &Findings) {
        let mut events: Vec<_> =
            findings.reports.iter().filter_map(|report| self.event(report)).collect();
        events.sort_by(|a, b| {
            let is_death = |event: &ParticleEvent| event.kind == ParticleEventKind::Death;
            (a.particle.instance.cmp(&b.particle.instance).then(a.time.total_cmp(&b.time)))
                .then_with(|| (&a.particle, is_death(a)).cmp(&(&b.particle, is_death(b))))
        });
        let mut mail = self.mailbox.open();
        events.truncate(MOST_WAITING - mail.particles.events.len());
        mail.particles.missed += u64::from(findings.count) - events.len() as u64;
        mail.particles.events.append(&mut events);
        for (&job, listener) in
            self.jobs.iter().filter(|&(&job, _)| findings.losses[job as usize] > 0)
        {
            let lost = u64::from(findings.losses[job as usize]);
            *mail.replaced.entry(listener.owner.instance).or_default() += lost;
            mail.all_replaced += lost;
        }
    }

    fn event(&self, report: &Report) -> Option<ParticleEvent> {
        let Listener { owner, stream, tick, speed } = self.jobs.get(&report.job)?;
        Some(ParticleEvent {
            particle: owner.id_of(stream, report.offset, report.born),
            kind: match report.kind {
                REPORT_DEATH => ParticleEventKind::Death,
                _ => ParticleEventKind::Collision { normal: unpack_normal(report.normal).into() },
            },
            time: to_seconds(tick - i64::from(report.lag) * i64::from(owner.age_unit)) / speed,
            position: (owner.anchor + report.position.as_dvec3()).as_vec3().into(),
            velocity: report.velocity.into(),
        })
    }
}

/// Where read-backs are left for the host, by whichever thread they arrive on.
#[derive(Clone, Default)]
pub(crate) struct Mailbox(Arc<Mutex<Mail>>);

#[derive(Default)]
pub(super) struct Mail {
    pub census: Option<Census>,
    particles: ParticleEvents,
    /// Children that had to make way while they lived: of each instance, and of all.
    pub replaced: BTreeMap<InstanceId, u64>,
    pub all_replaced: u64,
}

impl Mailbox {
    pub(super) fn open(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<B: Backend + ?Sized> Scene<B> {
    /// The collisions and deaths that have arrived since the last call, from emitters that
    /// [`report`](crate::effect::Emitter#structfield.report) them.
    ///
    /// On the GPU they arrive some frames after their steps are submitted. Nothing waits for them.
    pub fn take_particle_events(&mut self) -> ParticleEvents {
        std::mem::take(&mut self.world.mailbox.open().particles)
    }
}
