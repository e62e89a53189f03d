//! An archive as a ZIP file, whose comment is the effect's path.

use std::fmt::Display;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{Archive, Error, Files, file_name, paths};

/// The most that an archive's files hold together.
pub const MAX_ARCHIVE_BYTES: u64 = 512 << 20;
/// The most files and folders that an archive may have.
pub const MAX_ARCHIVE_FILES: usize = 4096;
/// Each is read, to find the one that needs the others.
pub(crate) const MAX_EFFECTS: usize = 256;

pub(crate) fn damaged(cause: impl Display) -> Error {
    Error::Damaged(cause.to_string())
}

impl Archive {
    /// Reads a ZIP file, ours or that of a folder with one effect.
    pub fn from_zip(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_zip_within(bytes, MAX_ARCHIVE_BYTES)
    }

    pub(crate) fn from_zip_within(bytes: &[u8], limit: u64) -> Result<Self, Error> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let too_large = || Error::Limit(format!("{} MiB when unpacked", limit >> 20));
        if zip.len() > MAX_ARCHIVE_FILES {
            return Err(Error::Limit(format!("{MAX_ARCHIVE_FILES} files")));
        }
        let (mut files, mut room) = (Files::new(), limit);
        for index in 0..zip.len() {
            let entry = zip.by_index(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            if name.starts_with('/')
                || name.contains(':')
                || name.split('/').any(|step| step == "..")
            {
                return Err(Error::Outside(name));
            }
            // macOS adds a twin of each file for its attributes.
            if name.ends_with('/') || file_name(&name).starts_with("._") {
                continue;
            }
            if entry.size() > room {
                return Err(too_large());
            }
            // The size that an entry declares may be a lie.
            let mut content = Vec::new();
            entry.take(room + 1).read_to_end(&mut content).map_err(damaged)?;
            room = room.checked_sub(content.len() as u64).ok_or_else(too_large)?;
            files.insert(paths::resolve("", &name), content.into());
        }
        match String::from_utf8_lossy(zip.comment()).into_owned() {
            main if files.contains_key(&main) => Ok(Self { main, files }),
            _ => Self::of_files(files),
        }
    }

    /// The ZIP file of what the effect needs.
    pub fn to_zip(&self) -> Result<Vec<u8>, Error> {
        let (Self { main, files }, mut zip) =
            (self.tidied(), ZipWriter::new(Cursor::new(Vec::new())));
        for (path, content) in files {
            zip.start_file(path, SimpleFileOptions::default()).map_err(damaged)?;
            zip.write_all(&content).map_err(damaged)?;
        }
        zip.set_comment(main).map_err(damaged)?;
        Ok(zip.finish().map_err(damaged)?.into_inner())
    }
}
