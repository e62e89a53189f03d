//! wgpu_sort on a device of its own, set up as its documentation says.

use std::{
    num::NonZeroU32,
    time::{Duration, Instant},
};

use wgpu_sort::{GPUSorter, SortBuffers, utils};

use crate::pairs::Pairs;

pub struct GpuSort {
    pub adapter: wgpu::AdapterInfo,
    /// The largest with which wgpu_sort passes its own small test.
    pub subgroup_size: u32,
    sorter: GPUSorter,
    buffers: SortBuffers,
    queue: wgpu::Queue,
    device: wgpu::Device,
}

impl GpuSort {
    pub async fn new(count: NonZeroU32) -> Result<Self, String> {
        let adapter = request_adapter().await.ok_or("found no adapter")?;
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) =
            adapter.request_device(&descriptor, None).await.map_err(|error| error.to_string())?;
        let subgroup_size = utils::guess_workgroup_size(&device, &queue)
            .await
            .ok_or("wgpu_sort fails its own test with every subgroup size")?;
        let sorter = GPUSorter::new(&device, subgroup_size);
        let buffers = sorter.create_sort_buffers(&device, count);
        Ok(Self { adapter: adapter.get_info(), subgroup_size, sorter, buffers, queue, device })
    }

    /// Returns once the pairs are in place, so that none of the upload is timed with the sort.
    pub fn upload(&self, pairs: &Pairs) {
        self.queue.write_buffer(self.buffers.keys(), 0, bytemuck::cast_slice(&pairs.keys));
        self.queue.write_buffer(self.buffers.values(), 0, bytemuck::cast_slice(&pairs.indices));
        self.queue.submit([]);
        self.device.poll(wgpu::Maintain::Wait);
    }

    /// Sorts, and returns the wall time from encoding until the device is idle.
    pub fn sort(&self) -> Duration {
        let start = Instant::now();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.sorter.sort(&mut encoder, &self.queue, &self.buffers, None);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::Maintain::Wait);
        start.elapsed()
    }

    pub fn download(&self) -> Pairs {
        let without_padding = ..self.buffers.keys_valid_size();
        let read = |buffer| {
            pollster::block_on(utils::download_buffer(
                buffer,
                &self.device,
                &self.queue,
                without_padding,
            ))
        };
        Pairs { keys: read(self.buffers.keys()), indices: read(self.buffers.values()) }
    }
}

/// The adapter that wgpu's environment variables ask for, or else the fastest.
async fn request_adapter() -> Option<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::util::backend_bits_from_env().unwrap_or(wgpu::Backends::PRIMARY),
        flags: wgpu::InstanceFlags::empty(),
        ..Default::default()
    });
    if let Some(named) = wgpu::util::initialize_adapter_from_env(&instance, None) {
        return Some(named);
    }
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::util::power_preference_from_env()
            .unwrap_or(wgpu::PowerPreference::HighPerformance),
        ..Default::default()
    };
    instance.request_adapter(&options).await
}
