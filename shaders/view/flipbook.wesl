// Chooses the tiles of its texture that a particle shows.

import package::shared::material::{PLAYBACK_MIRROR, PLAYBACK_ONCE};
import package::shared::tables::{CHANNEL_FLIP, CHANNEL_VARIANT};
import package::common::bindings::emitter_params;
import package::common::math::multiply_high;
import package::common::random::{random, random_bits};
import package::common::value::{Moment, at_birth};

struct Frame {
    // The tiles of this frame and of the next.
    tiles: vec2u,
    blend: f32,
}

fn frame_at(row: u32, moment: Moment, age: f32) -> Frame {
    let render = &emitter_params[row].render;
    let cycle = select(render.frames, max(2u * render.frames - 2u, 1u), render.playback == PLAYBACK_MIRROR);
    // Frames often begin exactly on a step, where rounding mustn't decide.
    let played = select(age * render.frame_rate, moment.life * f32(cycle), render.frame_rate < 0.0) * at_birth(render.frame_speed, moment);
    let time = played + floor(at_birth(render.first_frame, moment) * f32(render.frames) + 1e-3) + 1e-3;
    let counted = u32(min(time, 4e9)) + vec2u(0u, 1u);
    var frames = counted % cycle;
    if render.playback == PLAYBACK_ONCE {
        frames = min(counted, vec2u(render.frames - 1u));
    } else if render.playback == PLAYBACK_MIRROR {
        frames = min(frames, cycle - frames);
    }
    let variant = multiply_high(random_bits(moment.identity, CHANNEL_VARIANT), render.variants);
    return Frame(render.first_tile + variant * render.frames + frames, max(fract(time) - 1e-3, 0.0));
}

// Returns -1 for a particle that is mirrored, and otherwise 1.
fn flip_of(row: u32, identity: u32) -> f32 {
    return select(1.0, -1.0, random(identity, CHANNEL_FLIP) < emitter_params[row].render.flip);
}
