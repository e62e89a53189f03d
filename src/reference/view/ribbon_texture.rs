//! The twin of `view/ribbon_texture.wesl`.

use super::build::JobContext;
use super::ribbon::Ribbon;
use crate::reference::common::value::round_robin;
use crate::shared::*;

const TEXTURE_LAP: f32 = 256.0;

pub fn texture_phase(number: u32, repeats: f32) -> f32 {
    let stride = ((repeats.abs() / TEXTURE_LAP).fract() * 4294967296.0) as u32;
    (number.wrapping_mul(stride) >> 8) as f32 * (TEXTURE_LAP / 16777216.0) * repeats.signum()
}

impl JobContext<'_> {
    pub fn number_of(&self, ribbon: &Ribbon, offset: u32, rank: BurstRank) -> u32 {
        if self.job.slots_per_parent == 0 {
            return self.job.emitter.slots.first_serial.wrapping_add(offset);
        }
        if self.params.schedule.trigger != ON_LIFE {
            return offset.wrapping_sub(ribbon.begin);
        }
        let per_cycle = if rank.share == NEVER { 0 } else { NEVER / rank.share.max(1) };
        round_robin(rank, NEVER).wrapping_add(rank.burst.wrapping_mul(per_cycle))
    }
}
