//! Scenes without a window, for tools and tests. Unlike the rest of motes, this waits for the GPU.
//! Each call that does has a twin whose name ends in `_async`, and in a browser there is only that.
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

/// The form of an async method that waits. A browser's thread can't, so there it is left out.
macro_rules! blocking {
    ($(#[$doc:meta])* pub fn $name:ident(&mut self $(, $argument:ident: $type:ty)*) -> $result:ty = $twin:ident;) => {
        $(#[$doc])*
        #[cfg(not(web))]
        pub fn $name(&mut self $(, $argument: $type)*) -> $result {
            pollster::block_on(self.$twin($($argument),*))
        }
    };
    ($(#[$doc:meta])* pub fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $twin:ident;) => {
        $(#[$doc])*
        #[cfg(not(web))]
        pub fn $name($($argument: $type),*) -> $result {
            pollster::block_on(Self::$twin($($argument),*))
        }
    };
}
pub(crate) use blocking;

#[cfg(not(web))]
mod bench;
mod canvas;
mod device;
mod framing;
#[cfg(not(web))]
mod medians;
pub(crate) mod offscreen;
mod particle;
mod staging;
mod stand_in;

#[cfg(not(web))]
pub use bench::{Bench, StageTimes};
pub use device::{Device, DeviceWithQueue};
pub use framing::frame;
#[cfg(not(web))]
pub use medians::Medians;
pub use particle::Particle;

use self::offscreen::Offscreen;
use crate::compile::{to_seconds, to_ticks};
use crate::effect::Color;
use crate::error::{Error, check_range};
use crate::reference::readback::inspect::inspect;
use crate::shared::*;
use crate::{Backdrop, Cpu, Image, Options, ParticleLight, Scene, Side, View};

/// Playing takes time in proportion, so it has a lower limit than seeking.
const MAX_SECONDS: f64 = 86_400.0;

/// A scene on either back end, whose particles and pictures can be had at any time.
#[derive(Debug)]
pub struct Headless(Runner);

#[derive(Debug)]
enum Runner {
    Gpu(Box<Offscreen>),
    Cpu(Box<Scene<Cpu>>),
}

impl Headless {
    /// Runs on a device, such as one from [`Device::open`]. Pictures are drawn to a float target.
    pub fn on_gpu(device: &DeviceWithQueue, options: &Options) -> Result<Self, Error> {
        Ok(Self(Runner::Gpu(Box::new(Offscreen::new(device, options)?))))
    }

    /// Runs on the CPU reference.
    pub fn on_cpu(options: &Options) -> Result<Self, Error> {
        Ok(Self(Runner::Cpu(Box::new(Scene::on_cpu(options)?))))
    }

    /// The scene, to be given commands.
    pub fn scene(&mut self) -> &mut Scene {
        match &mut self.0 {
            Runner::Gpu(gpu) => &mut gpu.scene,
            Runner::Cpu(scene) => &mut **scene,
        }
    }

    blocking! {
        /// Lets exactly `seconds` pass, in frames of `1 / fps`. `progress` is told the share done.
        pub fn play(&mut self, seconds: f64, fps: f64, progress: impl FnMut(f64)) -> Result<(), Error> = play_async;
    }

    /// `play` without blocking.
    pub async fn play_async(
        &mut self,
        seconds: f64,
        fps: f64,
        mut progress: impl FnMut(f64),
    ) -> Result<(), Error> {
        /// Waiting for the GPU after every small frame would take longer than the frames.
        const BYTES_PER_SUBMISSION: usize = 256 << 10;
        let longest = self.scene().world.max_frame_time();
        for (frame, done) in frames(seconds, fps, longest)? {
            update_in_full(self, frame, Self::scene, Self::finish_async).await?;
            let plan = &self.scene().world.plan;
            if plan.bytes() > BYTES_PER_SUBMISSION || plan.awaits_readings() {
                self.finish_async().await?;
            }
            progress(done);
        }
        self.finish_async().await
    }

    blocking! {
        /// Does all the work that is planned, and waits for it. A requested census has then arrived.
        pub fn finish(&mut self) -> Result<(), Error> = finish_async;
    }

    /// `finish` without blocking.
    pub async fn finish_async(&mut self) -> Result<(), Error> {
        match &mut self.0 {
            Runner::Gpu(gpu) => gpu.finish().await?,
            Runner::Cpu(scene) => scene.run_owed_steps(),
        }
        Ok(())
    }

    blocking! {
        /// The particles that are alive, in order of id.
        pub fn particles(&mut self) -> Result<Vec<Particle>, Error> = particles_async;
    }

    /// `particles` without blocking.
    pub async fn particles_async(&mut self) -> Result<Vec<Particle>, Error> {
        self.scene().world.wake_where(|_| true);
        self.finish_async().await?;
        Ok(match &mut self.0 {
            Runner::Gpu(gpu) => gpu.particles().await?,
            Runner::Cpu(scene) => {
                let list = scene.world.list_particles();
                let stage = scene.backend.stage(&list);
                particle::list(&stage, &scene.world, |slot| inspect(&stage, slot))
            }
        })
    }

    blocking! {
        /// The picture of a view over a plain background.
        pub fn render(&mut self, view: &View, background: Color) -> Result<Image, Error> = render_async;
    }

    /// `render` without blocking.
    pub async fn render_async(&mut self, view: &View, background: Color) -> Result<Image, Error> {
        let backdrop = plain_backdrop(self.scene(), view, background)?;
        match &mut self.0 {
            Runner::Gpu(gpu) if backdrop.depth.is_none() => {
                let image = gpu.render(view, background).await?;
                gpu.finish().await.map(|()| image)
            }
            _ => self.render_over_async(view, &backdrop).await,
        }
    }

    blocking! {
        /// The picture of a view in a scene that is given as pixels. They take the place of the view's
        /// own textures.
        pub fn render_over(&mut self, view: &View, backdrop: &Backdrop) -> Result<Image, Error> = render_over_async;
    }

    /// `render_over` without blocking.
    pub async fn render_over_async(
        &mut self,
        view: &View,
        backdrop: &Backdrop,
    ) -> Result<Image, Error> {
        match &mut self.0 {
            // What the pixels have to report comes with the next frame.
            Runner::Gpu(gpu) => {
                let image = gpu.render_over(view, backdrop).await?;
                gpu.finish().await.map(|()| image)
            }
            Runner::Cpu(scene) => {
                let mut picture = backdrop.clone();
                scene.rasterize(view, Side::Both, &mut picture).map(|()| picture.color)
            }
        }
    }

    blocking! {
        /// Draws the particles that cast shadows into a depth buffer of the view's size, row by row.
        pub fn cast_shadows(&mut self, view: &View, map: &mut [f32]) -> Result<(), Error> = cast_shadows_async;
    }

    /// `cast_shadows` without blocking.
    pub async fn cast_shadows_async(&mut self, view: &View, map: &mut [f32]) -> Result<(), Error> {
        match &mut self.0 {
            Runner::Gpu(gpu) => gpu.cast_shadows(view, map).await,
            Runner::Cpu(scene) => scene.cast_shadows(view, map),
        }
    }

    blocking! {
        /// What [`View::lights`] would be filled with, if it had room for `most`.
        pub fn lights(&mut self, view: &View, most: usize) -> Result<Vec<ParticleLight>, Error> = lights_async;
    }

    /// `lights` without blocking.
    pub async fn lights_async(
        &mut self,
        view: &View,
        most: usize,
    ) -> Result<Vec<ParticleLight>, Error> {
        match &mut self.0 {
            Runner::Gpu(gpu) => gpu.lights(view, most).await,
            Runner::Cpu(scene) => scene.lights(view, most),
        }
    }
}

/// Updates a runner's scene and drops no time. `finish` does the planned work whenever that is too
/// much for one update.
pub(crate) async fn update_in_full<R>(
    runner: &mut R,
    seconds: f64,
    scene: fn(&mut R) -> &mut Scene,
    finish: impl AsyncFn(&mut R) -> Result<(), Error>,
) -> Result<(), Error> {
    scene(runner).world.keeps_backlog = true;
    let mut result = scene(runner).update(seconds);
    while result.is_ok() && scene(runner).world.is_behind() {
        result = finish(runner).await;
    }
    scene(runner).world.keeps_backlog = false;
    result
}

/// A backdrop of one colour. It has depth only if there are meshes or refraction, which need it.
pub(crate) fn plain_backdrop(
    scene: &Scene,
    view: &View,
    background: Color,
) -> Result<Backdrop, Error> {
    let color = Image::new(view.size, background)?;
    let has_depth = scene.world.has_material(MaterialFlags::MESH | MaterialFlags::REFRACTION);
    let depth = has_depth.then(|| vec![view.far_depth(); color.pixels().len()]);
    Ok(Backdrop { depth, ..color.into() })
}

/// Frame times that add up to `seconds` to the tick, each with the share that is done after it.
pub(crate) fn frames(
    seconds: f64,
    fps: f64,
    longest: f64,
) -> Result<impl Iterator<Item = (f64, f64)>, Error> {
    check_range("time", [seconds], 0.0..=MAX_SECONDS)?;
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
