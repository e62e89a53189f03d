//! What a scene tells the host without asking the GPU.

use crate::{InstanceId, Losses};

/// Something that happened to an instance: see [`Scene::events`](crate::Scene::events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The instance, which may be gone by now.
    pub instance: InstanceId,
    /// What happened.
    pub kind: EventKind,
    /// The emitter's [`strength`](crate::effect::Emitter#structfield.strength) for a pulse, and
    /// otherwise the greatest among the instance's emitters.
    pub strength: f32,
}

/// What happened to an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// It was spawned, started or restarted.
    Started,
    /// One of its emitters began a cycle: the first, after the delay, or another, after the period.
    #[non_exhaustive]
    Pulse {
        /// The emitter's index in the effect.
        emitter: usize,
    },
    /// It was stopped, or all its emitters have run out.
    Stopped,
    /// It has stopped, and the longest lifetime of its last particles is over.
    Finished,
}

/// How an instance is doing: see [`Scene::status`](crate::Scene::status).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// Its clock, in seconds.
    pub time: f64,
    /// Whether any emitter has more to come.
    pub emitting: bool,
    /// Whether it has neither particles nor more to come.
    pub finished: bool,
    /// Whether its steps are put off, since no view sees it. Its clock and its events go on, and it
    /// wakes with the particles that playing would have given.
    pub asleep: bool,
    /// Whether it is still [catching up](crate::Options::catch_up_steps) with its clock.
    pub catching_up: bool,
    /// The greatest [`strength`](crate::effect::Emitter#structfield.strength) of its emitters now.
    pub strength: f32,
    /// Particles that a maximum count or the budget has cost it.
    pub lost: u64,
    /// What it has lost, by cause. What the GPU counts is known some frames late.
    pub losses: Losses,
}
