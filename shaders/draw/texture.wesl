// Reads tiles from the atlas. `src/compile/sheet.rs` says how a sheet's mip levels lie in it.

import package::shared::material::{MATERIAL_FRAME_BLEND, AtlasRect};
import package::common::math::sane;

var atlas: texture_2d<f32>;
var bilinear: sampler;

// Which tiles a pixel shows, and how large they are on the screen.
struct Tiling {
    grid: vec2u,
    tiles: vec2u,
    blend: f32,
    pixels: vec2f,
}

fn sample_level(sheet: AtlasRect, grid: vec2u, tile: u32, level: u32, uv: vec2f) -> vec4f {
    let size = max(sheet.tile >> vec2u(level), vec2u(1u));
    let along = sheet.tile - (sheet.tile >> vec2u(max(level, 1u) - 1u));
    let beside = select(vec2u(sheet.tile.x, along.y), vec2u(along.x, sheet.tile.y), sheet.tile.x >= sheet.tile.y);
    let origin = sheet.origin + grid * beside * u32(level != 0u) + vec2u(tile % grid.x, tile / grid.x) * size;
    // Staying half a texel inside a tile's edge keeps its neighbours out of the filter.
    let texel = clamp(uv * vec2f(size), vec2f(0.5), vec2f(size) - 0.5);
    return textureSampleLevel(atlas, bilinear, (vec2f(origin) + texel) / vec2f(textureDimensions(atlas)), 0.0);
}

fn sample_tile(sheet: AtlasRect, tiling: Tiling, tile: u32, uv: vec2f) -> vec4f {
    let texels = vec2f(sheet.tile) / tiling.pixels;
    let last = firstLeadingBit(max(sheet.tile.x, sheet.tile.y));
    let detail = clamp(log2(max(texels.x, texels.y)), 0.0, f32(last));
    let level = u32(detail);
    var texel = sample_level(sheet, tiling.grid, tile, level, uv);
    if detail > f32(level) {
        texel = mix(texel, sample_level(sheet, tiling.grid, tile, level + 1u, uv), detail - f32(level));
    }
    return texel;
}

fn sample_sheet(sheet: AtlasRect, tiling: Tiling, uv: vec2f) -> vec4f {
    var texel = sample_tile(sheet, tiling, tiling.tiles.x, uv);
    if MATERIAL_FRAME_BLEND && tiling.blend > 0.0 {
        texel = mix(texel, sample_tile(sheet, tiling, tiling.tiles.y, uv), tiling.blend);
    }
    return texel;
}

fn unpremultiply(texel: vec4f) -> vec4f {
    return vec4f(texel.rgb / max(texel.a, 1e-6), texel.a);
}

// What an author's fragment function reads through `sample`.
var<private> custom_sheet: AtlasRect;
var<private> custom_tiling: Tiling;

fn motes_sample(uv: vec2f) -> vec4f {
    if custom_sheet.tile.x == 0u {
        return vec4f(1.0);
    }
    return unpremultiply(sample_sheet(custom_sheet, custom_tiling, sane(vec3f(uv, 0.0)).xy));
}
