//! The twin of `view/flipbook.wesl`.

use crate::compile::Tables;
use crate::reference::common::value::Moment;
use crate::shared::*;

/// Returns this frame's tile and the next frame's, and the weight of the next.
pub fn frame_at(
    tables: &Tables,
    render: &RenderParams,
    moment: Moment,
    age: f32,
) -> ([u32; 2], f32) {
    let RenderParams { frames, frame_rate, playback, .. } = *render;
    let cycle = if playback == PLAYBACK_MIRROR { (2 * frames - 2).max(1) } else { frames };
    let played = if frame_rate < 0.0 { moment.life * cycle as f32 } else { age * frame_rate };
    let first = (tables.at_birth(render.first_frame, moment) * frames as f32 + 1e-3).floor();
    let time = played * tables.at_birth(render.frame_speed, moment) + first + 1e-3;
    let frame = |counted: u32| match playback {
        PLAYBACK_ONCE => counted.min(frames - 1),
        PLAYBACK_MIRROR => (counted % cycle).min(cycle - counted % cycle),
        _ => counted % cycle,
    };
    let variant = multiply_high(random_bits(moment.identity, CHANNEL_VARIANT), render.variants);
    let tile = |ahead| render.first_tile + variant * frames + frame(time.min(4e9) as u32 + ahead);
    ([0, 1].map(tile), (time.fract() - 1e-3).max(0.0))
}

pub fn flip_of(render: &RenderParams, identity: u32) -> f32 {
    if random(identity, CHANNEL_FLIP) < render.flip { -1.0 } else { 1.0 }
}
