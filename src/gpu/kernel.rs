//! Layouts and compute pipelines, without wgpu's boilerplate.

use super::Context;
use super::buffer::Buffer;
use super::shaders::Module;

/// Every uniform is bound at a dynamic offset that is a multiple of this, and is no larger.
pub(super) const UNIFORM_STRIDE: u32 = 256;

/// What a binding is. Its number is its place in the layout's list.
#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Uniform,
    Read,
    Write,
    /// Read texel by texel, so it may be a depth texture.
    Texture,
    Multisampled,
    Filtered,
    Sampler,
}

#[derive(Clone, PartialEq)]
pub(super) enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::Texture),
    Sampler(wgpu::Sampler),
}

pub(super) fn buffers<const N: usize>(buffers: [&Buffer; N]) -> Vec<Resource> {
    buffers.map(|buffer| Resource::Buffer(wgpu::Buffer::clone(buffer))).into()
}

pub(crate) struct Layout {
    pub group: wgpu::BindGroupLayout,
    pub pipeline: wgpu::PipelineLayout,
    bindings: &'static [Binding],
    label: &'static str,
}

impl Layout {
    pub fn new(
        device: &wgpu::Device,
        label: &'static str,
        visibility: wgpu::ShaderStages,
        bindings: &'static [Binding],
    ) -> Self {
        let buffer = |ty, has_dynamic_offset| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let entry = |(kind, binding): (&Binding, u32)| {
            let ty = match kind {
                Binding::Uniform => buffer(wgpu::BufferBindingType::Uniform, true),
                Binding::Read => {
                    buffer(wgpu::BufferBindingType::Storage { read_only: true }, false)
                }
                Binding::Write => {
                    buffer(wgpu::BufferBindingType::Storage { read_only: false }, false)
                }
                Binding::Texture | Binding::Multisampled | Binding::Filtered => {
                    wgpu::BindingType::Texture {
                        sample_type: wgpu::TextureSampleType::Float {
                            filterable: matches!(kind, Binding::Filtered),
                        },
                        view_dimension: wgpu::TextureViewDimension::D2,
                        multisampled: matches!(kind, Binding::Multisampled),
                    }
                }
                Binding::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            };
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        let entries: Vec<_> = bindings.iter().zip(0..).map(entry).collect();

        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(label),
            entries: &entries,
        });
        let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &[Some(&group)],
            immediate_size: 0,
        });
        Self { group, pipeline, bindings, label }
    }

    pub fn compute(context: &Context, label: &'static str, bindings: &'static [Binding]) -> Self {
        Self::new(&context.device, label, wgpu::ShaderStages::COMPUTE, bindings)
    }

    pub(super) fn bind(&self, device: &wgpu::Device, resources: &[Resource]) -> wgpu::BindGroup {
        let views = vec![std::cell::OnceCell::new(); resources.len()];
        let entry = |index: usize| {
            let resource = match (&resources[index], self.bindings[index]) {
                (Resource::Buffer(buffer), Binding::Uniform) => {
                    let size = wgpu::BufferSize::new(UNIFORM_STRIDE.into());
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
                }
                (Resource::Buffer(buffer), _) => buffer.as_entire_binding(),
                (Resource::Texture(texture), _) => wgpu::BindingResource::TextureView(
                    views[index].get_or_init(|| first_layer_of(texture)),
                ),
                (Resource::Sampler(sampler), _) => wgpu::BindingResource::Sampler(sampler),
            };
            wgpu::BindGroupEntry { binding: index as u32, resource }
        };
        let entries: Vec<_> = (0..resources.len()).map(entry).collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.label),
            layout: &self.group,
            entries: &entries,
        })
    }

    /// A compute pipeline, with the `override` constants that its entry point reads.
    pub(super) fn kernel(
        &self,
        context: &mut Context,
        module: Module,
        entry: &str,
        overrides: &[(&str, u32)],
    ) -> wgpu::ComputePipeline {
        let module = context.module(module, None);
        self.kernel_in(context, &module, entry, overrides)
    }

    pub fn kernel_in(
        &self,
        context: &mut Context,
        module: &wgpu::ShaderModule,
        entry: &str,
        overrides: &[(&str, u32)],
    ) -> wgpu::ComputePipeline {
        let constants: Vec<_> =
            overrides.iter().map(|&(name, value)| (name, value.into())).collect();
        context.counts.pipelines += 1;
        context.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&format!("motes {entry}")),
            layout: Some(&self.pipeline),
            module,
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        })
    }
}

/// One that shaders can read, whatever its other `usage`.
pub(crate) fn texture(
    device: &wgpu::Device,
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
    sample_count: u32,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn first_layer_of(texture: &wgpu::Texture) -> wgpu::TextureView {
    let is_depth = texture.format().has_depth_aspect();
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        aspect: if is_depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All },
        array_layer_count: Some(1),
        mip_level_count: Some(1),
        ..Default::default()
    })
}

pub(super) fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(label),
        timestamp_writes: None,
    })
}

/// Folds more workgroups than fit one dimension into rows, which `unfold` in the shader undoes.
pub(super) fn dispatch(
    context: &mut Context,
    pass: &mut wgpu::ComputePass,
    kernel: &wgpu::ComputePipeline,
    groups: u32,
) {
    let rows = groups.div_ceil(65_535).max(1);
    pass.set_pipeline(kernel);
    pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
    context.counts.dispatches += 1;
}
