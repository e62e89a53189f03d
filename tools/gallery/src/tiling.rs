//! Patterns whose opposite edges fit together, for layers to scroll.

use glam::{IVec2, Vec2};

use crate::math::{bell, smoothstep};
use crate::noise::random;
use crate::sheet::Sheet;

/// A point in the unit square for each cell of a grid that repeats.
fn point_in(seed: u32, cell: IVec2, cells: IVec2) -> Vec2 {
    let [x, y] = cell.rem_euclid(cells).as_uvec2().into();
    [0, 1].map(|axis| random([seed, x, y, axis])).into()
}

fn gradient_noise(seed: u32, cells: IVec2, point: Vec2) -> f32 {
    let place = (point * 0.5 + 0.5) * cells.as_vec2() + point_in(seed, IVec2::ZERO, cells);
    let share = |step: IVec2| {
        let corner = place.floor().as_ivec2() + step;
        let offset = place - corner.as_vec2();
        let t = 1.0 - offset.abs();
        let weight = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        let slope = Vec2::from_angle(point_in(seed, corner, cells).x * std::f32::consts::TAU);
        slope.dot(offset) * weight.element_product()
    };
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(share).iter().sum()
}

/// It fills 0 to 1 nearly evenly, so that a dissolve goes at a steady pace.
fn fractal(seed: u32, cells: [i32; 2], octaves: u32, point: Vec2) -> f32 {
    let octave =
        |n: u32| gradient_noise(seed + n, IVec2::from(cells) << n, point) * 0.55f32.powi(n as i32);
    0.5 + 0.5 * (2.3 * (0..octaves).map(octave).sum::<f32>()).tanh()
}

pub fn clouds() -> Vec<u8> {
    Sheet::paint([1, 1], [192, 192], |_, point| fractal(20, [4, 4], 4, point)).to_levels()
}

/// They run along U.
pub fn streaks() -> Vec<u8> {
    Sheet::paint([1, 1], [96, 192], |_, point| fractal(30, [2, 9], 4, point)).to_levels()
}

/// Two unrelated noises, in red and green.
pub fn flow() -> Vec<u8> {
    let lean =
        |_, point| Vec2::from([40, 50].map(|seed| 2.0 * fractal(seed, [3, 3], 2, point) - 1.0));
    Sheet::paint([1, 1], [64, 64], lean).to_vectors()
}

/// How far a point is from the border of the nearest site's cell.
fn to_border(sites: impl Iterator<Item = Vec2>, point: Vec2) -> f32 {
    let mut sites: Vec<_> = sites.map(|site| site - point).collect();
    sites.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let to_bisector = |other: &Vec2| other.midpoint(sites[0]).dot((other - sites[0]).normalize());
    sites[1..].iter().map(to_bisector).fold(1.0, f32::min)
}

fn cells_near(place: Vec2) -> impl Iterator<Item = IVec2> {
    (0..25).map(move |index| place.floor().as_ivec2() + IVec2::new(index % 5, index / 5) - 2)
}

/// A net of bright, bent lines, as light makes under water.
pub fn cells() -> Vec<u8> {
    const CELLS: IVec2 = IVec2::splat(5);
    let net = |_, point: Vec2| {
        let bend = Vec2::from([60, 61].map(|seed| gradient_noise(seed, CELLS, point)));
        let place = (point * 0.5 + 0.5) * CELLS.as_vec2() + 0.35 * bend;
        let sites =
            cells_near(place).map(|cell| cell.as_vec2() + 0.1 + 0.8 * point_in(62, cell, CELLS));
        (-6.0 * to_border(sites, place)).exp()
    };
    Sheet::paint([1, 1], [160, 160], net).to_levels()
}

/// Seven by eight of them, which is as near to regular as a square of this size allows.
pub fn hexagons() -> Vec<u8> {
    const CELLS: IVec2 = IVec2::new(7, 8);
    let lines = |_, point: Vec2| {
        let place = (point * 0.5 + 0.5) * CELLS.as_vec2();
        let even = Vec2::new(1.0, 0.875);
        let sites = cells_near(place)
            .map(|cell| (cell.as_vec2() + Vec2::X * 0.5 * (cell.y & 1) as f32) * even);
        let distance = to_border(sites, place * even);
        0.7 * bell(distance, 0.04) + 0.3 * smoothstep(0.3, 0.0, distance)
    };
    Sheet::paint([1, 1], [224, 224], lines).to_levels()
}
