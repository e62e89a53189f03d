//! Recognises files that a locale filled with decimal commas.
//!
//! They are refused, not repaired: `1,5,2,3` could be (1.5, 2, 3), (1, 5.2, 3) or (1, 5, 2.3).

use super::tokens::Tokens;
use crate::assets::field::{FieldError, FieldErrorKind};
use crate::assets::text::{excerpt, numbered_lines};

/// Refuses text that can only be decimal commas, even if its count happens to come out right.
pub(super) fn refuse_if_certain(text: &str) -> Result<(), FieldError> {
    let certain = numbered_lines(text)
        .filter(|(line, _)| !line.contains('.'))
        .find_map(|(line, number)| Some((certain_decimal(line)?, number)));
    match certain {
        Some((found, line)) => Err(FieldErrorKind::DecimalComma { found }.on_line(line)),
        None => Ok(()),
    }
}

/// Names decimal commas as a possible cause of `error`, if they could be.
pub(super) fn add_if_suspected(error: FieldError, text: &str) -> FieldError {
    let could_explain = match error.kind() {
        FieldErrorKind::WrongCount { expected, found, .. } => found > expected,
        // From `4,0,3,0,2,0`.
        FieldErrorKind::BadDimension { found } => found == "0",
        // From `1,5;2;3`.
        FieldErrorKind::NotANumber { found } => found.contains(';'),
        _ => false,
    };
    if !could_explain {
        return error;
    }
    let suspect =
        numbered_lines(text).find_map(|(line, number)| Some((possible_decimal(line)?, number)));
    let Some((found, line)) = suspect else {
        return error;
    };
    error.map_kind(|symptom| FieldErrorKind::PossibleDecimalComma {
        symptom: Box::new(symptom),
        found,
        line,
    })
}

/// Finds `1,05`, since no writer pads a number with zeros, or a row such as `1,5 2,5 3,5`.
fn certain_decimal(line: &str) -> Option<String> {
    let is_padded = |pair: &Pair| matches!(pair.fraction.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_one_pair = |word: &str| word.split_once(',').and_then(Pair::new).is_some();
    let is_row_of_pairs = words(line).all(is_one_pair) && words(line).count() == 3;
    pairs(line).find(|pair| is_row_of_pairs || is_padded(pair)).map(Pair::quoted)
}

/// Finds `1,5` on a line that is too long for one vector.
fn possible_decimal(line: &str) -> Option<String> {
    let numbers: usize = words(line).map(|word| Tokens::new(word).count()).sum();
    let is_suspect = match numbers {
        0..=3 => false,
        4..=6 => true,
        // The line may be the whole file, where integer dimensions beside decimal points are normal.
        _ => !line.contains('.'),
    };
    pairs(line).next().filter(|_| is_suspect).map(Pair::quoted)
}

/// Neighbours that would make one number if the comma between them were a point.
struct Pair<'a> {
    whole: &'a str,
    fraction: &'a str,
}

impl<'a> Pair<'a> {
    fn new((whole, fraction): (&'a str, &'a str)) -> Option<Self> {
        let digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let unsigned = whole.strip_prefix(['-', '+']).unwrap_or(whole);
        let before_exponent = fraction.split(['e', 'E']).next()?;
        (digits(unsigned) && digits(before_exponent)).then_some(Self { whole, fraction })
    }

    fn quoted(self) -> String {
        excerpt(&format!("{},{}", self.whole, self.fraction))
    }
}

fn pairs(line: &str) -> impl Iterator<Item = Pair<'_>> {
    words(line).flat_map(|word| word.split(',').zip(word.split(',').skip(1))).filter_map(Pair::new)
}

/// Splits at everything that such a locale puts between numbers, apart from a bare comma.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ';', '"'])
        .map(|word| word.trim_matches(','))
        .filter(|word| !word.is_empty())
}
