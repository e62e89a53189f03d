//! Noticing that files were saved.
//!
//! It polls. An effect has few files, and the system's notifications lose track of one that an
//! editor saves by renaming another over it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Watch(BTreeMap<PathBuf, Stamp>);

impl Watch {
    /// Watches these and no others. A change that hasn't been reported yet still will be.
    pub fn only(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let known = std::mem::take(&mut self.0);
        let stamped = |file: PathBuf| {
            let stamp = known.get(&file).copied().unwrap_or_else(|| stamp(&file));
            (file, stamp)
        };
        self.0 = files.into_iter().map(stamped).collect();
    }

    pub fn add(&mut self, file: &Path) {
        self.0.entry(file.into()).or_insert_with(|| stamp(file));
    }

    /// Whether any has changed, come or gone since it was last asked.
    pub fn has_news(&mut self) -> bool {
        let is_new =
            |(file, known): (&PathBuf, &mut Stamp)| std::mem::replace(known, stamp(file)) != *known;
        self.0.iter_mut().map(is_new).filter(|&is_new| is_new).count() > 0
    }
}

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
