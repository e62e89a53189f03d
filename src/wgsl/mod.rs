//! Working on shaders in naga's IR: making their arithmetic exact, and running them on the CPU.

pub mod builder;
pub mod casts;
pub mod interpreter;
mod library;
mod lower;
mod portable;
pub mod rewrite;

pub use self::lower::{Rigor, lower};

/// Every name of an author's code has this before it, so that none can clash with the engine's.
pub const AUTHOR_PREFIX: &str = "user_";

pub fn is_authors(name: &Option<String>) -> bool {
    name.as_ref().is_some_and(|name| name.starts_with(AUTHOR_PREFIX))
}
