//! The folder in which one editor keeps one draft.
//!
//! Whoever has a slot holds a lock on a file in it. The system lets go of that however the process
//! ends, so a slot that can be locked is one that was left behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::document::Draft;

/// A slot is made before it is locked, so a young and empty one may be in use.
const YOUTH: Duration = Duration::from_secs(60);

pub struct Slot {
    folder: PathBuf,
    lock: File,
}

/// What an editor that didn't end cleanly has left.
pub struct Orphan {
    pub slot: Slot,
    /// Or why it can't be read.
    pub draft: Result<Draft, String>,
    pub age: Duration,
}

impl Slot {
    pub fn new(store: &Path) -> io::Result<Self> {
        fs::create_dir_all(store)?;
        let folder = tempfile::Builder::new().prefix("draft-").tempdir_in(store)?.keep();
        Self::lock(folder)
    }

    fn lock(folder: PathBuf) -> io::Result<Self> {
        let lock =
            File::options().create(true).append(true).read(true).open(folder.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    /// Someone may have tidied it away.
    pub fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    fn file(&self) -> PathBuf {
        self.folder.join("draft.json")
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        crate::disk::write_whole(&self.file(), bytes)
    }

    pub fn remove(self) {
        // The draft goes while the lock is held, so that no other editor can offer it.
        let _ = fs::remove_file(self.file());
        #[allow(clippy::drop_non_drop, reason = "only a browser's file has nothing to close")]
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }
}

/// The newest first. No other editor finds them until they are dropped.
pub fn orphans(store: &Path) -> Vec<Orphan> {
    let age = |path: &Path| {
        let modified = path.metadata().and_then(|it| it.modified()).ok()?;
        Some(SystemTime::now().duration_since(modified).unwrap_or_default())
    };
    let mut orphans = Vec::new();
    for entry in fs::read_dir(store).into_iter().flatten().flatten() {
        let folder = entry.path();
        let is_left = folder.join("draft.json").exists() || age(&folder) > Some(YOUTH);
        if !(is_left && entry.file_name().to_string_lossy().starts_with("draft-")) {
            continue;
        }
        let Ok(slot) = Slot::lock(folder) else { continue };
        match age(&slot.file()) {
            Some(age) => orphans.push(Orphan { draft: read(&slot.file()), slot, age }),
            None => slot.remove(),
        }
    }
    orphans.sort_by_key(|orphan| orphan.age);
    orphans
}

fn read(file: &Path) -> Result<Draft, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("{} is damaged: {cause}", file.display());
    let bytes = fs::read(file).map_err(|error| format!("{}: {error}", file.display()))?;
    let json = serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?;
    Draft::from_json(&json).ok_or_else(|| damaged(&"a part is missing"))
}
