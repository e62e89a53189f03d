//! What is wrong with the effect, or why a command was refused.

use std::fmt::Display;
use std::path::PathBuf;

use crate::document::pointer;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fault {
    /// The path of the setting, if there is one, and the cause.
    pub message: String,
    pub cause: String,
    /// The setting to blame, as a JSON pointer. Empty if there is none.
    pub pointer: String,
    /// Where it is in the document's text, for a fault that was found there.
    pub line: Option<usize>,
    /// The parent that has the fault, if one has.
    pub file: Option<PathBuf>,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), cause: message.to_string(), ..Self::default() }
    }

    pub fn is_under(&self, outer: &str) -> bool {
        pointer::is_under(&self.pointer, outer)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.line.into_iter().try_for_each(|line| write!(f, "line {line}: "))?;
        f.write_str(&self.message)
    }
}

impl From<motes::Error> for Fault {
    fn from(error: motes::Error) -> Self {
        Self::new(error)
    }
}
