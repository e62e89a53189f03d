//! The twin of `value.wgsl`.

use glam::{UVec4, Vec3, Vec4};

use super::math::multiply_high;
use super::random::{fraction_of, hash, random_bits};
use crate::program::records::Rank;
use crate::program::rows::{Curve, Scalar, Vector};
use crate::program::{CURVE_WORDS, RAMP_WORDS, Tables};

#[derive(Clone, Copy)]
pub struct Moment {
    pub identity: u32,
    pub life: f32,
    pub phase: f32,
    pub lifetime: f32,
    pub rank: Rank,
}

pub fn floats(word: UVec4) -> Vec4 {
    bytemuck::cast(word)
}

fn sweep_bits(rank: Rank, cycle: [i32; 2], channel: u32) -> u32 {
    if cycle[0] == 0 {
        return if rank.share == u32::MAX { 0x8000_0000 } else { rank.first };
    }
    let [a, b] = cycle.map(i32::unsigned_abs);
    let (pair, shortest) = (a + b, a.min(b));
    let bits = random_bits(rank.burst / pair, channel);
    let mut length = shortest + multiply_high(pair - 2 * shortest + 1, bits);
    let mut place = rank.burst % pair;
    if place >= length {
        (place, length) = (place - length, pair - length);
    }
    let shift = place * (rank.share / length);
    if cycle[0] < 0 { rank.first.wrapping_sub(shift) } else { rank.first.wrapping_add(shift) }
}

pub fn turn_of(rank: Rank, count: u32) -> u32 {
    let place = (rank.first / rank.share.max(1)).wrapping_sub(1);
    (if rank.share == u32::MAX { rank.burst } else { place }) % count
}

fn cubic(c: Vec4, x: f32) -> f32 {
    c.x + x * (c.y + x * (c.z + x * c.w))
}

impl Tables {
    /// The words of the piece that holds at the time `t`, and how far into it that is.
    fn piece(&self, curve: Curve, stride: usize, t: f32) -> Option<(&[UVec4], f32)> {
        let words = &self.words[curve.first as usize..][..curve.count as usize * stride];
        let pieces = words.chunks(stride).map(|piece| (piece, t - floats(piece[stride - 1]).x));
        pieces.rev().find(|&(_, x)| x >= 0.0)
    }

    pub(super) fn follow_ramp(&self, ramp: Curve, time: f32) -> Vec4 {
        let piece = self.piece(ramp, RAMP_WORDS, time.clamp(ramp.start, ramp.end));
        piece.map_or(Vec4::ONE, |(piece, x)| {
            let mut slope = floats(piece[1]);
            if piece[4].y != 0 {
                slope += x * (floats(piece[2]) + x * floats(piece[3]));
            }
            floats(piece[0]) + x * slope
        })
    }

    pub(super) fn follow(&self, curve: Curve, time: f32) -> f32 {
        let piece = self.piece(curve, CURVE_WORDS, time.clamp(curve.start, curve.end));
        piece.map_or(1.0, |(piece, x)| cubic(floats(piece[0]), x))
    }

    fn area_under(&self, curve: Curve, time: f32) -> f32 {
        let t = time.clamp(curve.start, curve.end);
        self.piece(curve, CURVE_WORDS, t).map_or(time, |(piece, x)| {
            let c = floats(piece[0]);
            let within = x * cubic(c * Vec4::new(1.0, 0.5, 0.33333334, 0.25), x);
            floats(piece[1]).y + within + (time - t) * cubic(c, x)
        })
    }

    fn curve_at(&self, at: u32) -> Curve {
        bytemuck::cast(self.words[at as usize])
    }

    fn rule_of(&self, value: Scalar) -> UVec4 {
        self.words[value.variation as usize + 2]
    }

    pub(super) fn draw_bits(&self, value: Scalar, moment: Moment) -> u32 {
        let rule = self.rule_of(value);
        if rule.x != 0 {
            return sweep_bits(moment.rank, [rule.y as i32, rule.z as i32], value.channel);
        }
        let bits = random_bits(moment.identity, value.channel);
        if rule.w == 0 {
            return bits;
        }
        let beats = (moment.life * moment.lifetime) * floats(rule).w + fraction_of(bits);
        hash(bits.wrapping_add(beats.min(1e9) as u32))
    }

    pub(super) fn draw(&self, value: Scalar, moment: Moment) -> f32 {
        let bits = self.draw_bits(value, moment);
        ((bits >> 8) + (bits >> 7 & self.rule_of(value).x)) as f32 * 5.9604645e-8
    }

    fn drawn(&self, value: Scalar, moment: Moment) -> f32 {
        value.least + value.span * self.draw(value, moment)
    }

    pub(super) fn over_life(&self, value: Scalar, moment: Moment) -> f32 {
        self.follow(self.curve_at(value.variation), moment.life)
    }

    pub(super) fn over_emitter(&self, value: Scalar, moment: Moment) -> f32 {
        self.follow(self.curve_at(value.variation + 1), moment.phase)
    }

    pub(super) fn at_birth(&self, value: Scalar, moment: Moment) -> f32 {
        self.drawn(value, moment) * self.over_emitter(value, moment)
    }

    pub(super) fn evaluate(&self, value: Scalar, moment: Moment) -> f32 {
        self.at_birth(value, moment) * self.over_life(value, moment)
    }

    pub(super) fn accumulate(&self, rate: Scalar, moment: Moment) -> f32 {
        let lives = self.area_under(self.curve_at(rate.variation), moment.life);
        self.at_birth(rate, moment) * (lives * moment.lifetime)
    }

    pub(super) fn vector_at_birth(&self, vector: &Vector, moment: Moment) -> Vec3 {
        each(vector, |value| self.at_birth(value, moment))
    }

    pub(super) fn evaluate_vector(&self, vector: &Vector, moment: Moment) -> Vec3 {
        each(vector, |value| self.evaluate(value, moment))
    }
}

pub fn each(vector: &Vector, of: impl Fn(Scalar) -> f32) -> Vec3 {
    Vec3::new(of(vector.x), of(vector.y), of(vector.z))
}
