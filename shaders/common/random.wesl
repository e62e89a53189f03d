// Every random number is a hash of a particle's identity and a channel, so none needs storing, and
// sampling one setting never disturbs another.

import package::shared::tables::CHANNEL_CUSTOM;

fn hash(value: u32) -> u32 {
    var x = value;
    x = (x ^ (x >> 16u)) * 0x21f0aaadu;
    x = (x ^ (x >> 15u)) * 0x735a2d97u;
    return x ^ (x >> 15u);
}

fn identify(emitter_key: u32, serial: u32) -> u32 {
    return hash(hash(serial) ^ emitter_key);
}

fn random_bits(identity: u32, channel: u32) -> u32 {
    return hash(identity + channel * 0x9e3779b9u);
}

// Maps bits to a number from 0 up to, but not including, 1.
fn fraction_of(bits: u32) -> f32 {
    return f32(bits >> 8u) * 5.9604645e-8;
}

fn random(identity: u32, channel: u32) -> f32 {
    return fraction_of(random_bits(identity, channel));
}

// The random numbers of an author's WGSL, which has channels of its own.
fn motes_random(seed: u32, n: u32) -> f32 {
    return random(seed, CHANNEL_CUSTOM + n);
}

// Maps bits to three numbers in -511.5..511.5.
fn hashed_vector(bits: u32) -> vec3f {
    return vec3f(vec3u(bits, bits >> 10u, bits >> 20u) & vec3u(1023u)) - 511.5;
}
