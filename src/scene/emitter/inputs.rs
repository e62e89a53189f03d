//! What an instance's parameters come to for one of its emitters.

use std::borrow::Cow;

use super::{Conditions, EmitterInstance};
use crate::compile::{EmitterProgram, Given};
use crate::effect::Resolved;
use crate::scene::schedule::Drive;
use crate::shared::*;

/// An emitter's program with its inputs, which can be held while its schedule changes.
#[derive(Clone, Copy)]
pub(crate) struct Driven<'a> {
    pub program: &'a EmitterProgram,
    pub inputs: &'a [f32],
}

impl<'a> Driven<'a> {
    fn inputs_at(self, tick: i64) -> Cow<'a, [f32]> {
        let timed = self.program.custom.as_ref().filter(|code| code.interface.is_timed);
        timed.map_or(self.inputs.into(), |code| code.inputs_at(self.inputs, tick).into())
    }

    /// The inputs that the kernels need.
    pub fn for_kernels(self, tick: i64) -> Cow<'a, [f32]> {
        if self.program.has(Features::EXPRESSIONS) { self.inputs_at(tick) } else { Cow::default() }
    }

    /// Nothing that a view reads of them changes with time.
    pub fn for_views(self) -> &'a [f32] {
        let code = self
            .program
            .has(Features::EXPRESSIONS)
            .then_some(&self.program.custom)
            .and_then(Option::as_ref);
        code.map_or(&[], |code| &self.inputs[..code.interface.shown_count])
    }

    pub(super) fn result<const N: usize>(self, of: Resolved, tick: i64) -> Option<[f64; N]> {
        let inputs = if of.reads_time && of.host_slot != 0 {
            self.inputs_at(tick)
        } else {
            self.inputs.into()
        };
        of.among(&inputs).map(|result| std::array::from_fn(|index| result[index].into()))
    }

    pub fn factor(self, of: Resolved, tick: i64) -> f64 {
        self.result(of, tick).map_or(1.0, |[factor]| factor)
    }

    /// The emitter's position. One that differs between particles counts as the origin.
    pub fn position(self, tick: i64) -> [f64; 3] {
        let settings = &self.program.settings;
        let expression = settings.position_expression.as_ref();
        expression.and_then(|it| self.result(it.resolved, tick)).unwrap_or(settings.position)
    }

    /// The share of its births that thinning leaves.
    pub fn share(self, conditions: &Conditions) -> f64 {
        let thinning = self.program.settings.emission.thinning.as_ref();
        thinning.map_or(1.0, |thinning| thinning.share_at(conditions.distance.into()))
    }

    /// What the instance makes of its schedule between these ticks. A beam needs all its points.
    pub fn drive(self, conditions: &Conditions, (from, to): (i64, i64), speed: f64) -> Drive<'a> {
        let of_bursts = if self.program.has(Features::BEAM) {
            1.0
        } else {
            f64::from(conditions.rate) * self.share(conditions)
        };
        let multiplier = of_bursts * self.factor(self.program.timing.factor, from.midpoint(to));
        Drive { multiplier, of_bursts, speed, driven: self }
    }
}

impl EmitterInstance {
    pub fn driven(&self) -> Driven<'_> {
        Driven { program: &self.program, inputs: &self.inputs }
    }

    pub(super) fn inputs_for(&self, given: &Given) -> Vec<f32> {
        self.program.custom.as_ref().map_or(Vec::new(), |code| code.inputs(given))
    }

    /// Allows for the lifetimes that these parameters give, and goes by them unless that `waits`.
    pub fn take_parameters(&mut self, given: &Given, waits: bool) {
        let inputs = self.inputs_for(given);
        self.longest = self.longest.max(self.program.longest_life(&inputs));
        if !waits {
            self.inputs = inputs.into();
        }
    }
}
