//! The recorder's own container: raw Snappy blocks, each after its length.

use std::io::{self, ErrorKind, Read};

/// The recorder writes chunks of 1 MiB.
const MOST_CHUNK_BYTES: usize = 16 << 20;

pub struct Chunks<R> {
    file: R,
    packed: Vec<u8>,
    chunk: io::Cursor<Vec<u8>>,
    /// What is wrong with the current chunk, to be said once the part before the fault has been read.
    fault: Option<io::Error>,
}

impl<R: Read> Chunks<R> {
    /// `file` is just past the two letters of the signature.
    pub fn new(file: R) -> Self {
        Self { file, packed: Vec::new(), chunk: io::Cursor::default(), fault: None }
    }

    /// Whether the file had `count` more bytes for `packed`.
    fn fetch(&mut self, count: usize) -> io::Result<bool> {
        self.packed.clear();
        Ok(self.file.by_ref().take(count as u64).read_to_end(&mut self.packed)? == count)
    }

    /// False at the end of the file.
    fn next_chunk(&mut self) -> io::Result<bool> {
        if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        self.fetch(4)?;
        let Some(length @ 1..) = self.packed.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize) else {
            return if matches!(self.packed.len(), 0 | 4) { Ok(false) } else { Err(ErrorKind::UnexpectedEof.into()) };
        };
        let checked = |length| match length {
            ..=MOST_CHUNK_BYTES => Ok(length),
            _ => Err(io::Error::new(ErrorKind::InvalidData, "a Snappy chunk is longer than 16 MiB")),
        };
        let is_whole = self.fetch(checked(length)?)?;
        self.chunk.set_position(0);
        let chunk = self.chunk.get_mut();
        let mut expand = || -> io::Result<usize> {
            chunk.resize(checked(snap::raw::decompress_len(&self.packed)?)?, 0);
            Ok(snap::raw::Decoder::new().decompress(&self.packed, chunk)?)
        };
        self.fault = if is_whole { expand().err() } else { Some(ErrorKind::UnexpectedEof.into()) };
        if self.fault.is_some() {
            chunk.clear();
            salvage(&self.packed, chunk);
        }
        Ok(true)
    }
}

impl<R: Read> Read for Chunks<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 && self.next_chunk()? {}
        self.chunk.read(into)
    }
}

/// Expands a block up to the place where it is cut off or damaged. `snap` refuses such a block as a whole.
fn salvage(block: &[u8], out: &mut Vec<u8>) -> Option<()> {
    fn number(rest: &mut &[u8], bytes: usize) -> Option<usize> {
        Some(rest.split_off(..bytes)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    }
    let mut rest = &block[block.iter().position(|byte| byte & 0x80 == 0)? + 1..];
    while out.len() < MOST_CHUNK_BYTES {
        let tag = number(&mut rest, 1)?;
        let (length, distance) = match (tag & 3, tag >> 2) {
            (0, short) => {
                let last = if short < 60 { short } else { number(&mut rest, short - 59)? };
                out.extend_from_slice(rest.split_off(..last.saturating_add(1).min(rest.len()))?);
                continue;
            }
            (1, bits) => (4 + (bits & 7), (bits >> 3) << 8 | number(&mut rest, 1)?),
            (2, last) => (last + 1, number(&mut rest, 2)?),
            (_, last) => (last + 1, number(&mut rest, 4)?),
        };
        for _ in 0..length {
            out.push(*out.get(out.len().checked_sub(distance)?)?);
        }
    }
    None
}
