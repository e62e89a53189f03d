//! The figures in the table, and how each follows from the measurements.

use crate::{
    measurements::Measurements,
    run::{CROWD_INSTANCES, Run},
};

/// The share of its workload's particles that a run must keep alive.
const FULL_POPULATION: f64 = 0.99;

#[derive(Clone, Copy)]
pub enum Figure {
    /// The milliseconds that a run reports under a key.
    Time(Run, &'static str),
    /// A frame in Bevy, less that of its empty scene in the second run.
    BevyTime(Run, Run),
    HostTimePerInstance(Run),
    BytesPerParticle(Run),
}

impl Figure {
    pub fn runs(self) -> Vec<Run> {
        match self {
            Self::BevyTime(run, empty) => vec![run, empty],
            Self::Time(run, _) | Self::HostTimePerInstance(run) | Self::BytesPerParticle(run) => {
                vec![run]
            }
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Time(..) | Self::BevyTime(..) => "ms",
            Self::HostTimePerInstance(_) => "µs",
            Self::BytesPerParticle(_) => "bytes",
        }
    }

    /// The value in the figure's unit, or the reason why there is none.
    pub fn value(self, measurements: &Measurements) -> Result<f64, String> {
        let read = |run, key| read(measurements, run, key);
        match self {
            Self::Time(run, key) => read(run, key),
            Self::BevyTime(run, empty) => {
                let time = read(run, "frame_ms")? - read(empty, "frame_ms")?;
                if time > 0.0 {
                    Ok(time)
                } else {
                    Err("hanabi's time is lost in Bevy's empty frame".into())
                }
            }
            Self::HostTimePerInstance(run) => Ok(read(run, "host_ms")? * 1e3 / CROWD_INSTANCES),
            Self::BytesPerParticle(run) => Ok(read(run, "gpu_bytes")? / read(run, "alive")?),
        }
    }
}

/// A run's median, unless the run did less than its workload asks.
fn read(measurements: &Measurements, run: Run, key: &str) -> Result<f64, String> {
    let median =
        |key| measurements.median(run, key).ok_or_else(|| format!("{run:?} reported no `{key}`"));
    if let Some(expected) = run.expected_alive() {
        let alive = median("alive")?;
        if alive < expected * FULL_POPULATION {
            return Err(match run {
                Run::Fountain10m => format!("the adapter's limits allow only {alive:.0} particles"),
                _ => format!("only {alive:.0} of {expected} particles were alive"),
            });
        }
    }
    median(key)
}
