// Points on a mesh, from its table of sites.
//
// A site's stretched size is at most the sum of its parts along the three axes, each times that
// axis's gain. So under an uneven scale an axis is picked, then a site by its part along that axis,
// and the site is kept by its true share of that sum. No table depends on the scale.

import package::shared::emitter::{SHAPE_MESH_SURFACE, SHAPE_MESH_VOLUME, SHAPE_PIECES};
import package::shared::particle::BurstRank;
import package::shared::tables::{CHANNEL_SHAPE_C, CHANNEL_SHAPE_FACE, SITE_LINK_WORDS, SITE_WORDS, VERTEX_LOOK_WORDS, Site, SiteLink, unpack_site, unpack_site_link, unpack_vertex_look};
import package::shared::step::{Deformation, load_deformation};
import package::shared::variant::{FEATURE_DEFORMING_MESH, FEATURE_IMAGE_SHAPE, FEATURE_MESH_COLORS};
import package::common::bindings::{emitter_params, grid_data, pass_data};
import package::common::math::{axes_of_triangle, magnitude, naturals, normalize_or, transform_vector};
import package::common::packing::floats;
import package::common::random::random;
import package::common::value::round_robin;
import package::spawn::solids::{Candidate, Solid};
import package::spawn::stretch::{EVEN, is_similarity, squared_lengths};

// Sites that the host has given since the effect was loaded are in the pass's data.
struct Sites {
    first: u32,
    count: u32,
    are_from_host: bool,
    // Where the mesh's `Deformation` is, or 0, and how far through the step the birth is.
    deformation: u32,
    time: f32,
}

// What the mesh is like at the point that `on_mesh` gave last.
struct MeshSurface {
    velocity: vec3f,
    color: vec4f,
}

var<private> mesh_surface: MeshSurface;

fn table_word(sites: Sites, word: u32) -> vec4u {
    if sites.are_from_host {
        return pass_data[sites.first + word];
    }
    return grid_data[sites.first + word];
}

fn site_at(sites: Sites, index: u32) -> Site {
    let at = index * SITE_WORDS;
    return unpack_site(table_word(sites, at), table_word(sites, at + 1u), table_word(sites, at + 2u), table_word(sites, at + 3u));
}

// Each of a site's words ends with a running sum: the plain one, then those along X, Y and Z.
// Loading the whole site for one of them would make a search much slower.
fn running_sum(sites: Sites, index: u32, sum: u32) -> f32 {
    return bitcast<f32>(table_word(sites, index * SITE_WORDS + sum).w);
}

// The first site at which one of the running sums is above `pick`.
fn find_site(sites: Sites, sum: u32, pick: f32) -> u32 {
    var index = 0u;
    for (var count = sites.count; count > 1u; count -= count / 2u) {
        let middle = index + count / 2u;
        index = select(index, middle, running_sum(sites, middle - 1u, sum) <= pick);
    }
    return index;
}

// The colour of the shape's picture, which repeats beyond its edges. `at` is in texels.
fn texel_at(row: u32, at: vec2f) -> vec4f {
    let shape = &emitter_params[row].birth.shape;
    if shape.picture.x == 0u {
        return vec4f(1.0);
    }
    let texel = min(naturals(max(at, vec2f(0.0))), shape.picture - 1u);
    return floats(grid_data[shape.first_texel + texel.y * shape.picture.x + texel.x]);
}

// `shares` are those of the triangle's three vertices.
fn color_on_mesh(row: u32, sites: Sites, link: SiteLink, shares: vec3f) -> vec4f {
    var color = vec4f(0.0);
    var uv = vec2f(0.0);
    for (var corner = 0u; corner < 3u; corner++) {
        let at = sites.count * (SITE_WORDS + SITE_LINK_WORDS) + u32(link.vertices[corner]) * VERTEX_LOOK_WORDS;
        let look = unpack_vertex_look(table_word(sites, at), table_word(sites, at + 1u));
        color += look.color * shares[corner];
        uv += look.uv.xy * shares[corner];
    }
    let within = select(uv - floor(uv), saturate(uv), abs(uv - 0.5) < vec2f(0.501));
    return color * texel_at(row, within * vec2f(emitter_params[row].birth.shape.picture));
}

fn vertex_at(deformation: Deformation, first: u32, vertex: f32) -> vec3f {
    let given = floats(pass_data[first + u32(vertex)]);
    return select(given.xyz, vec3f(given.xz, -given.y), deformation.is_z_up != 0u);
}

