//! The array texture that holds a scene's sheets of one format.

use std::sync::Arc;

use glam::{UVec2, UVec3};
use wgpu::{CommandEncoder, TextureFormat};

use super::bindings::Resource;
use super::ledger::{Memory, Texture};
use super::versions::texture_array;
use super::{Context, buffer_with};
use crate::compile::Atlas;
use crate::compile::sheet::{Format, Level};

/// Keeps each upload within any device's largest buffer.
const BYTES_PER_COPY: usize = 32 << 20;

#[derive(Clone)]
pub(super) struct AtlasTexture {
    format: Format,
    pub texture: Arc<Texture>,
    layout: Arc<Atlas>,
}

impl AtlasTexture {
    pub fn new(context: &Context, format: Format) -> Self {
        Self { format, texture: empty(context, format, UVec3::ONE), layout: Arc::default() }
    }

    pub fn resource(&self) -> (&'static str, Resource) {
        let name = ["grey_atlas", "color_atlas", "deep_atlas"][self.format as usize];
        (name, Resource::first_layer(Some(&self.texture)))
    }

    /// Uploads the sheets that are new. If the others have moved, they are copied to a new texture.
    pub fn set(&mut self, context: &Context, encoder: &mut CommandEncoder, layout: &Arc<Atlas>) {
        let old = self.clone();
        let has_moved =
            |(asset, places)| old.layout.places_of(asset).is_some_and(|it| it != places);
        if layout.size != old.layout.size || layout.sheets().any(has_moved) {
            self.texture = empty(context, self.format, layout.size.max(UVec3::ONE));
        }
        for (asset, places) in layout.sheets() {
            for (index, (level, &place)) in asset.sheet.levels.iter().zip(places).enumerate() {
                match old.layout.places_of(asset) {
                    None => self.upload(context, encoder, level, place),
                    Some(before) if !Arc::ptr_eq(&self.texture, &old.texture) => {
                        let (from, to) = (old.corner(before[index]), self.corner(place));
                        encoder.copy_texture_to_texture(from, to, extent(level.size));
                    }
                    Some(_) => {}
                }
            }
        }
        self.layout = layout.clone();
    }

    fn upload(&self, context: &Context, encoder: &mut CommandEncoder, level: &Level, place: UVec3) {
        let width = level.size.x as usize * self.format.bytes();
        let stride = width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let band_rows = BYTES_PER_COPY / stride;
        for (band, index) in level.bytes.chunks(band_rows * width).zip(0..) {
            let mut bytes = Vec::new();
            for row in band.chunks(width) {
                bytes.extend_from_slice(row);
                bytes.resize(bytes.len().next_multiple_of(stride), 0);
            }
            let usage = wgpu::BufferUsages::COPY_SRC;
            let buffer = buffer_with(&context.device, "motes texture upload", usage, &bytes);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(stride as u32),
                ..Default::default()
            };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                self.corner(place + UVec3::Y * index * band_rows as u32),
                extent(level.size.with_y((band.len() / width) as u32)),
            );
            context.ledger.discard(Memory::Buffer(buffer));
        }
    }

    fn corner(&self, UVec3 { x, y, z }: UVec3) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x, y, z };
        wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() }
    }
}

fn empty(context: &Context, format: Format, mut size: UVec3) -> Arc<Texture> {
    let format = match format {
        Format::Grey => TextureFormat::Rg16Float,
        Format::Color => TextureFormat::Rgba8UnormSrgb,
        Format::Deep => TextureFormat::Rgba16Float,
    };
    // On GL, one layer would make a plain texture, and six square ones a cube.
    let is_no_array = size.z == 1 || (size.z.is_multiple_of(6) && size.x == size.y);
    size.z += u32::from(is_no_array && context.device.adapter_info().backend == wgpu::Backend::Gl);
    context.ledger.own(texture_array(&context.device, "motes atlas", size.into(), format))
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}
