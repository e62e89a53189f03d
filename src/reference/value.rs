//! The twin of `value.wgsl`.

use glam::Vec4;

use super::random::random;
use crate::program::Tables;
use crate::program::records::{Curve, Curves, Particle, Scalar};

#[derive(Clone, Copy)]
pub struct Moment {
    pub identity: u32,
    pub life: f32,
    pub phase: f32,
}

pub fn birth_phase(particle: &Particle) -> f32 {
    (particle.birth & 0xffff) as f32 * 1.5259022e-5
}

fn follow(tables: &Tables, curve: Curve, time: f32) -> Vec4 {
    let t = time.clamp(curve.start, curve.end);
    let segments = &tables.segments[curve.first as usize..][..curve.count as usize];
    segments.iter().rfind(|segment| t >= segment.start).map_or(Vec4::ONE, |segment| {
        let x = t - segment.start;
        let mut slope = segment.slope;
        if segment.is_curved != 0 {
            slope += x * (segment.bend + x * segment.twist);
        }
        segment.value + x * slope
    })
}

pub fn factor(tables: &Tables, curves: &Curves, moment: Moment) -> Vec4 {
    follow(tables, curves.over_life, moment.life)
        * follow(tables, curves.over_emitter, moment.phase)
}

pub fn evaluate(tables: &Tables, value: &Scalar, moment: Moment, channel: u32) -> f32 {
    let drawn = value.least + value.span * random(moment.identity, channel);
    drawn * factor(tables, &value.curves, moment).x
}
