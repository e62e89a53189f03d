//! `motes presets` and `motes new`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use motes::Effect;
use motes_preview::Draft;

use crate::{Result, inputs, output};

pub fn names() -> String {
    Effect::preset_names().collect::<Vec<_>>().join(", ")
}

pub fn list() -> Result {
    let width = Effect::preset_names().map(str::len).max().unwrap_or(0);
    let line = |name| {
        let comment = Effect::preset(name).map(|effect| effect.comment).unwrap_or_default();
        format!("{name:width$}  {comment}").trim_end().to_owned()
    };
    Ok(output::print(&Effect::preset_names().map(line).collect::<Vec<_>>().join("\n"))?)
}

#[derive(Args)]
pub struct New {
    /// One of the names that `motes presets` lists
    preset: String,
    /// Where its files go [default: a folder of the preset's name]
    folder: Option<PathBuf>,
    /// Another way to give FOLDER
    #[arg(short, long, value_name = "FOLDER", conflicts_with = "folder")]
    output: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Result {
        let files = Effect::preset_files(&self.preset)
            .ok_or_else(|| format!("{}: no such preset ({})", self.preset, names()))?;
        let folder = self.folder.or(self.output).unwrap_or(self.preset.to_lowercase().into());
        let mut wanted = Vec::new();
        for (index, (name, bytes)) in files.iter().enumerate() {
            let path = folder.join(name);
            let is_asset = index > 0;
            let place = inputs::resolve(&path);
            // Presets share assets, and may share a folder.
            match place.symlink_metadata() {
                Err(_) => wanted.push((path, *bytes)),
                Ok(_) if is_asset && holds(&place, bytes) => {}
                Ok(_) => {
                    return Err(format!("{} exists, so nothing was written", path.display()).into());
                }
            }
        }
        let drafts = wanted.iter().map(|(path, bytes)| draft(path, bytes));
        // The effect comes last, so that it is never there without its assets.
        drafts.collect::<Result<Vec<_>>>()?.into_iter().rev().try_for_each(Draft::publish_new)?;
        Ok(output::print(&wanted[0].0.display().to_string())?)
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64)
        && std::fs::read(path).is_ok_and(|found| found == bytes)
}

fn draft(path: &Path, bytes: &[u8]) -> Result<Draft> {
    output::make_folder_of(path)?;
    let mut draft = Draft::new(path)?;
    draft.write_all(bytes)?;
    Ok(draft)
}
