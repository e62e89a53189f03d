//! A texture to draw into and read back.

use wgpu::TextureFormat;

use super::offscreen::read_buffer;
use crate::effect::Color;
use crate::image::premultiply;
use crate::{Error, Gpu, Image, Scene};

#[derive(Debug)]
pub(super) struct Canvas {
    pub texture: wgpu::Texture,
}

impl Canvas {
    pub fn new(
        device: &wgpu::Device,
        format: TextureFormat,
        size: [u32; 2],
    ) -> Result<Self, Error> {
        check_size(device, size)?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        Ok(Self { texture: crate::gpu::texture(device, "motes canvas", size, format, usage, 1) })
    }

    /// Clears the canvas and draws the scene's first view.
    pub fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene<Gpu>,
        background: Color,
    ) -> Result<(), Error> {
        let [r, g, b, a] = premultiply(background).map(f64::from);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("motes canvas"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        scene.draw_meshes(&mut pass, 0)?;
        scene.draw(&mut pass, 0)
    }

    pub fn read(&self, device: &wgpu::Device) -> Result<Image, Error> {
        /// Keeps each copy within any device's largest buffer.
        const BYTES_PER_COPY: u32 = 64 << 20;
        let size @ [width, height] = [self.texture.width(), self.texture.height()];
        let row_bytes = width * self.texture.format().block_copy_size(None).unwrap_or(4);
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let mut bytes = Vec::new();
        for top in (0..height).step_by((BYTES_PER_COPY / stride) as usize) {
            let rows = (height - top).min(BYTES_PER_COPY / stride);
            let padded: Vec<u8> =
                read_buffer(device, (rows * stride) as usize, |encoder, buffer| {
                    let source = wgpu::TexelCopyTextureInfo {
                        origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                        ..self.texture.as_image_copy()
                    };
                    let layout = wgpu::TexelCopyBufferLayout {
                        bytes_per_row: Some(stride),
                        ..Default::default()
                    };
                    let extent = wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 };
                    encoder.copy_texture_to_buffer(
                        source,
                        wgpu::TexelCopyBufferInfo { buffer, layout },
                        extent,
                    );
                })?;
            padded
                .chunks(stride as usize)
                .for_each(|row| bytes.extend_from_slice(&row[..row_bytes as usize]));
        }
        Ok(match self.texture.format() {
            TextureFormat::Rgba32Float => {
                Image::from_pixels(size, bytes.chunks(16).map(bytemuck::pod_read_unaligned))
            }
            TextureFormat::Rgba16Float => {
                let widen =
                    |halves: [u16; 4]| halves.map(|bits| half::f16::from_bits(bits).to_f32());
                Image::from_pixels(
                    size,
                    bytes.chunks(8).map(bytemuck::pod_read_unaligned).map(widen),
                )
            }
            _ => Image::from_srgb8(size, bytes.chunks(4).map(bytemuck::pod_read_unaligned)),
        })
    }
}

pub(super) fn check_size(device: &wgpu::Device, size: [u32; 2]) -> Result<(), Error> {
    Image::check_size(size)?;
    let most = device.limits().max_texture_dimension_2d;
    if size[0].max(size[1]) > most {
        return Err(Error::Limit(format!("the device draws at most {most} pixels a side")));
    }
    Ok(())
}
