//! Why the effect can't be shown or saved as it is.

use std::fmt::Display;

use motes::effect::EffectError;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    /// The setting to blame, as a JSON pointer into the document. Empty if there is none.
    pub pointer: String,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), pointer: String::new() }
    }

    /// For settings in memory, whose line numbers mean nothing to the user.
    pub fn in_settings(error: EffectError) -> Self {
        let path = error.path().replace(['.', '['], "/").replace(']', "");
        Self {
            message: error.to_string().trim_start_matches("line 1: ").into(),
            pointer: if path.is_empty() { path } else { format!("/{path}") },
        }
    }

    pub fn is_under(&self, pointer: &str) -> bool {
        self.pointer
            .strip_prefix(pointer)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl From<motes::Error> for Fault {
    fn from(error: motes::Error) -> Self {
        match error {
            motes::Error::Effect(error) => Self::in_settings(error),
            error => Self::new(error),
        }
    }
}
