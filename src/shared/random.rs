//! The hashes of `common/random.wesl`.

use glam::{UVec3, Vec3};

pub fn hash(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x21f0_aaad);
    x = (x ^ (x >> 15)).wrapping_mul(0x735a_2d97);
    x ^ (x >> 15)
}

pub fn identify(emitter_key: u32, serial: u32) -> u32 {
    hash(hash(serial) ^ emitter_key)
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

/// One over `count`, as a fraction of 32 bits.
pub fn share_of(count: u32) -> u32 {
    u32::MAX / count.max(1)
}
