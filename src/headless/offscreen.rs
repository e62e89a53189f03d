//! A GPU scene that submits its own work, and from which anything can be read back.

use bytemuck::Pod;

use super::particle::{self, Particle};
use super::stand_in::StandIn;
use super::{Device, DeviceWithQueue};
use crate::gpu::versions::{is_known_lost, mapped};
use crate::gpu::{catch_errors, take_late_error};
use crate::reference::view::present::Slot;
use crate::scene::DrawList;
use crate::shared::*;
use crate::{Cpu, Error, Gpu, Options, Scene, Targets};

#[derive(Debug)]
pub(crate) struct Offscreen {
    pub scene: Scene<Gpu>,
    device: Device,
    pub(super) format: wgpu::TextureFormat,
    pub(super) stand_in: Option<StandIn>,
}

impl Offscreen {
    pub fn new(device: &DeviceWithQueue, options: &Options) -> Result<Self, Error> {
        Self::with(device, |targets| Scene::on_gpu(device, targets, options))
    }

    /// Draws to 32-bit floats if the device can blend them, since half floats lose faint layers.
    pub fn with(
        device: &DeviceWithQueue,
        make: impl Fn(&Targets) -> Result<Scene<Gpu>, Error>,
    ) -> Result<Self, Error> {
        let on = |format| {
            let scene = make(&Targets::new(format))?;
            Ok(Self { scene, device: Device::of(device), format, stand_in: None })
        };
        // A browser would refuse them too late.
        if cfg!(web) && !device.features().contains(wgpu::Features::FLOAT32_BLENDABLE) {
            return on(wgpu::TextureFormat::Rgba16Float);
        }
        on(wgpu::TextureFormat::Rgba32Float)
            .or_else(|_: Error| on(wgpu::TextureFormat::Rgba16Float))
    }

    pub fn has_half_floats(&self) -> bool {
        self.format == wgpu::TextureFormat::Rgba16Float
    }

    pub fn device(&self) -> Device {
        self.device.clone()
    }

    pub async fn finish(&mut self) -> Result<(), Error> {
        run(&self.device(), |encoder| self.scene.prepare(encoder, &[]))?;
        // Natively `run` has waited already.
        if cfg!(web) {
            read_buffer::<u32>(&self.device, 1, |_, _| {}).await?;
        }
        self.scene.world.note_views(Default::default());
        Ok(())
    }

    /// The pool as it was when work was last submitted, in the form that the reference works on.
    pub async fn read_state(&self) -> Result<Cpu, Error> {
        let store = &self.scene.backend.store;
        let pool = self.read(&store.pool, (store.pages() * PAGE_WORDS) as usize).await?;
        Ok(Cpu { pool, tables: store.tables.clone() })
    }

    /// Reads each slot of the list as the GPU shows it.
    pub async fn inspect(&mut self, list: &DrawList) -> Result<Vec<Inspection>, Error> {
        let page_bytes = u64::from(PAGE_SIZE) * size_of::<Inspection>() as u64;
        let most = (self.scene.backend.context.largest_binding / page_bytes) as usize;
        let mut shown = Vec::new();
        for first in (0..list.entries.len()).step_by(most) {
            let part = list.pages(first..list.entries.len().min(first + most));
            let Gpu { context, store, readback, .. } = &mut self.scene.backend;
            let buffer =
                run(&self.device, |it| readback.record_inspection(context, it, (store, &part)))?;
            shown.append(&mut self.read(&buffer, part.entries.len() * PAGE_SIZE as usize).await?);
        }
        Ok(shown)
    }

    pub async fn particles(&mut self) -> Result<Vec<Particle>, Error> {
        let list = self.scene.world.list_particles();
        let (state, shown) = (self.read_state().await?, self.inspect(&list).await?);
        let inspect = |slot: Slot| shown[slot.listed].if_alive();
        Ok(particle::list(&state.stage(&list), &self.scene.world, inspect))
    }

    pub async fn read<T: Pod>(&self, buffer: &wgpu::Buffer, count: usize) -> Result<Vec<T>, Error> {
        read_start_of(&self.device(), buffer, count).await
    }
}

/// Submits what `record` records, and waits until the device is idle, unless it is a browser's.
pub(crate) fn run<T>(
    device: &Device,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T, Error>,
) -> Result<T, Error> {
    if is_known_lost(device) {
        return Err(Error::Device("it is lost".into()));
    }
    take_late_error(device)?;
    let submit = || {
        let mut encoder = device.create_command_encoder(&Default::default());
        let result = record(&mut encoder)?;
        device.queue().submit([encoder.finish()]);
        if !cfg!(web) {
            let idle = device.poll(wgpu::PollType::wait_indefinitely());
            idle.map_err(|error| Error::Device(error.to_string()))?;
        }
        Ok(result)
    };
    catch_errors(device, submit).map_err(Error::Device)?
}

pub(crate) async fn read_start_of<T: Pod>(
    device: &Device,
    source: &wgpu::Buffer,
    count: usize,
) -> Result<Vec<T>, Error> {
    read_buffer(device, count, |encoder, buffer| {
        encoder.copy_buffer_to_buffer(source, 0, buffer, 0, buffer.size())
    })
    .await
}

/// Returns the `count` items that `fill` copies into a buffer.
pub(crate) async fn read_buffer<T: Pod>(
    device: &Device,
    count: usize,
    fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Result<Vec<T>, Error> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let (sender, mapping) = futures_channel::oneshot::channel();
    let buffer = run(device, |encoder| {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("motes read-back"),
            size: (count * size_of::<T>()) as u64,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        fill(encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            _ = result.map(|()| sender.send(()))
        });
        Ok(buffer)
    })?;
    // Another thread's poll may be the one that maps it.
    let mapped = mapping.await.ok().and_then(|()| mapped(buffer.slice(..)));
    let items = mapped.map(|mapped| bytemuck::pod_collect_to_vec(&mapped));
    buffer.destroy();
    take_late_error(device)?;
    items.ok_or_else(|| Error::Device("a buffer could not be read back".into()))
}
