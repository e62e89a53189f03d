//! Links `shading.wesl` with Bevy's own shaders, so that particles read a camera's lights as its meshes do.

use bevy::asset::uuid_handle;
use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshVertexBufferLayouts;
use bevy::pbr::{MeshPipeline, MeshPipelineKey, ViewKeyCache};
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::{PipelineCache, SpecializedMeshPipeline};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::ExtractedView;
use bevy::shader::{ShaderCache, ShaderCacheError, ShaderCacheSource, ShaderDefVal};
use motes::{Gpu, Scene, Shading, Targets, TargetsId};

const SHADER: Handle<Shader> = uuid_handle!("6d0f4f0e-5b1c-4a57-9d53-0c3f8a7e21b4");

/// Bevy's own cache gives only compiled modules, and motes needs the text.
#[derive(Resource)]
pub(super) struct Linker {
    cache: ShaderCache<String, ()>,
    /// Whether a frame has passed in which none of Bevy's shaders arrived. Linking sooner would log that some are missing.
    is_settled: bool,
    count: usize,
}

impl Default for Linker {
    fn default() -> Self {
        let mut cache = ShaderCache::new((), |_, source, _| match source {
            ShaderCacheSource::Wgsl(text) => Ok(text),
            ShaderCacheSource::SpirV(_) => {
                Err(ShaderCacheError::CreateShaderModule("it is SPIR-V".into()))
            }
        });
        cache.set_shader(
            SHADER.id(),
            Shader::from_wesl(include_str!("shading.wesl"), "embedded://bevy_motes/shading.wesl"),
        );
        Self { cache, is_settled: false, count: 0 }
    }
}

pub(super) fn follow_shaders(
    mut linker: ResMut<Linker>,
    shaders: Extract<Res<Assets<Shader>>>,
    mut changes: Extract<MessageReader<AssetEvent<Shader>>>,
) {
    let before = linker.count;
    for change in changes.read() {
        if let &AssetEvent::Added { id } = change
            && let Some(shader) =
                shaders.get(id).filter(|shader| shader.path.starts_with("embedded://bevy_"))
        {
            linker.cache.set_shader(id, shader.clone());
            linker.count += 1;
        }
    }
    linker.is_settled |= before > 0 && linker.count == before;
}

/// How a 3D camera shades its meshes, and whether particles take their fog from Bevy's shaders too.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShadingKey(MeshPipelineKey, bool);

#[derive(SystemParam)]
pub(super) struct Shaders<'w> {
    linker: ResMut<'w, Linker>,
    /// A 2D game may have left out the plugin that has these.
    keys: Option<Res<'w, ViewKeyCache>>,
    meshes: Option<Res<'w, MeshPipeline>>,
    pipelines: Res<'w, PipelineCache>,
    device: Res<'w, RenderDevice>,
}

impl Shaders<'_> {
    pub fn key_of(&self, view: &ExtractedView, has_own_fog: bool) -> Option<ShadingKey> {
        Some(ShadingKey(*self.keys.as_ref()?.get(&view.retained_view_entity)?, has_own_fog))
    }

    /// Returns `None` while Bevy's shaders are loading.
    fn link(&mut self, ShadingKey(key, has_own_fog): ShadingKey) -> Result<Option<Shading>> {
        if !self.linker.is_settled {
            return Ok(None);
        }
        // The pipeline of any mesh tells which definitions and layouts the camera has.
        let vertices = Mesh::from(Rectangle::default())
            .get_mesh_vertex_buffer_layout(&mut MeshVertexBufferLayouts::default());
        let pipeline =
            self.meshes.as_ref().ok_or("Bevy has no mesh pipeline")?.specialize(key, &vertices)?;
        let buffers = self.device.limits().max_storage_buffers_per_shader_stage;
        let mut definitions = pipeline.vertex.shader_defs;
        definitions.extend([3, 6].map(|least| {
            ShaderDefVal::Bool(
                format!("AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_{least}").into(),
                buffers >= least,
            )
        }));
        definitions.push(ShaderDefVal::Bool("PARTICLE_FOG".into(), has_own_fog));
        let layouts = pipeline.layout[..2]
            .iter()
            .map(|layout| (*self.pipelines.get_bind_group_layout(layout)).clone());
        match self.linker.cache.get(0, SHADER.id(), &definitions) {
            Err(ShaderCacheError::ShaderImportNotYetAvailable) => Ok(None),
            linked => Ok(Some(Shading::new(linked?.as_str(), layouts))),
        }
    }
}

#[derive(PartialEq)]
pub(super) struct TargetsKey {
    pub targets: Targets,
    pub shading: Option<ShadingKey>,
}

/// Refusals are kept too, so that nothing is compiled over and over.
#[derive(Default)]
pub(super) struct KnownTargets(Vec<(TargetsKey, Result<TargetsId, String>)>);

impl KnownTargets {
    /// Returns `None` while Bevy's shaders are loading.
    pub fn find(
        &mut self,
        key: TargetsKey,
        scene: &mut Scene<Gpu>,
        shaders: &mut Shaders,
    ) -> Option<Result<TargetsId, String>> {
        if let Some((_, known)) = self.0.iter().find(|(other, _)| *other == key) {
            return Some(known.clone());
        }
        let targets = match key.shading {
            Some(shading) => {
                shaders.link(shading).transpose()?.map(|it| key.targets.clone().shading(it))
            }
            None => Ok(key.targets.clone()),
        };
        let added = targets
            .and_then(|targets| Ok(scene.add_targets(&targets)?))
            .map_err(|error| error.to_string());
        self.0.push((key, added.clone()));
        Some(added)
    }
}
