//! `motes render`.

mod apng;
mod dither;
mod gif;
mod look;
mod palette;
mod player;
mod reel;
mod sequence;
mod sheet;
mod span;

use std::path::PathBuf;

use clap::Args;
use motes::Image;
use motes::effect::Color;
use motes_preview::write_whole;

use self::look::Look;
use self::reel::Reel;
use self::sequence::Pattern;
use self::sheet::Sheet;
use self::span::Timing;
use crate::inputs::Inputs;
use crate::playback::Playback;
use crate::{Result, arguments, output};

#[derive(Args)]
pub struct Render {
    /// The file to write: .png, .gif or .apng. A name such as frame-####.png makes a sequence
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    playback: Playback,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    timing: Timing,
    /// Write a flipbook sheet of so many tiles, each of --size, and an effect that plays it
    #[arg(long, value_name = "COLUMNSxROWS", conflicts_with = "frame_rate", value_parser = arguments::size)]
    #[arg(help_heading = "Animation")]
    sheet: Option<[u32; 2]>,
    /// The brightest light that the sheet holds, where white is 1
    #[arg(long, value_name = "LIGHT", requires = "sheet", default_value_t = 1.0, value_parser = arguments::between(1.0, 64.0))]
    #[arg(help_heading = "Animation")]
    brightest: f64,
}

enum Format {
    Still,
    Sequence(Pattern),
    Gif,
    Apng,
    Sheet(Sheet),
}

impl Render {
    pub fn run(mut self) -> Result {
        let format = self.format()?;
        let mut inputs = Inputs::default();
        let mut effect = self.playback.open(&mut inputs)?;
        if matches!(format, Format::Sheet(_)) {
            sheet::clear_the_stage(&mut effect.preview);
        }
        self.look.apply(&mut effect.preview)?;
        // What is too large is refused before the wait, not after it.
        Image::new(self.playback.camera.size(), Color::BLACK)?;
        if !matches!(format, Format::Sequence(_)) {
            inputs.check_output(&self.output, "the output")?;
            output::check_writable(&self.output)?;
        }

        let Self { output, playback, timing, .. } = &self;
        let span = |frames| timing.span(playback.time, &effect, playback.camera.size(), frames);
        match format {
            Format::Still => {
                let image = playback.play(&effect, |headless| {
                    let view = playback.camera.view(&effect, || headless.particles())?;
                    Ok(motes_preview::picture(headless, &view, &effect)?)
                })?;
                Ok(write_whole(output, &image.to_png())?)
            }
            Format::Sequence(pattern) => {
                let span = span(None)?;
                pattern.make_room(span.frames, &inputs)?;
                pattern.write(Reel::new(playback, &effect, span)?)
            }
            Format::Gif => {
                let span = span(None)?;
                gif::check(&span)?;
                gif::write(output, Reel::new(playback, &gif::made_opaque(&effect), span)?)
            }
            Format::Apng => apng::write(output, Reel::new(playback, &effect, span(None)?)?),
            Format::Sheet(sheet) => {
                sheet::check_companions(output, &inputs)?;
                sheet.write(output, Reel::new(playback, &effect, span(Some(sheet.frames()))?)?)
            }
        }
    }

    /// A sheet also brings its own default size.
    fn format(&mut self) -> Result<Format> {
        let extension = self.output.extension().map(|it| it.to_string_lossy().to_lowercase());
        let refuse = |cause| Err(format!("{}: {cause}", self.output.display()).into());
        match (extension.as_deref().unwrap_or("png"), Pattern::of(&self.output), self.sheet) {
            ("png", None, Some(grid)) => {
                let camera = &mut self.playback.camera;
                camera.prefer_size(sheet::default_tile(grid));
                Ok(Format::Sheet(Sheet::new(grid, camera.size(), self.brightest)?))
            }
            (_, _, Some(_)) => refuse("a sheet is one PNG file"),
            ("png", Some(pattern), _) => Ok(Format::Sequence(pattern)),
            (_, Some(_), _) => refuse("a sequence is of PNG files"),
            ("png", ..) if !self.timing.is_given() => Ok(Format::Still),
            ("png" | "apng", ..) => Ok(Format::Apng),
            ("gif", ..) => Ok(Format::Gif),
            _ => refuse("only PNG, GIF and APNG files can be written"),
        }
    }
}
