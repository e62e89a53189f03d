// What a transform does to a shape's lengths, areas and normals.

import package::shared::tables::Affine;
import package::common::math::{UP, handedness_of, magnitude, normalize_or, side_of, transform_vector};

// An axis that is this much shorter than the longest is flat, and is given the length `THIN`.
const FLAT = 1e-6;
const THIN = 1e-4;
// Differences in density below this factor are ignored. Interpolating a rotation causes some.
const EVEN = 1.005;

struct Stretch {
    // The longest axis has a length of 1. Flat ones are only thin, so that normals still exist.
    axes: Affine,
    // The inverse transpose, scaled so that it takes an area's vector to the stretched area's.
    normals: Affine,
    // 0 for a flat axis, and otherwise 1.
    spans: vec3f,
}

fn greatest(v: vec3f) -> f32 {
    return max(max(v.x, v.y), v.z);
}

fn squared_lengths(m: Affine) -> vec3f {
    return vec3f(dot(m.x, m.x), dot(m.y, m.y), dot(m.z, m.z));
}

// A unit vector at right angles to two others, of which one may be zero.
fn across_both(a: vec3f, b: vec3f) -> vec3f {
    return normalize_or(cross(a, b), side_of(normalize_or(select(a, b, all(a == vec3f(0.0))), UP)));
}

// `extent` scales the axes first. Flat axes don't show whether they mirror, so `handedness` says.
fn stretch_of(m: Affine, extent: vec3f, handedness: f32) -> Stretch {
    let lengths = sqrt(squared_lengths(m)) * abs(extent);
    let is_flat = lengths < vec3f(greatest(lengths) * FLAT);
    let scale = select(extent * (1.0 / max(greatest(lengths), 1e-20)), vec3f(0.0), is_flat);
    var axes = Affine(m.x * scale.x, m.y * scale.y, m.z * scale.z, vec3f(0.0));
    for (var i = 0u; i < 3u; i++) {
        let x = select(axes.x, across_both(axes.y, axes.z) * (handedness * THIN), is_flat[i]);
        axes = Affine(axes.y, axes.z, x, vec3f(0.0));
    }
    let side = handedness_of(axes);
    let normals = Affine(cross(axes.y, axes.z) * side, cross(axes.z, axes.x) * side, cross(axes.x, axes.y) * side, vec3f(0.0));
    return Stretch(axes, normals, select(vec3f(1.0), vec3f(0.0), is_flat));
}

// Bounds the length that `m` gives to a unit vector whose parts have been multiplied by `reach`.
// The bound is Gershgorin's, which is exact for axes at right angles.
fn greatest_gain(m: Affine, reach: vec3f) -> f32 {
    let skew = abs(vec3f(dot(m.y, m.z), dot(m.z, m.x), dot(m.x, m.y))) * (reach.yzx * reach.zxy);
    return sqrt(greatest(squared_lengths(m) * (reach * reach) + (skew.yzx + skew.zxy)));
}

// Whether all lengths grow alike.
fn is_similarity(stretch: Stretch) -> bool {
    let gain = greatest_gain(stretch.axes, vec3f(1.0));
    return all(sqrt(squared_lengths(stretch.axes)) * EVEN >= vec3f(gain));
}

// How much a surface with this normal grows, as a share of the most that any within `reach` does.
fn area_share(stretch: Stretch, normal: vec3f, reach: vec3f) -> f32 {
    let most = greatest_gain(stretch.normals, reach * stretch.spans);
    let gain = magnitude(transform_vector(stretch.normals, normal));
    return select(1.0, min(gain * (EVEN * (1.0 / most)), 1.0), most > 0.0);
}
