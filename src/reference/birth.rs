//! The twin of `birth.wgsl`.

use glam::{UVec2, Vec3, Vec4};

use super::math::*;
use super::random::*;
use super::shape::{sample_shape, tilted};

use super::value::{Moment, evaluate};
use crate::program::Tables;
use crate::program::records::*;

fn birth_tick(first: UVec2, interval: UVec2, n: u32) -> u32 {
    let whole = |halves: UVec2| u64::from(halves.y) << 32 | u64::from(halves.x);
    (whole(first) + whole(interval) * u64::from(n)).div_ceil(1 << 32) as u32
}

fn blend_axis(a: Vec3, b: Vec3, t: f32) -> Vec3 {
    let before = inner(a, a).sqrt();
    unit_or(blend(a, b, t), Vec3::ZERO) * (before + (inner(b, b).sqrt() - before) * t)
}

fn blend_poses(a: &Affine, b: &Affine, t: f32) -> Affine {
    let axis = |a: Vec4, b: Vec4| blend_axis(a.truncate(), b.truncate(), t).extend(0.0);
    let origin = blend(a.origin.truncate(), b.origin.truncate(), t).extend(0.0);
    Affine { x: axis(a.x, b.x), y: axis(a.y, b.y), z: axis(a.z, b.z), origin }
}

fn align(v: Vec3, axis: Vec3) -> Vec3 {
    let helper = if axis.x.abs() > 0.7 { Vec3::Z } else { Vec3::X };
    let side = unit_or(outer(helper, axis), helper);
    side * v.x + axis * v.y + outer(axis, side) * v.z
}

fn launch_axis(emitter: &Emitter, identity: u32, outward: Vec3) -> Vec3 {
    match emitter.aim {
        AIM_VECTOR => emitter.direction,
        AIM_INWARD => -outward,
        AIM_BOTH if random(identity, CHANNEL_SIDE) < 0.5 => -outward,
        _ => outward,
    }
}

pub fn give_birth(
    tables: &Tables,
    dispatch: &Dispatch,
    batch: &Batch,
    n: u32,
    identity: u32,
) -> Particle {
    let emitter = &tables.emitters[batch.emitter as usize];

    let tick = birth_tick(batch.first_time, batch.interval, n);
    let mut pose = batch.pose_after;
    if batch.is_moving != 0 {
        pose = blend_poses(
            &batch.pose_before,
            &pose,
            tick as f32 * (1.0 / dispatch.step_ticks as f32),
        );
    }

    let spot = sample_shape(emitter, identity);
    let position = transform_point(&pose, emitter.position + spot.position);

    let phase = (batch.phase + batch.phase_step * n as f32).clamp(0.0, 1.0);
    let birth = (batch.scale << 16) | (phase * 65535.0 + 0.5) as u32;

    let drop = emitter.spread + emitter.spread_span * random(identity, CHANNEL_CONE_TILT);
    let in_cone = tilted(drop, random(identity, CHANNEL_CONE_TURN));
    let heading = if emitter.aim == AIM_TARGET {
        let to_target = unit_or(batch.target_point - position, Vec3::Y);
        align(in_cone, to_target) * from_short(batch.scale)
    } else {
        transform_vector(&pose, align(in_cone, launch_axis(emitter, identity, spot.outward)))
    };
    let speed =
        evaluate(tables, &emitter.speed, Moment { identity, life: 0.0, phase }, CHANNEL_SPEED);
    let velocity = heading * (speed * batch.speed);

    let extra = multiply_high(batch.lifetime_span, random_bits(identity, CHANNEL_LIFETIME));
    let life_factor = batch.life_factor.wrapping_add(batch.life_factor_step.wrapping_mul(n));
    let lifetime = multiply_high((batch.lifetime + extra) << 1, life_factor);

    let born = batch.now.wrapping_sub((dispatch.step_ticks - tick) / batch.age_unit);
    Particle { position, born, velocity, lifetime, moved: Vec3::ZERO, birth }
}
