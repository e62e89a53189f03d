// Settings that vary: ranges, curves, and the ways to sample a range.

import package::shared::particle::{NEVER, BurstRank};
import package::shared::tables::{CURVE_PIECE_WORDS, FIRST_RESULT_SLOT, FIRST_STORED_SLOT, RAMP_BEND_WORDS,
    RAMP_PIECE_WORDS, Curve, SamplingRule, Scalar, Vector,
    load_curve_piece, load_ramp_bend, load_ramp_piece, load_variation};
import package::shared::variant::{FEATURE_EMITTER_CURVES, FEATURE_EXPRESSIONS, FEATURE_LIFE_CURVES, FEATURE_SAMPLING_RULES};
import package::common::custom::slots::result_word;
import package::common::math::multiply_high;
import package::common::random::{fraction_of, hash, random_bits};

// What a value may depend on.
struct Moment {
    identity: u32,
    // How far through its life the particle is.
    life: f32,
    // How far through its duration the emitter was at the particle's birth.
    phase: f32,
    // The particle's lifetime in seconds.
    lifetime: f32,
    rank: BurstRank,
    // Where the instance's inputs are, and the results of expressions that the particle stores.
    inputs: u32,
    stored: array<vec4f, 2>,
}

fn moment_of_birth(identity: u32, phase: f32, rank: BurstRank) -> Moment {
    return Moment(identity, 0.0, phase, 0.0, rank, 0u, array<vec4f, 2>());
}

// Neighbouring particles are of much the same age, so they seldom diverge in these loops.
fn follow_ramp(ramp: Curve, time: f32) -> vec4f {
    let t = clamp(time, ramp.start, ramp.end);
    var result = vec4f(1.0);
    for (var i = 0u; i < ramp.count; i++) {
        let at = ramp.first + i * (RAMP_PIECE_WORDS + RAMP_BEND_WORDS);
        let piece = load_ramp_piece(at);
        let x = t - piece.start;
        var slope = piece.slope;
        if piece.is_curved != 0u {
            let bend = load_ramp_bend(at + RAMP_PIECE_WORDS);
            slope += x * (bend.quadratic + x * bend.cubic);
        }
        result = select(result, piece.value + x * slope, x >= 0.0);
    }
    return result;
}

fn cubic(c: vec4f, x: f32) -> f32 {
    return c.x + x * (c.y + x * (c.z + x * c.w));
}

fn follow(curve: Curve, time: f32) -> f32 {
    let t = clamp(time, curve.start, curve.end);
    var result = 1.0;
    for (var i = 0u; i < curve.count; i++) {
        let piece = load_curve_piece(curve.first + i * CURVE_PIECE_WORDS);
        let x = t - piece.start;
        result = select(result, cubic(piece.coefficients, x), x >= 0.0);
    }
    return result;
}

// A curve's slope. At a key it is the slope before the key, so that it holds up to a life's end.
fn slope_of(curve: Curve, time: f32) -> f32 {
    let t = clamp(time, curve.start, curve.end);
    var result = 0.0;
    for (var i = 0u; i < curve.count; i++) {
        let piece = load_curve_piece(curve.first + i * CURVE_PIECE_WORDS);
        let x = t - piece.start;
        result = select(result, cubic(piece.coefficients.yzww * vec4f(1.0, 2.0, 3.0, 0.0), x), x > 0.0 || i == 0u);
    }
    return select(0.0, result, abs(time - t) < 1e-6);
}

// The integral of a curve from 0.
fn area_under(curve: Curve, time: f32) -> f32 {
    let t = clamp(time, curve.start, curve.end);
    var result = time;
    for (var i = 0u; i < curve.count; i++) {
        let piece = load_curve_piece(curve.first + i * CURVE_PIECE_WORDS);
        let c = piece.coefficients;
        let x = t - piece.start;
        let within = x * cubic(c * vec4f(1.0, 0.5, 0.33333334, 0.25), x);
        result = select(result, piece.area + within + (time - t) * cubic(c, x), x >= 0.0);
    }
    return result;
}

// A particle's place in an even sweep of a range, as a 32-bit fraction that wraps around by itself.
fn sweep_bits(rank: BurstRank, cycle: vec2i, channel: u32) -> u32 {
    if cycle.x == 0 {
        return select(rank.first, 0x80000000u, rank.share == NEVER);
    }
    // Sweeps come in pairs of a fixed total length, so that none depends on the pairs before it.
    let ends = vec2u(abs(cycle));
    let pair = ends.x + ends.y;
    let shortest = min(ends.x, ends.y);
    var length = shortest + multiply_high(pair - 2u * shortest + 1u, random_bits(rank.burst / pair, channel));
    var place = rank.burst % pair;
    if place >= length {
        place -= length;
        length = pair - length;
    }
    let shift = place * (rank.share / length);
    return rank.first + select(shift, 0u - shift, cycle.x < 0);
}

// Which of `count` things a particle gets, if successive births take them in turn.
fn round_robin(rank: BurstRank, count: u32) -> u32 {
    return select(rank.first / max(rank.share, 1u) - 1u, rank.burst, rank.share == NEVER) % count;
}

fn rule_of(value: Scalar) -> SamplingRule {
    if FEATURE_SAMPLING_RULES && value.variation != 0u {
        return load_variation(value.variation).rule;
    }
    return SamplingRule();
}

