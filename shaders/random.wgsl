// Every random number is a hash of a particle's identity and a channel, so none needs storing, and
// one setting's draws never disturb another's. A channel's number is part of what a seed means.
// Those of values are in their records.

const CHANNEL_SHAPE_A = 5u;
const CHANNEL_SHAPE_B = 6u;
const CHANNEL_SHAPE_C = 7u;
const CHANNEL_SHAPE_FACE = 8u;
const CHANNEL_CONE_TILT = 9u;
const CHANNEL_CONE_TURN = 10u;
const CHANNEL_SIDE = 11u;
const CHANNEL_DITHER = 12u;
const CHANNEL_SHAPE_KEEP = 13u;
const CHANNEL_REVERSE = 14u;
const CHANNEL_COLLIDES = 15u;
const CHANNEL_LITTER_COUNT = 16u;
const CHANNEL_LITTER_DELAY = 17u;
const CHANNEL_CHANCE = 18u;
const CHANNEL_VARIANT = 19u;
const CHANNEL_FLIP = 20u;
const CHANNEL_CUSTOM = 0x10000u;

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
fn fraction_of(bits: u32) -> f32 {
    return f32(bits >> 8u) * 5.9604645e-8;
}

fn random(identity: u32, channel: u32) -> f32 {
    return fraction_of(random_bits(identity, channel));
}

// For an author's WGSL.
fn motes_random(seed: u32, n: u32) -> f32 {
    return random(seed, CHANNEL_CUSTOM + n);
}

// Three numbers in -511.5..511.5.
fn hashed_vector(bits: u32) -> vec3f {
    return vec3f(vec3u(bits, bits >> 10u, bits >> 20u) & vec3u(1023u)) - 511.5;
}
