//! The twin of `draw/texture.wesl`, and of the sampler that it uses.

use glam::{BVec2, UVec2, Vec2, Vec4};

use crate::compile::sheet::Sheet;
use crate::shared::*;

const MAX_TAPS: f32 = 32.0;

#[derive(Clone, Copy, Default)]
pub struct Tiling {
    pub columns: u32,
    pub tiles: [u32; 2],
    pub blend: f32,
    pub pixels: Vec2,
    /// The size that chooses the mip levels, which an even primitive has one of for all its pixels.
    pub lookup_pixels: Vec2,
    pub leeway: f32,
    pub has_distortion: bool,
    /// How many texels off the sampler is taken to read: see `leeway`.
    pub sampler_error: Vec2,
    pub motion: [Vec2; 2],
}

struct Lookup {
    level: u32,
    weight: f32,
    taps: f32,
    is_tall: bool,
}

impl Tiling {
    pub fn tile(&self, frame: usize) -> UVec2 {
        UVec2::new(self.tiles[frame] % self.columns, self.tiles[frame] / self.columns)
    }
}

pub fn unpremultiply(texel: Vec4) -> Vec4 {
    (texel / texel.w.max(1e-6)).with_w(texel.w)
}

impl Sheet {
    fn lookup_of(&self, tiling: &Tiling) -> Lookup {
        let texels = self.tile.as_vec2() / tiling.lookup_pixels;
        let most_taps = if tiling.has_distortion { MAX_TAPS } else { 1.0 };
        let ratio = texels.max_element() / texels.min_element().max(1.0);
        let taps = ratio.min(1.75 * ratio - 6.0).clamp(1.0, most_taps);
        let detail = (texels.max_element() / taps).log2().clamp(0.0, self.last_level() as f32);
        let slack = (tiling.leeway / self.levels[detail as usize].contrast.max(1e-6)).min(0.45);
        let weight = saturate((detail.fract() - slack) / (1.0 - 2.0 * slack));
        let level = detail as u32 + weight as u32;
        let [weight, taps] = unpack_pair(pack_pair(weight.fract(), taps)).into();
        Lookup { level, weight, taps, is_tall: texels.y > texels.x }
    }

    fn sample_level(&self, tile: UVec2, level: u32, uv: Vec2, error: Vec2) -> Vec4 {
        let (size, border) = (self.tile_at(level), UVec2::from(self.wraps));
        let last = size + 2 * border - 1;
        let at = (uv * size.as_vec2() + border.as_vec2() - 0.5 + error)
            .clamp(Vec2::ZERO, last.as_vec2());
        let texel = |x, y| {
            let within = (at.as_uvec2() + UVec2::new(x, y)).min(last);
            self.levels[level as usize].texel(self.format, tile * (last + 1) + within)
        };
        let row = |y| texel(0, y).lerp(texel(1, y), at.x.fract());
        row(0).lerp(row(1), at.y.fract())
    }

    fn wrapped(&self, uv: Vec2) -> Vec2 {
        Vec2::select(self.wraps, uv.fract_gl(), uv)
    }

    pub fn sample_any(&self, tile: UVec2, uv: Vec2, texels: f32, error: Vec2) -> Vec4 {
        let detail = texels.log2().clamp(0.0, self.last_level() as f32);
        let [fine, coarse] = [detail.floor(), detail.ceil()]
            .map(|level| self.sample_level(tile, level as u32, self.wrapped(uv), error));
        fine.lerp(coarse, detail.fract())
    }

    /// This is the sheet of motion vectors.
    pub fn motion_at(&self, tiling: &Tiling, uv: Vec2, strength: f32) -> [Vec2; 2] {
        let texels = (self.tile.as_vec2() / tiling.pixels).max_element();
        [0, 1].map(|frame| {
            let stored = self.sample_any(tiling.tile(frame), uv, texels, tiling.sampler_error);
            Vec2::new(2.0 * stored.x - 1.0, 1.0 - 2.0 * stored.y)
                * ((frame as f32 - tiling.blend) * strength)
        })
    }

    fn sample_frames(&self, lookup: &Lookup, tiling: &Tiling, uv: Vec2) -> Vec4 {
        let blended = |share: f32, at: &dyn Fn(u32) -> Vec4| match share {
            0.0 => at(0),
            _ => at(0).lerp(at(1), share),
        };
        blended(tiling.blend, &|frame| {
            let (tile, uv) =
                (tiling.tile(frame as usize), self.wrapped(uv + tiling.motion[frame as usize]));
            blended(lookup.weight, &|coarser| {
                self.sample_level(tile, lookup.level + coarser, uv, tiling.sampler_error)
            })
        })
    }

    pub fn sample(&self, tiling: &Tiling, uv: Vec2) -> Vec4 {
        let lookup = self.lookup_of(tiling);
        let axis = Vec2::from(BVec2::new(!lookup.is_tall, lookup.is_tall));
        let spread = axis * (0.5 - 0.5 / lookup.taps) / tiling.pixels;
        let [first, last] =
            [uv - spread, uv + spread].map(|uv| Vec2::select(self.wraps, uv, uv.map(saturate)));
        let count = lookup.taps.ceil();
        let tap = |tap: u32| first.lerp(last, tap as f32 / (count - 1.0).max(1.0));
        (0..count as u32).map(|n| self.sample_frames(&lookup, tiling, tap(n))).sum::<Vec4>() / count
    }
}
