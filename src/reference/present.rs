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

    /// `None` if the slot's particle is not alive at the time shown.
    pub fn present(&self, slot: Slot) -> Option<Presence> {
        let (job, mote) = (self.job(slot), self.mote(slot));
        let stream = &job.stream;
        let age = mote.age(stream).wrapping_sub(job.lag);
        let lingers_until =
            mote.particle.lifetime.wrapping_add(stream.grace.saturating_sub(job.lag));
        if age >= lingers_until.min(mote.history.death) {
            return None;
        }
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
