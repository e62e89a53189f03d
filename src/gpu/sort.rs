//! Records the compaction and stable radix sort of a view's keys.

#[cfg(test)]
mod tests;

use super::Context;
use super::bindings::buffers;
use super::buffer::Buffer;
use super::kernel::{KernelKey, begin};
use super::shaders::Root;
use crate::shared::*;

/// Both kinds give the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SortKind {
    /// A workgroup for each tile of keys, for real GPUs.
    Tiles,
    /// An invocation for each long run of keys, for software adapters.
    Runs,
}

impl SortKind {
    pub fn best_for(device: &wgpu::Device) -> Self {
        if device.adapter_info().device_type == wgpu::DeviceType::Cpu {
            Self::Runs
        } else {
            Self::Tiles
        }
    }

    fn kernels(self) -> [KernelKey; 3] {
        let entries = match self {
            Self::Tiles => ["count_tiles", "scan_tiles", "scatter_tiles"],
            Self::Runs => ["count_runs", "scan_runs", "scatter_runs"],
        };
        entries.map(|entry| Root::Sort.kernel(entry, Variant::default()))
    }

    fn digit_bits(self) -> u32 {
        match self {
            Self::Tiles => 8,
            Self::Runs => 11,
        }
    }

    /// The size of a block, and how many there are.
    fn blocks(self, slots: u32) -> (u32, u32) {
        /// This many runs keep a few cores busy.
        const RUNS: u32 = 32;
        /// Mesa 22 silently ends an invocation's loops after 65,535 rounds in all.
        const LONGEST_RUN: u32 = 32_768;
        match self {
            Self::Tiles => (TILE_SIZE, slots.div_ceil(TILE_SIZE)),
            Self::Runs => {
                // An odd number of cache lines keeps the runs of a group out of each other's sets.
                let size =
                    slots.div_ceil(RUNS).clamp(TILE_SIZE, LONGEST_RUN).next_multiple_of(32) + 16;
                (size, slots.div_ceil(size).next_multiple_of(RUN_GROUP))
            }
        }
    }

    /// How many workgroups it takes for so many blocks, or digits.
    fn groups(self, items: u32) -> u32 {
        match self {
            Self::Tiles => items,
            Self::Runs => items.div_ceil(RUN_GROUP),
        }
    }
}

/// Up to this many keys, comparing each with all the others is quicker than so many dispatches.
const MAX_RANKED: u32 = 2048;

fn rank_keys() -> KernelKey {
    Root::Sort.kernel("rank_keys", Variant::default())
}

/// The kernel that a sort needs beyond its kind's, if it breaks ties.
fn gather_keys() -> KernelKey {
    Root::Sort.kernel("gather_keys", Variant::default())
}

pub(crate) struct Sorter {
    kind: SortKind,
    most_ranked: u32,
    passes: Buffer,
    /// The input is in the first. All views share these, as only the order outlives a sort.
    keys: [Buffer; 2],
    /// The keys that decide between equal `keys`.
    ties: Buffer,
    spare_indices: Buffer,
    counts: Buffer,
    totals: Buffer,
}

impl Sorter {
    pub fn new(context: &Context, kind: SortKind) -> Result<Self, String> {
        // This sends every view of the tests through the sort for real GPUs, however few keys it has.
        let is_forced =
            cfg!(feature = "internals") && std::env::var_os("MOTES_TILED_SORT").is_some();
        let (kind, most_ranked) = if is_forced { (SortKind::Tiles, 0) } else { (kind, MAX_RANKED) };
        let mut kernels = kind.kernels().into_iter().chain([gather_keys(), rank_keys()]);
        kernels.try_for_each(|key| context.compiler.compile(key, None))?;
        let mut totals = Buffer::storage(context, "motes sort totals");
        totals.resize(context, 4 + (4 << SortKind::Runs.digit_bits()));
        Ok(Self {
            kind,
            most_ranked,
            passes: Buffer::uniform(context, "motes sort passes"),
            keys: ["motes sort keys", "motes spare sort keys"]
                .map(|label| Buffer::storage(context, label)),
            ties: Buffer::storage(context, "motes sort ties"),
            spare_indices: Buffer::storage(context, "motes spare sort indices"),
            counts: Buffer::storage(context, "motes sort counts"),
            totals,
        })
    }

