//! The twin of `view/ties.wesl`.

use super::present::{Slot, Stage};
use super::ribbon::Ribbon;
use crate::shared::*;

fn tie_key(stage: &Stage, slot: Slot) -> u32 {
    let TieRange { first, last, shift } =
        load_record(stage.list.data.words(), stage.job(slot).ties);
    if first == last {
        return first;
    }
    let is_trail = stage.params(slot).material.flags.intersects(MaterialFlags::TRAIL);
    let job = stage.job(slot);
    let owner = match job.role {
        ROLE_FACES => stage.slot_at(
            job.parent as usize,
            job.first_parent + slot.offset / stage.params(slot).render.faces,
        ),
        _ if is_trail => Ribbon::of(stage, slot).parent.unwrap_or(slot),
        _ => slot,
    };
    let born = stage.particle(owner).born >> shift << shift;
    last - (stage.job(owner).emitter.clock.now.wrapping_sub(born) >> shift).min(last - first)
}

pub fn write_tie_keys(stage: &Stage, keys: &[u32]) -> Vec<u32> {
    let mut ties = vec![KEY_NOT_DRAWN; keys.len()];
    for slot in stage.slots().filter(|slot| keys[slot.listed] != KEY_NOT_DRAWN) {
        ties[slot.listed] = tie_key(stage, slot);
    }
    ties
}
