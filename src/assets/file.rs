//! Reading files whose size can't be trusted, and the names by which they refer to each other.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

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

/// Resolves `name` against the folder of `referrer`, the file that mentions it.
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
