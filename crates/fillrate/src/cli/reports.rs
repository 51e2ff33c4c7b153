//! What `replay` and `compare` share: the flags of a report, and its outputs.

use crate::destination::Destination;
use crate::files::Files;
use crate::flags::{self, RunFlags};
use crate::{console, progress};
use anyhow::Result;
use fillrate::chip::ChipSpec;
use fillrate::{Benchmark, Report};
use std::ffi::OsStr;
use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// Run only every Nth frame, and give the rate with its sampling error
    /// [default: run all, but measure the breakdown of a long log on a sample]
    #[arg(long, value_name = "N", value_parser = flags::one_in, help_heading = "How the log is run")]
    pub sample: Option<NonZeroU64>,
    /// Write every counter of every frame as JSON; - is standard output
    #[arg(long, value_name = "FILE|-")]
    pub json: Option<PathBuf>,
    /// Write a page with pictures, heat maps and charts, which works offline
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Add hashes of each frame's colour, depth and stencil
    #[arg(long)]
    pub hashes: bool,
    /// Give the figures of each draw, in JSON or CSV
    #[arg(long)]
    pub draws: bool,
    /// Add a table of all eight settings of HyperZ, and early Z: of the first chip that has any, or else the first
    #[arg(long)]
    pub hyperz: bool,
    /// Run each assumed constant across its plausible range, and name those that matter; this takes many replays
    #[arg(long)]
    pub sensitivity: bool,
}

impl ReportFlags {
    /// The benchmark that the flags describe, and its open outputs.
    pub fn prepare(&self, log: &OsStr, chips: &[ChipSpec], run: &RunFlags) -> Result<(Benchmark, ReportFiles)> {
        let mut benchmark = Benchmark::new(&progress::open_log(log)?, &[]);
        benchmark.chips = run.load_chips(chips)?;
        (benchmark.options, benchmark.frames) = (run.options(), run.frames.clone());
        benchmark.sensitivity = self.sensitivity;
        benchmark.sample = self.sample;
        benchmark.options.hashes = self.hashes;
        benchmark.options.per_draw = self.draws && self.json.is_some();
        (benchmark.hyperz, benchmark.pictures, benchmark.digest) =
            (self.hyperz, self.html.is_some(), self.json.is_some());

        let mut files = Files::reading(chips.iter().filter_map(ChipSpec::path)).and_log(&benchmark.log)?;
        let (json, html) = (files.create_if(self.json.as_deref())?, files.create_if(self.html.as_deref())?);
        Ok((benchmark, ReportFiles { files, json, html }))
    }
}

/// The open outputs of a report.
pub struct ReportFiles {
    pub files: Files,
    json: Option<Destination>,
    html: Option<Destination>,
}

impl ReportFiles {
    /// Writes the files, then the report for the terminal, and last the warnings, so that they stay in sight.
    pub fn publish(self, report: &Report, write_json: fn(&Report, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        if let Some(destination) = self.html {
            destination.fill(|destination| destination.write_all(report.html().as_bytes()))?;
        }
        if let Some(destination) = self.json {
            destination.fill(|destination| write_json(report, destination))?;
        }
        if self.files.stdout_is_free() {
            console::print(report)?;
        }
        report.notes.iter().for_each(console::warn);
        for (chips, warning) in report.warnings() {
            console::warn(format_args!("{}{warning}", chips.map(|chips| format!("{chips}: ")).unwrap_or_default()));
        }
        Ok(())
    }
}
