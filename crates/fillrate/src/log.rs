//! Anything that gives commands, by the name that a user types.

use crate::pipe::Pipe;
use crate::progress::{Callback, Progress};
use crate::{Error, Options, Result};
use fillrate_import::{Summary, Trace};
use fillrate_report::LogId;
use fillrate_scenes::Scene;
use fillrate_stream::{Command, log};
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const SCENE_PREFIX: &str = "scene:";
const STANDARD_INPUT: &str = "-";
/// The bytes that tell a log from a recording.
const SIGNATURE_BYTES: u64 = 16;
/// Commands between two reports of progress.
const PROGRESS_STRIDE: u64 = 256;

/// A recording, a `.frlog`, `.ron` or `.jsonl` file, or a built-in scene. It can be read any number of times.
///
/// ```
/// use fillrate::{Log, stream::Command};
///
/// let log = Log::open("scene:overdraw,frames=3")?;
/// let presents = log.commands()?.filter(|command| matches!(command, Ok(Command::Present(_))));
/// assert_eq!(presents.count(), 3);
/// # Ok::<(), fillrate::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Log {
    name: String,
    origin: Origin,
    progress: Callback,
}

#[derive(Clone, Debug)]
enum Origin {
    Recording(PathBuf),
    Stored(PathBuf),
    /// The bytes of either.
    Memory(Arc<[u8]>),
    /// Either as it arrives, with its format unless it is a recording.
    Pipe(Arc<Pipe>, Option<log::Format>),
    /// Its description, without the parameters that are at their defaults.
    Scene(String),
}

impl Log {
    /// Opens `scene:NAME[,key=value…]`, a file, or standard input for `-`. A file's kind is told by its contents,
    /// whatever its extension.
    pub fn open(name: impl AsRef<OsStr>) -> Result<Self> {
        let (path, name) = (Path::new(&name), name.as_ref().to_string_lossy().into_owned());
        let origin = match name.strip_prefix(SCENE_PREFIX) {
            Some(scene) => Origin::Scene(fillrate_scenes::open(scene)?.to_string()),
            None if name == STANDARD_INPUT => return Self::standard_input(),
            None if log::format_of(&signature(path)?).is_some() => Origin::Stored(path.to_owned()),
            None => Origin::Recording(path.to_owned()),
        };
        Ok(Self { name, origin, progress: Callback::default() })
    }

    /// A recording or a stored log that is held in memory. Reports and errors call it `name`.
    ///
    /// ```
    /// let log = fillrate::Log::from_bytes("blank", b"Log(commands: [Window(), Present()])".as_slice());
    /// assert_eq!(log.commands()?.count(), 2);
    /// # Ok::<(), fillrate::Error>(())
    /// ```
    pub fn from_bytes(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { name: name.to_owned(), origin: Origin::Memory(bytes.into()), progress: Callback::default() }
    }

    /// A log that comes from a pipe or the like. Reports and errors call it `name`.
    ///
    /// JSON Lines are replayed as they arrive. For any other format, this waits for the end.
    pub fn from_pipe(name: &str, input: impl Read + Send + 'static) -> Result<Self> {
        let open = || {
            let (pipe, mut start) = (Pipe::new(input)?, Vec::new());
            if pipe.reader().take(SIGNATURE_BYTES).read_to_end(&mut start)? == 0 {
                return Err(io::Error::other("it is empty"));
            }
            let format = log::format_of(&start);
            if format != Some(log::Format::JsonLines) {
                pipe.finish()?;
            }
            Ok(Origin::Pipe(pipe, format))
        };
        let origin = open().map_err(|cause| Error::Read { path: name.into(), cause })?;
        Ok(Self { name: name.to_owned(), origin, progress: Callback::default() })
    }

