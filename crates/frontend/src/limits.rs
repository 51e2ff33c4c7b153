//! Holds a stream to its limits.

use fillrate_stream::limits::MAX_SIDE;

/// The host memory that one draw's vertices may take after lighting, clipping and stippling.
pub(crate) const MAX_SHADED_BYTES: usize = 256 << 20;

/// A command that is past one of the limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A surface, texture or pixel rectangle is too large.
    #[error("a {what} of {width}x{height} is past the limit of {MAX_SIDE} a side; make it smaller")]
    Size {
        /// Which of them.
        what: &'static str,
        /// Its width.
        width: u32,
        /// Its height.
        height: u32,
    },
    /// There are too many of something.
    #[error("{count} {what} are past the limit of {limit}; use fewer")]
    Count {
        /// Of what.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// Surfaces and textures together take too much memory.
    #[error("surfaces and textures need more than the memory limit of {} MiB; raise the limit", .0 >> 20)]
    Memory(u64),
    /// One draw makes too many vertices.
    #[error("the vertices that one draw makes are past the limit of {} MiB; split the draw", MAX_SHADED_BYTES >> 20)]
    ShadedVertices,
}

pub(crate) fn check_size(what: &'static str, width: u32, height: u32) -> Result<(), Error> {
    if width.max(height) > MAX_SIDE { Err(Error::Size { what, width, height }) } else { Ok(()) }
}

pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    if count > limit { Err(Error::Count { what, count, limit }) } else { Ok(()) }
}

/// The host memory that surfaces and textures may take.
#[derive(Debug)]
pub(crate) struct Budget {
    limit: u64,
    used: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, used: 0 }
    }

    /// Four bytes a pixel with padding, and the tables that name the resource here and in the cost half.
    fn bytes((width, height): (u32, u32)) -> u64 {
        const TABLES: u64 = 4096;
        4 * u64::from(width.next_multiple_of(8)) * u64::from(height.next_multiple_of(8)) + TABLES
    }

    pub fn take(&mut self, size: (u32, u32)) -> Result<(), Error> {
        let used = self.used + Self::bytes(size);
        if used > self.limit {
            return Err(Error::Memory(self.limit));
        }
        self.used = used;
        Ok(())
    }

    pub fn release(&mut self, size: (u32, u32)) {
        self.used -= Self::bytes(size);
    }
}
