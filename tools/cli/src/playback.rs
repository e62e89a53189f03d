//! Playing an effect up to a time, for `render` and `dump`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use motes::headless::{self, Headless};
use motes::{Effect, Error, Spawn};

use crate::camera::Camera;
use crate::inputs::Inputs;
use crate::source::Loaded;
use crate::{Result, arguments, output, progress, source};

#[derive(Args)]
pub struct Playback {
    /// An effect file, or a preset's name
    effect: PathBuf,
    #[command(flatten)]
    source: source::Source,
    /// Seconds since the effect began [default: the effect's preview setting, or when it is in full flow]
    #[arg(long, value_name = "S", value_parser = arguments::seconds)]
    pub time: Option<f64>,
    /// Where it runs [default: the GPU, if there is an adapter]
    #[arg(long, ignore_case = true)]
    backend: Option<Backend>,
    /// Picks the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The frame rate at which time is fed in. It doesn't change the result
    #[arg(long, value_name = "F", default_value_t = 60.0, value_parser = arguments::between(1e-3, 1e4))]
    pub fps: f64,
    /// The scene's wind [default: the effect's preview setting, or none]
    #[arg(long, value_name = "x,y,z", allow_hyphen_values = true, value_parser = arguments::vector)]
    wind: Option<[f32; 3]>,
    #[command(flatten)]
    pub camera: Camera,
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Gpu,
    Cpu,
}

impl Playback {
    pub fn open(&self, inputs: &mut Inputs) -> Result<Effect> {
        let mut effect = self.source.open(&self.effect, inputs)?;
        effect.preview.wind = self.wind.map_or(effect.preview.wind, |wind| wind.map(f64::from));
        Ok(effect)
    }

    /// Plays the effect, and returns what `look` then finds.
    pub fn play<T>(
        &self,
        effect: &Effect,
        look: impl FnOnce(&mut Headless) -> Result<T>,
    ) -> Result<T> {
        let time = self.time.unwrap_or_else(|| motes_preview::default_time(effect));
        let (mut headless, mut loaded) = self.play_to(time, effect)?;
        let found = look(&mut headless)?;
        loaded.warn(headless.scene())?;
        Ok(found)
    }

    pub fn play_to(&self, time: f64, effect: &Effect) -> Result<(Headless, Loaded)> {
        check_time(time)?;
        let mut headless = self.headless()?;
        let loaded = Loaded::new(headless.scene(), effect)?;
        self.camera.set_in(headless.scene(), effect)?;
        headless.scene().spawn(loaded.id, seeded(self.seed))?;
        headless.play(time, self.fps, progress::bar("simulating"))?;
        Ok((headless, loaded))
    }

    fn headless(&self) -> Result<Headless> {
        let options = self.source.options();
        let on_gpu = || Headless::on_gpu(&headless::Device::open()?, &options);
        Ok(match self.backend {
            Some(Backend::Gpu) => on_gpu()?,
            Some(Backend::Cpu) => Headless::on_cpu(&options)?,
            None => match on_gpu() {
                Err(error @ (Error::NoAdapter(_) | Error::Unsupported(_))) => {
                    output::report(&format!("note: {error}; using the CPU reference"));
                    Headless::on_cpu(&options)?
                }
                result => result?,
            },
        })
    }
}

pub fn seeded(seed: u64) -> Spawn {
    let mut spawn = Spawn::default();
    spawn.seed = Some(seed);
    spawn
}

/// `Headless::play` would refuse it too, but only after the effect has been compiled.
pub fn check_time(seconds: f64) -> Result {
    const LONGEST: f64 = 86_400.0;
    if seconds > LONGEST {
        return Err(format!("time: at most {LONGEST} s can be played").into());
    }
    Ok(())
}
