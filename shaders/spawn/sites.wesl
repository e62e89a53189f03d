// Points on a mesh, from its table of sites.
//
// A site's stretched size is at most the sum of its parts along the three axes, each times that
// axis's gain. So under an uneven scale an axis is picked, then a site by its part along that axis,
// and the site is kept by its true share of that sum. No table depends on the scale.

import package::shared::emitter::{SHAPE_MESH_SURFACE, SHAPE_MESH_VOLUME, SHAPE_PIECES};
import package::shared::particle::BurstRank;
import package::shared::tables::{CHANNEL_SHAPE_C, CHANNEL_SHAPE_FACE, SITE_WORDS, Site, unpack_site};
import package::common::bindings::{grid_data, pass_data};
import package::common::math::{magnitude, transform_vector};
import package::common::random::random;
import package::common::value::round_robin;
import package::spawn::solids::{Candidate, Solid};
import package::spawn::stretch::{EVEN, is_similarity, squared_lengths};

// Sites that the host has given since the effect was loaded are in the pass's data.
struct Sites {
    first: u32,
    count: u32,
    are_from_host: bool,
}

fn site_at(sites: Sites, index: u32) -> Site {
    let at = sites.first + index * SITE_WORDS;
    if sites.are_from_host {
        return unpack_site(pass_data[at], pass_data[at + 1u], pass_data[at + 2u], pass_data[at + 3u]);
    }
    return unpack_site(grid_data[at], grid_data[at + 1u], grid_data[at + 2u], grid_data[at + 3u]);
}

// Each of a site's words ends with a running sum: the plain one, then those along X, Y and Z.
// Loading the whole site for one of them would make a search much slower.
fn running_sum(sites: Sites, index: u32, sum: u32) -> f32 {
    let at = sites.first + index * SITE_WORDS + sum;
    if sites.are_from_host {
        return bitcast<f32>(pass_data[at].w);
    }
    return bitcast<f32>(grid_data[at].w);
}

// The first site at which one of the running sums is above `pick`.
fn find_site(sites: Sites, sum: u32, pick: f32) -> Site {
    var index = 0u;
    for (var count = sites.count; count > 1u; count -= count / 2u) {
        let middle = index + count / 2u;
        index = select(index, middle, running_sum(sites, middle - 1u, sum) <= pick);
    }
    return site_at(sites, index);
}

fn on_mesh(kind: u32, sites: Sites, solid: Solid, identity: u32, along: vec2f, rank: BurstRank) -> Candidate {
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
    let site = find_site(sites, sum, select(random(identity, CHANNEL_SHAPE_C) * totals[sum], in_turn, kind == SHAPE_PIECES));
    var chance = 1.0;
    if is_by_axis && kind != SHAPE_MESH_VOLUME {
        let size = select(site.u, site.outward, kind == SHAPE_MESH_SURFACE);
        chance = magnitude(transform_vector(measure, size)) * (EVEN * (1.0 / dot(abs(size), gains)));
    }

    let folded = select(along, 1.0 - along, along.x + along.y > 1.0);
    let on_triangle = site.corner + site.u * folded.x + site.v * folded.y;
    let position = select(on_triangle, site.corner + site.u * along.x, all(site.v == vec3f(0.0)));
    let is_normal = dot(site.outward, site.outward) < 2.0;
    let outward = site.outward * select(0.5, 1.0, is_normal);
    return Candidate(position * solid.extent.x, select(outward, -outward, solid.extent.x < 0.0), is_normal, chance);
}
