//! The times of a typical frame, taken from many.

use std::time::{Duration, Instant};

use super::{Bench, StageTimes};
use crate::error::check_range;
use crate::{Error, Scene};

/// These frames let the driver compile its pipelines, and buffers grow to their final size.
const WARM_UP_FRAMES: u32 = 20;

/// What [`Bench::medians`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Medians {
    /// The median of each stage by itself.
    pub stages: StageTimes,
    /// The median of whole frames.
    pub frame: Duration,
}

impl Bench {
    /// Warms up, and then times `frames` whole frames and as many stage by stage.
    ///
    /// `commands` is called with each frame's number before its update, and counts as the host's
    /// work. `progress` is told the share that is done.
    pub fn medians(
        &mut self,
        frames: u32,
        mut commands: impl FnMut(&mut Scene, u32) -> Result<(), Error>,
        mut progress: impl FnMut(f64),
    ) -> Result<Medians, Error> {
        check_range("number of frames", [frames], 1.0..=1e6)?;
        let (mut whole, mut staged) = (Vec::new(), Vec::new());
        // Whole frames and frames cut into stages take turns, so that both meet the same noise.
        let total = WARM_UP_FRAMES + 2 * frames;
        for frame in 0..total {
            let start = Instant::now();
            commands(self.scene(), frame)?;
            let command_time = start.elapsed();
            if frame < WARM_UP_FRAMES {
                self.time_frame()?;
            } else if frame % 2 == 0 {
                whole.push(command_time + self.time_frame()?);
            } else {
                let mut times = self.time_stages()?;
                times.host += command_time;
                times.simulate += command_time;
                staged.push(times);
            }
            progress(f64::from(frame + 1) / f64::from(total));
        }
        let stage = |of: fn(&StageTimes) -> Duration| median(staged.iter().map(of).collect());
        let stages = StageTimes {
            host: stage(|times| times.host),
            simulate: stage(|times| times.simulate),
            sort: stage(|times| times.sort),
            draw: stage(|times| times.draw),
        };
        Ok(Medians { stages, frame: median(whole) })
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
