//! Times one workload on bevy_hanabi or bevy_motes, in the same app, and prints the result as JSON.

mod effects;
mod headless;
mod picture;
mod workload;

use std::{error::Error, num::NonZeroU32, path::PathBuf, time::Duration};

use bevy::prelude::Msaa;
use clap::Parser;
use serde_json::json;

use crate::{headless::Headless, workload::Workload};

/// Longer than any particle lives, so that births and deaths are in balance.
const WARM_UP_FRAMES: u32 = 140;
/// Enough for Bevy to notice that the effects are visible and to compile their pipelines.
const REVEAL_FRAMES: u32 = 5;

/// Times one workload in Bevy. The time includes Bevy's own: see the `empty` workload.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    workload: Workload,
    /// Keep the effects hidden while timing: they are simulated but not drawn
    #[arg(long, global = true)]
    simulate_only: bool,
    /// Draw with 4× MSAA, as Bevy does by default
    #[arg(long, global = true)]
    msaa: bool,
    /// How many frames to time
    #[arg(long, global = true, default_value = "60")]
    frames: NonZeroU32,
    /// Write the last frame as a PNG
    #[arg(long, global = true, value_name = "FILE")]
    picture: Option<PathBuf>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let mut bevy = Headless::new(if arguments.msaa { Msaa::Sample4 } else { Msaa::Off });

    // Drawing is most of a frame and changes no particle, so the warm-up goes without it.
    if let Workload::Motes { effect, instances } = &arguments.workload {
        bevy.spawn_motes_hidden(
            bevy_motes::motes::Effect::open(effect)?,
            workload::positions(*instances),
        )?;
    }
    if let Some(scene) = arguments.workload.scene() {
        bevy.spawn_hidden(scene).map_err(|error| format!("cannot read the texture: {error}"))?;
    }
    bevy.run_frames(WARM_UP_FRAMES);
    if !arguments.simulate_only {
        reveal(&mut bevy);
    }

    let frame = median((0..arguments.frames.get()).map(|_| bevy.frame()).collect());

    if let Some(path) = &arguments.picture {
        // A full-grown effect just after revealing it shows that the hidden simulation ran.
        if arguments.simulate_only {
            reveal(&mut bevy);
        }
        picture::save(&bevy, path)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }

    let adapter = bevy.adapter();
    let report = json!({
        "adapter": adapter.name,
        "driver": adapter.driver_info,
        "frame_ms": frame.as_secs_f64() * 1e3,
    });
    println!("{report}");
    Ok(())
}

fn reveal(bevy: &mut Headless) {
    bevy.show_effects();
    bevy.run_frames(REVEAL_FRAMES);
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
