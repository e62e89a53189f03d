//! The particle pool and the effects' tables.

use std::sync::Arc;

use super::Context;
use super::atlas::AtlasTexture;
use super::buffer::Buffer;
use crate::program::Tables;
use crate::program::records::{PAGE_SIZE, Particle};
use crate::scene::plan::SavedPool;

const PAGE_BYTES: u64 = PAGE_SIZE as u64 * size_of::<Particle>() as u64;

pub(crate) struct Store {
    pub particles: Buffer,
    pub(super) emitters: Buffer,
    pub(super) words: Buffer,
    pub(super) cells: Buffer,
    pub(super) atlas: AtlasTexture,
    pub tables: Arc<Tables>,
    pages: u32,
}

struct PoolCopy {
    particles: Buffer,
    pages: u32,
}

impl Store {
    pub fn new(context: &Context) -> Self {
        Self {
            particles: Buffer::storage(context, "motes particles"),
            emitters: Buffer::storage(context, "motes emitters"),
            words: Buffer::storage(context, "motes curves"),
            cells: Buffer::storage(context, "motes fields"),
            atlas: AtlasTexture::new(context),
            tables: Arc::default(),
            pages: 0,
        }
    }

    pub fn pages(&self) -> u32 {
        self.pages
    }

    pub fn slots(&self) -> u32 {
        self.pages * PAGE_SIZE
    }

    pub fn resize(&mut self, context: &Context, encoder: &mut wgpu::CommandEncoder, pages: u32) {
        if let Some(old) = self.particles.resize(context, u64::from(pages) * PAGE_BYTES) {
            copy_pages(encoder, &old, &self.particles, self.pages.min(pages));
        }
        self.pages = pages;
    }

    pub fn set_tables(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        tables: Arc<Tables>,
    ) {
        // Tables change seldom, so they needn't keep the room of the most that was ever loaded.
        self.emitters.resize(context, size_of_val(&tables.emitters[..]) as u64);
        self.words.resize(context, size_of_val(&tables.words[..]) as u64);
        context.upload(encoder, &mut self.emitters, &tables.emitters);
        context.upload(encoder, &mut self.words, &tables.words);
        if !Arc::ptr_eq(&tables.cells, &self.tables.cells) {
            self.cells.resize(context, size_of_val(&tables.cells[..]) as u64);
            context.upload(encoder, &mut self.cells, &tables.cells);
        }
        self.atlas.set(context, encoder, &tables.atlas);
        self.tables = tables;
    }

    pub fn save(&self, context: &Context, encoder: &mut wgpu::CommandEncoder, saved: &SavedPool) {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let particles = Buffer::new(context, "motes snapshot", usage, self.particles.size());
        copy_pages(encoder, &self.particles, &particles, self.pages);
        saved.on_gpu.get_or_init(|| Box::new(PoolCopy { particles, pages: self.pages }));
    }

    pub fn restore(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        saved: &SavedPool,
    ) {
        // The plan is done in order, so the copy has been made.
        if let Some(copy) = saved.on_gpu.get().and_then(|copy| copy.downcast_ref::<PoolCopy>()) {
            self.particles.resize(context, copy.particles.size());
            self.pages = copy.pages;
            copy_pages(encoder, &copy.particles, &self.particles, copy.pages);
        }
    }
}

fn copy_pages(encoder: &mut wgpu::CommandEncoder, from: &Buffer, to: &Buffer, pages: u32) {
    encoder.copy_buffer_to_buffer(from, 0, to, 0, u64::from(pages) * PAGE_BYTES);
}
