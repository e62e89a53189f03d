use std::fmt;
use std::path::{Path, PathBuf};

/// Why an effect was refused, and where the fault is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EffectError {
    problem: Problem,
    cause: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    /// The innermost step comes first, because callers add theirs as the error propagates.
    path: Vec<PathStep>,
    /// The fault is in a file that the effect inherits from, so callers must not change its
    /// location.
    in_parent: bool,
    missing_file: Option<Box<str>>,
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
    /// Custom WGSL or an expression is not valid, or doesn't give what it must.
    Wgsl,
    /// The effect's file is neither UTF-8 nor UTF-16 with a byte order mark.
    Encoding,
    /// The effect needs a Cargo feature that this build of motes lacks.
    Unsupported,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PathStep {
    Key(String),
    Index(usize),
}

impl EffectError {
    /// What kind of fault it is.
    pub fn problem(&self) -> Problem {
        self.problem
    }

    /// The effect's file, if it came from one, or the parent's file if the fault is there.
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

    /// The name of the file that has to be inserted before the effect can be read, if its assets are
    /// [only in memory](crate::effect::Assets::only_in_memory).
    pub fn missing_file(&self) -> Option<&str> {
        self.missing_file.as_deref()
    }

    pub(crate) fn for_want_of(self, name: Option<&str>) -> Self {
        Self { missing_file: name.map(Into::into), ..self }
    }

    pub(crate) fn new(problem: Problem, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self {
            problem,
            cause,
            file: None,
            line: None,
            path: Vec::new(),
            in_parent: false,
            missing_file: None,
        }
    }

    pub(crate) fn under(self, key: &str) -> Self {
        self.unless_in_parent(|error| error.path.push(PathStep::Key(key.into())))
    }

    pub(crate) fn at(self, index: usize) -> Self {
        self.unless_in_parent(|error| error.path.push(PathStep::Index(index)))
    }

    /// Puts it under a whole path, whose outermost step is first.
    pub(crate) fn below(self, path: &[PathStep]) -> Self {
        self.unless_in_parent(|error| error.path.extend(path.iter().rev().cloned()))
    }

    pub(crate) fn in_file(self, file: Option<&Path>) -> Self {
        self.unless_in_parent(|error| error.file = file.map(Into::into))
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        self.unless_in_parent(|error| error.line = Some(line))
    }

    /// Fixes the error's location in a parent's file. The files that extend it then add nothing.
    pub(crate) fn in_parent_file(self, parent: PathBuf) -> Self {
        self.unless_in_parent(|error| (error.file, error.in_parent) = (Some(parent), true))
    }

    /// Takes `emitters[index]` off the start of the path, if it is there.
    pub(crate) fn split_emitter(mut self) -> (Self, Option<usize>) {
        match self.path.as_slice() {
            &[.., PathStep::Index(index), PathStep::Key(ref key)] if key == "emitters" => {
                self.path.truncate(self.path.len() - 2);
                (self, Some(index))
            }
            _ => (self, None),
        }
    }

    pub(crate) fn with_hint(self, hint: &str) -> Self {
        self.unless_in_parent(|error| error.cause = format!("{}; {hint}", error.cause))
    }

    pub(crate) fn with_sentence(self, sentence: &str) -> Self {
        Self { cause: format!("{} {sentence}", self.cause), ..self }
    }

    /// Adds to the forms that were expected, unless the fault is in a part of the setting.
    pub(crate) fn or_forms(mut self, forms: &[&str]) -> Self {
        let is_of_form = self.problem == Problem::WrongType && self.path.is_empty();
        if let Some((wanted, found)) = self.cause.split_once(", found ").filter(|_| is_of_form) {
            let others: String = forms.iter().map(|form| format!(", or {form}")).collect();
            self.cause = format!("{wanted}{others}, found {found}");
        }
        self
    }

    /// Moves the path into the message, for a fault that isn't where the file's text is.
    pub(crate) fn with_context(self, context: &str) -> Self {
        Self::new(self.problem, format!("{context}: {self}")).for_want_of(self.missing_file())
    }

    fn unless_in_parent(mut self, place: impl FnOnce(&mut Self)) -> Self {
        if !self.in_parent {
            place(&mut self);
        }
        self
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = &PathStep> {
        self.path.iter().rev()
    }
}

/// Refuses the setting `key`, which contradicts another.
pub(crate) fn conflict(key: &str, cause: &str) -> Result<(), EffectError> {
    Err(EffectError::new(Problem::Conflict, cause).under(key))
}

pub(crate) fn missing(cause: &str) -> Result<(), EffectError> {
    Err(EffectError::new(Problem::Missing, cause))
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
