//! A curve's keys turned into cubic pieces.

use glam::DVec4;

use crate::effect::{Color, Curve, Key, Tangent};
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
        let mut pieces: Vec<_> = (1..keys.len()).map(|end| Piece::between(keys, end - 1)).collect();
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
        self.pieces.iter().rfind(|piece| piece.start <= time).map_or(DVec4::ONE, |piece| {
            let x = time - piece.start;
            piece.coefficients.iter().rfold(DVec4::ZERO, |sum, coefficient| sum * x + coefficient)
        })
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

impl Piece {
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
        let (leave, arrive) = (tangent(index) - chord, tangent(index + 1) - chord);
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
