//! Reads a texture from a PNG, and saves the last frame as one.

use std::{fs::File, io::BufReader, path::Path};

use bevy::{asset::RenderAssetUsages, image::Image};

use crate::headless::Headless;

const BYTES_PER_PIXEL: u32 = 4;

/// An sRGB texture without mip levels, which is what a PNG gets in Bevy.
pub fn load(path: &Path) -> Result<Image, png::DecodingError> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info()?;
    let mut rgba = vec![0; reader.output_buffer_size().ok_or(png::DecodingError::LimitsExceeded)?];
    let info = reader.next_frame(&mut rgba)?;
    if info.color_type == png::ColorType::GrayscaleAlpha {
        rgba = rgba.chunks(2).flat_map(|pixel| [pixel[0], pixel[0], pixel[0], pixel[1]]).collect();
    }
    let size = wgpu::Extent3d { width: info.width, height: info.height, depth_or_array_layers: 1 };
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    Ok(Image::new(size, wgpu::TextureDimension::D2, rgba, format, RenderAssetUsages::default()))
}

pub fn save(bevy: &Headless, path: &Path) -> Result<(), png::EncodingError> {
    let rgb: Vec<u8> = read_target(bevy)
        .chunks_exact(BYTES_PER_PIXEL as usize)
        .flat_map(|pixel| [pixel[0], pixel[1], pixel[2]])
        .collect();

    let target = bevy.target();
    let mut encoder = png::Encoder::new(File::create(path)?, target.width(), target.height());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()
}

fn read_target(bevy: &Headless) -> Vec<u8> {
    let target = bevy.target();
    // A row of the target is a multiple of wgpu's copy alignment, so it needs no padding.
    let bytes_per_row = target.width() * BYTES_PER_PIXEL;
    let buffer = bevy.device().create_buffer(&wgpu::BufferDescriptor {
        label: Some("picture"),
        size: u64::from(bytes_per_row * target.height()),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });

    let mut encoder = bevy.device().create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(bytes_per_row),
                ..Default::default()
            },
        },
        target.size(),
    );
    bevy.queue().submit([encoder.finish()]);

    buffer
        .map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the picture can be read back"));
    bevy.wait_until_idle();
    buffer.get_mapped_range(..).expect("the buffer is mapped").to_vec()
}
