//! The twin of `readback/inspect.wesl`.

use crate::reference::view::present::{Slot, Stage};
use crate::shared::*;

impl Inspection {
    pub fn if_alive(self) -> Option<Self> {
        (self.age != NEVER).then(|| self.flushed())
    }
}

pub fn inspect(stage: &Stage, slot: Slot) -> Option<Inspection> {
    let shown = stage.present(slot)?;
    let inspection = Inspection {
        position: shown.position,
        age: shown.age,
        velocity: shown.velocity,
        size: shown.size,
        color: stage.present_color(slot, &shown),
        orientation: stage.present_orientation(slot, &shown),
    };
    Some(inspection.flushed())
}
