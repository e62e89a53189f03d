//! The twin of `present.wgsl`.

use glam::{Vec3, Vec4};

use super::math::{transform_point, transform_vector};
use super::mote::Mote;
use super::rotation::compose;
use super::value::Moment;
use crate::program::Tables;
use crate::program::features::FEATURE_EXTRA;
use crate::program::records::{DrawJob, PAGE_SIZE, Particle};
use crate::program::rows::Emitter;
use crate::scene::DrawList;

/// What the shader finds in its bindings.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub tables: &'a Tables,
    pub pool: &'a [Particle],
    pub list: &'a DrawList,
}

/// A slot that a job of the list covers.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Counted through the list's pages.
    pub listed: usize,
    pub job: usize,
    pub offset: u32,
}

pub struct Presence {
    pub position: Vec3,
    pub velocity: Vec3,
    pub age: u32,
    pub size: f32,
    pub mote: Mote,
    pub moment: Moment,
}

fn age_if_alive(job: &DrawJob, mote: &Mote) -> Option<u32> {
    let age = mote.age(&job.stream).wrapping_sub(job.lag);
    let lingers_until =
        mote.particle.lifetime.wrapping_add(job.stream.grace.saturating_sub(job.lag));
    (age < lingers_until.min(mote.history.death)).then_some(age)
}

impl Stage<'_> {
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.list.entries.iter().zip(0..).flat_map(|(entry, index)| {
            let job = entry.job as usize;
            let lanes = self.list.jobs[job].stream.slots.lanes_in_use(index);
            lanes.map(move |(lane, offset)| Slot {
                listed: (index * PAGE_SIZE + lane) as usize,
                job,
                offset,
            })
        })
    }

    pub fn job(&self, slot: Slot) -> &DrawJob {
        &self.list.jobs[slot.job]
    }

    pub fn emitter(&self, slot: Slot) -> &Emitter {
        self.tables.emitter_of(&self.job(slot).stream)
    }

    pub fn mote(&self, slot: Slot) -> Mote {
        let entry = self.list.entries[slot.listed / PAGE_SIZE as usize];
        Mote::load(self.pool, &self.job(slot).stream, entry, slot.offset)
    }

    pub fn slot_at(&self, job: usize, offset: u32) -> Slot {
        let first = self.list.jobs[job].stream.slots.first_entry * PAGE_SIZE;
        Slot { listed: first as usize + offset as usize, job, offset }
    }

    pub fn shown_age(&self, slot: Slot) -> u32 {
        self.mote(slot).age(&self.job(slot).stream).wrapping_sub(self.job(slot).lag)
    }

    /// `None` if the slot has no particle that is alive at the time shown.
    pub fn age_at(&self, slot: Slot) -> Option<u32> {
        let slots = self.job(slot).stream.slots;
        (slots.begin..slots.end)
            .contains(&slot.offset)
            .then(|| age_if_alive(self.job(slot), &self.mote(slot)))?
    }

    pub fn present(&self, slot: Slot) -> Option<Presence> {
        let (job, mote) = (self.job(slot), self.mote(slot));
        let (stream, age) = (&job.stream, age_if_alive(job, &mote)?);
        let since_stored = mote.locate(stream, age);
        let mut position = mote.particle.position + since_stored.moved;
        let mut velocity = since_stored.velocity;
        if job.is_carried != 0 {
            position = transform_point(&job.carry, position);
            velocity = transform_vector(&job.carry, velocity);
        }
        let moment = mote.moment_at(stream, age);
        let size = self.tables.size_at(stream, &mote, moment);
        Some(Presence { position, velocity, age, size, mote, moment })
    }

    pub fn present_color(&self, slot: Slot, shown: &Presence) -> Vec4 {
        let job = self.job(slot);
        self.tables.color_at(&job.stream, &shown.mote, shown.moment) * job.tint
    }

    pub fn present_orientation(&self, slot: Slot, shown: &Presence) -> Vec4 {
        let job = self.job(slot);
        let orientation = self.tables.orientation_at(&job.stream, &shown.mote, shown.age);
        let is_carried = job.stream.features & FEATURE_EXTRA != 0 && job.is_carried != 0;
        if is_carried { compose(job.turn, orientation) } else { orientation }
    }
}
