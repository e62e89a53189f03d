// Reads tiles from the atlases. `src/compile/sheet` says how a sheet's mip levels are stored.

import package::shared::material::{ATLAS_SIDE_BITS, MATERIAL_FLIPBOOK, MATERIAL_FRAME_BLEND, MATERIAL_GREY_TEXTURE,
    MATERIAL_MOTION_VECTORS, MATERIAL_NORMAL_MAP, MAX_LEVELS, MOTION_SHEET, NORMALS_SHEET, TEXTURE_SHEET, MaterialFlags,
    has_color_texture, has_deep_normals, has_deep_texture, has_distortion, has_wrap_u, has_wrap_v};
import package::shared::particle::SHORT_ONE;
import package::common::bindings::emitter_params;
import package::common::math::{naturals, small_floats};
import package::common::packing::{from_short, pack_pair, unpack_bytes};
import package::view::bindings::environment;
import package::view::screen::w_at;

var grey_atlas: texture_2d_array<f32>;
var color_atlas: texture_2d_array<f32>;
var deep_atlas: texture_2d_array<f32>;
var bilinear: sampler;

const MAX_TAPS = 32.0;

// How a sheet is filtered. A primitive whose pixels are all about as large has one for them all, and
// any other leaves its `size` at 0.
struct Lookup {
    // The places of two mip levels: see `SheetParams`.
    fine: u32,
    coarse: u32,
    // The width and height of a tile at the fine level. The top bit is set if the taps go down it.
    size: u32,
    // The coarse level's weight and the number of taps, as short floats.
    weights: u32,
}

// Which tiles a pixel shows, and how large they are on the screen.
struct Tiling {
    row: u32,
    flags: MaterialFlags,
    tiles: u32,
    blend: f32,
    // The pixels in a tile, times the w of `point`.
    density: vec2f,
    point: vec3f,
    // How far motion vectors move the reads of this frame and of the next.
    motion: vec4f,
}

fn pixels_in_tile(tiling: Tiling) -> vec2f {
    return max(tiling.density / max(w_at(tiling.point), 1e-12), vec2f(1e-6));
}

// What is squeezed over four times as much one way as the other takes several taps that way from a
// finer level, and so keeps its detail along its length.
//
// Where two levels look much alike, the nearer is read alone for as long as that is off by less than
// `leeway` sRGB levels. The weight still goes from 0 to 1 without a jump.
fn lookup_of(row: u32, flags: MaterialFlags, which: u32, pixels: vec2f, leeway: f32) -> Lookup {
    let sheet = &emitter_params[row].render.sheets[which];
    let tile = sheet.tile;
    let texels = small_floats(tile) / pixels;
    let major = max(texels.x, texels.y);
    let ratio = major / max(min(texels.x, texels.y), 1.0);
    let taps = select(1.0, clamp(min(ratio, 1.75 * ratio - 6.0), 1.0, MAX_TAPS), has_distortion(flags));
    let detail = clamp(log2(major / taps), 0.0, f32(firstLeadingBit(max(tile.x, tile.y))));

    let finer = naturals(vec2f(detail)).x;
    var weight = fract(detail);
    if leeway > 0.0 {
        let slack = min(leeway / max(sheet.contrasts[finer], 1e-6), 0.45);
        weight = saturate((weight - slack) / (1.0 - 2.0 * slack));
    }
    let level = finer + u32(weight == 1.0);
    let size = max(tile >> vec2u(level), vec2u(1u));
    let is_tall = texels.y > texels.x;
    let coarse = sheet.levels[min(level + 1u, MAX_LEVELS - 1u)];
    return Lookup(sheet.levels[level], coarse, size.x | (size.y << 16u) | (u32(is_tall) << 31u), pack_pair(fract(weight), taps));
}

fn wrapping(flags: MaterialFlags) -> vec2<bool> {
    return vec2(has_wrap_u(flags), has_wrap_v(flags));
}

// Staying half a texel inside a tile or its border keeps its neighbours out of the filter.
fn texel_in_atlas(place: u32, size: vec2f, border: vec2f, uv: vec2f) -> vec2f {
    let corner = vec2u(place, place >> ATLAS_SIDE_BITS) & vec2u((1u << ATLAS_SIDE_BITS) - 1u);
    return clamp(uv * size + border, vec2f(0.5), size + 2.0 * border - 0.5) + small_floats(corner);
}

fn sample_level(which: u32, flags: MaterialFlags, place: u32, size: vec2f, tile: u32, uv: vec2f) -> vec4f {
    let border = vec2f(wrapping(flags));
    var texel = texel_in_atlas(place, size, border, uv);
    if MATERIAL_FLIPBOOK {
        texel += unpack_bytes(tile) * (size + 2.0 * border);
    }
    let layer = place >> (2u * ATLAS_SIDE_BITS);
    if (has_deep_normals(flags) && which == NORMALS_SHEET) || (has_deep_texture(flags) && which == TEXTURE_SHEET) {
        return textureSampleLevel(deep_atlas, bilinear, texel * environment.texel_sizes[2].xy, layer, 0.0);
    }
    if (MATERIAL_NORMAL_MAP && which == NORMALS_SHEET) || has_color_texture(flags) {
        return textureSampleLevel(color_atlas, bilinear, texel * environment.texel_sizes[1].xy, layer, 0.0);
    }
    if MATERIAL_GREY_TEXTURE {
        return textureSampleLevel(grey_atlas, bilinear, texel * environment.texel_sizes[0].xy, layer, 0.0).rrrg;
    }
    return vec4f(0.0);
}

