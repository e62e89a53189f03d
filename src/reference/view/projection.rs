//! The twin of `view/projection.wesl`.

use glam::{Vec2, Vec3, Vec4};

use crate::Side;
use crate::assets::srgb;
use crate::shared::*;

impl Sprite {
    pub fn new(centre: Vec3, radius: f32, color: Vec4) -> Self {
        let (red_green, blue_alpha) = (pack_pair(color.x, color.y), pack_pair(color.z, color.w));
        Self { x: centre.x, y: centre.y, z: centre.z, radius, red_green, blue_alpha }
    }

    pub fn centre(&self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    pub fn color(&self) -> Vec4 {
        unpack_color([self.red_green, self.blue_alpha].into())
    }
}

pub fn depth_key(view: &ViewUniforms, z: f32) -> u32 {
    let bits = (z * view.forward).to_bits();
    if bits > 0x8000_0000 { bits } else { 0x7fff_ffff - (bits & 0x7fff_ffff) }
}

pub fn sort_key(view: &ViewUniforms, group: u32, z: f32) -> u32 {
    let group = (group << (31 - view.group_bits)) << 1;
    (group | depth_key(view, z) >> view.group_bits).min(KEY_NOT_DRAWN - 1)
}

pub struct Footprint {
    pub centre: Vec2,
    pub radius: Vec2,
    pub inverse_w: f32,
}

impl Footprint {
    pub fn corners(&self) -> [Vec2; 2] {
        [self.centre - self.radius, self.centre + self.radius]
    }
}

pub fn project(view: &ViewUniforms, centre: Vec3, radius: f32) -> Footprint {
    let inverse_w = 1.0 / view.w_at(centre);
    let radius = view.pixel_scale.abs() * (radius * inverse_w);
    Footprint { centre: view.scaled_pixel(centre) * inverse_w, radius, inverse_w }
}

pub fn plane_at(plane: Vec4, point: Vec3) -> f32 {
    dot(plane.truncate(), point) + plane.w
}

pub fn is_on_side(side: Side, distance: f32) -> bool {
    match side {
        Side::Both => true,
        Side::Far => distance < 0.0,
        Side::Near => distance >= 0.0,
    }
}

pub fn fog_visibility(view: &ViewUniforms, point: Vec3) -> f32 {
    let metres = view.distance_to(point) / view.metre();
    let thickness = (metres - view.fog_start).max(0.0) * view.fog_density;
    match view.fog {
        FOG_LINEAR => (1.0 - thickness).max(0.0),
        FOG_SQUARED => (-thickness * thickness).exp(),
        _ => (-thickness).exp(),
    }
}

pub fn encode_srgb(linear: Vec3) -> Vec3 {
    linear.map(|channel| srgb::encode(channel.into()) as f32)
}
