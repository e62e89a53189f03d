//! The files that a command reads, which none of its outputs may replace.

use std::path::{Component, Path, PathBuf};

use crate::Result;

/// Each file has a role, which is how a refusal speaks of it.
#[derive(Default)]
pub struct Inputs(Vec<Input>);

struct Input {
    path: PathBuf,
    role: String,
    bytes: u64,
}

impl Inputs {
    /// Does nothing unless a plain file is there, since nothing else can be lost.
    pub fn add(&mut self, path: &Path, role: impl Into<String>) {
        let input = |bytes| Input { path: path.into(), role: role.into(), bytes };
        self.0.extend(size_of_file(&resolve(path)).map(input));
    }

    /// Refuses an output that is one of the inputs, by whatever path or link either is named.
    pub fn check_output(&self, output: &Path, role: &str) -> Result {
        let target = resolve(output);
        let bytes = size_of_file(&target);
        // Only files of one size are opened, so a long sequence is checked quickly.
        let is_target = |input: &&Input| {
            let path = || resolve(&input.path);
            Some(input.bytes) == bytes
                && same_file::is_same_file(path(), &target).unwrap_or_else(|_| path() == target)
        };
        let Some(input) = self.0.iter().find(is_target) else { return Ok(()) };
        let (output, path) = (output.display(), input.path.display());
        Err(format!("{role} {output} would replace {path}, which is {}", input.role).into())
    }
}

fn size_of_file(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
}

/// Where a path will lead once its folders are made. Until then, the system finds no `new/../old`.
pub fn resolve(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for step in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match step {
            Component::ParentDir => _ = place.pop(),
            Component::Normal(name) => {
                place.push(name);
                place = place.canonicalize().unwrap_or(place);
            }
            root => place.push(root),
        }
    }
    place
}
