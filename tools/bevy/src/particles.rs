//! The component that plays an effect.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::prelude::*;
use motes::effect::Datum;
use motes::{Birth, Controls, Gpu, InstanceId, Scene, Status};

use crate::ParticleEffect;

/// Of the commands that wait for an effect to load, only the latest are kept.
const MAX_WAITING_COMMANDS: usize = 1024;

type Command = Arc<dyn Fn(&mut Scene<Gpu>, InstanceId) -> Result<(), motes::Error> + Send + Sync>;

/// Plays an effect where its entity is. Every field may be changed while it plays.
///
/// The entity's `Visibility`, `RenderLayers` and `NotShadowCaster` count as they do for a mesh.
#[derive(Component, Clone, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
pub struct Particles {
    /// It begins when this is loaded and compiled. Giving it another effect starts afresh.
    pub effect: Handle<ParticleEffect>,
    /// Whether new particles are born. Turning it on again fires a one-shot anew.
    pub emitting: bool,
    /// How fast it plays, on top of virtual time. At 0 it is paused.
    pub time_scale: f32,
    /// Multiplies the colour of all its particles.
    pub tint: Color,
    /// Multiplies the size of all its particles.
    pub size: f32,
    /// Multiplies the speed of new particles.
    pub speed: f32,
    /// Multiplies its rates of emission.
    pub rate: f32,
    /// The point in the world that a launch can aim at.
    pub target: Vec3,
    /// When the budget is spent, its births take the place of particles of a lower priority.
    pub priority: i32,
    /// Picks the random numbers when it begins. By default each instance has others.
    pub seed: Option<u64>,
    /// It begins as if it had played for this many seconds.
    pub prewarm: f32,
    /// Whether the entity is despawned when emission has ended and the last particle has died.
    pub despawn_when_finished: bool,
    /// Whether its particles live out their time after the entity is gone, as a missile's smoke should.
    pub outlive_entity: bool,
    #[reflect(ignore)]
    pub(crate) parameters: Vec<(String, Datum)>,
    #[reflect(ignore)]
    pub(crate) commands: VecDeque<Command>,
    /// The skinned vertices of each emitter that has any, until they are handed on.
    #[reflect(ignore)]
    pub(crate) poses: Vec<(String, Vec<[f32; 3]>)>,
    pub(crate) has_teleported: bool,
    #[reflect(ignore)]
    pub(crate) status: Option<Status>,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            effect: default(),
            emitting: true,
            time_scale: 1.0,
            tint: Color::WHITE,
            size: 1.0,
            speed: 1.0,
            rate: 1.0,
            target: Vec3::ZERO,
            priority: 0,
            seed: None,
            prewarm: 0.0,
            despawn_when_finished: false,
            outlive_entity: false,
            parameters: default(),
            commands: default(),
            poses: default(),
            has_teleported: false,
            status: None,
        }
    }
}

impl Particles {
    /// Plays an effect as it was written.
    pub fn new(effect: Handle<ParticleEffect>) -> Self {
        Self { effect, ..default() }
    }

    /// Plays a one-shot, and then despawns its entity.
    pub fn once(effect: Handle<ParticleEffect>) -> Self {
        Self { despawn_when_finished: true, ..Self::new(effect) }
    }

    /// Changes fields in the middle of an expression.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Sets one of the effect's parameters, for this entity.
    pub fn set(&mut self, name: &str, value: impl Into<Parameter>) {
        let Parameter(value) = value.into();
        match self.parameters.iter_mut().find(|(own, _)| own == name) {
            Some((_, own)) => *own = value,
            None => self.parameters.push((name.into(), value)),
        }
    }

    /// Has each emitter give birth to so many particles at once.
    pub fn burst(&mut self, count: u32) {
        self.command(move |scene, id| scene.burst(id, count));
    }

    /// Has an emitter whose emission is `by_host` give birth at each of these places in the world.
    pub fn emit(&mut self, emitter: &str, births: impl IntoIterator<Item = Birth>) {
        let (emitter, births) = (emitter.to_owned(), Vec::from_iter(births));
        self.command(move |scene, id| scene.emit(id, &emitter, &births));
    }

    /// Removes its particles, and plays it from the start.
    pub fn restart(&mut self) {
        self.emitting = true;
        self.command(|scene, id| scene.restart(id, None));
    }

    /// Removes its particles. Emission goes on.
    pub fn clear(&mut self) {
        self.command(|scene, id| scene.clear(id));
    }

    /// Makes this frame's move a jump, with nothing born on the way.
    pub fn teleport(&mut self) {
        self.has_teleported = true;
    }

    /// Calls anything else that a [`Scene`] has for an instance, at the end of this frame. An error is logged.
    pub fn command(
        &mut self,
        command: impl Fn(&mut Scene<Gpu>, InstanceId) -> Result<(), motes::Error>
        + Send
        + Sync
        + 'static,
    ) {
        if self.status.is_none() && self.commands.len() == MAX_WAITING_COMMANDS {
            self.commands.pop_front();
        }
        self.commands.push_back(Arc::new(command));
    }

    /// How it was doing when the last frame began, or `None` until it has begun.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    pub(crate) fn controls(&self) -> Controls {
        let mut controls = Controls::default();
        (controls.time_scale, controls.tint) =
            (self.time_scale, self.tint.to_linear().to_f32_array());
        (controls.size, controls.speed, controls.rate) = (self.size, self.speed, self.rate);
        (controls.target, controls.priority) = (self.target.into(), self.priority);
        controls
    }
}

/// The value of a parameter: a number, a `Vec3` or a `Color`.
#[derive(Clone, Copy, Debug)]
pub struct Parameter(Datum);

impl From<f32> for Parameter {
    fn from(number: f32) -> Self {
        Self(number.into())
    }
}

impl From<Vec3> for Parameter {
    fn from(vector: Vec3) -> Self {
        Self(vector.to_array().into())
    }
}

impl From<Color> for Parameter {
    fn from(color: Color) -> Self {
        Self(color.to_linear().to_f32_array().into())
    }
}
