//! Read-backs, which arrive during one of the host's later submits or polls.

use wgpu::{BufferUsages as Usage, CommandEncoder};

use super::Context;
use super::buffer::Buffer;
use super::versions::mapped;

/// A buffer, an offset in it, and a size.
type Part<'a> = (&'a wgpu::Buffer, u64, u64);

impl Context {
    /// `deliver` gets the parts' bytes one after another, or `None` if the device is lost. It is
    /// dropped if the encoder is.
    pub(super) fn download(
        &self,
        encoder: &mut CommandEncoder,
        parts: &[Part],
        deliver: impl FnOnce(Option<&[u8]>) + Send + 'static,
    ) {
        let bytes = parts.iter().map(|&(.., size)| size).sum();
        let copy = Buffer::new(self, "motes read-back", Usage::MAP_READ | Usage::COPY_DST, bytes);
        parts.iter().fold(0, |at, &(buffer, offset, size)| {
            encoder.copy_buffer_to_buffer(buffer, offset, &copy, at, size);
            at + size
        });
        let raw = wgpu::Buffer::clone(&copy);
        encoder.map_buffer_on_submit(&raw, wgpu::MapMode::Read, .., move |result| {
            let mapped = result.ok().and_then(|()| mapped(copy.slice(..)));
            deliver(mapped.as_ref().map(|mapped| &mapped[..bytes as usize]));
        });
    }

    /// Downloads what the recorded work has found, unless that was skipped for want of the baton.
    pub(super) fn download_results(
        &self,
        encoder: &mut CommandEncoder,
        parts: &[Part],
        deliver: impl FnOnce(&[u8]) + Send + 'static,
    ) {
        self.download(encoder, &[&[(&self.baton, 0, 4)], parts].concat(), |bytes| {
            if let Some([1, 0, 0, 0, results @ ..]) = bytes {
                deliver(results);
            }
        });
    }
}
