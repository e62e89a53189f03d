//! The twin of `spawn/solids.wesl`.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::stretch::Stretch;
use crate::shared::*;

pub struct Candidate {
    pub position: Vec3,
    pub outward: Vec3,
    pub is_normal: bool,
    pub chance: f32,
    /// These two are `mesh_surface` in the shader.
    pub velocity: Vec3,
    pub color: Vec4,
}

impl Candidate {
    pub fn new(position: Vec3, outward: Vec3, chance: f32) -> Self {
        Self { position, outward, is_normal: false, chance, velocity: Vec3::ZERO, color: Vec4::ONE }
    }
}

pub struct Solid<'a> {
    pub shape: &'a Shape,
    pub extent: Vec3,
    pub hollow: f32,
    pub depth: f32,
    pub stretch: Stretch,
}

pub fn tilted(versine: f32, turns: f32) -> Vec3 {
    let around = circle(turns) * (versine * (2.0 - versine)).max(0.0).sqrt();
    Vec3::new(around.x, 1.0 - versine, around.y)
}

fn radial_share(hollow: f32, depth: f32, dimensions: f32) -> f32 {
    let empty = Vec3::new(hollow, hollow * hollow, (hollow * hollow) * hollow);
    let share = empty + (1.0 - empty) * depth;
    match dimensions {
        1.0 => share.x,
        3.0 => cube_root(share.z),
        _ => share.y.sqrt(),
    }
}

fn either_end(reach: Vec2, pick: f32) -> f32 {
    if pick * (reach.x + reach.y) >= reach.x { -reach.y } else { reach.x }
}

fn on_cube(identity: u32, pick: Vec2) -> Vec3 {
    let face = multiply_high(random_bits(identity, CHANNEL_SHAPE_FACE), 6);
    let on_face = pick + pick - 1.0;
    let p = Vec3::new(if face >= 3 { 1.0 } else { -1.0 }, on_face.x, on_face.y);
    [p, p.zxy(), p.yzx()][face as usize % 3]
}

fn rounding_at(point: Vec3, roundness: f32) -> f32 {
    (0..5).fold(1.0, |scale, _| {
        let beyond = (point.abs() * scale - (1.0 - roundness)).max(Vec3::ZERO);
        let slope = dot(normalize_or(beyond, Vec3::ONE), point.abs());
        scale - (magnitude(beyond) - roundness) * (1.0 / slope)
    })
}

fn level_in_cone(ends: Vec2, up: f32, power: f32) -> Vec2 {
    if power < 1.0 && ends.x != ends.y {
        return Vec2::new(ends.x + (ends.y - ends.x) * up, up);
    }
    if power < 2.0 && ends.x != ends.y {
        let squares = ends * ends;
        let radius = (squares.x + (squares.y - squares.x) * up).sqrt();
        let height = up * (ends.x + ends.y) * (1.0 / (radius + ends.x).max(1e-30));
        return Vec2::new(radius, height.min(1.0));
    }
    let cubes = (ends * ends) * ends;
    let radius = cube_root(cubes.x + (cubes.y - cubes.x) * up);
    let whole = (ends.y + ends.x) * ends.y + ends.x * ends.x;
    let below = (radius + ends.x) * radius + ends.x * ends.x;
    Vec2::new(radius, if below > 1e-30 { (up * whole * (1.0 / below)).min(1.0) } else { up })
}

