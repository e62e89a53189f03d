//! The views of one frame, and the steps that come before them.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::pbr::ShadowView;
use bevy::prelude::*;
use bevy::render::renderer::{PendingCommandBuffers, RenderDevice};
use bevy::render::view::ExtractedView;
use motes::{Needs, ShadowFilter, View};

use super::Engine;

/// As many as a scene takes. Cameras come first, so it is shadow maps that are left out.
const MAX_VIEWS: usize = 64;

#[derive(Default)]
pub(super) struct Frame {
    pub views: Vec<View>,
    /// The index of each entity's view.
    pub indices: EntityHashMap<usize>,
    /// The depths of each camera's transparent things that particles are sorted with.
    pub slices: EntityHashMap<Vec<f32>>,
    pub needs: Needs,
    /// The narrowest filter that any camera reads shadows with.
    pub shadow_filter: ShadowFilter,
    /// The main world's entity that effects collide with the view of.
    pub main_camera: Option<Entity>,
    /// Whether no camera is still waiting for Bevy's shaders to load.
    pub has_all_targets: bool,
}

impl Frame {
    pub fn add(&mut self, entity: Entity, view: View) {
        self.indices.insert(entity, self.views.len());
        self.views.push(view);
    }
}

pub(super) fn view_of(extracted: &ExtractedView) -> View {
    let to_view = Mat4::from(extracted.world_from_view.affine().inverse());
    let mut view = View::new(
        to_view.to_cols_array(),
        extracted.clip_from_view.to_cols_array(),
        extracted.viewport.zw().into(),
    );
    (view.origin, view.reversed_z) = (extracted.viewport.xy().into(), true);
    view
}

pub(super) fn simulate(
    mut engine: ResMut<Engine>,
    shadow_maps: Query<(Entity, &ExtractedView, Option<&RenderLayers>), With<ShadowView>>,
    device: Res<RenderDevice>,
    mut pending: ResMut<PendingCommandBuffers>,
) {
    let Engine { scene, instances, frame, log, .. } = &mut *engine;
    for (entity, extracted, layers) in
        shadow_maps.iter().take(if frame.needs.shadows { usize::MAX } else { 0 })
    {
        let mut view = view_of(extracted);
        (view.layers, view.shadow_filter) =
            (instances.audiences.seen_by(layers, true), frame.shadow_filter);
        frame.add(entity, view);
    }
    if frame.views.len() > MAX_VIEWS {
        log.warn(format_args!(
            "particles are drawn for only {MAX_VIEWS} cameras, cascades and faces of lights"
        ));
        frame.views.truncate(MAX_VIEWS);
        frame.indices.retain(|_, index| *index < MAX_VIEWS);
    }
    let mut encoder = device.create_command_encoder(&default());
    // Time must pass even while a view is at fault, or its steps would pile up.
    if log.check("a view", scene.simulate(&mut encoder, &frame.views)).is_none() {
        frame.indices.clear();
        log.check("the steps", scene.simulate(&mut encoder, &[]));
    }
    pending.push_encoder(encoder, "motes steps");
}
