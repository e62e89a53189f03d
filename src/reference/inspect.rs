//! The twin of `inspect.wgsl`.

use glam::{Vec3, Vec4};

use super::present::{Slot, Stage};
use crate::program::records::shared_structs;

shared_structs! {
    struct Inspection {
        position: Vec3,
        age: u32,
        velocity: Vec3,
        size: f32,
        color: Vec4,
        orientation: Vec4,
    }
}

impl Inspection {
    pub fn if_alive(self) -> Option<Self> {
        (self.age != u32::MAX).then_some(self)
    }
}

pub fn inspect(stage: &Stage, slot: Slot) -> Option<Inspection> {
    stage.present(slot).map(|shown| Inspection {
        position: shown.position,
        age: shown.age,
        velocity: shown.velocity,
        size: shown.size,
        color: stage.present_color(slot, &shown),
        orientation: stage.present_orientation(slot, &shown),
    })
}
