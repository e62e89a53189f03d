//! The twin of `random.wgsl`.

use crate::program::records::shared_constants;

shared_constants! {
    CHANNEL_LIFETIME = 1;
    CHANNEL_SIZE = 2;
    CHANNEL_COLOR = 3;
    CHANNEL_SPEED = 4;
    CHANNEL_SHAPE_A = 5;
    CHANNEL_SHAPE_B = 6;
    CHANNEL_SHAPE_C = 7;
    CHANNEL_SHAPE_FACE = 8;
    CHANNEL_CONE_TILT = 9;
    CHANNEL_CONE_TURN = 10;
    CHANNEL_SIDE = 11;
    CHANNEL_DRAG = 32;
    CHANNEL_TURBULENCE = 48;
    CHANNEL_FIELD = 64;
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

pub fn random(identity: u32, channel: u32) -> f32 {
    (random_bits(identity, channel) >> 8) as f32 * 5.9604645e-8
}
