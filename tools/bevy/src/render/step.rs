//! Passes the frame's time to the scene, and takes what happened back to the main world.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::MainWorld;
use motes::View;

use super::Engine;
use crate::events::Inbox;
use crate::{EffectEvent, ParticleCamera, ParticleEvent, Weather};

type Cameras = QueryState<(
    Entity,
    &'static Camera,
    &'static GlobalTransform,
    &'static RenderTarget,
    Has<ParticleCamera>,
)>;

pub(super) fn advance(
    mut engine: ResMut<Engine>,
    mut world: ResMut<MainWorld>,
    mut cameras: Local<Option<Cameras>>,
) {
    let Engine { scene, effects, instances, frame, collision_view, log, .. } = &mut *engine;
    let &Weather { gravity, wind } = world.resource();
    log.check("Weather", scene.set_gravity(gravity.into()).and(scene.set_wind(wind.into())));

    let active = cameras
        .get_or_insert_with(|| world.query())
        .iter(&world)
        .filter(|(_, camera, ..)| camera.is_active);
    let first = active.min_by_key(|&(_, camera, _, target, is_marked)| {
        (!is_marked, !matches!(target, RenderTarget::Window(_)), camera.order)
    });
    frame.main_camera = first.map(|(entity, ..)| entity);
    if let Some((entity, camera, transform, ..)) = first {
        let size = camera.physical_viewport_size().unwrap_or_default();
        let mut view = View::new(
            Mat4::from(transform.affine().inverse()).to_cols_array(),
            camera.clip_from_view().to_cols_array(),
            size.into(),
        );
        view.reversed_z = true;
        log.check(entity, scene.set_camera(&view));
        // This frame's depth isn't drawn until after the steps.
        collision_view.take().map(|view| log.check(entity, scene.set_collision_camera(&view)));
    }
    log.check("time", scene.update(world.resource::<Time<Virtual>>().delta_secs_f64()));

    for loaded in effects.values() {
        for warning in loaded.playable.and_then(|id| scene.warnings(id).ok()).unwrap_or_default() {
            log.warn(format_args!("{}: {warning}", loaded.name));
        }
    }

    let mut inbox = world.resource_mut::<Inbox>();
    inbox.of_effects.extend(scene.events().iter().filter_map(|event| {
        Some(EffectEvent {
            entity: *instances.entities.get(&event.instance)?,
            kind: event.kind,
            strength: event.strength,
        })
    }));
    let arrived = scene.take_particle_events();
    if arrived.missed > 0 {
        log.warn("some particles' events were lost, since there were too many in one frame");
    }
    inbox.of_particles.extend(arrived.events.into_iter().filter_map(|event| {
        Some(ParticleEvent {
            entity: *instances.entities.get(&event.particle.instance)?,
            emitter: event.particle.emitter,
            kind: event.kind,
            position: event.position.into(),
            velocity: event.velocity.into(),
        })
    }));
}
