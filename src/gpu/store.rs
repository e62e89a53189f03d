//! The particle pool and the effects' tables.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::cast_slice;

use super::Context;
use super::atlas::AtlasTexture;
use super::bindings::{Resource, Resources, buffers};
use super::buffer::Buffer;
use crate::compile::Tables;
use crate::compile::sheet::Format;
use crate::scene::plan::SavedPool;
use crate::shared::*;

const PAGE_BYTES: u64 = 16 * PAGE_WORDS as u64;

/// Only shaders change a buffer in place. All other work makes a new one, so that a clone of the store
/// is as good as it was if that work never runs.
#[derive(Clone)]
pub(crate) struct Store {
    pub pool: Buffer,
    pub(super) emitter_params: Buffer,
    pub(super) param_table: Buffer,
    pub(super) grid_data: Buffer,
    overruns: Buffer,
    pub(super) atlases: [AtlasTexture; 3],
    bilinear: wgpu::Sampler,
    unfiltered: wgpu::Sampler,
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
            overruns: Buffer::storage(context, "motes overruns"),
            atlases: Format::ALL.map(|format| AtlasTexture::new(context, format)),
            bilinear: context.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("motes bilinear"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            unfiltered: context.device.create_sampler(&Default::default()),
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
            ("overruns", &self.overruns),
        ]);
        resources.extend(self.atlases.iter().map(AtlasTexture::resource));
        resources.push(("unfiltered", Resource::Sampler(self.unfiltered.clone())));
        resources.push(("bilinear", Resource::Sampler(self.bilinear.clone())));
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
        let mut renew = |buffer: &mut Buffer, bytes: &[u8]| {
            buffer.renew(context, bytes.len() as u64);
            context.write(encoder, buffer, &[bytes]);
        };
        renew(&mut self.emitter_params, cast_slice(&tables.emitter_params));
        renew(&mut self.param_table, cast_slice(&tables.param_table));
        if !Arc::ptr_eq(&tables.grid_data, &self.tables.grid_data) {
            renew(&mut self.grid_data, cast_slice(&tables.grid_data));
        }
        self.overruns.renew(context, 4 * tables.emitter_params.len() as u64);
        for (atlas, layout) in self.atlases.iter_mut().zip(&tables.atlases) {
            atlas.set(context, encoder, layout);
        }
        self.tables = tables;
    }

    /// Asks which custom code has run out of loop rounds, in any step or draw so far.
    pub fn download_overruns(&self, context: &Context, encoder: &mut wgpu::CommandEncoder) {
        let Some(&(last, _)) = self.tables.overruns.last() else { return };
        let watched = self.tables.overruns.clone();
        context.download_results(
            encoder,
            &[(&self.overruns, 0, 4 * (last as u64 + 1))],
            move |bytes| {
                for (row, known) in watched {
                    let line = bytemuck::pod_read_unaligned(&bytes[4 * row..][..4]);
                    known.fetch_max(line, Relaxed);
                }
            },
        );
    }

    pub fn save(&self, context: &Context, encoder: &mut wgpu::CommandEncoder, saved: &SavedPool) {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        // Work that is recorded again finds its copy made, at the same size.
        let copy = saved.on_gpu.get_or_init(|| {
            let pool = Buffer::new(context, "motes snapshot", usage, self.pool.size());
            Box::new(PoolCopy { pool, pages: self.pages })
        });
        if let Some(copy) = copy.downcast_ref::<PoolCopy>() {
            copy_pages(encoder, &self.pool, &copy.pool, self.pages);
        }
        let losses = saved.losses.clone();
        context.download_results(encoder, &[], move |_| losses.save());
    }

    pub fn restore(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        saved: &SavedPool,
    ) {
        // The plan is done in order, so the copy has been made.
        if let Some(copy) = saved.on_gpu.get().and_then(|copy| copy.downcast_ref::<PoolCopy>()) {
            self.pool.renew(context, copy.pool.size());
            self.pages = copy.pages;
            copy_pages(encoder, &copy.pool, &self.pool, copy.pages);
        }
        // Kept bind groups would hold on to the old pool, and a host may restore in every frame.
        context.bind_groups.clear();
        let losses = saved.losses.clone();
        context.download_results(encoder, &[], move |_| losses.restore());
    }
}

fn copy_pages(encoder: &mut wgpu::CommandEncoder, from: &Buffer, to: &Buffer, pages: u32) {
    encoder.copy_buffer_to_buffer(from, 0, to, 0, u64::from(pages) * PAGE_BYTES);
}
