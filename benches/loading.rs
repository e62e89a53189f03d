//! What loading costs the thread that compiles, and what it costs the one that holds the scene.
//!
//! `cargo bench --bench loading -- [PRESET...]`

use std::time::Instant;

use motes::headless::Device;
use motes::wgpu::{PollType, TextureFormat};
use motes::{Effect, Error, Options, Scene, Targets};

const REPEATS: usize = 21;

fn main() -> Result<(), Error> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let device = Device::open()?;
    let targets = Targets::new(TextureFormat::Rgba16Float)
        .depth(TextureFormat::Depth32Float)
        .reversed_z(true);
    let mut scene = Scene::on_gpu(&device, &targets, &Options::default())?;
    println!("Times in ms on {device}. Each effect stays loaded.");
    println!("preset        compile      add  next prepare  replace, unchanged  replace, edited");
    for name in Effect::preset_names()
        .filter(|name| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        let mut effect = Effect::preset(name).expect("it is built in");
        let (compiled, compile) = timed(|| scene.loader().compile(&effect))?;
        let (id, add) = timed(|| scene.add(&compiled))?;
        let (commands, prepare) = timed(|| scene.prepare_commands(&[]))?;
        device.queue().submit([commands]);
        // A software driver compiles more at first use, and would hold up the next load meanwhile.
        device.poll(PollType::wait_indefinitely()).expect("the device is lost");
        scene.spawn(id, [0.0; 3])?;

        // A beam has no position.
        let moved = effect.emitters.iter().position(|it| it.beam.is_none()).unwrap_or(0);
        let mut median_of_replacing = |step: f64| {
            let mut times = Vec::new();
            for _ in 0..REPEATS {
                effect.emitters[moved].position[0] += step;
                times.push(timed(|| scene.replace(id, &effect))?.1);
            }
            times.sort_by(f64::total_cmp);
            Ok::<_, Error>(times[REPEATS / 2])
        };
        let (unchanged, edited) = (median_of_replacing(0.0)?, median_of_replacing(0.01)?);
        println!("{name:12}{compile:9.0}{add:9.2}{prepare:14.2}{unchanged:20.2}{edited:17.2}");
    }
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<(T, f64), Error> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64() * 1e3))
}