// Returns the point and the outward direction where the host has put the vertices.
fn deformed(sites: Sites, link: SiteLink, shares: vec3f) -> array<vec3f, 2> {
    let deformation = load_deformation(sites.deformation);
    let share = max(deformation.share.x + deformation.share.y * sites.time, 0.0);
    var corners: array<vec3f, 3>;
    var point = vec3f(0.0);
    mesh_surface.velocity = vec3f(0.0);
    for (var corner = 0u; corner < 3u; corner++) {
        let earlier = vertex_at(deformation, deformation.earlier, link.vertices[corner]);
        let moved = vertex_at(deformation, deformation.later, link.vertices[corner]) - earlier;
        corners = array(corners[1], corners[2], earlier + moved * share);
        point += corners[2] * shares[corner];
        mesh_surface.velocity += moved * (shares[corner] * deformation.per_second);
    }
    let outward = transform_vector(axes_of_triangle(corners[1] - corners[0], corners[2] - corners[0]), link.outward.xyz);
    return array(point, normalize_or(outward, link.outward.xyz));
}

// An image's sites are runs of pixels, in a picture whose width is 1.
fn on_image(row: u32, site: Site, along: vec2f) -> vec3f {
    let size = vec2f(emitter_params[row].birth.shape.picture);
    let run = site.u.x * size.x;
    let inward = min(max(along.x * run, 0.25), run - 0.25);
    let corner = vec2f(site.corner.x, -site.corner.y) * size.x + size * 0.5;
    mesh_surface.color = vec4f(texel_at(row, corner + vec2f(inward, -0.5)).rgb, 1.0);
    return site.corner + site.u * along.x + site.v * along.y;
}

fn on_mesh(row: u32, sites: Sites, solid: Solid, identity: u32, along: vec2f, rank: BurstRank) -> Candidate {
    let kind = emitter_params[row].birth.shape.kind;
    var measure = solid.stretch.axes;
    if kind == SHAPE_MESH_SURFACE {
        measure = solid.stretch.normals;
    }
    let gains = select(sqrt(squared_lengths(measure)), 1.0 - solid.stretch.spans, kind == SHAPE_MESH_VOLUME);
    let last = site_at(sites, sites.count - 1u);
    let totals = vec4f(1.0, last.cumulative_x, last.cumulative_y, last.cumulative_z);
    let weights = gains * totals.yzw;
    let total = weights.x + weights.y + weights.z;
    let is_by_axis = total > 0.0 && !is_similarity(solid.stretch);
    let axis_pick = random(identity, CHANNEL_SHAPE_FACE) * total;
    let sum = select(0u, 1u + u32(axis_pick >= weights.x) + u32(axis_pick >= weights.x + weights.y), is_by_axis);

    let in_turn = (f32(round_robin(rank, sites.count)) + 0.5) * (1.0 / f32(sites.count));
    let index = find_site(sites, sum, select(random(identity, CHANNEL_SHAPE_C) * totals[sum], in_turn, kind == SHAPE_PIECES));
    let site = site_at(sites, index);
    var chance = 1.0;
    if is_by_axis && kind != SHAPE_MESH_VOLUME {
        let size = select(site.u, site.outward, kind == SHAPE_MESH_SURFACE);
        chance = magnitude(transform_vector(measure, size)) * (EVEN * (1.0 / dot(abs(size), gains)));
    }

    let folded = select(along, 1.0 - along, along.x + along.y > 1.0);
    let on_triangle = site.corner + site.u * folded.x + site.v * folded.y;
    var position = select(on_triangle, site.corner + site.u * along.x, all(site.v == vec3f(0.0)));
    let is_normal = dot(site.outward, site.outward) < 2.0;
    var outward = site.outward * select(0.5, 1.0, is_normal);
    mesh_surface.color = vec4f(1.0);
    if FEATURE_IMAGE_SHAPE {
        position = on_image(row, site, along);
    }
    if FEATURE_MESH_COLORS || FEATURE_DEFORMING_MESH {
        let at = sites.count * SITE_WORDS + index * SITE_LINK_WORDS;
        let link = unpack_site_link(table_word(sites, at), table_word(sites, at + 1u));
        let on_edge = vec2f(select(along.x, 0.0, all(site.u == vec3f(0.0))), 0.0);
        let others = select(folded, on_edge, all(site.v == vec3f(0.0)));
        let shares = vec3f(1.0 - (others.x + others.y), others);
        if FEATURE_MESH_COLORS {
            mesh_surface.color = color_on_mesh(row, sites, link, shares);
        }
        if FEATURE_DEFORMING_MESH && sites.deformation != 0u {
            let moved = deformed(sites, link, shares);
            position = moved[0];
            outward = moved[1];
            mesh_surface.velocity *= solid.extent.x;
        }
    }
    return Candidate(position * solid.extent.x, select(outward, -outward, solid.extent.x < 0.0), is_normal, chance);
}
