//! The log as JSON Lines: `{"version":2}`, then a command to a line.
//!
//! Nothing is read beyond the line that is asked for, so a running program can feed it through a pipe.

mod read_floats;
mod write_floats;

use super::input::Input;
use super::{Fault, VERSION};
use crate::Command;
use crate::notation::image_file::Folder;
use encoding_rs_io::DecodeReaderBytes;
use read_floats::ReadFloats;
use ron::error::Position;
use serde::Deserialize;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use write_floats::WriteFloats;

const MAX_LINE_BYTES: usize = 256 << 20;
/// JSON has no such numbers, so they are strings.
const NOT_FINITE: [(&str, f32); 3] = [("inf", f32::INFINITY), ("-inf", f32::NEG_INFINITY), ("NaN", f32::NAN)];

fn too_long() -> String {
    format!("a line is past the limit of {} MiB: split its command, or use .frlog", MAX_LINE_BYTES >> 20)
}

/// The optional first line.
#[derive(Deserialize)]
struct Header {
    version: u32,
}

pub(super) struct Reader {
    input: BufReader<DecodeReaderBytes<Box<dyn Input>, Vec<u8>>>,
    line: Vec<u8>,
    line_number: usize,
    expects_header: bool,
    bytes_read: u64,
    /// Unknown for a pipe.
    length: Option<u64>,
    folder: Folder,
}

impl Reader {
    pub(super) fn new(input: Box<dyn Input>, length: Option<u64>, folder: &Path) -> Self {
        let (input, folder) = (BufReader::new(DecodeReaderBytes::new(input)), Folder::new(folder));
        Self { input, line: Vec::new(), line_number: 0, expects_header: true, bytes_read: 0, length, folder }
    }

    pub(super) fn read(&mut self) -> Result<Option<Command>, Fault> {
        while self.next_line()? {
            if !self.line.is_empty() && !self.accept_header()? {
                return self.command().map(Some);
            }
        }
        Ok(None)
    }

    pub(super) fn progress(&self) -> f32 {
        self.length.map_or(0.0, |length| (self.bytes_read as f32 / length as f32).min(1.0))
    }

    /// The image files that the log names before its end, or its first fault.
    pub(super) fn images(mut self) -> Vec<PathBuf> {
        while let Ok(true) = self.next_line() {
            if str::from_utf8(&self.line).is_ok_and(|line| line.contains("\"file\"")) && self.command().is_err() {
                break;
            }
        }
        self.folder.named.into_iter().collect()
    }

    /// Reads a line without its trailing blanks, and says whether there was one.
    fn next_line(&mut self) -> Result<bool, Fault> {
        self.line.clear();
        self.line_number += 1;
        let bytes = (&mut self.input).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut self.line)?;
        if bytes > MAX_LINE_BYTES {
            return Err(Fault::Limit(format!("line {}: {}", self.line_number, too_long())));
        }
        self.bytes_read += bytes as u64;
        self.line.truncate(self.line.trim_ascii_end().len());
        Ok(bytes > 0)
    }

    fn accept_header(&mut self) -> Result<bool, Fault> {
        if !std::mem::take(&mut self.expects_header) {
            return Ok(false);
        }
        match serde_json::from_slice(&self.line) {
            Ok(Header { version: 0 }) => Err(self.fault(1, "versions count from 1")),
            Ok(Header { version: 1..=VERSION }) => Ok(true),
            Ok(Header { version }) => Err(Fault::Newer(version)),
            Err(_) => Ok(false),
        }
    }

    fn command(&mut self) -> Result<Command, Fault> {
        let mut parser = serde_json::Deserializer::from_slice(&self.line);
        let command = self.folder.lend(|| Command::deserialize(ReadFloats(&mut parser)));
        command.and_then(|command| parser.end().map(|()| command)).map_err(|error| {
            let message = error.to_string();
            let cause = match message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause) {
                _ if error.is_eof() => r#"the line ends early: each holds a whole command, such as {"Present":{}}"#,
                "expected value" => {
                    r#"expected a value; write "inf", "-inf" and "NaN" in quotes, and one command a line"#
                }
                cause if cause.starts_with("invalid type: unit variant") => &self.bare_name_advice(),
                cause => cause,
            };
            self.fault(error.column(), cause)
        })
    }

    /// What to say of a name in quotes, such as `"Present"`, that must hold something.
    fn bare_name_advice(&self) -> String {
        let Ok(name) = serde_json::from_slice::<String>(&self.line) else {
            return r#"this name needs a value: write {"Name": value} in place of "Name""#.to_owned();
        };
        let with_defaults = format!(r#"{{"{name}": {{}}}}"#);
        match serde_json::from_str::<Command>(&with_defaults) {
            Ok(_) => format!("`{name}` needs its fields, even if none is given: write {with_defaults}"),
            Err(_) => format!(r#"`{name}` needs a value: write {{"{name}": value}}"#),
        }
    }

    /// A fault at a byte of the line, counted from 1.
    fn fault(&self, byte: usize, cause: &str) -> Fault {
        let col = String::from_utf8_lossy(&self.line[..byte.min(self.line.len())]).chars().count().max(1);
        Fault::in_line(&String::from_utf8_lossy(&self.line), Position { line: self.line_number, col }, cause)
    }
}

pub(super) struct Writer<W: Write> {
    output: BufWriter<W>,
    line: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(output: W) -> io::Result<Self> {
        let mut output = BufWriter::new(output);
        writeln!(output, r#"{{"version":{VERSION}}}"#)?;
        Ok(Self { output, line: Vec::new() })
    }

    pub(super) fn write(&mut self, command: &Command) -> io::Result<()> {
        self.line.clear();
        serde_json::to_writer(&mut self.line, &WriteFloats(command))?;
        self.line.push(b'\n');
        if self.line.len() > MAX_LINE_BYTES {
            return Err(io::Error::other(too_long()));
        }
        self.output.write_all(&self.line)?;
        // A reader at the other end of a pipe gets each frame as it ends.
        if matches!(command, Command::Present(_)) { self.output.flush() } else { Ok(()) }
    }

    pub(super) fn finish(self) -> io::Result<W> {
        Ok(self.output.into_inner()?)
    }
}
