//! The twin of `draw/surface.wesl`.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::corner::Corner;
use super::layers::luminance;
use super::pixel::Shading;
use super::texture::{Tiling, unpremultiply};
use crate::reference::view::projection::{is_on_side, plane_at};
use crate::shared::*;

#[derive(Clone, Copy, Default)]
pub struct Surface {
    pub color: Vec4,
    pub coverage: f32,
    pub point: Vec3,
    pub pixel: Vec2,
    pub place: Vec2,
    pub uv: Vec2,
    pub tiling: Tiling,
    pub emitted: Vec3,
    pub emission: f32,
    pub six_way: [Vec3; 2],
}

impl Shading<'_> {
    fn clipped(&self, source: f32, alpha: f32) -> f32 {
        let [least, slope, most] = self.render.clip_at(alpha);
        // A sampler's weights have eight bits.
        let is_on_edge = (least - 0.005..least + 1.0 / slope + 0.005).contains(&source);
        self.mark_ambiguous_if(slope > 4.0 && is_on_edge);
        saturate((source - least) * slope) * most
    }

    fn wrap_uv(&self, uv: Vec2, pixels: Vec2) -> Vec2 {
        let is_on_seam = ((uv - uv.round()).abs() * pixels).cmplt(Vec2::splat(0.02));
        let role = if self.has(MaterialFlags::TUBE) { ROLE_RIBBON } else { self.head.role };
        match role {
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

    pub fn tiling_of(&self, pixels: Vec2) -> Tiling {
        let (Primitive { tiles, life_and_blend, .. }, even) = (*self.primitive, self.even_pixels());
        let pixels = pixels.max(Vec2::splat(1e-6));
        Tiling {
            columns: self.render.tiles.x,
            tiles: [tiles & 0xffff, tiles >> 16],
            blend: if self.has(MaterialFlags::FRAME_BLEND) {
                unpack_pair(life_and_blend).y
            } else {
                0.0
            },
            pixels,
            has_distortion: self.has(MaterialFlags::DISTORTION),
            sampler_error: self.sampler_error.get(),
            motion: [Vec2::ZERO; 2],
            lookup_pixels: even.unwrap_or(pixels),
            leeway: even.map_or(0.0, |_| self.leeway()),
        }
    }

    pub fn surface_at(&self, corner: &Corner) -> Surface {
        let (view, primitive) = (self.view, self.primitive);
        let Corner { mut offset, half, mut reach, mut along, clip, .. } = *corner;
        let (mut point, mut coverage) = (corner.in_view, corner.fade);
        let (pixel, mut rate) = (clip.xy() / clip.w, self.density() / view.w_at(point).max(1e-12));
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
        let tiling = self.tiling_of(2.0 * half * rate);

        let uv = Vec2::new(along, 0.5 - 0.5 * place.y);
        let mut surface =
            Surface { coverage, point, pixel, place, tiling, emission: 1.0, ..Surface::default() };
        let shift = self.distortion_at(corner, &surface, uv);
        surface.uv = self.wrap_uv(uv + shift, tiling.pixels);
        if let Some(vectors) = self.sheet(MOTION_SHEET) {
            surface.tiling.motion =
                vectors.motion_at(&tiling, surface.uv, self.render.motion_strength);
        }

        let mut texel = self.texel(&surface.tiling, surface.uv);
        if self.has(MaterialFlags::SIX_WAY) {
            let map = |index, leeway| {
                self.sheet(index).map_or(Vec4::ONE, |it| {
                    it.sample(&Tiling { leeway, ..surface.tiling }, surface.uv)
                })
            };
            let [stored, opposite] = [map(TEXTURE_SHEET, tiling.leeway), map(NORMALS_SHEET, 0.0)];
            (texel, surface.six_way, surface.emission) =
                (Vec4::ONE.with_w(stored.w), [stored.xyz(), opposite.xyz()], opposite.w);
        }
        let layers = self.apply_layers(corner, &mut surface, &mut texel, [uv, shift]);
        let (mut source, tint) = (texel.w * mask, corner.color);
        if self.has(MaterialFlags::GRADIENT) {
            let mapped = |brightness| {
                self.tables.follow_ramp(self.render.gradient, saturate(brightness)).max(Vec4::ZERO)
            };
            if self.has(MaterialFlags::SIX_WAY) {
                let light = mapped(surface.emission);
                surface.emitted += light.xyz() * light.w;
            } else {
                texel = mapped(luminance(texel.xyz()) * source);
                source *= texel.w;
            }
        }
        let is_clipped = self.has(MaterialFlags::CLIP);
        let alpha = if is_clipped { self.clipped(source, tint.w) } else { tint.w * source };
        surface.color = (tint * texel).with_w(alpha);
        if self.has(MaterialFlags::CUSTOM_FRAGMENT) {
            surface.color = self.custom_color(corner, &surface, layers);
        }
        surface.color.w = saturate(surface.color.w);
        surface
    }

    pub fn texel(&self, tiling: &Tiling, uv: Vec2) -> Vec4 {
        self.sheet(TEXTURE_SHEET).map_or(Vec4::ONE, |sheet| unpremultiply(sheet.sample(tiling, uv)))
    }

    /// Returns the normal in two parts: a vector in view space within the primitive's plane, and
    /// the length out of that plane.
    pub fn local_normal_at(&self, corner: &Corner, surface: &Surface) -> (Vec3, f32) {
        let lateral = surface.place * self.render.curvature;
        let mut normal = lateral.extend((1.0 - lateral.length_squared()).max(0.01).sqrt());
        if let Some(sheet) =
            self.sheet(NORMALS_SHEET).filter(|_| self.has(MaterialFlags::NORMAL_MAP))
        {
            let stored = sheet.sample(&Tiling { leeway: 0.0, ..surface.tiling }, surface.uv);
            let detail = Vec2::new(2.0 * stored.w - 1.0, stored.x - stored.y);
            normal = (lateral + detail).extend(normal.z * stored.z);
        }
        let local_normal = normalize_or(normal, Vec3::Z);
        let [right, up] = [corner.right, corner.up].map(|axis| normalize_or(axis, Vec3::ZERO));
        (right * local_normal.x + up * local_normal.y, local_normal.z)
    }

    pub fn normal_at(&self, corner: &Corner, surface: &Surface) -> Vec3 {
        let (lateral, rest) = self.local_normal_at(corner, surface);
        let is_back = self.head.role != ROLE_MESH
            && corner.normal.dot(self.view.towards_camera(surface.point)) < 0.0;
        let front =
            normalize_or(if is_back { -corner.normal } else { corner.normal }, self.view.back());
        normalize_or(lateral + front * rest, front)
    }
}
