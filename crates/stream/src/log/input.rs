//! What a log is read from: a file, or bytes in memory.

use std::io::{Read, Seek};

pub(super) trait Input: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Input for T {}
