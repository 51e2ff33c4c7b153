//! `dump`: a log's commands, one a line.

use crate::console;
use crate::files::Files;
use crate::flags::ResourceFlags;
use anyhow::Result;
use fillrate::chip::{ChipSpec, DEFAULT_PRESET};
use fillrate::stream::{Command, FrameCounter};
use fillrate::{DrawNumbers, Log, Selection};
use std::ffi::OsString;
use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;

/// List a log's commands, each with the numbers of its recorded call and of its draw
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate dump scene:z-order
  fillrate dump game.trace --frames 90 | grep Blend")]
pub struct Args {
    /// A .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...]
    log: OsString,
    /// List only these frames, counted from 0, as in 0,5,10-20
    #[arg(long, value_name = "LIST")]
    frames: Option<Selection>,
    /// The chip that numbers the draws; palettes, antialiasing and queries can make them differ
    #[arg(long, default_value = DEFAULT_PRESET)]
    chip: ChipSpec,
    #[command(flatten)]
    resources: ResourceFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let log = Log::open(&self.log)?;
        let mut out = Files::default().create("-".as_ref())?;
        let (mut frames, mut call) = (FrameCounter::default(), String::new());
        let mut numbers = Some(DrawNumbers::new(&log, &self.chip.load(&[])?, &self.resources.options())?);
        // A frame's first lines wait until it is known to be one: what follows the last present may be no frame.
        let (mut lines, mut headed) = (Vec::new(), None);
        for command in log.commands_with(&self.resources.options())? {
            let (command, frame) = (command?, frames.current());
            let ends = frames.advance(&command);
            let listed = self.frames.as_ref().is_none_or(|frames| frames.contains(frame));
            // A log that no chip can run is still listed, without draws from there on.
            let draws = numbers.as_mut().and_then(|numbers| numbers.advance(&command).ok());
            numbers.take_if(|_| draws.is_none());
            match command {
                Command::DrawNumber(_) => {}
                Command::Call(number) => call = number.to_string(),
                _ if listed => {
                    let text = fillrate_report::printable(&command.to_string());
                    writeln!(lines, "{call:>8}  {text}{}", remark(draws.unwrap_or_default()))?;
                }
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

fn remark(draws: Range<usize>) -> String {
    match draws.len() {
        0 => String::new(),
        1 => format!("  // draw {}", draws.start),
        _ => format!("  // draws {}-{}", draws.start, draws.end - 1),
    }
}