    /// Where the keys are to be put.
    pub fn keys(&self) -> &Buffer {
        &self.keys[0]
    }

    pub fn ties(&self) -> &Buffer {
        &self.ties
    }

    /// This buffer begins with how many keys were drawn.
    pub fn totals(&self) -> &Buffer {
        &self.totals
    }

    /// Makes room for the longest of a frame's lists. Compaction alone needs no spare buffers.
    pub fn fit(&mut self, context: &Context, slots: u32, (by_key, has_ties): (bool, bool)) {
        let [keys, spare_keys] = &mut self.keys;
        let buffers = [keys, spare_keys, &mut self.spare_indices, &mut self.ties];
        for (buffer, is_needed) in buffers.into_iter().zip([true, by_key, by_key, has_ties]) {
            buffer.reserve(context, u64::from(slots) * 4 * u64::from(is_needed));
        }
    }

    /// Fills `order` with the indices of the keys that are drawn: in order of key, or as they come.
    /// Equal keys go by the low `tie_bits` of their ties, which are therefore sorted by first.
    pub fn record(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        slots: u32,
        (by_key, tie_bits): (bool, u32),
        order: &Buffer,
    ) {
        if slots <= self.most_ranked && slots.is_multiple_of(4) {
            let (digit_mask, has_ties) = (if by_key { u32::MAX } else { 0 }, (tie_bits > 0).into());
            let uniforms = [SortPass { slots, digit_mask, has_ties, ..SortPass::default() }];
            context.upload_uniforms(encoder, &mut self.passes, uniforms.into_iter());
            let resources = buffers([
                ("sort", &self.passes),
                ("keys_by_four", self.keys()),
                ("ties_by_four", &self.ties),
                ("indices_out", order),
                ("totals", &self.totals),
            ]);
            let groups = slots / PAGE_SIZE + 1;
            return context.dispatch(
                &mut begin(encoder, "motes sort"),
                rank_keys(),
                (&resources, 0),
                groups,
            );
        }
        let bits = self.kind.digit_bits();
        let (key_passes, digits) = if by_key { (32u32.div_ceil(bits), 1 << bits) } else { (1, 1) };
        let tie_passes = tie_bits.div_ceil(bits);
        let passes = tie_passes + key_passes;
        let (block_size, blocks) = self.kind.blocks(slots);
        self.counts.reserve(context, u64::from(blocks) * (4 << bits));
        let nth_of_key = |pass: u32| pass.checked_sub(tie_passes).unwrap_or(pass);
        let uniforms = (0..passes).map(|pass| SortPass {
            shift: nth_of_key(pass) * bits,
            digit_mask: digits - 1,
            slots,
            block_size,
            blocks,
            is_first: (pass == 0).into(),
            is_last: (pass + 1 == tie_passes || pass + 1 == passes).into(),
            has_ties: 0,
        });
        context.upload_uniforms(encoder, &mut self.passes, uniforms);

        let mut pass = begin(encoder, "motes sort");
        let turns = [if tie_passes > 0 { &self.ties } else { &self.keys[0] }, &self.keys[1]];
        for index in 0..passes {
            let [keys_in, keys_out] = [0, 1].map(|i| turns[(nth_of_key(index) + i) as usize % 2]);
            // Counted from the end, so that the last pass writes to `order`.
            let [indices_out, indices_in] =
                [0, 1].map(|i| [&self.spare_indices, order][(passes - index + i) as usize % 2]);
            let resources = |keys_in, keys_out| {
                buffers([
                    ("sort", &self.passes),
                    ("keys_in", keys_in),
                    ("indices_in", indices_in),
                    ("keys_out", keys_out),
                    ("indices_out", indices_out),
                    ("counts", &self.counts),
                    ("totals", &self.totals),
                ])
            };
            if index > 0 && index == tie_passes {
                let (resources, groups) =
                    (resources(self.keys(), keys_in), slots.div_ceil(GATHER_GROUP));
                context.dispatch(&mut pass, gather_keys(), (&resources, index), groups);
            }
            let resources = resources(keys_in, keys_out);
            for (kernel, items) in self.kind.kernels().into_iter().zip([blocks, digits, blocks]) {
                context.dispatch(&mut pass, kernel, (&resources, index), self.kind.groups(items));
            }
        }
    }
}
