// The compute rasteriser. Tiny triangles are the slowest thing that a rasteriser does, and addition
// needs no order, so small additive sprites are added up here and laid over the quads afterwards.
// That is right only for sprites with no alpha sprite in front, which `cover` finds out first.

// Whether the host has a depth buffer that sprites must stay in front of.
override TESTS_DEPTH: bool;
// Whether there are alpha sprites, and so `cover` has run.
override HAS_COVER: bool;

@group(0) @binding(9) var scene_depth: texture_2d<f32>;

// Beyond this radius in pixels, a quad is quicker.
const SPLAT_RADIUS = 4.0;

fn pixels_under(footprint: Footprint) -> Area {
    return Area(
        naturals(snap(footprint.centre - footprint.radius) + 0.5),
        naturals(snap(footprint.centre + footprint.radius) + 0.5),
    );
}

fn cells_under(footprint: Footprint) -> Area {
    return cells_between(footprint.centre - footprint.radius, footprint.centre + footprint.radius);
}

@compute @workgroup_size(PAGE_SIZE)
fn cover(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = unfold(group, groups);
    if index >= lens.entries {
        return;
    }
    let job_index = entries[index].job;
    let material = emitters[jobs[job_index].stream.emitter].material;
    if material.blend != BLEND_ALPHA || jobs[job_index].role != ROLE_SPRITE {
        return;
    }
    let seen = sight(job_index, present(index, lane), material.mask);
    if seen.is_seen {
        mark_cover(cells_under(seen.footprint), depth_key(seen.centre.z));
    }
}

fn can_splat(seen: Sighting) -> bool {
    if any(seen.footprint.radius > vec2f(SPLAT_RADIUS)) {
        return false;
    }
    var nearest = 0u;
    if HAS_COVER {
        let cells = cells_under(seen.footprint);
        for (var y = cells.low.y; y < cells.high.y; y++) {
            for (var x = cells.low.x; x < cells.high.x; x++) {
                nearest = max(nearest, atomicLoad(&tally.cover[y * COVER_SIDE + x]));
            }
        }
    }
    return depth_key(seen.centre.z) > nearest;
}

fn is_in_front(pixel: vec2u, depth: f32) -> bool {
    let scene = textureLoad(scene_depth, lens.origin + pixel, 0).x;
    return select(depth <= scene, depth >= scene, lens.is_reversed != 0u);
}

// An add that needs no answer is much the quicker, so only a random few sprites watch for pixels
// that are filling up: one for each 2^22 of light. A pixel is full at 2^30 and wraps at 2^32, and
// the chance that none of the 768 due in between comes is e^-768. Being seen full is the same as
// ending up full, so the picture doesn't depend on who saw it.
const LIGHT_PER_WATCHER = 4194304.0;

fn add_light(at: u32, light: vec3f, watches: bool) {
    if !watches {
        let amount = bitcast<vec3u>(integers(floor(light)));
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

fn splat(seen: Sighting, color: vec4f, mask: u32, identity: u32) {
    let footprint = seen.footprint;
    let light = color.rgb * (color.a * LIGHT_SCALE);
    // Rounding up or down at random lets light that is too faint for one step still add up.
    let dither = random(identity, CHANNEL_DITHER);
    let watches = dither * LIGHT_PER_WATCHER < max(light.r, max(light.g, light.b));
    let depth = plane_at(lens.depth_row, seen.centre) * footprint.inverse_w;
    let inverse_radius = 1.0 / footprint.radius;
    let area = pixels_under(footprint);
    let width = naturals(lens.viewport).x;

    // One loop and not two, so that a tall sprite and a wide one beside it don't both cost a square.
    var pixel = area.low;
    for (var left = (area.high.x - area.low.x) * (area.high.y - area.low.y); left > 0u; left--) {
        let place = (vec2f(pixel) + 0.5 - footprint.centre) * inverse_radius;
        let coverage = mask_at(mask, place, footprint.radius.y);
        if coverage > 0.0 && (!TESTS_DEPTH || is_in_front(pixel, depth)) {
            add_light((pixel.y * width + pixel.x) * 4u, light * coverage + dither, watches);
        }
        pixel = select(vec2u(pixel.x + 1u, pixel.y), vec2u(area.low.x, pixel.y + 1u), pixel.x + 1u == area.high.x);
    }
}
