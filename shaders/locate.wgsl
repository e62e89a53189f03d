// A particle at any age within the last step: where it is, how it is turned, and how it looks.

// Goes back by `lag` into a stretch that took `flown`, along the parabola that passes through both
// its ends and arrives with the right velocity.
fn rewind(stretch: Flight, flown: u32, lag: u32, unit_seconds: f32) -> Flight {
    let seconds = f32(flown) * unit_seconds;
    let back = f32(lag) * (1.0 / f32(flown));
    let straight = stretch.velocity * seconds;
    let bend = (stretch.moved - straight) * back;
    return Flight((straight + bend) * -back, stretch.velocity + (bend + bend) * (1.0 / seconds));
}

fn steadily(moved: vec3f, flown: u32, unit_seconds: f32) -> Flight {
    return Flight(moved, moved * (1.0 / (f32(flown) * unit_seconds)));
}

// The ages that the last step took a particle from and to.
fn leg_of(stream: Stream, mote: Mote) -> vec2u {
    let age = stream.clock.now - mote.particle.born;
    return vec2u(age - min(age, stream.clock.step), min(age, lifespan(stream, mote)));
}

// Whether something at that age was within the last step.
fn is_recent(stream: Stream, mote: Mote, event_age: u32) -> bool {
    let age = stream.clock.now - mote.particle.born;
    return event_age <= age && age - event_age < stream.clock.step;
}

fn has_just_struck(stream: Stream, mote: Mote) -> bool {
    return impacts(mote.history) != 0u && is_recent(stream, mote, mote.history.impact_age);
}

// How far it is from its stored position at that age, and its velocity.
fn locate(stream: Stream, mote: Mote, age: u32) -> Flight {
    let particle = mote.particle;
    let unit_seconds = stream.clock.unit_seconds;
    if stream.is_coasting != 0u {
        let lag = stream.clock.now - particle.born - age;
        let coasted = min(age, stream.clock.coasted - lag);
        return coast_for(stream.coast, particle.velocity, f32(coasted) * unit_seconds);
    }
    var leg = leg_of(stream, mote);
    var stretch = Flight(particle.moved, particle.velocity);
    var end = vec3f(0.0);
    var is_straight = uses(stream, FEATURE_SHIFTED);
    if has(FEATURE_HISTORY) && has_just_struck(stream, mote) {
        let since_impact = particle.position - mote.history.impact;
        if age >= mote.history.impact_age {
            leg.x = mote.history.impact_age;
            stretch.moved = since_impact;
        } else {
            leg.y = mote.history.impact_age;
            stretch.moved -= since_impact;
            end = -since_impact;
            is_straight = true;
        }
    }
    if leg.y <= leg.x || (leg.y == age && !is_straight) {
        return Flight(vec3f(0.0), particle.velocity);
    }
    if is_straight {
        stretch = steadily(stretch.moved, leg.y - leg.x, unit_seconds);
    }
    let rewound = rewind(stretch, leg.y - leg.x, leg.y - age, unit_seconds);
    return Flight(end + rewound.moved, rewound.velocity);
}

fn spins_backwards(row: u32, identity: u32) -> bool {
    return random(identity, CHANNEL_REVERSE) < emitters[row].reverse;
}

// In turns a second, about its own axes.
fn spin_rate(row: u32, spin: vec3f, moment: Moment) -> vec3f {
    let rate = emitters[row].spin.rate;
    return spin * vec3f(over_life(rate.x, moment), over_life(rate.y, moment), over_life(rate.z, moment));
}

fn orientation_at(stream: Stream, mote: Mote, age: u32) -> vec4f {
    let end = leg_of(stream, mote).y;
    if uses(stream, FEATURE_SPIN) && end > age {
        let rate = spin_rate(stream.emitter, mote.extra.spin, moment_at(stream, mote, age));
        return compose(mote.extra.orientation, turn_by(rate * -(f32(end - age) * stream.clock.unit_seconds)));
    }
    return mote.extra.orientation;
}

fn size_at(stream: Stream, mote: Mote, moment: Moment) -> f32 {
    let emitter = &emitters[stream.emitter];
    let curves = follow(emitter.size_curves.over_life, moment.life) * follow(emitter.size_curves.over_emitter, moment.phase);
    var size = (stream.size + stream.size_span * draw(emitter.size_draw, moment)) * curves;
    if uses(stream, FEATURE_LOOKS) {
        size = max(size + accumulate(emitter.growth, moment), 0.0);
    }
    if has(FEATURE_HISTORY) {
        size *= from_short(mote.history.shrink_impacts >> 16u);
    }
    return (size * from_short(mote.particle.birth >> 16u)) * stream.scale;
}

fn pick_color(row: u32, moment: Moment) -> vec4f {
    let emitter = &emitters[row];
    let pick = saturate(evaluate(emitter.pick, moment));
    if emitter.swatches == 0u {
        return follow_ramp(emitter.gradient, pick);
    }
    return floats(words[emitter.first_swatch + min(u32(pick * f32(emitter.swatches)), emitter.swatches - 1u)]);
}

fn color_at(stream: Stream, mote: Mote, moment: Moment) -> vec4f {
    let emitter = &emitters[stream.emitter];
    var place = vec4f(draw(emitter.color_draw, moment));
    if uses(stream, FEATURE_LOOKS) && emitter.has_channels != 0u {
        let bits = draw_bits(emitter.color_draw, moment);
        place = vec4f(place.r, random(bits, 1u), random(bits, 2u), random(bits, 3u));
    }
    let ramps = follow_ramp(emitter.color_curves.over_life, moment.life) * follow_ramp(emitter.color_curves.over_emitter, moment.phase);
    var color = (emitter.color + emitter.color_span * place) * ramps;
    if uses(stream, FEATURE_LOOKS) {
        color *= pick_color(stream.emitter, moment);
    }
    if has(FEATURE_EXTRA) {
        color *= unpack_color(mote.extra.red_green, mote.extra.blue_alpha);
    }
    return color;
}
