//! The one texture that holds all of a scene's sheets.

use std::sync::Arc;

use glam::UVec2;
use wgpu::{CommandEncoder, TextureUsages as Usage};

use super::{Context, buffer_with};
use crate::compile::Atlas;
use crate::compile::sheet::Sheet;

const TEXEL_BYTES: u32 = 8;
/// Keeps each upload within any device's largest buffer.
const BYTES_PER_COPY: u32 = 32 << 20;

#[derive(Clone)]
pub(super) struct AtlasTexture {
    pub texture: wgpu::Texture,
    pub sampler: wgpu::Sampler,
    layout: Arc<Atlas>,
}

impl AtlasTexture {
    pub fn new(context: &Context) -> Self {
        let sampler = context.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("motes atlas"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self { texture: empty(context, UVec2::ONE), sampler, layout: Arc::default() }
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.layout.size.element_product()) * u64::from(TEXEL_BYTES)
    }

    /// Sheets that are on the device already are only copied to their new places.
    pub fn set(&mut self, context: &Context, encoder: &mut CommandEncoder, layout: &Arc<Atlas>) {
        if layout.is_same_as(&self.layout) {
            return;
        }
        let old = std::mem::replace(&mut self.texture, empty(context, layout.size));
        for (asset, origin) in &layout.places {
            match self.layout.origin_of(asset) {
                Some(before) => encoder.copy_texture_to_texture(
                    corner(&old, before),
                    corner(&self.texture, *origin),
                    extent(asset.sheet.size),
                ),
                None => self.upload(context, encoder, &asset.sheet, *origin),
            }
        }
        self.layout = layout.clone();
    }

    fn upload(
        &self,
        context: &Context,
        encoder: &mut CommandEncoder,
        sheet: &Sheet,
        origin: UVec2,
    ) {
        let width = sheet.size.x;
        let stride = (width * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = BYTES_PER_COPY / stride;
        for (band, index) in sheet.texels.chunks((band_rows * width) as usize).zip(0..) {
            let mut bytes = Vec::new();
            for row in band.chunks(width as usize) {
                bytes.extend_from_slice(bytemuck::cast_slice(row));
                bytes.resize(bytes.len().next_multiple_of(stride as usize), 0);
            }
            let usage = wgpu::BufferUsages::COPY_SRC;
            let buffer = buffer_with(&context.device, "motes texture upload", usage, &bytes);
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                corner(&self.texture, origin + UVec2::Y * index * band_rows),
                extent(UVec2::new(width, band.len() as u32 / width)),
            );
        }
    }
}

fn empty(context: &Context, size: UVec2) -> wgpu::Texture {
    let (format, usage) = (wgpu::TextureFormat::Rgba16Float, Usage::COPY_SRC | Usage::COPY_DST);
    super::texture(&context.device, "motes atlas", size.max(UVec2::ONE).into(), format, usage, 1)
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

fn corner(texture: &wgpu::Texture, UVec2 { x, y }: UVec2) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() }
}
