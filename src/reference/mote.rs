//! The twin of `mote.wgsl`, and of how `store.wgsl` writes one.

use bytemuck::cast;
use glam::{UVec3, Vec3};

use super::math::{integers, unit_or};
use super::random::{hash, identify};
use super::rotation::NO_TURN;
use super::value::Moment;
use crate::program::features::FEATURE_REUSED;
use crate::program::records::*;

const SHORT_ONE: u32 = 0x8000;
pub const NEVER: u32 = u32::MAX;
pub const LONE: Rank = Rank { first: NEVER, share: NEVER, burst: 0 };

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mote {
    pub particle: Particle,
    pub extra: Extra,
    pub history: History,
    pub identity: u32,
}

fn record_at(page: u32, offset: u32) -> usize {
    (page * PAGE_SIZE + offset % PAGE_SIZE) as usize
}

/// The step of a particle's birth, if that is part of its identity.
pub fn generation(stream: &Stream, born: u32) -> Option<u32> {
    (stream.features & FEATURE_REUSED != 0).then(|| born / stream.clock.step)
}

pub fn identity_of(stream: &Stream, offset: u32, born: u32) -> u32 {
    let key =
        generation(stream, born).map_or(stream.key, |step| hash(stream.key.wrapping_add(step)));
    identify(key, stream.slots.first_serial.wrapping_add(offset))
}

impl Mote {
    pub fn plain(particle: Particle, identity: u32) -> Self {
        let white = SHORT_ONE | SHORT_ONE << 16;
        let extra = Extra {
            orientation: NO_TURN,
            spin: Vec3::ZERO,
            red_green: white,
            rank: LONE,
            blue_alpha: white,
        };
        let history =
            History { death: NEVER, shrink_impacts: SHORT_ONE << 16, ..History::default() };
        Self { particle, extra, history, identity }
    }

    pub fn load(pool: &[Particle], stream: &Stream, entry: PageEntry, offset: u32) -> Self {
        let particle = pool[record_at(entry.page, offset)];
        let mut mote = Self::plain(particle, identity_of(stream, offset, particle.born));
        if entry.extra != NO_PAGE {
            mote.extra = cast(pool[record_at(entry.extra, offset)]);
        }
        if entry.history != NO_PAGE {
            mote.history = cast(pool[record_at(entry.history, offset)]);
        }
        mote
    }

    pub fn store(&self, pool: &mut [Particle], entry: PageEntry, offset: u32) {
        pool[record_at(entry.page, offset)] = self.particle;
        if entry.extra != NO_PAGE {
            pool[record_at(entry.extra, offset)] = cast(self.extra);
        }
        if entry.history != NO_PAGE {
            pool[record_at(entry.history, offset)] = cast(self.history);
        }
    }

    /// At the end of the last step. It has wrapped around for one that is not yet born.
    pub fn age(&self, stream: &Stream) -> u32 {
        stream.clock.now.wrapping_sub(self.particle.born)
    }

    pub fn lifespan(&self, stream: &Stream) -> u32 {
        let extended = self.particle.lifetime.wrapping_add(stream.grace);
        let natural = if self.age(stream) < extended { extended } else { self.particle.lifetime };
        natural.min(self.history.death)
    }

    pub fn impacts(&self) -> u32 {
        self.history.shrink_impacts & 0xffff
    }

    pub fn moment_at(&self, stream: &Stream, age: u32) -> Moment {
        let lifetime = self.particle.lifetime.max(1) as f32;
        Moment {
            identity: self.identity,
            life: age as f32 * (1.0 / lifetime),
            phase: (self.particle.birth & 0xffff) as f32 * 1.5259022e-5,
            lifetime: lifetime * stream.clock.unit_seconds,
            rank: self.extra.rank,
        }
    }
}

pub fn pack_normal(normal: Vec3) -> u32 {
    let steps = integers((normal * 511.0 + 511.5).floor()).as_uvec3();
    steps.x | steps.y << 10 | steps.z << 20
}

pub fn unpack_normal(bits: u32) -> Vec3 {
    unit_or((UVec3::new(bits, bits >> 10, bits >> 20) & 1023).as_vec3() - 511.0, Vec3::Y)
}
