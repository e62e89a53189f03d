// The compute rasteriser. Tiny triangles are the slowest thing that a rasteriser does, and addition
// needs no order, so small additive sprites are added up here and laid over the quads afterwards.
// That is right only for sprites with no alpha sprite in front, which the occlusion grid tells.

import package::shared::material::{BLEND_ALPHA, ROLE_SPRITE};
import package::shared::particle::PAGE_SIZE;
import package::shared::tables::CHANNEL_DITHER;
import package::shared::variant::{PASS_DEPTH_TEST, PASS_MULTISAMPLING, PASS_OCCLUDERS};
import package::shared::view::{OCCLUSION_SIDE, SPLAT_TILE};
import package::common::bindings::emitter_params;
import package::common::math::{integers, naturals};
import package::common::pages::{Invocation, entry_count, group_index, page_entry};
import package::common::random::random;
import package::view::bindings::{multisampled_depth, scene_depth, view};
import package::view::cull::{ProjectedSprite, project_sprite};
import package::view::mask::{SPRITE_MARGIN, GridRect, SpriteShape, mask_at};
import package::view::occlusion::{cells_between, mark_occluder};
import package::view::present::{draw_jobs, is_for_variant, job_of, present};
import package::view::projection::{Footprint, depth_key, plane_at};
import package::view::roulette::target_uniforms;
import package::view::tally::{LIGHT_FULL, LIGHT_SCALE, finished_tally, is_touched, place_of_pixel, tally, tile_columns,
    tile_corner};

// Beyond this radius in pixels, a quad is quicker.
const SPLAT_RADIUS = 4.0;

fn cells_under(footprint: Footprint) -> GridRect {
    let reach = footprint.radius + SPRITE_MARGIN;
    return cells_between(footprint.centre - reach, footprint.centre + reach);
}

@compute @workgroup_size(PAGE_SIZE)
fn mark_sprite_occluders(invocation: Invocation) {
    let lane = invocation.lane;
    let index = group_index(invocation);
    if index >= entry_count() || !is_for_variant(index) {
        return;
    }
    let job_index = page_entry(index).job;
    let material = emitter_params[draw_jobs[job_index].emitter.row].material;
    if material.blend != BLEND_ALPHA || draw_jobs[job_index].role != ROLE_SPRITE {
        return;
    }
    let seen = project_sprite(job_of(index, lane), present(index, lane));
    if seen.is_seen {
        mark_occluder(cells_under(seen.footprint), depth_key(seen.centre.z));
    }
}

fn can_splat(seen: ProjectedSprite) -> bool {
    if any(seen.footprint.radius > vec2f(SPLAT_RADIUS)) || seen.centre.z * view.forward >= view.nearest_slice {
        return false;
    }
    var nearest = 0u;
    if PASS_OCCLUDERS {
        let cells = cells_under(seen.footprint);
        for (var y = cells.low.y; y < cells.high.y; y++) {
            for (var x = cells.low.x; x < cells.high.x; x++) {
                nearest = max(nearest, atomicLoad(&tally.occluders[y * OCCLUSION_SIDE + x]));
            }
        }
    }
    return depth_key(seen.centre.z) > nearest;
}

fn is_in_front(depth: f32, scene: f32) -> bool {
    return select(depth <= scene, depth >= scene, view.is_reversed != 0u);
}

fn depth_of(seen: ProjectedSprite) -> f32 {
    return plane_at(view.depth_row, seen.centre) * seen.footprint.inverse_w;
}

// With nested loops, a tall sprite and a wide one in one subgroup would both cost a square.
fn next_pixel(pixel: vec2u, area: GridRect) -> vec2u {
    return select(vec2u(pixel.x + 1u, pixel.y), vec2u(area.low.x, pixel.y + 1u), pixel.x + 1u == area.high.x);
}

