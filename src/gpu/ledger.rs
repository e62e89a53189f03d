//! Counting a scene's memory, and giving it back in a browser.
//!
//! A browser frees what is only dropped when it next collects garbage, and GPU memory doesn't hurry that.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::shared::Lock;

/// It lives until the scene is dropped and its last frame is done.
#[derive(Default)]
pub(super) struct Ledger {
    /// Of the buffers.
    pub bytes: AtomicU64,
    discarded: Lock<Vec<Memory>>,
}

pub(super) enum Memory {
    Buffer(wgpu::Buffer),
    Texture(wgpu::Texture),
}

impl Drop for Memory {
    fn drop(&mut self) {
        match self {
            _ if !cfg!(web) => {}
            Self::Buffer(buffer) => buffer.destroy(),
            Self::Texture(texture) => texture.destroy(),
        }
    }
}

impl Ledger {
    pub fn discard(&self, memory: Memory) {
        if cfg!(web) {
            self.discarded.lock().push(memory);
        }
    }

    /// This encoder may be the last that uses what was discarded.
    pub fn destroy_after(self: &Arc<Self>, encoder: &wgpu::CommandEncoder) {
        if cfg!(web) {
            let held = (std::mem::take(&mut *self.discarded.lock()), self.clone());
            encoder.on_submitted_work_done(move || drop(held));
        }
    }

    pub fn own(self: &Arc<Self>, raw: wgpu::Texture) -> Arc<Texture> {
        Arc::new(Texture { raw, ledger: self.clone() })
    }
}

/// A texture that is discarded when it is dropped.
pub(super) struct Texture {
    raw: wgpu::Texture,
    ledger: Arc<Ledger>,
}

impl Deref for Texture {
    type Target = wgpu::Texture;

    fn deref(&self) -> &wgpu::Texture {
        &self.raw
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.ledger.discard(Memory::Texture(self.raw.clone()));
    }
}
