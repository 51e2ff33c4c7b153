//! Reads the format's bytes, numbers and strings from the decompressed stream.

use super::container::Decompressor;
use super::limits;
use crate::error::{Limit, Problem, Result};
use std::ops::Range;

/// Keeps the bytes since the last [`mark`](Self::mark) contiguous, so that a call's blobs need no copying.
pub struct Input {
    decompressor: Decompressor,
    spare: Vec<u8>,
    buffer: Vec<u8>,
    mark: usize,
    position: usize,
    expanded: u64,
    expansion: Limit,
    file_bytes: u64,
}

impl Input {
    pub fn new(decompressor: Decompressor, file_length: u64) -> Self {
        let (spare, buffer, expansion) = (Vec::new(), Vec::new(), limits::expansion(file_length));
        Self { decompressor, spare, buffer, mark: 0, position: 0, expanded: 0, expansion, file_bytes: 0 }
    }

    /// How much of the file has been used.
    pub fn file_bytes(&self) -> u64 {
        self.file_bytes
    }

    /// Allows the bytes read so far to be discarded.
    #[inline]
    pub fn mark(&mut self) {
        self.mark = self.position;
    }

    /// All that has been read since the mark.
    #[inline]
    pub fn marked(&self) -> &[u8] {
        &self.buffer[self.mark..self.position]
    }

    /// Brings in another piece; false at the end of the stream.
    #[cold]
    fn extend(&mut self) -> Result<bool> {
        self.buffer.drain(..self.mark);
        self.position -= std::mem::take(&mut self.mark);
        limits::CALL_BYTES.check(self.buffer.len() as u64)?;
        let piece = self.decompressor.next(std::mem::take(&mut self.spare))?;
        self.expanded += piece.bytes.len() as u64;
        self.expansion.check(self.expanded)?;
        self.buffer.extend_from_slice(&piece.bytes);
        (self.spare, self.file_bytes) = (piece.bytes, piece.file_bytes);
        Ok(!self.spare.is_empty())
    }

    #[cold]
    fn require(&mut self, count: usize) -> Result<()> {
        while self.buffer.len() - self.position < count {
            if !self.extend()? {
                return Err(Problem::CutOff.into());
            }
        }
        Ok(())
    }

    /// The next byte, which stays unread; `None` at the end of the stream.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        if self.position == self.buffer.len() {
            self.extend()?;
        }
        Ok(self.buffer.get(self.position).copied())
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        loop {
            if let Some(bytes) = self.buffer.get(self.position..).and_then(<[u8]>::first_chunk) {
                self.position += N;
                return Ok(*bytes);
            }
            self.require(N)?;
        }
    }

    #[inline(always)]
    pub fn byte(&mut self) -> Result<u8> {
        loop {
            if let Some(&byte) = self.buffer.get(self.position) {
                self.position += 1;
                return Ok(byte);
            }
            self.require(1)?;
        }
    }

    /// Unsigned LEB128.
    #[inline(always)]
    pub fn varint(&mut self) -> Result<u64> {
        let (mut value, mut shift) = (0, 0);
        while shift < u64::BITS {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
            shift += 7;
        }
        Err(Problem::damaged("a number is longer than 64 bits"))
    }

    /// A tag for the sign, then a magnitude.
    #[inline]
    pub fn signed(&mut self) -> Result<i64> {
        match self.byte()? {
            3 => Ok((self.varint()? as i64).wrapping_neg()),
            4 => Ok(self.varint()? as i64),
            _ => Err(Problem::damaged("an enumeration's value is no integer")),
        }
    }

    /// Passes a length and that many bytes, and says where they lie in [`marked`](Self::marked).
    pub fn counted(&mut self) -> Result<Range<usize>> {
        let count = limits::CALL_BYTES.check(self.varint()?)?;
        if self.buffer.len() - self.position < count {
            self.require(count)?;
        }
        self.position += count;
        let end = self.position - self.mark;
        Ok(end - count..end)
    }

    pub fn text(&mut self) -> Result<String> {
        let range = self.counted()?;
        Ok(String::from_utf8_lossy(&self.marked()[range]).into_owned())
    }
}
