//! What the readers of text files share.

use std::borrow::Cow;

use crate::error::EncodingError;

/// Decodes UTF-8, or UTF-16 with a byte order mark, and refuses anything else.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, EncodingError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // NUL is valid UTF-8, but no text format allows it.
    match text.find(if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' }) {
        Some(offset) => Err(EncodingError { line: line_at(&text, offset) }),
        None => Ok(text),
    }
}

/// The line that the byte at `offset` is on, counted from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    line_breaks(&text.as_bytes()[..offset.min(text.len())]) + 1
}

/// Lines end with LF, CRLF or CR.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().flat_map(|line| line.split('\r')).zip(1..)
}

pub(crate) fn line_breaks(bytes: &[u8]) -> usize {
    let ends_line = |&index: &usize| match bytes[index] {
        b'\n' => true,
        b'\r' => bytes.get(index + 1) != Some(&b'\n'),
        _ => false,
    };
    (0..bytes.len()).filter(ends_line).count()
}

/// Enough of `text` to recognise it in a message. A binary file can be one huge word.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(32) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
