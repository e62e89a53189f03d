//! The twin of `update/collision/probe.wesl`.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::reference::update::job::Bindings;
use crate::shared::*;

pub const FAR: f32 = 1e18;

pub struct Probe {
    pub distance: f32,
    pub normal: Vec3,
    pub stride: f32,
    pub slack: f32,
}

fn convex_probe(distance: f32, normal: Vec3) -> Probe {
    Probe { distance, normal, stride: FAR, slack: 0.0 }
}

pub fn probe_solid(point: Vec3, extent: Vec3, radius: f32) -> Probe {
    let outside = point - point.clamp(-extent, extent);
    if outside != Vec3::ZERO {
        return convex_probe(magnitude(outside) - radius, normalize_or(outside, Vec3::Y));
    }
    let depths = point.abs() - extent;
    let depth = depths.max_element();
    let axis = [1, 0].into_iter().find(|&axis| depths[axis] == depth).unwrap_or(2);
    convex_probe(depth - radius, Vec3::AXES[axis] * if point[axis] < 0.0 { -1.0 } else { 1.0 })
}

fn probe_wall(point: Vec3, extent: Vec3, face: u32) -> Probe {
    let axis = Vec3::AXES[face as usize % 3];
    let normal = if face >= 3 { -axis } else { axis };
    convex_probe(dot(point, normal) + dot(extent, axis), normal)
}

impl Bindings<'_> {
    fn probe_heights(&self, collider: &Collider, point: Vec3) -> Probe {
        let (normal, ground) = self.tables.ground_under(collider, point);
        let (height, radius) = (point.y - ground, collider.radius);
        let stride = (height * collider.safe_share).max(radius);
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
        let value = mix(near, far, t.z);
        let normal = normalize_or(value.yz().extend(far.x - near.x) * extent, Vec3::Y);

        let beyond = magnitude((at - inside) * (1.0 / extent));
        let distance = if at != inside { value.x.max(0.0) + beyond } else { value.x };
        Probe { distance, normal, stride: value.x.max(beyond).max(radius), slack: radius * 0.1 }
    }

    fn visible_point(&self, wanted: Vec2) -> Vec3 {
        let camera = &self.dispatch.camera;
        let CollisionCamera { depth_row, w_row, .. } = *camera;
        let pixel = wanted.clamp(Vec2::ZERO, camera.viewport - 1.0);
        let index = pixel.y as u32 * camera.viewport.x as u32 + pixel.x as u32;
        let depth = self.read::<[f32; 4]>(camera.pixels + index / 4)[index as usize % 4];
        if depth == camera.far_depth {
            return Vec3::splat(FAR);
        }
        let z = (depth_row.y - depth * w_row.y) * (1.0 / (depth * w_row.x - depth_row.x));
        let w = w_row.x * z + w_row.y;
        let scaled = (pixel + 0.5) * w - camera.pixel_shift * z - camera.pixel_offset;
        (scaled * (1.0 / camera.pixel_scale)).extend(z)
    }

    fn tangent_at(&self, pixel: Vec2, here: Vec3, axis: Vec2) -> Vec3 {
        let ahead = self.visible_point(pixel + axis) - here;
        let behind = here - self.visible_point(pixel - axis);
        let is_flatter = ahead.z.abs() < behind.z.abs() && ahead != Vec3::ZERO;
        let is_ahead = is_flatter || behind == Vec3::ZERO;
        let (tangent, level) = (if is_ahead { ahead } else { behind }, axis.extend(0.0));
        if tangent.z.abs() < 1e12 { normalize_or(tangent, level) } else { level }
    }

    fn probe_depth(&self, point: Vec3, thickness: f32) -> Probe {
        let camera = &self.dispatch.camera;
        let nothing = Probe { stride: thickness, ..convex_probe(FAR, Vec3::Y) };
        let w = camera.w_row.x * point.z + camera.w_row.y;
        let scaled =
            camera.pixel_scale * point.xy() + camera.pixel_shift * point.z + camera.pixel_offset;
        let pixel = (scaled * (1.0 / w)).floor();
        if !(w > 0.0 && pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(camera.viewport).all()) {
            return nothing;
        }
        let here = self.visible_point(pixel);
        if here.z == FAR {
            return nothing;
        }
        let [along_x, along_y] = Vec2::AXES.map(|axis| self.tangent_at(pixel, here, axis));
        let across = cross(along_x, along_y);
        let orthographic = Vec3::Z * (camera.depth_row.x * (0.5 - camera.far_depth));
        let to_camera = if camera.w_row.x == 0.0 { orthographic } else { -here };
        let facing = if dot(across, to_camera) < 0.0 { -across } else { across };
        let normal = normalize_or(facing, Vec3::Y);
        let distance = dot(point - here, normal);
        if distance < -thickness {
            return nothing;
        }
        Probe { distance, normal, stride: thickness, slack: w * (1.0 / camera.pixel_scale.y.abs()) }
    }

    pub fn probe(&self, collider: &Collider, face: u32, point: Vec3) -> Probe {
        let Collider { extent, radius, .. } = *collider;
        match collider.kind {
            COLLIDER_HEIGHTS => self.probe_heights(collider, point),
            COLLIDER_DISTANCES => self.probe_distances(collider, point),
            COLLIDER_DEPTH => self.probe_depth(point, radius),
            COLLIDER_VIEW => {
                let edge = self.dispatch.camera.edges[face as usize];
                convex_probe(dot(edge.truncate(), point) + edge.w, edge.truncate())
            }
            COLLIDER_PLANE => convex_probe(point.y, Vec3::Y),
            COLLIDER_ROOM => probe_wall(point, extent, face),
            COLLIDER_HOLLOW => {
                let Probe { distance, normal, .. } = probe_solid(point, extent, radius);
                Probe { distance: -distance, normal: -normal, stride: radius, slack: radius * 0.02 }
            }
            _ => probe_solid(point, extent, radius),
        }
    }
}
