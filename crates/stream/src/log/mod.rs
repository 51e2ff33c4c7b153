//! Streams as files: `.ron` for people, `.frlog` for bulk, `.jsonl` for other programs.
//!
//! ```
//! use fillrate_stream::{Command, Present, log};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("empty-frame.frlog");
//! let mut writer = log::Writer::new(std::fs::File::create(&path)?, log::Format::Binary)?;
//! writer.write(&Command::Present(Present::default()))?;
//! writer.finish()?;
//!
//! assert_eq!(log::open(&path)?.collect::<Result<Vec<_>, _>>()?, [Command::Present(Present::default())]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod error;
mod input;
mod json;
mod signature;
mod text;

use crate::Command;
use error::Fault;
use input::Input;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub use error::Error;
pub use signature::format_of;
pub(crate) use text::one_line;

/// The version of the formats that is written, and the newest that is read.
pub const VERSION: u32 = 2;

/// The ways to store a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Text, in Rusty Object Notation.
    Ron,
    /// Compressed and checksummed.
    Binary,
    /// Text, with a command in JSON on each line.
    JsonLines,
}

impl Format {
    /// The format that a file's extension asks for: `.ron`, `.frlog` or `.jsonl`, in any letter case.
    pub fn from_extension(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "ron" => Some(Self::Ron),
            "frlog" => Some(Self::Binary),
            "jsonl" => Some(Self::JsonLines),
            _ => None,
        }
    }
}

/// Opens a log of any format, whatever its extension.
pub fn open(path: impl AsRef<Path>) -> Result<Reader, Error> {
    let path = path.as_ref();
    read(path, File::open(path).map_err(|cause| Fault::from(cause).in_file(path))?)
}

/// Reads a log from anywhere. Errors call it `path`, and the images that it names lie beside that.
///
/// JSON Lines can be read from an input that refuses to seek from its end, as one that is still growing should.
pub fn read(path: &Path, input: impl Read + Seek + Send + Sync + 'static) -> Result<Reader, Error> {
    let source = Source::open(path, Box::new(input)).map_err(|fault| fault.in_file(path))?;
    Ok(Reader { path: path.to_owned(), source, ended: false })
}

/// The commands of a log. It ends after the first error.
///
/// A binary log that is merely cut off gives its whole frames, then a [`Command::Notice`] that says where it ends.
pub struct Reader {
    path: PathBuf,
    source: Source,
    ended: bool,
}

enum Source {
    Text(text::Reader),
    Binary(Box<binary::Reader>),
    Json(Box<json::Reader>),
}

impl Source {
    fn open(path: &Path, mut file: Box<dyn Input>) -> Result<Self, Fault> {
        let mut start = Vec::new();
        (&mut file).take(signature::BYTES).read_to_end(&mut start)?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Ok(match signature::format_of(&start).ok_or(Fault::NotALog)? {
            Format::Ron => Self::Text(text::Reader::new(start.chain(file), folder)?),
            Format::Binary => {
                file.seek(SeekFrom::Start(binary::MAGIC.len() as u64))?;
                Self::Binary(Box::new(binary::Reader::new(file)?))
            }
            Format::JsonLines => {
                let length = file.seek(SeekFrom::End(0)).ok();
                file.rewind()?;
                Self::Json(Box::new(json::Reader::new(file, length, folder)))
            }
        })
    }
}

impl Reader {
    /// The log's format.
    pub fn format(&self) -> Format {
        match self.source {
            Source::Text(_) => Format::Ron,
            Source::Binary(_) => Format::Binary,
            Source::Json(_) => Format::JsonLines,
        }
    }

    /// How much has been read, from 0 to 1.
    pub fn progress(&self) -> f32 {
        match &self.source {
            Source::Text(reader) => reader.progress(),
            Source::Binary(reader) => reader.progress(),
            Source::Json(reader) => reader.progress(),
        }
    }

    /// The image files that a text log names, each once, by their canonical paths. It reads as far as the log is valid.
    pub fn images(self) -> Vec<PathBuf> {
        match self.source {
            Source::Text(reader) => reader.images(),
            Source::Binary(_) => Vec::new(),
            Source::Json(reader) => reader.images(),
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Command, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let next = match &mut self.source {
            Source::Text(reader) => reader.read(),
            Source::Binary(reader) => reader.read(),
            Source::Json(reader) => reader.read(),
        };
        self.ended = !matches!(next, Ok(Some(_)));
        next.map_err(|fault| fault.in_file(&self.path)).transpose()
    }
}

/// Writes commands as a log. It buffers its output, and the log is whole only after [`Writer::finish`].
pub struct Writer<W: Write>(Sink<W>);

enum Sink<W: Write> {
    Text(text::Writer<W>),
    Binary(Box<binary::Writer<W>>),
    Json(json::Writer<W>),
}

impl<W: Write> Writer<W> {
    /// Starts a log.
    pub fn new(output: W, format: Format) -> io::Result<Self> {
        Ok(Self(match format {
            Format::Ron => Sink::Text(text::Writer::new(output)?),
            Format::Binary => Sink::Binary(Box::new(binary::Writer::new(output)?)),
            Format::JsonLines => Sink::Json(json::Writer::new(output)?),
        }))
    }

    /// Appends a command. It fails where that would take the log past a limit on size that a reader enforces.
    pub fn write(&mut self, command: &Command) -> io::Result<()> {
        match &mut self.0 {
            Sink::Text(writer) => writer.write(command),
            Sink::Binary(writer) => writer.write(command),
            Sink::Json(writer) => writer.write(command),
        }
    }

    /// Ends the log, flushes the output and hands it back.
    pub fn finish(self) -> io::Result<W> {
        let mut output = match self.0 {
            Sink::Text(writer) => writer.finish()?,
            Sink::Binary(writer) => writer.finish()?,
            Sink::Json(writer) => writer.finish()?,
        };
        output.flush()?;
        Ok(output)
    }
}
