//! The twin of `pixel.wgsl`.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::card::{Card, unpack_pair};
use super::corner::Corner;
use super::host::Host;
use super::math::{sane, saturate, transform_point, unit_or};
use super::random::{CHANNEL_CUSTOM, CHANNEL_DITHER, random};
use super::sprite::{PageHead, clarity_at, encode_srgb, is_on, plane_at};
use super::texture::{Tiling, straight};
use crate::Side;
use crate::effect::CustomPixel;
use crate::program::Tables;
use crate::program::look::*;
use crate::program::records::{BLEND_ADDITIVE, BLEND_MULTIPLY, MASK_CIRCLE, MASK_SOFT};
use crate::program::sheet::Sheet;
use crate::scene::lens::{FOG_NONE, Lens};

/// What the shaders have at hand for one card.
pub struct Painter<'a> {
    pub tables: &'a Tables,
    pub lens: &'a Lens,
    pub host: Host<'a>,
    pub side: Side,
    pub head: PageHead,
    pub card: &'a Card,
    pub look: &'a Look,
    pub texture: Option<&'a Sheet>,
    pub normals: Option<&'a Sheet>,
    /// Set where the last bits decide between two quite different colours.
    pub is_in_doubt: Cell<bool>,
}

struct Surface {
    color: Vec4,
    coverage: f32,
    point: Vec3,
    pixel: Vec2,
    place: Vec2,
    uv: Vec2,
    tiling: Tiling,
}

