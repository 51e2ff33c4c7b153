//! `dump`: a log's commands, one a line.

use crate::files::Files;
use crate::flags::HostFlags;
use crate::list::List;
use anyhow::Result;
use fillrate::Log;
use fillrate::stream::Command;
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
    frames: Option<List>,
    #[command(flatten)]
    host: HostFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let log = Log::open(&self.log)?;
        let mut out = Files::default().create("-".as_ref())?;
        let (mut frame, mut started, mut call) = (0, false, String::new());
        for command in log.commands_with(&self.host.options())? {
            let command = command?;
            let listed = self.frames.as_ref().is_none_or(|frames| frames.contains(frame));
            match command {
                Command::Call(number) => call = number.to_string(),
                _ if listed => {
                    if !std::mem::replace(&mut started, true) {
                        writeln!(out, "frame {frame}")?;
                    }
                    writeln!(out, "{call:>8}  {}", fillrate_report::printable(&command.to_string()))?;
                }
                _ => {}
            }
            if let Command::Present(_) = command {
                (frame, started) = (frame + 1, false);
                if self.frames.as_ref().is_some_and(|frames| frames.first_from(frame).is_none()) {
                    break;
                }
            }
        }
        out.publish()?;
        if let Some(frames) = &self.frames {
            frames.check_frames(log.name(), frame + u64::from(started))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
