//! The passes that particles add to Bevy's: into shadow maps, and between a camera's opaque and transparent things.

use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::pbr::{ShadowView, ViewLightEntities};
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, RenderPassDescriptor, StoreOp, TextureDescriptor, TextureDimension, TextureUsages,
};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::texture::TextureCache;
use bevy::render::view::{ViewDepthStencilTexture, ViewTarget};
use motes::{View, wgpu};

use super::Engine;

/// The current view is a lamp's own map, or a camera that has cascades.
pub(super) fn cast_shadows(
    mut engine: ResMut<Engine>,
    current: ViewQuery<Option<&ViewLightEntities>>,
    maps: Query<&ShadowView>,
    mut context: RenderContext,
) {
    let Engine { scene, frame, log, .. } = &mut *engine;
    let (own, cascades) = (current.entity(), current.into_inner().map_or(&[][..], |it| &it.lights));
    for entity in cascades.iter().chain([&own]) {
        let (Some(&index), Ok(map)) = (frame.indices.get(entity), maps.get(*entity)) else {
            continue;
        };
        let encoder = context.command_encoder();
        log.check(entity, scene.prepare_view(encoder, index, &frame.views[index]));
        let depth = map.depth_attachment.get_attachment(StoreOp::Store);
        log.check(entity, scene.draw(&mut begin(encoder, &frame.views[index], None, depth), index));
    }
}

pub(super) fn prepare_camera(
    mut engine: ResMut<Engine>,
    current: ViewQuery<(
        &MainEntity,
        &ViewTarget,
        &ViewDepthStencilTexture,
        Option<&ViewPrepassTextures>,
    )>,
    mut textures: ResMut<TextureCache>,
    mut context: RenderContext,
) {
    let Engine { scene, frame, collision_view, resolver, log, .. } = &mut *engine;
    let (entity, (main_entity, target, depth, prepass)) = (current.entity(), current.into_inner());
    let Some(&index) = frame.indices.get(&entity) else { return };
    let (view, needs, device) =
        (&mut frame.views[index], frame.needs, context.render_device().clone());
    let encoder = context.command_encoder();
    let mut texture_like = |original: &wgpu::Texture, sample_count| {
        let descriptor = TextureDescriptor {
            label: Some("motes copy"),
            size: Extent3d { depth_or_array_layers: 1, ..original.size() },
            mip_level_count: 1,
            sample_count,
            dimension: TextureDimension::D2,
            format: original.format(),
            usage: TextureUsages::COPY_DST
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        };
        (*textures.get(&device, descriptor).texture).clone()
    };
    let mut copy = |encoder: &mut wgpu::CommandEncoder, original: &wgpu::Texture| {
        original.usage().contains(TextureUsages::COPY_SRC).then(|| {
            let copy = texture_like(original, original.sample_count());
            encoder.copy_texture_to_texture(
                original.as_image_copy(),
                copy.as_image_copy(),
                copy.size(),
            );
            copy
        })
    };

    // Bevy's transparent pass may write its depth, so whatever is drawn there has to read a copy.
    let is_readable = depth.texture().usage().contains(TextureUsages::TEXTURE_BINDING);
    view.depth = if needs.depth {
        copy(encoder, depth.texture())
    } else {
        is_readable.then(|| (**depth.texture()).clone())
    };
    view.color = needs.color.then(|| copy(encoder, target.main_texture())).flatten();
    if needs.camera_depth && is_readable && frame.main_camera == Some(main_entity.id()) {
        let (mut seen, resolved) = (view.clone(), texture_like(depth.texture(), 1));
        resolver.resolve(device.wgpu_device(), encoder, depth.texture(), &resolved);
        seen.depth = Some(resolved);
        *collision_view = Some(seen);
    }
    log.check(entity, scene.prepare_view(encoder, index, view));
    if needs.meshes {
        let mut pass = begin(
            encoder,
            view,
            Some(target.get_color_attachment()),
            depth.get_attachment(StoreOp::Store),
        );
        log.check(entity, scene.draw_meshes(&mut pass, index));
    }
    if let Some(vectors) =
        prepass.and_then(|it| it.motion_vectors.as_ref()).filter(|_| view.motion.is_some())
    {
        let mut pass = begin(
            encoder,
            view,
            Some(vectors.get_attachment()),
            depth.get_attachment(StoreOp::Store),
        );
        log.check(entity, scene.draw_motion(&mut pass, index));
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &View,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: wgpu::RenderPassDepthStencilAttachment,
) -> wgpu::RenderPass<'a> {
    let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
        label: Some("motes"),
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: Some(depth),
        ..default()
    });
    let [[x, y], [width, height]] =
        [view.origin, view.size].map(|pair| pair.map(|pixels| pixels as f32));
    pass.set_viewport(x, y, width, height, 0.0, 1.0);
    pass
}
