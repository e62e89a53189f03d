//! The twin of `sprite.wgsl`.

use glam::{Vec2, Vec3, Vec4};

use super::math::{inner, pack_pair, unpack_color};
use crate::program::records::{
    MASK_CIRCLE, MASK_SOFT, Material, PAGE_SIZE, shared_constants, shared_structs,
};
use crate::scene::lens::{FOG_LINEAR, FOG_SQUARED, Lens};
use crate::{Side, srgb};

shared_constants! {

    KEY_NOT_DRAWN = u32::MAX;
}

shared_structs! {
    struct PageHead {
        material: Material,
        role: u32,
        group: u32,
        first_card: u32,
    }

    struct Sprite {
        x: f32,
        y: f32,
        z: f32,
        radius: f32,
        red_green: u32,
        blue_alpha: u32,
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SpritePage {
    pub head: PageHead,
    pub sprites: [Sprite; PAGE_SIZE as usize],
}

impl Sprite {
    pub fn new(centre: Vec3, radius: f32, color: Vec4) -> Self {
        let (red_green, blue_alpha) = (pack_pair(color.x, color.y), pack_pair(color.z, color.w));
        Self { x: centre.x, y: centre.y, z: centre.z, radius, red_green, blue_alpha }
    }

    pub fn centre(&self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    pub fn color(&self) -> Vec4 {
        unpack_color(self.red_green, self.blue_alpha)
    }
}

pub fn depth_key(lens: &Lens, z: f32) -> u32 {
    let bits = (z * lens.forward).to_bits();
    if bits > 0x8000_0000 { bits } else { 0x7fff_ffff - (bits & 0x7fff_ffff) }
}

pub fn key_in(lens: &Lens, group: u32, z: f32) -> u32 {
    ((group << (31 - lens.group_bits)) << 1 | depth_key(lens, z) >> lens.group_bits)
        .min(KEY_NOT_DRAWN - 1)
}

pub struct Footprint {
    pub centre: Vec2,
    pub radius: Vec2,
    pub inverse_w: f32,
}

pub fn project(lens: &Lens, centre: Vec3, radius: f32) -> Footprint {
    let inverse_w = 1.0 / (lens.w_row.x * centre.z + lens.w_row.y);
    let scaled =
        lens.pixel_scale * centre.truncate() + lens.pixel_shift * centre.z + lens.pixel_offset;
    let radius = lens.pixel_scale.abs() * (radius * inverse_w);
    Footprint { centre: scaled * inverse_w, radius, inverse_w }
}

pub fn snap(lens: &Lens, edge: Vec2) -> Vec2 {
    ((edge * 128.0).floor().clamp(Vec2::ZERO, lens.viewport * 128.0 - 1.0) + 0.5) * 0.0078125
}

pub fn plane_at(plane: Vec4, point: Vec3) -> f32 {
    inner(plane.truncate(), point) + plane.w
}

pub fn mask_at(mask: u32, place: Vec2, radius: f32) -> f32 {
    let squared = place.x * place.x + place.y * place.y;
    match mask {
        MASK_SOFT => (1.0 - squared).max(0.0).powi(2),
        MASK_CIRCLE => ((1.0 - squared.sqrt()) * radius + 0.5).clamp(0.0, 1.0),
        _ => 1.0,
    }
}

pub fn is_on(side: Side, distance: f32) -> bool {
    match side {
        Side::Both => true,
        Side::Far => distance < 0.0,
        Side::Near => distance >= 0.0,
    }
}

pub fn clarity_at(lens: &Lens, point: Vec3) -> f32 {
    let thickness =
        (lens.distance_to(point) / lens.metre() - lens.fog_start).max(0.0) * lens.fog_density;
    match lens.fog {
        FOG_LINEAR => (1.0 - thickness).max(0.0),
        FOG_SQUARED => (-thickness * thickness).exp(),
        _ => (-thickness).exp(),
    }
}

pub fn encode_srgb(linear: Vec3) -> Vec3 {
    linear.map(|channel| srgb::encode(channel.into()) as f32)
}
