//! Parts that tests and benchmarks reach into. Not part of the API.

use pollster::block_on;

use crate::Error;
use crate::gpu::sort::{SortKind, Sorter};
use crate::gpu::{Buffer, Compiler, Context};
#[cfg(feature = "parity")]
use crate::headless::offscreen::Offscreen;
use crate::headless::offscreen::{read_start_of, run};
use crate::headless::{Device, DeviceWithQueue};

/// Takes a device whose bindings are below the default limits, on which they are quick to fill.
#[cfg(feature = "parity")]
pub fn parity_within(device: &DeviceWithQueue) -> Result<crate::parity::Parity, Error> {
    let (sort, options) = (SortKind::best_for(device), &Default::default());
    let scene = |targets: &_| {
        crate::Scene::with_compiler(Compiler::new(device, options), sort, targets, options)
    };
    block_on(crate::parity::Parity::around(Offscreen::with(device, scene)?))
}

/// How far from an upright instance the scene takes an effect to be seen, and how much further up or down.
pub fn reach_of(scene: &crate::Scene, instance: usize) -> [f64; 2] {
    let running = &scene.world.running;
    let weather = glam::DVec3::new(1.0, running.strongest[0], running.strongest[1]);
    let extent = running.instances[instance].program.extents[0];
    extent.map_or([0.0; 2], |it| [it.radius.dot(weather), it.fall * weather.y])
}

/// Sorts keys on the GPU as a view's are sorted.
#[allow(missing_debug_implementations)]
pub struct KeySorter {
    device: Device,
    context: Context,
    sorter: Sorter,
    order: Buffer,
    unsorted: Buffer,
    slots: u32,
    tie_bits: u32,
}

impl KeySorter {
    /// With the kernels that suit the device, or with those for real GPUs whatever it is.
    pub fn new(device: &DeviceWithQueue, force_tiles: bool) -> Self {
        let context = Context::new(Compiler::new(device, &Default::default()));
        let kind = if force_tiles { SortKind::Tiles } else { SortKind::best_for(device) };
        Self {
            sorter: Sorter::new(&context, kind).expect("the device refused the sort"),
            order: Buffer::storage(&context, "order"),
            unsorted: Buffer::storage(&context, "unsorted keys"),
            slots: 0,
            tie_bits: 0,
            device: Device::of(device),
            context,
        }
    }

    /// Must come before each sort, which overwrites them. Keys of `u32::MAX` are left out.
    pub fn set_keys(&mut self, keys: &[u32]) -> Result<(), Error> {
        let (context, bytes) = (&mut self.context, size_of_val(keys) as u64);
        (self.slots, self.tie_bits) = (keys.len() as u32, 0);
        self.sorter.fit(context, self.slots, (true, false));
        self.order.resize(context, bytes);
        run(&self.device, |encoder| {
            context.upload(encoder, &mut self.unsorted, keys);
            encoder.copy_buffer_to_buffer(&self.unsorted, 0, self.sorter.keys(), 0, bytes);
            context.end_frame(encoder);
            Ok(())
        })
    }

    /// May follow `set_keys`, with the keys of `bits` bits that decide between equal ones.
    pub fn set_ties(&mut self, ties: &[u32], bits: u32) -> Result<(), Error> {
        let (context, bytes) = (&mut self.context, size_of_val(ties) as u64);
        self.tie_bits = bits;
        self.sorter.fit(context, self.slots, (true, true));
        run(&self.device, |encoder| {
            context.upload(encoder, &mut self.unsorted, ties);
            encoder.copy_buffer_to_buffer(&self.unsorted, 0, self.sorter.ties(), 0, bytes);
            context.end_frame(encoder);
            Ok(())
        })
    }

    /// Sorts, or only compacts, and waits until the device is idle.
    pub fn sort(&mut self, by_key: bool) -> Result<(), Error> {
        run(&self.device, |encoder| {
            self.sorter.record(
                &mut self.context,
                encoder,
                self.slots,
                (by_key, self.tie_bits),
                &self.order,
            );
            self.context.end_frame(encoder);
            Ok(())
        })
    }

    /// The indices of the keys, in the order that the last sort gave.
    pub fn order(&self) -> Result<Vec<u32>, Error> {
        let device = &self.device;
        let count: Vec<u32> = block_on(read_start_of(device, self.sorter.totals(), 1))?;
        block_on(read_start_of(device, &self.order, count[0] as usize))
    }
}
