//! The twin of `view/motion.wesl`.

use glam::Vec3;

use super::present::{Slot, Stage};
use crate::shared::*;

/// How far the particle in each listed slot is from where it was a frame ago, in view space.
pub fn measure_motion(stage: &Stage, view: &ViewUniforms, keys: &[u32]) -> Vec<Vec3> {
    let mut motions = vec![Vec3::ZERO; keys.len()];
    for listed in stage.slots().filter(|slot| keys[slot.listed] != KEY_NOT_DRAWN) {
        let slot = owner_of(stage, listed);
        let shown = stage.present_at(slot, stage.shown_age(slot));
        let frame: FrameMotion = load_record(stage.list.data.words(), stage.job(slot).motion);
        let before = transform_point(&frame.back, shown.position - shown.velocity * frame.seconds);
        motions[listed.listed] = view.to_view * (shown.position - before);
    }
    motions
}

fn owner_of(stage: &Stage, slot: Slot) -> Slot {
    match *stage.job(slot) {
        DrawJob { role: ROLE_FACES, parent, first_parent, .. } => stage
            .slot_at(parent as usize, first_parent + slot.offset / stage.params(slot).render.faces),
        _ => slot,
    }
}
