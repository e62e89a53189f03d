//! The twin of `spawn.wgsl`.

use glam::Vec3;

use super::litter::Due;
use super::math::{saturate, transform_point};
use super::mote::{Mote, NEVER, identity_of, unpack_normal};
use super::origin::Origin;
use super::random::{CHANNEL_CHANCE, random};
use super::rotation::{axes_of, turn_between};
use super::store::{Context, Visit};
use super::value::Moment;
use crate::program::features::FEATURE_CARRIED;
use crate::program::records::{Particle, Stream};
use crate::program::rows::*;

fn in_steps(stream: &Stream, age: u32) -> f32 {
    age as f32 * (1.0 / stream.clock.step as f32)
}

impl Context<'_> {
    fn swept(&self, point: Vec3) -> Vec3 {
        match self.steps.jobs[self.job.kin.parent as usize].notes {
            NEVER => Vec3::ZERO,
            way_back => point - transform_point(&self.note_affine(way_back), point),
        }
    }

    fn moved_since(&self, stream: &Stream, parent: &Mote, age: u32) -> Vec3 {
        let leg = parent.leg(stream);
        if leg.start >= parent.lifespan(stream) {
            return Vec3::ZERO;
        }
        let start = age.clamp(leg.start, leg.end);
        let end = parent.locate(stream, leg.end).moved;
        let sweep = self.swept(parent.particle.position + end) * in_steps(stream, leg.end - start);
        (end - parent.locate(stream, start).moved) + sweep
    }

    fn origin_of_child(&self, stream: &Stream, parent: &Mote, age: u32) -> Origin {
        let (tables, job, litter) = (self.tables, self.job, &self.emitter.litter);
        let since_stored = parent.locate(stream, age);
        let moment = parent.moment_at(stream, age);
        let size = tables.size_at(stream, parent, moment);
        let (position, velocity) = match litter.trigger {
            ON_COLLISION => (parent.history.impact, parent.history.rebound),
            _ => (parent.particle.position + since_stored.moved, since_stored.velocity),
        };
        let sweep = self.swept(position);
        let position = position - sweep * in_steps(stream, parent.age(stream) - age);
        let velocity =
            velocity + sweep * (1.0 / (stream.clock.step as f32 * stream.clock.unit_seconds));

        let mut pose = self.note_affine(job.notes);
        pose.origin = position.extend(0.0);
        let mut origin = self.origin_at(self.emitter, pose, job.notes, 1.0);
        (origin.velocity, origin.speed) = (velocity, job.kin.speed);
        origin.size =
            if litter.inherits_size != 0 { size * job.kin.size_per_parent } else { job.kin.size };
        if litter.inherits_color != 0 {
            origin.tint = tables.color_at(stream, parent, moment);
        }
        let (turn, shape_scale) = match litter.frame {
            FRAME_PARENT => (tables.orientation_at(stream, parent, age), size),
            FRAME_SURFACE => {
                (turn_between(Vec3::Y, unpack_normal(parent.history.normal)), origin.scale)
            }
            _ => return origin,
        };
        Origin {
            turn,
            pose: axes_of(turn, origin.scale, position),
            shape_pose: axes_of(turn, shape_scale, position),
            is_shape_moved: litter.frame == FRAME_PARENT,
            ..origin
        }
    }

    /// `None` if chance is against it.
    fn child(&self, parent_stream: &Stream, parent: &Mote, due: &Due, offset: u32) -> Option<Mote> {
        let (tables, stream, birth) = (self.tables, self.stream, &self.emitter.birth);
        let mut moment = Moment {
            identity: 0,
            life: 0.0,
            phase: saturate(due.phase),
            lifetime: 0.0,
            rank: due.rank,
        };
        if random(due.seed, CHANNEL_CHANCE) >= tables.at_birth(self.emitter.litter.chance, moment) {
            return None;
        }
        let lag = (parent.age(parent_stream) - due.age) * self.job.kin.parent_unit;
        let born = stream.clock.now.wrapping_sub(lag / birth.age_unit).wrapping_add(due.wait);
        moment.identity = identity_of(stream, offset, born);
        let share =
            (tables.over_emitter(birth.life, moment) * birth.life.least).min(2147483648.0) as u32;
        let mut origin = self.origin_of_child(parent_stream, parent, due.age);
        origin.time +=
            born.wrapping_sub(stream.clock.now) as i32 as f32 * stream.clock.unit_seconds;
        Some(self.give_birth(
            stream.emitter,
            &origin,
            moment,
            born,
            self.draw_lifetime(birth, moment, share),
        ))
    }

    /// Counts a child that is replaced while it lives in `lost`.
    pub fn spawn(&self, pool: &mut [Particle], lost: &mut u32, Visit { entry, offset }: Visit) {
        let (stream, kin, litter) = (self.stream, &self.job.kin, &self.emitter.litter);
        let parent_stream = &self.steps.jobs[kin.parent as usize].stream;
        let parent_offset = kin.first_parent.wrapping_add((kin.skew + offset) / litter.group);
        let place = (kin.skew + offset) % litter.group;

        let vacant =
            Particle { born: stream.clock.now.wrapping_add(0x8000_0000), ..Particle::default() };
        let is_fresh = offset >= kin.fresh;
        let mut mote =
            if is_fresh { Mote::plain(vacant, 0) } else { Mote::load(pool, stream, entry, offset) };
        let mut carried = Vec3::ZERO;

        if (parent_stream.slots.begin..parent_stream.slots.end).contains(&parent_offset) {
            let parent = self.load(pool, parent_stream, 0, parent_offset);
            let serial = parent_stream.slots.first_serial.wrapping_add(parent_offset);
            let due = match litter.trigger {
                ON_LIFE => litter.due_in_life(parent_stream, &parent, stream.key, place),
                _ => litter.due_of_event(parent_stream, &parent, serial, stream.key, place),
            };
            let child = due
                .and_then(|due| Some((self.child(parent_stream, &parent, &due, offset)?, due.age)));
            if let Some((child, _)) = child {
                let to_live = mote.lifespan(stream).wrapping_sub(mote.age(stream)) as i32;
                *lost += u32::from(to_live > 0 && mote.particle.lifetime != 0);
                mote = child;
            }
            if self.has(FEATURE_CARRIED) {
                carried = self.moved_since(parent_stream, &parent, child.map_or(0, |(_, age)| age));
            }
        }
        if self.has(FEATURE_CARRIED) {
            if mote.age(stream) >= 0x8000_0000 {
                mote.particle.position += carried;
            }
            mote.particle.moved = carried;
        }
        mote.store(pool, entry, offset);
    }
}
