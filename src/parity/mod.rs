//! Running a scene on the GPU and on the CPU reference at once, and finding where they differ.
//!
//! ```
//! use motes::parity::Parity;
//! use motes::{Effect, Options, View, headless};
//!
//! let device = headless::Device::open()?;
//! let mut parity = Parity::new(&device, &Options::default())?;
//! let sparks = parity.scene().load(&Effect::preset("sparks").unwrap())?;
//! parity.scene().spawn(sparks, [0.0; 3])?;
//! parity.play(0.5, 60.0, |_| {})?;
//! parity.compare_view(&View::look_at([0.0, 2.0, 8.0], [0.0, 2.0, 0.0], 45.0, [320, 180]))?;
//! assert!(parity.report().passed(), "{}", parity.report());
//! # Ok::<(), motes::Error>(())
//! ```

mod order;
mod picture;
mod probe;
mod report;
mod specimen;
mod state;
mod statistics;
#[cfg(test)]
mod tests;

pub use picture::Comparison;
pub use probe::Probe;
pub use report::{Check, Mismatch, Report, Tolerance};

use std::cell::OnceCell;

use self::report::Values;
use self::statistics::Strays;
use crate::effect::Color;
use crate::headless::offscreen::Offscreen;
use crate::headless::{self, Particle, blocking};
use crate::reference::draw::drawing::{Drawing, Part};
use crate::reference::draw::leeway::Latitude;
use crate::reference::view::roulette::Blending;
use crate::scene::DrawList;
use crate::scene::plan::Work;
use crate::shared::*;
use crate::{Backdrop, Cpu, Error, Options, Rasterizer, Scene, Side, View};

/// One scene whose every step is done by both back ends.
///
/// A disagreement is not an [`Error`]. It goes into the [`report`](Self::report).
#[derive(Debug)]
pub struct Parity {
    gpu: Offscreen,
    /// The reference, which has run on its own from the start.
    reference: Cpu,
    /// The GPU's state at the last comparison.
    last_read: Cpu,
    /// That state with the reference's steps since, once the two have differed in any bit.
    single_step: Option<Cpu>,
    strays: Strays,
    tolerance: Tolerance,
    report: Report,
}

impl Parity {
    blocking! {
        /// Makes an empty scene, with the [`Tolerance`] that suits the device.
        pub fn new(device: &headless::DeviceWithQueue, options: &Options) -> Result<Self, Error> = new_async;
    }

    /// `new` without blocking.
    pub async fn new_async(
        device: &headless::DeviceWithQueue,
        options: &Options,
    ) -> Result<Self, Error> {
        Self::around(Offscreen::new(device, options)?).await
    }

    pub(crate) async fn around(gpu: Offscreen) -> Result<Self, Error> {
        let tolerance = Tolerance::suited_to(&gpu, &Probe::of_arithmetic(&gpu.device()).await?);
        let (reference, last_read, single_step, strays) = Default::default();
        Ok(Self {
            gpu,
            reference,
            last_read,
            single_step,
            strays,
            tolerance,
            report: Report::new(),
        })
    }

