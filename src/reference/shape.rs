//! The twin of `shape.wgsl`.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::math::{circle, cube_root, inner, magnitude, multiply_high, unit_or};
use super::random::*;
use super::store::Bound;
use super::value::{Moment, turn_of};
use crate::program::rows::*;

pub struct Spot {
    pub position: Vec3,
    pub outward: Vec3,
}

#[derive(Clone, Copy)]
pub struct Sites {
    pub first: u32,
    pub count: u32,
    pub are_noted: bool,
}

pub fn tilted(drop: f32, turns: f32) -> Vec3 {
    let around = circle(turns) * (drop * (2.0 - drop)).max(0.0).sqrt();
    Vec3::new(around.x, 1.0 - drop, around.y)
}

fn on_cube(identity: u32) -> Vec3 {
    let face = multiply_high(random_bits(identity, CHANNEL_SHAPE_FACE), 6);
    let [u, v] = [CHANNEL_SHAPE_A, CHANNEL_SHAPE_B].map(|channel| random(identity, channel));
    let p = Vec3::new(if face >= 3 { 1.0 } else { -1.0 }, u + u - 1.0, v + v - 1.0);
    [p, p.zxy(), p.yzx()][face as usize % 3]
}

fn rounding_at(point: Vec3, roundness: f32) -> f32 {
    (0..5).fold(1.0, |scale, _| {
        let beyond = (point.abs() * scale - (1.0 - roundness)).max(Vec3::ZERO);
        let slope = inner(unit_or(beyond, Vec3::ONE), point.abs());
        scale - (magnitude(beyond) - roundness) * (1.0 / slope)
    })
}

fn on_rounded_cube(mut identity: u32, roundness: f32) -> Vec3 {
    let mut point = on_cube(identity);
    for attempt in (0..).take_while(|_| roundness > 0.0) {
        let scale = rounding_at(point, roundness);
        if attempt == 24 || random(identity, CHANNEL_SHAPE_KEEP) < (scale * scale) * scale {
            return point * scale;
        }
        identity = hash(identity.wrapping_add(1));
        point = on_cube(identity);
    }
    point
}

fn in_cone(extent: Vec3, up: f32, across: Vec2) -> Spot {
    let widest = extent.x.max(extent.z).max(1e-20);
    let ends = extent.zx() * (1.0 / widest);
    let cubes = (ends * ends) * ends;
    let radius = cube_root(cubes.x + (cubes.y - cubes.x) * up);
    let whole = (ends.y + ends.x) * ends.y + ends.x * ends.x;
    let below = (radius + ends.x) * radius + ends.x * ends.x;
    let height = if below > 1e-30 { (up * whole * (1.0 / below)).min(1.0) } else { up } * extent.y;
    let (flat, lean) = (across * (radius * widest), across * (extent.x - extent.z));
    let outward = unit_or(Vec3::new(lean.x, extent.y, lean.y), Vec3::Y);
    Spot { position: Vec3::new(flat.x, height, flat.y), outward }
}

impl Bound<'_> {
    fn site_word(&self, sites: Sites, index: u32) -> Vec4 {
        let at = sites.first + index;
        if sites.are_noted { self.note_floats(at) } else { self.tables.cells[at as usize] }
    }

    fn on_mesh(&self, sites: Sites, pick: f32, along: Vec2) -> Spot {
        let (mut site, mut count) = (0, sites.count);
        while count > 1 {
            let middle = site + count / 2;
            if self.site_word(sites, 4 * middle - 4).w <= pick {
                site = middle;
            }
            count -= count / 2;
        }
        let [corner, u, v, outward] =
            [0, 1, 2, 3].map(|i| self.site_word(sites, 4 * site + i).truncate());
        let folded = if along.x + along.y > 1.0 { 1.0 - along } else { along };
        let position = if v == Vec3::ZERO {
            corner + u * along.x
        } else {
            corner + u * folded.x + v * folded.y
        };
        Spot { position, outward }
    }

    pub fn sample_shape(&self, shape: &Shape, sites: Sites, moment: Moment) -> Spot {
        let [a, b, c] = [CHANNEL_SHAPE_A, CHANNEL_SHAPE_B, CHANNEL_SHAPE_C]
            .map(|channel| random(moment.identity, channel));
        let turns = shape.arc_start + b * shape.arc;
        let extent = self.tables.vector_at_birth(&shape.extent, moment);
        let hollow = self.tables.at_birth(shape.hollow, moment).min(1.0);
        let empty = Vec3::new(hollow, hollow * hollow, (hollow * hollow) * hollow);
        let share = empty + (1.0 - empty) * c;
        match shape.kind {
            SHAPE_POINT => Spot { position: Vec3::ZERO, outward: tilted(a + a, b) },
            SHAPE_MESH | SHAPE_PIECES => {
                let in_turn =
                    (turn_of(moment.rank, sites.count) as f32 + 0.5) * (1.0 / sites.count as f32);
                let pick = if shape.kind == SHAPE_PIECES { in_turn } else { c };
                let spot = self.on_mesh(sites, pick, Vec2::new(a, b));
                let outward = if extent.x < 0.0 { -spot.outward } else { spot.outward };
                Spot { position: spot.position * extent.x, outward }
            }
            SHAPE_SPHERE => {
                let outward = tilted(a * shape.cap, turns);
                Spot { position: outward * (extent.x * cube_root(share.z)), outward }
            }
            SHAPE_BOX => {
                let surface = on_rounded_cube(moment.identity, shape.roundness) * extent;
                Spot { position: surface * cube_root(share.z), outward: unit_or(surface, Vec3::Y) }
            }
            SHAPE_LINE => {
                let (x, around) = (if a < 0.5 { -share.x } else { share.x }, circle(turns));
                Spot {
                    position: Vec3::X * (x * extent.x),
                    outward: Vec3::new(0.0, around.x, around.y),
                }
            }
            SHAPE_CONE => in_cone(extent, a, circle(turns) * share.y.sqrt()),
            _ => {
                let around = circle(turns);
                let across = around * share.y.sqrt();
                let position = Vec3::new(across.x, a + a - 1.0, across.y) * extent.xyx();
                Spot { position, outward: Vec3::new(around.x, 0.0, around.y) }
            }
        }
    }
}
