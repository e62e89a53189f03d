//! Where a glTF file's bytes are: in its binary chunk, in data URIs, or in other files.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::document::Buffer;
use super::{malformed, wrong_version};
use crate::assets::geometry::GeometryError;
use crate::assets::geometry::import::{BufferLoader, MAX_FILE_BYTES};
use crate::assets::geometry::limits::Limit;

const HEADER_BYTES: usize = 12;
const BUFFER_BYTES: Limit = Limit { what: "bytes in buffers", most: MAX_FILE_BYTES as usize };

/// The JSON of a `.glb` file, and its binary chunk if it has one.
pub(super) fn split_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), GeometryError> {
    let cut_short = || malformed("the file is cut short");
    let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or_else(cut_short)?;
    if header[4..8] != 2u32.to_le_bytes() {
        return Err(wrong_version());
    }
    let (json, rest) = chunk(rest, b"JSON").ok_or_else(cut_short)?;
    Ok((json, chunk(rest, b"BIN\0").map(|(binary, _)| binary)))
}

/// The content of the chunk at the start of `bytes`, and what follows it.
fn chunk<'a>(bytes: &'a [u8], kind: &[u8; 4]) -> Option<(&'a [u8], &'a [u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.strip_prefix(kind)?.split_at_checked(u32::from_le_bytes(*length) as usize)
}

pub(super) fn load<'a>(
    buffers: &[Buffer],
    mut binary: Option<&'a [u8]>,
    load_buffer: BufferLoader,
) -> Result<Vec<Cow<'a, [u8]>>, GeometryError> {
    let mut total = 0;
    let load = |buffer: &Buffer| {
        let bytes = match &buffer.uri {
            Some(uri) => Cow::Owned(fetch(uri, load_buffer)?),
            None => binary.take().ok_or_else(|| malformed("a buffer's data is missing"))?.into(),
        };
        total += bytes.len();
        BUFFER_BYTES.check(total).map(|()| bytes)
    };
    buffers.iter().map(load).collect()
}

/// The file that a URI names, unless it holds the data itself.
pub(super) fn file_of(uri: &str) -> Option<Cow<'_, str>> {
    (!uri.starts_with("data:")).then(|| percent_decode_str(uri).decode_utf8_lossy())
}

fn fetch(uri: &str, load_buffer: BufferLoader) -> Result<Vec<u8>, GeometryError> {
    let Some(name) = file_of(uri) else {
        let text = uri.split_once(";base64,").map(|(_, text)| text.trim_end_matches('='));
        let bytes = text.and_then(|text| STANDARD_NO_PAD.decode(text).ok());
        return bytes.ok_or_else(|| malformed("a buffer's data URI is not base64"));
    };
    load_buffer(&name)
        .map_err(|cause| GeometryError::Unreadable(format!("buffer `{name}`: {cause}")))
}
