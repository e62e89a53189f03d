//! The render world's half, which owns the one [`Scene`].
//!
//! Extraction is the only time at which both worlds stand still, so commands go in and events come out there. The
//! steps are recorded before any view is drawn, and each view is culled once its own depth is finished.

mod cameras;
mod depth;
mod effects;
mod instances;
mod layers;
mod passes;
mod shading;
mod slices;
mod step;
mod views;

use std::fmt::Display;

use bevy::core_pipeline::core_2d::{Transparent2d, main_opaque_pass_2d, main_transparent_pass_2d};
use bevy::core_pipeline::core_3d::{Transparent3d, main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::{Core2d, Core3d, Core3dSystems};
use bevy::pbr::{
    CORE_3D_SHADOW_MAP_FORMAT, LATE_SHADOW_PASS, main_transmissive_pass_3d, per_view_shadow_pass,
    shared_shadow_pass,
};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::render::render_phase::{AddRenderCommand, sort_phase_system};
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems};
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};
use motes::{Gpu, Scene, Targets};

pub(crate) fn add_to(app: &mut App, options: &motes::Options) {
    let Some(app) = app.get_sub_app_mut(RenderApp) else { return };
    let options = options.clone();
    let start =
        move |device: Res<RenderDevice>, commands: Commands| start(&device, &options, commands);
    let is_running = || resource_exists::<Engine>;
    let extraction =
        (effects::compile, instances::follow, step::advance).chain().run_if(is_running());
    let cuts = (
        slices::insert::<Transparent3d>.after(sort_phase_system::<Transparent3d>),
        slices::insert::<Transparent2d>.after(sort_phase_system::<Transparent2d>),
    );
    let frame = (cameras::describe, views::simulate).chain().run_if(is_running());
    let shadows = passes::cast_shadows
        .after(shared_shadow_pass::<LATE_SHADOW_PASS>)
        .after(per_view_shadow_pass::<LATE_SHADOW_PASS>);
    let after_opaque =
        passes::prepare_camera.after(main_opaque_pass_3d).after(main_transmissive_pass_3d);
    app.init_resource::<shading::Linker>()
        .add_render_command::<Transparent3d, slices::DrawSlice>()
        .add_render_command::<Transparent2d, slices::DrawSlice>()
        .add_systems(RenderStartup, start)
        .add_systems(ExtractSchedule, (shading::follow_shaders, extraction))
        .add_systems(Render, cuts.chain().in_set(RenderSystems::PhaseSort).run_if(is_running()))
        .add_systems(Render, depth::make_readable.in_set(RenderSystems::PrepareViews))
        .add_systems(RenderGraph, frame.in_set(RenderGraphSystems::Begin))
        .add_systems(
            Core3d,
            (
                shadows.before(Core3dSystems::MainPass),
                after_opaque.before(main_transparent_pass_3d),
            )
                .chain()
                .run_if(is_running()),
        )
        .add_systems(
            Core2d,
            passes::prepare_camera
                .after(main_opaque_pass_2d)
                .before(main_transparent_pass_2d)
                .run_if(is_running()),
        );
}

/// It is made anew when Bevy recovers from a lost device, and everything is then loaded and spawned again.
#[derive(Resource)]
struct Engine {
    scene: Scene<Gpu>,
    effects: effects::Effects,
    instances: instances::Instances,
    targets: shading::KnownTargets,
    frame: views::Frame,
    /// The view that effects collide with, as it was last drawn.
    collision_view: Option<motes::View>,
    resolver: depth::Resolver,
    log: Log,
}

fn start(device: &RenderDevice, options: &motes::Options, mut commands: Commands) {
    // Cameras come later. A scene must have some targets, and these cost nothing until an effect casts shadows.
    let targets = Targets::depth_only(CORE_3D_SHADOW_MAP_FORMAT).reversed_z(true);
    match Scene::on_gpu(device.wgpu_device(), &targets, options) {
        Ok(scene) => commands.insert_resource(Engine {
            scene,
            effects: default(),
            instances: default(),
            targets: default(),
            frame: default(),
            collision_view: None,
            resolver: default(),
            log: default(),
        }),
        Err(error) => {
            error!("no particles will play: {error}");
            commands.remove_resource::<Engine>();
        }
    }
}

/// Says each thing once, since most faults come back in every frame.
#[derive(Default)]
struct Log(HashSet<String>);

impl Log {
    fn warn(&mut self, message: impl Display) {
        const MAX_REMEMBERED: usize = 1024;
        if self.0.len() == MAX_REMEMBERED {
            self.0.clear();
        }
        if self.0.insert(message.to_string()) {
            warn!("{message}");
        }
    }

    fn check<T>(&mut self, subject: impl Display, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.warn(format_args!("{subject}: {error}"))).ok()
    }
}
