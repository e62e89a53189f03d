// Settings that vary: ranges, curves, and the ways to draw from a range.

// What a value may depend on.
struct Moment {
    identity: u32,
    // How far through its life the particle is.
    life: f32,
    // How far through its duration the emitter was at the particle's birth.
    phase: f32,
    // In seconds.
    lifetime: f32,
    rank: Rank,
}

// The coefficients of a cubic, then its start, whether it bends, and the curve's area before it.
const SEGMENT_WORDS = 5u;

// Neighbours are of much the same age, so they seldom part ways in this loop.
fn follow(curve: Curve, time: f32) -> vec4f {
    let t = clamp(time, curve.start, curve.end);
    var result = vec4f(1.0);
    for (var i = 0u; i < curve.count; i++) {
        let at = curve.first + i * SEGMENT_WORDS;
        let x = t - floats(words[at + 4u]).x;
        var slope = floats(words[at + 1u]);
        if words[at + 4u].y != 0u {
            slope += x * (floats(words[at + 2u]) + x * floats(words[at + 3u]));
        }
        result = select(result, floats(words[at]) + x * slope, x >= 0.0);
    }
    return result;
}

// The integral of a curve of numbers from 0. Their second channel holds its coefficients.
fn area_under(curve: Curve, time: f32) -> f32 {
    let t = clamp(time, curve.start, curve.end);
    var result = time;
    for (var i = 0u; i < curve.count; i++) {
        let at = curve.first + i * SEGMENT_WORDS;
        let head = floats(words[at + 4u]);
        let x = t - head.x;
        let slope = floats(words[at + 1u]) + x * (floats(words[at + 2u]) + x * floats(words[at + 3u]));
        let both = floats(words[at]) + x * slope;
        result = select(result, head.z + x * both.y + (time - t) * both.x, x >= 0.0);
    }
    return result;
}

fn factor(curves: Curves, moment: Moment) -> vec4f {
    return follow(curves.over_life, moment.life) * follow(curves.over_emitter, moment.phase);
}

fn curve_at(at: u32) -> Curve {
    let word = words[at];
    return Curve(word.x, word.y, floats(word).z, floats(word).w);
}

// A place in 0..1 as a 32-bit fraction, which wraps around by itself.
fn sweep_bits(rank: Rank, cycle: vec2i, channel: u32) -> u32 {
    if cycle.x == 0 {
        return select(rank.first, 0x80000000u, rank.share == NEVER);
    }
    // Sweeps come in pairs whose lengths add up to the same, so that none depends on those before.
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

fn rule_of(value: Scalar) -> vec4u {
    if has(FEATURE_DRAWS) && value.variation != 0u {
        return words[value.variation + 2u];
    }
    return vec4u(0u);
}

fn draw_bits(value: Scalar, moment: Moment) -> u32 {
    let rule = rule_of(value);
    if rule.x != 0u {
        return sweep_bits(moment.rank, bitcast<vec2i>(rule.yz), value.channel);
    }
    var bits = random_bits(moment.identity, value.channel);
    if rule.w != 0u {
        // Each particle has a beat of its own.
        let beats = (moment.life * moment.lifetime) * floats(rule).w + fraction_of(bits);
        bits = hash(bits + u32(min(beats, 1e9)));
    }
    return bits;
}

// The particle's place in the value's range, from 0 to 1.
fn draw(value: Scalar, moment: Moment) -> f32 {
    let bits = draw_bits(value, moment);
    return select(fraction_of(bits), f32((bits >> 8u) + ((bits >> 7u) & 1u)) * 5.9604645e-8, rule_of(value).x != 0u);
}

fn drawn(value: Scalar, moment: Moment) -> f32 {
    return value.least + value.span * draw(value, moment);
}

fn over_life(value: Scalar, moment: Moment) -> f32 {
    return follow(curve_at(value.variation), moment.life).x;
}

fn over_emitter(value: Scalar, moment: Moment) -> f32 {
    return follow(curve_at(value.variation + 1u), moment.phase).x;
}

// Variation 0 has curves without keys.
fn evaluate(value: Scalar, moment: Moment) -> f32 {
    return drawn(value, moment) * (over_life(value, moment) * over_emitter(value, moment));
}

// For a rate: all that it has come to since the particle's birth.
fn accumulate(rate: Scalar, moment: Moment) -> f32 {
    let seconds = area_under(curve_at(rate.variation), moment.life) * moment.lifetime;
    return (drawn(rate, moment) * over_emitter(rate, moment)) * seconds;
}

fn evaluate_vector(v: Vector, moment: Moment) -> vec3f {
    return vec3f(evaluate(v.x, moment), evaluate(v.y, moment), evaluate(v.z, moment));
}

// `evaluate` without the curve over life. Each curve that is read is a loop for the driver to
// compile, and older ones take seconds over a kernel with dozens.
fn at_birth(value: Scalar, moment: Moment) -> f32 {
    return drawn(value, moment) * over_emitter(value, moment);
}

// A loop, so that there is one copy of the code.
fn vector_at_birth(v: Vector, moment: Moment) -> vec3f {
    var rest = v;
    var result: vec3f;
    for (var axis = 0u; axis < 3u; axis++) {
        result = vec3f(result.yz, at_birth(rest.x, moment));
        rest = Vector(rest.y, rest.z, rest.x);
    }
    return result;
}