fn sample_bits(value: Scalar, moment: Moment) -> u32 {
    return bits_by_rule(rule_of(value), value.channel, moment);
}

fn bits_by_rule(rule: SamplingRule, channel: u32, moment: Moment) -> u32 {
    if rule.is_even != 0u {
        return sweep_bits(moment.rank, vec2i(rule.cycle[0], rule.cycle[1]), channel);
    }
    var bits = random_bits(moment.identity, channel);
    if rule.flicker != 0.0 {
        // Each particle flickers with a phase of its own.
        let flickers = (moment.life * moment.lifetime) * rule.flicker + fraction_of(bits);
        bits = hash(bits + u32(min(flickers, 1e9)));
    }
    return bits;
}

// The particle's place in the value's range, from 0 to 1.
fn sample_fraction(value: Scalar, moment: Moment) -> f32 {
    let rule = rule_of(value);
    let bits = bits_by_rule(rule, value.channel, moment);
    // An even sample is rounded, so that it can reach 1.
    return f32((bits >> 8u) + ((bits >> 7u) & rule.is_even)) * 5.9604645e-8;
}

fn sample_range(value: Scalar, moment: Moment) -> f32 {
    return value.least + value.span * sample_fraction(value, moment);
}

// A value without curves has variation 0, whose curves have no keys and give 1.
fn over_life(value: Scalar, moment: Moment) -> f32 {
    if !FEATURE_LIFE_CURVES {
        return 1.0;
    }
    return follow(load_variation(value.variation).curves.over_life, moment.life);
}

fn over_emitter(value: Scalar, moment: Moment) -> f32 {
    if !FEATURE_EMITTER_CURVES {
        return 1.0;
    }
    return follow(load_variation(value.variation).curves.over_emitter, moment.phase);
}

// The result of a value's expression, or 1. That of a number is the first component.
fn factor_of(value: Scalar, moment: Moment) -> vec4f {
    let slot = load_variation(value.variation).slot;
    if slot == 0u {
        return vec4f(1.0);
    }
    var word = select(moment.stored[0], moment.stored[1], slot >= FIRST_STORED_SLOT + 4u);
    if slot >= FIRST_RESULT_SLOT {
        word = result_word(slot, moment.inputs);
    }
    return vec4f(word[slot % 4u], word.yzw);
}

fn has_expressions(moment: Moment) -> bool {
    return FEATURE_EXPRESSIONS && moment.inputs != 0u;
}

fn at_birth(value: Scalar, moment: Moment) -> f32 {
    var drawn = sample_range(value, moment) * over_emitter(value, moment);
    if has_expressions(moment) {
        drawn *= factor_of(value, moment).x;
    }
    return drawn;
}

fn evaluate(value: Scalar, moment: Moment) -> f32 {
    return at_birth(value, moment) * over_life(value, moment);
}

// How much flickering changes a value's draw from one moment to another.
fn flicker_between(value: Scalar, start: Moment, end: Moment) -> f32 {
    return (sample_range(value, end) - sample_range(value, start)) * over_emitter(value, end);
}

// How much a value changes in a second.
fn rate_of(value: Scalar, moment: Moment) -> f32 {
    if !FEATURE_LIFE_CURVES {
        return 0.0;
    }
    return (at_birth(value, moment) * slope_of(load_variation(value.variation).curves.over_life, moment.life)) * (1.0 / moment.lifetime);
}

// The integral of a rate since the particle's birth.
fn accumulate(rate: Scalar, moment: Moment) -> f32 {
    var lives = moment.life;
    if FEATURE_LIFE_CURVES {
        lives = area_under(load_variation(rate.variation).curves.over_life, moment.life);
    }
    return at_birth(rate, moment) * (lives * moment.lifetime);
}

// Lets callers loop over the axes. That keeps kernels small, so software adapters compile faster.
fn axis_of(v: Vector, axis: u32) -> Scalar {
    let is = vec2(axis == 1u, axis == 2u);
    let range = select(select(vec2f(v.x.least, v.x.span), vec2f(v.y.least, v.y.span), is.x), vec2f(v.z.least, v.z.span), is.y);
    let rest = select(select(vec2u(v.x.channel, v.x.variation), vec2u(v.y.channel, v.y.variation), is.x), vec2u(v.z.channel, v.z.variation), is.y);
    return Scalar(range.x, range.y, rest.x, rest.y);
}

fn vector_at_birth(v: Vector, moment: Moment) -> vec3f {
    var result: vec3f;
    for (var axis = 0u; axis < 3u; axis++) {
        result = vec3f(result.yz, at_birth(axis_of(v, axis), moment));
    }
    return result;
}

fn evaluate_vector(v: Vector, moment: Moment) -> vec3f {
    var result: vec3f;
    for (var axis = 0u; axis < 3u; axis++) {
        result = vec3f(result.yz, evaluate(axis_of(v, axis), moment));
    }
    return result;
}

fn vector_rate(v: Vector, moment: Moment) -> vec3f {
    var result: vec3f;
    for (var axis = 0u; axis < 3u; axis++) {
        result = vec3f(result.yz, rate_of(axis_of(v, axis), moment));
    }
    return result;
}
