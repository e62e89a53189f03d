// The edge where two segments of a ribbon meet.
//
// Two segments that meet work out the same edge from the same three points, so there is no gap.
// That edge is at most √2 times as long as the ribbon is wide, so there is no spike.

import package::shared::view::FULL_MARGIN;
import package::common::math::{normalize_or, side_of};
import package::view::bindings::view;
import package::view::build::{density_for, safe_w};
import package::view::present::draw_jobs;
import package::view::ribbon::{Ribbon, easing_time};
import package::view::ribbon_point::RibbonPoint;
import package::view::screen::{screen_cross, screen_right, towards_camera};

// A segment may be too short to have a direction, so it takes this much of its neighbour's.
const NEIGHBOUR_WEIGHT = 0.01;

// The two segments that meet at a point.
struct Joint {
    earlier: vec3f,
    later: vec3f,
    // How much of each there is.
    weights: vec2f,
    // How far the ribbon goes on through each: see `FULL_MARGIN`.
    margins: vec2u,
    // The range of the curves' times over both.
    start: vec2f,
    end: vec2f,
}

// The share of the time between two points that `time` is, and 1 if they were born together.
fn share_of_gap(ribbon: Ribbon, time: u32, older: RibbonPoint, newer: RibbonPoint) -> f32 {
    let gap = easing_time(ribbon, older.age - newer.age);
    return select(f32(time) / f32(max(gap, 1u)), 1.0, time >= gap);
}

// `chords` lead from `older` to `point` and on to `newer`.
fn joint_at(ribbon: Ribbon, older: RibbonPoint, point: RibbonPoint, newer: RibbonPoint, chords: mat2x3f, is_tie: bool) -> Joint {
    var grown = select(share_of_gap(ribbon, newer.age, point, newer), 1.0, ribbon.params.to_origin != 0u);
    grown = select(grown, share_of_gap(ribbon, point.age, older, point), is_tie);
    let weights = vec2f(share_of_gap(ribbon, older.time_left, older, point), grown);
    let centre = view.to_view * point.position + draw_jobs[ribbon.job].origin;
    let seen = vec2f(length(cross(towards_camera(centre), view.to_view * chords[0])), length(cross(towards_camera(centre), view.to_view * chords[1])));
    let pixels = seen * vec2f(weights.x, select(grown, 1.0, is_tie)) * (density_for(ribbon.job) / safe_w(centre, 0.0));
    let is_last = vec2(weights.x < 1.0, grown < 1.0 || is_tie);
    let margins = select(vec2u(FULL_MARGIN), vec2u(saturate(2.0 * pixels) * f32(FULL_MARGIN) + 0.5), is_last);
    return Joint(chords[0], chords[1], weights, margins, min(min(older.times, point.times), newer.times), max(max(older.times, point.times), newer.times));
}

fn across(normal: vec3f, chord: vec3f) -> vec3f {
    let direction = normalize_or(view.to_view * chord, screen_right());
    return normalize_or(screen_cross(normal, direction), side_of(direction));
}

// The edge that leaves both segments their width. Beyond a right angle the band is folded over. A
// segment that is coming or going gives way to the other, whose end is then square.
fn mitre(normal: vec3f, joint: Joint, is_for_later: bool) -> vec3f {
    let a = across(normal, joint.earlier + joint.later * NEIGHBOUR_WEIGHT);
    var b = across(normal, joint.later + joint.earlier * NEIGHBOUR_WEIGHT);
    let cosine = dot(a, b);
    b = select(b, -b, cosine < 0.0);
    let even = (a + b) / (1.0 + abs(cosine));
    let weights = joint.weights / max(max(joint.weights.x, joint.weights.y), 1e-6);
    let edge = even + (a - even) * (1.0 - weights.y) + (b - even) * (1.0 - weights.x);
    return select(edge, -edge, is_for_later && cosine < 0.0);
}
