// Gives each face of a translucent mesh or a tube a place of its own in the order. So what is inside a
// shell lies between its back and its front, and one draw can have meshes among sprites.

import package::shared::material::{ROLE_FACES, MaterialFlags, has_displacement, has_tube, has_two_sides};
import package::shared::particle::{NEVER, PAGE_SIZE};
import package::shared::tables::{MESH_VERTEX_WORDS, load_mesh_vertex};
import package::shared::view::{KEY_NOT_DRAWN, Primitive, Sprite};
import package::common::bindings::emitter_params;
import package::common::math::{normalize_or, transform_point};
import package::common::pages::{Invocation, entry_count, group_index, is_in_use, page_entry, slot_offset};
import package::view::banks::{is_in_bank, place_in_bank, primitives};
import package::view::bindings::{keys, sprite_pages, view};
import package::view::mesh_geometry::{around_tube, first_vertex, frontness, is_opaque, mesh_axes, turns_on_tube};
import package::view::present::draw_jobs;
import package::view::projection::sort_key;
import package::view::screen::towards_camera;

// A face's middle. Its fourth component is 0 if the face can't be seen.
fn middle_of_face(primitive: Primitive, flags: MaterialFlags, face: u32) -> vec4f {
    if has_tube(flags) {
        let turns = turns_on_tube(primitive, f32(face) + 0.5);
        let outward = around_tube(primitive.b, turns.x) * length(primitive.b) + around_tube(primitive.d, turns.y) * length(primitive.d);
        let middle = 0.5 * (primitive.a + primitive.c + outward);
        // A side isn't quite flat, so one is kept until it has turned a little away.
        return vec4f(middle, f32(dot(normalize_or(outward, vec3f(0.0)), towards_camera(middle)) > -0.1));
    }
    let first = first_vertex(primitive, face);
    if first == NEVER || is_opaque(primitive, flags) {
        return vec4f(0.0);
    }
    let points = array(
        load_mesh_vertex(first).position,
        load_mesh_vertex(first + MESH_VERTEX_WORDS).position,
        load_mesh_vertex(first + 2u * MESH_VERTEX_WORDS).position,
    );
    let may_be_seen = has_two_sides(flags) || has_displacement(flags) || frontness(primitive, points) > 0.0;
    return vec4f(transform_point(mesh_axes(primitive), (points[0] + points[1] + points[2]) * (1.0 / 3.0)), f32(may_be_seen));
}

@compute @workgroup_size(PAGE_SIZE)
fn build_faces(invocation: Invocation) {
    let index = group_index(invocation);
    let job = &draw_jobs[page_entry(min(index, entry_count() - 1u)).job];
    let offset = slot_offset(job.emitter.slots, index, invocation.lane);
    if index >= entry_count() || job.role != ROLE_FACES || !is_in_use(job.emitter.slots, offset) {
        return;
    }
    let params = &emitter_params[job.emitter.row];
    let owners = draw_jobs[job.parent].emitter.slots;
    let owner = job.first_parent + offset / params.render.faces;
    let at = job.first_primitive + owner;
    if !is_in_bank(at) || keys[owners.first_entry * PAGE_SIZE + owner] == KEY_NOT_DRAWN {
        return;
    }
    let face = offset % params.render.faces;
    let middle = middle_of_face(primitives[place_in_bank(at)], params.material.flags, face);
    if middle.w != 0.0 {
        let z = middle.z - params.render.sort_bias * 2.0 * view.size_scale * view.forward;
        sprite_pages[index].sprites[invocation.lane] = Sprite(middle.x, middle.y, z, 0.0, at, face);
        keys[index * PAGE_SIZE + invocation.lane] = sort_key(job.group, z);
    }
}
