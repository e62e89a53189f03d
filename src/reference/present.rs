//! The twin of `present.wgsl`.

use glam::{Vec3, Vec4};

use super::coast::{Flight, coast_for};
use super::math::from_short;
use super::random::{CHANNEL_COLOR, CHANNEL_SIZE, identify, random};
use super::value::{Moment, birth_phase, factor};
use crate::program::Tables;
use crate::program::records::{DrawJob, Emitter, PAGE_SIZE, Particle};
use crate::scene::DrawList;

/// What the shader finds in its bindings.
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
    pub in_pool: usize,
    pub job: usize,
    pub offset: u32,
}

pub struct Presence {
    pub position: Vec3,
    pub velocity: Vec3,
    pub age: u32,
    pub moment: Moment,
    pub size: f32,
}

fn rewind(step: Flight, flown: u32, lag: u32, unit_seconds: f32) -> Flight {
    let seconds = flown as f32 * unit_seconds;
    let back = lag as f32 * (1.0 / flown as f32);
    let straight = step.velocity * seconds;
    let bend = (step.moved - straight) * back;
    Flight {
        moved: (straight + bend) * -back,
        velocity: step.velocity + (bend + bend) * (1.0 / seconds),
    }
}

impl Stage<'_> {
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.list.entries.iter().zip(0..).flat_map(|(entry, index)| {
            let job = entry.job as usize;
            self.list.jobs[job].slots.lanes_in_use(index).map(move |(lane, offset)| Slot {
                listed: (index * PAGE_SIZE + lane) as usize,
                in_pool: (entry.page * PAGE_SIZE + lane) as usize,
                job,
                offset,
            })
        })
    }

    pub fn job(&self, slot: Slot) -> &DrawJob {
        &self.list.jobs[slot.job]
    }

    pub fn emitter(&self, slot: Slot) -> &Emitter {
        &self.tables.emitters[self.job(slot).emitter as usize]
    }

    /// `None` if the slot's particle is not alive at the time shown.
    pub fn present(&self, slot: Slot) -> Option<Presence> {
        let (job, particle) = (self.job(slot), &self.pool[slot.in_pool]);
        let age = job.clock.now.wrapping_sub(job.lag).wrapping_sub(particle.born);
        if age >= particle.lifetime {
            return None;
        }
        let Flight { moved, velocity } = if job.is_coasting != 0 {
            let coasted = age.min(job.clock.coasted - job.lag);
            coast_for(job.coast, particle.velocity, coasted as f32 * job.clock.unit_seconds)
        } else if job.lag != 0 {
            let step = Flight { moved: particle.moved, velocity: particle.velocity };
            rewind(step, (age + job.lag).clamp(1, job.clock.step), job.lag, job.clock.unit_seconds)
        } else {
            Flight { moved: Vec3::ZERO, velocity: particle.velocity }
        };
        let position = particle.position + moved;

        let identity = identify(job.key, job.slots.first_serial.wrapping_add(slot.offset));
        let life = age as f32 * (1.0 / particle.lifetime as f32);
        let moment = Moment { identity, life, phase: birth_phase(particle) };

        let drawn = job.size + job.size_span * random(identity, CHANNEL_SIZE);
        let curves = factor(self.tables, &self.emitter(slot).size_curves, moment).x;
        let size = (drawn * curves) * from_short(particle.birth >> 16);
        Some(Presence { position, velocity, age, moment, size })
    }

    pub fn present_color(&self, slot: Slot, moment: Moment) -> Vec4 {
        let emitter = self.emitter(slot);
        let drawn = emitter.color + emitter.color_span * random(moment.identity, CHANNEL_COLOR);
        (drawn * factor(self.tables, &emitter.color_curves, moment)) * self.job(slot).tint
    }
}
