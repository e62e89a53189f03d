//! The twin of `spawn/shape.wesl`.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::reference::common::value::{Moment, round_robin};
use crate::reference::update::job::Bindings;
use crate::shared::*;

pub struct ShapeSample {
    pub position: Vec3,
    pub outward: Vec3,
}

#[derive(Clone, Copy, Default)]
pub struct Sites {
    pub first: u32,
    pub count: u32,
    pub are_from_host: bool,
}

pub fn tilted(versine: f32, turns: f32) -> Vec3 {
    let around = circle(turns) * (versine * (2.0 - versine)).max(0.0).sqrt();
    Vec3::new(around.x, 1.0 - versine, around.y)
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
        let slope = dot3(normalize_or(beyond, Vec3::ONE), point.abs());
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

fn in_cone(extent: Vec3, up: f32, across: Vec2) -> ShapeSample {
    let widest = extent.x.max(extent.z).max(1e-20);
    let ends = extent.zx() * (1.0 / widest);
    let cubes = (ends * ends) * ends;
    let radius = cube_root(cubes.x + (cubes.y - cubes.x) * up);
    let whole = (ends.y + ends.x) * ends.y + ends.x * ends.x;
    let below = (radius + ends.x) * radius + ends.x * ends.x;
    let height = if below > 1e-30 { (up * whole * (1.0 / below)).min(1.0) } else { up } * extent.y;
    let (flat, lean) = (across * (radius * widest), across * (extent.x - extent.z));
    let outward = normalize_or(Vec3::new(lean.x, extent.y, lean.y), Vec3::Y);
    ShapeSample { position: Vec3::new(flat.x, height, flat.y), outward }
}

impl Bindings<'_> {
    fn site_at(&self, sites: Sites, index: u32) -> Site {
        let at = sites.first + index * word_count::<Site>();
        if sites.are_from_host { self.read(at) } else { load_record(&self.tables.grid_data, at) }
    }

    fn on_mesh(&self, sites: Sites, pick: f32, along: Vec2) -> ShapeSample {
        let (mut site, mut count) = (0, sites.count);
        while count > 1 {
            let middle = site + count / 2;
            if self.site_at(sites, middle - 1).cumulative_share <= pick {
                site = middle;
            }
            count -= count / 2;
        }
        let Site { corner, u, v, outward, .. } = self.site_at(sites, site);
        let [u, v, outward] = [u, v, outward].map(Vec4::truncate);
        let folded = if along.x + along.y > 1.0 { 1.0 - along } else { along };
        let position = corner + u * folded.x + v * folded.y;
        let on_line = corner + u * along.x;
        ShapeSample { position: if v == Vec3::ZERO { on_line } else { position }, outward }
    }

    pub fn sample_shape(&self, shape: &Shape, sites: Sites, moment: Moment) -> ShapeSample {
        let [a, b, c] = [CHANNEL_SHAPE_A, CHANNEL_SHAPE_B, CHANNEL_SHAPE_C]
            .map(|channel| random(moment.identity, channel));
        let turns = shape.arc_start + b * shape.arc;
        let extent = self.tables.vector_at_birth(&shape.extent, moment);
        let hollow = self.tables.at_birth(shape.hollow, moment).min(1.0);
        let empty = Vec3::new(hollow, hollow * hollow, (hollow * hollow) * hollow);
        let share = empty + (1.0 - empty) * c;
        let around = circle(turns);
        let across = around * share.y.sqrt();
        let (position, outward) = match shape.kind {
            SHAPE_POINT => (Vec3::ZERO, tilted(a + a, b)),
            SHAPE_MESH | SHAPE_PIECES => {
                let piece = round_robin(moment.rank, sites.count);
                let in_turn = (piece as f32 + 0.5) * (1.0 / sites.count as f32);
                let pick = if shape.kind == SHAPE_PIECES { in_turn } else { c };
                let ShapeSample { position, outward } = self.on_mesh(sites, pick, Vec2::new(a, b));
                (position * extent.x, if extent.x < 0.0 { -outward } else { outward })
            }
            SHAPE_SPHERE => {
                let outward = tilted(a * shape.cap, turns);
                (outward * (extent.x * cube_root(share.z)), outward)
            }
            SHAPE_BOX => {
                let surface = on_rounded_cube(moment.identity, shape.roundness) * extent;
                (surface * cube_root(share.z), normalize_or(surface, Vec3::Y))
            }
            SHAPE_LINE => {
                let x = if a < 0.5 { -share.x } else { share.x };
                (Vec3::X * (x * extent.x), Vec3::new(0.0, around.x, around.y))
            }
            SHAPE_CONE => return in_cone(extent, a, across),
            _ => {
                let position = Vec3::new(across.x, a + a - 1.0, across.y) * extent.xyx();
                (position, Vec3::new(around.x, 0.0, around.y))
            }
        };
        ShapeSample { position, outward }
    }
}
