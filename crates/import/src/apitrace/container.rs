//! Decompression: from a file to pieces of its byte stream.

use super::snappy;
use crate::error::{Problem, Result};
use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::{fmt, thread};

/// Small enough to stay in a core's cache from decompression to parsing.
const PIECE_BYTES: usize = 128 << 10;
/// A decompressor drops the output of a read that meets damage, so reads are kept short.
const READ_BYTES: usize = 4 << 10;
/// Brotli decodes up to 16 MiB before it gives any of it, so the queue must hold that much to keep the parser busy.
const PIECES_AHEAD: usize = 128;

/// How a recording is compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Container {
    /// Snappy chunks, as the recorder writes them.
    Snappy,
    /// gzip.
    Gzip,
    /// Zstandard.
    Zstandard,
    /// Brotli.
    Brotli,
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Snappy => "Snappy",
            Self::Gzip => "gzip",
            Self::Zstandard => "Zstandard",
            Self::Brotli => "Brotli",
        })
    }
}

/// The state of the file under a decompressor. Decompressors give one kind of error, and this tells whether it came
/// from a failed read, the end of the file, or bad data.
#[derive(Default)]
struct FileStatus {
    bytes: AtomicU64,
    at_end: AtomicBool,
    failed: AtomicBool,
}

struct WatchedFile<R>(R, Arc<FileStatus>);

impl<R: Read> Read for WatchedFile<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(into).inspect_err(|_| self.1.failed.store(true, Relaxed))?;
        self.1.bytes.fetch_add(count as u64, Relaxed);
        self.1.at_end.store(count == 0 && !into.is_empty(), Relaxed);
        Ok(count)
    }
}

/// Bytes of the stream. An empty piece is its end.
pub struct Piece {
    pub bytes: Vec<u8>,
    /// How much of the file it took to get this far.
    pub file_bytes: u64,
}

struct Decoder {
    stream: Box<dyn Read + Send>,
    status: Arc<FileStatus>,
    /// An error that is held back until the bytes before it have been handed out.
    problem: Option<Box<Problem>>,
}

impl Decoder {
    fn next(&mut self, mut bytes: Vec<u8>) -> Result<Piece> {
        bytes.resize(PIECE_BYTES, 0);
        let mut count = 0;
        while count < PIECE_BYTES && self.problem.is_none() {
            match self.stream.read(&mut bytes[count..PIECE_BYTES.min(count + READ_BYTES)]) {
                Ok(0) => break,
                Ok(read) => count += read,
                Err(error) => self.problem = Some(self.explain(error)),
            }
        }
        bytes.truncate(count);
        let piece = Piece { bytes, file_bytes: self.status.bytes.load(Relaxed) };
        self.problem.take_if(|_| count == 0).map_or(Ok(piece), Err)
    }

    fn explain(&self, error: io::Error) -> Box<Problem> {
        match &*self.status {
            status if status.failed.load(Relaxed) => Problem::Io(error).into(),
            status if status.at_end.load(Relaxed) => Problem::CutOff.into(),
            _ => Problem::damaged(format_args!("it does not decompress: {error}")),
        }
    }
}

/// Hands out the stream in pieces, and takes back their memory.
pub struct Decompressor(Source);

enum Source {
    OnDemand(Decoder),
    Ahead { ready: mpsc::Receiver<Result<Piece>>, spent: mpsc::Sender<Vec<u8>> },
}

impl Decompressor {
    pub fn new(mut file: impl Read + Send + 'static, read_ahead: bool) -> Result<(Container, Self)> {
        let mut start = Vec::new();
        file.by_ref().take(4).read_to_end(&mut start).map_err(Problem::Io)?;
        let container = match start[..] {
            [b'a', b't', ..] => Container::Snappy,
            [0x1f, 0x8b, ..] => Container::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd] => Container::Zstandard,
            // This byte asks for Brotli's large-window extension, of up to 1 GiB, which apitrace never uses.
            [] | [0x11, ..] => return Err(Problem::NotATrace.into()),
            _ => Container::Brotli,
        };
        if container == Container::Snappy {
            start.drain(..2);
        }
        let status = Arc::<FileStatus>::default();
        let file = WatchedFile(io::Cursor::new(start).chain(file), status.clone());
        let stream: Box<dyn Read + Send> = match container {
            Container::Snappy => Box::new(snappy::Chunks::new(file)),
            Container::Gzip => Box::new(flate2::read::MultiGzDecoder::new(file)),
            Container::Zstandard => Box::new(zstd::Decoder::new(file).map_err(Problem::Io)?),
            Container::Brotli => Box::new(brotli_decompressor::Decompressor::new(file, 16 << 10)),
        };
        let decoder = Decoder { stream, status, problem: None };
        Ok((container, Self(if read_ahead { Source::ahead(decoder)? } else { Source::OnDemand(decoder) })))
    }

    /// The next piece; `used` is the memory of an earlier one. Not to be called after the end or an error.
    pub fn next(&mut self, used: Vec<u8>) -> Result<Piece> {
        match &mut self.0 {
            Source::OnDemand(decoder) => decoder.next(used),
            Source::Ahead { ready, spent } => {
                // The thread is gone once it has sent the last piece, and then needs no memory.
                spent.send(used).ok();
                ready.recv().map_err(|_| Problem::damaged("decompression stopped"))?
            }
        }
    }
}

impl Source {
    /// Starts a thread, which ends with the stream or when its pieces are no longer wanted.
    fn ahead(mut decoder: Decoder) -> Result<Self> {
        let (deliver, ready) = mpsc::sync_channel(PIECES_AHEAD);
        let (spent, reusable) = mpsc::channel();
        let work = move || {
            loop {
                let piece = decoder.next(reusable.try_recv().unwrap_or_default());
                let more = piece.as_ref().is_ok_and(|piece| !piece.bytes.is_empty());
                if deliver.send(piece).is_err() || !more {
                    break;
                }
            }
        };
        thread::Builder::new().name("decompress".into()).spawn(work).map_err(Problem::Io)?;
        Ok(Self::Ahead { ready, spent })
    }
}
