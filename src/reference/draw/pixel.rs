//! The twin of `draw/pixel.wesl`.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::corner::Corner;
use super::host::Host;
use super::texture::{Tiling, unpremultiply};
use crate::compile::Tables;
use crate::compile::sheet::Sheet;
use crate::effect::CustomPixel;
use crate::reference::view::projection::{encode_srgb, fog_visibility, is_on_side, plane_at};
use crate::shared::*;

/// What the vertex and fragment shaders have at hand for one primitive.
pub struct Shading<'a> {
    pub tables: &'a Tables,
    pub view: &'a ViewUniforms,
    pub host: Host<'a>,
    pub head: PageHead,
    pub primitive: &'a Primitive,
    pub render: &'a RenderParams,
    pub texture: Option<&'a Sheet>,
    pub normals: Option<&'a Sheet>,
    pub is_halved: bool,
    /// It is set when rounding decides between two quite different colours for a pixel.
    pub is_ambiguous: Cell<bool>,
}

#[derive(Clone, Copy)]
struct Surface {
    color: Vec4,
    coverage: f32,
    point: Vec3,
    pixel: Vec2,
    place: Vec2,
    uv: Vec2,
    tiling: Tiling,
}

impl Shading<'_> {
    pub fn has(&self, flags: MaterialFlags) -> bool {
        self.head.material.flags.intersects(flags)
    }

    pub fn ignores_depth(&self) -> bool {
        self.has(MaterialFlags::ON_TOP | MaterialFlags::DECAL)
    }

    pub fn mark_ambiguous_if(&self, is_close: bool) {
        self.is_ambiguous.set(self.is_ambiguous.get() || is_close);
    }

    fn clipped(&self, source: f32, alpha: f32) -> f32 {
        let RenderParams { clip_scale, clip_min, clip_width, .. } = self.render;
        let [scale, least, width] =
            [clip_scale, clip_min, clip_width].map(|line| line.x * alpha + line.y);
        let width = width.min(1.0 - least).max(1e-4);
        // A sampler's weights have eight bits.
        let is_on_edge = (least - 0.005..least + width + 0.005).contains(&source);
        self.mark_ambiguous_if(width < 0.25 && is_on_edge);
        saturate((source - least) / width) * scale
    }

    fn wrap_uv(&self, uv: Vec2, pixels: Vec2) -> Vec2 {
        let is_on_seam = ((uv - uv.round()).abs() * pixels).cmplt(Vec2::splat(0.02));
        match self.head.role {
            ROLE_RIBBON if self.has(MaterialFlags::MIRRORED_TEXTURE) => {
                self.mark_ambiguous_if(is_on_seam.test(0) && self.has(MaterialFlags::NORMAL_MAP));
                uv.with_x(1.0 - (1.0 - uv.x.rem_euclid(2.0)).abs())
            }
            ROLE_RIBBON => {
                let textures = MaterialFlags::TEXTURE | MaterialFlags::NORMAL_MAP;
                let reads_uv = self.has(textures | MaterialFlags::CUSTOM_FRAGMENT);
                self.mark_ambiguous_if(is_on_seam.test(0) && reads_uv);
                uv.with_x(uv.x.rem_euclid(1.0))
            }
            ROLE_MESH => {
                self.mark_ambiguous_if(is_on_seam.any() && (uv - 0.5).abs().max_element() > 0.5);
                uv.map(|x| if (x - 0.5).abs() > 0.501 { x.rem_euclid(1.0) } else { x })
            }
            _ => uv,
        }
    }

    fn surface_at(&self, corner: &Corner) -> Surface {
        let (view, primitive) = (self.view, self.primitive);
        let Corner { mut offset, half, mut reach, mut along, clip, .. } = *corner;
        let (mut point, mut coverage) = (corner.in_view, corner.fade);
        let (pixel, mut rate) = (clip.xy() / clip.w, self.density() / clip.w);
        if self.has(MaterialFlags::DECAL) {
            point = self.host.scene_point(pixel);
            let within = |axis| (point - corner.in_view).dot(axis);
            offset = Vec2::new(within(corner.right), within(corner.up)).map(|x| x.clamp(-2.0, 2.0));
            rate = primitive.density / view.w_at(point).max(1e-12);
            (reach, along) = (Vec2::ONE, 0.5 + 0.5 * offset.x);
            let has_depth = f32::from(self.host.depth.is_some());
            coverage *= saturate(4.0 - 4.0 * within(corner.normal).abs()) * has_depth;
        }
        let (mask, edges) = self.outline(offset, half, reach, rate);
        coverage *= if self.head.role == ROLE_MESH { 1.0 } else { edges };
        coverage *= f32::from(is_on_side(self.host.side, plane_at(view.split, point)));

        let place = offset / half;
        let blend = unpack_pair(primitive.life_and_blend).y;
        let tiling = Tiling {
            grid: self.render.tiles,
            tiles: [primitive.tiles & 0xffff, primitive.tiles >> 16],
            blend: if self.has(MaterialFlags::FRAME_BLEND) { blend } else { 0.0 },
            pixels: (2.0 * half * rate).max(Vec2::splat(1e-6)),
        };
        let uv = self.wrap_uv(Vec2::new(along, 0.5 - 0.5 * place.y), tiling.pixels);
        let texel = self.texel(&tiling, uv);
        let (source, tint) = (texel.w * mask, corner.color);
        let is_clipped = self.has(MaterialFlags::CLIP);
        let alpha = if is_clipped { self.clipped(source, tint.w) } else { tint.w * source };
        let color = (tint * texel).with_w(alpha);
        let mut surface = Surface { color, coverage, point, pixel, place, uv, tiling };
        if self.has(MaterialFlags::CUSTOM_FRAGMENT) {
            surface.color = self.custom_color(&surface, tint);
        }
        surface.color.w = saturate(surface.color.w);
        surface
    }

    fn texel(&self, tiling: &Tiling, uv: Vec2) -> Vec4 {
        self.texture.map_or(Vec4::ONE, |sheet| unpremultiply(sheet.sample(tiling, uv)))
    }

    fn custom_color(&self, surface: &Surface, tint: Vec4) -> Vec4 {
        let (primitive, Surface { color, point, uv, tiling, .. }) = (self.primitive, *surface);
        let Some(fragment) = &self.tables.twins[primitive.row as usize].fragment else {
            self.mark_ambiguous_if(true);
            return color;
        };
        let has_curves = self.has(MaterialFlags::CURVED_WIDTH | MaterialFlags::CURVED_COLOR);
        let [red, green, blue, alpha] = fragment(CustomPixel {
            uv: uv.into(),
            color: color.into(),
            tint: tint.into(),
            position: transform_point(&self.host.environment.to_world, point).into(),
            age: primitive.age,
            life: unpack_pair(primitive.life_and_blend).x,
            parameters: if has_curves { [0.0; 4] } else { primitive.parameters.into() },
            random: random(primitive.identity, CHANNEL_CUSTOM),
            texture: &|[u, v]| self.texel(&tiling, sane([u, v, 0.0]).truncate()).into(),
        });
        sane([red, green, blue]).extend(sane([alpha; 3]).x).max(Vec4::ZERO)
    }

    /// Returns the normal in two parts: a vector in view space within the primitive's plane, and
    /// the length out of that plane.
    fn local_normal_at(&self, corner: &Corner, surface: &Surface) -> (Vec3, f32) {
        let lateral = surface.place * self.render.curvature;
        let mut normal = lateral.extend((1.0 - lateral.length_squared()).max(0.01).sqrt());
        if let Some(sheet) = self.normals {
            let detail = sheet.sample(&surface.tiling, surface.uv);
            normal = (lateral + detail.xy()).extend(normal.z * detail.z);
        }
        let local_normal = normalize_or(normal, Vec3::Z);
        let [right, up] = [corner.right, corner.up].map(|axis| normalize_or(axis, Vec3::ZERO));
        (right * local_normal.x + up * local_normal.y, local_normal.z)
    }

    fn normal_in_view(&self, corner: &Corner, surface: &Surface) -> Vec3 {
        let (lateral, rest) = self.local_normal_at(corner, surface);
        let is_back = self.head.role != ROLE_MESH
            && corner.normal.dot(self.view.towards_camera(surface.point)) < 0.0;
        let front =
            normalize_or(if is_back { -corner.normal } else { corner.normal }, self.view.back());
        normalize_or(lateral + front * rest, front)
    }

    fn refracted(&self, corner: &Corner, surface: &Surface, opacity: f32) -> Vec3 {
        let (view, point) = (self.view, surface.point);
        let shift = self.local_normal_at(corner, surface).0
            * (self.render.refraction * view.metre() * opacity);
        let pixel =
            surface.pixel - view.pixel_scale * shift.truncate() / view.w_at(point).max(1e-12);
        let z = if self.has(MaterialFlags::ON_TOP) { -1e12 * view.forward } else { point.z };
        self.host.color_behind(pixel, surface.pixel, z)
    }

    /// Returns a pixel's premultiplied colour.
    pub fn shade(&self, corner: &Corner, is_halved: bool) -> Vec4 {
        let (corner, glow) = &self.ribbon_pixel(corner);
        let (view, blend, surface) = (self.view, self.head.material.blend, self.surface_at(corner));
        let mut opacity = surface.color.w * surface.coverage;
        if is_halved || self.has(MaterialFlags::SOFT_EDGES) {
            let pixel = if is_halved { (0.5 * surface.pixel).floor() * 2.0 } else { surface.pixel };
            let fading = (self.render.softness * view.metre()).max(1e-20);
            opacity *= saturate(self.host.clearance(pixel, surface.point).min(fading) / fading);
        }
        if opacity == 0.0 {
            return Vec4::ZERO;
        }

        let albedo = surface.color.xyz();
        let mut color = albedo;
        if self.has(MaterialFlags::LIGHTING) {
            color = self.lit_color(surface.point, self.normal_in_view(corner, &surface), albedo);
        }
        color = (color + albedo * glow.y).min(Vec3::splat(65504.0));

        let covers = if blend == BLEND_ADDITIVE { 0.0 } else { 1.0 - glow.x };
        let (mut adds, mut tinted) = (1.0 - covers, color);
        if self.has(MaterialFlags::FOG) && view.fog != FOG_NONE {
            let visibility = fog_visibility(view, surface.point);
            if blend == BLEND_MULTIPLY || self.has(MaterialFlags::REFRACTION) {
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

    pub fn casts_shadow(&self, corner: &Corner) -> bool {
        let surface = self.surface_at(&self.ribbon_pixel(corner).0);
        let at = surface.pixel.as_uvec2();
        let crossed = at.x ^ at.y;
        let rank = (crossed & 1) * 8 + (at.y & 1) * 4 + (crossed & 2) + (at.y >> 1 & 1);
        surface.color.w * surface.coverage
            > (rank as f32 / 16.0 + random(self.primitive.identity, CHANNEL_DITHER)).fract()
    }
}
