use std::fmt;
use std::path::{Path, PathBuf};

/// Why an effect was refused, and where the fault is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EffectError {
    problem: Problem,
    cause: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    /// Innermost first, the order in which it is gathered.
    path: Vec<PathStep>,
}

/// The kind of an [`EffectError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The effect's file could not be read.
    Unreadable,
    /// The text is not JSON, even allowing for comments and trailing commas.
    Syntax,
    /// The format version is not one that this release reads.
    Version,
    /// A key is not one of the settings.
    UnknownKey,
    /// A key that has no default is absent.
    Missing,
    /// A setting has the wrong form, such as a string in place of a number.
    WrongType,
    /// A number is beyond its limits, or a word is not one of the options.
    OutOfRange,
    /// Settings contradict each other.
    Conflict,
    /// A file that the effect names is missing or broken.
    Asset,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum PathStep {
    Key(String),
    Index(usize),
}

impl EffectError {
    /// What kind of fault it is.
    pub fn problem(&self) -> Problem {
        self.problem
    }

    /// The effect's file, if it came from one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line of the fault, counted from 1, if it was found while reading text.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The setting at fault, such as `emitters[0].launch.speed`. Empty for the effect as a whole.
    pub fn path(&self) -> String {
        let step = |step: &PathStep| match step {
            PathStep::Key(key) => format!(".{key}"),
            PathStep::Index(index) => format!("[{index}]"),
        };
        let path: String = self.steps().map(step).collect();
        path.strip_prefix('.').unwrap_or(&path).into()
    }

    pub(crate) fn new(problem: Problem, cause: impl Into<String>) -> Self {
        Self { problem, cause: cause.into(), file: None, line: None, path: Vec::new() }
    }

    pub(crate) fn under(mut self, key: &str) -> Self {
        self.path.push(PathStep::Key(key.into()));
        self
    }

    pub(crate) fn at(mut self, index: usize) -> Self {
        self.path.push(PathStep::Index(index));
        self
    }

    pub(crate) fn in_file(self, file: Option<&Path>) -> Self {
        Self { file: file.map(Into::into), ..self }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &PathStep> {
        self.path.iter().rev()
    }
}

impl fmt::Display for EffectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path())?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for EffectError {}
