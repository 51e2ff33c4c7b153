//! The text log: `Log(version: 1, commands: [...])`.

use super::{Fault, VERSION};
use crate::Command;
use crate::notation::image_file::Folder;
use encoding_rs_io::DecodeReaderBytes;
use ron::error::{Position, SpannedError};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::DeserializeOwned;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// The longest text log, which is held in memory while it is read.
const MAX_BYTES: usize = 256 << 20;
const END: &str = "    ],\n)\n";

/// Spares people `Some(...)` and the second pair of brackets in `Clear((...))`.
fn dialect() -> ron::Options {
    ron::Options::default().with_default_extension(
        Extensions::IMPLICIT_SOME | Extensions::UNWRAP_NEWTYPES | Extensions::UNWRAP_VARIANT_NEWTYPES,
    )
}

fn too_long() -> String {
    format!("the text is past the limit of {} MiB for a .ron log: use .frlog, or fewer frames", MAX_BYTES >> 20)
}

/// Steps over the outer brackets itself and parses one command at a time, so that they are never all in memory.
pub(super) struct Reader {
    text: String,
    /// The first byte that is not yet parsed.
    offset: usize,
    folder: Folder,
}

impl Reader {
    pub(super) fn new(input: impl Read, folder: &Path) -> Result<Self, Fault> {
        let mut bytes = Vec::new();
        if DecodeReaderBytes::new(input).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_BYTES {
            return Err(Fault::Limit(too_long()));
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
            Fault::in_text(&valid, end_of(&valid), "the text is not UTF-8: save it in that encoding")
        })?;
        let mut reader = Self { text, offset: 0, folder: Folder::new(folder) };
        reader.opening()?;
        Ok(reader)
    }

    fn opening(&mut self) -> Result<(), Fault> {
        self.accept("Log")?;
        self.expect(&["("], "`Log(`")?;
        if self.accept("version")? {
            self.expect(&[":"], "a colon")?;
            match self.value()? {
                0 => return Err(self.fault("versions count from 1")),
                version @ 1..=VERSION => tracing::debug!(version, "opened a text log"),
                newer => return Err(Fault::Newer(newer)),
            }
            self.expect(&[","], "a comma, then `commands: [`")?;
        }
        self.expect(&["commands", ":", "["], "`commands: [`, which only `version: N,` may come before")
    }

    pub(super) fn read(&mut self) -> Result<Option<Command>, Fault> {
        if self.accept("]")? {
            self.accept(",")?;
            self.expect(&[")"], "the `)` that ends the log")?;
            return self.parse(|parser| parser.end()).map(|()| None);
        }
        let command = self.value()?;
        if !self.accept(",")? && !self.text[self.offset..].starts_with(']') {
            return Err(self.fault("expected a comma after the last command, or the `]` that ends the list"));
        }
        Ok(Some(command))
    }

    pub(super) fn progress(&self) -> f32 {
        self.offset as f32 / self.text.len() as f32
    }

    /// The image files that the log names before its end, or its first fault.
    pub(super) fn images(mut self) -> Vec<PathBuf> {
        // Long logs are written by programs, which name no files, and are spared the pass.
        if self.text.contains("file") {
            while let Ok(Some(_)) = self.read() {}
        }
        self.folder.named.into_iter().collect()
    }

    fn value<T: DeserializeOwned>(&mut self) -> Result<T, Fault> {
        let mut folder = std::mem::take(&mut self.folder);
        let value = self.parse(|parser| folder.lend(|| T::deserialize(parser)));
        self.folder = folder;
        value
    }

    /// Steps over blanks and comments, then over `token` if that is next.
    fn accept(&mut self, token: &str) -> Result<bool, Fault> {
        let found = self.parse(|parser| Ok(parser.remainder().starts_with(token)))?;
        self.offset += if found { token.len() } else { 0 };
        Ok(found)
    }

    fn expect(&mut self, tokens: &[&str], what: &str) -> Result<(), Fault> {
        for token in tokens {
            if !self.accept(token)? {
                return Err(self.fault(format_args!("expected {what}")));
            }
        }
        Ok(())
    }

    /// Runs a parser on the rest of the text, and moves past what it took.
    fn parse<T>(&mut self, parse: impl FnOnce(&mut ron::Deserializer) -> ron::Result<T>) -> Result<T, Fault> {
        let (parsed, rest) = self.text.split_at(self.offset);
        let locate = |error: SpannedError| {
            let (origin, at) = (end_of(parsed), error.span.end);
            let col = if at.line == 1 { origin.col + at.col - 1 } else { at.col };
            Fault::in_text(&self.text, Position { line: origin.line + at.line - 1, col }, error.code)
        };
        let mut parser = ron::Deserializer::from_str_with_options(rest, &dialect()).map_err(locate)?;
        let value = parse(&mut parser).map_err(|error| locate(parser.span_error(error)))?;
        self.offset = self.text.len() - parser.remainder().len();
        Ok(value)
    }

    fn fault(&self, cause: impl ToString) -> Fault {
        Fault::in_text(&self.text, end_of(&self.text[..self.offset]), cause)
    }
}

/// The place that follows `text`.
fn end_of(text: &str) -> Position {
    Position { line: text.split('\n').count(), col: text.rsplit('\n').next().unwrap_or_default().chars().count() + 1 }
}

fn layout() -> PrettyConfig {
    PrettyConfig::new().new_line("\n        ").compact_arrays(true).compact_structs(true)
}

/// A command's text without line breaks.
pub(crate) fn one_line(command: &Command) -> ron::Result<String> {
    dialect().to_string_pretty(command, layout())
}

pub(super) struct Writer<W: Write> {
    output: BufWriter<W>,
    written: usize,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(output: W) -> io::Result<Self> {
        let mut writer = Self { output: BufWriter::new(output), written: 0 };
        writer.append(&format!("Log(\n    version: {VERSION},\n    commands: [\n"))?;
        Ok(writer)
    }

    pub(super) fn write(&mut self, command: &Command) -> io::Result<()> {
        // A line for each attribute, and for each row of an image.
        let layout = match command {
            Command::Draw(_) => layout().compact_structs(false),
            Command::Texture(_) | Command::Upload(_) | Command::Copy(_) | Command::Blit(_) => {
                layout().compact_arrays(false)
            }
            _ => layout(),
        };
        let text = dialect().to_string_pretty(command, layout).map_err(io::Error::other)?;
        self.append(&format!("        {text},\n"))
    }

    fn append(&mut self, text: &str) -> io::Result<()> {
        self.written += text.len();
        if self.written + END.len() > MAX_BYTES {
            return Err(io::Error::other(too_long()));
        }
        self.output.write_all(text.as_bytes())
    }

    pub(super) fn finish(mut self) -> io::Result<W> {
        self.output.write_all(END.as_bytes())?;
        Ok(self.output.into_inner()?)
    }
}
