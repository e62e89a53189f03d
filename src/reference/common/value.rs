//! The twin of `common/value.wesl`.

use glam::{Vec3, Vec4};

use crate::compile::Tables;
use crate::shared::*;

#[derive(Clone, Copy, Default)]
pub struct Moment<'a> {
    pub identity: u32,
    pub life: f32,
    pub phase: f32,
    pub lifetime: f32,
    pub rank: BurstRank,
    pub inputs: &'a [f32],
    pub stored: [Vec4; 2],
    /// The slots as the last stage of expressions has left them.
    pub slots: &'a [f32],
}

impl Moment<'_> {
    fn result_word(&self, slot: u32) -> Vec4 {
        let first = slot as usize / 4 * 4;
        let input = first.checked_sub(FIRST_INPUT_SLOT as usize);
        Vec4::from_slice(input.map_or_else(|| &self.slots[first..], |first| &self.inputs[first..]))
    }

    pub fn given_vector(&self, constant: Vec3, slot: u32) -> Vec3 {
        if slot == 0 { constant } else { self.result_word(slot).truncate() }
    }
}

fn sweep_bits(rank: BurstRank, cycle: [i32; 2], channel: u32) -> u32 {
    if cycle[0] == 0 {
        return if rank.share == NEVER { 0x8000_0000 } else { rank.first };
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

pub fn round_robin(rank: BurstRank, count: u32) -> u32 {
    let place = (rank.first / rank.share.max(1)).wrapping_sub(1);
    (if rank.share == NEVER { rank.burst } else { place }) % count
}

fn cubic(c: Vec4, x: f32) -> f32 {
    c.x + x * (c.y + x * (c.z + x * c.w))
}

impl Tables {
    /// A record of the parameter table.
    pub fn read<T: bytemuck::Pod>(&self, at: u32) -> T {
        load_record(&self.param_table, at)
    }

    pub fn follow_ramp(&self, ramp: Curve, time: f32) -> Vec4 {
        let t = time.clamp(ramp.start, ramp.end);
        let words = word_count::<(RampPiece, RampBend)>();
        let mut places = (0..ramp.count).rev().map(|i| ramp.first + i * words);
        places.find(|&at| t - self.read::<RampPiece>(at).start >= 0.0).map_or(Vec4::ONE, |at| {
            let RampPiece { value, mut slope, start, is_curved, .. } = self.read(at);
            let x = t - start;
            if is_curved != 0 {
                let bend: RampBend = self.read(at + word_count::<RampPiece>());
                slope += x * (bend.quadratic + x * bend.cubic);
            }
            value + x * slope
        })
    }

    /// The piece that holds at the time `t`, and how far into it that is.
    fn piece(&self, curve: Curve, t: f32) -> Option<(CurvePiece, f32)> {
        let places = (0..curve.count).rev().map(|i| curve.first + i * word_count::<CurvePiece>());
        let pieces = places.map(|at| self.read::<CurvePiece>(at));
        pieces.map(|piece| (piece, t - piece.start)).find(|&(_, x)| x >= 0.0)
    }

    pub fn follow(&self, curve: Curve, time: f32) -> f32 {
        let piece = self.piece(curve, time.clamp(curve.start, curve.end));
        piece.map_or(1.0, |(piece, x)| cubic(piece.coefficients, x))
    }

    fn slope_of(&self, curve: Curve, time: f32) -> f32 {
        let t = time.clamp(curve.start, curve.end);
        let before = self.piece(curve, t.next_down()).or(self.piece(curve, t));
        before.filter(|_| (time - t).abs() < 1e-6).map_or(0.0, |(piece, _)| {
            let c = piece.coefficients;
            cubic(Vec4::new(c.y, c.z * 2.0, c.w * 3.0, 0.0), t - piece.start)
        })
    }

    pub fn area_under(&self, curve: Curve, time: f32) -> f32 {
        let t = time.clamp(curve.start, curve.end);
        self.piece(curve, t).map_or(time, |(CurvePiece { coefficients: c, area, .. }, x)| {
            let within = x * cubic(c * Vec4::new(1.0, 0.5, 0.33333334, 0.25), x);
            area + within + (time - t) * cubic(c, x)
        })
    }

    fn variation(&self, value: Scalar) -> Variation {
        self.read(value.variation)
    }

    pub fn sample_bits(&self, value: Scalar, moment: Moment) -> u32 {
        let rule = self.variation(value).rule;
        if rule.is_even != 0 {
            return sweep_bits(moment.rank, rule.cycle, value.channel);
        }
        let bits = random_bits(moment.identity, value.channel);
        if rule.flicker == 0.0 {
            return bits;
        }
        let flickers = (moment.life * moment.lifetime) * rule.flicker + fraction_of(bits);
        hash(bits.wrapping_add(flickers.min(1e9) as u32))
    }

    pub fn sample_fraction(&self, value: Scalar, moment: Moment) -> f32 {
        let bits = self.sample_bits(value, moment);
        ((bits >> 8) + (bits >> 7 & self.variation(value).rule.is_even)) as f32 * 5.9604645e-8
    }

    fn sample_range(&self, value: Scalar, moment: Moment) -> f32 {
        value.least + value.span * self.sample_fraction(value, moment)
    }

    pub fn over_life(&self, value: Scalar, moment: Moment) -> f32 {
        self.follow(self.variation(value).curves.over_life, moment.life)
    }

    pub fn over_emitter(&self, value: Scalar, moment: Moment) -> f32 {
        self.follow(self.variation(value).curves.over_emitter, moment.phase)
    }

    /// Gives `None` unless the value has an expression.
    pub fn factor_of(&self, value: Scalar, moment: Moment) -> Option<Vec4> {
        let word = |slot: u32| match slot {
            FIRST_RESULT_SLOT.. => moment.result_word(slot),
            _ => moment.stored[(slot - FIRST_STORED_SLOT) as usize / 4],
        };
        let slot = if moment.inputs.is_empty() { 0 } else { self.variation(value).slot };
        (slot != 0).then(|| word(slot).with_x(word(slot)[slot as usize % 4]))
    }

    pub fn at_birth(&self, value: Scalar, moment: Moment) -> f32 {
        let drawn = self.sample_range(value, moment) * self.over_emitter(value, moment);
        self.factor_of(value, moment).map_or(drawn, |factor| drawn * factor.x)
    }

    pub fn evaluate(&self, value: Scalar, moment: Moment) -> f32 {
        self.at_birth(value, moment) * self.over_life(value, moment)
    }

    pub fn flicker_between(&self, value: Scalar, start: Moment, end: Moment) -> f32 {
        let change = self.sample_range(value, end) - self.sample_range(value, start);
        change * self.over_emitter(value, end)
    }

    pub fn rate_of(&self, value: Scalar, moment: Moment) -> f32 {
        let slope = self.slope_of(self.variation(value).curves.over_life, moment.life);
        (self.at_birth(value, moment) * slope) * (1.0 / moment.lifetime)
    }

    pub fn accumulate(&self, rate: Scalar, moment: Moment) -> f32 {
        let lives = self.area_under(self.variation(rate).curves.over_life, moment.life);
        self.at_birth(rate, moment) * (lives * moment.lifetime)
    }

    pub fn vector_at_birth(&self, vector: &Vector, moment: Moment) -> Vec3 {
        each(vector, |value| self.at_birth(value, moment))
    }

    pub fn evaluate_vector(&self, vector: &Vector, moment: Moment) -> Vec3 {
        each(vector, |value| self.evaluate(value, moment))
    }
}

/// Works out each of a vector's three values.
pub fn each(vector: &Vector, of: impl Fn(Scalar) -> f32) -> Vec3 {
    Vec3::new(of(vector.x), of(vector.y), of(vector.z))
}
