//! Standard output and standard error, either of which may be a pipe that its reader has closed.
//!
//! Text may quote names from files, so its control characters are spelled out.

use fillrate_report::printable;
use std::fmt::Display;
use std::io::{self, Write};

/// Prints a result. A closed pipe, as under `head`, is no error, and changes no exit status.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(printable(&text.to_string()).as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => anyhow::bail!("cannot write the results: {cause}"),
        _ => Ok(()),
    }
}

pub fn warn(text: impl Display) {
    eprint(format_args!("warning: {text}"));
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn eprint(text: impl Display) {
    writeln!(io::stderr(), "{}", printable(&text.to_string())).ok();
}
