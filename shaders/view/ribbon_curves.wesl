// A band's curves of width and colour. They take two times: how far along the band a place is, and
// the share of its life that the particle had behind it there.
//
// A trail's emitter has the first kind as its curves `over_emitter`, and those that it remembers of
// its particle as its curves `over_life`. A ribbon has only the second kind.

import package::shared::material::{MaterialFlags, has_curved_color, has_curved_life, has_curved_width, has_glow,
    has_trail};
import package::shared::tables::{CURVE_PIECE_WORDS, RAMP_BEND_WORDS, RAMP_PIECE_WORDS, Curve, load_curve_piece,
    load_ramp_piece, load_variation};
import package::common::appearance::pick_color;
import package::common::bindings::emitter_params;
import package::common::value::{area_under, follow, follow_ramp};

// A segment has this for its times if its ends have the curves' values, and its pixels needn't.
const INTERPOLATED = -1000.0;
// Interpolation may be off by this share of a value.
const CURVE_TOLERANCE = 0.005;

// The factors that a band's flags leave to its pixels.
struct CurveFactors {
    color: vec4f,
    width: f32,
    // These are on `additive` and `emissive`.
    glow: vec2f,
}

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

fn growth_along(row: u32, life: f32) -> f32 {
    let params = &emitter_params[row];
    if params.render.growth_share == 0.0 {
        return 0.0;
    }
    return params.render.growth_share * area_under(load_variation(params.growth.variation).curves.over_life, life);
}

fn curve_factors(row: u32, flags: MaterialFlags, times: vec2f) -> CurveFactors {
    let params = &emitter_params[row];
    var factors = CurveFactors(vec4f(1.0), 1.0, vec2f(1.0));
    if has_curved_width(flags) {
        factors.width = width_along(row, flags, times.x);
        if has_curved_life(flags) {
            factors.width *= max(follow(params.size_curves.over_life, times.y) + growth_along(row, times.y), 0.0);
        }
    }
    if has_curved_color(flags) {
        factors.color = color_along(row, flags, times.x);
        if has_curved_life(flags) {
            factors.color *= follow_ramp(params.color_curves.over_life, times.y);
        }
        if has_curved_life(flags) && params.render.follows_palette != 0u {
            factors.color *= pick_color(row, params.pick.least * follow(load_variation(params.pick.variation).curves.over_life, times.y));
        }
    }
    if has_curved_color(flags) && has_curved_life(flags) && has_glow(flags) && !has_trail(flags) {
        factors.glow.x = follow(load_variation(params.render.additive.variation).curves.over_life, times.y);
        factors.glow.y = follow(load_variation(params.render.emissive.variation).curves.over_life, times.y);
    }
    return factors;
}

fn has_key_between(curve: Curve, is_ramp: bool, a: f32, b: f32) -> bool {
    let range = vec2f(min(a, b) + 1e-5, max(a, b) - 1e-5);
    var has_key = curve.count != 0u && curve.end > range.x && curve.end < range.y;
    for (var i = 0u; i < curve.count; i++) {
        var start: f32;
        if is_ramp {
            start = load_ramp_piece(curve.first + i * (RAMP_PIECE_WORDS + RAMP_BEND_WORDS)).start;
        } else {
            start = load_curve_piece(curve.first + i * CURVE_PIECE_WORDS).start;
        }
        has_key |= start > range.x && start < range.y;
    }
    return has_key;
}

// Whether a segment's curves are as good as straight, given its times and factors at both ends. Most
// are, and a pixel that evaluates curves takes three times as long. Glow isn't interpolated at all.
fn can_interpolate(row: u32, flags: MaterialFlags, times: vec4f, start: CurveFactors, end: CurveFactors) -> bool {
    let params = &emitter_params[row];
    var is_bent = (has_curved_width(flags) && params.render.min_pixels > 0.0) || params.render.follows_palette != 0u;
    if has_curved_life(flags) {
        is_bent |= has_key_between(params.size_curves.over_life, false, times.y, times.w) || has_key_between(params.color_curves.over_life, true, times.y, times.w);
    }
    if has_trail(flags) {
        is_bent |= has_key_between(params.size_curves.over_emitter, false, times.x, times.z) || has_key_between(params.color_curves.over_emitter, true, times.x, times.z);
    }
    for (var third = 1u; third < 3u; third++) {
        let share = f32(third) / 3.0;
        let wanted = curve_factors(row, flags, mix(times.xy, times.zw, share));
        let others = vec3f(wanted.width, wanted.glow);
        is_bent |= any(abs(mix(start.color, end.color, share) - wanted.color) > CURVE_TOLERANCE * max(wanted.color, vec4f(0.1)));
        is_bent |= any(abs(vec3f(mix(start.width, end.width, share), start.glow) - others) > CURVE_TOLERANCE * max(others, vec3f(0.1)));
    }
    return !is_bent && all(abs(start.glow - end.glow) <= CURVE_TOLERANCE * max(end.glow, vec2f(0.1)));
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

// An upper bound on the factor on width between two pairs of times.
fn widest_between(row: u32, flags: MaterialFlags, start: vec2f, end: vec2f) -> f32 {
    let curves = &emitter_params[row].size_curves;
    var widest = 1.0;
    if has_curved_life(flags) {
        widest = max(peak_between(curves.over_life, start.y, end.y) + max(growth_along(row, start.y), growth_along(row, end.y)), 0.0);
    }
    if has_trail(flags) {
        widest *= peak_between(curves.over_emitter, start.x, end.x);
    }
    return widest;
}
