//! Why a recording cannot be read.

use std::{io, path::PathBuf};

/// A recording that cannot be read any further. Its message names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}{problem}", path.display(), call.map(|call| format!("at call {call}: ")).unwrap_or_default())]
pub struct Error {
    pub(crate) path: PathBuf,
    pub(crate) call: Option<u64>,
    pub(crate) problem: Box<Problem>,
}

impl Error {
    /// Whether the file is of another kind altogether.
    pub fn is_not_a_trace(&self) -> bool {
        matches!(*self.problem, Problem::NotATrace)
    }

    /// Whether the recording needs more than the memory limit.
    pub fn is_memory_limit(&self) -> bool {
        matches!(*self.problem, Problem::Memory(_))
    }
}

/// Boxing keeps the parser's results in registers.
pub(crate) type Result<T> = std::result::Result<T, Box<Problem>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{0}")]
    Io(io::Error),
    #[error("not an apitrace recording")]
    NotATrace,
    #[error("trace format version {0} is newer than 6, the last that this fillrate reads")]
    Version(u64),
    #[error("the recording ends before its first whole call; record it again")]
    CutOff,
    #[error("the recording is damaged ({0}); copy or record it again")]
    Damaged(String),
    #[error("the recording goes past the limit of {most} {what}")]
    Limit { most: u64, what: &'static str },
    #[error("the recording's buffers and lists need more than the memory limit of {} MiB", .0 >> 20)]
    Memory(u64),
    #[error("this is a recording of {0}; fillrate replays OpenGL, DirectDraw and Direct3D 6 to 9")]
    Api(&'static str),
    #[error(
        "the program uses {0}, so no recording of it can be replayed; record it with Direct3D 6 or later, or OpenGL, if it \
         offers one"
    )]
    Unrecordable(&'static str),
    #[error("the recording holds no call to OpenGL, DirectDraw or Direct3D")]
    NoApi,
}

impl Problem {
    #[cold]
    pub fn damaged(cause: impl ToString) -> Box<Self> {
        Box::new(Self::Damaged(cause.to_string()))
    }
}

/// A stated bound on something that a recording can ask for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub most: u64,
    /// What is counted, as it reads after the number.
    pub what: &'static str,
}

impl Limit {
    /// `count`, if it is within the limit.
    #[inline]
    pub fn check(self, count: u64) -> Result<usize> {
        if count <= self.most { Ok(count as usize) } else { Err(self.exceeded()) }
    }

    #[cold]
    fn exceeded(self) -> Box<Problem> {
        Box::new(Problem::Limit { most: self.most, what: self.what })
    }
}
