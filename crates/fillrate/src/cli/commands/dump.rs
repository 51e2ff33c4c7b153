//! `dump`: a log's commands, one a line.

use crate::console;
use crate::files::Files;
use crate::flags::ResourceFlags;
use anyhow::Result;
use fillrate::stream::{Command, FrameCounter};
use fillrate::{Log, Selection};
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

/// List a log's commands, each with the number of the recorded call that it came from
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate dump scene:z-order
  fillrate dump game.trace --frames 90 | grep Blend")]
pub struct Args {
    /// A .trace, .frlog or .ron file, or scene:NAME[,key=value...]
    log: OsString,
    /// List only these frames, counted from 0, as in 0,5,10-20
    #[arg(long, value_name = "LIST")]
    frames: Option<Selection>,
    #[command(flatten)]
    resources: ResourceFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let log = Log::open(&self.log)?;
        let mut out = Files::default().create("-".as_ref())?;
        let (mut frames, mut call) = (FrameCounter::default(), String::new());
        // A frame's first lines wait until it is known to be one: what follows the last present may be no frame.
        let (mut lines, mut headed) = (Vec::new(), None);
        for command in log.commands_with(&self.resources.options())? {
            let (command, frame) = (command?, frames.current());
            let ends = frames.advance(&command);
            let listed = self.frames.as_ref().is_none_or(|frames| frames.contains(frame));
            match command {
                Command::Call(number) => call = number.to_string(),
                _ if listed => writeln!(lines, "{call:>8}  {}", fillrate_report::printable(&command.to_string()))?,
                _ => {}
            }
            if listed && (ends || frames.is_open()) {
                if headed.replace(frame) != Some(frame) {
                    writeln!(out, "frame {frame}")?;
                }
                out.write_all(&lines)?;
                lines.clear();
            }
            if self.frames.as_ref().is_some_and(|listed| listed.first_from(frames.current()).is_none()) {
                break;
            }
        }
        if self.frames.is_none() && !lines.is_empty() {
            writeln!(out, "after the last frame")?;
            out.write_all(&lines)?;
        }
        out.publish()?;
        if let Some(listed) = &self.frames {
            listed.check(&log, frames.count())?.iter().for_each(console::warn);
        }
        Ok(ExitCode::SUCCESS)
    }
}
