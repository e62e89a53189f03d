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

// A piece of a ramp is the four coefficients of a cubic, then its start and whether it bends. A
// piece of a curve of numbers has all its coefficients in one word, then its start and the curve's
// area before it. Neighbours are of much the same age, so they seldom part ways in these loops.
const RAMP_WORDS = 5u;
const CURVE_WORDS = 2u;

fn follow_ramp(ramp: Curve, time: f32) -> vec4f {
    let t = clamp(time, ramp.start, ramp.end);
    var result = vec4f(1.0);
    for (var i = 0u; i < ramp.count; i++) {
        let at = ramp.first + i * RAMP_WORDS;
        let x = t - bitcast<f32>(words[at + 4u].x);
        var slope = floats(words[at + 1u]);
        if words[at + 4u].y != 0u {
            slope += x * (floats(words[at + 2u]) + x * floats(words[at + 3u]));
        }
        result = select(result, floats(words[at]) + x * slope, x >= 0.0);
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
        let at = curve.first + i * CURVE_WORDS;
        let x = t - bitcast<f32>(words[at + 1u].x);
        result = select(result, cubic(floats(words[at]), x), x >= 0.0);
    }
    return result;
}

// The integral of a curve from 0.
fn area_under(curve: Curve, time: f32) -> f32 {
    let t = clamp(time, curve.start, curve.end);
    var result = time;
    for (var i = 0u; i < curve.count; i++) {
        let at = curve.first + i * CURVE_WORDS;
        let c = floats(words[at]);
        let head = floats(words[at + 1u]).xy;
        let x = t - head.x;
        let within = x * cubic(c * vec4f(1.0, 0.5, 0.33333334, 0.25), x);
        result = select(result, head.y + within + (time - t) * cubic(c, x), x >= 0.0);
    }
    return result;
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

// Which of so many things a particle gets, if a burst or a stream takes them in turn.
fn turn_of(rank: Rank, count: u32) -> u32 {
    return select(rank.first / max(rank.share, 1u) - 1u, rank.burst, rank.share == NEVER) % count;
}

fn rule_of(value: Scalar) -> vec4u {
    if has(FEATURE_DRAWS) && value.variation != 0u {
        return words[value.variation + 2u];
    }
    return vec4u(0u);
}

fn draw_bits(value: Scalar, moment: Moment) -> u32 {
    return bits_by(rule_of(value), value.channel, moment);
}

fn bits_by(rule: vec4u, channel: u32, moment: Moment) -> u32 {
    if rule.x != 0u {
        return sweep_bits(moment.rank, bitcast<vec2i>(rule.yz), channel);
    }
    var bits = random_bits(moment.identity, channel);
    if rule.w != 0u {
        // Each particle has a beat of its own.
        let beats = (moment.life * moment.lifetime) * floats(rule).w + fraction_of(bits);
        bits = hash(bits + u32(min(beats, 1e9)));
    }
    return bits;
}

// The particle's place in the value's range, from 0 to 1.
fn draw(value: Scalar, moment: Moment) -> f32 {
    let rule = rule_of(value);
    let bits = bits_by(rule, value.channel, moment);
    // An even draw is rounded, so that it reaches 1.
    return f32((bits >> 8u) + ((bits >> 7u) & rule.x)) * 5.9604645e-8;
}

fn drawn(value: Scalar, moment: Moment) -> f32 {
    return value.least + value.span * draw(value, moment);
}

// Variation 0 has curves without keys.
fn over_life(value: Scalar, moment: Moment) -> f32 {
    if !has(FEATURE_LIFE_CURVES) {
        return 1.0;
    }
    return follow(curve_at(value.variation), moment.life);
}

fn over_emitter(value: Scalar, moment: Moment) -> f32 {
    if !has(FEATURE_EMITTER_CURVES) {
        return 1.0;
    }
    return follow(curve_at(value.variation + 1u), moment.phase);
}

fn at_birth(value: Scalar, moment: Moment) -> f32 {
    return drawn(value, moment) * over_emitter(value, moment);
}

fn evaluate(value: Scalar, moment: Moment) -> f32 {
    return at_birth(value, moment) * over_life(value, moment);
}

// For a rate: all that it has come to since the particle's birth.
fn accumulate(rate: Scalar, moment: Moment) -> f32 {
    var lives = moment.life;
    if has(FEATURE_LIFE_CURVES) {
        lives = area_under(curve_at(rate.variation), moment.life);
    }
    return at_birth(rate, moment) * (lives * moment.lifetime);
}

// Loops keep the kernels small, which is what a software adapter's time to compile them goes by.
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
