//! The particle pool and the effects' tables.

use std::sync::Arc;

use super::Context;
use super::atlas::AtlasTexture;
use super::bindings::{Resource, Resources, buffers};
use super::buffer::Buffer;
use crate::compile::Tables;
use crate::scene::plan::SavedPool;
use crate::shared::*;

const PAGE_BYTES: u64 = 16 * PAGE_WORDS as u64;

pub(crate) struct Store {
    pub pool: Buffer,
    pub(super) emitter_params: Buffer,
    pub(super) param_table: Buffer,
    pub(super) grid_data: Buffer,
    pub(super) atlas: AtlasTexture,
    pub tables: Arc<Tables>,
    pages: u32,
}

struct PoolCopy {
    pool: Buffer,
    pages: u32,
}

impl Store {
    pub fn new(context: &Context) -> Self {
        Self {
            pool: Buffer::storage(context, "motes particles"),
            emitter_params: Buffer::storage(context, "motes emitters"),
            param_table: Buffer::storage(context, "motes parameters"),
            grid_data: Buffer::storage(context, "motes grids"),
            atlas: AtlasTexture::new(context),
            tables: Arc::default(),
            pages: 0,
        }
    }

    pub fn pages(&self) -> u32 {
        self.pages
    }

    pub(super) fn resources(&self) -> Resources {
        let mut resources = buffers([
            ("pool", &self.pool),
            ("emitter_params", &self.emitter_params),
            ("param_table", &self.param_table),
            ("grid_data", &self.grid_data),
        ]);
        resources.push(("atlas", Resource::Texture(Some(self.atlas.texture.clone()))));
        resources.push(("bilinear", Resource::Sampler(self.atlas.sampler.clone())));
        resources
    }

    pub fn resize(&mut self, context: &Context, encoder: &mut wgpu::CommandEncoder, pages: u32) {
        if let Some(old) = self.pool.resize(context, u64::from(pages) * PAGE_BYTES) {
            copy_pages(encoder, &old, &self.pool, self.pages.min(pages));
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
        self.emitter_params.resize(context, size_of_val(&tables.emitter_params[..]) as u64);
        self.param_table.resize(context, size_of_val(&tables.param_table[..]) as u64);
        context.upload(encoder, &mut self.emitter_params, &tables.emitter_params);
        context.upload(encoder, &mut self.param_table, &tables.param_table);
        if !Arc::ptr_eq(&tables.grid_data, &self.tables.grid_data) {
            self.grid_data.resize(context, size_of_val(&tables.grid_data[..]) as u64);
            context.upload(encoder, &mut self.grid_data, &tables.grid_data);
        }
        self.atlas.set(context, encoder, &tables.atlas);
        self.tables = tables;
    }

    pub fn save(&self, context: &Context, encoder: &mut wgpu::CommandEncoder, saved: &SavedPool) {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let pool = Buffer::new(context, "motes snapshot", usage, self.pool.size());
        copy_pages(encoder, &self.pool, &pool, self.pages);
        saved.on_gpu.get_or_init(|| Box::new(PoolCopy { pool, pages: self.pages }));
    }

    pub fn restore(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        saved: &SavedPool,
    ) {
        // The plan is done in order, so the copy has been made.
        if let Some(copy) = saved.on_gpu.get().and_then(|copy| copy.downcast_ref::<PoolCopy>()) {
            self.pool.resize(context, copy.pool.size());
            self.pages = copy.pages;
            copy_pages(encoder, &copy.pool, &self.pool, copy.pages);
        }
    }
}

fn copy_pages(encoder: &mut wgpu::CommandEncoder, from: &Buffer, to: &Buffer, pages: u32) {
    encoder.copy_buffer_to_buffer(from, 0, to, 0, u64::from(pages) * PAGE_BYTES);
}
