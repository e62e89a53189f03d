//! `motes render`.

use std::path::PathBuf;

use clap::Args;
use motes::Image;
use motes::effect::Color;
use motes_preview::{render, write_whole};

use crate::Result;
use crate::playback::Playback;

#[derive(Args)]
pub struct Render {
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The colour behind the particles, as #rrggbb or #rrggbbaa [default: the effect's preview setting, or black]
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    #[command(flatten)]
    playback: Playback,
}

impl Render {
    pub fn run(self) -> Result {
        if self.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
            return Err(format!("{}: only PNG files can be written", self.output.display()).into());
        }
        let mut effect = self.playback.open()?;
        effect.preview.background = self.background.unwrap_or(effect.preview.background);
        // A size that is too large is refused before the wait, not after it.
        Image::new(self.playback.camera.size(), Color::BLACK)?;

        let mut headless = self.playback.play(&effect)?;
        let view = self.playback.camera.view(&effect, || headless.particles())?;
        Ok(write_whole(&self.output, &render(&mut headless, &view, &effect.preview)?.to_png())?)
    }
}
