//! `inspect`: every fragment that touched one pixel.

use crate::files::Files;
use crate::flags::{self, RunFlags};
use crate::{console, progress};
use anyhow::{Context, Result, ensure};
use fillrate::chip::{ChipSpec, DEFAULT_PRESET};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// List every fragment that touched a pixel, and the test that stopped it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate inspect scene:munsell --frame 0 --pixel 380,150
  fillrate inspect game.trace --frame 90 --pixel 320,240 --chip radeon-ddr --json -")]
pub struct Args {
    /// A .trace, .frlog or .ron file, or scene:NAME[,key=value...]
    log: OsString,
    /// The frame, counted from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u64,
    /// The pixel, counted from 0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pixel: (u32, u32),
    /// A preset or a RON file, with overrides as in tnt,core_mhz=110
    #[arg(long, default_value = DEFAULT_PRESET)]
    chip: ChipSpec,
    /// Write the fragments as JSON; - is standard output
    #[arg(long, value_name = "FILE|-")]
    json: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let selection = self.run.frames.as_ref();
        ensure!(selection.is_none_or(|list| list.contains(self.frame)), "--frames leaves out --frame {}", self.frame);
        let (log, mut chip) = (progress::open_log(&self.log)?, self.chip.load(&self.run.keys.settings())?);
        chip.name = self.chip.label(&chip);
        let mut files = Files::reading(self.chip.path()).and_log(&log)?;
        let json = files.create_if(self.json.as_deref())?;

        let inspection = log.inspect(&chip, self.frame, self.pixel, &self.run.options())?;
        if let Some(destination) = json {
            destination.fill(|destination| fillrate_report::write_json(destination, &inspection))?;
        }
        if files.stdout_is_free() {
            console::print(&inspection)?;
        }
        inspection.warnings.iter().for_each(console::warn);
        Ok(ExitCode::SUCCESS)
    }
}

fn pixel(text: &str) -> Result<(u32, u32)> {
    flags::number_pair(text, &[',']).context("expected a column and a row, as in 320,240")
}
