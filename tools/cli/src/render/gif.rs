//! An animated GIF.
//!
//! All frames share one palette and one pattern of dither. So what holds still doesn't flicker, and
//! a frame need only store the pixels that have changed.

use std::io::BufWriter;
use std::path::Path;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use motes::Effect;
use motes::effect::Color;
use motes_preview::Draft;

use super::dither::Dither;
use super::palette::Histogram;
use super::reel::Reel;
use super::span::Span;
use crate::{Result, output};

/// The last index, which shows the frame before.
const UNCHANGED: u8 = 255;
const MOMENTS_FOR_THE_PALETTE: u32 = 16;
/// Browsers slow down a frame that is shorter than 2/100 s.
const FASTEST: f64 = 50.0;

pub fn check(span: &Span) -> Result {
    if span.rate > FASTEST {
        return Err(format!("a GIF plays at most {FASTEST} frames a second; try .apng").into());
    }
    Ok(())
}

/// The effect with its background laid over black.
pub fn made_opaque(effect: &Effect) -> Effect {
    let (mut effect, Color([r, g, b, a])) = (effect.clone(), effect.preview.background);
    if a < 1.0 {
        output::report("warning: a GIF can't be translucent, so it is drawn over black; try .apng");
    }
    effect.preview.background = Color([r * a, g * a, b * a, 1.0]);
    effect
}

pub fn write(path: &Path, mut reel: Reel) -> Result {
    let (span, [width, height]) = (reel.span, reel.size());
    let mut histogram = Histogram::default();
    reel.look_at(&span.sample(MOMENTS_FOR_THE_PALETTE), "choosing colours", |_, image| {
        histogram.add(&image.to_srgb8());
        Ok(())
    })?;
    let mut colors = histogram.palette(UNCHANGED.into());
    let mut dither = Dither::new(&colors);
    colors.resize(256, [0; 3]);

    let file = BufWriter::new(Draft::new(path)?);
    let mut encoder =
        Encoder::new(file, width.try_into()?, height.try_into()?, colors.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; width as usize * height as usize];
    let hundredths = |frame: u32| (f64::from(frame) * 100.0 / span.rate).round();
    reel.play(|number, image| {
        let indices = dither.indices(&image.to_srgb8(), width as usize);
        let delay = (hundredths(number + 1) - hundredths(number)) as u16;
        encoder.write_frame(&Frame { delay, ..changes(&shown, &indices, width as usize) })?;
        shown = indices;
        Ok(())
    })?;
    Ok(encoder.into_inner()?.into_inner()?.publish()?)
}

/// The smallest rectangle that turns one picture into the other. It has at least one pixel.
fn changes(before: &[u8], after: &[u8], width: usize) -> Frame<'static> {
    let changed = (0..after.len()).filter(|&at| before[at] != after[at]);
    let [left, top, right, bottom] = changed
        .map(|at| [at % width, at / width, at % width, at / width])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
        .unwrap_or_default();
    let within = (top..=bottom).flat_map(|y| y * width + left..=y * width + right);
    let index = |at: usize| if before[at] == after[at] { UNCHANGED } else { after[at] };
    Frame {
        left: left as u16,
        top: top as u16,
        width: (right + 1 - left) as u16,
        height: (bottom + 1 - top) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        buffer: within.map(index).collect(),
        ..Frame::default()
    }
}
