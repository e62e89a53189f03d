//! What an emitter is given for a step.

use glam::{DVec3, Vec3};

use super::{Admitted, Burst};
use crate::compile::to_seconds;
use crate::scene::reports::ReadbackQueue;
use crate::scene::supply::{Donors, Supply};
use crate::scene::{Controls, Event, Losses, Motion, Plan, Pool, SceneCamera, Up};
use crate::shared::*;

/// What instances share while they step.
pub(crate) struct StepContext<'a> {
    pub pool: &'a mut Pool,
    pub plan: &'a mut Plan,
    pub events: &'a mut Vec<Event>,
    pub queue: &'a ReadbackQueue,
    pub camera: &'a SceneCamera,
    pub losses: &'a mut Losses,
    pub gravity: Vec3,
    pub wind: Vec3,
    pub up: Up,
    /// See [`Supply`].
    pub lowest_priority: i32,
    /// The births of the emitter that is stepping. The list is here so that its memory is reused.
    pub admitted: Vec<Admitted>,
}

impl StepContext<'_> {
    pub fn planned_bytes(&self) -> usize {
        self.plan.bytes() + size_of_val(&self.events[..])
    }
}

/// What a step reads of the scene and the controls, and a sleeping instance therefore has to remember.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Conditions {
    pub gravity: Vec3,
    pub wind: Vec3,
    /// The instance's distance from the camera, as far as that matters to thinning.
    pub distance: f32,
    /// The controls of these names.
    pub size: f32,
    pub speed: f32,
    pub rate: f32,
}

/// One step of one instance, as its emitters see it.
pub(crate) struct Step<'a, 'scene> {
    pub context: &'a mut StepContext<'scene>,
    pub donors: Donors<'a>,
    pub conditions: Conditions,
    /// Particles that are dead before this tick will never be seen.
    pub needed_from: i64,
    pub instance: InstanceId,
    pub index: u32,
    /// The step covers the ticks after `start`, up to and including `end`.
    pub start: i64,
    pub end: i64,
    pub seed: u32,
    /// How fast the effect plays.
    pub speed: f64,
    /// Whether a seek is replaying the step, so that nothing is reported.
    pub is_quiet: bool,
    /// Whether the instance has stood still for a lifetime.
    pub is_settled: bool,
    /// Whether its pulses are still to be told. Those of a step that was put off have been.
    pub has_pulses: bool,
    pub controls: &'a Controls,
    pub motion: &'a Motion,
    pub bursts: &'a [Burst],
    /// What the emitters have lost in the step.
    pub losses: Losses,
}

impl<'a> Step<'a, '_> {
    pub(super) fn supply(&mut self) -> Supply<'_, 'a> {
        let StepContext { pool, lowest_priority, losses, .. } = self.context;
        Supply { pool, donors: &mut self.donors, lowest_priority, losses }
    }

    pub(super) fn anchored(&self, point: DVec3) -> Vec3 {
        (point - self.motion.anchor).as_vec3()
    }

    pub(super) fn target_point(&self) -> Vec3 {
        self.anchored(Vec3::from(self.controls.target).as_dvec3())
    }

    pub(super) fn seconds(&self) -> f64 {
        to_seconds(self.end - self.start)
    }
}
