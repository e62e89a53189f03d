//! Submitting a frame's stages, and now and then timing them. Only a timed frame waits for the GPU.

use std::time::{Duration, Instant};

use motes::headless::Device;
use motes::{Error, wgpu};
use wgpu::BufferUsages as Usage;

const INTERVAL: Duration = Duration::from_millis(500);
const MOST_STAMPS: u32 = 8;

pub struct Stopwatch {
    device: Device,
    /// With a buffer to resolve them into, and one to read.
    timestamps: Option<(wgpu::QuerySet, [wgpu::Buffer; 2])>,
    last: Option<Instant>,
}

impl Stopwatch {
    pub fn new(device: &Device, trusts_timestamps: bool) -> Self {
        let (label, count) = (Some("stage times"), MOST_STAMPS);
        let timestamps = (trusts_timestamps
            && device.features().contains(wgpu::Features::TIMESTAMP_QUERY))
        .then(|| {
            let size = u64::from(count) * 8;
            let buffer = |usage| {
                device.create_buffer(&wgpu::BufferDescriptor {
                    label,
                    size,
                    usage,
                    mapped_at_creation: false,
                })
            };
            let set = device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count,
            });
            (
                set,
                [Usage::QUERY_RESOLVE | Usage::COPY_SRC, Usage::MAP_READ | Usage::COPY_DST]
                    .map(buffer),
            )
        });
        Self { device: device.clone(), timestamps, last: None }
    }

    /// Returns each stage's milliseconds if this frame was timed.
    pub fn submit(
        &mut self,
        stages: usize,
        mut record: impl FnMut(usize, &mut wgpu::CommandEncoder) -> Result<(), Error>,
    ) -> Result<Option<Vec<f64>>, Error> {
        // A browser can't wait.
        let is_timed = !cfg!(target_family = "wasm")
            && self.last.is_none_or(|last| last.elapsed() >= INTERVAL);
        let is_clocked = is_timed && self.timestamps.is_none();
        let (mut encoder, mut times) = (self.encoder(), Vec::new());
        if is_clocked {
            self.wait();
        }
        self.stamp(&mut encoder, 0);
        let result = (0..stages).try_for_each(|stage| {
            let start = is_clocked.then(Instant::now);
            record(stage, &mut encoder)?;
            self.stamp(&mut encoder, stage + 1);
            if let Some(start) = start {
                self.device
                    .queue()
                    .submit([std::mem::replace(&mut encoder, self.encoder()).finish()]);
                self.wait();
                times.push(start.elapsed().as_secs_f64() * 1e3);
            }
            Ok(())
        });
        // Steps are recorded only once, so they are submitted whatever came after them.
        self.device.queue().submit([encoder.finish()]);
        if result.is_err() || !is_timed {
            return result.map(|()| None);
        }
        self.last = Some(Instant::now());
        if is_clocked {
            return Ok(Some(times));
        }
        let times = self.read_timestamps(stages);
        // Some drivers write nothing for an empty pass. The clock then takes over.
        self.timestamps.take_if(|_| times.is_none());
        Ok(times)
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    fn wait(&self) {
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }

    /// In an empty pass, since a timestamp outside one needs a further feature.
    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, index: usize) {
        if let Some((query_set, _)) = &self.timestamps {
            let (beginning_of_pass_write_index, end_of_pass_write_index) =
                (None, Some(index as u32));
            let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index,
                end_of_pass_write_index,
            });
            encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        }
    }

    fn read_timestamps(&self, stages: usize) -> Option<Vec<f64>> {
        let (set, [resolved, readable]) = self.timestamps.as_ref()?;
        let mut encoder = self.encoder();
        encoder.resolve_query_set(set, 0..stages as u32 + 1, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, readable, 0, readable.size());
        encoder.map_buffer_on_submit(readable, wgpu::MapMode::Read, .., |_| {});
        self.device.queue().submit([encoder.finish()]);
        self.wait();
        let stamps: Vec<u64> = bytemuck::pod_collect_to_vec(&readable.get_mapped_range(..).ok()?);
        readable.unmap();

        let period = f64::from(self.device.queue().get_timestamp_period());
        let length = |pair: &[u64]| Some(pair[1].checked_sub(pair[0])? as f64 * period * 1e-6);
        stamps[..=stages]
            .windows(2)
            .map(length)
            .collect::<Option<_>>()
            .filter(|_| stamps[stages] > stamps[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stage_is_timed_by_the_clock_and_by_timestamps() {
        let device = Device::open().unwrap();
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size: 32 << 20,
            usage: Usage::COPY_DST,
            mapped_at_creation: false,
        };
        let buffer = device.create_buffer(&descriptor);
        for trusts_timestamps in [false, true] {
            let mut recorded = Vec::new();
            let times = Stopwatch::new(&device, trusts_timestamps).submit(3, |stage, encoder| {
                recorded.push(stage);
                encoder.clear_buffer(&buffer, 0, None);
                Ok(())
            });
            let times = times.unwrap().unwrap();
            assert!(
                recorded == [0, 1, 2] && times.len() == 3 && times.iter().all(|&time| time > 0.0),
                "{times:?}"
            );
        }
    }
}
