//! Writing files whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{PathPersistError, TempPath};

/// Writes a file whole or not at all. The error names the path.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(bytes)?;
    draft.publish()
}

/// A file that is written bit by bit, and takes its place only when it is published. Dropping it
/// leaves nothing behind. Errors name the path.
#[derive(Debug)]
pub struct Draft {
    name: PathBuf,
    file: File,
    /// Where it is and where it goes. `None` for a pipe or a device, which is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// Begins the file that is to be at `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        Self::open(path).map_err(|error| naming(path, error))
    }

    fn open(name: &Path) -> io::Result<Self> {
        // A rename would replace a link, pipe or device instead of writing through it.
        let path = name.canonicalize().unwrap_or_else(|_| name.to_owned());
        if path.exists() && !path.is_file() {
            return Ok(Self { name: name.into(), file: File::create(path)?, rename: None });
        }
        // Renaming is atomic only within a file system, so the draft goes beside its target. It is
        // opened here because `tempfile` would make it private to its owner.
        let folder = path.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, place) = draft.into_parts();
        Ok(Self { name: name.into(), file, rename: Some((place, path)) })
    }

    /// Puts it in its place, over any file that is there.
    pub fn publish(self) -> io::Result<()> {
        self.finish(TempPath::persist)
    }

    /// Puts it in its place, unless that is taken.
    pub fn publish_new(self) -> io::Result<()> {
        self.finish(TempPath::persist_noclobber)
    }

    fn finish(
        self,
        rename: fn(TempPath, PathBuf) -> Result<(), PathPersistError>,
    ) -> io::Result<()> {
        let Some((place, path)) = self.rename else { return Ok(()) };
        let renamed = self.file.sync_all().and_then(|()| Ok(rename(place, path)?));
        renamed.map_err(|error| naming(&self.name, error))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| naming(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
