//! Sorts particles with Bevy's transparent things, by cutting them into slices that go between those.

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d};
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::render_phase::{
    DrawFunctionId, DrawFunctions, PhaseItem, PhaseItemExtraIndex, RenderCommand,
    RenderCommandResult, SortedPhaseItem, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy::render::render_resource::CachedRenderPipelineId;
use bevy::render::view::ExtractedView;

use super::Engine;

/// Each cut costs a draw, and breaks one of Bevy's batches.
const MAX_CUTS: usize = 32;

/// Items are told apart by their entities, so there is one for each index of a slice.
#[derive(Component)]
pub(super) struct Slice(usize);

pub(super) trait Phase: SortedPhaseItem<SortKey = FloatOrd> {
    /// The sort key of a point, which grows towards the camera.
    fn key_at(view: &ExtractedView, point: Vec3) -> f32;

    fn slice(entity: Entity, key: f32, draw_function: DrawFunctionId) -> Self;
}

impl Phase for Transparent3d {
    fn key_at(view: &ExtractedView, point: Vec3) -> f32 {
        view.rangefinder3d().distance(&point)
    }

    fn slice(entity: Entity, distance: f32, draw_function: DrawFunctionId) -> Self {
        Self {
            // It comes after the keys are worked out, and is gone before they are again.
            sorting_info: TransparentSortingInfo3d::AlwaysOnTop,
            distance,
            pipeline: CachedRenderPipelineId::INVALID,
            entity: (entity, Entity::PLACEHOLDER.into()),
            draw_function,
            batch_range: 0..1,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }
}

impl Phase for Transparent2d {
    fn key_at(_: &ExtractedView, point: Vec3) -> f32 {
        point.z
    }

    fn slice(entity: Entity, z: f32, draw_function: DrawFunctionId) -> Self {
        Self {
            sort_key: FloatOrd(z),
            entity: (entity, Entity::PLACEHOLDER.into()),
            pipeline: CachedRenderPipelineId::INVALID,
            draw_function,
            batch_range: 0..1,
            extracted_index: usize::MAX,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }
}

pub(super) fn insert<P: Phase>(
    mut engine: ResMut<Engine>,
    views: Query<(Entity, &ExtractedView)>,
    (mut phases, functions): (ResMut<ViewSortedRenderPhases<P>>, Res<DrawFunctions<P>>),
    mut entities: Local<Vec<Entity>>,
    mut commands: Commands,
) {
    if entities.is_empty() {
        entities.extend((0..=MAX_CUTS).map(|index| commands.spawn(Slice(index)).id()));
    }
    let Engine { instances, frame, .. } = &mut *engine;
    for (camera, view) in views.iter().filter(|_| !instances.is_empty()) {
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let keys =
            phase.items.values().map(|item| item.sort_key().0).filter(|key| key.abs() < 1e11);
        let cuts = choose_cuts(
            keys.collect(),
            instances.playing.values().map(|it| P::key_at(view, it.position)),
        );
        for (&entity, key) in entities.iter().zip(keys_between(&cuts)) {
            phase.add_transient(P::slice(entity, key, functions.read().id::<DrawSlice>()));
        }
        phase.sort();
        let eye = P::key_at(view, view.world_from_view.translation());
        frame.slices.insert(camera, cuts.iter().map(|key| eye - key).collect());
    }
}

/// Keeps those of the sorted keys that are nearest to any effect.
fn choose_cuts(mut keys: Vec<f32>, effects: impl Iterator<Item = f32>) -> Vec<f32> {
    keys.dedup();
    if keys.len() > MAX_CUTS {
        let mut effects = Vec::from_iter(effects);
        effects.sort_by(f32::total_cmp);
        keys.sort_by_cached_key(|key| {
            let next = effects.partition_point(|effect| effect < key);
            effects[next.saturating_sub(1)..]
                .iter()
                .take(2)
                .map(|effect| FloatOrd((effect - key).abs()))
                .min()
        });
        keys.truncate(MAX_CUTS);
        keys.sort_by(f32::total_cmp);
    }
    keys
}

/// The outer slices keep close to their cuts, since whatever was not cut at is further from the effects.
fn keys_between(cuts: &[f32]) -> impl Iterator<Item = f32> {
    let first = cuts.first().map_or(0.0, |key| key.next_down());
    let inner = cuts.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    [first].into_iter().chain(inner).chain(cuts.last().map(|key| key.next_up()))
}

pub(super) struct DrawSlice;

impl<P: PhaseItem> RenderCommand<P> for DrawSlice {
    type Param = SRes<Engine>;
    type ViewQuery = Entity;
    type ItemQuery = Read<Slice>;

    fn render<'w>(
        _: &P,
        camera: Entity,
        slice: Option<&'w Slice>,
        engine: Res<'w, Engine>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (Some(&view), Some(slice)) = (engine.frame.indices.get(&camera), slice) else {
            return RenderCommandResult::Skip;
        };
        match engine.scene.draw_slice(pass.wgpu_pass(), view, slice.0) {
            Ok(()) => RenderCommandResult::Success,
            Err(_) => RenderCommandResult::Failure("the view has no such slice of particles"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_too_many_things_those_around_the_effects_are_cut_at() {
        let keys = (0..1000u16).flat_map(|key| [key.into(); 2]).collect();
        let expected = Vec::from_iter((93..=108u16).chain(893..=908).map(f32::from));
        assert_eq!(choose_cuts(keys, [900.5, 100.5].into_iter()), expected);
    }
}
