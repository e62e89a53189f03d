//! Reading and compiling the document beside the frames, so that an edit never stops the window.

use std::path::PathBuf;
use std::time::Duration;

use motes::effect::{Quality, VisibleBox};
use motes::{CompiledEffect, Effect, Loader};

use crate::Mode;
use crate::document::State;
use crate::fault::Fault;
use crate::task::Task;

/// What is to be compiled.
pub struct Order {
    pub state: State,
    pub mode: Mode,
    pub quality: Quality,
    pub shows_overdraw: bool,
    /// For each emitter that a solo leaves out, whether it is an ancestor of one that is soloed.
    pub muted: Vec<(usize, bool)>,
}

pub struct Loaded {
    /// The editor plays what it can of a faulty effect. The viewer keeps the last good one.
    pub effect: Option<(Effect, CompiledEffect)>,
    pub faults: Vec<Fault>,
    pub files: Vec<PathBuf>,
}

pub struct Loading(Task<Loaded>);

impl Loading {
    pub fn begin(order: Order, loader: Loader) -> Self {
        Self(Task::begin(async move || order.compile(&loader)))
    }

    pub fn wait(&self, patience: Duration) -> Option<Loaded> {
        Some(self.0.wait(patience)?.unwrap_or_else(|_| {
            let faults = vec![Fault::new("Loading this effect crashed.")];
            Loaded { effect: None, faults, files: Vec::new() }
        }))
    }
}

impl Order {
    fn compile(&self, loader: &Loader) -> Loaded {
        let (mut files, mut has_tried) = (self.state.source.unread_files(), false);
        let sifted = self.state.sift(|whole| {
            files.extend(whole.files());
            if std::mem::replace(&mut has_tried, true) && self.mode == Mode::View {
                return Ok(None);
            }
            let effect = self.soloed(whole.at_quality(self.quality)?);
            let effect =
                if self.shows_overdraw { crate::cost::as_overdraw(effect) } else { effect };
            loader.compile(&effect).map(|compiled| Some((effect.with_estimates(), compiled)))
        });
        Loaded { effect: sifted.result.flatten(), faults: sifted.faults, files }
    }

    /// The parents of a soloed sub-emitter must still play, so they are only kept out of sight.
    fn soloed(&self, mut effect: Effect) -> Effect {
        for &(index, is_ancestor) in &self.muted {
            if let Some(emitter) = effect.emitters.get_mut(index) {
                emitter.enabled &= is_ancestor;
                emitter.visibility.bounds =
                    Some(VisibleBox::default().position([1e6; 3]).size(0.0));
            }
        }
        effect
    }
}
