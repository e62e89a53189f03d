//! Bind groups. Their layouts are read from the shaders, and resources are matched by name.

use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::{BindingResource, BindingType, BufferBindingType, ShaderStages, TextureViewDimension};

use super::buffer::Buffer;
use super::versions::{texture, texture_array};
use super::{Compiler, Context};

/// A uniform buffer holds values this far apart, of which a dispatch or a draw picks one.
pub(super) const UNIFORM_STRIDE: u32 = 256;

#[derive(Clone, PartialEq)]
pub(super) enum Resource {
    Buffer(wgpu::Buffer),
    /// A texture and a layer of it. Where there is none, the shader gets one that it doesn't read.
    Texture(Option<(wgpu::Texture, u32)>),
    Sampler(wgpu::Sampler),
}

impl Resource {
    pub fn first_layer(texture: Option<&wgpu::Texture>) -> Self {
        Self::Texture(texture.map(|texture| (texture.clone(), 0)))
    }
}

/// Resources by the names that the shaders have for them. Each shader takes those that it needs.
pub(super) type Resources = Vec<(&'static str, Resource)>;

pub(super) fn buffers<const N: usize>(named: [(&'static str, &Buffer); N]) -> Resources {
    named.map(|(name, buffer)| (name, Resource::Buffer(wgpu::Buffer::clone(buffer)))).into()
}

/// Offers the host's depth under the name for its number of samples.
pub(super) fn depth_resources(depth: Option<&wgpu::Texture>) -> Resources {
    let with =
        |is_multisampled| depth.filter(|depth| (depth.sample_count() > 1) == is_multisampled);
    vec![
        ("scene_depth", Resource::first_layer(with(false))),
        ("multisampled_depth", Resource::first_layer(with(true))),
    ]
}

/// A name, a type, and the stages that use it. The limits on bindings are for each stage.
type Binding = (String, BindingType, ShaderStages);

pub(super) struct Layout {
    pub pipeline: wgpu::PipelineLayout,
    group: wgpu::BindGroupLayout,
    /// In the order of their numbers.
    bindings: Vec<Binding>,
    /// The groups of a host's `Shading`, which come before ours.
    pub host_groups: Vec<wgpu::BindGroupLayout>,
}

impl Layout {
    /// The dynamic offsets that pick the `index`-th value of its uniform buffer, if it has one.
    pub fn offsets(&self, index: u32) -> Option<u32> {
        let is_dynamic = |ty: &BindingType| ty.has_dynamic_offset();
        self.bindings.iter().any(|(_, ty, _)| is_dynamic(ty)).then_some(index * UNIFORM_STRIDE)
    }
}

pub(super) struct KeptBindGroup {
    layout: Arc<Layout>,
    resources: Vec<Resource>,
    group: wgpu::BindGroup,
    pub idle_frames: u32,
}

fn binding_of(
    module: &naga::Module,
    variable: &naga::GlobalVariable,
) -> Option<(String, BindingType)> {
    let name = variable.binding.and(variable.name.clone())?;
    let buffer = |ty, has_dynamic_offset| BindingType::Buffer {
        ty,
        has_dynamic_offset,
        min_binding_size: None,
    };
    let ty = match (variable.space, &module.types[variable.ty].inner) {
        // A view has only one value of these.
        (naga::AddressSpace::Uniform, _) => {
            buffer(BufferBindingType::Uniform, !["view", "environment"].contains(&&name[..]))
        }
        (naga::AddressSpace::Storage { access }, _) => {
            let read_only = !access.contains(naga::StorageAccess::STORE);
            buffer(BufferBindingType::Storage { read_only }, false)
        }
        (_, naga::TypeInner::Image { class: naga::ImageClass::Storage { .. }, .. }) => {
            BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: super::light_map::FORMAT,
                view_dimension: TextureViewDimension::D2,
            }
        }
        // The host's textures are read texel by texel, so they may be depth textures.
        (_, &naga::TypeInner::Image { class, arrayed, dim }) => BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float {
                filterable: name.ends_with("_atlas") || name == "light_map",
            },
            view_dimension: match dim {
                naga::ImageDimension::D3 => TextureViewDimension::D3,
                _ if arrayed => TextureViewDimension::D2Array,
                _ => TextureViewDimension::D2,
            },
            multisampled: class.is_multisampled(),
        },
        _ if name == "bilinear" => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        _ => BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
    };
    Some((name, ty))
}

impl Compiler {
    /// Shaders with the same bindings get the same layout, and so share bind groups.
    pub(super) fn layout_of(
        &self,
        module: &naga::Module,
        host_groups: &[wgpu::BindGroupLayout],
    ) -> Arc<Layout> {
        let group_of =
            |variable: &naga::GlobalVariable| variable.binding.map(|binding| binding.group);
        let own_group = module.global_variables.iter().filter_map(|(_, it)| group_of(it)).max();
        let host_groups = &host_groups[..own_group.unwrap_or(0) as usize];
        let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module);
        let info = info.expect("the build checks the shaders, and loading checks custom code");
        let binding = |(handle, variable): (naga::Handle<naga::GlobalVariable>, _)| {
            let stage_of = |(index, entry): (usize, &naga::EntryPoint)| match entry.stage {
                _ if info.get_entry_point(index)[handle].is_empty() => ShaderStages::NONE,
                naga::ShaderStage::Vertex => ShaderStages::VERTEX,
                naga::ShaderStage::Fragment => ShaderStages::FRAGMENT,
                _ => ShaderStages::COMPUTE,
            };
            let (name, ty) = binding_of(module, variable)?;
            let stages = module.entry_points.iter().enumerate().map(stage_of);
            Some((name, ty, stages.fold(ShaderStages::NONE, ShaderStages::union)))
        };
        let own =
            module.global_variables.iter().filter(|(_, variable)| group_of(variable) == own_group);
        let bindings: Vec<Binding> = own.filter_map(binding).collect();
        let mut layouts = self.layouts.lock();
        if let Some(known) =
            layouts.iter().find(|it| it.bindings == bindings && it.host_groups == host_groups)
        {
            return known.clone();
        }
        let entry = |(&(_, ty, visibility), binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let (label, entries) =
            (Some("motes"), &bindings.iter().zip(0..).map(entry).collect::<Vec<_>>());
        let group = self
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let pipeline = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &Vec::from_iter(host_groups.iter().chain([&group]).map(Some)),
            immediate_size: 0,
        });
        let layout =
            Arc::new(Layout { pipeline, group, bindings, host_groups: host_groups.into() });
        layouts.push(layout.clone());
        layout
    }
}

