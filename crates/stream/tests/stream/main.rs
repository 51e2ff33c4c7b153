//! The logs and the cutter, through the crate's public surface.

mod binary;
mod cut;
mod json;
mod mutation;
mod random;
mod reference;
mod round_trip;
mod text;

use fillrate_stream::Command;
use fillrate_stream::log::{self, Format};

fn encode(commands: &[Command], format: Format) -> Vec<u8> {
    let mut writer = log::Writer::new(Vec::new(), format).unwrap();
    commands.iter().for_each(|command| writer.write(command).unwrap());
    writer.finish().unwrap()
}

fn read(path: impl AsRef<std::path::Path>) -> Result<Vec<Command>, String> {
    log::open(path).and_then(Iterator::collect).map_err(|error| error.to_string())
}

fn decode(bytes: impl AsRef<[u8]>) -> Result<Vec<Command>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(&file)
}

/// The commands that this text spells.
#[track_caller]
fn commands(list: &str) -> Vec<Command> {
    decode(format!("Log(commands: [{list}])")).unwrap()
}

/// Compares floats by their bits, which tells the zeros apart and lets NaN equal itself.
#[track_caller]
fn assert_same(actual: &[Command], expected: &[Command]) {
    for (actual, expected) in actual.iter().zip(expected) {
        assert_eq!(format!("{actual:?}"), format!("{expected:?}"));
    }
    assert_eq!(actual.len(), expected.len());
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, parts: &[&str]) {
    let message = decode(bytes).unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
