//! Parity and a short benchmark on the visitor's adapter.

use std::time::Duration;

use motes::effect::{Preview, Quality};
use motes::headless::Device;
use motes::parity::{Parity, Probe};
use motes::{Effect, Error, Gpu, Options, Scene, Spawn, View};
use motes_preview::{Camera, Stage};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::values::object;

const PARITY_SIZE: [u32; 2] = [160, 90];
/// The first picture is for bursts that are soon over.
const PARITY_SECONDS: [f64; 2] = [0.11, 0.89];
const BENCH_SIZE: [u32; 2] = [1280, 720];
/// A browser takes a millisecond or so to say that the GPU is done, so frames are timed in runs at least this long.
const LEAST_RUN: Duration = Duration::from_millis(400);

#[wasm_bindgen]
pub struct Checker(Device);

/// The preset, and its own camera.
fn preset(name: &str, quality: Quality, size: [u32; 2]) -> Result<(Effect, View), JsError> {
    let effect = Effect::preset(name)
        .ok_or_else(|| JsError::new("there is no such preset"))?
        .at_quality(quality)?;
    let mut view = Camera::choose(&effect, size, || Ok(Vec::new()))?.view(size);
    view.lighting = effect.preview.lighting();
    Ok((effect, view))
}

fn spawn(scene: &mut Scene, effect: &Effect, view: &View, prewarm: f64) -> Result<(), Error> {
    let (id, mut spawn) = (motes_preview::load(scene, effect, view)?, Spawn::default());
    (spawn.seed, spawn.prewarm) = (Some(0), prewarm);
    scene.spawn(id, spawn).map(drop)
}

#[wasm_bindgen]
impl Checker {
    pub async fn open() -> Result<Checker, JsError> {
        Ok(Self(Device::open_with_default_limits_async().await?))
    }

    pub fn version() -> String {
        env!("CARGO_PKG_VERSION").into()
    }

    /// What the adapter does with arithmetic.
    pub async fn probe(&self) -> Result<String, JsError> {
        Ok(Probe::run_async(&self.0, PARITY_SIZE).await?.to_string())
    }

    /// A preset's first second, at the lowest quality so that the CPU reference is quick.
    #[wasm_bindgen(unchecked_return_type = "{ passed: boolean, report: string }")]
    pub async fn parity(&self, name: &str) -> Result<JsValue, JsError> {
        let (effect, view) = preset(name, Quality::Low, PARITY_SIZE)?;
        let mut parity = Parity::new_async(&self.0, &Options::default()).await?;
        spawn(parity.scene(), &effect, &view, 0.0)?;
        for seconds in PARITY_SECONDS {
            parity.play_async(seconds, 10.0, |_| {}).await?;
            parity.compare_view_async(&view).await?;
        }
        let report = parity.report();
        Ok(object([
            ("passed", (report.passed() && report.bit_exact).into()),
            ("report", report.to_string().into()),
        ]))
    }

    /// A preset's whole frame from so many `seconds` on, with its ground and bloom.
    pub async fn bench(&self, name: &str, seconds: f64) -> Result<String, JsError> {
        let (effect, view) = preset(name, Quality::default(), BENCH_SIZE)?;
        let mut scene = Scene::on_gpu(&self.0, &Stage::targets(), &Options::default())?;
        spawn(&mut scene, &effect, &view, seconds)?;
        let mut frames = Frames {
            device: &self.0,
            scene,
            stage: Stage::new(&self.0),
            view,
            preview: &effect.preview,
        };
        // The first frames compile the shaders and catch up.
        frames.time(2).await?;
        frames.scene.request_census();
        let mut count = 1;
        let time = loop {
            match frames.time(count).await? {
                time if time >= LEAST_RUN => break time,
                _ => count *= 2,
            }
        };
        frames.time(1).await?;
        let alive = frames.scene.census().map_or(0, |it| it.total().alive);
        let ([width, height], milliseconds) =
            (BENCH_SIZE, time.as_secs_f64() * 1e3 / f64::from(count));
        Ok(format!(
            "{milliseconds:.2} ms a frame at {width}x{height}, with {alive} particles; the mean of {count}"
        ))
    }
}

struct Frames<'a> {
    device: &'a Device,
    scene: Scene<Gpu>,
    stage: Stage,
    view: View,
    preview: &'a Preview,
}

impl Frames<'_> {
    /// From the first update until the GPU is idle.
    async fn time(&mut self, count: u32) -> Result<Duration, JsError> {
        let (start, queue) = (Instant::now(), self.device.queue());
        for _ in 0..count {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.scene.update(1.0 / 60.0)?;
            self.stage.prepare(&mut encoder, &mut self.scene, self.view.clone(), self.preview)?;
            self.stage.draw(&mut encoder, &self.scene)?;
            queue.submit([encoder.finish()]);
        }
        let (sender, idle) = futures_channel::oneshot::channel();
        queue.on_submitted_work_done(move || _ = sender.send(()));
        idle.await?;
        Ok(start.elapsed())
    }
}
