// What the kernels that build primitives share: placing a particle in the view, evaluating its
// material, and giving it a sort key.

import package::shared::emitter::{AXES_EFFECT, AXES_PARTICLE, COLLIDER_PLANE, Collider};
import package::shared::material::{ROLE_BILLBOARD, ROLE_SPRITE, has_bounds, has_clip, has_custom_fragment, has_flipbook,
    has_glow, has_ground, has_keep_size};
import package::shared::particle::PAGE_SIZE;
import package::shared::view::{KEY_NOT_DRAWN, Primitive};
import package::common::analytic::Flight;
import package::common::bindings::emitter_params;
import package::common::grid::ground_under;
import package::common::math::{UP, handedness_of, invert, transform_gradient, transform_point, transform_vector};
import package::common::packing::{pack_color, pack_pair};
import package::common::pages::page_entry;
import package::common::rotation::{Basis, from_basis};
import package::common::value::{Moment, evaluate};
import package::view::banks::{place_in_bank, primitives};
import package::view::bindings::{keys, view};
import package::view::flipbook::{Frame, frame_at};
import package::view::present::draw_jobs;
import package::view::primitive::bounding_sphere;
import package::view::projection::sort_key;
import package::view::roulette::billboard_roulette;
import package::view::screen::{direction_in_view, is_in_view, is_perspective, towards_camera, w_at};
import package::view::thin::{fit_to_pixels, least_half_width};

// A particle's position and size in view space.
struct Placed {
    centre: vec3f,
    radius: f32,
    // The sprite's `axis`, or the ground's normal.
    axis: vec3f,
    fade: f32,
    // The factor on lengths that keeps its size on the screen when it is moved towards the camera.
    scale: f32,
}

fn ramp(line: vec2f, x: f32) -> f32 {
    return saturate(line.x * x + line.y);
}

// Drops a point in the effect's space onto the ground. The result's `moved` is the point there, and
// its `velocity` is the normal.
fn onto_ground(ground: Collider, point: vec3f) -> Flight {
    let local = transform_point(ground.to_local, point);
    if ground.kind == COLLIDER_PLANE {
        let normal = transform_gradient(ground.to_local, UP);
        return Flight(point - normal * local.y, normal);
    }
    let under = ground_under(ground, local);
    return Flight(point + UP * (under.w - local.y), under.xyz);
}

// The pixels in one unit of view space where w is 1.
fn density_for(job_index: u32) -> f32 {
    return abs(view.pixel_scale.y) * draw_jobs[job_index].resolution;
}

// A w that is positive even for a particle that reaches out from behind the camera.
fn safe_w(centre: vec3f, radius: f32) -> f32 {
    return max(w_at(centre), max(abs(view.w_row.x) * radius * 0.01, 1e-12));
}

fn place_in_view(job_index: u32, world: vec3f, rotation: vec4f, size: f32) -> Placed {
    let job = &draw_jobs[job_index];
    let flags = emitter_params[job.emitter.row].material.flags;
    let render = &emitter_params[job.emitter.row].render;
    var position = world;
    var axis = select(render.axis, transform_vector(job.pose, render.axis), render.axes == AXES_EFFECT);
    axis = select(axis, from_basis(Basis(rotation, handedness_of(job.pose)), axis), render.axes == AXES_PARTICLE);
    var fade = 1.0;
    if has_ground(flags) || has_bounds(flags) {
        let to_effect = invert(job.pose);
        let in_effect = transform_point(to_effect, position);
        fade = f32(all(abs(in_effect - render.bounds) <= render.bounds_extent));
        if has_ground(flags) {
            let grounded = onto_ground(render.ground, in_effect);
            position = transform_point(job.pose, grounded.moved);
            axis = transform_gradient(to_effect, grounded.velocity);
        }
    }

    let metre = 2.0 * view.size_scale;
    var centre = view.to_view * position + job.origin;
    let range = select(centre.z * view.forward, length(centre), is_perspective());
    fade *= ramp(render.near, range / metre) * ramp(render.far, range / metre);
    centre += towards_camera(centre) * (render.towards_camera * metre);
    var scale = 1.0;
    if has_keep_size(flags) && is_perspective() {
        scale = max(1.0 - render.towards_camera * metre / max(range, 1e-12), 0.0);
    }
    let radius = max(size, 0.0) * view.size_scale * scale;
    let pixels = 2.0 * radius * abs(view.pixel_scale.y) / safe_w(centre, radius);
    fade *= ramp(render.small, pixels) * ramp(render.large, pixels);
    return Placed(centre, radius, direction_in_view(axis), fade, scale);
}