    fn standard_input() -> Result<Self> {
        /// Once opened it has been read from, so all who ask must share it.
        static OPENED: Mutex<Option<Log>> = Mutex::new(None);
        if io::stdin().is_terminal() {
            return Err(Error::Invalid("`-` is standard input, which is a terminal: pipe a log into it".to_owned()));
        }
        match &mut *OPENED.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(log) => Ok(log.clone()),
            unopened => Ok(unopened.insert(Self::from_pipe("standard input", io::stdin())?).clone()),
        }
    }

    /// Whether it is replayed while it arrives, and so may never end.
    pub fn is_live(&self) -> bool {
        matches!(self.origin, Origin::Pipe(_, Some(log::Format::JsonLines)))
    }

    /// Has every reading of the log call `report` now and then with the share that is done, and with 1 when it ends.
    #[must_use]
    pub fn with_progress(mut self, report: impl Fn(f32) + Send + Sync + 'static) -> Self {
        self.progress = Callback(Some(Arc::new(report)));
        self
    }

    /// The same scene with another value for one parameter.
    pub(crate) fn with_parameter(self, name: &str, value: &str) -> Result<Self> {
        let Origin::Scene(description) = &self.origin else {
            return Err(Error::Invalid(format!("{} is no built-in scene, so it has no `scene.{name}`", self.name)));
        };
        let scene = fillrate_scenes::open(&format!("{description},{name}={value}"))?;
        Ok(Self { origin: Origin::Scene(scene.to_string()), ..self })
    }

    /// What a report records of the log. The digest takes a pass over the whole file, so it can be left empty.
    pub fn identify(&self, with_digest: bool) -> Result<LogId> {
        let digest = with_digest.then(|| self.digest()).transpose()?;
        Ok(LogId::new(&self.name, digest))
    }

    /// Whether the file at `path` is a log or a recording, even a damaged one or one of an API that is not replayed.
    pub fn is_at(path: &Path) -> bool {
        let Ok(start) = signature(path) else { return false };
        let is_text = start.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
        match (log::format_of(&start), is_text) {
            // Reports come as JSON Lines too.
            (Some(log::Format::JsonLines), _) => {
                log::open(path).is_ok_and(|mut log| log.next().is_some_and(|first| first.is_ok()))
            }
            (Some(_), false) => true,
            // Other text may start with a bracket or a comment too.
            (Some(_), true) => log::Format::from_extension(path).is_some() || log::open(path).is_ok(),
            (None, true) => false,
            (None, false) => {
                let options = fillrate_import::Options::default().with_read_ahead(false);
                !fillrate_import::open(path, &options).is_err_and(|error| error.is_not_a_trace())
            }
        }
    }

    /// The name that it was opened by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its file, unless it is a scene, a pipe or in memory.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Recording(path) | Origin::Stored(path) => Some(path),
            Origin::Memory(_) | Origin::Pipe(..) | Origin::Scene(_) => None,
        }
    }

    /// All that it is read from: its file, then the images that it names.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(match &self.origin {
            Origin::Recording(path) => vec![path.clone()],
            Origin::Stored(path) => [vec![path.clone()], log::open(path)?.images()].concat(),
            Origin::Memory(bytes) if is_stored(bytes) => {
                log::read(self.name.as_ref(), Cursor::new(bytes.clone()))?.images()
            }
            Origin::Memory(_) | Origin::Pipe(..) | Origin::Scene(_) => Vec::new(),
        })
    }

    /// What tells it from other logs: the XXH3 hash of the bytes of its [files](Self::files), or of the scene's
    /// description. For a pipe, it waits for the end.
    pub fn digest(&self) -> Result<u64> {
        match &self.origin {
            Origin::Scene(description) => return Ok(xxh3_64(description.as_bytes())),
            Origin::Pipe(pipe, _) => return Ok(pipe.finish()?.1),
            _ => {}
        }
        let mut hasher = Xxh3Default::new();
        if let Origin::Memory(bytes) = &self.origin {
            hasher.update(bytes);
        }
        for path in self.files()? {
            File::open(&path)
                .and_then(|file| io::copy(&mut BufReader::with_capacity(1 << 16, file), &mut hasher))
                .map_err(|cause| Error::Read { path, cause })?;
        }
        Ok(hasher.digest())
    }

    /// Its commands from the start, read on the caller's thread.
    pub fn commands(&self) -> Result<Commands> {
        self.start(&fillrate_import::Options::default())
    }

    /// The same within [`Options::memory_limit`]. A recording is decompressed on another thread, unless
    /// [`Options::threads`] is 1.
    pub fn commands_with(&self, options: &Options) -> Result<Commands> {
        let import = fillrate_import::Options::default();
        self.start(&import.with_read_ahead(options.threads != 1).with_memory_limit(options.memory_limit))
    }

    fn start(&self, options: &fillrate_import::Options) -> Result<Commands> {
        let name = Path::new(&self.name);
        let recording = |opened: Result<Trace, fillrate_import::Error>| match opened {
            Ok(trace) => Ok(Reader::Recording(Box::new(trace))),
            Err(error) if error.is_not_a_trace() => Err(Error::NotALog(name.to_owned())),
            Err(error) => Err(error.into()),
        };
        let reader = match &self.origin {
            Origin::Recording(path) => recording(fillrate_import::open(path, options))?,
            Origin::Memory(bytes) if is_stored(bytes) => {
                Reader::Stored(Box::new(log::read(name, Cursor::new(bytes.clone()))?))
            }
            Origin::Memory(bytes) => {
                recording(Trace::new(name, Cursor::new(bytes.clone()), bytes.len() as u64, options))?
            }
            Origin::Pipe(pipe, Some(_)) => Reader::Stored(Box::new(log::read(name, pipe.reader())?)),
            Origin::Pipe(pipe, None) => recording(Trace::new(name, pipe.reader(), pipe.finish()?.0, options))?,
            Origin::Stored(path) => Reader::Stored(Box::new(log::open(path)?)),
            Origin::Scene(description) => Reader::Scene(Box::new(fillrate_scenes::open(description)?)),
        };
        Ok(Commands { reader, progress: Progress(self.progress.clone()), read: 0 })
    }
}

