//! A PNG file for each frame.

use std::path::{Path, PathBuf};

use motes_preview::write_whole;

use super::reel::Reel;
use crate::inputs::Inputs;
use crate::{Result, output};

/// A file name in which a run of two or more `#` stands for the frame's number.
pub struct Pattern {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let (before, rest) = name.split_at(name.find("##")?);
        let after = rest.trim_start_matches('#');
        Some(Self {
            folder: path.parent()?.into(),
            before: before.into(),
            digits: rest.len() - after.len(),
            after: after.into(),
        })
    }

    pub fn make_room(&self, frames: u32, inputs: &Inputs) -> Result {
        (0..frames).try_for_each(|frame| inputs.check_output(&self.path(frame), "the frame"))?;
        output::make_folder_of(&self.path(0))?;
        Ok(output::check_writable(&self.path(0))?)
    }

    pub fn write(&self, mut reel: Reel) -> Result {
        reel.play(|frame, image| Ok(write_whole(&self.path(frame), &image.to_png())?))?;
        let next = self.path(reel.span.frames);
        if next.exists() {
            output::report(&format!("warning: {} is left from a longer run", next.display()));
        }
        Ok(())
    }

    fn path(&self, frame: u32) -> PathBuf {
        let Self { folder, before, digits, after } = self;
        folder.join(format!("{before}{frame:0digits$}{after}"))
    }
}
