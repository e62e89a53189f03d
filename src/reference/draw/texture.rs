//! The twin of `draw/texture.wesl`, and of the sampler that it uses.

use glam::{UVec2, Vec2, Vec4};

use crate::compile::Tables;
use crate::compile::sheet::{Sheet, last_level, origin_of, tile_at};
use crate::shared::*;

#[derive(Clone, Copy)]
pub struct Tiling {
    pub grid: UVec2,
    pub tiles: [u32; 2],
    pub blend: f32,
    pub pixels: Vec2,
}

pub fn unpremultiply(texel: Vec4) -> Vec4 {
    (texel / texel.w.max(1e-6)).with_w(texel.w)
}

impl Tables {
    pub fn sheet(&self, rect: AtlasRect) -> Option<&Sheet> {
        let found = self.atlas.places.iter().find(|&&(_, origin)| origin == rect.origin);
        found.filter(|_| rect.tile.x != 0).map(|(asset, _)| &asset.sheet)
    }
}

impl Sheet {
    fn sample_level(&self, grid: UVec2, tile: u32, level: u32, uv: Vec2) -> Vec4 {
        let size = tile_at(self.tile, level);
        let origin =
            origin_of(self.tile, grid, level) + UVec2::new(tile % grid.x, tile / grid.x) * size;
        let at = (uv * size.as_vec2() - 0.5).clamp(Vec2::ZERO, (size - 1).as_vec2());
        let texel = |x, y| self.texel(origin + (at.as_uvec2() + UVec2::new(x, y)).min(size - 1));
        let row = |y| texel(0, y).lerp(texel(1, y), at.x.fract());
        row(0).lerp(row(1), at.y.fract())
    }

    fn sample_tile(&self, tiling: &Tiling, tile: u32, uv: Vec2) -> Vec4 {
        let texels = (self.tile.as_vec2() / tiling.pixels).max_element();
        let detail = texels.log2().clamp(0.0, last_level(self.tile) as f32);
        let at = |level: u32| self.sample_level(tiling.grid, tile, level, uv);
        match detail.fract() {
            0.0 => at(detail as u32),
            share => at(detail as u32).lerp(at(detail as u32 + 1), share),
        }
    }

    pub fn sample(&self, tiling: &Tiling, uv: Vec2) -> Vec4 {
        let texel = self.sample_tile(tiling, tiling.tiles[0], uv);
        match tiling.blend {
            0.0 => texel,
            share => texel.lerp(self.sample_tile(tiling, tiling.tiles[1], uv), share),
        }
    }
}
