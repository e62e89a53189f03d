//! Writing to the terminal and to pipes, and getting ready to write files.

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

pub fn make_folder_of(file: &Path) -> io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot make {}: {error}", folder.display()))
    })
}

/// Finds out before the work, not after it, that a file can't be made.
pub fn check_writable(file: &Path) -> io::Result<()> {
    // To open a pipe and close it would send its reader away.
    if file.exists() && !file.is_file() && !file.is_dir() {
        return Ok(());
    }
    motes_preview::Draft::new(file).map(drop)
}
