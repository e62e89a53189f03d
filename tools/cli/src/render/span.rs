//! Which moments an animation shows.

use clap::Args;
use motes::Effect;
use motes_preview::{default_time, end_time};

use crate::{Result, arguments};

const MOST_FRAMES: u32 = 10_000;
const MOST_SECONDS: f64 = 3600.0;
/// 1 GiB as floats.
const MOST_HELD_PIXELS: u64 = 1 << 26;
/// An effect that ends later than this is treated as one that doesn't.
const LONGEST_WHOLE: f64 = 15.0;
const STEADY_SECONDS: f64 = 4.0;
/// A GIF counts time in hundredths of a second.
const FRAME_RATE: f64 = 25.0;

#[derive(Args)]
#[command(next_help_heading = "Animation")]
pub struct Timing {
    /// How long it runs from --time on. It makes a .png animated [default: all of an effect that ends, or 4]
    #[arg(long, value_name = "S", value_parser = arguments::between(1e-3, MOST_SECONDS))]
    duration: Option<f64>,
    /// Its frames a second [default: 25]
    #[arg(long, value_name = "F", value_parser = arguments::between(0.1, 240.0))]
    frame_rate: Option<f64>,
    /// Fade its last seconds into what leads up to its first frame, so that it loops without a jump
    #[arg(long, value_name = "S", value_parser = arguments::between(0.0, MOST_SECONDS))]
    crossfade: Option<f64>,
}

/// Moment `n` is at the time `start + n / rate`. The first `overlap` moments are held back and faded
/// into the last, and the rest are the frames.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: f64,
    pub rate: f64,
    pub frames: u32,
    pub overlap: u32,
}

impl Timing {
    pub fn is_given(&self) -> bool {
        self.duration.or(self.frame_rate).or(self.crossfade).is_some()
    }

    /// With a number of `frames`, the rate follows from the duration.
    pub fn span(
        &self,
        start: Option<f64>,
        effect: &Effect,
        size: [u32; 2],
        frames: Option<u32>,
    ) -> Result<Span> {
        let end = end_time(effect).filter(|&end| end <= LONGEST_WHOLE);
        let steady = || default_time(effect);
        let start = start.unwrap_or_else(|| end.map_or_else(steady, |_| 0.0));
        let rest = end.map(|end| end - start).filter(|&rest| rest >= 1e-3);
        let duration = self.duration.or(rest).unwrap_or(STEADY_SECONDS);
        let rate = self.frame_rate.unwrap_or(FRAME_RATE);
        let rate = frames.map_or(rate, |frames| f64::from(frames) / duration);
        let frames = (duration * rate).round().max(1.0) as u32;
        if frames > MOST_FRAMES {
            return Err(format!("that is {frames} frames, and the limit is {MOST_FRAMES}").into());
        }
        let crossfade = self.crossfade.unwrap_or(0.0);
        if crossfade > duration {
            return Err(format!("the crossfade is longer than the duration of {duration} s").into());
        }
        let overlap = ((crossfade * rate).round() as u32).clamp((crossfade > 0.0).into(), frames);
        if u64::from(overlap) * u64::from(size[0]) * u64::from(size[1]) > MOST_HELD_PIXELS {
            let limit = format!("a crossfade holds at most {MOST_HELD_PIXELS} pixels");
            return Err(format!("{limit}: shorten it, or lower --size").into());
        }
        Ok(Span { start, rate, frames, overlap })
    }
}

impl Span {
    pub fn duration(&self) -> f64 {
        f64::from(self.frames) / self.rate
    }

    pub fn moments(&self) -> u32 {
        self.frames + self.overlap
    }

    /// Up to `most` of its moments, evenly spread from the first to the last.
    pub fn sample(&self, most: u32) -> Vec<u32> {
        let count = most.min(self.moments());
        (0..count).map(|index| index * (self.moments() - 1) / (count - 1).max(1)).collect()
    }
}
