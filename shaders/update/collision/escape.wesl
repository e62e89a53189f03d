// Finds a way out for a particle that is inside solids.
//
// The nearest surface of one solid may lie inside another, as under a box that is sunk into the
// floor. If going from surface to surface doesn't get out, the shortest of a few straight ways does.

import package::common::math::{UP, normalize_or, skin_at, transform_vector};
import package::update::collision::probe::FAR;
import package::update::collision::sweep::{Path, WorldProbe, collider_at, collider_count, probe_in_world, scenery_at,
    scenery_count};
import package::update::job::effect_space;

const MAX_HOPS = 8u;
const MAX_ESCAPE_PROBES = 32u;

struct Exit {
    position: vec3f,
    // The normal of the last surface on the way.
    normal: vec3f,
}

// The surface that a point is deepest behind, or nearest to.
fn deepest_at(point: vec3f, share: f32, step_seconds: f32) -> WorldProbe {
    var deepest = WorldProbe(FAR, UP, vec3f(0.0), 0.0, 0.0);
    for (var index = 0u; index < scenery_count(); index++) {
        let scenery = scenery_at(index);
        for (var i = 0u; i < collider_count(scenery); i++) {
            let placed = collider_at(scenery, i);
            for (var face = 0u; face < placed.collider.faces; face++) {
                let near = probe_in_world(placed.collider, face, placed.space, point, share, step_seconds);
                if near.gap < deepest.gap {
                    deepest = near;
                }
            }
        }
    }
    return deepest;
}

// Returns `trapped` if there is no way out. The hops are way 0, so that the probes' code is in the
// kernel once. Then come the 26 directions from a cube's middle, which has the direction of the hops.
fn find_exit(path: Path, trapped: Exit, step_seconds: f32) -> Exit {
    let skin = skin_at(path.position);
    var exit = trapped;
    var shortest = FAR;
    var hopped = vec3f(0.0);
    for (var way = 0u; way < 28u; way++) {
        let cell = vec3u(way + 26u) / vec3u(9u, 1u, 3u) % 3u;
        let towards = transform_vector(effect_space().to_world, 1.0 - vec3f(cell));
        let direction = normalize_or(select(towards, hopped, way == 14u), UP);
        // The farthest distance that is known to be inside, and the nearest known to be outside.
        var inside = 0.0;
        var outside = FAR;
        var distance = 0.0;
        var point = path.position;
        var normal = trapped.normal;
        for (var round = 0u; round < select(MAX_ESCAPE_PROBES, MAX_HOPS, way == 0u) && inside < shortest * 0.9999; round++) {
            let near = deepest_at(point, path.elapsed * (1.0 / step_seconds), step_seconds);
            let gap = vec3f(near.gap).x - path.radius;
            if gap >= -skin {
                outside = distance;
                if distance < shortest {
                    shortest = distance;
                    exit = Exit(point, normal);
                }
            } else {
                inside = distance;
                normal = near.normal;
            }
            if way == 0u {
                point -= near.normal * gap;
                hopped = point - path.position;
            } else {
                distance = select((inside + outside) * 0.5, distance + max(-gap, distance * 0.25), outside == FAR);
                point = path.position + direction * distance;
            }
        }
    }
    return exit;
}
