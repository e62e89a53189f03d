//! Reading files whose size can't be trusted, writing them whole, and the names by which they refer
//! to each other.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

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

/// Writes a draft beside the file and renames it, so that no reader ever finds a part.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);
    // A rename would replace a link, pipe or device instead of writing through it.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let number = DRAFTS.fetch_add(1, Relaxed);
    let draft = path.with_file_name(format!(".motes-{}-{number}", std::process::id()));
    // One may be left by a process that had this number before.
    drop(fs::remove_file(&draft));
    File::create_new(&draft)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&draft, &path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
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
