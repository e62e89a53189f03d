// Paths, which the host has cut into pieces of equal length.

import package::shared::tables::PATH_SEGMENTS;
import package::common::analytic::Flight;
import package::common::bindings::pass_data;
import package::common::packing::floats;

fn path_length(at: u32) -> f32 {
    return floats(pass_data[at]).x;
}

// The point at a share of a path's length, and how it moves with that share. A closed path goes round
// and round, and an open one stops at its ends.
fn path_at(at: u32, share: f32) -> Flight {
    let head = floats(pass_data[at]);
    let within = select(saturate(share), share - floor(share), head.y != 0.0);
    let place = within * f32(PATH_SEGMENTS);
    let segment = min(floor(place), f32(PATH_SEGMENTS - 1u));
    let first = at + 1u + u32(segment);
    let a = floats(pass_data[first + 1u]).xyz;
    let b = floats(pass_data[first + 2u]).xyz;
    let x = place - segment;
    let chord = b - a;

    // A smooth path leaves each point parallel to the line between its neighbours.
    let leave = ((b - floats(pass_data[first]).xyz) * 0.5 - chord) * head.z;
    let arrive = ((floats(pass_data[first + 3u]).xyz - a) * 0.5 - chord) * head.z;
    let bend = leave - (leave + arrive) * x;
    let slope = chord + bend * (1.0 - (x + x)) - (leave + arrive) * (x * (1.0 - x));
    let moves = head.y != 0.0 || within == share;
    return Flight(mix(a, b, x) + bend * (x * (1.0 - x)), slope * select(0.0, f32(PATH_SEGMENTS), moves));
}
