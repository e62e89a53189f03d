//! Writing to the terminal and to pipes.

use std::io::{self, ErrorKind, Write};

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
