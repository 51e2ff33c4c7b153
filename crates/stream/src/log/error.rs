//! Why a log cannot be read.

use super::VERSION;
use ron::error::Position;
use std::io;
use std::path::{Path, PathBuf};

/// A log cannot be read. The message names the file, the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct Error {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("this is not a fillrate log: a .ron log starts with `Log(`, a .jsonl with `{{`, and a .frlog with FRLOG")]
    NotALog,
    #[error("this log is of version {0}, and this fillrate reads up to version {VERSION}: install a newer one")]
    Newer(u32),
    #[error("{0}")]
    Limit(String),
    #[error("the log is damaged {place}: {cause}. Copy or convert it again")]
    Damaged { place: String, cause: String },
    #[error("line {line}, column {column}: {cause}\n{excerpt}")]
    Text { line: usize, column: usize, cause: String, excerpt: String },
}

impl Fault {
    pub(super) fn in_file(self, path: &Path) -> Error {
        Error { path: path.to_owned(), fault: self }
    }

    /// A fault at a place in `text`.
    pub(super) fn in_text(text: &str, place: Position, cause: impl ToString) -> Self {
        Self::in_line(text.lines().nth(place.line.saturating_sub(1)).unwrap_or_default(), place, cause)
    }

    /// A fault in a line, shown with that part of the line and a mark below it.
    pub(super) fn in_line(text: &str, Position { line, col: column }: Position, cause: impl ToString) -> Self {
        const CONTEXT: usize = 60;
        let (characters, skipped) = (text.chars(), column.saturating_sub(CONTEXT));
        let shown: String =
            characters.skip(skipped).take(2 * CONTEXT).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let excerpt = format!("  {shown}\n  {:>1$}", '^', column - skipped);
        Self::Text { line, column, cause: cause.to_string(), excerpt }
    }
}

/// Unwraps a fault that had to pass through [`io::Read`].
pub(super) fn from_io(error: io::Error) -> Fault {
    error.downcast().unwrap_or_else(Fault::Io)
}