impl Context {
    /// Bind groups are kept from frame to frame, since few resources ever change.
    pub(super) fn bind(&mut self, layout: &Arc<Layout>, offered: &Resources) -> wgpu::BindGroup {
        let named = |(name, ..): &Binding| {
            let found = offered.iter().find(|(other, _)| other == name);
            &found.unwrap_or_else(|| panic!("nothing is bound to the shader's `{name}`")).1
        };
        let wanted: Vec<_> = layout.bindings.iter().map(named).collect();
        let is_same = |kept: &&mut KeptBindGroup| {
            Arc::ptr_eq(&kept.layout, layout) && kept.resources.iter().eq(wanted.iter().copied())
        };
        if let Some(kept) = self.bind_groups.iter_mut().find(is_same) {
            kept.idle_frames = 0;
            return kept.group.clone();
        }
        let resources: Vec<_> = wanted.into_iter().cloned().collect();
        let group = self.make_bind_group(layout, &resources);
        let layout = layout.clone();
        self.bind_groups.push(KeptBindGroup { layout, resources, group, idle_frames: 0 });
        self.bind_groups[self.bind_groups.len() - 1].group.clone()
    }

    fn make_bind_group(&self, layout: &Layout, resources: &[Resource]) -> wgpu::BindGroup {
        let views = vec![std::cell::OnceCell::new(); resources.len()];
        let entry = |index: usize| {
            let resource = match (&resources[index], layout.bindings[index].1) {
                (
                    Resource::Buffer(buffer),
                    BindingType::Buffer { has_dynamic_offset: true, .. },
                ) => {
                    let size = wgpu::BufferSize::new(UNIFORM_STRIDE.into());
                    BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
                }
                (Resource::Buffer(buffer), _) => buffer.as_entire_binding(),
                (Resource::Texture(texture), ty) => {
                    let view = || match texture {
                        Some((texture, layer)) => view_of(texture, *layer, ty),
                        None => view_of(self.placeholder(ty), 0, ty),
                    };
                    BindingResource::TextureView(views[index].get_or_init(view))
                }
                (Resource::Sampler(sampler), _) => BindingResource::Sampler(sampler),
            };
            wgpu::BindGroupEntry { binding: index as u32, resource }
        };
        let entries = &(0..resources.len()).map(entry).collect::<Vec<_>>();
        let (label, layout) = (Some("motes"), &layout.group);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries })
    }

    fn placeholder(&self, ty: BindingType) -> &wgpu::Texture {
        let samples = if let BindingType::Texture { multisampled: true, .. } = ty { 4 } else { 1 };
        let format = wgpu::TextureFormat::Depth16Unorm;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        if let BindingType::Texture { view_dimension: TextureViewDimension::D2Array, .. } = ty {
            // GL takes a texture for an array only if it has several layers.
            let make = || {
                texture_array(
                    &self.device,
                    "motes placeholder",
                    [1, 1, 2],
                    wgpu::TextureFormat::R8Unorm,
                )
            };
            return self.placeholders[2].get_or_init(make);
        }
        let make = || texture(&self.device, "motes placeholder", [1, 1], format, usage, samples);
        self.placeholders[usize::from(samples > 1)].get_or_init(make)
    }
}

fn view_of(texture: &wgpu::Texture, layer: u32, ty: BindingType) -> wgpu::TextureView {
    let dimension = match ty {
        BindingType::Texture { view_dimension, .. } => view_dimension,
        _ => TextureViewDimension::D2,
    };
    let is_depth = texture.format().has_depth_aspect();
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        aspect: if is_depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All },
        base_array_layer: layer,
        array_layer_count: (dimension == TextureViewDimension::D2).then_some(1),
        mip_level_count: Some(1),
        ..Default::default()
    })
}
