//! A buffer that can change size, and that counts towards the scene's memory while it lives.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use wgpu::BufferUsages as Usage;

use super::Context;
use super::ledger::{Ledger, Memory};
use super::versions::{is_known_lost, mapped_mut};

/// Enough for one element of any table, since a binding can't be smaller than that.
const LEAST_BYTES: u64 = 12_288;

/// Clones share the memory, and a new size leaves the other clones with the old.
#[derive(Clone)]
pub(crate) struct Buffer {
    allocation: Arc<Allocation>,
    /// How many times in a row it was asked for less than half its size.
    slack_streak: u32,
}

struct Allocation {
    raw: wgpu::Buffer,
    label: &'static str,
    ledger: Arc<Ledger>,
}

impl Buffer {
    pub fn new(context: &Context, label: &'static str, usage: Usage, bytes: u64) -> Self {
        let size = bytes.max(LEAST_BYTES);
        context.ledger.bytes.fetch_add(size, Relaxed);
        let mapped_at_creation = usage.contains(Usage::MAP_WRITE);
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        let raw = context.device.create_buffer(&descriptor);
        let allocation = Arc::new(Allocation { raw, label, ledger: context.ledger.clone() });
        Self { allocation, slack_streak: 0 }
    }

    pub fn storage(context: &Context, label: &'static str) -> Self {
        Self::new(context, label, Usage::STORAGE | Usage::COPY_DST | Usage::COPY_SRC, 0)
    }

    pub fn uniform(context: &Context, label: &'static str) -> Self {
        Self::new(context, label, Usage::UNIFORM | Usage::COPY_DST, 0)
    }

    /// Gives it exactly this size. If that is a change, returns the old one with the old content.
    pub fn resize(&mut self, context: &Context, bytes: u64) -> Option<Self> {
        (bytes.max(LEAST_BYTES) != self.size()).then(|| self.renew(context, bytes))
    }

    /// Gives it new memory, whatever its size, and returns the old.
    pub fn renew(&mut self, context: &Context, bytes: u64) -> Self {
        std::mem::replace(self, Self::new(context, self.allocation.label, self.usage(), bytes))
    }

    /// Makes room for content that varies from frame to frame. The old content may be lost.
    pub fn reserve(&mut self, context: &Context, bytes: u64) {
        /// Content that comes and goes should not have its buffer made anew each time.
        const PATIENCE: u32 = 32;
        let is_slack = self.size() > 2 * bytes.max(LEAST_BYTES);
        self.slack_streak = if is_slack { self.slack_streak + 1 } else { 0 };
        if bytes > self.size()
            || self.size() > 8 * bytes + (1 << 17)
            || self.slack_streak > PATIENCE
        {
            let with_slack = (bytes + bytes / 16).next_multiple_of(16);
            self.resize(context, with_slack.min(context.largest_binding).max(bytes));
        }
    }
}

impl Deref for Buffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.allocation.raw
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.ledger.bytes.fetch_sub(self.raw.size(), Relaxed);
        self.ledger.discard(Memory::Buffer(self.raw.clone()));
    }
}

/// wgpu's `create_buffer_init` without its panic on a lost device. The length is a multiple of 4.
pub(crate) fn buffer_with(
    device: &wgpu::Device,
    label: &str,
    usage: Usage,
    content: &[u8],
) -> wgpu::Buffer {
    let (label, size) = (Some(label), content.len() as u64);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label,
        size,
        usage,
        mapped_at_creation: true,
    });
    if !is_known_lost(device)
        && let Some(mut mapped) = mapped_mut(buffer.slice(..))
    {
        mapped.copy_from_slice(content);
        drop(mapped);
        buffer.unmap();
    }
    buffer
}
