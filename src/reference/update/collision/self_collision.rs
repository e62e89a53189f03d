//! The twin of `update/collision/self_collision.wesl`.

use glam::{IVec3, Vec3};

use crate::reference::common::{analytic::Flight, particle::Pool};
use crate::reference::update::job::{Job, Visit, step_seconds};
use crate::shared::*;

const NO_TICKET: u32 = u32::MAX;

struct Body {
    position: Vec3,
    velocity: Vec3,
    radius: f32,
}

impl Job<'_> {
    fn body_at(&self, pool: &Pool, offset: u32) -> Option<Body> {
        let slot = self.slot_at(self.dispatch.first + self.emitter.slots.first_entry, offset);
        let particle = self.load_particle(pool, self.emitter, slot);
        let age = particle.leg(self.emitter).start;
        (age < particle.lifespan(self.emitter) && self.collides(&particle)).then(|| {
            let moment = particle.moment_in(&self.steps.data, self.emitter, age);
            let radius = self.radius_of(&particle, moment, self.params.collision.self_size_share);
            Body { position: particle.position, velocity: particle.velocity, radius }
        })
    }

    fn cell_of(&self, position: Vec3) -> IVec3 {
        let limit = Vec3::splat(4e6);
        integers((position * self.job.inverse_cell).clamp(-limit, limit).floor())
    }

    fn scratch_of(&self, offset: u32) -> usize {
        (self.job.scratch + (offset - self.emitter.slots.begin) * SCRATCH_PER_SLOT) as usize
    }

    fn shuffled(&self, bits: u32) -> u32 {
        bits ^ (hash(self.job.step) >> 1)
    }

    fn bucket_of(&self, cell: IVec3) -> std::ops::Range<usize> {
        let (slots, bits) = (self.emitter.slots, cell.as_uvec3());
        let mixed = bits.x.wrapping_add(bits.y.wrapping_mul(0x9e37_79b9));
        let mixed = mixed.wrapping_add(bits.z.wrapping_mul(0x2c1b_3c6d));
        let bucket = multiply_high(hash(self.shuffled(mixed)), (slots.end - slots.begin) * 2);
        let first = self.scratch_of(slots.begin + bucket / 2) + (bucket % 2 * BUCKET_SIZE) as usize;
        first..first + BUCKET_SIZE as usize
    }

    fn response_range(&self, offset: u32) -> std::ops::Range<usize> {
        self.scratch_of(offset) + 2 * BUCKET_SIZE as usize..self.scratch_of(offset + 1)
    }

    pub fn contact_response(&self, scratch: &[u32], offset: u32) -> Flight {
        let vectors: &[Vec3] = bytemuck::cast_slice(&scratch[self.response_range(offset)]);
        Flight { velocity: vectors[0], moved: vectors[1] }
    }

    fn add_contact(&self, sum: &mut Flight, body: &Body, other: &Body, normal: Vec3, overlap: f32) {
        let gravity = self.params.acceleration + self.job.gravity * self.params.gravity;
        let up = -normalize_or(gravity, Vec3::ZERO);
        let fall = magnitude(gravity) * step_seconds(self.emitter);
        let slow = fall * 6.0;
        let rise = dot(normal, up);
        let lower = if rise > 0.0 { other } else { body };
        let is_supported = dot(lower.velocity, up).abs() < slow;
        let lean = if is_supported { (rise * 3.0).clamp(-1.0, 1.0) } else { 0.0 };
        let on_top = lean.max(0.0);

        let ratio = body.radius * (1.0 / other.radius.max(1e-12));
        let by_mass = 1.0 / (1.0 + ((ratio * ratio) * ratio).min(1e30));
        let share = by_mass + if lean > 0.0 { 1.0 - by_mass } else { by_mass } * lean;

        let relative = other.velocity - body.velocity - sum.velocity;
        let closing = dot(relative, normal);
        let is_inelastic = closing <= 0.0 || (closing < slow && rise.abs() > 0.05);
        let rebound = closing * if is_inelastic { 1.0 } else { self.params.collision.self_bounce };
        let impulse = (rebound * share + (fall * rise) * on_top.min(0.7)).max(0.0);
        let friction = (relative - normal * closing) * on_top.min(0.5);
        let push = (overlap - dot(sum.moved, normal)).max(0.0) * share.min(0.8);
        sum.moved += normal * push;
        sum.velocity = sum.velocity + normal * impulse + friction;
    }

    pub fn clear_grid(&self, scratch: &mut [u32], Visit { offset, .. }: Visit) {
        scratch[self.scratch_of(offset)..][..2 * BUCKET_SIZE as usize].fill(NO_TICKET);
    }

    pub fn fill_grid(&self, pool: &Pool, scratch: &mut [u32], Visit { offset, .. }: Visit) {
        let Some(body) = self.body_at(pool, offset) else { return };
        let mut passed = self.shuffled(offset);
        for place in &mut scratch[self.bucket_of(self.cell_of(body.position))] {
            (*place, passed) = (passed.min(*place), passed.max(*place));
        }
    }

    /// The change in position and velocity that its contacts give the particle at the offset `own`.
    fn gather_contacts(&self, pool: &Pool, scratch: &[u32], own: u32) -> Flight {
        let mut response = Flight::default();
        let Some(body) = self.body_at(pool, own) else { return response };
        let middle = self.cell_of(body.position);
        let order = if self.job.step % 2 == 1 { -1 } else { 1 };
        for around in 0..27 {
            let cell = middle + (IVec3::new(around % 3, around / 3 % 3, around / 9) - 1) * order;
            let tickets = scratch[self.bucket_of(cell)].iter().filter(|&&it| it != NO_TICKET);
            for offset in tickets.map(|&ticket| self.shuffled(ticket)) {
                let Some(other) = self.body_at(pool, offset) else { continue };
                let away = body.position - other.position;
                let overlap = body.radius + other.radius - magnitude(away);
                if offset == own || overlap <= 0.0 || self.cell_of(other.position) != cell {
                    continue;
                }
                let line = normalize_or(hashed_vector(hash(offset.abs_diff(own))), Vec3::Y);
                let normal = normalize_or(away, if offset < own { -line } else { line });
                self.add_contact(&mut response, &body, &other, normal, overlap);
            }
        }
        response
    }

    pub fn self_collide(&self, pool: &Pool, scratch: &mut [u32], Visit { offset, .. }: Visit) {
        let response = self.gather_contacts(pool, scratch, offset);
        let found = [response.velocity, response.moved];
        scratch[self.response_range(offset)].copy_from_slice(bytemuck::cast_slice(&found));
    }
}
