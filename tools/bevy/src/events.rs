//! What effects tell the game.

use std::sync::Arc;

use bevy::prelude::*;
use motes::{EventKind, ParticleEventKind};

use crate::Particles;

/// An effect has started, begun a cycle, stopped or finished. It comes as a message, and to the entity's observers.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct EffectEvent {
    /// The entity that plays it.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
    /// The emitter's `strength`, by which to scale a sound or a shake.
    pub strength: f32,
}

/// A particle of an emitter that has `report` has collided or died. It comes as an [`EffectEvent`] does, but some frames late.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct ParticleEvent {
    /// The entity that plays its effect.
    pub entity: Entity,
    /// Its emitter's name.
    pub emitter: Arc<str>,
    /// What happened.
    pub kind: ParticleEventKind,
    /// Where, in the world.
    pub position: Vec3,
    /// Its velocity just after.
    pub velocity: Vec3,
}

/// Observers mustn't run during extraction, so events wait here for the next frame.
#[derive(Resource, Default)]
pub(crate) struct Inbox {
    pub of_effects: Vec<EffectEvent>,
    pub of_particles: Vec<ParticleEvent>,
}

pub(crate) fn deliver(
    mut inbox: ResMut<Inbox>,
    playing: Query<&Particles>,
    mut commands: Commands,
) {
    for event in inbox.of_particles.drain(..) {
        commands.write_message(event.clone()).trigger(event);
    }
    for event in inbox.of_effects.drain(..) {
        let is_spent = event.kind == EventKind::Finished
            && playing.get(event.entity).is_ok_and(|it| it.despawn_when_finished);
        commands.write_message(event.clone()).trigger(event.clone());
        if is_spent {
            commands.entity(event.entity).try_despawn();
        }
    }
}
