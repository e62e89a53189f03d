//! A path cut into pieces of equal length, so that a share of that length needs no search.

use std::sync::Arc;

use glam::DVec3;

use crate::effect::Path;
use crate::shared::*;

/// About how many chords the length is measured by.
const CHORDS: usize = 1024;

/// The numbers that a path takes among an emitter's inputs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PathTable(pub Arc<[f32]>);

impl Path {
    /// Points at equal distances along it, from its start to its end.
    pub fn even_points(&self) -> Vec<[f32; 3]> {
        let Some(PathTable(table)) = (!self.points.is_empty()).then(|| PathTable::new(self)) else {
            return Vec::new();
        };
        (0..=PATH_SEGMENTS)
            .map(|index| path_at(&table, index as f32 / PATH_SEGMENTS as f32).0.into())
            .collect()
    }
}

impl PathTable {
    pub fn new(path: &Path) -> Self {
        let mut points: Vec<_> = path.points.iter().map(|&point| DVec3::from(point)).collect();
        points.dedup();
        if path.closed && points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let spans = (points.len() - usize::from(!path.closed)).max(1);
        let chords = if path.smooth { CHORDS / spans } else { 1 };
        let at = |chord: f64| point_at(path, &points, chord / chords as f64);
        let mut lengths = vec![0.0];
        for chord in 0..spans * chords {
            lengths.push(lengths[chord] + at(chord as f64).distance(at(chord as f64 + 1.0)));
        }
        let length = lengths[spans * chords];
        let even = |index: u32| {
            let wanted = length * f64::from(index) / f64::from(PATH_SEGMENTS);
            let chord = lengths.partition_point(|&it| it <= wanted).min(lengths.len() - 1) - 1;
            at(chord as f64
                + (wanted - lengths[chord]) / (lengths[chord + 1] - lengths[chord]).max(1e-30))
        };
        let even: Vec<_> = (0..=PATH_SEGMENTS).map(even).collect();
        let beyond = |[end, next, third, across]: [usize; 4]| match path.closed {
            true => even[across],
            false => 3.0 * (even[end] - even[next]) + even[third],
        };
        let last = even.len() - 1;
        let head = DVec3::new(length, u8::from(path.closed).into(), u8::from(path.smooth).into());
        let words = [
            &[head, beyond([0, 1, 2, last - 1])],
            &even[..],
            &[beyond([last, last - 1, last - 2, 1])],
        ]
        .concat();
        Self(
            words.iter().flat_map(|word| word.as_vec3().extend(0.0).flushed().to_array()).collect(),
        )
    }

    /// How far from the origin it gets, with some room for its curves.
    pub fn reach(&self) -> f64 {
        let furthest = self
            .0
            .chunks(4)
            .skip(1)
            .map(|word| glam::Vec3::from_slice(word).length())
            .fold(0.0, f32::max);
        (furthest + self.0[0] / PATH_SEGMENTS as f32).into()
    }
}

/// The point that is `place` spans along a centripetal Catmull-Rom spline, which has no loops of its own.
fn point_at(path: &Path, points: &[DVec3], place: f64) -> DVec3 {
    let (span, count) = (place.floor() as isize, points.len() as isize);
    let point = |index: isize| {
        points
            [if path.closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize]
    };
    let ([before, a, b, after], x) =
        ([-1, 0, 1, 2].map(|offset| point(span + offset)), place.fract());
    let chord = b - a;
    // How much the tangent at one end of the chord differs from it, given the chord on its other side.
    let turn = |other: DVec3| {
        let (own, others) = (chord.length().sqrt(), other.length().sqrt());
        let is_bent = path.smooth && own > 0.0 && others > 0.0;
        if is_bent {
            (other * (own / others) - chord) * (own / (own + others))
        } else {
            DVec3::ZERO
        }
    };
    let (leave, arrive) = (turn(a - before), turn(after - b));
    a + chord * x + (leave - (leave + arrive) * x) * (x * (1.0 - x))
}
