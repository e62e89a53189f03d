//! Asking for a file with the system's own dialog, while the window goes on playing.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

/// Nobody cancels a dialog this soon, so then none has opened.
const BLINK: Duration = Duration::from_millis(400);

#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page asks by itself"))]
pub struct Question<'a> {
    pub title: &'a str,
    pub folder: &'a Path,
    pub extensions: &'a [String],
    /// The name that is proposed, if the file is to be written.
    pub new_name: Option<String>,
}

pub type Answer = Pin<Box<dyn Future<Output = Option<PathBuf>>>>;

#[cfg(target_family = "wasm")]
pub fn ask_the_system(_: Question) -> Answer {
    Box::pin(async { None })
}

#[cfg(not(target_family = "wasm"))]
pub fn ask_the_system(Question { title, folder, extensions, new_name }: Question) -> Answer {
    let dialog = rfd::AsyncFileDialog::new()
        .set_title(title)
        .set_directory(folder)
        .add_filter(extensions.join(", "), extensions);
    Box::pin(async move {
        let file = match new_name {
            Some(name) => dialog.set_file_name(name).save_file().await,
            None => dialog.pick_file().await,
        };
        file.map(PathBuf::from)
    })
}

pub struct Picker {
    answer: Answer,
    since: Instant,
}

impl Picker {
    pub fn new(answer: Answer) -> Self {
        Self { answer, since: Instant::now() }
    }

    /// The window is drawn several times a second anyway, so nothing needs waking.
    pub fn poll(&mut self) -> Poll<Result<Option<PathBuf>, &'static str>> {
        self.answer.as_mut().poll(&mut Context::from_waker(Waker::noop())).map(|file| match file {
            None if self.since.elapsed() < BLINK => {
                Err("No file dialog opened. On Linux it needs xdg-desktop-portal or zenity.")
            }
            file => Ok(file),
        })
    }
}
