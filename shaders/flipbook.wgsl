// Which tiles of its texture a particle shows.

struct Frame {
    // This frame's and the next one's.
    tiles: vec2u,
    blend: f32,
}

fn frame_at(row: u32, moment: Moment, age: f32) -> Frame {
    let look = &emitters[row].look;
    let cycle = select(look.frames, max(2u * look.frames - 2u, 1u), look.playback == PLAYBACK_MIRROR);
    // Frames often begin exactly on a step, where rounding mustn't decide.
    let time = select(age * look.frame_rate, moment.life * f32(cycle), look.frame_rate < 0.0) + 1e-3;
    let counted = u32(min(time, 4e9)) + vec2u(0u, 1u);
    var frames = counted % cycle;
    if look.playback == PLAYBACK_ONCE {
        frames = min(counted, vec2u(look.frames - 1u));
    } else if look.playback == PLAYBACK_MIRROR {
        frames = min(frames, cycle - frames);
    }
    let variant = multiply_high(random_bits(moment.identity, CHANNEL_VARIANT), look.variants);
    return Frame(look.first_tile + variant * look.frames + frames, max(fract(time) - 1e-3, 0.0));
}

// -1 for a particle that is mirrored.
fn flip_of(row: u32, identity: u32) -> f32 {
    return select(1.0, -1.0, random(identity, CHANNEL_FLIP) < emitters[row].look.flip);
}
