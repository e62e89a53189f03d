// Builds a primitive for each particle that is a shaped sprite, a decal, a mesh or a light.

import package::shared::material::{FACING_CAMERA_POSITION, FACING_DECAL, MASK_LINE, MASK_PIXEL, MATERIAL_LIGHT,
    MATERIAL_MESH, ROLE_LIGHT, ROLE_MESH, ROLE_NONE, ROLE_RIBBON, ROLE_SPRITE, has_alignment, has_shaping};
import package::shared::particle::PAGE_SIZE;
import package::shared::tables::Affine;
import package::shared::view::{KEY_NOT_DRAWN, Primitive};
import package::common::bindings::emitter_params;
import package::common::math::{handedness_of, magnitude, normalize_or};
import package::common::packing::{from_short, to_short};
import package::common::pages::{Invocation, entry_count, group_index, page_entry};
import package::common::rotation::Basis;
import package::common::value::{Moment, evaluate, evaluate_vector, round_robin};
import package::view::banks::is_in_bank;
import package::view::bindings::view;
import package::view::build::{Placed, at_least_a_pixel, density_for, hairline, new_primitive, no_primitive,
    pack_for_drawing, place_in_view, primitive_index, safe_w, store_primitive, with_key};
import package::view::facing::{facing_axes, rolled, rotated, velocity_in_plane};
import package::view::flipbook::flip_of;
import package::view::present::{ShownParticle, draw_jobs, is_for_variant, job_of, present, present_color,
    present_heading, present_orientation, present_roll};
import package::view::projection::sort_key;
import package::view::screen::{is_in_view, is_perspective, scaled_pixel, screen_right, screen_up, unproject};

// The distance on the screen from a parallelogram's centre to each edge, in pixels times w.
fn densities(job_index: u32, primitive: Primitive, w: f32) -> vec2f {
    let pixel = clamp(scaled_pixel(primitive.a) / w, -view.viewport, 2.0 * view.viewport);
    let depth_slope = view.pixel_shift - pixel * view.w_row.x;
    let x = view.pixel_scale * primitive.b.xy + depth_slope * primitive.b.z;
    let y = view.pixel_scale * primitive.c.xy + depth_slope * primitive.c.z;
    let apart = abs(x.x * y.y - x.y * y.x) / max(vec2f(length(y), length(x)), vec2f(1e-20));
    return max(apart * draw_jobs[job_index].resolution, vec2f(0.5 * w));
}

fn build_billboard(job_index: u32, blank: Primitive, moment: Moment, placed: Placed, axes: Affine, velocity: vec3f) -> Primitive {
    let material = emitter_params[blank.row].material;
    let render = &emitter_params[blank.row].render;
    let w = safe_w(placed.centre, select(placed.radius, 0.0, material.mask == MASK_PIXEL));
    let pixel = w / density_for(job_index);
    var half = vec2f(placed.radius);
    var pivot = vec2f(0.0);
    var seconds = 0.0;
    var depth = select(placed.radius, render.thickness * view.size_scale, render.thickness > 0.0);
    if has_shaping(material.flags) {
        let scale = max(evaluate_vector(render.scale, moment), vec3f(0.0));
        half *= scale.xy;
        depth *= scale.z;
        half.y /= max(evaluate(render.aspect, moment), 1e-6);
        pivot = vec2f(evaluate(render.pivot_x, moment), evaluate(render.pivot_y, moment));
        seconds = 0.5 * max(evaluate(render.stretch, moment), 0.0) * placed.scale;
    }
    let in_plane = velocity_in_plane(render.facing, axes, placed.centre, velocity);
    let stretch = magnitude(in_plane) * seconds;
    // A streak that faces the camera reaches into depth as well, so that perspective and clipping act
    // on it. While it is shorter than the sprite it stays flat, and the sprite keeps its shape.
    let is_deep = render.facing <= FACING_CAMERA_POSITION && is_perspective();
    let streak = mix(in_plane, velocity, select(0.0, saturate(stretch / max(placed.radius, 1e-20)), is_deep)) * seconds;
    var width = at_least_a_pixel(job_index, half.x / pixel);
    var height = at_least_a_pixel(job_index, half.y / pixel);
    height = select(height, hairline(job_index), material.mask >= MASK_LINE);
    width = select(width, hairline(job_index), material.mask == MASK_PIXEL);

    var primitive = blank;
    let direction = normalize_or(in_plane, vec3f(0.0));
    primitive.a = placed.centre - axes.x * (half.x * pivot.x) - axes.y * (half.y * pivot.y) - streak * render.stretch_offset;
    primitive.b = axes.x * (width.x * pixel);
    primitive.c = axes.y * (height.x * pixel);
    if material.mask == MASK_PIXEL {
        primitive.a = unproject(floor(scaled_pixel(primitive.a) / w + 1e-3) + 0.5, primitive.a.z);
        primitive.b = screen_right() * (width.x * pixel * abs(view.pixel_scale.y / view.pixel_scale.x));
        primitive.c = screen_up() * (height.x * pixel);
    } else if stretch > 0.0 {
        let reach = vec2f(dot(primitive.b, direction), dot(primitive.c, direction));
        let extent = max(length(reach), 1e-20);
        primitive.b += streak * (reach.x / extent);
        primitive.c += streak * (reach.y / extent);
        width.y = (width.y * extent + stretch) / (extent + stretch);
    }
    primitive.b *= flip_of(primitive.row, moment.identity);
    primitive.d = axes.z * select(1.0, depth, render.facing == FACING_DECAL);
    primitive.density = densities(job_index, primitive, safe_w(primitive.a, placed.radius));
    primitive.fades = to_short(placed.fade * width.y * height.y) * 0x10001u;
    return primitive;
}

