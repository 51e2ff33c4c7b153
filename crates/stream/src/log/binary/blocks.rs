//! The outer layer: a byte stream in blocks, each checked before any of it is handed on.

use super::HEADER_BYTES;
use crate::log::Fault;
use crate::log::input::Input;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const MAX_BODY_BYTES: usize = 1 << 20;

struct Header {
    length: u32,
    /// With this block, all records up to a present or the end of the log can be decompressed.
    ends_frame: bool,
    checksum: u64,
}

impl Header {
    const BYTES: usize = 16;
    const ENDS_FRAME: u32 = 1 << 31;

    /// A header has a checksum of its own, so that a damaged length is not taken for a cut file. That is seeded with
    /// the offset, so that a block which has moved is noticed.
    fn encode(&self, offset: u64) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        bytes[..4].copy_from_slice(&(self.length | if self.ends_frame { Self::ENDS_FRAME } else { 0 }).to_le_bytes());
        bytes[4..12].copy_from_slice(&self.checksum.to_le_bytes());
        let own_checksum = xxh3_64_with_seed(&bytes[..12], offset) as u32;
        bytes[12..].copy_from_slice(&own_checksum.to_le_bytes());
        bytes
    }

    fn decode(bytes: [u8; Self::BYTES], offset: u64) -> Option<Self> {
        let all = u128::from_le_bytes(bytes);
        let (first, checksum) = (all as u32, (all >> 32) as u64);
        let header = Self { length: first & !Self::ENDS_FRAME, ends_frame: first & Self::ENDS_FRAME != 0, checksum };
        (header.encode(offset) == bytes && header.length as usize <= MAX_BODY_BYTES).then_some(header)
    }

    fn block_bytes(&self) -> u64 {
        Self::BYTES as u64 + u64::from(self.length)
    }
}

pub(super) struct BlockWriter<W> {
    output: W,
    offset: u64,
    body: Vec<u8>,
}

impl<W: Write> BlockWriter<W> {
    /// Continues a file whose own header is written.
    pub(super) fn new(output: W) -> Self {
        Self { output, offset: HEADER_BYTES, body: Vec::new() }
    }

    pub(super) fn end_block(&mut self, ends_frame: bool) -> io::Result<()> {
        let header = Header { length: self.body.len() as u32, ends_frame, checksum: xxh3_64(&self.body) };
        self.output.write_all(&header.encode(self.offset))?;
        self.output.write_all(&self.body)?;
        self.offset += header.block_bytes();
        self.body.clear();
        Ok(())
    }

    pub(super) fn into_inner(self) -> W {
        self.output
    }
}

impl<W: Write> Write for BlockWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.body.len() == MAX_BODY_BYTES {
            self.end_block(false)?;
        }
        let taken = bytes.len().min(MAX_BODY_BYTES - self.body.len());
        self.body.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Gives the blocks' bytes up to the end of the last frame that the file holds whole.
pub(super) struct BlockReader {
    file: Box<dyn Input>,
    pub(super) file_bytes: u64,
    /// Where the next block starts.
    pub(super) offset: u64,
    /// Where the blocks of the current frame end.
    frame_end: u64,
    body: io::Cursor<Vec<u8>>,
}

impl BlockReader {
    pub(super) fn new(mut file: Box<dyn Input>) -> io::Result<Self> {
        let file_bytes = file.seek(SeekFrom::End(0))?;
        file.seek(SeekFrom::Start(HEADER_BYTES))?;
        Ok(Self { file, file_bytes, offset: HEADER_BYTES, frame_end: HEADER_BYTES, body: io::Cursor::default() })
    }

    /// The header of the block at `offset`, unless the file ends before the block does.
    fn header(&mut self, offset: u64) -> io::Result<Option<Header>> {
        if offset + Header::BYTES as u64 > self.file_bytes {
            return Ok(None);
        }
        let mut bytes = [0; Header::BYTES];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut bytes)?;
        let header = Header::decode(bytes, offset).ok_or_else(|| mismatch(offset))?;
        Ok((offset + header.block_bytes() <= self.file_bytes).then_some(header))
    }

    /// Skims ahead to the end of the next frame, and says whether the file reaches that far.
    fn find_frame_end(&mut self) -> io::Result<bool> {
        let mut offset = self.offset;
        while let Some(header) = self.header(offset)? {
            offset += header.block_bytes();
            if header.ends_frame {
                self.frame_end = offset;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn next_block(&mut self) -> io::Result<bool> {
        if self.offset >= self.frame_end && !self.find_frame_end()? {
            return Ok(false);
        }
        let Some(header) = self.header(self.offset)? else { return Ok(false) };
        let mut body = std::mem::take(&mut self.body).into_inner();
        body.resize(header.length as usize, 0);
        self.file.read_exact(&mut body)?;
        if xxh3_64(&body) != header.checksum {
            return Err(mismatch(self.offset));
        }
        self.body = io::Cursor::new(body);
        self.offset += header.block_bytes();
        Ok(true)
    }
}

fn mismatch(offset: u64) -> io::Error {
    let place = format!("in the block at byte {offset}");
    io::Error::other(Fault::Damaged { place, cause: "its checksum does not match".into() })
}

impl BufRead for BlockReader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.body.fill_buf()?.is_empty() && self.next_block()? {}
        self.body.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.body.consume(count);
    }
}

impl Read for BlockReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.body.read(buffer)
    }
}
