//! A recording as a stream of commands.

use crate::api::Importer;
use crate::apitrace::Reader;
use crate::com::runtime::Runtime;
use crate::error::{Problem, Result};
use crate::{Api, Container, Error};
use fillrate_stream::{Command, FrameCounter, WarningKind};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How a recording is read.
#[derive(Clone, Debug, derive_setters::Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct Options {
    /// Decompression runs on a thread of its own.
    pub read_ahead: bool,
    /// The most bytes of buffers, display lists and images that the importer may hold for the recorded program.
    pub memory_limit: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { read_ahead: false, memory_limit: 1 << 30 }
    }
}

/// What is known of a recording so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How the file is compressed.
    pub container: Container,
    /// The version of apitrace's format.
    pub version: u32,
    /// The graphics API.
    pub api: Api,
    /// The recorded program, if the file names it.
    pub program: Option<String>,
    /// Calls read so far, those that the recorder invented among them.
    pub calls: u64,
}

/// The commands of a recording, in order. An error is the last item.
pub struct Trace {
    path: PathBuf,
    reader: Reader,
    api: Api,
    importer: Box<dyn Importer>,
    frames: FrameCounter,
    ended: bool,
}

/// Opens an apitrace recording, whatever its name, and reads far enough to know its API.
pub fn open(path: impl AsRef<Path>, options: &Options) -> std::result::Result<Trace, Error> {
    let path = path.as_ref();
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
    let (length, file) = opened.map_err(|error| located(path, None, Problem::Io(error).into()))?;
    Trace::new(path, file, length, options)
}

fn importer_for(api: Api, options: &Options) -> Box<dyn Importer> {
    match api {
        Api::OpenGl => Box::new(crate::gl::Gl::new(options.memory_limit)),
        Api::Direct3d8 => Box::new(Runtime::new(crate::d3d8::method, options.memory_limit)),
        Api::Direct3d9 => Box::new(Runtime::new(crate::d3d9::method, options.memory_limit)),
        Api::DirectDraw | Api::Direct3d6 | Api::Direct3d7 => {
            Box::new(crate::ddraw::DirectDraw::new(options.memory_limit))
        }
    }
}

fn located(path: &Path, call: Option<u64>, problem: Box<Problem>) -> Error {
    Error { path: path.to_owned(), call, problem }
}

impl Trace {
    /// Reads a recording of `length` bytes from anywhere. Errors call it `path`.
    pub fn new(
        path: &Path,
        file: impl Read + Send + 'static,
        length: u64,
        options: &Options,
    ) -> std::result::Result<Self, Error> {
        let start = || {
            let mut reader = Reader::new(file, length, options.read_ahead)?;
            while let Some(call) = reader.next_call()? {
                if let Some(api) = Api::of(call.name)? {
                    let mut importer = importer_for(api, options);
                    importer.sink().begin_call(call.number);
                    importer.call(&call)?;
                    return Ok(Self {
                        path: path.to_owned(),
                        reader,
                        api,
                        importer,
                        frames: FrameCounter::default(),
                        ended: false,
                    });
                }
            }
            Err(Box::new(if reader.is_cut_off() { Problem::CutOff } else { Problem::NoApi }))
        };
        start().map_err(|problem| located(path, None, problem))
    }

    /// The share of the file that has been read, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.reader.progress()
    }

    /// What is known of the recording so far.
    pub fn summary(&self) -> Summary {
        let header = self.reader.header();
        Summary {
            container: header.container,
            version: header.version,
            api: self.importer.api().unwrap_or(self.api),
            program: header.program.clone(),
            calls: self.reader.calls(),
        }
    }

    /// Reads on until there are commands, or the recording ends. Damage ends it too, once a frame is whole.
    fn advance(&mut self) -> Result<()> {
        let damage = match self.importer.advance(&mut self.reader) {
            Ok(true) => return Ok(()),
            Ok(false) => None,
            Err(problem) if self.reader.is_damaged() && self.frames.current() > 0 => Some(problem),
            Err(problem) => return Err(problem),
        };
        self.ended = true;
        let last = self.reader.calls().saturating_sub(1);
        let message = match damage {
            Some(problem) => format!("only what comes before call {last} is replayed: {problem}"),
            None if self.reader.is_cut_off() => {
                format!("the recording is cut off at call {last}; what came before is replayed")
            }
            // A program that never presents has one frame, and that is whole.
            None if self.frames.is_open() && self.frames.current() > 0 => {
                "the recording ends within a frame, which was never shown".into()
            }
            None => return Ok(()),
        };
        let kind = if self.frames.is_open() { WarningKind::CutShort } else { WarningKind::Damaged };
        self.importer.sink().notice(kind, message);
        Ok(())
    }
}

impl Iterator for Trace {
    type Item = std::result::Result<Command, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if !self.ended
            && let Err(problem) = self.advance()
        {
            self.ended = true;
            *self.importer.sink() = Default::default();
            return Some(Err(located(&self.path, self.reader.calls().checked_sub(1), problem)));
        }
        let command = self.importer.sink().pop()?;
        self.frames.advance(&command);
        Some(Ok(command))
    }
}
