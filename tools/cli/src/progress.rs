//! A progress bar that shows only on a terminal, and only for work that takes a while.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

/// Returns a function to be told the share that is done. Dropping it clears the bar.
pub fn bar(what: impl Into<String>) -> impl FnMut(f64) {
    let (what, start) = (what.into(), Instant::now());
    let mut shown = None;
    move |done| {
        if start.elapsed() > PATIENCE {
            let bar: &ProgressBar = shown.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{msg} {bar:30} {percent:>3}%");
                ProgressBar::new(STEPS)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                    .with_message(what.clone())
                    .with_finish(ProgressFinish::AndClear)
            });
            bar.set_position((done * STEPS as f64) as u64);
        }
    }
}
