// The kernels that depend on how much of the screen is covered: the fill budget, and the marking of
// cells where alpha primitives hide splats.
//
// The budget sorts what is drawn into buckets by cost, and pays for them from the cheapest up.
// Within a bucket each particle has a random place in the queue, so that those of one size don't
// all come and go together.

import package::shared::material::{BLEND_ALPHA, ROLE_LIGHT, ROLE_MESH, ROLE_RIBBON, ROLE_SPRITE, has_mesh};
import package::shared::particle::PAGE_SIZE;
import package::shared::tables::CHANNEL_DITHER;
import package::shared::view::{FILL_BUCKETS, FIRST_BUCKET, KEY_NOT_DRAWN, Primitive};
import package::common::bindings::emitter_params;
import package::common::packing::{from_short, pack_pair, to_short, unpack_pair};
import package::common::pages::{Invocation, entry_count, group_index, page_entry};
import package::common::particle::load_particle;
import package::common::random::random;
import package::view::banks::{is_in_bank, place_in_bank, primitives};
import package::view::bindings::{keys, sprite_pages, view};
import package::view::build::{density_for, primitive_index};
import package::view::occlusion::{cells_between, mark_occluder};
import package::view::present::{draw_jobs, listed_slot};
import package::view::primitive::bounding_sphere;
import package::view::projection::{depth_key, project};
import package::view::screen::{screen_bounds, w_at};
import package::view::tally::tally;

// Smaller particles cost nothing. Splats are within this, so they don't change the picture.
const FREE_PIXELS = 64.0;
// Particles fade over this last share of the budget.
const FADING_SHARE = 0.25;

fn area_of(corners: vec4f) -> f32 {
    return (corners.z - corners.x) * (corners.w - corners.y);
}

fn pixels_of_primitive(primitive: Primitive, job_index: u32) -> f32 {
    let role = draw_jobs[job_index].role;
    let sphere = bounding_sphere(primitive, role);
    let w = max(w_at(sphere.xyz), 1e-12);
    var area = 4.0 * primitive.density.x * primitive.density.y;
    if role == ROLE_RIBBON {
        area = distance(primitive.a, primitive.c) * (length(primitive.b) + length(primitive.d)) * density_for(job_index) * density_for(job_index);
    }
    return select(min(area / (w * w), area_of(screen_bounds(sphere))), 0.5 * area_of(screen_bounds(sphere)), role == ROLE_MESH);
}

// Returns `FILL_BUCKETS` for a slot that the budget doesn't count.
fn cost_bucket(index: u32, lane: u32) -> u32 {
    let job = &draw_jobs[page_entry(index).job];
    var pixels = 0.0;
    if job.role == ROLE_SPRITE {
        let sprite = sprite_pages[index].sprites[lane];
        let seen = project(vec3f(sprite.x, sprite.y, sprite.z), sprite.radius);
        pixels = area_of(clamp(vec4f(seen.centre - seen.radius, seen.centre + seen.radius), vec4f(0.0), view.viewport.xyxy));
    } else if job.role != ROLE_LIGHT {
        pixels = pixels_of_primitive(primitives[place_in_bank(primitive_index(index, lane))], page_entry(index).job);
    }
    let cost = pixels * emitter_params[job.emitter.row].render.fill_cost;
    let bucket = clamp(bitcast<u32>(cost) >> 20u, FIRST_BUCKET, FIRST_BUCKET + FILL_BUCKETS - 1u) - FIRST_BUCKET;
    return select(FILL_BUCKETS, bucket, pixels > FREE_PIXELS && cost > 0.0);
}

// Whether a slot is drawn, and goes with the bank that is bound.
fn is_drawn(index: u32, lane: u32) -> bool {
    return index < entry_count() && keys[index * PAGE_SIZE + lane] != KEY_NOT_DRAWN && is_in_bank(primitive_index(index, lane));
}

@compute @workgroup_size(PAGE_SIZE)
fn mark_primitive_occluders(invocation: Invocation) {
    let lane = invocation.lane;
    let index = group_index(invocation);
    let job = &draw_jobs[page_entry(min(index, entry_count() - 1u)).job];
    let hides = job.role != ROLE_SPRITE && job.role < ROLE_LIGHT && emitter_params[job.emitter.row].material.blend == BLEND_ALPHA;
    if hides && is_drawn(index, lane) {
        let primitive = primitives[place_in_bank(primitive_index(index, lane))];
        let sphere = bounding_sphere(primitive, job.role);
        let bias = emitter_params[primitive.row].render.sort_bias * 2.0 * view.size_scale;
        let corners = screen_bounds(sphere);
        let nearest = sphere.z - max(select(0.0, sphere.w, has_mesh(emitter_params[primitive.row].material.flags)), bias) * view.forward;
        mark_occluder(cells_between(corners.xy, corners.zw), depth_key(nearest));
    }
}

@compute @workgroup_size(PAGE_SIZE)
fn fill_histogram(invocation: Invocation) {
    let lane = invocation.lane;
    let index = group_index(invocation);
    if is_drawn(index, lane) {
        let bucket = cost_bucket(index, lane);
        if bucket < FILL_BUCKETS {
            atomicAdd(&tally.fill[bucket], 1u);
        }
    }
}

fn bucket_cost(bucket: u32) -> f32 {
    return bitcast<f32>((FIRST_BUCKET + bucket + 1u) << 20u);
}

// Replaces each bucket's count with the cost of that bucket and all cheaper ones.
@compute @workgroup_size(1)
fn fill_cutoff() {
    var spent = 0.0;
    for (var bucket = 0u; bucket < FILL_BUCKETS; bucket++) {
        spent += f32(atomicLoad(&tally.fill[bucket])) * bucket_cost(bucket);
        atomicStore(&tally.fill[bucket], bitcast<u32>(spent));
    }
}

// The factor on a particle's alpha. `rank` is its place in its bucket's queue, from 0 to 1.
fn budget_fade(bucket: u32, rank: f32) -> f32 {
    let before = select(0.0, bitcast<f32>(atomicLoad(&tally.fill[max(bucket, 1u) - 1u])), bucket > 0u);
    let first = before + bucket_cost(bucket);
    let spent = first + (bitcast<f32>(atomicLoad(&tally.fill[bucket])) - first) * rank;
    return saturate((view.fill_budget - spent) / max(FADING_SHARE * view.fill_budget, 1e-6));
}

@compute @workgroup_size(PAGE_SIZE)
fn fill_fade(invocation: Invocation) {
    let lane = invocation.lane;
    let index = group_index(invocation);
    if !is_drawn(index, lane) {
        return;
    }
    let bucket = cost_bucket(index, lane);
    let slot = listed_slot(index, lane);
    let rank = random(load_particle(draw_jobs[slot.entry.job].emitter, slot.entry, slot.offset).identity + 1u, CHANNEL_DITHER);
    let fade = select(1.0, budget_fade(bucket % FILL_BUCKETS, rank), bucket < FILL_BUCKETS);
    if fade == 0.0 {
        keys[index * PAGE_SIZE + lane] = KEY_NOT_DRAWN;
    } else if fade < 1.0 && draw_jobs[page_entry(index).job].role == ROLE_SPRITE {
        let pair = &sprite_pages[index].sprites[lane].blue_alpha;
        *pair = (*pair & 0xffffu) | (to_short(from_short(*pair >> 16u) * fade) << 16u);
    } else if fade < 1.0 {
        let fades = unpack_pair(primitives[place_in_bank(primitive_index(index, lane))].fades) * fade;
        primitives[place_in_bank(primitive_index(index, lane))].fades = pack_pair(fades.x, fades.y);
    }
}
