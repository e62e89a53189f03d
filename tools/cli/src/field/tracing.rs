//! Finding streamlines that show a field without crowding it.

use std::collections::HashSet;

use glam::Vec3;
use motes::field::{Edge, VectorField};

use super::speed_scale::SpeedScale;

/// In lengths of the box's longest side.
pub const STEP: f32 = 1.0 / 160.0;
const STEPS_EACH_WAY: usize = 130;

#[derive(Clone, Copy)]
pub struct Point {
    /// From the middle of the box, in lengths of its longest side.
    pub place: Vec3,
    /// The speed on the scale.
    pub share: f32,
}

pub struct Tracer<'a> {
    field: &'a VectorField,
    scale: &'a SpeedScale,
    /// The box's highest corner, as a point's `place`.
    pub half: Vec3,
}

impl<'a> Tracer<'a> {
    pub fn new(field: &'a VectorField, scale: &'a SpeedScale) -> Self {
        let extent = Vec3::from(field.max()).as_dvec3() - Vec3::from(field.min()).as_dvec3();
        let half = (extent / extent.max_element() / 2.0).as_vec3().max(Vec3::splat(1e-6));
        Self { field, scale, half }
    }

    /// At most so many lines, each in the order of the flow. More begin where it is fast, and each
    /// ends where it would run into another.
    pub fn lines(&self, most: u32) -> Vec<Vec<Point>> {
        let spacing = 0.25 / (most as f32).sqrt();
        let cell_of = |place: Vec3| (place / spacing).round().as_ivec3();
        let is_deep = Vec3::from(self.field.dimensions().map(|voxels| f32::from(voxels > 1)));
        let mut taken = HashSet::new();
        let mut lines = Vec::new();
        for index in 1..=most * 40 + 1000 {
            let [x, y, z, luck] = [2, 3, 5, 7].map(|base| halton(index, base));
            let seed = (Vec3::new(x, y, z) * 2.0 - 1.0) * self.half * is_deep;
            if luck > 0.03 + self.scale.share(self.vector_at(seed)).powi(2) {
                continue;
            }
            let is_free = |point: &Point| !taken.contains(&cell_of(point.place));
            let mut line: Vec<_> = self.follow(seed, -STEP).take_while(is_free).collect();
            line.reverse();
            if !line.is_empty() {
                line.extend(self.follow(seed, STEP).skip(1).take_while(is_free));
            }
            if line.len() >= 16 {
                taken.extend(line.iter().map(|point| cell_of(point.place)));
                lines.push(line);
            }
            if lines.len() == most as usize {
                break;
            }
        }
        lines
    }

    /// By the midpoint rule, until it leaves the box or the flow stops or turns back.
    fn follow(&self, seed: Vec3, step: f32) -> impl Iterator<Item = Point> {
        let heading = |place| Some(self.vector_at(place).as_dvec3().try_normalize()?.as_vec3());
        let next = move |&place: &Vec3| {
            let first = heading(place)?;
            let second = heading(place + first * step / 2.0).filter(|it| it.dot(first) > 0.0)?;
            Some(place + second * step).filter(|it| it.abs().cmple(self.half).all())
        };
        let point = |place| Point { place, share: self.scale.share(self.vector_at(place)) };
        std::iter::successors(Some(seed), next).take(STEPS_EACH_WAY).map(point)
    }

    fn vector_at(&self, place: Vec3) -> Vec3 {
        let share = place / self.half / 2.0 + 0.5;
        let point =
            Vec3::from(self.field.min()) * (1.0 - share) + Vec3::from(self.field.max()) * share;
        self.field.sample(point.into(), [Edge::Clamp; 3]).into()
    }
}

fn halton(index: u32, base: u32) -> f32 {
    if index == 0 {
        0.0
    } else {
        ((index % base) as f32 + halton(index / base, base)) / base as f32
    }
}
