//! `motes bench`.

mod surroundings;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use motes::headless::{self, Headless, Medians, Particle};
use motes::{Effect, InstanceId, Scene, Spawn};
use motes_preview::{time_of_full_flow, write_whole};
use serde::Serialize;

use self::surroundings::Surroundings;
use crate::camera::Camera;
use crate::inputs::Inputs;
use crate::{Result, output, progress, source};

#[derive(Args)]
pub struct Bench {
    /// An effect file, or a preset's name
    effect: PathBuf,
    #[command(flatten)]
    source: source::Source,
    /// How many frames each median is taken over
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Play this many instances, on a grid 40 wide
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    instances: Option<u32>,
    /// Move every instance in every frame
    #[arg(long)]
    moving: bool,
    /// Write the last frame to this PNG file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    camera: Camera,
    #[command(flatten)]
    surroundings: Surroundings,
}

#[derive(Serialize)]
struct Figures {
    adapter: String,
    driver: String,
    alive: u32,
    host_ms: f64,
    simulate_ms: f64,
    sort_ms: f64,
    draw_ms: f64,
    frame_ms: f64,
    gpu_bytes: u64,
}

/// A whole number of steps, so that every frame has one.
fn time_to_fill(effect: &Effect) -> f64 {
    (time_of_full_flow(effect) * 60.0).ceil() / 60.0
}

impl Bench {
    pub fn run(self) -> Result {
        let mut inputs = Inputs::default();
        let effect = self.source.open(&self.effect, &mut inputs)?;
        if let Some(path) = &self.picture {
            inputs.check_output(path, "the picture")?;
            output::check_writable(path)?;
        }
        let (device, options) = (headless::Device::open()?, self.source.options());
        let mut view = self.camera.view(&effect, || self.particles_to_frame(&device, &effect))?;
        self.surroundings.light(&mut view, effect.preview.sun);
        let mut bench = headless::Bench::new(&device, &options, view)?;
        self.surroundings.set_up(&mut bench)?;
        let mut loaded = source::Loaded::new(bench.scene(), &effect)?;
        self.camera.set_in(bench.scene(), &effect)?;
        let instances = self.spawn(bench.scene(), loaded.id, 0.0)?;
        bench.play(time_to_fill(&effect))?;

        let commands = |scene: &mut Scene, frame| self.move_instances(scene, &instances, frame);
        let Medians { stages, frame, .. } =
            bench.medians(self.frames, commands, progress::bar("timing"))?;

        let gpu_bytes = bench.scene().gpu_bytes();
        bench.scene().request_census();
        bench.time_frame()?;
        let population = bench.scene().census().ok_or("the census did not arrive")?.total();
        loaded.warn(bench.scene())?;
        if let Some(path) = &self.picture {
            write_whole(path, &bench.picture()?.to_png())?;
        }

        let info = device.adapter_info();
        let figures = Figures {
            driver: format!("{}, {}", info.driver_info, info.backend),
            adapter: info.name,
            alive: population.alive,
            host_ms: milliseconds(stages.host),
            simulate_ms: milliseconds(stages.simulate),
            sort_ms: milliseconds(stages.sort),
            draw_ms: milliseconds(stages.draw),
            frame_ms: milliseconds(frame),
            gpu_bytes,
        };
        let text = if self.json { serde_json::to_string(&figures)? } else { figures.to_string() };
        Ok(output::print(&text)?)
    }

    fn place_of(&self, index: u32) -> [f32; 3] {
        match self.instances {
            Some(_) => [-19.5 + (index % 40) as f32, -10.8 + 0.9 * (index / 40) as f32, 0.0],
            None => [0.0; 3],
        }
    }

    fn spawn(
        &self,
        scene: &mut Scene,
        id: motes::EffectId,
        prewarm: f64,
    ) -> std::result::Result<Vec<InstanceId>, motes::Error> {
        let spawn = |index| {
            let mut how = Spawn::from(self.place_of(index));
            how.prewarm = prewarm;
            scene.spawn(id, how)
        };
        (0..self.instances.unwrap_or(1)).map(spawn).collect()
    }

    fn particles_to_frame(
        &self,
        device: &headless::Device,
        effect: &Effect,
    ) -> std::result::Result<Vec<Particle>, motes::Error> {
        let mut headless = Headless::on_gpu(device, &self.source.options())?;
        let id = headless.scene().load(effect)?;
        motes_preview::set_up(headless.scene(), &effect.preview)?;
        self.spawn(headless.scene(), id, time_to_fill(effect))?;
        headless.particles()
    }

    /// Takes each round a small circle.
    fn move_instances(
        &self,
        scene: &mut Scene,
        instances: &[InstanceId],
        frame: u32,
    ) -> std::result::Result<(), motes::Error> {
        if !self.moving {
            return Ok(());
        }
        let (sin, cos) = (frame as f32 * 0.05).sin_cos();
        for (&instance, index) in instances.iter().zip(0..) {
            let [x, y, z] = self.place_of(index);
            let turned = [
                [cos, 0.0, -sin, 0.0],
                [0.0, 1.0, 0.0, 0.0],
                [sin, 0.0, cos, 0.0],
                [x + 0.2 * sin, y, z + 0.2 * (1.0 - cos), 1.0],
            ];
            scene.move_to(instance, turned)?;
        }
        Ok(())
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

impl std::fmt::Display for Figures {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "adapter   {}, {}", self.adapter, self.driver)?;
        writeln!(f, "alive     {:>9}", self.alive)?;
        writeln!(
            f,
            "simulate  {:>9.3} ms, of which {:.3} on the host",
            self.simulate_ms, self.host_ms
        )?;
        writeln!(f, "sort      {:>9.3} ms", self.sort_ms)?;
        writeln!(f, "draw      {:>9.3} ms", self.draw_ms)?;
        writeln!(f, "frame     {:>9.3} ms", self.frame_ms)?;
        write!(f, "memory    {:>9.1} MB", self.gpu_bytes as f64 / 1e6)
    }
}
