//! A texture to draw into and read back.

use bytemuck::pod_read_unaligned;
use half::f16;
use wgpu::{LoadOp, TextureFormat};

use super::Device;
use super::offscreen::read_buffer;
use crate::assets::image::premultiply;
use crate::effect::Color;
use crate::{Error, Gpu, Image, Scene};

#[derive(Debug)]
pub(super) struct Canvas {
    pub texture: wgpu::Texture,
}

impl Canvas {
    pub fn new(device: &Device, format: TextureFormat, size: [u32; 2]) -> Result<Self, Error> {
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
        let clear = LoadOp::Clear(wgpu::Color { r, g, b, a });
        let mut pass = begin_pass(encoder, Some((&self.texture, clear)), None);
        scene.draw_meshes(&mut pass, 0)?;
        scene.draw(&mut pass, 0)
    }

    /// Draws the scene's first view as a host with MSAA does, and resolves it into the canvas.
    pub fn paint_multisampled(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene<Gpu>,
        [color, depth]: &[wgpu::Texture; 2],
    ) -> Result<(), Error> {
        let [view, depth, resolved] =
            &[color, depth, &self.texture].map(|it| it.create_view(&Default::default()));
        let ops = wgpu::Operations {
            load: LoadOp::Clear(wgpu::Color::BLACK),
            store: wgpu::StoreOp::Discard,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("motes canvas"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: Some(resolved),
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: None,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        scene.draw(&mut pass, 0)
    }

    pub async fn read(&self, device: &Device) -> Result<Image, Error> {
        /// Each copy must fit the largest buffer of any device.
        const BYTES_PER_COPY: u32 = 64 << 20;
        let size @ [width, height] = [self.texture.width(), self.texture.height()];
        let row_bytes = width * self.texture.format().block_copy_size(None).unwrap_or(4);
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut bytes = Vec::new();
        for top in (0..height).step_by((BYTES_PER_COPY / stride) as usize) {
            let rows = (height - top).min(BYTES_PER_COPY / stride);
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            let source = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
            let extent = wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 };
            let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
                let target = wgpu::TexelCopyBufferInfo { buffer, layout };
                encoder.copy_texture_to_buffer(source, target, extent);
            };
            let padded: Vec<u8> = read_buffer(device, (rows * stride) as usize, copy).await?;
            for row in padded.chunks(stride as usize) {
                bytes.extend_from_slice(&row[..row_bytes as usize]);
            }
        }
        Ok(match self.texture.format() {
            TextureFormat::Rgba32Float => {
                Image::from_pixels(size, bytes.chunks(16).map(pod_read_unaligned))
            }
            TextureFormat::Rgba16Float => {
                let widen = |halves: [u16; 4]| halves.map(|bits| f16::from_bits(bits).to_f32());
                Image::from_pixels(size, bytes.chunks(8).map(pod_read_unaligned).map(widen))
            }
            _ => Image::from_srgb8(size, bytes.chunks(4).map(pod_read_unaligned)),
        })
    }
}

/// A browser would keep it until it next collects garbage.
#[cfg(web)]
impl Drop for Canvas {
    fn drop(&mut self) {
        self.texture.destroy();
    }
}

/// Begins a render pass. Each attachment is loaded as it says.
pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<(&wgpu::Texture, LoadOp<wgpu::Color>)>,
    depth: Option<(&wgpu::Texture, LoadOp<f32>)>,
) -> wgpu::RenderPass<'a> {
    let view_of = |texture: &wgpu::Texture| texture.create_view(&Default::default());
    let (color, depth) = (
        color.map(|(texture, load)| (view_of(texture), load)),
        depth.map(|(texture, load)| (view_of(texture), load)),
    );
    let store = wgpu::StoreOp::Store;
    let color_attachments = color.iter().map(|(view, load)| {
        let ops = wgpu::Operations { load: *load, store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    });
    let depth_stencil_attachment = depth.as_ref().map(|(view, load)| {
        let depth_ops = Some(wgpu::Operations { load: *load, store });
        wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("motes canvas"),
        color_attachments: &color_attachments.collect::<Vec<_>>(),
        depth_stencil_attachment,
        ..Default::default()
    })
}

pub(super) fn check_size(device: &Device, size: [u32; 2]) -> Result<(), Error> {
    Image::check_size(size)?;
    let max = device.limits().max_texture_dimension_2d;
    if size[0].max(size[1]) > max {
        return Err(Error::Limit(format!("the device draws at most {max} pixels a side")));
    }
    Ok(())
}
