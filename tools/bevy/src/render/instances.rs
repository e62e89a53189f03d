//! Keeps an instance in the scene for each entity that has [`Particles`].

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemState;
use bevy::light::NotShadowCaster;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::MainWorld;
use motes::{Controls, EffectId, Gpu, InstanceId, Scene, Spawn};

use super::layers::{Audience, Audiences};
use super::{Engine, Log};
use crate::{ParticleEffect, Particles};

#[derive(Default)]
pub(super) struct Instances {
    pub playing: EntityHashMap<Instance>,
    /// Those that have outlived their entities.
    lingering: Vec<Instance>,
    pub entities: HashMap<InstanceId, Entity>,
    pub audiences: Audiences,
}

/// An instance, and what it was last told.
pub(super) struct Instance {
    pub id: InstanceId,
    pub position: Vec3,
    /// It keeps the effect loaded for as long as there are particles.
    effect: Handle<ParticleEffect>,
    version: u32,
    controls: Controls,
    audience: Audience,
    emitting: bool,
    outlives_entity: bool,
    is_wanted: bool,
}

type Players = Query<
    'static,
    'static,
    (
        Entity,
        &'static mut Particles,
        &'static GlobalTransform,
        &'static InheritedVisibility,
        Option<&'static RenderLayers>,
        Has<NotShadowCaster>,
    ),
>;

pub(super) fn follow(
    mut engine: ResMut<Engine>,
    mut world: ResMut<MainWorld>,
    mut state: Local<Option<SystemState<Players>>>,
) -> Result {
    let Engine { scene, effects, instances, log, .. } = &mut *engine;
    let mut players =
        state.get_or_insert_with(|| SystemState::new(&mut world)).get_mut(&mut world)?;
    instances.audiences = default();
    for (entity, mut particles, transform, visibility, layers, casts_none) in &mut players {
        let (is_changed, particles) = (particles.is_changed(), particles.bypass_change_detection());
        let audience =
            Audience { layers: layers.cloned().unwrap_or_default(), casts_shadows: !casts_none };
        let mut controls = particles.controls();
        (controls.hidden, controls.layers) = (!visibility.get(), instances.bit_for(&audience, log));
        let loaded = effects
            .get(&particles.effect.id())
            .and_then(|loaded| Some((loaded.playable?, loaded.version)));
        let is_stale =
            |it: &Instance| it.effect != particles.effect || scene.status(it.id).is_err();
        if instances.playing.get(&entity).is_some_and(is_stale) {
            instances.let_go(entity, scene);
        }
        particles.status = None;
        let Some((effect, version)) = loaded else { continue };
        if !instances.playing.contains_key(&entity) {
            let Some(instance) =
                log.check(entity, Instance::new(scene, effect, particles, (transform, controls)))
            else {
                continue;
            };
            instances.entities.insert(instance.id, entity);
            instances.playing.insert(entity, instance);
        }
        let instance = instances.playing.get_mut(&entity).ok_or("it has just been spawned")?;
        (instance.audience, instance.is_wanted) = (audience, true);
        if std::mem::replace(&mut instance.version, version) != version || is_changed {
            for (name, value) in &particles.parameters {
                log.check(entity, scene.set_parameter(instance.id, name.as_str(), *value));
            }
        }
        log.check(entity, instance.adjust(scene, controls));
        log.check(entity, instance.follow(scene, particles, transform));
        for command in particles.commands.drain(..) {
            log.check(entity, command(scene, instance.id));
        }
        particles.status = scene.status(instance.id).ok();
    }
    instances.sweep(scene, log);
    Ok(())
}

impl Instance {
    fn new(
        scene: &mut Scene<Gpu>,
        effect: EffectId,
        particles: &Particles,
        (transform, controls): (&GlobalTransform, Controls),
    ) -> Result<Self, motes::Error> {
        let mut how = Spawn::from(transform.to_matrix().to_cols_array());
        (how.seed, how.prewarm, how.emitting, how.controls) =
            (particles.seed, particles.prewarm.into(), particles.emitting, controls);
        // A name that the effect lacks is reported when it is set, and doesn't keep the rest from playing.
        let is_known = |(name, _): &&(String, _)| scene.parameter_id(effect, name).is_ok();
        how.parameters = particles.parameters.iter().filter(is_known).cloned().collect();
        Ok(Self {
            id: scene.spawn(effect, how)?,
            position: transform.translation(),
            effect: particles.effect.clone(),
            version: 0,
            controls,
            audience: default(),
            emitting: particles.emitting,
            outlives_entity: particles.outlive_entity,
            is_wanted: true,
        })
    }

    fn adjust(&mut self, scene: &mut Scene<Gpu>, controls: Controls) -> Result<(), motes::Error> {
        if controls != self.controls {
            scene.adjust(self.id, |own| *own = controls)?;
            self.controls = controls;
        }
        Ok(())
    }

    fn follow(
        &mut self,
        scene: &mut Scene<Gpu>,
        particles: &mut Particles,
        transform: &GlobalTransform,
    ) -> Result<(), motes::Error> {
        (self.position, self.outlives_entity) = (transform.translation(), particles.outlive_entity);
        if std::mem::replace(&mut self.emitting, particles.emitting) != particles.emitting {
            if self.emitting { scene.start(self.id) } else { scene.stop(self.id) }?;
        }
        for (emitter, vertices) in particles.poses.drain(..) {
            scene.set_vertices(self.id, &emitter, &vertices)?;
        }
        let matrix = transform.to_matrix().to_cols_array();
        match std::mem::take(&mut particles.has_teleported) {
            true => scene.teleport(self.id, matrix),
            false => scene.move_to(self.id, matrix),
        }
    }
}

impl Instances {
    fn bit_for(&mut self, audience: &Audience, log: &mut Log) -> u32 {
        let too_many =
            "they may have 32 different sets of render layers, and the rest are not drawn";
        log.check("particles", self.audiences.bit_for(audience).ok_or(too_many)).unwrap_or(0)
    }

    fn let_go(&mut self, entity: Entity, scene: &mut Scene<Gpu>) {
        let Some(instance) = self.playing.remove(&entity) else { return };
        self.entities.remove(&instance.id);
        if instance.outlives_entity && scene.stop(instance.id).is_ok() {
            self.lingering.push(instance);
        } else {
            // It is gone already if its effect has been unloaded.
            _ = scene.remove(instance.id);
        }
    }

    /// Lets go of the instances whose entities were not met in this frame.
    fn sweep(&mut self, scene: &mut Scene<Gpu>, log: &mut Log) {
        let unwanted = self
            .playing
            .iter_mut()
            .filter_map(|(&entity, it)| (!std::mem::take(&mut it.is_wanted)).then_some(entity));
        for entity in Vec::from_iter(unwanted) {
            self.let_go(entity, scene);
        }
        for mut instance in std::mem::take(&mut self.lingering) {
            let mut controls = instance.controls;
            controls.layers = self.bit_for(&instance.audience, log);
            // Nothing could ever resume one that is paused.
            controls.time_scale =
                if controls.time_scale == 0.0 { 1.0 } else { controls.time_scale };
            match instance.adjust(scene, controls).and_then(|()| scene.status(instance.id)) {
                Ok(status) if !status.finished => self.lingering.push(instance),
                _ => _ = scene.remove(instance.id),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.playing.is_empty() && self.lingering.is_empty()
    }
}
