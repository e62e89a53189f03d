//! Splits FGA text at commas and white space, and reads the pieces as numbers.

use crate::assets::text::{excerpt, line_breaks};
use crate::error::{FieldError, FieldErrorKind, MAX_CELLS_PER_AXIS};

/// The text between two separators.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
}

impl Token<'_> {
    pub fn number(self) -> Result<f32, FieldError> {
        self.text.parse().or_else(|_| self.unusual_number())
    }

    /// A whole number, though several writers print it as `16.000000`.
    pub fn dimension(self) -> Result<u32, FieldError> {
        let value = self.number()?;
        if value.fract() == 0.0 && (1.0..=MAX_CELLS_PER_AXIS as f32).contains(&value) {
            return Ok(value as u32);
        }
        let found = excerpt(self.text);
        Err(FieldErrorKind::BadDimension { found }.on_line(self.line))
    }

    #[cold]
    fn unusual_number(self) -> Result<f32, FieldError> {
        if is_windows_non_finite(self.text) {
            return Ok(f32::NAN);
        }
        let found = excerpt(self.text);
        let lacks_only_a_digit = format!("{}0", self.text).parse::<f32>().is_ok();
        let kind = if lacks_only_a_digit {
            FieldErrorKind::NumberCutShort { found }
        } else {
            FieldErrorKind::NotANumber { found }
        };
        Err(kind.on_line(self.line))
    }
}

/// Microsoft's C runtimes print `-nan(ind)`, `1.#QNAN0`, `-1.#IND00` and `1.#INF00`.
fn is_windows_non_finite(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    ["nan(", "1.#QNAN", "1.#SNAN", "1.#IND", "1.#INF"]
        .iter()
        .any(|spelling| unsigned.starts_with(spelling))
}

/// The tokens of a text. Lines end with LF, CRLF or CR.
pub(super) struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        // Separators are ASCII, so searching bytes finds character boundaries, and is faster.
        let start = self.rest.bytes().position(|byte| !is_separator(byte))?;
        let (gap, rest) = self.rest.split_at(start);
        let length = rest.bytes().position(is_separator).unwrap_or(rest.len());
        let (text, rest) = rest.split_at(length);
        self.line += line_breaks(gap.as_bytes());
        self.rest = rest;
        Some(Token { text, line: self.line })
    }
}

fn is_separator(byte: u8) -> bool {
    byte == b',' || byte.is_ascii_whitespace()
}
