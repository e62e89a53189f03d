//! The twin of `random.wgsl`.

use glam::{UVec3, Vec3};

use crate::program::records::shared_constants;

// Those of values go to the kernels in their records.
pub const CHANNEL_LIFETIME: u32 = 1;
pub const CHANNEL_SIZE: u32 = 2;
pub const CHANNEL_COLOR: u32 = 3;
pub const CHANNEL_SPEED: u32 = 4;

shared_constants! {
    CHANNEL_SHAPE_A = 5;
    CHANNEL_SHAPE_B = 6;
    CHANNEL_SHAPE_C = 7;
    CHANNEL_SHAPE_FACE = 8;
    CHANNEL_CONE_TILT = 9;
    CHANNEL_CONE_TURN = 10;
    CHANNEL_SIDE = 11;
    CHANNEL_DITHER = 12;
    CHANNEL_SHAPE_KEEP = 13;
    CHANNEL_REVERSE = 14;
    CHANNEL_COLLIDES = 15;
    CHANNEL_LITTER_COUNT = 16;
    CHANNEL_LITTER_DELAY = 17;
    CHANNEL_CHANCE = 18;
    CHANNEL_VARIANT = 19;
    CHANNEL_FLIP = 20;
    CHANNEL_CUSTOM = 0x10000;
}

pub fn hash(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x21f0_aaad);
    x = (x ^ (x >> 15)).wrapping_mul(0x735a_2d97);
    x ^ (x >> 15)
}

pub fn identify(stream_key: u32, serial: u32) -> u32 {
    hash(hash(serial) ^ stream_key)
}

pub fn random_bits(identity: u32, channel: u32) -> u32 {
    hash(identity.wrapping_add(channel.wrapping_mul(0x9e37_79b9)))
}

pub fn fraction_of(bits: u32) -> f32 {
    (bits >> 8) as f32 * 5.9604645e-8
}

pub fn random(identity: u32, channel: u32) -> f32 {
    fraction_of(random_bits(identity, channel))
}

pub fn hashed_vector(bits: u32) -> Vec3 {
    (UVec3::new(bits, bits >> 10, bits >> 20) & 1023).as_vec3() - 511.5
}