    /// The scene, to be given commands and updates.
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.gpu.scene
    }

    /// The bounds that comparisons are held to from now on.
    pub fn tolerance(&mut self) -> &mut Tolerance {
        &mut self.tolerance
    }

    /// What the comparisons so far have found.
    pub fn report(&self) -> &Report {
        &self.report
    }

    blocking! {
        /// Lets `seconds` pass in frames of `1 / fps`, and compares the states after each.
        ///
        /// It ends early at the first mismatch. `progress` is told the share that is done.
        pub fn play(&mut self, seconds: f64, fps: f64, progress: impl FnMut(f64)) -> Result<(), Error> = play_async;
    }

    /// `play` without blocking.
    pub async fn play_async(
        &mut self,
        seconds: f64,
        fps: f64,
        mut progress: impl FnMut(f64),
    ) -> Result<(), Error> {
        self.compare_states_async().await?;
        let max_frame_time = self.gpu.scene.world.max_frame_time();
        for (frame, done) in headless::frames(seconds, fps, max_frame_time)? {
            if !self.report.passed() {
                break;
            }
            headless::update_in_full(self, frame, Self::scene, Self::run_planned).await?;
            self.compare_states_async().await?;
            progress(done);
        }
        Ok(())
    }

    blocking! {
        /// Runs the planned work on both back ends, and compares every particle twice: with the
        /// reference's same steps from the GPU's previous state, and with the reference's own long run.
        pub fn compare_states(&mut self) -> Result<(), Error> = compare_states_async;
    }

    /// `compare_states` without blocking.
    pub async fn compare_states_async(&mut self) -> Result<(), Error> {
        self.run_planned().await?;
        let single_step = self.single_step.take();
        self.last_read = self.gpu.read_state().await?;

        let list = self.gpu.scene.world.list_all();
        let shown = self.gpu.inspect(&list).await?;
        let (world, stored) = (&self.gpu.scene.world, self.last_read.stage(&list));
        let (owners, tolerance) = (&world.owners(&list), &self.tolerance);
        let checker = state::Checker { world, stored, shown: &shown, owners, tolerance };
        if self.report.bit_exact || single_step.is_some() {
            let expected = single_step.as_ref().unwrap_or(&self.reference);
            checker.compare_step(&expected.stage(&list), &mut self.strays, &mut self.report);
        }
        if !self.report.bit_exact {
            checker.compare_run(&self.reference.stage(&list), &mut self.report);
            self.single_step = Some(self.last_read.clone());
        }
        Ok(())
    }

    async fn run_planned(&mut self) -> Result<(), Error> {
        let world = &mut self.gpu.scene.world;
        world.wake_where(|_| true);
        // While the two agree to the bit, the long run is the single step too. After a restore
        // there is no previous state to step from.
        if world.plan.work().iter().any(|work| matches!(work, Work::Restore(_))) {
            self.single_step = None;
        }
        for twin in [&mut self.reference].into_iter().chain(&mut self.single_step) {
            twin.run(world.plan.work(), false);
        }
        self.gpu.finish().await
    }

    blocking! {
        /// The GPU's particles that are alive, in order of id.
        pub fn particles(&mut self) -> Result<Vec<Particle>, Error> = particles_async;
    }

    /// `particles` without blocking.
    pub async fn particles_async(&mut self) -> Result<Vec<Particle>, Error> {
        self.compare_states_async().await?;
        self.gpu.particles().await
    }

    blocking! {
        /// Compares a view's sprites, their order and its picture over black, all from the GPU's state.
        ///
        /// Unless the view asks for quads, the compute rasteriser's picture is compared too. Returns
        /// the comparison that came out worst, with the reference's picture as the one expected.
        pub fn compare_view(&mut self, view: &View) -> Result<Comparison, Error> = compare_view_async;
    }

    /// `compare_view` without blocking.
    pub async fn compare_view_async(&mut self, view: &View) -> Result<Comparison, Error> {
        let backdrop = headless::plain_backdrop(&self.gpu.scene, view, Color::BLACK)?;
        self.compare_view_with(view, &backdrop, backdrop.depth.is_none()).await
    }

    blocking! {
        /// Like [`compare_view`](Self::compare_view), but over a backdrop that is given as pixels.
        ///
        /// Pixels where rounding can decide the colour aren't compared: those at the edge of a mesh's
        /// triangle or of a ribbon's segment, or where one folds or two surfaces cross. If the rasteriser moves corners
        /// to a grid, each pixel may also differ by as much as that can change it.
        pub fn compare_view_over(&mut self, view: &View, backdrop: &Backdrop) -> Result<Comparison, Error> = compare_view_over_async;
    }

    /// `compare_view_over` without blocking.
    pub async fn compare_view_over_async(
        &mut self,
        view: &View,
        backdrop: &Backdrop,
    ) -> Result<Comparison, Error> {
        backdrop.check(view)?;
        self.compare_view_with(view, backdrop, false).await
    }

    async fn compare_view_with(
        &mut self,
        view: &View,
        backdrop: &Backdrop,
        is_plain_black: bool,
    ) -> Result<Comparison, Error> {
        self.compare_states_async().await?;
        let mut camera = self.gpu.scene.check_views(std::slice::from_ref(view))?.remove(0).camera;
        let environment =
            Environment::on_cpu(&view.lighting, camera.from_host, backdrop.shadow_map.is_some())?;
        let mut list = DrawList::default();
        self.gpu.scene.world.list_for(&mut camera, &mut list);
        if list.left_out > 0 {
            let (step, counts): (_, Values) =
                (self.gpu.scene.world.latest_step(), [&0, &list.left_out]);
            self.report.note(|| Mismatch::new(Check::Sprites, step, "particles left out", counts));
        }
        // After a mismatch, the pictures are there to show what it looks like.
        let state = if self.report.passed() { &self.last_read } else { &self.reference };
        let (stage, is_coarse) = (state.stage(&list), self.gpu.has_half_floats());
        let drawing_with = |has_splats| {
            Drawing::new(&stage, &camera.uniforms, &environment, Blending { is_coarse, has_splats })
        };
        let draw = |drawing: &Drawing, latitude| {
            let mut expected = backdrop.clone();
            let leeway = drawing.draw(Part::Side(Side::Both), &mut expected, latitude);
            (expected.color, leeway)
        };
        let drawing = drawing_with(false);
        let (strict, lenient) = (draw(&drawing, None), OnceCell::new());
        let bound = self.tolerance.image;

        let render = async |gpu: &mut Offscreen, rasterizer| {
            let view = View { rasterizer, ..view.clone() };
            let actual = match is_plain_black {
                true => gpu.render(&view, Color::BLACK).await?,
                false => gpu.render_over(&view, backdrop).await?,
            };
            // Splats need no roulette, so where there is one they have a picture of their own.
            let own = (is_coarse && gpu.scene.backend.views[0].splats).then(|| drawing_with(true));
            let compare = |(expected, leeway)| {
                Comparison::on_target(expected, actual.clone(), leeway, is_coarse)
            };
            let comparison =
                compare(own.as_ref().map_or_else(|| strict.clone(), |own| draw(own, None)))?;
            // Finding the leeway takes five times as long. A golden image needs some room for rounding.
            if comparison.worst_region <= bound / 4.0 {
                return Ok(comparison);
            }
            let subpixel_bits = probe::subpixel_bits(&gpu.device(), view.size).await?;
            let (latitude, flags) = (Some(Latitude { subpixel_bits }), list.flags());
            if Latitude::shift(latitude, flags.intersects(MaterialFlags::CUSTOM_FRAGMENT)) == 0.0 {
                return Ok(comparison);
            }
            compare(match &own {
                Some(own) => draw(own, latitude),
                None => lenient.get_or_init(|| draw(&drawing, latitude)).clone(),
            })
        };
        let mut worst = render(&mut self.gpu, Rasterizer::Quads).await?;
        let drawn = order::Drawn::read(&self.gpu, &camera.uniforms, &list).await?;
        let (world, tolerance) = (&self.gpu.scene.world, &self.tolerance);
        let checker = order::Checker { world, stage: &stage, tolerance };
        checker.compare(&drawing.culled, &drawn, &mut self.report);
        if view.rasterizer != Rasterizer::Quads && list.additive > 0 {
            let other = render(&mut self.gpu, Rasterizer::Compute).await?;
            worst = if other.worst_region > worst.worst_region { other } else { worst };
        }
        // What the pixels have to report comes with the next frame.
        self.gpu.finish().await?;
        self.report.image_error = self.report.image_error.max(worst.worst_region);
        if worst.worst_region > self.tolerance.image {
            let step = self.gpu.scene.world.latest_step();
            self.report.note(|| worst.mismatch(step, self.tolerance.image));
        }
        Ok(worst)
    }
}