/// Whether these bytes are a stored log, and not a recording.
fn is_stored(bytes: &[u8]) -> bool {
    log::format_of(&bytes[..bytes.len().min(SIGNATURE_BYTES as usize)]).is_some()
}

fn signature(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::Read { path: path.to_owned(), cause };
    // A pipe could be read only once, and opening one may wait for ever.
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(Error::NotAFile(path.to_owned()));
    }
    let mut signature = Vec::new();
    File::open(path).and_then(|file| file.take(SIGNATURE_BYTES).read_to_end(&mut signature)).map_err(unreadable)?;
    Ok(signature)
}

/// The commands of a [`Log`], in order. An error is the last item.
pub struct Commands {
    reader: Reader,
    pub(crate) progress: Progress,
    /// How many commands have been asked for.
    read: u64,
}

enum Reader {
    Recording(Box<Trace>),
    Stored(Box<log::Reader>),
    Scene(Box<Scene>),
}

impl fmt::Debug for Commands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

impl Commands {
    /// How much of the log has been read, from 0 to 1.
    pub fn progress(&self) -> f32 {
        match &self.reader {
            Reader::Recording(trace) => trace.progress(),
            Reader::Stored(reader) => reader.progress(),
            Reader::Scene(scene) => scene.progress(),
        }
    }

    /// What is known so far of the recording, if the log is one.
    pub fn recording(&self) -> Option<Summary> {
        match &self.reader {
            Reader::Recording(trace) => Some(trace.summary()),
            _ => None,
        }
    }

    /// How the commands are stored, if the log is neither a recording nor a scene.
    pub fn format(&self) -> Option<log::Format> {
        match &self.reader {
            Reader::Stored(reader) => Some(reader.format()),
            _ => None,
        }
    }
}

impl Iterator for Commands {
    type Item = Result<Command>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.read += 1;
        if self.read.is_multiple_of(PROGRESS_STRIDE) {
            self.progress.report(self.progress());
        }
        Some(match &mut self.reader {
            Reader::Recording(trace) => trace.next()?.map_err(Error::from),
            Reader::Stored(reader) => reader.next()?.map_err(Error::from),
            Reader::Scene(scene) => Ok(scene.next()?),
        })
    }
}
