//! The errors of every job.

use std::path::{Path, PathBuf};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done. The message names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A path names a folder, a pipe or a device.
    #[error("{} is not a regular file: give a .trace, .frlog, .ron or .jsonl file, scene:NAME, or - for a pipe", .0.display())]
    NotAFile(PathBuf),
    /// A file is of some other kind.
    #[error("{} is not a log: expected an apitrace recording, or a .frlog, .ron or .jsonl log", .0.display())]
    NotALog(PathBuf),
    /// A file is not the JSON of a report.
    #[error("{} is not a report in JSON: {cause}", path.display())]
    #[non_exhaustive]
    NotAReport {
        /// The file.
        path: PathBuf,
        /// What it lacks.
        cause: String,
    },
    /// A saved report, or a file of golden vectors, says something impossible.
    #[error("{}: {message}", path.display())]
    #[non_exhaustive]
    Malformed {
        /// The file.
        path: PathBuf,
        /// What is wrong, where, and the remedy.
        message: String,
    },
    /// A `.ron`, `.frlog` or `.jsonl` file is damaged.
    #[error(transparent)]
    Log(#[from] fillrate_stream::log::Error),
    /// An apitrace recording is damaged, or is of an API that cannot be imported.
    #[error(transparent)]
    Import(#[from] fillrate_import::Error),
    /// A scene or one of its parameters is unknown, or a value is out of range.
    #[error(transparent)]
    Scene(#[from] fillrate_scenes::Error),
    /// A chip is unknown or impossible.
    #[error(transparent)]
    Chip(#[from] fillrate_chip::Error),
    /// The stream goes past a limit.
    #[error(transparent)]
    Gpu(#[from] fillrate_gpu::Error),
    /// The system would not start a thread.
    #[error("cannot start a thread: {0}")]
    Thread(std::io::Error),
    /// A chip could not go on with a log.
    #[error("{log}: in frame {frame}{}: {cause}", call.map(|call| format!(", call {call}")).unwrap_or_default())]
    #[non_exhaustive]
    InLog {
        /// The log's name.
        log: String,
        /// The frame that the chip had reached.
        frame: u64,
        /// The recorded call, if the log numbers them.
        call: Option<u64>,
        /// What stopped it.
        cause: Box<fillrate_gpu::Error>,
    },
    /// The figures of single draws would take more than [`Options::memory_limit`](crate::Options), given here.
    #[error("the figures of single draws need more than the memory limit of {} MiB", .0 >> 20)]
    TooManyDraws(u64),
    /// What was asked for is malformed, or the log does not have it.
    #[error("{0}")]
    Invalid(String),
    /// An output could not be written, or an observer failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Whether a higher [`Options::memory_limit`](crate::Options) would have let the job go on.
    pub fn is_memory_limit(&self) -> bool {
        let is_limit = |error: &_| matches!(error, fillrate_gpu::Error::Limit(fillrate_gpu::LimitError::Memory(_)));
        match self {
            Self::Gpu(cause) => is_limit(cause),
            Self::InLog { cause, .. } => is_limit(cause),
            Self::Import(cause) => cause.is_memory_limit(),
            other => matches!(other, Self::TooManyDraws(_)),
        }
    }

    /// Whether a chip turned out unable to show the log's window.
    pub(crate) fn is_impossible_chip(&self) -> bool {
        matches!(self, Self::InLog { cause, .. } if matches!(**cause, fillrate_gpu::Error::Chip(_)))
    }

    pub(crate) fn malformed(path: &Path, message: String) -> Self {
        Self::Malformed { path: path.to_owned(), message }
    }

    /// Adds the log and the place to an error of the chip, which knows neither. A reader's errors already name both.
    pub(crate) fn in_log(self, log: &str, frame: u64, call: Option<u64>) -> Self {
        match self {
            Self::Gpu(cause) => Self::InLog { log: log.to_owned(), frame, call, cause: Box::new(cause) },
            other => other,
        }
    }
}
