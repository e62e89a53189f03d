//! Where a beam is at one moment, which the kernels place its points by.

use glam::DVec3;

use super::EmitterInstance;
use crate::compile::to_seconds;
use crate::effect::{Beam, Resolved, Value};
use crate::scene::{PassData, Pose};
use crate::shared::*;

impl EmitterInstance {
    /// Adds its inputs to a pass's data, and returns where they are. A beam's state at `tick`, in which
    /// it has the pose that `frame` gives, comes just before them.
    #[inline]
    pub fn push_inputs(
        &self,
        data: &mut PassData,
        inputs: &[f32],
        (tick, anchor): (i64, DVec3),
        frame: impl FnOnce() -> Pose,
    ) -> u32 {
        let Some(beam) = self
            .program
            .has(Features::BEAM)
            .then_some(&self.program.settings.beam)
            .and_then(Option::as_ref)
        else {
            return data.push_inputs(inputs);
        };
        let at = data.push(&self.beam_state(beam, tick, anchor, frame()));
        data.push_inputs(inputs);
        at + word_count::<BeamState>()
    }

    fn beam_state(&self, beam: &Beam, tick: i64, anchor: DVec3, frame: Pose) -> BeamState {
        let driven = self.driven();
        let point = |own, expression| {
            (frame.point(driven.result(Resolved::of(expression), tick).unwrap_or(own)) - anchor)
                .as_vec3()
        };
        let length = |value: &Value| {
            (value.range[0] * driven.factor(Resolved::of(&value.factor), tick)) as f32
                * frame.scale()
        };
        let changes = to_seconds(tick.max(0)) * beam.evolve;
        let state = BeamState {
            start: point(beam.from, &beam.from_expression),
            end: point(beam.to, &beam.to_expression),
            sag: length(&beam.sag),
            noise: length(&beam.noise),
            bends: beam.bends as f32,
            roughness: beam.roughness as f32,
            changes: changes as u64 as u32,
            change: changes.fract() as f32,
            segments: beam.segments as f32,
            branch_length: beam.branch_length as f32,
            _padding: [0; 2],
        };
        state.flushed()
    }
}
