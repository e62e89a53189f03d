// A band's curves of width and colour. They take two times: how far along the band a place is, and
// the share of its life that the particle had behind it there.
//
// A trail's emitter has the first kind as its curves `over_emitter`, and those that it remembers of
// its particle as its curves `over_life`. A ribbon has only the second kind.

import package::shared::material::{MaterialFlags, has_trail};
import package::shared::tables::{CURVE_PIECE_WORDS, Curve, load_curve_piece, load_variation};
import package::common::bindings::emitter_params;
import package::common::value::{follow, follow_ramp};

fn width_along(row: u32, flags: MaterialFlags, share: f32) -> f32 {
    if has_trail(flags) {
        return follow(emitter_params[row].size_curves.over_emitter, share);
    }
    return 1.0;
}

fn color_along(row: u32, flags: MaterialFlags, share: f32) -> vec4f {
    if has_trail(flags) {
        return follow_ramp(emitter_params[row].color_curves.over_emitter, share);
    }
    return vec4f(1.0);
}

fn width_curves(row: u32, flags: MaterialFlags, times: vec2f) -> f32 {
    return width_along(row, flags, times.x) * follow(emitter_params[row].size_curves.over_life, times.y);
}

fn color_curves(row: u32, flags: MaterialFlags, times: vec2f) -> vec4f {
    return color_along(row, flags, times.x) * follow_ramp(emitter_params[row].color_curves.over_life, times.y);
}

// The factors on `additive` and `emissive`.
fn glow_curves(row: u32, life: f32) -> vec2f {
    let render = &emitter_params[row].render;
    let additive = follow(load_variation(render.additive.variation).curves.over_life, life);
    return vec2f(additive, follow(load_variation(render.emissive.variation).curves.over_life, life));
}

// A curve's greatest value between two times. No piece overshoots its ends.
fn peak_between(curve: Curve, start: f32, end: f32) -> f32 {
    var peak = max(follow(curve, start), follow(curve, end));
    for (var i = 0u; i < curve.count; i++) {
        let piece = load_curve_piece(curve.first + i * CURVE_PIECE_WORDS);
        peak = select(peak, max(peak, piece.coefficients.x), piece.start > start && piece.start < end);
    }
    return peak;
}

// An upper bound on `width_curves` between two pairs of times.
fn widest_between(row: u32, flags: MaterialFlags, start: vec2f, end: vec2f) -> f32 {
    let curves = &emitter_params[row].size_curves;
    var widest = peak_between(curves.over_life, start.y, end.y);
    if has_trail(flags) {
        widest *= peak_between(curves.over_emitter, start.x, end.x);
    }
    return widest;
}
