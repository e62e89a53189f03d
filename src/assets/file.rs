//! Reading files whose size can't be trusted, writing them whole, and the names by which they refer
//! to each other.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len(), limit)?;
    // Pipes and devices have no length to go by.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(crate) fn check_size(bytes: u64, limit: u64) -> io::Result<()> {
    if bytes > limit {
        return Err(io::Error::other(format!("the file exceeds the limit of {} MiB", limit >> 20)));
    }
    Ok(())
}

/// A file that takes its place only when it is published, so that no reader ever finds a part.
/// Dropping it leaves nothing behind.
#[derive(Debug)]
pub struct AtomicFile {
    /// Takes the content.
    pub file: File,
    /// Where the file is and where it goes. `None` for a pipe or a device, which is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Begins the file that is to be at `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        // A rename would replace a link, pipe or device instead of writing through it.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        if path.exists() && !path.is_file() {
            return Ok(Self { file: File::create(path)?, rename: None });
        }
        // Renaming is atomic only within a file system, so the draft goes beside its target. It is
        // opened here because `tempfile` would make it private to its owner.
        let folder = path.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        Ok(Self { file, rename: Some((draft, path)) })
    }

    /// Puts the file in its place. If that is taken, `replace` says which of the two stays.
    pub fn publish(self, replace: bool) -> io::Result<()> {
        let Some((draft, path)) = self.rename else { return Ok(()) };
        self.file.sync_all()?;
        Ok(if replace { draft.persist(path) } else { draft.persist_noclobber(path) }?)
    }
}

/// The name of what the file `referrer` calls `name`, from where `referrer` itself was named.
pub(crate) fn beside(referrer: &str, name: &str) -> String {
    let Some((folder, _)) = referrer.rsplit_once(['/', '\\']) else { return name.into() };
    // A colon marks a drive, or the folder of the presets.
    if name.starts_with(['/', '\\']) || name.contains(":/") || Path::new(name).is_absolute() {
        return name.into();
    }
    let mut steps = Vec::new();
    for step in folder.split(['/', '\\']).chain(name.split(['/', '\\'])) {
        match (step, steps.last()) {
            (".", _) => {}
            ("..", Some(&last)) if !matches!(last, "" | "..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_relative_to_the_file_that_gives_them() {
        let cases = [
            ("a.json", "b.png", "b.png"),
            ("lib/a.json", "./b.png", "lib/b.png"),
            ("lib\\fire\\a.json", "..\\b.png", "lib/b.png"),
            ("../a.json", "../b.png", "../../b.png"),
            ("/lib/a.json", "../b.png", "/b.png"),
            ("lib/a.json", "/b.png", "/b.png"),
        ];
        for (referrer, name, expected) in cases {
            assert_eq!(super::beside(referrer, name), expected);
        }
    }
}
