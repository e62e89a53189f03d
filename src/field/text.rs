//! Bytes to text.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 with a byte order mark. Malformed bytes become U+FFFD.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
