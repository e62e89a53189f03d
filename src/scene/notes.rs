//! What only some jobs and batches have, as runs of words that they point into.
//!
//! Keeping it apart leaves the records of a plain, still instance small.

use std::sync::Arc;

use bytemuck::Pod;
use glam::{DVec3, UVec4, Vec3, Vec4};

use super::pose::Pose;
use crate::program::records::{Affine, Rank, shared_constants};

const fn words_in<T>() -> u32 {
    (size_of::<T>() / size_of::<UVec4>()) as u32
}

shared_constants! {
    PLACE_NOTES = words_in::<Place>();
    SOURCE_NOTES = words_in::<Source>();
    SURROUNDINGS = words_in::<[Affine; 2]>();
    SHAPE_POSES = SURROUNDINGS + words_in::<Surroundings>();
}

#[derive(Clone, Default)]
pub(crate) struct Notes {
    words: Vec<UVec4>,
    /// Long runs that are here already, and where.
    shared: Vec<(Arc<Vec<Vec4>>, u32)>,
}

/// Of a step's job. That of a stream that collides with the view is followed by the camera's.
#[repr(C)]
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
pub(crate) struct Place {
    pub to_world: Affine,
    pub to_effect: Affine,
    /// At the start of the step.
    pub was_to_effect: Affine,
}

/// An emitter with zones, or an effect's scenery.
#[repr(C)]
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
pub(crate) struct Source {
    pub place: Place,
    pub row: u32,
    pub phase: f32,
    pub owner: u32,
    pub is_scenery: u32,
    pub anchor_high: Vec4,
    pub anchor_low: Vec4,
}

/// Of elaborate births, after their pose at the end of the step and at its start. If the shape is
/// moved, its two poses follow.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, bytemuck::Zeroable)]
pub(crate) struct Surroundings {
    pub target_point: Vec3,
    pub alpha: f32,
    pub camera: Vec3,
    pub time: f32,
    /// The emitter's.
    pub velocity: Vec3,
    pub scale: f32,
    /// At the start of the step and at its end.
    pub turns: [Vec4; 2],
    /// The first birth's.
    pub rank: Rank,
    pub _after_rank: u32,
    /// A mesh from the host, unless there are no sites.
    pub first_site: u32,
    pub sites: u32,
    pub is_shape_moved: u32,
    pub _padding: u32,
}

impl Place {
    pub(super) fn new(before: &Pose, after: &Pose, anchor: DVec3) -> Self {
        let to_effect = after.inverse_place(anchor);
        // What grows from nothing has no speed that could be told.
        let has_moved = before != after && before.is_regular();
        let was_to_effect = if has_moved { before.inverse_place(anchor) } else { to_effect };
        Self { to_world: after.place(anchor), to_effect, was_to_effect }
    }
}

/// Two floats that add up to it, the larger first.
pub(super) fn split(anchor: DVec3) -> [Vec3; 2] {
    let high = anchor.as_vec3();
    [high, (anchor - high.as_dvec3()).as_vec3()]
}

impl Notes {
    pub fn words(&self) -> &[UVec4] {
        &self.words
    }

    pub fn read<T: Pod>(&self, at: u32) -> T {
        let words = &self.words[at as usize..][..words_in::<T>() as usize];
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(words))
    }

    /// Returns where it begins.
    pub(super) fn push<T: Pod>(&mut self, note: &T) -> u32 {
        self.extend(std::slice::from_ref(note))
    }

    pub(super) fn extend<T: Pod>(&mut self, notes: &[T]) -> u32 {
        let at = self.words.len() as u32;
        self.words.extend_from_slice(bytemuck::cast_slice(notes));
        at
    }

    /// Adds it unless it is here already.
    pub(super) fn share(&mut self, run: &Arc<Vec<Vec4>>) -> u32 {
        if let Some(&(_, at)) = self.shared.iter().find(|(known, _)| Arc::ptr_eq(known, run)) {
            return at;
        }
        let at = self.extend(run);
        self.shared.push((run.clone(), at));
        at
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.shared.clear();
    }
}
