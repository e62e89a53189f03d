//! Describes each of Bevy's cameras as a view.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CompositingSpace, MainPassResolutionOverride};
use bevy::core_pipeline::prepass::{
    MOTION_VECTOR_PREPASS_FORMAT, PreviousViewData, ViewPrepassTextures,
};
use bevy::ecs::query::QueryData;
use bevy::light::ShadowFilteringMethod;
use bevy::pbr::MeshViewBindGroup;
use bevy::prelude::*;
use bevy::render::camera::TemporalJitter;
use bevy::render::view::{
    ExtractedView, ResolvedCompositingSpace, ViewDepthStencilTexture, ViewTarget,
};
use motes::{Fog, Motion, ShadowFilter, Targets, View};

use super::Engine;
use super::shading::{Shaders, TargetsKey};
use super::views::view_of;

#[derive(QueryData)]
pub(super) struct CameraParts {
    entity: Entity,
    extracted: &'static ExtractedView,
    depth: &'static ViewDepthStencilTexture,
    layers: Option<&'static RenderLayers>,
    resolution: Option<&'static MainPassResolutionOverride>,
    jitter: Option<&'static TemporalJitter>,
    space: Option<&'static ResolvedCompositingSpace>,
    fog: Option<&'static DistanceFog>,
    shadow_filter: Option<&'static ShadowFilteringMethod>,
    bind_groups: Option<&'static MeshViewBindGroup>,
    prepass: Option<(&'static ViewPrepassTextures, &'static PreviousViewData)>,
}

pub(super) fn describe(
    mut engine: ResMut<Engine>,
    cameras: Query<CameraParts, With<ViewTarget>>,
    mut shaders: Shaders,
) {
    let Engine { scene, instances, targets, frame, log, .. } = &mut *engine;
    frame.views.clear();
    frame.indices.clear();
    (frame.needs, frame.has_all_targets) = (scene.needs(), true);
    let has_narrow_filter =
        cameras.iter().any(|it| it.shadow_filter == Some(&ShadowFilteringMethod::Hardware2x2));
    frame.shadow_filter = if has_narrow_filter { ShadowFilter::Narrow } else { ShadowFilter::Wide };
    for camera in &cameras {
        let (mut view, depth) = (camera.view(), camera.depth.texture());
        let with_depth = |targets: Targets| {
            targets.depth(depth.format()).samples(depth.sample_count()).reversed_z(true)
        };
        let shading = camera.bind_groups.and_then(|_| {
            shaders.key_of(camera.extracted, camera.fog.is_some() && view.fog.is_none())
        });
        let key = TargetsKey {
            targets: with_depth(Targets::new(camera.extracted.target_format)),
            shading,
        };
        let Some(found) = targets.find(key, scene, &mut shaders) else {
            frame.has_all_targets = false;
            continue;
        };
        let Some(id) = log.check(camera.entity, found) else { continue };
        if let Some(groups) = camera.bind_groups.filter(|_| shading.is_some()) {
            view.bind_groups = vec![
                ((*groups.main).clone(), groups.main_offsets.to_vec()),
                ((*groups.binding_array).clone(), Vec::new()),
            ];
        }
        if let Some((_, previous)) =
            camera.prepass.filter(|(textures, _)| textures.motion_vectors.is_some())
        {
            let key = TargetsKey {
                targets: with_depth(Targets::motion(Some(MOTION_VECTOR_PREPASS_FORMAT), None)),
                shading: None,
            };
            let to_clip = camera.extracted.clip_from_view * Mat4::from_cols_array_2d(&view.view.0);
            let id = targets
                .find(key, scene, &mut shaders)
                .and_then(|found| log.check(camera.entity, found));
            view.motion = id.map(|id| {
                Motion::new(
                    id,
                    to_clip.to_cols_array(),
                    previous.unjittered_clip_from_world.to_cols_array(),
                )
            });
        }
        (view.targets, view.layers) = (id, instances.audiences.seen_by(camera.layers, false));
        view.slices = frame.slices.remove(&camera.entity).unwrap_or_default();
        if !instances.is_empty() || frame.needs.camera_depth {
            frame.add(camera.entity, view);
        }
    }
    frame.slices.clear();
}

impl CameraPartsItem<'_, '_> {
    fn view(&self) -> View {
        let (mut view, mut projection) = (view_of(self.extracted), self.extracted.clip_from_view);
        view.size = self.resolution.map_or(view.size, |size| size.0.into());
        self.jitter.inspect(|jitter| {
            jitter.jitter_projection(&mut projection, UVec2::from(view.size).as_vec2())
        });
        view.projection = projection.to_cols_array().into();
        view.fog = self.fog.and_then(simple_fog);
        let is_encoded =
            ResolvedCompositingSpace::space(self.space) == Some(CompositingSpace::Srgb);
        view.encode_srgb = is_encoded && self.bind_groups.is_none();
        view
    }
}

/// The same fog as motes has it, if it has that kind. Only there can the compute rasteriser apply it.
fn simple_fog(fog: &DistanceFog) -> Option<Fog> {
    let color = fog.color.to_linear().to_f32_array_no_alpha();
    match fog.falloff {
        _ if fog.color.alpha() != 1.0 || fog.directional_light_color.alpha() > 0.0 => None,
        FogFalloff::Linear { start, end } if (0.0..=end).contains(&start) => {
            Some(Fog::linear(color, start, end))
        }
        FogFalloff::Exponential { density } => Some(Fog::exponential(color, density)),
        FogFalloff::ExponentialSquared { density } => Some(Fog::squared(color, density)),
        _ => None,
    }
}