impl Painter<'_> {
    pub fn shows(&self, looks: u32) -> bool {
        self.head.material.looks & looks != 0
    }

    fn doubt_if(&self, is_close: bool) {
        self.is_in_doubt.set(self.is_in_doubt.get() || is_close);
    }

    /// The mask's alpha, and the coverage of its edges.
    fn outline(&self, offset: Vec2, half: Vec2, reach: Vec2, rate: Vec2) -> (f32, f32) {
        let mut coverage = ((reach - offset.abs()) * rate).map(saturate).element_product();
        let (place, mask) = (offset / half, self.head.material.mask);
        if mask == MASK_CIRCLE {
            let radius = place.length();
            let inside = (1.0 - radius) * radius / (place / (half * rate)).length().max(1e-12);
            coverage =
                (coverage * 2.0).min(saturate(inside + if radius < 1e-3 { 1.0 } else { 0.5 }));
        }
        if self.shows(LOOK_OCTAGON) {
            let inside = std::f32::consts::SQRT_2 - (offset / reach).abs().element_sum();
            coverage = coverage.min(saturate(inside / (reach * rate).recip().length()));
        }
        (
            if mask == MASK_SOFT { (1.0 - place.length_squared()).max(0.0).powi(2) } else { 1.0 },
            coverage,
        )
    }

    fn clipped(&self, source: f32, alpha: f32) -> f32 {
        let Look { clip_scale, clip_min, clip_width, .. } = self.look;
        let [scale, least, width] =
            [clip_scale, clip_min, clip_width].map(|line| line.x * alpha + line.y);
        let width = width.min(1.0 - least).max(1e-4);
        // A sampler's weights have eight bits.
        self.doubt_if(width < 0.25 && (least - 0.005..least + width + 0.005).contains(&source));
        saturate((source - least) / width) * scale
    }

    fn texture_place(&self, uv: Vec2, pixels: Vec2) -> Vec2 {
        let is_on_seam = ((uv - uv.round()).abs() * pixels).cmplt(Vec2::splat(0.02));
        match self.head.role {
            ROLE_STRIP if self.shows(LOOK_MIRRORED) => {
                uv.with_x(1.0 - (1.0 - uv.x.rem_euclid(2.0)).abs())
            }
            ROLE_STRIP => {
                self.doubt_if(
                    is_on_seam.test(0) && self.shows(LOOK_TEXTURE | LOOK_NORMAL_MAP | LOOK_CUSTOM),
                );
                uv.with_x(uv.x.rem_euclid(1.0))
            }
            ROLE_MESH => {
                self.doubt_if(is_on_seam.any() && (uv - 0.5).abs().max_element() > 0.5);
                uv.map(|x| if (x - 0.5).abs() > 0.501 { x.rem_euclid(1.0) } else { x })
            }
            _ => uv,
        }
    }

    fn surface_at(&self, corner: &Corner) -> Surface {
        let (lens, card) = (self.lens, self.card);
        let Corner {
            mut offset,
            half,
            mut reach,
            mut along,
            fade: mut coverage,
            in_view: mut point,
            ..
        } = *corner;
        let (pixel, mut rate) = (corner.clip.xy() / corner.clip.w, card.density / corner.clip.w);
        if self.shows(LOOK_DECAL) {
            point = self.host.scene_point(pixel);
            let within = point - corner.in_view;
            offset = Vec2::new(within.dot(corner.right), within.dot(corner.up))
                .map(|x| x.clamp(-2.0, 2.0));
            (rate, reach, along) =
                (card.density / lens.w_at(point).max(1e-12), Vec2::ONE, 0.5 + 0.5 * offset.x);
            coverage *= saturate(4.0 - 4.0 * within.dot(corner.normal).abs())
                * f32::from(self.host.depth.is_some());
        }
        let (mask, edges) = self.outline(offset, half, reach, rate);
        coverage *= if self.head.role == ROLE_MESH { 1.0 } else { edges };
        coverage *= f32::from(is_on(self.side, plane_at(lens.split, point)));

        let place = offset / half;
        let tiling = Tiling {
            grid: self.look.tiles,
            tiles: [card.tiles & 0xffff, card.tiles >> 16],
            blend: if self.shows(LOOK_FRAME_BLEND) {
                unpack_pair(card.life_and_blend).y
            } else {
                0.0
            },
            pixels: (2.0 * half * rate).max(Vec2::splat(1e-6)),
        };
        let uv = self.texture_place(Vec2::new(along, 0.5 - 0.5 * place.y), tiling.pixels);
        let sample =
            |uv| self.texture.map_or(Vec4::ONE, |sheet| straight(sheet.sample(&tiling, uv)));
        let texel = sample(uv);
        let source = texel.w * mask;
        let alpha = if self.shows(LOOK_CLIP) {
            self.clipped(source, corner.color.w)
        } else {
            corner.color.w * source
        };
        let mut color = (corner.color * texel).with_w(alpha);
        if self.shows(LOOK_CUSTOM) {
            color = self.customized(corner, (point, uv, color), &sample);
        }
        Surface {
            color: color.with_w(saturate(color.w)),
            coverage,
            point,
            pixel,
            place,
            uv,
            tiling,
        }
    }

    fn customized(
        &self,
        corner: &Corner,
        (point, uv, color): (Vec3, Vec2, Vec4),
        sample: &dyn Fn(Vec2) -> Vec4,
    ) -> Vec4 {
        let card = self.card;
        let Some(fragment) = &self.tables.twins[card.row as usize].fragment else {
            self.doubt_if(true);
            return color;
        };
        let [red, green, blue, alpha] = fragment(CustomPixel {
            uv: uv.into(),
            color: color.into(),
            tint: corner.color.into(),
            position: transform_point(&self.host.environment.to_world, point).into(),
            age: card.age,
            life: unpack_pair(card.life_and_blend).x,
            parameters: card.parameters.into(),
            random: random(card.identity, CHANNEL_CUSTOM),
            texture: &|[u, v]| sample(sane([u, v, 0.0]).truncate()).into(),
        });
        sane([red, green, blue]).extend(sane([alpha; 3]).x).max(Vec4::ZERO)
    }

    /// Its normal in the card's own axes: the part within the card in view space, and the rest.
    fn bent_normal(&self, corner: &Corner, surface: &Surface) -> (Vec3, f32) {
        let leaning = surface.place * self.look.curvature;
        let mut normal = leaning.extend((1.0 - leaning.length_squared()).max(0.01).sqrt());
        if let Some(sheet) = self.normals {
            let detail = sheet.sample(&surface.tiling, surface.uv);
            normal = (leaning + detail.xy()).extend(normal.z * detail.z);
        }
        let bent = unit_or(normal, Vec3::Z);
        (
            unit_or(corner.right, Vec3::ZERO) * bent.x + unit_or(corner.up, Vec3::ZERO) * bent.y,
            bent.z,
        )
    }

    fn normal_in_view(&self, corner: &Corner, surface: &Surface) -> Vec3 {
        let (leaning, rest) = self.bent_normal(corner, surface);
        let is_back = self.head.role != ROLE_MESH
            && corner.normal.dot(self.lens.towards_eye(surface.point)) < 0.0;
        let front = unit_or(if is_back { -corner.normal } else { corner.normal }, self.lens.back());
        unit_or(leaning + front * rest, front)
    }

    fn refracted(&self, corner: &Corner, surface: &Surface, opacity: f32) -> Vec3 {
        let (lens, point) = (self.lens, surface.point);
        let shift =
            self.bent_normal(corner, surface).0 * (self.look.refraction * lens.metre() * opacity);
        let pixel =
            surface.pixel - lens.pixel_scale * shift.truncate() / lens.w_at(point).max(1e-12);
        let z = if self.shows(LOOK_ON_TOP) { -1e12 * lens.forward } else { point.z };
        self.host.color_behind(pixel, surface.pixel, z)
    }

    /// Premultiplied.
    pub fn shade(&self, corner: &Corner, is_halved: bool) -> Vec4 {
        let (lens, blend, surface) = (self.lens, self.head.material.blend, self.surface_at(corner));
        let mut opacity = surface.color.w * surface.coverage;
        if is_halved || self.shows(LOOK_SOFT) {
            let pixel = if is_halved { (0.5 * surface.pixel).floor() * 2.0 } else { surface.pixel };
            let fading = (self.look.softness * lens.metre()).max(1e-20);
            opacity *= saturate(self.host.clearance(pixel, surface.point).min(fading) / fading);
        }
        if opacity == 0.0 {
            return Vec4::ZERO;
        }

        let (albedo, glow) = (surface.color.xyz(), unpack_pair(self.card.glow));
        let mut color = albedo;
        if self.shows(LOOK_LIT) {
            color = self.lit_color(surface.point, self.normal_in_view(corner, &surface), albedo);
        }
        color = (color + albedo * glow.y).min(Vec3::splat(65504.0));

        let covers = if blend == BLEND_ADDITIVE { 0.0 } else { 1.0 - glow.x };
        let (mut adds, mut tinted) = (1.0 - covers, color);
        if self.shows(LOOK_FOGGED) && lens.fog != FOG_NONE {
            let clear = clarity_at(lens, surface.point);
            if blend == BLEND_MULTIPLY || self.shows(LOOK_REFRACTS) {
                opacity *= clear;
            } else {
                (adds, tinted) = (adds * clear, lens.fog_color.lerp(color, clear));
            }
        }
        if lens.encodes_srgb != 0 {
            (color, tinted) = (encode_srgb(color), encode_srgb(tinted));
        }
        color = tinted * covers + color * adds;
        if self.shows(LOOK_REFRACTS) {
            color *= self.refracted(corner, &surface, opacity);
        }
        color.extend(covers) * opacity
    }

    pub fn casts_shadow(&self, corner: &Corner) -> bool {
        let surface = self.surface_at(corner);
        let at = surface.pixel.as_uvec2();
        let crossed = at.x ^ at.y;
        let rank = (crossed & 1) * 8 + (at.y & 1) * 4 + (crossed & 2) + (at.y >> 1 & 1);
        surface.color.w * surface.coverage
            > (rank as f32 / 16.0 + random(self.card.identity, CHANNEL_DITHER)).fract()
    }
}