// Widens what is so thin that it would twinkle. Returns the half extent in pixels, and the factor
// on alpha that makes up for the widening.
fn at_least_a_pixel(job_index: u32, half_pixels: f32) -> vec2f {
    let params = &emitter_params[draw_jobs[job_index].emitter.row];
    let wanted = max(half_pixels, 0.5 * params.render.min_pixels * draw_jobs[job_index].resolution);
    let shown = max(wanted, least_half_width(params.material));
    return vec2f(shown, wanted / shown);
}

fn hairline(job_index: u32) -> vec2f {
    return at_least_a_pixel(job_index, 0.5 * draw_jobs[job_index].resolution);
}

fn pack_for_drawing(color: vec4f) -> vec2u {
    return pack_color(vec4f(color.rgb, min(color.a, 1.0)));
}

// Makes a primitive that has everything but its geometry and colours.
fn new_primitive(row: u32, moment: Moment, age: f32) -> Primitive {
    let flags = emitter_params[row].material.flags;
    var primitive: Primitive;
    primitive.row = row;
    primitive.identity = moment.identity;
    var frame: Frame;
    if has_flipbook(flags) {
        frame = frame_at(row, moment, age);
    }
    primitive.tiles = frame.tiles.x | (frame.tiles.y << 16u);
    primitive.life_and_blend = pack_pair(saturate(moment.life), frame.blend);
    if has_glow(flags) {
        let render = &emitter_params[row].render;
        primitive.glow = pack_pair(saturate(evaluate(render.additive, moment)), evaluate(render.emissive, moment));
    }
    return primitive;
}

// Gives a primitive its sort key. With a clip or custom code, an alpha of 0 may still be seen.
fn with_key(job_index: u32, unsorted: Primitive) -> Primitive {
    var primitive = unsorted;
    if draw_jobs[job_index].role == ROLE_BILLBOARD {
        let material = emitter_params[primitive.row].material;
        let resolution = draw_jobs[job_index].resolution;
        primitive = billboard_roulette(fit_to_pixels(primitive, material, resolution), material, resolution);
    }
    let sphere = bounding_sphere(primitive, draw_jobs[job_index].role);
    let has_alpha = (primitive.colors.y | primitive.colors.w) >> 16u != 0u || (has_clip(emitter_params[primitive.row].material.flags) || has_custom_fragment(emitter_params[primitive.row].material.flags));
    let margin = safe_w(sphere.xyz, sphere.w) / density_for(job_index);
    let is_seen = primitive.fades != 0u && has_alpha && sphere.w < 1e18 && is_in_view(sphere + vec4f(0.0, 0.0, 0.0, margin));
    let bias = emitter_params[primitive.row].render.sort_bias * 2.0 * view.size_scale * view.forward;
    primitive.key = select(KEY_NOT_DRAWN, sort_key(draw_jobs[job_index].group, sphere.z - bias), is_seen);
    return primitive;
}

// The index among the view's primitives of a listed slot. Plain sprites go with the first bank.
fn primitive_index(index: u32, lane: u32) -> u32 {
    let job = &draw_jobs[page_entry(index).job];
    return select(job.first_primitive + (index - job.emitter.slots.first_entry) * PAGE_SIZE + lane, 0u, job.role == ROLE_SPRITE);
}

fn store_primitive(index: u32, lane: u32, primitive: Primitive) {
    keys[index * PAGE_SIZE + lane] = primitive.key;
    if primitive.key != KEY_NOT_DRAWN {
        primitives[place_in_bank(primitive_index(index, lane))] = primitive;
    }
}

fn no_primitive() -> Primitive {
    var primitive: Primitive;
    primitive.key = KEY_NOT_DRAWN;
    return primitive;
}
