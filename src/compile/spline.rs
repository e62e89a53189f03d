//! A curve's keys turned into cubic pieces.

use glam::DVec4;

use super::easing::ease;
use crate::effect::{Color, Curve, Key, MAX_FITTED_PIECES, Mix, Tangent, Value};
use crate::shared::*;

/// What a curve can hold, as four channels.
pub(crate) trait Channels: Copy {
    const IS_NUMBER: bool = false;

    fn channels(self) -> DVec4;
}

impl Channels for f64 {
    const IS_NUMBER: bool = true;

    fn channels(self) -> DVec4 {
        DVec4::splat(self)
    }
}

impl Channels for Color {
    fn channels(self) -> DVec4 {
        self.0.into()
    }
}

impl Curve<f64> {
    /// The curve's value at a time from 0 to 1.
    pub fn at(&self, time: f64) -> f64 {
        Spline::new(self).at(time)
    }
}

impl Curve<Color> {
    /// The curve's colour at a time from 0 to 1.
    pub fn at(&self, time: f64) -> Color {
        Color(Spline::new(self).channels_at(time).into())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spline {
    pieces: Vec<Piece>,
    pub start: f64,
    pub end: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    start: f64,
    /// These multiply the powers 0 to 3 of the time since `start`.
    coefficients: [DVec4; 4],
}

/// Keys closer than this make a jump, which keeps the coefficients finite in 32 bits.
const INSTANT: f64 = 1e-6;

impl Spline {
    pub fn new<T: Channels>(curve: &Curve<T>) -> Self {
        let keys = &curve.keys[..];
        let (Some(first), Some(last)) = (keys.first(), keys.last()) else {
            return Self::default();
        };
        let (mut pieces, mut mix) = (Vec::new(), Mix::Light);
        for index in 0..keys.len() - 1 {
            mix = keys[index].mix.unwrap_or(mix);
            add_way(&mut pieces, keys, index, mix);
        }
        if keys.len() == 1 || holds(keys, keys.len() - 2) {
            pieces.push(Piece::holding(last));
        }
        // A jump at the very start needs room before it for the first key's value to show.
        let start = if holds(keys, 0) { first.time - INSTANT } else { first.time };
        pieces[0].start = start;
        Self { pieces, start, end: last.time }
    }

    /// The value of the first channel, which is enough for a curve of numbers.
    pub fn at(&self, time: f64) -> f64 {
        self.channels_at(time).x
    }

    fn channels_at(&self, time: f64) -> DVec4 {
        let time = time.max(self.start).min(self.end);
        self.pieces
            .iter()
            .rfind(|piece| piece.start <= time)
            .map_or(DVec4::ONE, |piece| piece.at(time))
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn ramp_pieces(&self) -> impl Iterator<Item = (RampPiece, RampBend)> {
        self.pieces.iter().map(|piece| {
            let [value, slope, quadratic, cubic] = piece.coefficients.map(|c| c.as_vec4());
            let is_curved = (piece.coefficients[2..] != [DVec4::ZERO; 2]).into();
            let start = piece.start as f32;
            let piece = RampPiece { value, slope, start, is_curved, _padding: [0; 2] };
            (piece, RampBend { quadratic, cubic })
        })
    }

    pub fn curve_pieces(&self) -> Vec<CurvePiece> {
        let mut area = self.at(self.start) * self.start;
        let lowered = |(index, piece): (usize, &Piece)| {
            let coefficients = piece.coefficients.map(|c| c.x);
            let lowered = CurvePiece {
                coefficients: DVec4::from(coefficients).as_vec4(),
                start: piece.start as f32,
                area: area as f32,
                _padding: [0; 2],
            };
            let width = self.pieces.get(index + 1).map_or(0.0, |next| next.start - piece.start);
            let integral = |(c, power): (&f64, i32)| c * width.powi(power) / f64::from(power);
            area += coefficients.iter().zip(1..).map(integral).sum::<f64>();
            lowered
        };
        self.pieces.iter().enumerate().map(lowered).collect()
    }
}

/// Adds the pieces from key `index` to the next.
fn add_way<T: Channels>(pieces: &mut Vec<Piece>, keys: &[Key<T>], index: usize, mix: Mix) {
    let (key, next) = (&keys[index], &keys[index + 1]);
    if holds(keys, index) || (key.handles.is_none() && mix == Mix::Light) {
        return pieces.push(Piece::between(keys, index));
    }
    let encode = |it: &Key<T>| {
        let Key { time, tangent, .. } = *it;
        Key::from((time, Color(mix.encode(it.value.channels()).into()), tangent))
    };
    let first = index.saturating_sub(1);
    let encoded: Vec<_> = keys[first..].iter().take(index - first + 3).map(encode).collect();
    let (cubic, ends) = (
        Piece::between(&encoded, index - first),
        [key, next].map(|it| encode(it).value.channels()),
    );
    let way = |time: f64| {
        let eased = |handles| {
            ends[0].lerp(ends[1], ease(handles, (time - key.time) / (next.time - key.time)))
        };
        mix.decode(key.handles.map_or_else(|| cubic.at(time), eased))
    };
    fit(pieces, &way, [key.time, next.time], MAX_FITTED_PIECES);
}

/// Adds at most `most` cubics that stay close to `way` between two times.
fn fit(pieces: &mut Vec<Piece>, way: &dyn Fn(f64) -> DVec4, [start, end]: [f64; 2], most: usize) {
    let third = (end - start) / 3.0;
    let [a, b, c, d] = [start, start + third, end - third, end].map(way);
    let (rise, bend, twist) = (b - a, a - 2.0 * b + c, d - a + 3.0 * (b - c));
    let coefficients = [
        a,
        (rise - bend / 2.0 + twist / 3.0) / third,
        (bend - twist) / (2.0 * third * third),
        twist / (6.0 * third.powi(3)),
    ];
    let piece = Piece { start, coefficients };
    let is_close =
        |share: f64| is_near(piece.at(start + third * share), way(start + third * share));
    if most < 2 || third < INSTANT * 100.0 || [0.4, 1.5, 2.6].into_iter().all(is_close) {
        return pieces.push(piece);
    }
    let middle = start.midpoint(end);
    [[start, middle], [middle, end]].into_iter().for_each(|half| fit(pieces, way, half, most / 2));
}

/// Whether no picture of eight bits would tell the two apart, even in the dark.
fn is_near(fitted: DVec4, exact: DVec4) -> bool {
    (fitted - exact).abs().cmple(exact.abs() * 1e-3 + 1e-4).all()
}

impl Value<Color> {
    /// Takes over the curve of `alpha` over life, since a band's pixels evaluate only the colour's.
    pub(super) fn absorb(&mut self, alpha: &mut Value) {
        let (ramp, fade) =
            (Spline::new(&self.over_life), Spline::new(&std::mem::take(&mut alpha.over_life)));
        if fade.is_empty() {
            return;
        }
        let product = |time: f64| ramp.channels_at(time) * DVec4::ONE.with_w(fade.at(time));
        let starts = ramp.pieces.iter().chain(&fade.pieces).map(|piece| piece.start.max(0.0));
        let mut times: Vec<_> = starts.chain([ramp.end, fade.end]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let mut keys: Vec<Key<Color>> = Vec::new();
        let mut add = |time: f64, value: DVec4| {
            if keys
                .last()
                .is_none_or(|last| last.time < time || !is_near(last.value.channels(), value))
            {
                keys.push((time, Color(value.max(DVec4::ZERO).into())).into());
            }
        };
        for pair in times.windows(2) {
            // The values are taken just inside, since either curve may jump at a key.
            let inside = |share: f64| {
                product((pair[0] + (pair[1] - pair[0]) * share).min(pair[1].next_down()))
            };
            let is_enough = |&parts: &u32| {
                let at = |part: f64| inside(part / f64::from(parts));
                let error = |part: f64| {
                    (at(part).lerp(at(part + 1.0), 0.4) - at(part + 0.4)).abs().max_element()
                };
                (0..parts)
                    .all(|part| error(part.into()) < 2e-3 * at(part.into()).max_element().max(1.0))
            };
            let parts = [1, 2, 4, 8].into_iter().find(is_enough).unwrap_or(16);
            for share in (0..=parts).map(|part| f64::from(part) / f64::from(parts)) {
                add(pair[0] * (1.0 - share) + pair[1] * share, inside(share));
            }
        }
        add(times[times.len() - 1], product(1.0));
        self.over_life.keys = keys;
    }
}

impl Piece {
    fn at(&self, time: f64) -> DVec4 {
        self.coefficients
            .iter()
            .rfold(DVec4::ZERO, |sum, coefficient| sum * (time - self.start) + coefficient)
    }

    fn holding<T: Channels>(key: &Key<T>) -> Self {
        let coefficients = [key.value.channels(), DVec4::ZERO, DVec4::ZERO, DVec4::ZERO];
        Self { start: key.time, coefficients }
    }

    /// The Hermite cubic from key `index` to the next.
    fn between<T: Channels>(keys: &[Key<T>], index: usize) -> Self {
        if holds(keys, index) {
            return Self::holding(&keys[index]);
        }
        let width = keys[index + 1].time - keys[index].time;
        let chord = chord(keys, index);
        let tangent = |at: usize| match keys[at].tangent {
            Tangent::Smooth => smooth_slope(keys, at),
            _ => chord,
        };
        let (leave, arrive) = match keys[index].tangent {
            Tangent::EaseIn => (-chord, chord),
            Tangent::EaseOut => (chord, -chord),
            Tangent::EaseInOut => (-chord, -chord),
            _ => (tangent(index) - chord, tangent(index + 1) - chord),
        };
        let quadratic = -(2.0 * leave + arrive) / width;
        let cubic = (leave + arrive) / (width * width);
        let coefficients = [keys[index].value.channels(), chord + leave, quadratic, cubic];
        Self { start: keys[index].time, coefficients }
    }
}

/// Whether the value stays level from key `index` to the next.
fn holds<T>(keys: &[Key<T>], index: usize) -> bool {
    let next = keys.get(index + 1);
    next.is_none_or(|next| next.time - keys[index].time < INSTANT)
        || keys[index].tangent == Tangent::Step
}

fn chord<T: Channels>(keys: &[Key<T>], index: usize) -> DVec4 {
    if holds(keys, index) {
        return DVec4::ZERO;
    }
    let (from, to) = (&keys[index], &keys[index + 1]);
    (to.value.channels() - from.value.channels()) / (to.time - from.time)
}

/// The harmonic mean of the chords on both sides, or 0 at a peak. That slope never overshoots.
fn smooth_slope<T: Channels>(keys: &[Key<T>], index: usize) -> DVec4 {
    let before = index.checked_sub(1).map_or(DVec4::ZERO, |previous| chord(keys, previous));
    let after = chord(keys, index);
    let product = before * after;
    DVec4::select(product.cmpgt(DVec4::ZERO), 2.0 * product / (before + after), DVec4::ZERO)
}
