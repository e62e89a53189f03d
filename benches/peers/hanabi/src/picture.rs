//! Saves the last frame as a PNG.

use std::{fs::File, path::Path};

use crate::headless::Headless;

const BYTES_PER_PIXEL: u32 = 4;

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
    buffer.get_mapped_range(..).to_vec()
}
