//! The twin of `crowd.wgsl`.

use glam::{IVec3, Vec3};

use super::coast::Flight;
use super::math::{inner, integers, magnitude, multiply_high, unit_or};
use super::random::{hash, hashed_vector};
use super::store::Context;
use crate::program::records::{Particle, shared_constants};

shared_constants! {
    BUCKET_SIZE = 4;
    CROWD_WORDS = 14;
}
const NOBODY: u32 = u32::MAX;

struct Body {
    position: Vec3,
    velocity: Vec3,
    radius: f32,
}

impl Context<'_> {
    fn body_at(&self, pool: &[Particle], offset: u32) -> Option<Body> {
        let mote = self.load(pool, self.stream, self.dispatch.first, offset);
        let age = mote.leg(self.stream).start;
        (age < mote.lifespan(self.stream) && self.collides(&mote)).then(|| {
            let moment = mote.moment_at(self.stream, age);
            let radius = self.radius_of(&mote, moment, self.emitter.collision.crowd_share);
            Body { position: mote.particle.position, velocity: mote.particle.velocity, radius }
        })
    }

    fn cell_of(&self, position: Vec3) -> IVec3 {
        integers(
            (position * self.job.inverse_cell).clamp(Vec3::splat(-4e6), Vec3::splat(4e6)).floor(),
        )
    }

    fn crowd_words(&self, offset: u32) -> usize {
        (self.job.scratch + (offset - self.stream.slots.begin) * CROWD_WORDS) as usize
    }

    fn shuffled(&self, bits: u32) -> u32 {
        bits ^ (hash(self.job.step) >> 1)
    }

    fn bucket_of(&self, cell: IVec3) -> std::ops::Range<usize> {
        let (slots, bits) = (self.stream.slots, cell.as_uvec3());
        let mixed = bits.x.wrapping_add(bits.y.wrapping_mul(0x9e37_79b9));
        let bucket = multiply_high(
            hash(self.shuffled(mixed.wrapping_add(bits.z.wrapping_mul(0x2c1b_3c6d)))),
            (slots.end - slots.begin) * 2,
        );
        let first =
            self.crowd_words(slots.begin + bucket / 2) + (bucket % 2 * BUCKET_SIZE) as usize;
        first..first + BUCKET_SIZE as usize
    }

    fn jostling_words(&self, offset: u32) -> std::ops::Range<usize> {
        self.crowd_words(offset) + 2 * BUCKET_SIZE as usize..self.crowd_words(offset + 1)
    }

    pub fn jostling_of(&self, scratch: &[u32], offset: u32) -> Flight {
        let vectors: &[Vec3] = bytemuck::cast_slice(&scratch[self.jostling_words(offset)]);
        Flight { velocity: vectors[0], moved: vectors[1] }
    }

    fn meet(&self, so_far: &mut Flight, [body, other]: [&Body; 2], normal: Vec3, overlap: f32) {
        let gravity = self.emitter.acceleration + self.dispatch.gravity * self.emitter.gravity;
        let up = -unit_or(gravity, Vec3::ZERO);
        let fall = magnitude(gravity) * self.step_seconds();
        let slow = fall * 6.0;
        let rise = inner(normal, up);
        let lower = if rise > 0.0 { other } else { body };
        let is_borne = inner(lower.velocity, up).abs() < slow;
        let lean = if is_borne { (rise * 3.0).clamp(-1.0, 1.0) } else { 0.0 };
        let on_top = lean.max(0.0);

        let ratio = body.radius * (1.0 / other.radius.max(1e-12));
        let by_mass = 1.0 / (1.0 + ((ratio * ratio) * ratio).min(1e30));
        let share = by_mass + if lean > 0.0 { 1.0 - by_mass } else { by_mass } * lean;

        let relative = other.velocity - body.velocity - so_far.velocity;
        let closing = inner(relative, normal);
        let is_settling = closing <= 0.0 || (closing < slow && rise.abs() > 0.05);
        let rebound = closing * if is_settling { 1.0 } else { self.emitter.collision.crowd_bounce };
        let kick = (rebound * share + (fall * rise) * on_top.min(0.7)).max(0.0);
        let rubbed = (relative - normal * closing) * on_top.min(0.5);
        let push = (overlap - inner(so_far.moved, normal)).max(0.0) * share.min(0.8);
        so_far.moved += normal * push;
        so_far.velocity = so_far.velocity + normal * kick + rubbed;
    }

    pub fn clear_grid(&self, scratch: &mut [u32], offset: u32) {
        scratch[self.crowd_words(offset)..][..2 * BUCKET_SIZE as usize].fill(NOBODY);
    }

    pub fn fill_grid(&self, pool: &[Particle], scratch: &mut [u32], offset: u32) {
        let Some(body) = self.body_at(pool, offset) else { return };
        let mut passed = self.shuffled(offset);
        for place in &mut scratch[self.bucket_of(self.cell_of(body.position))] {
            (*place, passed) = (passed.min(*place), passed.max(*place));
        }
    }

    pub fn jostle(&self, pool: &[Particle], scratch: &mut [u32], own: u32) {
        let mut response = Flight { moved: Vec3::ZERO, velocity: Vec3::ZERO };
        let body = self.body_at(pool, own);
        let way = if self.job.step % 2 == 1 { -1 } else { 1 };
        for (body, around) in body.iter().flat_map(|body| (0..27).map(move |around| (body, around)))
        {
            let cell = self.cell_of(body.position)
                + (IVec3::new(around % 3, around / 3 % 3, around / 9) - 1) * way;
            let others = scratch[self.bucket_of(cell)]
                .iter()
                .filter(|&&ticket| ticket != NOBODY)
                .map(|&ticket| self.shuffled(ticket))
                .filter(|&offset| offset != own);
            for (offset, other) in
                others.filter_map(|offset| Some((offset, self.body_at(pool, offset)?)))
            {
                let away = body.position - other.position;
                let overlap = body.radius + other.radius - magnitude(away);
                if overlap <= 0.0 || self.cell_of(other.position) != cell {
                    continue;
                }
                let line = unit_or(hashed_vector(hash(offset.abs_diff(own))), Vec3::Y);
                let normal = unit_or(away, if offset < own { -line } else { line });
                self.meet(&mut response, [body, &other], normal, overlap);
            }
        }
        let found = [response.velocity, response.moved];
        scratch[self.jostling_words(own)].copy_from_slice(bytemuck::cast_slice(&found));
    }
}
