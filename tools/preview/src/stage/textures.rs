//! The textures of a stage.

use motes::wgpu::{self, TextureFormat, TextureUsages};

use crate::bloom;

pub const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const PICTURE: TextureFormat = TextureFormat::Rgba8UnormSrgb;

#[derive(Debug)]
pub struct Target {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Target {
    pub fn new(
        device: &wgpu::Device,
        label: &str,
        format: TextureFormat,
        [width, height]: [u32; 2],
    ) -> Self {
        let copy = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let copy = if format == DEPTH { TextureUsages::empty() } else { copy };
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | copy,
            view_formats: &[],
            #[cfg(not(feature = "wgpu-30"))]
            texture_binding_view_dimension: None,
        });
        Self { view: texture.create_view(&Default::default()), texture }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }
}

/// A browser would keep a window's every earlier size until it next collects garbage.
#[cfg(target_family = "wasm")]
impl Drop for Target {
    fn drop(&mut self) {
        self.texture.destroy();
    }
}

/// Those that have the view's size.
#[derive(Debug)]
pub struct Textures {
    pub size: [u32; 2],
    pub light: Target,
    /// The light before the transparent pass, for refraction.
    pub behind: Target,
    pub depth: Target,
    /// GL can't read the depth of the pass that is being drawn, so there it is drawn twice.
    pub spare_depth: Option<Target>,
    pub bloom: Vec<Target>,
    pub picture: Target,
}

impl Textures {
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let target = |label, format| Target::new(device, label, format, size);
        let level = |size| Target::new(device, "preview bloom", LIGHT, size);
        let is_gl = device.adapter_info().backend == wgpu::Backend::Gl;
        Self {
            size,
            light: target("preview light", LIGHT),
            behind: target("preview light behind", LIGHT),
            depth: target("preview depth", DEPTH),
            spare_depth: is_gl.then(|| target("preview spare depth", DEPTH)),
            bloom: bloom::level_sizes(size).map(level).collect(),
            picture: target("preview picture", PICTURE),
        }
    }
}
