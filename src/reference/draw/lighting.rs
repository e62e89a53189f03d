//! The twin of `draw/lighting.wesl`.

use glam::{FloatExt, Vec2, Vec3};

use super::corner::Corner;
use super::host::Host;
use super::pixel::Shading;
use super::surface::Surface;
use crate::reference::view::projection::plane_at;
use crate::shared::*;

impl Host<'_> {
    pub fn shadow_visibility(&self, map: &[f32], point: Vec3) -> f32 {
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
        let world = normalize_or(transform_vector(&self.environment.to_world, normal), Vec3::Y);
        let from_side = |side: usize| {
            let towards = (world[side / 2] * [1.0, -1.0][side % 2]).max(0.0);
            let weight = (towards * towards).lerp(1.0 / 6.0, backlight);
            self.environment.ambient[side].truncate() * weight
        };
        (0..6).map(from_side).sum()
    }
}

fn ggx_specular(normal: Vec3, light: Vec3, to_camera: Vec3, f0: Vec3, roughness: f32) -> Vec3 {
    let halfway = normalize_or(light + to_camera, normal);
    let cosines = Vec2::new(normal.dot(light), normal.dot(to_camera)).map(saturate);
    let alpha = (roughness * roughness).max(0.01);
    let spread = alpha / (alpha * alpha).lerp(1.0, normal.cross(halfway).length_squared());
    let unmasked = cosines.lerp(Vec2::ONE, 0.5 * alpha).element_product();
    let fresnel = f0.lerp(Vec3::ONE, (1.0 - saturate(halfway.dot(to_camera))).powi(5));
    fresnel * (spread * spread * cosines.x * 0.25 / unmasked)
}

pub struct Reflected {
    pub diffuse: Vec3,
    specular: Vec3,
    pub shadowed_share: f32,
}

impl Shading<'_> {
    pub fn shadow_map(&self) -> Option<&[f32]> {
        self.host.shadow_map.filter(|_| self.has(MaterialFlags::SHADOWS))
    }

    pub fn lit_color(&self, corner: &Corner, surface: &Surface) -> Vec3 {
        let (albedo, environment) = (surface.color.truncate(), self.host.environment);
        let is_in_grid = self.light_grid.is_some() && environment.is_shadow_finished != 0;
        let shadow = self
            .shadow_map()
            .filter(|_| !is_in_grid)
            .map(|map| self.host.shadow_visibility(map, surface.point));
        if let Some(grid) = &self.light_grid {
            let mapped = grid.mapped_light(surface.place);
            return albedo
                * (mapped.truncate()
                    + environment.shadowed_color * (mapped.w * shadow.unwrap_or(0.0)));
        }
        let reflected = self.reflected_at(corner, surface, shadow.unwrap_or(1.0));
        albedo * reflected.diffuse + reflected.specular
    }

    /// It visits every light, and so checks that the shaders cull none that counts.
    pub fn reflected_at(&self, corner: &Corner, surface: &Surface, shadow: f32) -> Reflected {
        let Self { host, render, view, .. } = *self;
        let (point, normal, albedo) =
            (surface.point, self.normal_at(corner, surface), surface.color.truncate());
        let (mut diffuse, mut specular, mut shadowed_share) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        let is_six_way = self.has(MaterialFlags::SIX_WAY);
        let axes =
            [normalize_or(corner.right, Vec3::ZERO), normalize_or(corner.up, Vec3::ZERO), -normal];
        let six_way_share = |light: Vec3| {
            let own = Vec3::from(axes.map(|axis| axis.dot(light)));
            (own * own).dot(Vec3::select(
                own.cmpgt(Vec3::ZERO),
                surface.six_way[0],
                surface.six_way[1],
            ))
        };
        let from_side = |side: Vec3| {
            host.ambient_on(side, 0.0) * six_way_share(side).lerp(1.0, render.backlight)
        };
        let ambient = match is_six_way {
            true => axes.iter().map(|&axis| from_side(axis) + from_side(-axis)).sum::<Vec3>() / 6.0,
            false => host.ambient_on(normal, render.backlight),
        };
        for host_light in host.environment.lights() {
            let HostLight { position: mut light, reach, mut color, is_shadowed } = *host_light;
            color *= if is_shadowed != 0 { shadow } else { 1.0 };
            let mut falloff = 1.0;
            if reach > 0.0 {
                let metres = (light - point) / view.metre();
                let window = saturate(1.0 - (metres.length_squared() / (reach * reach)).powi(2));
                light = normalize_or(metres, normal);
                falloff = window * window / (metres.length_squared() + 0.01);
            }
            let share = if is_six_way { six_way_share(light) } else { saturate(normal.dot(light)) };
            let share = falloff * share.lerp(1.0, render.backlight);
            diffuse += color * share;
            shadowed_share += share * is_shadowed as f32;
            if self.has(MaterialFlags::GLOSS) {
                let f0 = Vec3::splat(0.04).lerp(albedo, render.metallic);
                let to_camera = view.towards_camera(point);
                specular +=
                    color * falloff * ggx_specular(normal, light, to_camera, f0, render.roughness);
            }
        }
        Reflected {
            diffuse: ambient * render.ambient
                + diffuse * ((1.0 - render.metallic) * render.diffuse),
            specular: specular * render.diffuse,
            shadowed_share: shadowed_share * render.diffuse,
        }
    }
}
