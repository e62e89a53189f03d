//! Timing frames and their stages.

use std::time::{Duration, Instant};

use pollster::block_on;

use super::canvas::{Canvas, begin_pass, check_size};
use super::offscreen::{read_start_of, run};
use super::stand_in::{DEPTH_FORMAT, StandIn, atlas_size};
use super::{Device, DeviceWithQueue, update_in_full};
use crate::effect::Color;
use crate::error::check_range;
use crate::gpu::{buffer_with, texture};
use crate::view::backdrop::check_shadow_maps;
use crate::{Error, Gpu, Image, Options, Scene, Targets, View};

/// Frames are drawn in the format that a window would have.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const STAGES: usize = 4;

/// A GPU scene whose frames can be timed. Each frame is one step, drawn to an 8-bit sRGB target.
#[derive(Debug)]
pub struct Bench {
    scene: Scene<Gpu>,
    device: Device,
    view: View,
    canvas: Canvas,
    /// The colour and the depth that are drawn to, if there is MSAA.
    multisampled: Option<[wgpu::Texture; 2]>,
    timestamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
}

/// Where the time of one frame went. Each stage includes the host's work for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageTimes {
    /// The host's part of `simulate`: the update, and recording the step.
    pub host: Duration,
    /// Births and motion.
    pub simulate: Duration,
    /// Culling, compaction and sorting.
    pub sort: Duration,
    /// The render pass. When the compute rasteriser is used, also the culling that it is part of.
    pub draw: Duration,
}

impl Bench {
    /// A bench that draws `view`.
    pub fn new(device: &DeviceWithQueue, options: &Options, view: View) -> Result<Self, Error> {
        let device = &Device::of(device);
        // A software adapter's timestamps don't wait for its rasteriser's threads.
        let is_hardware = device.adapter_info().device_type != wgpu::DeviceType::Cpu;
        Ok(Self {
            scene: Scene::on_gpu(device, &Targets::new(FORMAT), options)?,
            device: device.clone(),
            canvas: Canvas::new(device, FORMAT, view.size)?,
            multisampled: None,
            view,
            timestamps: is_hardware.then(|| create_timestamps(device)).flatten(),
        })
    }

