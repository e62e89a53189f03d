//! The twin of `survey.wgsl`.

use glam::{UVec3, Vec3};

use super::present::Stage;
use crate::scene::census::Headcount;

fn ordered(point: Vec3) -> UVec3 {
    let bits = point.to_array().map(f32::to_bits);
    bits.map(|bits| if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }).into()
}

pub fn survey(stage: &Stage, owners: usize) -> Vec<Headcount> {
    let mut headcounts = vec![Headcount::default(); owners];
    for slot in stage.slots() {
        let Some(shown) = stage.present(slot) else {
            continue;
        };
        let count = &mut headcounts[stage.job(slot).owner as usize];
        count.alive += 1;
        count.least = (!ordered(shown.position - 0.5 * shown.size)).max(count.least.into()).into();
        count.greatest =
            ordered(shown.position + 0.5 * shown.size).max(count.greatest.into()).into();
    }
    headcounts
}