fn sample_tile(which: u32, flags: MaterialFlags, lookup: Lookup, tile: u32, uv: vec2f) -> vec4f {
    let size = small_floats(vec2u(lookup.size, lookup.size >> 16u) & vec2u(0x7fffu));
    var texel = sample_level(which, flags, lookup.fine, size, tile, uv);
    if (lookup.weights & 0xffffu) != 0u {
        let coarse = sample_level(which, flags, lookup.coarse, max(floor(0.5 * size), vec2f(1.0)), tile, uv);
        texel = mix(texel, coarse, from_short(lookup.weights & 0xffffu));
    }
    return texel;
}

fn sample_frames(which: u32, lookup: Lookup, tiling: Tiling, unwrapped: vec2f) -> vec4f {
    var uvs = unwrapped.xyxy;
    if MATERIAL_MOTION_VECTORS {
        uvs += tiling.motion;
    }
    uvs = select(uvs, fract(uvs), wrapping(tiling.flags).xyxy);
    var texel = sample_tile(which, tiling.flags, lookup, tiling.tiles, uvs.xy);
    if MATERIAL_FRAME_BLEND && tiling.blend > 0.0 {
        texel = mix(texel, sample_tile(which, tiling.flags, lookup, tiling.tiles >> 16u, uvs.zw), tiling.blend);
    }
    return texel;
}

// The taps are spread over the part of the pixel that lies within the tile.
fn sample_across(which: u32, lookup: Lookup, tiling: Tiling, uv: vec2f) -> vec4f {
    let taps = from_short(lookup.weights >> 16u);
    let is_tall = (lookup.size >> 31u) != 0u;
    let spread = vec2f(vec2(!is_tall, is_tall)) * (0.5 - 0.5 / taps) / pixels_in_tile(tiling);
    let first = select(saturate(uv - spread), uv - spread, wrapping(tiling.flags));
    let last = select(saturate(uv + spread), uv + spread, wrapping(tiling.flags));
    let count = ceil(taps);
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < count; tap += 1.0) {
        sum += sample_frames(which, lookup, tiling, mix(first, last, tap / max(count - 1.0, 1.0)));
    }
    return sum / count;
}

fn complete_lookup(which: u32, known: Lookup, tiling: Tiling) -> Lookup {
    if known.size == 0u {
        return lookup_of(tiling.row, tiling.flags, which, pixels_in_tile(tiling), 0.0);
    }
    return known;
}

fn sample_sheet(which: u32, known: Lookup, tiling: Tiling, uv: vec2f) -> vec4f {
    if !has_distortion(tiling.flags) || (known.weights >> 16u) == SHORT_ONE {
        return sample_frames(which, known, tiling, uv);
    }
    return sample_across(which, complete_lookup(which, known, tiling), tiling, uv);
}

// Reads a sheet whose format and borders no flags tell, with `texels` of it to a pixel.
fn sample_any(row: u32, which: u32, tile: u32, unwrapped: vec2f, texels: f32) -> vec4f {
    let sheet = &emitter_params[row].render.sheets[which];
    let border = small_floats(sheet.border);
    let uv = select(unwrapped, fract(unwrapped), border > vec2f(0.0));
    let detail = clamp(log2(max(texels, 1.0)), 0.0, f32(firstLeadingBit(max(sheet.tile.x, sheet.tile.y))));
    var sum = vec4f(0.0);
    for (var level = u32(detail); f32(level) < detail + 1.0; level++) {
        let size = small_floats(max(sheet.tile >> vec2u(level), vec2u(1u)));
        let place = sheet.levels[level];
        let at = texel_in_atlas(place, size, border, uv) + unpack_bytes(tile) * (size + 2.0 * border);
        let scaled = at * environment.texel_sizes[sheet.format].xy;
        let layer = place >> (2u * ATLAS_SIDE_BITS);
        var texel: vec4f;
        if sheet.format == 0u {
            texel = textureSampleLevel(grey_atlas, bilinear, scaled, layer, 0.0).rrrg;
        } else if sheet.format == 1u {
            texel = textureSampleLevel(color_atlas, bilinear, scaled, layer, 0.0);
        } else {
            texel = textureSampleLevel(deep_atlas, bilinear, scaled, layer, 0.0);
        }
        sum += texel * (1.0 - abs(detail - f32(level)));
    }
    return sum;
}

// Each frame is carried along its vectors to the time that is shown. Their green points up.
fn motion_at(tiling: Tiling, uv: vec2f) -> vec4f {
    let render = &emitter_params[tiling.row].render;
    let texels = small_floats(render.sheets[MOTION_SHEET].tile) / pixels_in_tile(tiling);
    var vectors: vec4f;
    for (var frame = 0u; frame < 2u; frame++) {
        vectors = vec4f(vectors.zw, sample_any(tiling.row, MOTION_SHEET, tiling.tiles >> (16u * frame), uv, max(texels.x, texels.y)).rg);
    }
    return (2.0 * vectors - 1.0) * vec4f(1.0, -1.0, 1.0, -1.0) * (vec4f(0.0, 0.0, 1.0, 1.0) - tiling.blend) * render.motion_strength;
}

fn unpremultiply(texel: vec4f) -> vec4f {
    return vec4f(texel.rgb / max(texel.a, 1e-6), texel.a);
}
