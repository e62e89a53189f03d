//! The twin of `readback/stats.wesl`.

use glam::{UVec3, Vec3};

use crate::reference::view::present::Stage;
use crate::shared::*;

fn ordered_bits(point: Vec3) -> UVec3 {
    let bits = point.to_array().map(f32::to_bits);
    bits.map(|bits| if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }).into()
}

pub fn gather_stats(stage: &Stage, owners: usize) -> Vec<InstanceStats> {
    let mut stats = vec![InstanceStats::default(); owners];
    for (slot, shown) in stage.slots().filter_map(|slot| Some((slot, stage.present(slot)?))) {
        let render = &stage.params(slot).render;
        let reach = if render.pieces > 0 { render.thickness } else { 0.5 };
        let (count, radius) = (&mut stats[stage.job(slot).owner as usize], reach * shown.size);
        count.alive += 1;
        count.least = (!ordered_bits(shown.position - radius)).max(count.least.into()).into();
        count.greatest = ordered_bits(shown.position + radius).max(count.greatest.into()).into();
    }
    stats
}
