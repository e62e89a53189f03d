//! The twin of `draw/pixel.wesl`.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::corner::Corner;
use super::host::Host;
use super::light_map::LightGrid;
use super::surface::Surface;
use crate::compile::Tables;
use crate::compile::sheet::Sheet;
use crate::reference::view::projection::{encode_srgb, fog_visibility};
use crate::shared::*;

/// What the vertex and fragment shaders have at hand for one primitive.
pub struct Shading<'a> {
    pub tables: &'a Tables,
    pub view: &'a ViewUniforms,
    pub host: Host<'a>,
    pub head: PageHead,
    pub primitive: &'a Primitive,
    pub render: &'a RenderParams,
    /// The primitive's `material_values`, and which of its faces is drawn if not all are.
    pub values: &'a [Vec4],
    pub face: Option<u32>,
    pub is_halved: bool,
    pub light_grid: Option<LightGrid>,
    /// It is set when rounding decides between two quite different colours for a pixel.
    pub is_ambiguous: Cell<bool>,
    pub sampler_error: Cell<Vec2>,
}

impl Shading<'_> {
    pub fn has(&self, flags: MaterialFlags) -> bool {
        self.head.material.flags.intersects(flags)
    }

    pub fn sheet(&self, index: u32) -> Option<&Sheet> {
        self.tables.sheets[self.primitive.row as usize][index as usize]
            .as_ref()
            .map(|asset| &asset.sheet)
    }

    pub fn ignores_depth(&self) -> bool {
        self.has(MaterialFlags::ON_TOP | MaterialFlags::DECAL)
    }

    pub fn mark_ambiguous_if(&self, is_close: bool) {
        self.is_ambiguous.set(self.is_ambiguous.get() || is_close);
    }

    fn refracted(&self, corner: &Corner, surface: &Surface, opacity: f32) -> Vec3 {
        let (view, point) = (self.view, surface.point);
        let lean = if self.head.role == ROLE_MESH {
            self.normal_at(corner, surface)
        } else {
            self.local_normal_at(corner, surface).0
        };
        let shift = lean * (self.render.refraction * view.metre() * opacity);
        let pixel =
            surface.pixel - view.pixel_scale * shift.truncate() / view.w_at(point).max(1e-12);
        let z = if self.has(MaterialFlags::ON_TOP) { -1e12 * view.forward } else { point.z };
        self.host.color_behind(pixel, surface.pixel, z)
    }

    pub fn opacity_of(&self, surface: &Surface, is_halved: bool) -> f32 {
        let opacity = surface.color.w * surface.coverage;
        if !is_halved && !self.has(MaterialFlags::SOFT_EDGES) {
            return opacity;
        }
        let pixel = if is_halved { (0.5 * surface.pixel).floor() * 2.0 } else { surface.pixel };
        let fading = (self.render.softness * self.view.metre()).max(1e-20);
        opacity * saturate(self.host.clearance(pixel, surface.point).min(fading) / fading)
    }

    /// Returns a pixel's premultiplied colour.
    pub fn shade(&self, corner: &Corner, is_halved: bool) -> Vec4 {
        let (corner, glow) = &self.ribbon_pixel(corner);
        let (view, blend, surface) = (self.view, self.head.material.blend, self.surface_at(corner));
        let mut opacity = self.opacity_of(&surface, is_halved);
        if opacity == 0.0 {
            return Vec4::ZERO;
        }

        let albedo = surface.color.xyz();
        let mut color = albedo;
        if self.has(MaterialFlags::LIGHTING) {
            color = self.lit_color(corner, &surface);
        }
        color = (color + albedo * (glow.y * surface.emission) + surface.emitted)
            .min(Vec3::splat(65504.0));

        let covers = if blend == BLEND_ADDITIVE { 0.0 } else { 1.0 - glow.x };
        let (mut adds, mut tinted) = (1.0 - covers, color);
        if self.has(MaterialFlags::FOG) && view.fog != FOG_NONE {
            let visibility = fog_visibility(view, surface.point);
            if blend >= BLEND_MULTIPLY || self.has(MaterialFlags::REFRACTION) {
                opacity *= visibility;
            } else {
                (adds, tinted) = (adds * visibility, view.fog_color.lerp(color, visibility));
            }
        }
        if view.encodes_srgb != 0 {
            (color, tinted) = (encode_srgb(color), encode_srgb(tinted));
        }
        color = tinted * covers + color * adds;
        if self.has(MaterialFlags::REFRACTION) {
            color *= self.refracted(corner, &surface, opacity);
        }
        color.extend(covers) * opacity
    }

    pub fn shadow_opacity(&self, corner: &Corner) -> f32 {
        let surface = self.surface_at(&self.ribbon_pixel(corner).0);
        surface.color.w * surface.coverage
    }

    pub fn casts_shadow(&self, corner: &Corner) -> bool {
        let surface = self.surface_at(&self.ribbon_pixel(corner).0);
        let at = surface.pixel.as_uvec2() & (self.view.shadow_dither - 1);
        let crossed = at.x ^ at.y;
        let rank = (crossed & 1) * 8 + (at.y & 1) * 4 + (crossed & 2) + (at.y >> 1 & 1);
        surface.color.w * surface.coverage
            > (rank as f32 / 16.0 + random(self.primitive.identity, CHANNEL_DITHER)).fract()
    }
}
