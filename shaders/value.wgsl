// Settings that vary: ranges and curves.

// What a value may depend on.
struct Moment {
    identity: u32,
    // How far through its life the particle is.
    life: f32,
    // How far through its duration the emitter was at the particle's birth.
    phase: f32,
}

fn birth_phase(particle: Particle) -> f32 {
    return f32(particle.birth & 0xffffu) * 1.5259022e-5;
}

// Neighbours are of much the same age, so they seldom part ways in this loop.
fn follow(curve: Curve, time: f32) -> vec4f {
    let t = clamp(time, curve.start, curve.end);
    var result = vec4f(1.0);
    for (var i = 0u; i < curve.count; i++) {
        let segment = &segments[curve.first + i];
        let x = t - segment.start;
        var slope = segment.slope;
        if segment.is_curved != 0u {
            slope += x * (segment.bend + x * segment.twist);
        }
        result = select(result, segment.value + x * slope, x >= 0.0);
    }
    return result;
}

fn factor(curves: Curves, moment: Moment) -> vec4f {
    return follow(curves.over_life, moment.life) * follow(curves.over_emitter, moment.phase);
}

fn evaluate(value: Scalar, moment: Moment, channel: u32) -> f32 {
    let drawn = value.least + value.span * random(moment.identity, channel);
    return drawn * factor(value.curves, moment).x;
}
