//! Where one output of a command goes: a file that is replaced atomically, or a stream that its reader may close.

use crate::interrupt;
use fillrate::output::{self, Output};
use fillrate_report::printable;
use std::borrow::Cow;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stderr, Stdout, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub enum Stream {
    Stdout(BufWriter<Stdout>),
    Stderr(BufWriter<Stderr>),
    File(Output),
}

pub struct Destination {
    stream: Stream,
    is_terminal: bool,
    /// How many outputs the command has, this one among them.
    outputs: Arc<AtomicUsize>,
}

impl Destination {
    pub fn new(stream: Stream, outputs: Arc<AtomicUsize>) -> Self {
        let is_terminal = match &stream {
            Stream::Stdout(stream) => stream.get_ref().is_terminal(),
            Stream::Stderr(stream) => stream.get_ref().is_terminal(),
            Stream::File(_) => false,
        };
        Self { stream, is_terminal, outputs }
    }

    /// Puts what has been written in its place.
    pub fn publish(&mut self) -> io::Result<()> {
        self.attempt(|stream| match stream {
            Stream::File(file) => file.flush().and_then(|()| interrupt::deferred(|| file.publish())),
            stream => stream.writer().flush(),
        })
    }

    /// Publishes one more record at once, so that no interruption loses it.
    pub fn append(&mut self, record: &[u8]) -> io::Result<()> {
        self.publish()?;
        let record = self.shown(record);
        self.attempt(|stream| match stream {
            Stream::File(file) => file.append(&record),
            stream => stream.writer().write_all(&record).and_then(|()| stream.writer().flush()),
        })
    }

    /// Writes the whole output and publishes it. A closed pipe, as under `head`, is no error.
    pub fn fill(mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        match write(&mut self).and_then(|()| self.publish()) {
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }

    /// Files and pipes get names as they are, and a terminal gets their control characters spelled out.
    fn shown<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        if self.is_terminal { printable(&String::from_utf8_lossy(bytes)).into_bytes().into() } else { bytes.into() }
    }

    /// A closed pipe ends the run only if there is no other output to finish.
    fn attempt(&mut self, write: impl FnOnce(&mut Stream) -> io::Result<()>) -> io::Result<()> {
        match write(&mut self.stream) {
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe && self.outputs.load(Relaxed) > 1 => Ok(()),
            Err(cause) if matches!(self.stream, Stream::Stdout(_)) => {
                Err(output::write_error("standard output".as_ref(), cause))
            }
            outcome => outcome,
        }
    }
}

impl Stream {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Stderr(stderr) => stderr,
            Self::File(file) => file,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let shown = self.shown(bytes);
        self.attempt(|stream| stream.writer().write_all(&shown)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stream| stream.writer().flush())
    }
}
