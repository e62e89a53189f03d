//! A row of the table: one of our figures, beside the figure that it is held against.

use crate::{figure::Figure, run::Run};

pub struct Row {
    pub name: &'static str,
    pub ours: Figure,
    pub against: Against,
}

#[derive(Clone, Copy)]
pub enum Against {
    /// The ratio says how many times as fast ours is.
    Peer(Figure),
    /// The ratio says how many times as long ours takes.
    Baseline(Figure),
    Nothing,
}

impl Row {
    pub fn other(&self) -> Option<Figure> {
        match self.against {
            Against::Peer(other) | Against::Baseline(other) => Some(other),
            Against::Nothing => None,
        }
    }

    pub fn runs(&self) -> Vec<Run> {
        self.other().into_iter().chain([self.ours]).flat_map(Figure::runs).collect()
    }
}
