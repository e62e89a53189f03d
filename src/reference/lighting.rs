//! The twin of `lighting.wgsl`.

use glam::{FloatExt, Vec2, Vec3};

use super::host::Host;
use super::math::{saturate, transform_vector, unit_or};
use super::pixel::Painter;
use super::sprite::plane_at;
use crate::program::look::{LOOK_GLOSSY, LOOK_SHADOWED};

impl Host<'_> {
    fn unshadowed(&self, map: &[f32], point: Vec3) -> f32 {
        let (size, slope) = (self.environment.shadow_size, self.environment.shadow_slope);
        let [x, y, depth, w] = self.environment.to_shadow.map(|row| plane_at(row, point));
        let (at, depth) = (Vec2::new(x, y) / w.max(1e-12), saturate(depth / w.max(1e-12)));
        if w <= 0.0 || at.abs().max_element() >= 1e6 {
            return 1.0;
        }
        let passed = |tap: u8| {
            let texel = (at - 2.0).floor() + Vec2::new((tap % 5).into(), (tap / 5).into());
            let weight = (2.5 - (texel + 0.5 - at).abs()).map(saturate).element_product();
            if texel != texel.clamp(Vec2::ZERO, size - 1.0) {
                return weight;
            }
            let nearest = map[texel.y as usize * size.x as usize + texel.x as usize];
            saturate((nearest - depth) * slope + 2.0) * weight
        };
        (0..25).map(passed).sum::<f32>() / 16.0
    }

    fn ambient_on(&self, normal: Vec3, backlight: f32) -> Vec3 {
        let world = unit_or(transform_vector(&self.environment.to_world, normal), Vec3::Y);
        let from_side = |side: usize| {
            let towards = (world[side / 2] * [1.0, -1.0][side % 2]).max(0.0);
            self.environment.ambient[side].truncate()
                * (towards * towards).lerp(1.0 / 6.0, backlight)
        };
        (0..6).map(from_side).sum()
    }
}

fn highlight(normal: Vec3, light: Vec3, eye: Vec3, head_on: Vec3, roughness: f32) -> Vec3 {
    let halfway = unit_or(light + eye, normal);
    let cosines = Vec2::new(normal.dot(light), normal.dot(eye)).map(saturate);
    let alpha = (roughness * roughness).max(0.01);
    let spread = alpha / (alpha * alpha).lerp(1.0, normal.cross(halfway).length_squared());
    let unmasked = cosines.lerp(Vec2::ONE, 0.5 * alpha).element_product();
    let fresnel = head_on.lerp(Vec3::ONE, (1.0 - saturate(halfway.dot(eye))).powi(5));
    fresnel * (spread * spread * cosines.x * 0.25 / unmasked)
}

impl Painter<'_> {
    pub fn lit_color(&self, point: Vec3, normal: Vec3, albedo: Vec3) -> Vec3 {
        let Self { host, look, lens, .. } = *self;
        let map = host.shadow_map.filter(|_| self.shows(LOOK_SHADOWED));
        let shadow = map.map_or(1.0, |map| host.unshadowed(map, point));
        let (mut scattered, mut mirrored) = (Vec3::ZERO, Vec3::ZERO);
        for lamp in host.environment.lamps() {
            let mut light = lamp.position;
            let mut color = lamp.color * if lamp.is_shadowed != 0 { shadow } else { 1.0 };
            if lamp.reach > 0.0 {
                let metres = (lamp.position - point) / lens.metre();
                let window =
                    saturate(1.0 - (metres.length_squared() / (lamp.reach * lamp.reach)).powi(2));
                light = unit_or(metres, normal);
                color *= window * window / (metres.length_squared() + 0.01);
            }
            scattered += color * saturate(normal.dot(light)).lerp(1.0, look.backlight);
            if self.shows(LOOK_GLOSSY) {
                let head_on = Vec3::splat(0.04).lerp(albedo, look.metallic);
                mirrored += color
                    * highlight(normal, light, lens.towards_eye(point), head_on, look.roughness);
            }
        }
        albedo * host.ambient_on(normal, look.backlight) * look.ambient
            + (albedo * scattered * (1.0 - look.metallic) + mirrored) * look.diffuse
    }
}
