//! Where things are in the repository, and which versions its lock files pin.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::run::Run;

pub const TARGET: &str = "target";
pub const PEER_TARGET: &str = "target/peers";

pub struct Repository {
    root: &'static Path,
}

impl Repository {
    pub fn locate() -> Self {
        let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
        let root = this_crate.ancestors().nth(3).expect("this crate is in benches/peers/compare");
        Self { root }
    }

    pub fn root(&self) -> &Path {
        self.root
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub fn read(&self, relative: &str) -> Result<String> {
        fs::read_to_string(self.path(relative)).with_context(|| format!("cannot read {relative}"))
    }

    /// Holds what the latest comparison wrote.
    pub fn scratch(&self) -> PathBuf {
        self.path(PEER_TARGET).join("scratch")
    }

    pub fn picture(&self, run: Run) -> PathBuf {
        self.scratch().join(format!("{run:?}.png"))
    }

    /// A line for each side, such as "wgpu_sort 0.1.0 on wgpu 0.19.4".
    pub fn versions(&self) -> Result<[String; 3]> {
        Ok([
            self.stack("Cargo.lock", &["motes", "wgpu"])?,
            self.stack("benches/peers/hanabi/Cargo.lock", &["bevy_hanabi", "bevy", "wgpu"])?,
            self.stack("benches/peers/wgpu_sort/Cargo.lock", &["wgpu_sort", "wgpu"])?,
        ])
    }

    fn stack(&self, lock_file: &str, packages: &[&str]) -> Result<String> {
        let lock = self.read(lock_file)?;
        let with_version = |package: &&str| {
            let version = locked_version(&lock, package)
                .with_context(|| format!("{lock_file} has no {package}"))?;
            Ok(format!("{package} {version}"))
        };
        let layers: Result<Vec<_>> = packages.iter().map(with_version).collect();
        Ok(layers?.join(" on "))
    }
}

/// Cargo writes a package's version on the line after its name. Of several, the tools are on the one that eframe names.
fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let of_eframe = lock.split("\n\n").find(|entry| entry.contains("name = \"eframe\""));
    if let Some((_, rest)) = of_eframe.and_then(|entry| entry.split_once(&format!("\"{package} ")))
    {
        return rest.split('"').next();
    }
    let name = format!("name = \"{package}\"");
    let (_, version) = lock.lines().zip(lock.lines().skip(1)).find(|(line, _)| *line == name)?;
    version.strip_prefix("version = \"")?.strip_suffix('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_found_by_the_whole_name() {
        let lock =
            "name = \"wgpu_sort\"\nversion = \"0.1.0\"\n\nname = \"wgpu\"\nversion = \"0.19.4\"\n";
        assert_eq!(locked_version(lock, "wgpu"), Some("0.19.4"));
        assert_eq!(locked_version(lock, "bevy"), None);
        let with_eframe =
            format!("{lock}\nname = \"eframe\"\ndependencies = [\n \"wgpu 0.20.4\",\n]\n");
        assert_eq!(locked_version(&with_eframe, "wgpu"), Some("0.20.4"));
    }

    #[test]
    fn the_lock_files_hold_every_version() {
        Repository::locate().versions().unwrap();
    }
}
