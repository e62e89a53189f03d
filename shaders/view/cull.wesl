// Turns the plain particles that a view sees into sprites, and gives each slot a sort key.

import package::shared::material::{BLEND_ADDITIVE, BLEND_ALPHA, MASK_SQUARE, ROLE_NONE, ROLE_SPRITE, Material, has_fog};
import package::shared::particle::PAGE_SIZE;
import package::shared::tables::Affine;
import package::shared::variant::{PASS_SPLATS, uses_appearance};
import package::shared::view::{FOG_NONE, KEY_NOT_DRAWN, PageHead, Sprite};
import package::common::bindings::emitter_params;
import package::common::math::transform_point;
import package::common::packing::pack_pair;
import package::common::pages::{Invocation, entry_count, group_index, page_entry, slot_offset};
import package::common::value::evaluate;
import package::view::bindings::{keys, sprite_pages, view};
import package::view::mask::{SPRITE_MARGIN, sprite_shape};
import package::view::present::{ShownParticle, draw_jobs, is_for_variant, job_of, present, present_color};
import package::view::projection::{Footprint, encode_srgb, fog_visibility, plane_at, project, sort_key};
import package::view::roulette::{roulette, target_uniforms};
import package::view::splat::{can_splat, splat, test_samples};

// A view with so many slots is crowded. Squares narrower than that many pixels then keep to the grid.
const CROWDED_SLOTS = 65536u;
const ALIGNED_PIXELS = 8.0;

struct ProjectedSprite {
    is_seen: bool,
    centre: vec3f,
    radius: f32,
    footprint: Footprint,
}

fn project_sprite(job_index: u32, shown: ShownParticle) -> ProjectedSprite {
    let axes = Affine(view.to_view[0], view.to_view[1], view.to_view[2], draw_jobs[job_index].origin);
    let centre = transform_point(axes, shown.position);
    let radius = shown.size * view.size_scale;
    let footprint = project(centre, radius);

    let pixels = min(footprint.radius.x, footprint.radius.y);
    let reach = footprint.radius + SPRITE_MARGIN;
    let on_screen = all(footprint.centre + reach > vec2f(0.0)) && all(footprint.centre - reach < view.viewport);
    // A mirror's oblique near plane can cut through a sprite.
    let depth = plane_at(view.depth_row, centre) * footprint.inverse_w;
    let tilt = (abs(view.depth_row.x) + abs(view.depth_row.y)) * (radius * footprint.inverse_w);
    let in_range = depth + tilt >= 0.0 && depth - tilt <= 1.0;
    return ProjectedSprite(shown.is_alive && pixels > 1e-6 && pixels < 1e12 && on_screen && in_range, centre, radius, footprint);
}

// Moves a small square onto whole pixels, and changes its alpha so that its light stays the same.
// Smooth edges would double the pixels that it touches, and in a crowd they can't be made out.
fn align_to_pixels(seen: ptr<function, ProjectedSprite>, color: ptr<function, vec4f>) {
    let footprint = seen.footprint;
    let width = max(2.0 * footprint.radius.y, 1.0);
    let nearest = floor(width + 0.501);
    // Shrinking mustn't take it beyond opaque, or beyond white, where a target may clip it.
    let peak = color.a * max(max(color.r, color.g), max(color.b, 1.0));
    let whole = select(nearest, ceil(width - 0.001), peak * (width * width) > nearest * nearest);
    let scale = whole / width;
    let centre = floor(footprint.centre - 0.5 * whole + 0.501) + 0.5 * whole;
    seen.centre += vec3f((centre - footprint.centre) / (view.pixel_scale * footprint.inverse_w), 0.0);
    seen.radius *= scale;
    seen.footprint = Footprint(centre, footprint.radius * scale, footprint.inverse_w);
    color.a = min(color.a / (scale * scale), 1.0);
}

fn sprite_color(job_index: u32, shown: ShownParticle, centre: vec3f) -> vec4f {
    let params = &emitter_params[draw_jobs[job_index].emitter.row];
    var color = present_color(job_index, shown);
    if uses_appearance(draw_jobs[job_index].emitter.features) {
        color = vec4f(color.rgb * (1.0 + max(evaluate(params.render.emissive, shown.moment), 0.0)), color.a);
    }
    color = clamp(color, vec4f(0.0), vec4f(vec3f(65520.0), 1.0));
    if view.fog != FOG_NONE {
        let visibility = select(1.0, fog_visibility(centre), has_fog(params.material.flags));
        let tinted = vec4f(mix(view.fog_color, color.rgb, visibility), color.a);
        color = select(vec4f(color.rgb, color.a * visibility), tinted, params.material.blend == BLEND_ALPHA);
    }
    if view.encodes_srgb != 0u {
        color = vec4f(encode_srgb(color.rgb), color.a);
    }
    return color;
}

// Returns the slot's sort key.
fn cull_sprite(index: u32, lane: u32, material: Material) -> u32 {
    let job_index = job_of(index, lane);
    var key = KEY_NOT_DRAWN;
    let shown = present(index, lane);
    var seen = project_sprite(job_index, shown);
    if seen.is_seen {
        var color = sprite_color(job_index, shown, seen.centre);
        let is_crowded = entry_count() * PAGE_SIZE >= CROWDED_SLOTS;
        if is_crowded && material.mask == MASK_SQUARE && 2.0 * seen.footprint.radius.y < ALIGNED_PIXELS {
            align_to_pixels(&seen, &color);
        }
        let shape = sprite_shape(seen.footprint, material.mask);
        var is_quad = true;
        if PASS_SPLATS && material.blend == BLEND_ADDITIVE && can_splat(seen) {
            let samples = test_samples(seen, shape.pixels);
            is_quad = all(samples);
            if !samples.y {
                splat(seen, shape, color, shown.moment.identity);
            }
        }
        if is_quad {
            if target_uniforms.is_coarse != 0u {
                color.a *= roulette(vec4f(color.rgb, color.a * shape.fade), material.blend, shown.moment.identity);
            }
            if color.a > 0.0 {
                let at = seen.centre;
                sprite_pages[index].sprites[lane] =
                    Sprite(at.x, at.y, at.z, seen.radius, pack_pair(color.r, color.g), pack_pair(color.b, color.a));
                key = sort_key(draw_jobs[job_index].group, at.z);
            }
        }
    }
    return key;
}

@compute @workgroup_size(PAGE_SIZE)
fn cull(invocation: Invocation) {
    let lane = invocation.lane;
    let index = group_index(invocation);
    if index >= entry_count() {
        return;
    }
    let job = &draw_jobs[page_entry(index).job];
    let material = emitter_params[job.emitter.row].material;
    if lane == 0u {
        let first_primitive = job.first_primitive + slot_offset(job.emitter.slots, index, 0u);
        sprite_pages[index].head = PageHead(material, job.role, job.group, first_primitive, job.has_faces);
    }
    // The kernels that build primitives have already written the keys of their slots.
    if job.role == ROLE_SPRITE && is_for_variant(index) {
        keys[index * PAGE_SIZE + lane] = cull_sprite(index, lane, material);
    } else if job.role >= ROLE_NONE {
        keys[index * PAGE_SIZE + lane] = KEY_NOT_DRAWN;
    }
}
