//! Writing to the terminal, to pipes and to files.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Writes `text` and a newline to stdout. A reader that has left, as `head` does, is no error.
pub fn print(text: &str) -> io::Result<()> {
    print_with(|stdout| writeln!(stdout, "{text}"))
}

/// [`print`] for output that is too long to be gathered first.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes `message` and a newline to stderr, without the panic of `eprintln!` if that is closed.
pub fn report(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a file whole or not at all. The error names the path.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes).map_err(|error| {
        let message = format!("cannot write {}: {error}", path.display());
        io::Error::new(error.kind(), message)
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a link, pipe or device instead of writing through it.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.exists() && !path.is_file() {
        return std::fs::write(path, bytes);
    }
    // Renaming is atomic only within a file system, so the draft goes beside its target. It is
    // opened here because `tempfile` would make it private to its owner.
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
