//! The twin of `probe.wgsl`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::math::{blend, inner, magnitude, outer, unit_or};
use super::store::Bound;
use crate::program::rows::*;

pub const FAR: f32 = 1e18;

pub struct Probe {
    pub distance: f32,
    pub normal: Vec3,
    pub stride: f32,
    pub slack: f32,
}

fn flat(distance: f32, normal: Vec3) -> Probe {
    Probe { distance, normal, stride: FAR, slack: 0.0 }
}

pub fn probe_solid(point: Vec3, extent: Vec3, radius: f32) -> Probe {
    let outside = point - point.clamp(-extent, extent);
    if outside != Vec3::ZERO {
        return flat(magnitude(outside) - radius, unit_or(outside, Vec3::Y));
    }
    let depths = point.abs() - extent;
    let depth = depths.max_element();
    let axis = [1, 0].into_iter().find(|&axis| depths[axis] == depth).unwrap_or(2);
    flat(depth - radius, Vec3::AXES[axis] * if point[axis] < 0.0 { -1.0 } else { 1.0 })
}

fn probe_wall(point: Vec3, extent: Vec3, face: u32) -> Probe {
    let axis = Vec3::AXES[face as usize % 3];
    let normal = if face >= 3 { -axis } else { axis };
    flat(inner(point, normal) + inner(extent, axis), normal)
}

impl Bound<'_> {
    fn probe_heights(&self, collider: &Collider, point: Vec3) -> Probe {
        let (normal, ground) = self.tables.ground_under(collider, point);
        let (height, radius) = (point.y - ground, collider.radius);
        let stride = (height * collider.caution).max(radius);
        Probe { distance: height * normal.y, normal, stride, slack: radius * 0.1 }
    }

    fn probe_distances(&self, collider: &Collider, point: Vec3) -> Probe {
        let Collider { size, extent, radius, first_cell, .. } = *collider;
        let last = (size - 1).as_vec3();
        let at = point * extent;
        let inside = at.clamp(Vec3::ZERO, last);
        let corner = inside.floor().min(last - 1.0);
        let (cell, t, layer) = (corner.as_uvec3(), inside - corner, size.x * size.y);
        let index = cell.z * layer + cell.y * size.x + cell.x;
        let [near, far] =
            [index, index + layer].map(|i| self.tables.sample_layer(first_cell, i, size.x, t.xy()));
        let value = blend(near, far, t.z);
        let normal = unit_or(value.yz().extend(far.x - near.x) * extent, Vec3::Y);

        let beyond = magnitude((at - inside) * (1.0 / extent));
        let distance = if at != inside { value.x.max(0.0) + beyond } else { value.x };
        Probe { distance, normal, stride: value.x.max(beyond).max(radius), slack: radius * 0.1 }
    }

    fn shown_at(&self, wanted: Vec2) -> Vec3 {
        let eye = &self.dispatch.eye;
        let pixel = wanted.clamp(Vec2::ZERO, eye.viewport - 1.0);
        let index = pixel.y as u32 * eye.viewport.x as u32 + pixel.x as u32;
        let depth = self.note_floats(eye.pixels + index / 4)[index as usize % 4];
        if depth == eye.far_depth {
            return Vec3::splat(FAR);
        }
        let z = (eye.depth_row.y - depth * eye.w_row.y)
            * (1.0 / (depth * eye.w_row.x - eye.depth_row.x));
        let w = eye.w_row.x * z + eye.w_row.y;
        (((pixel + 0.5) * w - eye.pixel_shift * z - eye.pixel_offset) * (1.0 / eye.pixel_scale))
            .extend(z)
    }

    fn tangent_at(&self, pixel: Vec2, here: Vec3, axis: Vec2) -> Vec3 {
        let (ahead, behind) =
            (self.shown_at(pixel + axis) - here, here - self.shown_at(pixel - axis));
        let is_ahead =
            (ahead.z.abs() < behind.z.abs() && ahead != Vec3::ZERO) || behind == Vec3::ZERO;
        let (tangent, level) = (if is_ahead { ahead } else { behind }, axis.extend(0.0));
        if tangent.z.abs() < 1e12 { unit_or(tangent, level) } else { level }
    }

    fn probe_depth(&self, point: Vec3, thickness: f32) -> Probe {
        let eye = &self.dispatch.eye;
        let nothing = Probe { stride: thickness, ..flat(FAR, Vec3::Y) };
        let w = eye.w_row.x * point.z + eye.w_row.y;
        let scaled = eye.pixel_scale * point.xy() + eye.pixel_shift * point.z + eye.pixel_offset;
        let pixel = (scaled * (1.0 / w)).floor();
        if !(w > 0.0 && pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(eye.viewport).all()) {
            return nothing;
        }
        let here = self.shown_at(pixel);
        if here.z == FAR {
            return nothing;
        }
        let across =
            outer(self.tangent_at(pixel, here, Vec2::X), self.tangent_at(pixel, here, Vec2::Y));
        let is_orthographic = eye.w_row.x == 0.0;
        let to_camera = if is_orthographic {
            Vec3::Z * (eye.depth_row.x * (0.5 - eye.far_depth))
        } else {
            -here
        };
        let normal =
            unit_or(if inner(across, to_camera) < 0.0 { -across } else { across }, Vec3::Y);
        let distance = inner(point - here, normal);
        if distance < -thickness {
            return nothing;
        }
        Probe { distance, normal, stride: thickness, slack: w * (1.0 / eye.pixel_scale.y.abs()) }
    }

    pub fn probe(&self, collider: &Collider, face: u32, point: Vec3) -> Probe {
        let Collider { extent, radius, .. } = *collider;
        match collider.kind {
            COLLIDER_HEIGHTS => self.probe_heights(collider, point),
            COLLIDER_DISTANCES => self.probe_distances(collider, point),
            COLLIDER_DEPTH => self.probe_depth(point, radius),
            COLLIDER_VIEW => {
                let edge = self.dispatch.eye.edges[face as usize];
                flat(inner(edge.truncate(), point) + edge.w, edge.truncate())
            }
            COLLIDER_PLANE => flat(point.y, Vec3::Y),
            COLLIDER_ROOM => probe_wall(point, extent, face),
            COLLIDER_HOLLOW => {
                let solid = probe_solid(point, extent, radius);
                Probe {
                    distance: -solid.distance,
                    normal: -solid.normal,
                    stride: radius,
                    slack: radius * 0.02,
                }
            }
            _ => probe_solid(point, extent, radius),
        }
    }
}
