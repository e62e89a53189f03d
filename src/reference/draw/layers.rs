//! The twin of `draw/layers.wesl`.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::corner::Corner;
use super::pixel::Shading;
use super::surface::Surface;
use super::texture::unpremultiply;
use crate::shared::*;

const DISSOLVE_SOFTNESS: f32 = 1.0 / 64.0;

pub type LayerTexels = [Vec4; MAX_LAYERS as usize];

pub fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

impl LayerValues {
    fn has(&self, mapping: u32) -> bool {
        self.kind.mapping & mapping != 0
    }

    fn leveled(&self, color: Vec3) -> Vec3 {
        ((color - self.levels.x) * self.levels.y).map(|level| saturate(level).powf(self.power))
    }

    fn opacity_in(&self, texel: Vec4) -> f32 {
        if self.has(MAPPING_DATA) { 1.0 } else { texel.w }
    }

    pub fn level_of(&self, texel: Vec4) -> f32 {
        luminance(self.leveled(texel.xyz() * self.opacity_in(texel)))
    }
}

impl Shading<'_> {
    pub fn layers(&self) -> &[LayerValues] {
        bytemuck::cast_slice(
            &self.values[..(self.render.layers * word_count::<LayerValues>()) as usize],
        )
    }

    /// `error` is how many texels off the sampler is taken to read.
    pub fn layer_texture(
        &self,
        layer: &LayerValues,
        mut uv: Vec2,
        mut pixels: Vec2,
        error: Vec2,
    ) -> Vec4 {
        let Some(sheet) = self.sheet(layer.kind.sheet) else { return Vec4::ONE };
        if layer.has(MAPPING_POLAR) {
            let outward = uv - 0.5;
            uv = Vec2::new(
                ((-outward.y).atan2(outward.x + 1e-9) / TAU).rem_euclid(1.0),
                2.0 * outward.length(),
            );
            pixels = pixels.min_element() * Vec2::new((PI * uv.y).max(1e-6), 0.5);
            self.mark_ambiguous_if((uv.x - uv.x.round()).abs() * pixels.x < 0.02);
        }
        let (columns, tile) = ([layer.matrix.xy(), layer.matrix.zw()], sheet.tile.as_vec2());
        uv = columns[0] * uv.x + columns[1] * uv.y + layer.offset;
        let mirrors = [MAPPING_MIRROR_U, MAPPING_MIRROR_V].map(|bit| layer.has(bit));
        uv = Vec2::select(mirrors.into(), uv.map(|x| 1.0 - (1.0 - x.rem_euclid(2.0)).abs()), uv);
        let texels =
            (Vec2::from(columns.map(|column| (column * tile).length())) / pixels).max_element();
        let texel = sheet.sample_any(glam::UVec2::ZERO, uv, texels, error);
        if layer.has(MAPPING_DATA) { texel } else { unpremultiply(texel) }
    }

    fn layer_texel(
        &self,
        corner: &Corner,
        surface: &Surface,
        layer: &LayerValues,
        uv: Vec2,
    ) -> Vec4 {
        let level = match layer.kind.source {
            SOURCE_FRESNEL => {
                self.normal_at(corner, surface).dot(self.view.towards_camera(surface.point)).abs()
            }
            SOURCE_CONTACT => {
                self.host.clearance(surface.pixel, surface.point)
                    / self.view.metre()
                    / layer.edge.max(1e-6)
            }
            _ => {
                return self.layer_texture(
                    layer,
                    uv,
                    surface.tiling.pixels,
                    surface.tiling.sampler_error,
                );
            }
        };
        Vec3::splat(saturate(1.0 - level)).extend(1.0)
    }

    pub fn distortion_at(&self, corner: &Corner, surface: &Surface, uv: Vec2) -> Vec2 {
        let shift = |layer: &LayerValues| {
            (2.0 * layer.leveled(self.layer_texel(corner, surface, layer, uv).xyz()).truncate()
                - 1.0)
                * layer.strength
        };
        self.layers().iter().filter(|layer| layer.kind.usage == USE_DISTORT).map(shift).sum()
    }

    /// Also adds what dissolving does to the surface, and returns what each layer has read.
    pub fn apply_layers(
        &self,
        corner: &Corner,
        surface: &mut Surface,
        color: &mut Vec4,
        [uv, shift]: [Vec2; 2],
    ) -> LayerTexels {
        let mut texels = LayerTexels::default();
        for (layer, texel) in self.layers().iter().zip(&mut texels) {
            let LayerValues { kind: LayerKind { usage, .. }, strength, edge, .. } = *layer;
            *texel = self.layer_texel(
                corner,
                surface,
                layer,
                if usage == USE_DISTORT { uv } else { uv + shift },
            );
            let opacity = layer.opacity_in(*texel);
            let shown = layer.leveled(texel.xyz() * if usage == USE_COLOR { 1.0 } else { opacity });
            let (level, amount) = (luminance(shown), strength.max(0.0) * layer.color.w);
            match usage {
                USE_COLOR => {
                    *color *= Vec4::ONE
                        .lerp(shown.extend(opacity) * layer.color, strength)
                        .max(Vec4::ZERO)
                }
                USE_ADD => {
                    let alpha = saturate(color.w + level * amount);
                    *color = ((color.xyz() * color.w + shown * layer.color.xyz() * amount)
                        / alpha.max(1e-6))
                    .extend(alpha);
                }
                USE_MASK => color.w *= (1.0 + (level - 1.0) * strength).max(0.0),
                USE_DISSOLVE => {
                    let margin = edge + DISSOLVE_SOFTNESS;
                    let above = level + margin - layer.threshold * (1.0 + margin);
                    // A sampler's weights have eight bits, which the steep edge would magnify.
                    self.mark_ambiguous_if(
                        layer.threshold > 0.0
                            && (-0.005..DISSOLVE_SOFTNESS + 0.005).contains(&above),
                    );
                    surface.coverage *= saturate(above / DISSOLVE_SOFTNESS);
                    let glow = saturate((margin - above) / edge.max(1e-6)) * f32::from(edge > 0.0);
                    surface.emitted += layer.color.xyz() * (glow * amount);
                }
                _ => {}
            }
        }
        color.w = saturate(color.w);
        texels
    }
}
