//! A row of the table: one of our figures, judged against its target.

use crate::{figure::Figure, measurements::Measurements, run::Run};

pub struct Row {
    pub name: &'static str,
    pub ours: Figure,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// Theirs takes at least this many times as long as ours.
    TimesFaster(f64, Figure),
    /// Ours takes at most this many times as long as the other.
    TimesAsLong(f64, Figure),
    /// Ours stays under this value, in its own unit.
    Under(f64),
    /// Ours reaches this value at most, in its own unit.
    AtMost(f64),
}

pub struct Verdict {
    pub ours: f64,
    pub theirs: Option<f64>,
    /// The way round that the target states it.
    pub ratio: Option<f64>,
    pub met: bool,
}

impl Row {
    pub fn runs(&self) -> Vec<Run> {
        match self.target {
            Target::TimesFaster(_, theirs) | Target::TimesAsLong(_, theirs) => {
                [self.ours.runs(), theirs.runs()].concat()
            }
            Target::Under(_) | Target::AtMost(_) => self.ours.runs(),
        }
    }

    /// The verdict, or the reason why there is none.
    pub fn judge(&self, measurements: &Measurements) -> Result<Verdict, String> {
        let ours = self.ours.value(measurements)?;
        let absolute = |met| Verdict { ours, theirs: None, ratio: None, met };
        let relative =
            |theirs, ratio, met| Verdict { ours, theirs: Some(theirs), ratio: Some(ratio), met };
        Ok(match self.target {
            Target::TimesFaster(least, theirs) => {
                let theirs = theirs.value(measurements)?;
                let ratio = theirs / ours;
                relative(theirs, ratio, ratio >= least)
            }
            Target::TimesAsLong(most, theirs) => {
                let theirs = theirs.value(measurements)?;
                let ratio = ours / theirs;
                relative(theirs, ratio, ratio <= most)
            }
            Target::Under(limit) => absolute(ours < limit),
            Target::AtMost(limit) => absolute(ours <= limit),
        })
    }
}
