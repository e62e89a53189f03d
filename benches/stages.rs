//! Each stage of a frame, on the workloads in `benches/effects`.
//!
//! `cargo bench --bench stages -- [WORKLOAD...]`

use motes::headless::{Bench, Device, Medians};
use motes::{Effect, Error, Options, Spawn, View};

/// Each with its number of instances.
const WORKLOADS: [(&str, u32); 7] = [
    ("fountain-100k", 1),
    ("fountain-1m", 1),
    ("orbit-1m", 1),
    ("smoke-1k", 1),
    ("storm-500k", 1),
    ("crowd", 1000),
    ("ribbons", 100),
];
const FRAMES: u32 = 30;

fn main() -> Result<(), Error> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let device = Device::open()?;
    println!("Medians in ms on {device}");
    println!("workload       instances  simulate      sort      draw     frame");
    for (name, instances) in WORKLOADS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            let Medians { stages, frame, .. } = measure(&device, name, instances)?;
            let times = [stages.simulate, stages.sort, stages.draw, frame];
            let columns = times.map(|time| format!("{:10.3}", time.as_secs_f64() * 1e3));
            println!("{name:14}{instances:10}{}", columns.concat());
        }
    }
    Ok(())
}

fn measure(device: &Device, name: &str, instances: u32) -> Result<Medians, Error> {
    let effect = Effect::open(format!("benches/effects/{name}.json"))?;
    let view = View::look_at([0.0, 0.0, 30.0], [0.0; 3], 45.0, [1280, 720]);
    let mut bench = Bench::new(device, &Options::default(), view)?;
    let id = bench.scene().load(&effect)?;
    let lifetimes = effect.emitters.iter().map(|emitter| emitter.lifetime.range[1]);
    let longest_life = lifetimes.fold(0.0, f64::max);
    for index in 0..instances {
        let mut how = Spawn::from(if instances > 1 { place_on_grid(index) } else { [0.0; 3] });
        how.prewarm = longest_life.ceil();
        bench.scene().spawn(id, how)?;
    }
    bench.medians(FRAMES, |_, _| Ok(()), |_| {})
}

/// Where `motes bench --instances` puts it.
fn place_on_grid(index: u32) -> [f32; 3] {
    [-19.5 + (index % 40) as f32, -10.8 + 0.9 * (index / 40) as f32, 0.0]
}
