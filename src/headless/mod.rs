//! Scenes without a window, for tools and tests. Unlike the rest of motes, this waits for the GPU.
//!
//! ```
//! use motes::headless::Headless;
//! use motes::{Effect, Options};
//!
//! let mut headless = Headless::on_cpu(&Options::default())?;
//! let effect = headless.scene().load(&Effect::from_json(r#"{ "emitters": [{}] }"#)?)?;
//! headless.scene().spawn(effect, [0.0; 3])?;
//! headless.play(0.45, 60.0, |_| {})?;
//! assert_eq!(headless.particles()?.len(), 5);
//! # Ok::<(), motes::Error>(())
//! ```

mod bench;
mod canvas;
mod device;
mod framing;
mod medians;
pub(crate) mod offscreen;
mod particle;

pub use bench::{Bench, StageTimes};
pub use device::Device;
pub use framing::frame;
pub use medians::Medians;
pub use particle::Particle;

use self::offscreen::Offscreen;
use crate::effect::Color;
use crate::error::{Error, check_range};
use crate::program::{to_seconds, to_ticks};
use crate::reference::inspect::inspect;
use crate::{Cpu, Image, Options, Scene, Side, View};

/// Playing takes time in proportion, so it has a lower limit than seeking.
const MOST_SECONDS: f64 = 86_400.0;

/// A scene on either back end, whose particles and pictures can be had at any time.
#[derive(Debug)]
pub struct Headless(Runner);

#[derive(Debug)]
enum Runner {
    Gpu(Box<Offscreen>),
    Cpu(Box<Scene<Cpu>>),
}

impl Headless {
    /// On a device, such as one from [`Device::open`]. Pictures are drawn to a float target.
    pub fn on_gpu(device: &wgpu::Device, options: &Options) -> Result<Self, Error> {
        Ok(Self(Runner::Gpu(Box::new(Offscreen::new(device, options)?))))
    }

    /// On the CPU reference.
    pub fn on_cpu(options: &Options) -> Result<Self, Error> {
        Ok(Self(Runner::Cpu(Box::new(Scene::on_cpu(options)?))))
    }

    /// The scene, to be given commands.
    pub fn scene(&mut self) -> &mut Scene {
        match &mut self.0 {
            Runner::Gpu(offscreen) => &mut offscreen.scene,
            Runner::Cpu(scene) => &mut **scene,
        }
    }

    /// Lets exactly `seconds` pass, in frames of `1 / fps`. `progress` is told the share that is done.
    pub fn play(
        &mut self,
        seconds: f64,
        fps: f64,
        mut progress: impl FnMut(f64),
    ) -> Result<(), Error> {
        /// Waiting for the GPU after every small frame would take longer than the frames.
        const BYTES_PER_SUBMISSION: usize = 256 << 10;
        let longest = self.scene().world.max_frame_time();
        for (frame, done) in frames(seconds, fps, longest)? {
            self.scene().update(frame)?;
            if self.scene().world.plan.bytes() > BYTES_PER_SUBMISSION {
                self.finish()?;
            }
            progress(done);
        }
        self.finish()
    }

    /// Does all the work that is planned, and waits for it. A requested census has then arrived.
    pub fn finish(&mut self) -> Result<(), Error> {
        match &mut self.0 {
            Runner::Gpu(offscreen) => offscreen.finish(),
            Runner::Cpu(scene) => {
                scene.settle();
                Ok(())
            }
        }
    }

    /// The particles that are alive, in order of id.
    pub fn particles(&mut self) -> Result<Vec<Particle>, Error> {
        self.finish()?;
        Ok(match &mut self.0 {
            Runner::Gpu(offscreen) => offscreen.particles()?,
            Runner::Cpu(scene) => {
                let list = scene.world.list_all();
                let stage = scene.backend.stage(&list);
                particle::list(&stage, &scene.world, |slot| inspect(&stage, slot))
            }
        })
    }

    /// The picture of a view over a plain background.
    pub fn render(&mut self, view: &View, background: Color) -> Result<Image, Error> {
        let mut image = Image::new(view.size, background)?;
        match &mut self.0 {
            Runner::Gpu(offscreen) => image = offscreen.render(view, background)?,
            Runner::Cpu(scene) => scene.rasterize(view, Side::Both, &mut image, None)?,
        }
        Ok(image)
    }
}

/// Frame times that add up to `seconds` to the tick, each with the share of the whole that it ends.
pub(crate) fn frames(
    seconds: f64,
    fps: f64,
    longest: f64,
) -> Result<impl Iterator<Item = (f64, f64)>, Error> {
    check_range("time", [seconds], 0.0..=MOST_SECONDS)?;
    check_range("frame rate", [fps], 1e-3..=1e4)?;
    // A frame that the scene would cut short is fed in parts, with a tick to spare for rounding.
    let parts = (1.0 / fps / (longest - to_seconds(1))).ceil();
    let total = to_ticks(seconds);
    let end_of = move |frame: u64| to_ticks(frame as f64 / (fps * parts)).min(total);
    let frames = (0..).take_while(move |&frame| end_of(frame) < total);
    Ok(frames.map(move |frame| {
        (to_seconds(end_of(frame + 1) - end_of(frame)), end_of(frame + 1) as f64 / total as f64)
    }))
}
