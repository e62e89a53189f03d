//! Uploads. They are copies in the host's encoder and not writes on the queue, so that one buffer
//! can serve several steps and views in one submission.

use std::sync::{Arc, MutexGuard};

use bytemuck::{Pod, cast_slice};
use wgpu::{BufferUsages as Usage, CommandEncoder};

use super::Context;
use super::bindings::UNIFORM_STRIDE;
use super::buffer::Buffer;
use super::versions::{is_known_lost, mapped_mut};
use crate::scene::pass_data::PassData;
use crate::shared::*;

const CHUNK_BYTES: u64 = 128 << 10;

/// Mapped chunks that uploads are copied from. wgpu's own belt never shrinks, and loading a field
/// or prewarming would leave it very large.
#[derive(Default)]
pub(super) struct Staging {
    /// The chunks of this encoder, each with how many of its bytes are taken.
    open: Vec<(Buffer, u64)>,
    /// The chunks that the GPU is done with, each with how many frames it has gone unused.
    free: Arc<Lock<Vec<(Buffer, u32)>>>,
}

impl Staging {
    pub fn free(&self) -> MutexGuard<'_, Vec<(Buffer, u32)>> {
        self.free.lock()
    }
}

impl Context {
    /// Replaces a buffer's content.
    pub fn upload<T: Pod>(
        &mut self,
        encoder: &mut CommandEncoder,
        buffer: &mut Buffer,
        rows: &[T],
    ) {
        self.upload_parts(encoder, buffer, &[cast_slice(rows)]);
    }

    /// Uploads what the shaders know as `pass_data`. A view has neither jobs nor batches there.
    pub(super) fn upload_pass_data(
        &mut self,
        encoder: &mut CommandEncoder,
        buffer: &mut Buffer,
        (data, entries): (&PassData, &[PageEntry]),
        (jobs, batches): (&[StepJob], &[Batch]),
    ) {
        let (first_entry, entry_count) = (data.words().len() as u32, entries.len() as u32);
        let first_job = first_entry + entry_count * word_count::<PageEntry>();
        let first_batch = first_job + jobs.len() as u32 * word_count::<StepJob>();
        let head = [Sections {
            entries: first_entry,
            entry_count,
            jobs: first_job,
            batches: first_batch,
            ..Sections::default()
        }];
        let loose = cast_slice(&data.words()[word_count::<Sections>() as usize..]);
        let parts =
            [cast_slice(&head), loose, cast_slice(entries), cast_slice(jobs), cast_slice(batches)];
        self.upload_parts(encoder, buffer, &parts);
    }

    /// Uploads values so far apart that each can be bound by a dynamic offset.
    pub(super) fn upload_uniforms<T: Pod>(
        &mut self,
        encoder: &mut CommandEncoder,
        buffer: &mut Buffer,
        values: impl Iterator<Item = T>,
    ) {
        let mut bytes = Vec::new();
        for value in values {
            bytes.extend_from_slice(bytemuck::bytes_of(&value));
            bytes.resize(bytes.len().next_multiple_of(UNIFORM_STRIDE as usize), 0u8);
        }
        self.upload(encoder, buffer, &bytes);
    }

    fn upload_parts(&mut self, encoder: &mut CommandEncoder, buffer: &mut Buffer, parts: &[&[u8]]) {
        let bytes = parts.iter().map(|part| part.len() as u64).sum();
        buffer.reserve(self, bytes);
        self.write(encoder, buffer, parts);
    }

    /// Writes the parts one after another, from the start of a buffer that has room for them.
    pub(super) fn write(
        &mut self,
        encoder: &mut CommandEncoder,
        buffer: &wgpu::Buffer,
        parts: &[&[u8]],
    ) {
        self.write_at(encoder, (buffer, 0), parts);
    }

    pub(super) fn write_at(
        &mut self,
        encoder: &mut CommandEncoder,
        (buffer, offset): (&wgpu::Buffer, u64),
        parts: &[&[u8]],
    ) {
        let bytes = parts.iter().map(|part| part.len() as u64).sum();
        // Mapping fails only on a lost device, where nothing is run anyway.
        let Some((chunk, start)) = (bytes > 0).then(|| self.stage(bytes)).flatten() else { return };
        let Some(mut mapped) = mapped_mut(chunk.slice(start..start + bytes)) else { return };
        parts.iter().fold(0, |at, part| {
            mapped.slice(at..at + part.len()).copy_from_slice(part);
            at + part.len()
        });
        encoder.copy_buffer_to_buffer(&chunk, start, buffer, offset, bytes);
    }

    /// Finds room for so many bytes: a chunk, and the offset in it.
    fn stage(&mut self, bytes: u64) -> Option<(wgpu::Buffer, u64)> {
        let bytes = bytes.next_multiple_of(16);
        let has_room = |(chunk, taken): &&mut (Buffer, u64)| taken + bytes <= chunk.size();
        if let Some((chunk, taken)) = self.staging.open.iter_mut().find(has_room) {
            *taken += bytes;
            return Some((wgpu::Buffer::clone(chunk), *taken - bytes));
        }
        if is_known_lost(&self.device) {
            return None;
        }
        // With some slack, an upload that grows from frame to frame can use its chunk again.
        let size = (bytes + (bytes / 4).min(1 << 20)).next_multiple_of(CHUNK_BYTES);
        let mut free = self.staging.free();
        let found = free.iter().rposition(|(chunk, _)| (bytes..=2 * size).contains(&chunk.size()));
        let used = found.map(|index| free.remove(index).0);
        drop(free);
        let size = size.min(self.device.limits().max_buffer_size);
        let usage = Usage::MAP_WRITE | Usage::COPY_SRC;
        let chunk = used.unwrap_or_else(|| Buffer::new(self, "motes staging", usage, size));
        let raw = wgpu::Buffer::clone(&chunk);
        self.staging.open.push((chunk, bytes));
        Some((raw, 0))
    }

    /// Must come between the last upload into an encoder and its submission.
    pub fn flush_uploads(&mut self, encoder: &CommandEncoder) {
        for (chunk, _) in self.staging.open.drain(..) {
            let (raw, free) = (wgpu::Buffer::clone(&chunk), Arc::downgrade(&self.staging.free));
            raw.unmap();
            encoder.map_buffer_on_submit(&raw, wgpu::MapMode::Write, .., move |result| {
                if let Some(free) = free.upgrade().filter(|_| result.is_ok()) {
                    free.lock().push((chunk, 0));
                }
            });
        }
    }
}