fn build_mesh(job_index: u32, blank: Primitive, moment: Moment, placed: Placed, axes: Affine, velocity: vec3f) -> Primitive {
    let render = &emitter_params[blank.row].render;
    var scale = vec3f(2.0 * placed.radius);
    var streak = vec3f(0.0);
    if has_shaping(emitter_params[blank.row].material.flags) {
        scale *= max(evaluate_vector(render.scale, moment), vec3f(0.0));
        streak = velocity * (0.5 * max(evaluate(render.stretch, moment), 0.0) * placed.scale);
    }
    var primitive = blank;
    primitive.a = placed.centre - streak * render.stretch_offset;
    primitive.b = axes.x * (scale.x * flip_of(blank.row, moment.identity));
    primitive.c = axes.y * scale.y;
    primitive.d = axes.z * scale.z;
    let longest = max(max(scale.x, scale.y), scale.z);
    var reach = render.thickness + render.max_offset;
    if any(streak != vec3f(0.0)) {
        let direction = normalize_or(streak, vec3f(0.0));
        let along = vec3f(dot(primitive.b, direction), dot(primitive.c, direction), dot(primitive.d, direction));
        let shares = along / max(length(along) * render.thickness, 1e-20);
        primitive.b += streak * shares.x;
        primitive.c += streak * shares.y;
        primitive.d += streak * shares.z;
        // Axes that aren't at right angles reach up to √3 times as far as the longest.
        reach *= 1.7320508;
    }
    primitive.density = render.texture_length * (0.5 * longest * density_for(job_index));
    primitive.along = vec2f(f32(round_robin(moment.rank, render.pieces)), reach);
    primitive.fades = select(0u, to_short(placed.fade) * 0x10001u, longest > 0.0);
    return primitive;
}

// Lights are sorted by how bright they look from the camera, the brightest first.
fn build_light(job_index: u32, shown: ShownParticle, color: vec4f) -> Primitive {
    let job = &draw_jobs[job_index];
    let render = &emitter_params[job.emitter.row].render;
    var primitive: Primitive;
    primitive.a = view.to_view * shown.position + job.origin;
    primitive.b = color.rgb * (saturate(color.a) * max(evaluate(render.light_intensity, shown.moment), 0.0));
    primitive.c.x = evaluate(render.light_radius, shown.moment) * from_short(shown.particle.size_phase >> 16u) * job.emitter.scale;
    let radius = primitive.c.x * 2.0 * view.size_scale;
    let brightness = max(primitive.b.r, max(primitive.b.g, primitive.b.b));
    let weight = brightness * radius * radius / (radius * radius + dot(primitive.a, primitive.a));
    let is_seen = brightness > 0.0 && radius > 1e-12 && is_in_view(vec4f(primitive.a, radius));
    primitive.key = select(KEY_NOT_DRAWN, sort_key(job.group, weight * view.forward), is_seen);
    return primitive;
}

fn build_primitive(job_index: u32, shown: ShownParticle) -> Primitive {
    let emitter = draw_jobs[job_index].emitter;
    let role = draw_jobs[job_index].role;
    let color = max(present_color(job_index, shown), vec4f(0.0));
    if MATERIAL_LIGHT && role == ROLE_LIGHT {
        return build_light(job_index, shown, color);
    }
    let flags = emitter_params[emitter.row].material.flags;
    let facing = emitter_params[emitter.row].render.facing;
    let rotation = present_orientation(job_index, shown);
    let placed = place_in_view(job_index, shown.position, rotation, shown.size);
    let heading = view.to_view * present_heading(job_index, shown);

    var axes = facing_axes(facing, placed, heading, Basis(rotation, handedness_of(draw_jobs[job_index].pose)));
    if has_alignment(flags) {
        let direction = normalize_or(velocity_in_plane(facing, axes, placed.centre, heading), axes.x);
        axes = rolled(axes, vec2f(dot(direction, axes.x), dot(direction, axes.y)));
    }
    if emitter_params[emitter.row].render.is_rotated != 0u {
        axes = rotated(flags, facing, axes, rotation, present_roll(job_index, shown));
    }

    var primitive = new_primitive(emitter.row, shown.moment, f32(shown.age) * emitter.clock.unit_seconds);
    primitive.colors = pack_for_drawing(color).xyxy;
    if MATERIAL_MESH && role == ROLE_MESH {
        return with_key(job_index, build_mesh(job_index, primitive, shown.moment, placed, axes, view.to_view * shown.velocity));
    }
    return with_key(job_index, build_billboard(job_index, primitive, shown.moment, placed, axes, view.to_view * shown.velocity));
}

@compute @workgroup_size(PAGE_SIZE)
fn build_primitives(invocation: Invocation) {
    let lane = invocation.lane;
    let index = min(group_index(invocation), entry_count() - 1u);
    let job_index = page_entry(index).job;
    let role = draw_jobs[job_index].role;
    if group_index(invocation) == index && is_for_variant(index) && role != ROLE_SPRITE && role != ROLE_RIBBON && role < ROLE_NONE && is_in_bank(primitive_index(index, lane)) {
        var primitive = no_primitive();
        let shown = present(index, lane);
        if shown.is_alive {
            primitive = build_primitive(job_of(index, lane), shown);
        }
        store_primitive(index, lane, primitive);
    }
}
