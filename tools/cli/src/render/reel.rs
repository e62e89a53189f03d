//! An effect's frames, one at a time, through a camera that holds still.

use glam::Vec4;
use motes::headless::{Headless, Particle};
use motes::{Effect, Error, Image, Snapshot, View};
use motes_preview::Camera;

use super::span::Span;
use crate::playback::Playback;
use crate::source::Loaded;
use crate::{Result, progress};

pub struct Reel<'a> {
    pub effect: &'a Effect,
    pub span: Span,
    pub camera: Camera,
    view: View,
    run: Run,
}

/// The simulation, which can go through the span more than once.
struct Run {
    headless: Headless,
    loaded: Loaded,
    at_start: Snapshot,
    span: Span,
    fps: f64,
}

impl<'a> Reel<'a> {
    pub fn new(playback: &Playback, effect: &'a Effect, span: Span) -> Result<Self> {
        let (mut headless, loaded) = playback.play_to(span.start, effect)?;
        let at_start = headless.scene().snapshot();
        let mut run = Run { headless, loaded, at_start, span, fps: playback.fps };
        let camera = playback.camera.place(effect, || run.particles_to_frame())?;
        Ok(Self { effect, span, camera, view: playback.camera.view_from(camera, effect), run })
    }

    pub fn size(&self) -> [u32; 2] {
        self.view.size
    }

    /// Renders the moments of these rising numbers.
    pub fn look_at(
        &mut self,
        moments: &[u32],
        purpose: &str,
        mut take: impl FnMut(u32, Image) -> Result,
    ) -> Result {
        self.run.visit(moments, purpose, |moment, headless| {
            take(moment, motes_preview::picture(headless, &self.view, self.effect)?)
        })
    }

    /// Renders all frames.
    pub fn play(&mut self, mut take: impl FnMut(u32, Image) -> Result) -> Result {
        let (Span { frames, overlap, .. }, mut held) = (self.span, Vec::new());
        self.look_at(&Vec::from_iter(0..self.span.moments()), "rendering", |moment, mut image| {
            if moment < overlap {
                held.push(image);
                return Ok(());
            }
            if let Some(faded) = moment.checked_sub(frames) {
                let share = (faded + 1) as f32 / (overlap + 1) as f32;
                for (own, held) in image.pixels_mut().iter_mut().zip(held[faded as usize].pixels())
                {
                    *own = Vec4::from(*own).lerp((*held).into(), share).into();
                }
            }
            take(moment - overlap, image)
        })?;
        self.run.loaded.warn(self.run.headless.scene())
    }
}

impl Run {
    fn visit<E: From<Error>>(
        &mut self,
        moments: &[u32],
        purpose: &str,
        mut each: impl FnMut(u32, &mut Headless) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        /// The scene rounds each stretch of time to its ticks, and the errors mustn't add up.
        const TICKS_A_SECOND: f64 = 720_000.0;
        let Span { start, rate, .. } = self.span;
        let tick_of = |moment: u32| ((start + f64::from(moment) / rate) * TICKS_A_SECOND).round();
        self.headless.scene().restore(&self.at_start)?;
        let (mut shown, mut bar) = (0, progress::bar(purpose));
        for (done, &moment) in (1..).zip(moments) {
            let seconds = (tick_of(moment) - tick_of(shown)) / TICKS_A_SECOND;
            self.headless.play(seconds, self.fps, |_| {})?;
            each(moment, &mut self.headless)?;
            shown = moment;
            bar(f64::from(done) / moments.len() as f64);
        }
        Ok(())
    }

    /// Some of the particles of some of the moments.
    fn particles_to_frame(&mut self) -> std::result::Result<Vec<Particle>, Error> {
        const MOMENTS: u32 = 24;
        const PARTICLES_A_MOMENT: usize = 10_000;
        let mut all = Vec::new();
        self.visit::<Error>(&self.span.sample(MOMENTS), "framing", |_, headless| {
            let particles = headless.particles()?;
            let step = particles.len().div_ceil(PARTICLES_A_MOMENT).max(1);
            // Every emitter is sampled, since its only particle may be a large mesh.
            let emitters = particles.chunk_by(|a, b| a.id.emitter == b.id.emitter);
            all.extend(emitters.flat_map(|own| own.iter().step_by(step)).cloned());
            Ok(())
        })?;
        Ok(all)
    }
}
