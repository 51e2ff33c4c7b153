//! `replay`: one log on one chip.

use crate::flags::{RunFlags, view_parser};
use crate::observers::{CallPictures, FramePictures, PngWriter, RowFile, TimelineFile};
use crate::reports::ReportFlags;
use anyhow::{Result, ensure};
use fillrate::chip::{ChipSpec, DEFAULT_PRESET};
use fillrate::{Observer, Report, Selection};
use fillrate_report::picture::View;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

/// Replay a log on a chip, and report its speed and memory traffic
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate replay scene:arena
  fillrate replay game.trace --chip radeon-ddr --size 1024x768 --frames 3- --html report.html
  fillrate replay game.trace --frames 90 --png frames --show color,depth,overdraw
  fillrate replay game.trace --chip radeon-ddr --hyperz
  fillrate replay game.trace --frames 90 --draws --csv draws.csv --timeline timeline.json")]
pub struct Args {
    /// A .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...]
    log: OsString,
    /// A preset or a RON file, with overrides as in tnt,core_mhz=110; `fillrate chips` lists the presets
    #[arg(long, default_value = DEFAULT_PRESET)]
    chip: ChipSpec,
    /// Save each frame in this folder, as frame-NNNN.png
    #[arg(long, value_name = "DIR", help_heading = "Pictures")]
    png: Option<PathBuf>,
    /// Which buffers and heat maps to save; all but colour as frame-NNNN-NAME.png
    #[arg(long, value_name = "LIST", help_heading = "Pictures", requires = "png", conflicts_with = "calls")]
    #[arg(value_delimiter = ',', default_value = "color", value_parser = view_parser())]
    show: Vec<View>,
    /// Save the colour buffer after these apitrace calls instead, as call-NNNNNN.png
    #[arg(long, value_name = "LIST", help_heading = "Pictures", requires = "png")]
    calls: Option<Selection>,
    /// Write a row of counters for each frame, or with --draws for each draw; - is standard output
    #[arg(long, value_name = "FILE|-", help_heading = "Reports")]
    csv: Option<PathBuf>,
    /// Write the draws and the units that limited them as Chrome trace JSON, for Perfetto
    #[arg(long, value_name = "FILE|-", help_heading = "Reports")]
    timeline: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let ReportFlags { json, html, draws, hyperz, sensitivity, .. } = &self.report;
        ensure!(!draws || json.is_some() || self.csv.is_some(), "--draws needs --json or --csv to write them to");
        let (benchmark, mut outputs) = self.report.prepare(&self.log, std::slice::from_ref(&self.chip), &self.run)?;
        let mut rows =
            outputs.files.create_if(self.csv.as_deref())?.map(|destination| RowFile::new(destination, *draws));
        let timeline = outputs.files.create_if(self.timeline.as_deref())?;
        let mut timeline =
            timeline.map(|destination| TimelineFile::new(destination, &benchmark.chips[0].0)).transpose()?;

        let (mut frames, mut calls) = (None, None);
        if let Some(folder) = &self.png {
            outputs.files.picture_folder(folder)?;
            let writer = PngWriter::new(folder, self.run.resources.threads() > 1)?;
            let only_pictures =
                !hyperz && !sensitivity && [json, html, &self.csv, &self.timeline].iter().all(|file| file.is_none());
            match self.calls {
                Some(list) => calls = Some(CallPictures::new(list, writer, only_pictures)),
                None => frames = Some(FramePictures::new(self.show, writer)),
            }
        }

        let observers = [observer(&mut frames), observer(&mut calls), observer(&mut rows), observer(&mut timeline)];
        let report = benchmark.run_observed(observers.into_iter().flatten().collect())?;

        frames.map(FramePictures::finish).transpose()?;
        calls.map(CallPictures::finish).transpose()?;
        rows.map(RowFile::finish).transpose()?;
        timeline.map(TimelineFile::finish).transpose()?;
        outputs.publish(&report, Report::write_replay_json)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn observer(observer: &mut Option<impl Observer>) -> Option<&mut dyn Observer> {
    observer.as_mut().map(|observer| observer as _)
}
