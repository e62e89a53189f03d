//! The twin of `spawn/sub_emitter.wesl`.

use glam::Vec3;

use super::{birth::Spawner, origin::Origin, schedule::*};
use crate::reference::common::particle::{Pool, identity_of};
use crate::reference::common::{analytic::Flight, rotation::*, value::Moment};
use crate::reference::update::job::{Job, Visit, step_seconds};
use crate::shared::*;

fn in_steps(emitter: &EmitterState, age: u32) -> f32 {
    age as f32 * (1.0 / emitter.clock.step as f32)
}

impl Job<'_> {
    fn local_space_move(&self, point: Vec3) -> Vec3 {
        match self.steps.jobs[self.job.link.parent as usize].data {
            NEVER => Vec3::ZERO,
            undo_move => point - transform_point(&self.read::<Affine>(undo_move), point),
        }
    }

    fn parent_at(&self, emitter: &EmitterState, parent: &ParticleState, age: u32) -> Flight {
        let leg = parent.leg(emitter);
        if leg.start >= parent.lifespan(emitter) {
            return Flight::default();
        }
        let lived = age.clamp(leg.start, leg.end);
        let flown = parent.locate(emitter, lived);
        let carry = self.local_space_move(parent.position + flown.moved);
        let velocity = flown.velocity + carry * (1.0 / step_seconds(emitter));
        Flight {
            moved: flown.moved - carry * in_steps(emitter, leg.end - lived),
            velocity: if age > leg.end { Vec3::ZERO } else { velocity },
        }
    }

    fn follow_parent(&self, slot: ChildSlot, child: &mut ParticleState, since: u32) {
        let (now, step) = (slot.parent.age(slot.parent_emitter), self.emitter.clock.step);
        let lived = (child.age(self.emitter) as i32).clamp(0, step as i32) as u32;
        let lag = lived * self.params.birth.age_unit / self.job.link.parent_unit;
        let [first, birth, last] = [since, now.saturating_sub(lag).max(since), now]
            .map(|age| self.parent_at(slot.parent_emitter, slot.parent, age));
        child.position += birth.moved - first.moved;
        (child.moved, child.velocities.start) = (last.moved - birth.moved, last.velocity);
        if lived != step {
            child.velocities.end = birth.velocity;
        }
    }

    fn origin_of_child(&self, emitter: &EmitterState, parent: &ParticleState, age: u32) -> Origin {
        let (tables, job, schedule) = (self.tables, self.job, &self.params.schedule);
        let since_stored = parent.locate(emitter, age);
        let moment = parent.moment_at(emitter, age);
        let size = tables.size_at(emitter, parent, moment);
        let (position, velocity) = match schedule.trigger {
            ON_COLLISION => (parent.impact.position, parent.impact.rebound),
            _ => (parent.position + since_stored.moved, since_stored.velocity),
        };
        let carry = self.local_space_move(position);
        let position = position - carry * in_steps(emitter, parent.age(emitter) - age);
        let velocity = velocity + carry * (1.0 / step_seconds(emitter));

        let mut pose = self.read::<PosePair>(job.data).end;
        pose.origin = position.extend(0.0);
        let mut origin = self.origin_at(&self.params.birth.shape, pose, job.data, 1.0);
        (origin.velocity, origin.speed) = (velocity, job.link.speed);
        let inherited_size = size * job.link.size_per_parent;
        origin.size = if schedule.inherits_size != 0 { inherited_size } else { job.link.size };
        if schedule.inherits_color != 0 {
            origin.tint = tables.color_at(emitter, parent, moment);
        }
        if schedule.frame != FRAME_EFFECT {
            let is_parent = schedule.frame == FRAME_PARENT;
            let of_effect = Basis { rotation: origin.rotation, handedness: handedness_of(&pose) };
            let normal = to_basis(of_effect, unpack_normal(parent.impact.normal));
            let on_surface = turn_basis(of_effect, rotation_between(Vec3::Y, normal));
            let spun = tables.spun_back(emitter, *parent, age);
            origin.rotation = if is_parent { spun.orientation } else { on_surface.rotation };
            let basis = Basis { rotation: origin.rotation, ..of_effect };
            let shape_scale = if is_parent { size } else { origin.scale };
            origin.pose = axes_of(basis, origin.scale, position);
            origin.shape_pose = axes_of(basis, shape_scale, position);
            origin.roll = if is_parent { spun.roll } else { roll_of(&origin.pose) };
            origin.is_shape_moved = is_parent;
        }
        origin
    }

    /// The child that is due, unless the schedule's chance rules it out.
    fn child(&self, slot: ChildSlot, due: &DueBirth, offset: u32) -> Option<ParticleState> {
        let Self { bindings, emitter, params: EmitterParams { birth, schedule, .. }, .. } = *self;
        let mut moment = Moment { phase: saturate(due.phase), rank: due.rank, ..Moment::default() };
        if random(due.seed, CHANNEL_CHANCE) >= self.tables.at_birth(schedule.chance, moment) {
            return None;
        }
        let Clock { now, unit_seconds, .. } = emitter.clock;
        let lag = (slot.parent.age(slot.parent_emitter) - due.age) * self.job.link.parent_unit;
        let born = now.wrapping_sub(lag / birth.age_unit).wrapping_add(due.wait);
        moment.identity = identity_of(emitter, offset, born);
        let share = self.tables.over_emitter(birth.life, moment) * birth.life.least;
        let mut origin = self.origin_of_child(slot.parent_emitter, slot.parent, due.age);
        origin.time += born.wrapping_sub(now) as i32 as f32 * unit_seconds;
        let spawner = Spawner { bindings, row: emitter.row, birth, origin: &origin, moment };
        Some(spawner.give_birth(born, spawner.sample_lifetime(share.min(2147483648.0) as u32)))
    }

    /// A child that is replaced while it lives is counted in `lost`.
    pub fn spawn(&self, pool: &mut Pool, lost: &mut u32, here: Visit) {
        let (emitter, link, schedule) = (self.emitter, &self.job.link, &self.params.schedule);
        let parent_emitter = &self.steps.jobs[link.parent as usize].emitter;
        let (parents, index) = (parent_emitter.slots, link.first_in_group + here.offset);
        let parent_offset = link.first_parent.wrapping_add(index / schedule.slots_per_parent);
        let place = index % schedule.slots_per_parent;

        let vacant = ParticleState::newborn(emitter.clock.now.wrapping_add(0x8000_0000), 0, 0);
        let is_new = here.offset >= link.first_new;
        let mut particle = if is_new { vacant } else { self.load_particle(pool, emitter, here) };
        if self.has(Features::PARENT_MOTION) {
            (particle.moved, particle.velocities.start) = (Vec3::ZERO, Vec3::ZERO);
        }

        if (parents.begin..parents.end).contains(&parent_offset) {
            let parent_slot = self.slot_at(parents.first_entry, parent_offset);
            let parent = &self.load_particle(pool, parent_emitter, parent_slot);
            let slot = ChildSlot { parent, parent_emitter, key: emitter.key, place };
            let due = match schedule.trigger {
                ON_LIFE => schedule.due_in_life(slot),
                _ => schedule.due_of_event(slot, parents.first_serial.wrapping_add(parent_offset)),
            };
            let child = due.and_then(|due| Some((self.child(slot, &due, here.offset)?, due.age)));
            if let Some((child, _)) = child {
                let to_live = particle.lifespan(emitter).wrapping_sub(particle.age(emitter)) as i32;
                *lost += u32::from(to_live > 0 && particle.lifetime != 0);
                particle = child;
            }
            if self.has(Features::PARENT_MOTION) {
                self.follow_parent(slot, &mut particle, child.map_or(0, |(_, age)| age));
            }
        }

        self.store_particle(pool, here, particle);
    }
}
