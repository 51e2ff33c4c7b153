//! A log that arrives through a pipe. What has come is kept in a temporary file, since some jobs read a log again.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use xxhash_rust::xxh3::Xxh3Default;

/// Past this nothing more is kept, so that a program can feed a replay for hours.
const MAX_KEPT_BYTES: u64 = 1 << 30;

pub(crate) struct Pipe {
    /// Locked while a reader waits for input. `kept` has a lock of its own, so that a reader further back need not wait.
    input: Mutex<Box<dyn Read + Send>>,
    kept: Mutex<Kept>,
}

struct Kept {
    /// All that has arrived, unless that outgrew the limit or the disk.
    file: Option<File>,
    length: u64,
    ended: bool,
    hasher: Xxh3Default,
}

impl fmt::Debug for Pipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pipe").finish_non_exhaustive()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pipe {
    pub fn new(input: impl Read + Send + 'static) -> io::Result<Arc<Self>> {
        let file = tempfile::tempfile().map_err(|cause| {
            io::Error::other(format!("no temporary file can be made in {}: {cause}", std::env::temp_dir().display()))
        })?;
        let kept = Kept { file: Some(file), length: 0, ended: false, hasher: Xxh3Default::new() };
        Ok(Arc::new(Self { input: Mutex::new(Box::new(input)), kept: Mutex::new(kept) }))
    }

    /// Reads it from its start, waiting where more has yet to come.
    pub fn reader(self: &Arc<Self>) -> PipeReader {
        PipeReader { pipe: Arc::clone(self), position: 0 }
    }

    /// Waits for the end, and gives the length and the XXH3 hash of all that came.
    pub fn finish(self: &Arc<Self>) -> io::Result<(u64, u64)> {
        let position = lock(&self.kept).length;
        io::copy(&mut PipeReader { position, ..self.reader() }, &mut io::sink())?;
        let kept = lock(&self.kept);
        Ok((kept.length, kept.hasher.digest()))
    }

    fn read_at(&self, position: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(count) = lock(&self.kept).read_at(position, buffer) {
            return count;
        }
        let mut input = lock(&self.input);
        // Another reader may have had its turn in the meantime.
        if let Some(count) = lock(&self.kept).read_at(position, buffer) {
            return count;
        }
        let count = input.read(buffer)?;
        lock(&self.kept).append(&buffer[..count]);
        Ok(count)
    }
}

impl Kept {
    /// Gives `None` if those bytes have yet to arrive.
    fn read_at(&mut self, position: u64, buffer: &mut [u8]) -> Option<io::Result<usize>> {
        if position >= self.length || buffer.is_empty() {
            return (self.ended || buffer.is_empty()).then_some(Ok(0));
        }
        Some(match &mut self.file {
            Some(file) => file.seek(SeekFrom::Start(position)).and_then(|_| file.read(buffer)),
            None => Err(io::Error::other(format!(
                "this job must go back in the log, but it outgrew the temporary folder, or the limit of {} GiB for \
                 a pipe: save it as a file",
                MAX_KEPT_BYTES >> 30
            ))),
        })
    }

    fn append(&mut self, bytes: &[u8]) {
        self.ended = bytes.is_empty();
        self.length += bytes.len() as u64;
        self.hasher.update(bytes);
        let write = |file: &mut File| file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(bytes));
        self.file.take_if(|file| self.length > MAX_KEPT_BYTES || write(file).is_err());
    }
}

pub(crate) struct PipeReader {
    pipe: Arc<Pipe>,
    position: u64,
}

impl Read for PipeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.pipe.read_at(self.position, buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

/// It goes only to what has arrived, and to the end once that is known.
impl Seek for PipeReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let kept = lock(&self.pipe.kept);
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => kept.length.checked_add_signed(offset).filter(|_| kept.ended),
        };
        self.position = position.filter(|&position| position <= kept.length).ok_or(ErrorKind::NotSeekable)?;
        Ok(self.position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(reader: &mut PipeReader, count: u64) -> io::Result<String> {
        io::read_to_string(reader.take(count))
    }

    #[test]
    fn readers_overtake_each_other_and_see_the_same_bytes() {
        let pipe = Pipe::new(&b"abcdefgh"[..]).unwrap();
        let (mut first, mut second) = (pipe.reader(), pipe.reader());
        assert_eq!(take(&mut first, 3).unwrap(), "abc");
        assert!(first.seek(SeekFrom::End(0)).is_err());
        assert_eq!(take(&mut second, 5).unwrap(), "abcde");
        assert_eq!(take(&mut first, 9).unwrap(), "defgh");
        assert_eq!(pipe.finish().unwrap(), (8, xxhash_rust::xxh3::xxh3_64(b"abcdefgh")));
    }

    #[test]
    fn past_the_limit_it_reads_on_but_cannot_go_back() {
        let pipe = Pipe::new(&b"abcd"[..]).unwrap();
        lock(&pipe.kept).length = MAX_KEPT_BYTES - 1;
        let mut ahead = PipeReader { position: MAX_KEPT_BYTES - 1, ..pipe.reader() };
        assert_eq!([2, 2].map(|count| take(&mut ahead, count).unwrap()), ["ab", "cd"]);
        assert!(take(&mut pipe.reader(), 1).unwrap_err().to_string().contains("save it as a file"));
    }
}
