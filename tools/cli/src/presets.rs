//! `motes presets` and `motes new`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use motes::Effect;
use motes_archive::Archive;
use motes_preview::Draft;

use crate::{Result, inputs, output, source};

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
    /// One of the names that `motes presets` lists, or a .zip file from the web app
    preset: PathBuf,
    /// Where its files go [default: a folder of its name]
    folder: Option<PathBuf>,
    /// Another way to give FOLDER
    #[arg(short, long, value_name = "FOLDER", conflicts_with = "folder")]
    output: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Result {
        let name = self.preset.to_string_lossy();
        let (archive, own_folder) = match source::archive(&self.preset)? {
            Some(archive) => (archive, self.preset.with_extension("")),
            None => (preset(&name)?, name.to_lowercase().into()),
        };
        let effect = unpack(&archive, &self.folder.or(self.output).unwrap_or(own_folder))?;
        Ok(output::print(&effect.display().to_string())?)
    }
}

fn preset(name: &str) -> Result<Archive> {
    let files = Effect::preset_files(name)
        .ok_or_else(|| format!("{name}: no such preset ({})", names()))?;
    let main = files[0].0.clone();
    Ok(Archive {
        main,
        files: files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect(),
    })
}

/// Writes all of its files or none, over no other. Returns the effect's path.
pub fn unpack(archive: &Archive, folder: &Path) -> Result<PathBuf> {
    let (own, assets): (Vec<_>, Vec<_>) =
        archive.files.iter().partition(|it| *it.0 == archive.main);
    let mut wanted = Vec::new();
    for (name, bytes) in own.into_iter().chain(assets) {
        let path = folder.join(name);
        let place = inputs::resolve(&path);
        // Presets share assets, and may share a folder.
        match place.symlink_metadata() {
            Err(_) => wanted.push((path, bytes)),
            Ok(_) if *name != archive.main && holds(&place, bytes) => {}
            Ok(_) => {
                return Err(format!("{} exists, so nothing was written", path.display()).into());
            }
        }
    }
    let drafts = wanted.iter().map(|(path, bytes)| draft(path, bytes));
    // The effect comes last, so that it is never there without its assets.
    drafts.collect::<Result<Vec<_>>>()?.into_iter().rev().try_for_each(Draft::publish_new)?;
    Ok(folder.join(&archive.main))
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
