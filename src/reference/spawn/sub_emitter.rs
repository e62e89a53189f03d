//! The twin of `spawn/sub_emitter.wesl`.

use glam::Vec3;

use super::{birth::Spawner, carrier::Swing, origin::Origin, schedule::*};
use crate::reference::common::particle::{Pool, identity_of};
use crate::reference::common::{analytic::Flight, rotation::*, value::Moment};
use crate::reference::update::collision::impact_log::at_impact;
use crate::reference::update::job::{Job, Visit, step_seconds};
use crate::scene::reports::Found;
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
        let flown = parent.locate(&self.steps.data, emitter, lived);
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
        let ages = [since, now.saturating_sub(lag).max(since), now];
        let [first, birth, last] =
            ages.map(|age| self.parent_at(slot.parent_emitter, slot.parent, age));
        let offset = child.position - (slot.parent.position + first.moved);
        child.position += birth.moved - first.moved;
        (child.moved, child.velocities.start) = (last.moved - birth.moved, last.velocity);
        if lived != step {
            child.velocities.end = birth.velocity;
        }
        let leg = slot.parent.leg(slot.parent_emitter);
        if self.emitter.attributes.intersects(Attributes::CARRIER)
            && leg.start < slot.parent.lifespan(slot.parent_emitter)
        {
            let ages = ages.map(|age| age.clamp(leg.start, leg.end));
            let swing =
                Swing { offset, ages, is_newborn: lived < step, has_parent_still: now <= leg.end };
            self.swing_child(slot.parent_emitter, slot.parent, child, swing);
        }
    }

    fn origin_of_child(&self, emitter: &EmitterState, parent: &ParticleState, age: u32) -> Origin {
        let (tables, job, schedule) = (self.tables, self.job, &self.params.schedule);
        let since_stored = parent.locate(&self.steps.data, emitter, age);
        let moment = parent.moment_in(&self.steps.data, emitter, age);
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
        origin.home = self.read::<PosePair>(job.data).end;
        (origin.velocity, origin.speed) = (velocity, job.link.speed);
        origin.authored = [parent.authored_0, parent.authored_1, parent.authored_2];
        let inherited_size = size * job.link.size_per_parent;
        origin.size = if schedule.inherits_size != 0 { inherited_size } else { job.link.size };
        if schedule.inherits_color != 0 {
            origin.tint = tables.color_at(emitter, parent, moment);
        }
        if schedule.frame != FRAME_EFFECT {
            let is_parent = schedule.frame == FRAME_PARENT;
            let spun = tables.spun_back(emitter, *parent, age);
            let on_surface = origin.facing_surface(unpack_normal(parent.impact.normal));
            origin.set_rotation(if is_parent { spun.orientation } else { on_surface });
            if is_parent {
                let basis = Basis { rotation: origin.rotation, handedness: handedness_of(&pose) };
                (origin.shape_pose, origin.roll) = (axes_of(basis, size, position), spun.roll);
            }
            origin.is_shape_moved = is_parent;
        }
        origin
    }

    fn claim_of(
        &self,
        pool: &Pool,
        scratch: &[u32],
        offset: u32,
        child: &ParticleState,
        parents: Slots,
    ) -> (u32, u32) {
        let (link, group) = (&self.job.link, self.params.schedule.slots_per_parent);
        if !self.has(Features::COUNTED_BIRTHS) {
            let index = link.first_in_group + offset;
            return (link.first_parent.wrapping_add(index / group), index % group);
        }
        let counting = self.counting();
        let nth = offset.wrapping_sub(counting.first_free(pool, self.emitter.slots));
        if nth < counting.count_before(scratch, counting.leaves) {
            let (index, place) = counting.find_counted(scratch, nth);
            return (parents.begin + index, place);
        }
        let follows = self.has(Features::PARENT_MOTION) && child.lifetime != 0;
        (if follows { child.id.parent.wrapping_sub(parents.first_serial) } else { NEVER }, NEVER)
    }

    /// Returns the parent as it was at the event that a slot is for, and which of its children that is.
    fn event_for(
        &self,
        scratch: &[u32],
        slot: ChildSlot,
        parent_offset: u32,
    ) -> (ParticleState, u32) {
        let (schedule, ChildSlot { parent, parent_emitter: parents, place, .. }) =
            (&self.params.schedule, slot);
        let events = schedule.event_count(scratch, parents, parent_offset);
        let at_event = |n| at_impact(scratch, parents, *parent, parent_offset, n, events);
        if self.has(Features::COUNTED_BIRTHS) {
            let mut member = place;
            for n in (0..events - 1).filter(|_| place != NEVER) {
                match member.checked_sub(schedule.slots_for_event(
                    &self.counting(),
                    parents,
                    &at_event(n),
                )) {
                    Some(rest) => member = rest,
                    None => return (at_event(n), member),
                }
            }
            return (*parent, member);
        }
        let per_event = (schedule.count + schedule.count_span).max(1);
        let since = schedule.event_number(parent).checked_sub(place / per_event);
        let later = since.map(|since| since % (schedule.slots_per_parent / per_event));
        later
            .filter(|&later| later < events)
            .map_or((*parent, NEVER), |later| (at_event(events - 1 - later), place % per_event))
    }

    /// `id` has the child's serial number and its parent's slot so far.
    fn id_of_child(&self, parent: &ParticleState, id: StoredId, born: u32) -> StoredId {
        let event = if self.has(Features::COUNTED_BIRTHS) {
            self.params.schedule.event_number(parent)
        } else {
            0
        };
        let (step, key) = (self.emitter.generation(born), self.emitter.key);
        let generation = step.map_or(hash(parent.id.generation).wrapping_add(event), |step| {
            step.wrapping_add(hash(event))
        });
        let key = if step.is_some() || generation != 0 {
            hash(key.wrapping_add(generation))
        } else {
            key
        };
        StoredId { generation, identity: identify(key, id.serial), ..id }
    }

    /// The child that is due, unless the schedule's chance rules it out.
    fn child(
        &self,
        slot: ChildSlot,
        due: &DueBirth,
        offset: u32,
        id: StoredId,
    ) -> Option<ParticleState> {
        let Self { bindings, emitter, params: EmitterParams { birth, schedule, .. }, .. } = *self;
        let mut moment = Moment { phase: saturate(due.phase), rank: due.rank, ..Moment::default() };
        if random(due.seed, CHANNEL_CHANCE)
            >= self.tables.at_birth(schedule.chance, moment) * self.job.share
        {
            return None;
        }
        let Clock { now, unit_seconds, .. } = emitter.clock;
        let lag = (slot.parent.age(slot.parent_emitter) - due.age) * self.job.link.parent_unit;
        let born = now.wrapping_sub(lag / birth.age_unit).wrapping_add(due.wait);
        let (id, has_id) =
            (self.id_of_child(slot.parent, id, born), emitter.attributes.contains(Attributes::ID));
        moment.identity = if has_id { id.identity } else { identity_of(emitter, offset, born) };
        let share = self.tables.over_emitter(birth.life, moment) * birth.life.least;
        let mut origin = self.origin_of_child(slot.parent_emitter, slot.parent, due.age);
        origin.time += born.wrapping_sub(now) as i32 as f32 * unit_seconds;
        let spawner = Spawner { bindings, row: emitter.row, birth, origin: &origin, moment };
        let child = spawner.give_birth(born, share.min(2147483648.0) as u32);
        Some(ParticleState { id, ..child })
    }

    pub fn spawn(&self, pool: &mut Pool, scratch: &[u32], found: &mut Found, here: Visit) {
        let (emitter, link, schedule) = (self.emitter, &self.job.link, &self.params.schedule);
        let parent_emitter = &self.steps.jobs[link.parent as usize].emitter;
        let parents = parent_emitter.slots;

        let vacant = ParticleState::newborn(emitter.clock.now.wrapping_add(0x8000_0000), 0, 0);
        let is_new = here.offset >= link.first_new;
        let mut particle = if is_new { vacant } else { self.load_particle(pool, emitter, here) };
        if self.has(Features::PARENT_MOTION) {
            (particle.moved, particle.velocities.start) = (Vec3::ZERO, Vec3::ZERO);
        }

        let (parent_offset, place) = self.claim_of(pool, scratch, here.offset, &particle, parents);
        if (parents.begin..parents.end).contains(&parent_offset) {
            let parent_slot = self.slot_at(parents.first_entry, parent_offset);
            let parent = &self.load_particle(pool, parent_emitter, parent_slot);
            let slot = ChildSlot { parent, parent_emitter, key: emitter.key, place };
            let parent_slot = parents.first_serial.wrapping_add(parent_offset);
            let has_id = parent_emitter.attributes.contains(Attributes::ID);
            let parent_serial = if has_id { parent.id.serial } else { parent_slot };
            let is_life = schedule.trigger == ON_LIFE;
            let (at_event, member) = &if is_life {
                (*parent, place)
            } else {
                self.event_for(scratch, slot, parent_offset)
            };
            let event = ChildSlot { parent: at_event, place: *member, ..slot };
            let due = if is_life {
                schedule.due_in_life(event)
            } else {
                schedule.due_of_event(event, parent_serial)
            };
            let place = if self.has(Features::COUNTED_BIRTHS) { event.place } else { place };
            let serial = parent_serial.wrapping_mul(schedule.slots_per_parent).wrapping_add(place);
            let id = StoredId { serial, parent: parent_slot, ..StoredId::default() };
            let child =
                due.and_then(|due| Some((self.child(event, &due, here.offset, id)?, due.age)));
            if let Some((child, _)) = child {
                found[FOUND_REPLACED as usize] += u32::from(particle.holds_place(emitter));
                particle = child;
            }
            if self.has(Features::PARENT_MOTION) {
                self.follow_parent(slot, &mut particle, child.map_or(0, |(_, age)| age));
            }
        }

        self.store_particle(pool, here, particle);
    }
}
