//! Writing files whole or not at all, with errors that name the path.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use motes::AtomicFile;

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
    content: AtomicFile,
}

impl Draft {
    /// Begins the file that is to be at `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        let content = AtomicFile::new(path).map_err(|error| naming(path, error))?;
        Ok(Self { name: path.into(), content })
    }

    /// Puts it in its place, over any file that is there.
    pub fn publish(self) -> io::Result<()> {
        self.content.publish(true).map_err(|error| naming(&self.name, error))
    }

    /// Puts it in its place, unless that is taken.
    pub fn publish_new(self) -> io::Result<()> {
        self.content.publish(false).map_err(|error| naming(&self.name, error))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.content.file.write(bytes).map_err(|error| naming(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
