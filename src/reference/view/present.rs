//! The twin of `view/present.wesl`.

use glam::{Vec2, Vec3, Vec4};

use crate::compile::Tables;
use crate::reference::common::particle::Pool;
use crate::reference::common::rotation::compose;
use crate::reference::common::value::Moment;
use crate::scene::DrawList;
use crate::shared::*;

/// What a view's kernels have bound: the tables, the pool and the list of draw jobs.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub tables: &'a Tables,
    pub pool: &'a Pool,
    pub list: &'a DrawList,
}

/// A slot of one of the list's jobs.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Its index among all the listed pages.
    pub listed: usize,
    pub job: usize,
    pub offset: u32,
}

pub struct ShownParticle<'a> {
    pub position: Vec3,
    pub velocity: Vec3,
    pub age: u32,
    pub size: f32,
    pub particle: ParticleState,
    pub moment: Moment<'a>,
}

pub fn shown_lifespan(job: &DrawJob, particle: &ParticleState) -> u32 {
    let extra_lifetime = job.emitter.extra_lifetime.saturating_sub(job.lag);
    particle.lifetime.wrapping_add(extra_lifetime).min(particle.history.death)
}

fn age_if_alive(job: &DrawJob, particle: &ParticleState) -> Option<u32> {
    let age = particle.age(&job.emitter).wrapping_sub(job.lag);
    (age < shown_lifespan(job, particle)).then_some(age)
}

impl<'a> Stage<'a> {
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.list.entries.len() * PAGE_SIZE as usize).filter_map(|listed| {
            let (entry, offset) = self.listed_slot(listed);
            let Slots { begin, end, .. } = self.list.jobs[entry.job as usize].emitter.slots;
            (begin..end).contains(&offset).then_some(Slot {
                listed,
                job: entry.job as usize,
                offset,
            })
        })
    }

    fn listed_slot(&self, listed: usize) -> (PageEntry, u32) {
        let (index, lane) = (listed as u32 / PAGE_SIZE, listed as u32 % PAGE_SIZE);
        let entry = self.list.entries[index as usize];
        let emitter = |job: u32| &self.list.jobs[job as usize].emitter;
        if entry.page != NEVER {
            return (
                entry,
                index.wrapping_sub(emitter(entry.job).slots.first_entry) * PAGE_SIZE + lane,
            );
        }
        let SharedLane { page, job, offset, attribute_pages } =
            load_record(self.list.data.words(), entry.attribute_pages + lane);
        (PageEntry { page, job, attributes: emitter(job).attributes, attribute_pages }, offset)
    }

    pub fn job(&self, slot: Slot) -> &DrawJob {
        &self.list.jobs[slot.job]
    }

    pub fn params(&self, slot: Slot) -> &EmitterParams {
        self.tables.params_of(&self.job(slot).emitter)
    }

    pub fn particle(&self, slot: Slot) -> ParticleState {
        let (entry, _) = self.listed_slot(slot.listed);
        ParticleState::load(self.pool, &self.list.data, &self.job(slot).emitter, entry, slot.offset)
    }

    pub fn slot_at(&self, job: usize, offset: u32) -> Slot {
        let first = self.list.jobs[job].emitter.slots.first_entry * PAGE_SIZE;
        Slot { listed: first as usize + offset as usize, job, offset }
    }

    pub fn shown_age(&self, slot: Slot) -> u32 {
        self.particle(slot).age(&self.job(slot).emitter).wrapping_sub(self.job(slot).lag)
    }

    /// Returns `None` unless the slot's particle is alive at the time shown.
    pub fn age_at(&self, slot: Slot) -> Option<u32> {
        let job = self.job(slot);
        let is_in_use = (job.emitter.slots.begin..job.emitter.slots.end).contains(&slot.offset);
        is_in_use.then(|| age_if_alive(job, &self.particle(slot)))?
    }

    pub fn present(&self, slot: Slot) -> Option<ShownParticle<'a>> {
        Some(self.present_at(slot, age_if_alive(self.job(slot), &self.particle(slot))?))
    }

    pub fn present_at(&self, slot: Slot, age: u32) -> ShownParticle<'a> {
        let (job, particle) = (self.job(slot), self.particle(slot));
        let emitter = &job.emitter;
        let since_stored = particle.locate(&self.list.data, emitter, age);
        let mut position = particle.position + since_stored.moved;
        let mut velocity = since_stored.velocity;
        if job.is_carried != 0 {
            position = transform_point(&job.carry.transform, position);
            velocity = transform_vector(&job.carry.transform, velocity);
        }
        let moment = particle.moment_in(&self.list.data, emitter, age);
        let size = self.tables.size_at(emitter, &particle, moment);
        ShownParticle { position, velocity, age, size, particle, moment }
    }

    pub fn present_color(&self, slot: Slot, shown: &ShownParticle) -> Vec4 {
        let job = self.job(slot);
        self.tables.color_at(&job.emitter, &shown.particle, shown.moment) * job.tint
    }

    pub fn present_orientation(&self, slot: Slot, shown: &ShownParticle) -> Vec4 {
        let job = self.job(slot);
        let orientation =
            self.tables.spun_back(&job.emitter, shown.particle, shown.age).orientation;
        let is_carried =
            job.emitter.attributes.intersects(Attributes::ORIENTATION) && job.is_carried != 0;
        if is_carried { compose(job.carry.rotation, orientation) } else { orientation }
    }

    pub fn present_roll(&self, slot: Slot, shown: &ShownParticle) -> Vec2 {
        let job = self.job(slot);
        let roll = self.tables.spun_back(&job.emitter, shown.particle, shown.age).roll;
        let is_carried = job.emitter.attributes.intersects(Attributes::ROLL) && job.is_carried != 0;
        if is_carried { add_roll(roll, job.carry.roll) } else { roll }
    }

    pub fn present_heading(&self, slot: Slot, shown: &ShownParticle) -> Vec3 {
        let (job, particle) = (self.job(slot), &shown.particle);
        let is_stuck = particle.attachment.owner != NEVER && shown.age >= particle.impact.age;
        if is_moving(shown.velocity, shown.position) && !is_stuck {
            return shown.velocity;
        }
        let last = if job.emitter.is_analytic != 0 { particle.velocity } else { particle.heading };
        let carried = transform_vector(&job.carry.transform, last);
        normalize_or(if job.is_carried != 0 { carried } else { last }, Vec3::ZERO)
    }
}
