// The compute rasteriser. Tiny triangles are the slowest thing that a rasteriser does, and addition
// needs no order, so small additive sprites are added up here and laid over the quads afterwards.
// That is right only for sprites with no alpha sprite in front, which `cover` finds out first.

// Whether the host has a depth buffer that sprites must stay in front of.
override TESTS_DEPTH: bool;

@group(0) @binding(9) var scene_depth: texture_2d<f32>;

// Beyond this radius in pixels, a quad is quicker.
const SPLAT_RADIUS = 4.0;

// Columns and rows from `low` up to but not including `high`.
struct Area {
    low: vec2u,
    high: vec2u,
}

fn pixels_under(footprint: Footprint) -> Area {
    return Area(
        vec2u(snap(footprint.centre - footprint.radius) + 0.5),
        vec2u(snap(footprint.centre + footprint.radius) + 0.5),
    );
}

fn cells_under(footprint: Footprint) -> Area {
    let cells_per_pixel = (f32(COVER_SIDE) - 0.01) / lens.viewport;
    return Area(
        vec2u(snap(footprint.centre - footprint.radius) * cells_per_pixel),
        vec2u(snap(footprint.centre + footprint.radius) * cells_per_pixel) + 1u,
    );
}

override HAS_COVER: bool;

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
    let material = emitters[jobs[job_index].emitter].material;
    if material.blend != BLEND_ALPHA {
        return;
    }
    let seen = sight(job_index, present(index, lane), material.mask);
    if !seen.is_seen {
        return;
    }
    let key = depth_key(seen.centre.z);
    let cells = cells_under(seen.footprint);
    for (var y = cells.low.y; y < cells.high.y; y++) {
        for (var x = cells.low.x; x < cells.high.x; x++) {
            // Most sprites aren't the nearest, and a load is far cheaper than a contended write.
            if atomicLoad(&tally.cover[y * COVER_SIDE + x]) < key {
                atomicMax(&tally.cover[y * COVER_SIDE + x], key);
            }
        }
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

fn add_light(pixel: vec2u, amount: vec3u) {
    let at = (pixel.y * u32(lens.viewport.x) + pixel.x) * 4u;
    let before = vec3u(
        atomicAdd(&tally.light[at], amount.r),
        atomicAdd(&tally.light[at + 1u], amount.g),
        atomicAdd(&tally.light[at + 2u], amount.b),
    );
    let wrapped = before > ~amount;
    if any(wrapped) {
        atomicOr(&tally.light[at + 3u], u32(wrapped.r) | (u32(wrapped.g) << 1u) | (u32(wrapped.b) << 2u));
    }
}

// `dither` rounds up or down at random, so that light too faint for one step still adds up.
fn splat(seen: Sighting, color: vec4f, mask: u32, dither: f32) {
    let footprint = seen.footprint;
    let light = color.rgb * (color.a * LIGHT_SCALE);
    let depth = plane_at(lens.depth_row, seen.centre) * footprint.inverse_w;
    let inverse_radius = 1.0 / footprint.radius;
    let area = pixels_under(footprint);
    for (var y = area.low.y; y < area.high.y; y++) {
        for (var x = area.low.x; x < area.high.x; x++) {
            let pixel = vec2u(x, y);
            let place = (vec2f(pixel) + 0.5 - footprint.centre) * inverse_radius;
            let coverage = mask_at(mask, place, footprint.radius.y);
            if coverage > 0.0 && (!TESTS_DEPTH || is_in_front(pixel, depth)) {
                add_light(pixel, vec3u(light * coverage + dither));
            }
        }
    }
}
