//! Writing files whole or not at all, with errors that name the path.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use motes::AtomicFile;

/// Writes a file whole or not at all. The error names the path.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(bytes)?;
    draft.publish()
}

/// The drafts that are on disk. A draft's file is made, published and removed under this lock.
static UNFINISHED: Mutex<BTreeMap<u64, AtomicFile>> = Mutex::new(BTreeMap::new());

fn unfinished() -> MutexGuard<'static, BTreeMap<u64, AtomicFile>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that is written bit by bit, and takes its place only when it is published. Dropping it
/// leaves nothing behind. Errors name the path.
#[derive(Debug)]
pub struct Draft {
    name: PathBuf,
    /// Its key in `UNFINISHED`.
    id: u64,
    /// A second handle, so that writing needs no lock.
    content: File,
}

impl Draft {
    /// Begins the file that is to be at `path`.
    pub fn new(path: &Path) -> io::Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let open = || {
            // Opening a pipe waits for its reader, which must not hold up `discard_all`.
            if path.exists() && !path.is_file() {
                return File::create(path);
            }
            let mut unfinished = unfinished();
            let draft = AtomicFile::new(path)?;
            let content = draft.file.try_clone()?;
            unfinished.insert(id, draft);
            Ok(content)
        };
        Ok(Self { name: path.into(), id, content: open().map_err(|error| naming(path, error))? })
    }

    /// Puts it in its place, over any file that is there.
    pub fn publish(self) -> io::Result<()> {
        self.finish(true)
    }

    /// Puts it in its place, unless that is taken.
    pub fn publish_new(self) -> io::Result<()> {
        self.finish(false)
    }

    /// Removes the drafts of all threads, and ends the process by `exit` before another can be
    /// begun. It is for a program that is interrupted, since that drops nothing.
    pub fn discard_all(exit: impl FnOnce()) {
        let mut unfinished = unfinished();
        unfinished.clear();
        exit();
        // Drafts that are gone must never seem to have been published.
        std::process::abort();
    }

    fn finish(self, replace: bool) -> io::Result<()> {
        let mut unfinished = unfinished();
        let published = unfinished.remove(&self.id).map_or(Ok(()), |draft| draft.publish(replace));
        published.map_err(|error| naming(&self.name, error))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        unfinished.remove(&self.id);
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.content.write(bytes).map_err(|error| naming(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
