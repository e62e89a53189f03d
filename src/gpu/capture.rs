//! Copies the host's buffers and textures, and puts what the host has given where kernels read it.

use wgpu::{BufferUsages as Usage, CommandEncoder};

use super::Context;
use super::bindings::{Resource, buffers};
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::shaders::Root;
use crate::scene::host_data::{Capture, CaptureSource, HostData};
use crate::shared::*;

pub(super) fn of_buffers() -> KernelKey {
    Root::Capture.kernel("capture_buffer", Variant::default())
}

pub(super) fn of_textures() -> KernelKey {
    Root::Capture.kernel("capture_texture", Variant::default())
}

pub(super) fn record(context: &mut Context, encoder: &mut CommandEncoder, capture: &Capture) {
    let bytes = 16 * u64::from(capture.params.words);
    // Work that is recorded again finds its copy made.
    let copy = capture.copy.get_or_init(|| {
        Box::new(Buffer::new(context, "motes capture", Usage::STORAGE | Usage::COPY_SRC, bytes))
    });
    let Some(copy) = copy.downcast_ref::<Buffer>() else { return };
    let mut params = Buffer::uniform(context, "motes capture");
    context.upload_uniforms(encoder, &mut params, [capture.params].into_iter());
    let (kernel, source) = match &capture.source {
        CaptureSource::Buffer(buffer) => {
            (of_buffers(), ("host_buffer", Resource::Buffer(buffer.clone())))
        }
        CaptureSource::Texture(texture) => {
            (of_textures(), ("host_texture", Resource::first_layer(Some(texture))))
        }
    };
    let resources = [buffers([("capture", &params), ("captured", copy)]), vec![source]].concat();
    context.dispatch(
        &mut begin(encoder, "motes capture"),
        kernel,
        (&resources, 0),
        capture.params.words.div_ceil(64),
    );
    // Its bind group is never used again, and would only hold on to the memory.
    context.bind_groups.pop();
}

/// Writes the data into a buffer, from the word `first` on.
pub(super) fn copy(
    context: &mut Context,
    encoder: &mut CommandEncoder,
    data: &HostData,
    to: &wgpu::Buffer,
    first: u32,
) {
    let offset = 16 * u64::from(first);
    match data {
        HostData::Words(words) => {
            context.write_at(encoder, (to, offset), &[bytemuck::cast_slice(words)])
        }
        HostData::Captured(capture) => {
            if let Some(copy) = capture.copy.get().and_then(|copy| copy.downcast_ref::<Buffer>()) {
                encoder.copy_buffer_to_buffer(copy, 0, to, offset, 16 * data.len() as u64);
            }
        }
    }
}
