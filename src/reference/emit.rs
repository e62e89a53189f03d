//! The twin of `emit.wgsl`.

use super::birth::give_birth;
use super::random::identify;
use crate::program::Tables;
use crate::program::records::{Dispatch, PAGE_SIZE, Particle};
use crate::scene::plan::Steps;

pub fn emit(tables: &Tables, steps: &Steps, dispatch: &Dispatch, pool: &mut [Particle]) {
    let batches = &steps.batches[dispatch.first as usize..][..dispatch.count as usize];
    let ends = batches.iter().skip(1).map(|next| next.first_birth).chain([dispatch.births]);
    for (batch, end) in batches.iter().zip(ends) {
        for n in 0..end - batch.first_birth {
            let offset = batch.first_serial % PAGE_SIZE + n;
            let page = steps.entries[(batch.first_entry + offset / PAGE_SIZE) as usize].page;
            let identity = identify(batch.key, batch.first_serial.wrapping_add(n));
            pool[(page * PAGE_SIZE + offset % PAGE_SIZE) as usize] =
                give_birth(tables, dispatch, batch, batch.skipped + n, identity);
        }
    }
}
