//! Compiles effects in the background, and again whenever they or their assets change.

use bevy::asset::{UntypedAssetId, VisitAssetDependencies};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use motes::{CompiledEffect, EffectId, Loader};

use super::Engine;
use crate::{ParticleEffect, convert};

pub(super) type Effects = HashMap<AssetId<ParticleEffect>, Loaded>;

#[derive(Default)]
pub(super) struct Loaded {
    /// An edit that fails to compile leaves the last good version playing.
    id: Option<EffectId>,
    /// Its `id` from the frame after it was added, so that a depth to collide with is there for its first step.
    pub playable: Option<EffectId>,
    /// How many times it has been compiled.
    pub version: u32,
    pub name: String,
    is_up_to_date: bool,
    task: Option<Task<Result<CompiledEffect>>>,
}

type Changes<'w, 's, A> = MessageReader<'w, 's, AssetEvent<A>>;

fn modified<A: Asset>(changes: &mut Changes<A>) -> impl Iterator<Item = UntypedAssetId> {
    changes.read().filter_map(|change| match change {
        AssetEvent::Modified { id } => Some(id.untyped()),
        _ => None,
    })
}

pub(super) fn compile(
    mut engine: ResMut<Engine>,
    assets: Extract<(Res<Assets<ParticleEffect>>, Res<Assets<Image>>, Res<Assets<Mesh>>)>,
    mut changes: Extract<(Changes<ParticleEffect>, Changes<Image>, Changes<Mesh>)>,
    server: Res<AssetServer>,
) {
    let (Engine { scene, effects, frame, log, .. }, (assets, images, meshes)) =
        (&mut *engine, &*assets);
    let (of_effects, of_images, of_meshes) = &mut *changes;
    let changed: HashSet<_> =
        modified(of_effects).chain(modified(of_images)).chain(modified(of_meshes)).collect();
    for (_, gone) in effects.extract_if(|&id, _| !assets.contains(id)) {
        gone.id.map(|id| log.check(gone.name, scene.unload(id)));
    }
    for (id, asset) in assets.iter() {
        let name = || server.get_path(id).map_or("an effect".into(), |path| path.to_string());
        let loaded = effects.entry(id).or_insert_with(|| Loaded { name: name(), ..default() });
        loaded.playable = loaded.id;
        loaded.is_up_to_date &= !changed.contains(&id.untyped());
        asset.visit_dependencies(&mut |used| loaded.is_up_to_date &= !changed.contains(&used));
        // Pipelines for a camera that came too late would be made on this thread.
        if !loaded.is_up_to_date && loaded.task.is_none() && frame.has_all_targets {
            loaded.task = begin(scene.loader(), asset, images, meshes);
            loaded.is_up_to_date = loaded.task.is_some();
        }
        if let Some(compiled) = loaded.task.as_mut().and_then(check_ready) {
            let added = compiled.and_then(|effect| match loaded.id {
                Some(id) => Ok(scene.replace_with(id, &effect).map(|()| id)?),
                None => Ok(scene.add(&effect)?),
            });
            loaded.id =
                added.inspect_err(|error| error!("{}: {error}", loaded.name)).ok().or(loaded.id);
            (loaded.task, loaded.version) = (None, loaded.version + 1);
        }
    }
}

/// Returns `None` until the effect's images and meshes are there.
fn begin(
    loader: Loader,
    asset: &ParticleEffect,
    images: &Assets<Image>,
    meshes: &Assets<Mesh>,
) -> Option<Task<Result<CompiledEffect>>> {
    let (images, meshes) = (copies(&asset.images, images)?, copies(&asset.meshes, meshes)?);
    let mut effect = asset.effect.clone();
    Some(AsyncComputeTaskPool::get().spawn(async move {
        for (name, image) in images {
            effect.assets.insert_image(
                &name,
                convert::image(&image).map_err(|error| format!("{name}: {error}"))?,
            );
        }
        for (name, mesh) in meshes {
            effect.assets.insert_mesh(
                &name,
                convert::mesh(&mesh).map_err(|error| format!("{name}: {error}"))?,
            );
        }
        Ok(loader.compile(&effect)?)
    }))
}

fn copies<A: Asset + Clone>(
    named: &[(String, Handle<A>)],
    assets: &Assets<A>,
) -> Option<Vec<(String, A)>> {
    named.iter().map(|(name, handle)| Some((name.clone(), assets.get(handle)?.clone()))).collect()
}