// Whether any of a sprite's samples pass the depth test, and whether any fail. A sum has no samples,
// so with MSAA a sprite at the edge of something is left to the quads.
fn test_samples(seen: ProjectedSprite, area: GridRect) -> vec2<bool> {
    if !(PASS_MULTISAMPLING && target_uniforms.depth_samples > 1u) {
        return vec2(true, false);
    }
    var found = vec2(false);
    var pixel = area.low;
    for (var left = (area.high.x - area.low.x) * (area.high.y - area.low.y); left > 0u; left--) {
        for (var n = 0u; n < target_uniforms.depth_samples; n++) {
            let passes = is_in_front(depth_of(seen), textureLoad(multisampled_depth, view.origin + pixel, n).x);
            found |= vec2(passes, !passes);
        }
        pixel = next_pixel(pixel, area);
    }
    return found;
}

// Clears the tiles that had splats when the view was last prepared.
@compute @workgroup_size(SPLAT_TILE)
fn clear_splats(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    let corner = tile_corner(tile.x) + vec2u(lane, 0u);
    let size = naturals(view.viewport);
    if is_touched(tile.x) && corner.x < size.x {
        for (var y = corner.y; y < min(corner.y + SPLAT_TILE, size.y); y++) {
            finished_tally.light[place_of_pixel(vec2u(corner.x, y))] = vec4u(0u);
        }
    }
}

// An atomic add whose result is unused is much quicker, so only a random few sprites check for
// pixels that are filling up: one for each 2^22 of light. A pixel is full at 2^30 and wraps at
// 2^32, and the chance that none of the 768 checks due in between comes is e^-768. A pixel that is
// seen full also ends up full, so the picture doesn't depend on which sprite saw it.
const LIGHT_PER_CHECK = 4194304.0;

// `light` is in whole steps.
fn add_light(at: u32, light: vec3f, checks_overflow: bool) {
    if !checks_overflow {
        let amount = bitcast<vec3u>(integers(light));
        atomicAdd(&tally.light[at], amount.r);
        atomicAdd(&tally.light[at + 1u], amount.g);
        atomicAdd(&tally.light[at + 2u], amount.b);
        return;
    }
    let amount = vec3u(min(light, vec3f(f32(LIGHT_FULL))));
    for (var channel = 0u; channel < 3u; channel++) {
        if atomicAdd(&tally.light[at + channel], amount[channel]) >= LIGHT_FULL - amount[channel] {
            atomicOr(&tally.light[at + 3u], 1u << channel);
        }
    }
}

fn splat(seen: ProjectedSprite, shape: SpriteShape, color: vec4f, identity: u32) {
    let footprint = seen.footprint;
    let light = color.rgb * (color.a * shape.fade * LIGHT_SCALE);
    let dither = random(identity, CHANNEL_DITHER);
    let checks_overflow = dither * LIGHT_PER_CHECK < max(light.r, max(light.g, light.b));
    let inverse_half = 1.0 / shape.half;
    let area = shape.pixels;
    // Most tiles are marked already, and a load is far cheaper than a contended write.
    let tile = min(area.low, naturals(view.viewport) - 1u) / SPLAT_TILE;
    if atomicLoad(&tally.light[tile.y * tile_columns() + tile.x]) == 0u {
        atomicStore(&tally.light[tile.y * tile_columns() + tile.x], 1u);
    }

    // What is left of a step goes on to the next pixel, so a faint sprite's sum is steady. It starts
    // at random, so that light which is too faint for one step still adds up.
    var remainder = vec3f(dither);
    var pixel = area.low;
    for (var left = (area.high.x - area.low.x) * (area.high.y - area.low.y); left > 0u; left--) {
        let coverage = mask_at(shape.mask, (vec2f(pixel) + 0.5 - footprint.centre) * inverse_half, shape.half);
        let owed = light * coverage + remainder;
        let steps = floor(owed);
        remainder = owed - steps;
        if coverage > 0.0 && (!(PASS_DEPTH_TEST && target_uniforms.depth_samples == 1u) || is_in_front(depth_of(seen), textureLoad(scene_depth, view.origin + pixel, 0).x)) {
            add_light(place_of_pixel(pixel) * 4u, steps, checks_overflow);
        }
        pixel = next_pixel(pixel, area);
    }
}