impl Solid<'_> {
    fn is_surface(&self) -> bool {
        self.hollow == 1.0
    }

    fn on_arc(&self, pick: f32) -> Vec2 {
        let (shape, spans) = (self.shape, self.stretch.spans);
        if spans.x == spans.z {
            return circle(shape.arc_start + pick * shape.arc);
        }
        let short_by = [0.0, 0.5].map(|end| spans.z * 0.25 + (end - shape.arc));
        let reach = short_by.map(|turns| circle(turns.clamp(0.0, 0.25)).x);
        Vec2::new(spans.x, -spans.z) * either_end(reach.into(), pick)
    }

    pub fn in_sphere(&self, pick: Vec2) -> Candidate {
        let (shape, spans) = (self.shape, self.stretch.spans);
        let dimensions = spans.element_sum();
        let mut outward = tilted(pick.x * shape.cap, shape.arc_start + pick.y * shape.arc);
        if dimensions < 3.0 {
            let polar = if spans.y == 0.0 {
                circle(shape.cap_angle.min(0.25))
            } else if dimensions == 1.0 {
                Vec2::new(either_end(Vec2::new(1.0, (shape.cap - 1.0).max(0.0)), pick.x), 0.0)
            } else {
                circle(pick.x * shape.cap_angle)
            };
            let around = self.on_arc(pick.y) * polar.y;
            outward = Vec3::new(around.x, polar.x * spans.y, around.y);
        }
        let radius = self.extent.x * radial_share(self.hollow, self.depth, dimensions);
        if !self.is_surface() {
            return Candidate::new(outward * radius, outward, 1.0);
        }
        let chance = self.stretch.area_share(normalize_or(outward, Vec3::Y), Vec3::ONE);
        Candidate { is_normal: true, ..Candidate::new(outward * radius, outward, chance) }
    }

    pub fn in_box(&self, identity: u32, pick: Vec2) -> Candidate {
        let roundness = self.shape.roundness;
        let is_plain = self.hollow == 0.0 && roundness == 0.0;
        let spans = if is_plain { Vec3::ONE } else { self.stretch.spans };
        let mut point = on_cube(identity, pick) * spans;
        let (mut normal, mut chance) = (point.trunc(), 1.0);
        if normal == Vec3::ZERO {
            return Candidate::new(Vec3::ZERO, Vec3::Y, 0.0);
        }
        if roundness > 0.0 {
            let scale = rounding_at(point, roundness);
            chance = spans.map(|span| if span == 0.0 { 1.0 } else { scale }).element_product();
            point *= scale;
            let beyond = (point.abs() - (1.0 - roundness)).max(Vec3::ZERO);
            normal = normalize_or(beyond * point.map(sign), normal);
        }
        if self.is_surface() {
            chance *= self.stretch.area_share(normal, Vec3::ONE) * (1.0 / dot(point, normal));
        }
        let surface = point * self.extent;
        let share = radial_share(self.hollow, self.depth, spans.element_sum());
        Candidate::new(surface * share, normalize_or(surface, Vec3::Y), chance)
    }

    pub fn in_cylinder(&self, pick: Vec2) -> Candidate {
        let (around, dimensions) = (self.on_arc(pick.y), self.stretch.spans.xz().element_sum());
        let across = around * radial_share(self.hollow, self.depth, dimensions);
        let position = Vec3::new(across.x, pick.x + pick.x - 1.0, across.y) * self.extent.xyx();
        let outward = Vec3::new(around.x, 0.0, around.y);
        if !self.is_surface() || dimensions == 0.0 {
            return Candidate::new(position, outward, 1.0);
        }
        let chance = self.stretch.area_share(outward, Vec3::new(1.0, 0.0, 1.0));
        Candidate { is_normal: true, ..Candidate::new(position, outward, chance) }
    }

    pub fn in_cone(&self, pick: Vec2) -> Candidate {
        let (extent, spans) = (self.extent, self.stretch.spans);
        let widest = extent.x.max(extent.z).max(1e-20);
        let (mut radii, mut hollow) = (extent.zx(), self.hollow);
        if spans.y == 0.0 {
            hollow *= if radii.x == radii.y { 1.0 } else { radii.min_element() * (1.0 / widest) };
            radii = Vec2::splat(widest);
        }
        let power = spans.x + spans.z - f32::from(hollow == 1.0);
        let level = level_in_cone(radii * (1.0 / widest), pick.x, power);
        let around = self.on_arc(pick.y);
        let across = around * radial_share(hollow, self.depth, spans.x + spans.z);
        let (flat, lean) = (across * (level.x * widest), across * (extent.x - extent.z));
        let mut chance = 1.0;
        if hollow == 1.0 {
            let slope = radii.x - radii.y;
            let (height, scale) = if slope == 0.0 { (1.0, 1.0) } else { (extent.y, FRAC_1_SQRT_2) };
            let normal = Vec3::new(around.x * height, slope, around.y * height) * scale;
            chance = self.stretch.area_share(normal, Vec3::new(height, slope.abs(), height));
        }
        let outward = normalize_or(Vec3::new(lean.x, extent.y, lean.y), Vec3::Y);
        Candidate::new(Vec3::new(flat.x, level.y * extent.y, flat.y), outward, chance)
    }

    pub fn on_line(&self, pick: Vec2) -> Candidate {
        let (share, around) = (radial_share(self.hollow, self.depth, 1.0), circle(pick.y));
        let x = if pick.x < 0.5 { -share } else { share } * self.extent.x;
        Candidate::new(Vec3::new(x, 0.0, 0.0), Vec3::new(0.0, around.x, around.y), 1.0)
    }
}
