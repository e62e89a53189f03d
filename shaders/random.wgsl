// Every random number is a hash of a particle's identity and a channel, so none needs storing, and
// one setting's draws never disturb another's. A channel's number is part of what a seed means.

const CHANNEL_LIFETIME = 1u;
const CHANNEL_SIZE = 2u;
const CHANNEL_COLOR = 3u;
const CHANNEL_SPEED = 4u;
const CHANNEL_SHAPE_A = 5u;
const CHANNEL_SHAPE_B = 6u;
const CHANNEL_SHAPE_C = 7u;
const CHANNEL_SHAPE_FACE = 8u;
const CHANNEL_CONE_TILT = 9u;
const CHANNEL_CONE_TURN = 10u;
const CHANNEL_SIDE = 11u;
const CHANNEL_DITHER = 12u;
// Each of these is followed by one channel for every further force of the kind.
const CHANNEL_DRAG = 32u;
const CHANNEL_TURBULENCE = 48u;
const CHANNEL_FIELD = 64u;

fn hash(value: u32) -> u32 {
    var x = value;
    x = (x ^ (x >> 16u)) * 0x21f0aaadu;
    x = (x ^ (x >> 15u)) * 0x735a2d97u;
    return x ^ (x >> 15u);
}

fn identify(stream_key: u32, serial: u32) -> u32 {
    return hash(hash(serial) ^ stream_key);
}

fn random_bits(identity: u32, channel: u32) -> u32 {
    return hash(identity + channel * 0x9e3779b9u);
}

// In 0..1, never 1.
fn random(identity: u32, channel: u32) -> f32 {
    return f32(random_bits(identity, channel) >> 8u) * 5.9604645e-8;
}
