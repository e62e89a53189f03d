//! The twin of `flipbook.wgsl`.

use super::math::multiply_high;
use super::random::{CHANNEL_FLIP, CHANNEL_VARIANT, random, random_bits};
use super::value::Moment;
use crate::program::look::{Look, PLAYBACK_MIRROR, PLAYBACK_ONCE};

/// This frame's tile, the next one's, and the share of the next.
pub fn frame_at(look: &Look, moment: Moment, age: f32) -> ([u32; 2], f32) {
    let cycle =
        if look.playback == PLAYBACK_MIRROR { (2 * look.frames - 2).max(1) } else { look.frames };
    let time =
        if look.frame_rate < 0.0 { moment.life * cycle as f32 } else { age * look.frame_rate }
            + 1e-3;
    let frame = |counted: u32| match look.playback {
        PLAYBACK_ONCE => counted.min(look.frames - 1),
        PLAYBACK_MIRROR => (counted % cycle).min(cycle - counted % cycle),
        _ => counted % cycle,
    };
    let variant = multiply_high(random_bits(moment.identity, CHANNEL_VARIANT), look.variants);
    let tile =
        |ahead| look.first_tile + variant * look.frames + frame(time.min(4e9) as u32 + ahead);
    ([0, 1].map(tile), (time.fract() - 1e-3).max(0.0))
}

pub fn flip_of(look: &Look, identity: u32) -> f32 {
    if random(identity, CHANNEL_FLIP) < look.flip { -1.0 } else { 1.0 }
}
