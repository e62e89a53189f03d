//! A GPU scene that submits its own work, and from which anything can be read back.

use bytemuck::Pod;

use super::particle::{self, Particle};
use super::stand_in::StandIn;

use crate::gpu::catch_errors;
use crate::program::records::PAGE_SIZE;
use crate::reference::inspect::Inspection;
use crate::scene::DrawList;
use crate::{Cpu, Error, Gpu, Options, Scene, Targets};

#[derive(Debug)]
pub(crate) struct Offscreen {
    pub scene: Scene<Gpu>,
    pub(super) format: wgpu::TextureFormat,
    pub(super) stand_in: Option<StandIn>,
}

impl Offscreen {
    pub fn new(device: &wgpu::Device, options: &Options) -> Result<Self, Error> {
        Self::with(|targets| Scene::on_gpu(device, targets, options))
    }

    /// Draws to whole floats if the device can blend them. Half floats lose faint layers.
    pub fn with(make: impl Fn(&Targets) -> Result<Scene<Gpu>, Error>) -> Result<Self, Error> {
        let on = |format| {
            make(&Targets::new(format)).map(|scene| Self { scene, format, stand_in: None })
        };
        on(wgpu::TextureFormat::Rgba32Float).or_else(|_| on(wgpu::TextureFormat::Rgba16Float))
    }

    pub fn has_half_floats(&self) -> bool {
        self.format == wgpu::TextureFormat::Rgba16Float
    }

    pub fn device(&self) -> wgpu::Device {
        self.scene.backend.context.device.clone()
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        run(&self.device(), |encoder| self.scene.prepare(encoder, &[]))
    }

    /// The pool as it was when work was last submitted, in the form that the reference works on.
    pub fn read_state(&self) -> Result<Cpu, Error> {
        let store = &self.scene.backend.store;
        Ok(Cpu {
            pool: self.read(&store.particles, store.slots() as usize)?,
            tables: store.tables.clone(),
        })
    }

    /// Each slot of the list as the GPU shows it.
    pub fn inspect(&mut self, list: &DrawList) -> Result<Vec<Inspection>, Error> {
        let findings =
            run(&self.device(), |encoder| Ok(self.scene.backend.record_inspection(encoder, list)))?;
        self.read(&findings, list.entries.len() * PAGE_SIZE as usize)
    }

    pub fn particles(&mut self) -> Result<Vec<Particle>, Error> {
        let list = self.scene.world.list_particles();
        let (state, shown) = (self.read_state()?, self.inspect(&list)?);
        Ok(particle::list(&state.stage(&list), &self.scene.world, |slot| {
            shown[slot.listed].if_alive()
        }))
    }

    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer, count: usize) -> Result<Vec<T>, Error> {
        read_start_of(&self.device(), buffer, count)
    }
}

/// Submits what `record` records, and waits until the device is idle.
pub(crate) fn run<T>(
    device: &wgpu::Device,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T, Error>,
) -> Result<T, Error> {
    let submit = || {
        let mut encoder = device.create_command_encoder(&Default::default());
        let result = record(&mut encoder)?;
        device.queue().submit([encoder.finish()]);
        device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| Error::Device(error.to_string()))?;
        Ok(result)
    };
    catch_errors(device, submit).map_err(Error::Device)?
}

pub(crate) fn read_start_of<T: Pod>(
    device: &wgpu::Device,
    source: &wgpu::Buffer,
    count: usize,
) -> Result<Vec<T>, Error> {
    read_buffer(device, count, |encoder, buffer| {
        encoder.copy_buffer_to_buffer(source, 0, buffer, 0, buffer.size())
    })
}

/// Returns the `count` items that `fill` copies into a buffer.
pub(super) fn read_buffer<T: Pod>(
    device: &wgpu::Device,
    count: usize,
    fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Result<Vec<T>, Error> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let (sender, mapping) = std::sync::mpsc::channel();
    let buffer = run(device, |encoder| {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("motes read-back"),
            size: (count * size_of::<T>()) as u64,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        fill(encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| drop(sender));
        Ok(buffer)
    })?;
    // Another thread's poll may be the one that maps it.
    let _: Result<(), _> = mapping.recv();
    let mapped = buffer.get_mapped_range(..).map_err(|error| Error::Device(error.to_string()))?;
    Ok(bytemuck::pod_collect_to_vec(&mapped))
}
