use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that takes its place only when it is published, so that no reader ever finds a part.
/// Dropping it leaves nothing behind.
#[derive(Debug)]
pub struct AtomicFile {
    /// Takes the content.
    pub file: File,
    /// Where the file is and where it goes. `None` for a pipe or a device, which is written
    /// directly.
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
