//! The twin of `draw/lighting.wesl`.

use glam::{FloatExt, Vec2, Vec3};

use super::corner::Corner;
use super::host::Host;
use super::pixel::Shading;
use super::surface::Surface;
use crate::reference::view::projection::plane_at;
use crate::shared::*;

impl Host<'_> {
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
    pub fn lit_color(&self, corner: &Corner, surface: &Surface) -> Vec3 {
        let albedo = surface.color.truncate();
        if let Some(grid) = &self.light_grid {
            let (mapped, light) =
                (grid.mapped_light(surface.place), self.host.environment.shadowed[0]);
            let shadowed = (mapped.w > 0.0)
                .then(|| mapped.w * self.host.shadow_visibility(light.maps, surface.point));
            return albedo * (mapped.truncate() + light.color * shadowed.unwrap_or(0.0));
        }
        let reflected = self.reflected_at(corner, surface, true);
        albedo * reflected.diffuse + reflected.specular
    }

    /// It visits every light, and so checks that the shaders cull none that counts.
    pub fn reflected_at(
        &self,
        corner: &Corner,
        surface: &Surface,
        can_read_shadows: bool,
    ) -> Reflected {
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
            let HostLight { position: mut light, reach, mut color, maps, cone } = *host_light;
            let mut falloff = 1.0;
            if reach > 0.0 {
                let metres = (light - point) / view.metre();
                let window = saturate(1.0 - (metres.length_squared() / (reach * reach)).powi(2));
                light = normalize_or(metres, normal);
                falloff = (window * saturate(plane_at(cone, light))).powi(2)
                    / (metres.length_squared() + 0.01);
            }
            let is_shadowed = maps != 0 && self.has(MaterialFlags::SHADOWS);
            if is_shadowed && can_read_shadows {
                falloff *= host.shadow_visibility(maps, point);
            }
            let share = if is_six_way { six_way_share(light) } else { saturate(normal.dot(light)) };
            let share = falloff * share.lerp(1.0, render.backlight);
            if is_shadowed && !can_read_shadows {
                (color, shadowed_share) = (Vec3::ZERO, shadowed_share + share);
            }
            diffuse += color * share;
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
