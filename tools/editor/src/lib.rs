//! The windows of `motes view`, `motes edit` and the web app, on the library's public API alone.
//!
//! This crate is a part of the `motes` program. Its API may change in any release.

#![forbid(unsafe_code)]

mod app;
mod cost;
mod disk;
mod document;
mod fault;
mod form;
mod inspector;
mod player;
mod recovery;
mod reorder;
mod route;
mod scenery;
mod style;
mod task;
mod templates;
mod timeline;
mod tree;
mod viewport;
mod watch;
mod window;

use std::path::{Path, PathBuf};

use motes::Effect;
use motes::effect::{Datum, EffectError, Quality};

pub use self::app::browser::{Event, InPage};
pub use self::window::Window;

/// Whether the effect can be changed in the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    View,
    Edit,
}

impl Mode {
    /// The viewer refuses a file with a fault, which it has no way to mend.
    fn check(self, file: &Path) -> Result<(), EffectError> {
        if self == Self::View { disk::open_effect(file).map(drop) } else { Ok(()) }
    }
}

/// What the window starts with.
#[derive(Clone, Debug)]
pub struct Launch {
    pub mode: Mode,
    /// A file or a preset's name. The editor also takes a `.json` file that doesn't exist yet.
    pub effect: Option<PathBuf>,
    pub quality: Quality,
    pub seed: u64,
    pub parameters: Vec<(String, Datum)>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no display to open a window on; `motes render` draws an effect without one")]
    NoDisplay,
    #[error("no window could be drawn: {0}; `motes render` draws an effect without one")]
    Window(String),
    #[error("{}: no such file, nor a preset ({})", .0.display(), Effect::preset_names().collect::<Vec<_>>().join(", "))]
    NoSuchEffect(PathBuf),
    #[error("{0}")]
    Unplayable(String),
    #[error(transparent)]
    Effect(#[from] EffectError),
    #[error(transparent)]
    Scene(#[from] motes::Error),
}

/// Opens the window, and returns when it is closed.
#[cfg(not(target_family = "wasm"))]
pub fn run(launch: &Launch) -> Result<(), Error> {
    window::desktop::run(app::App::new(launch, recovery::users_store())?)
}

/// The effect files in these folders of the repository's fixtures.
#[cfg(test)]
fn fixtures_in(folders: &[&str]) -> Vec<PathBuf> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    let files = folders.iter().flat_map(|folder| fixtures.join(folder).read_dir().unwrap());
    let is_effect = |file: &PathBuf| file.extension().is_some_and(|it| it == "json");
    let effects: Vec<_> = files.map(|entry| entry.unwrap().path()).filter(is_effect).collect();
    assert!(!effects.is_empty());
    effects
}
