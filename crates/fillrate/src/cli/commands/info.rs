//! `info`: whether a log will replay, and what it uses.

use crate::flags::ResourceFlags;
use crate::{console, progress};
use anyhow::Result;
use std::ffi::OsString;
use std::process::ExitCode;

/// Say whether a log will replay, and what it uses
#[derive(clap::Args)]
#[command(after_help = "Example:
  fillrate info game.trace")]
pub struct Args {
    /// A .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...]
    log: OsString,
    #[command(flatten)]
    resources: ResourceFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        console::print(progress::open_log(&self.log)?.info(&self.resources.options())?)?;
        Ok(ExitCode::SUCCESS)
    }
}
