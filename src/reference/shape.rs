//! The twin of `shape.wgsl`.

use glam::{Vec3, Vec3Swizzles};

use super::math::{circle, cube_root, multiply_high, unit_or};
use super::random::*;
use crate::program::records::{Emitter, SHAPE_BOX, SHAPE_CYLINDER, SHAPE_SPHERE};

pub struct Spot {
    pub position: Vec3,
    pub outward: Vec3,
}

pub fn tilted(drop: f32, turns: f32) -> Vec3 {
    let around = circle(turns) * (drop * (2.0 - drop)).max(0.0).sqrt();
    Vec3::new(around.x, 1.0 - drop, around.y)
}

fn on_cube(u: f32, v: f32, face: u32) -> Vec3 {
    let p = Vec3::new(if face >= 3 { 1.0 } else { -1.0 }, u + u - 1.0, v + v - 1.0);
    [p, p.zxy(), p.yzx()][face as usize % 3]
}

pub fn sample_shape(emitter: &Emitter, identity: u32) -> Spot {
    let a = random(identity, CHANNEL_SHAPE_A);
    let b = random(identity, CHANNEL_SHAPE_B);
    let share = emitter.hollow + (1.0 - emitter.hollow) * random(identity, CHANNEL_SHAPE_C);
    match emitter.shape {
        SHAPE_CYLINDER => {
            let around = circle(b);
            let across = around * share.sqrt();
            let position = Vec3::new(across.x, a + a - 1.0, across.y) * emitter.extent;
            Spot { position, outward: Vec3::new(around.x, 0.0, around.y) }
        }
        SHAPE_BOX => {
            let face = multiply_high(random_bits(identity, CHANNEL_SHAPE_FACE), 6);
            let surface = on_cube(a, b, face) * emitter.extent;
            Spot { position: surface * cube_root(share), outward: unit_or(surface, Vec3::Y) }
        }
        SHAPE_SPHERE => {
            let outward = tilted(a + a, b);
            Spot { position: outward * (emitter.extent.x * cube_root(share)), outward }
        }
        _ => Spot { position: Vec3::ZERO, outward: tilted(a + a, b) },
    }
}