    /// Draws with 4× MSAA from now on, over an empty depth buffer that the view is given. Meshes that
    /// write depth are then left out.
    pub fn use_msaa(&mut self) -> Result<(), Error> {
        const SAMPLES: u32 = 4;
        let targets = Targets::new(FORMAT).depth(DEPTH_FORMAT).samples(SAMPLES);
        self.view.targets = self.scene.add_targets(&targets)?;
        let [color, depth] = [FORMAT, DEPTH_FORMAT].map(|format| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            texture(&self.device, "motes samples", self.view.size, format, usage, SAMPLES)
        });
        run(&self.device, |encoder| {
            drop(begin_pass(
                encoder,
                None,
                Some((&depth, wgpu::LoadOp::Clear(self.view.far_depth()))),
            ));
            Ok(())
        })?;
        self.view.depth = Some(depth.clone());
        self.multisampled = Some([color, depth]);
        Ok(())
    }

    /// Gives the view's [`Shadow`](crate::Shadow)s maps with these depths, as a [`Backdrop`](crate::Backdrop) has them.
    pub fn set_shadow_map(&mut self, depths: &[f32]) -> Result<(), Error> {
        check_shadow_maps(depths, &self.view.lighting)?;
        check_size(&self.device, atlas_size(&self.view.lighting))?;
        let stand_in = StandIn::new(&self.device, FORMAT);
        run(&self.device, |encoder| {
            stand_in.give_maps(encoder, &mut self.view.lighting, Some(depths));
            Ok(())
        })
    }

    fn paint(&self, encoder: &mut wgpu::CommandEncoder) -> Result<(), Error> {
        match &self.multisampled {
            Some(textures) => self.canvas.paint_multisampled(encoder, &self.scene, textures),
            None => self.canvas.paint(encoder, &self.scene, Color::BLACK),
        }
    }

    /// The scene, to be given commands.
    pub fn scene(&mut self) -> &mut Scene<Gpu> {
        &mut self.scene
    }

    /// Lets time pass without drawing, so that what is timed next holds what a running game would.
    pub fn play(&mut self, seconds: f64) -> Result<(), Error> {
        check_range("time", [seconds], 0.0..=3600.0)?;
        for _ in 0..(seconds / self.scene.world.step_seconds()).round() as u32 {
            self.update()?;
            run(&self.device, |encoder| self.scene.prepare(encoder, &[]))?;
        }
        Ok(())
    }

    /// Runs a frame as a host would. Returns the time from the update until the device is idle.
    pub fn time_frame(&mut self) -> Result<Duration, Error> {
        let start = Instant::now();
        self.update()?;
        run(&self.device.clone(), |encoder| {
            self.scene.prepare(encoder, std::slice::from_ref(&self.view))?;
            self.paint(encoder)
        })?;
        Ok(start.elapsed())
    }

    fn update(&mut self) -> Result<(), Error> {
        let finish = async |bench: &mut Self| run(&bench.device, |it| bench.scene.prepare(it, &[]));
        block_on(update_in_full(
            self,
            self.scene.world.step_seconds(),
            |bench| &mut bench.scene,
            finish,
        ))
    }

    /// Times a frame's stages: with timestamp queries on a real GPU, and otherwise by the clock.
    pub(super) fn time_stages(&mut self) -> Result<StageTimes, Error> {
        let mut views = self.scene.check_views(std::slice::from_ref(&self.view))?;
        let simulate = self.time_stage(0, |bench, encoder| {
            bench.update()?;
            bench.scene.begin_frame(encoder, &views);
            Ok(())
        })?;
        let cull = self.time_stage(1, |bench, encoder| {
            bench.scene.list_views(0, &mut views);
            bench.scene.record_culling(encoder, 0, &views[0])
        })?;
        let sort = self.time_stage(2, |bench, encoder| {
            bench.scene.record_sorting(encoder, 0);
            Ok(())
        })?;
        let draw = self.time_stage(3, |bench, encoder| bench.paint(encoder))?;

        let stages = [simulate, cull, sort, draw];
        let mut times = stages.map(|(_, wall)| wall);
        if let Some(on_device) = self.read_timestamps()? {
            times = std::array::from_fn(|stage| stages[stage].0 + on_device[stage]);
        }
        let [simulate, cull, mut sort, mut draw] = times;
        *if self.scene.backend.views[0].splats { &mut draw } else { &mut sort } += cull;
        Ok(StageTimes { host: stages[0].0, simulate, sort, draw })
    }

    /// The picture of the last frame.
    pub fn picture(&self) -> Result<Image, Error> {
        block_on(self.canvas.read(&self.device))
    }

    /// Returns the host's time for recording the stage, and the time until it was done.
    fn time_stage(
        &mut self,
        stage: u32,
        record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> Result<(), Error>,
    ) -> Result<(Duration, Duration), Error> {
        let start = Instant::now();
        let recording = run(&self.device.clone(), |encoder| {
            self.write_timestamp(encoder, 2 * stage);
            let start = Instant::now();
            record(self, encoder)?;
            let recording = start.elapsed();
            self.write_timestamp(encoder, 2 * stage + 1);
            self.scene.backend.context.flush_uploads(encoder);
            Ok(recording)
        })?;
        Ok((recording, start.elapsed()))
    }

    /// Writes a timestamp from an empty pass, since one outside a pass needs a further feature.
    fn write_timestamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let Some((query_set, _)) = &self.timestamps else { return };
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    }

    fn read_timestamps(&self) -> Result<Option<[Duration; STAGES]>, Error> {
        let Some((query_set, buffer)) = &self.timestamps else { return Ok(None) };
        run(&self.device, |encoder| {
            encoder.resolve_query_set(query_set, 0..2 * STAGES as u32, buffer, 0);
            Ok(())
        })?;
        let stamps: Vec<[u64; 2]> = block_on(read_start_of(&self.device, buffer, STAGES))?;
        // Some drivers write nothing for an empty pass.
        if stamps.iter().any(|[begin, end]| end <= begin) {
            return Ok(None);
        }
        let period = f64::from(self.device.queue().get_timestamp_period());
        let nanos = |[begin, end]: [u64; 2]| ((end - begin) as f64 * period) as u64;
        Ok(Some(std::array::from_fn(|stage| Duration::from_nanos(nanos(stamps[stage])))))
    }
}

/// A query for each end of each stage and a buffer for the results, if the device has timestamps.
fn create_timestamps(device: &wgpu::Device) -> Option<(wgpu::QuerySet, wgpu::Buffer)> {
    const LABEL: &str = "motes timestamps";
    let (ty, count) = (wgpu::QueryType::Timestamp, 2 * STAGES as u32);
    let queries = wgpu::QuerySetDescriptor { label: Some(LABEL), ty, count };
    let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
    device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
        let results = buffer_with(device, LABEL, usage, &[0; size_of::<[[u64; 2]; STAGES]>()]);
        (device.create_query_set(&queries), results)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Effect;

    #[test]
    fn timestamps_are_read_where_the_device_has_them() {
        let device = crate::testing::device();
        let view = View::look_at([0.0, 2.0, 8.0], [0.0; 3], 45.0, [64, 64]);
        let mut bench = Bench::new(&device, &Options::default(), view).unwrap();
        bench.timestamps = create_timestamps(&device);
        let effect = bench.scene().load(&Effect::preset("sparks").unwrap()).unwrap();
        bench.scene().spawn(effect, [0.0; 3]).unwrap();
        let times = bench.time_stages().unwrap();
        assert!(times.simulate > times.host);
        let has_them = device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        assert_eq!(bench.read_timestamps().unwrap().is_some(), has_them);
    }
}
