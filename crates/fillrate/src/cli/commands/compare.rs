//! `compare`: one log on several chips, or two saved reports.

use crate::files::{Files, folder_names};
use crate::flags::{self, RunFlags};
use crate::observers::{FramePictures, PngWriter, RowFile};
use crate::reports::ReportFlags;
use crate::{CHECK_FAILED, console};
use anyhow::{Result, ensure};
use fillrate::chip::ChipSpec;
use fillrate::{Benchmark, Report, SavedReport};
use fillrate_report::picture::View;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Compare chips on one log and explain the difference, or compare two JSON reports
#[derive(clap::Args)]
#[command(
    override_usage = "fillrate compare [OPTIONS] <LOG> --chip <CHIP> --chip <CHIP>...
       fillrate compare [--fail-above <PERCENT>] <OLD.json> <NEW.json>",
    after_help = "Examples:
  fillrate compare scene:arena --chip tnt --chip radeon-ddr
  fillrate compare game.trace --chip tnt --chip tnt,hyperz.hier_z.enabled=true --html report.html
  fillrate compare game.trace --chip voodoo3-3000 --chip tnt2 --frames 90 --png shots --csv frames.csv
  fillrate compare old.json new.json --fail-above 2"
)]
pub struct Args {
    /// A .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...]; or the older of two reports
    #[arg(value_name = "LOG|OLD.json")]
    first: OsString,
    /// The newer report
    #[arg(value_name = "NEW.json")]
    #[arg(conflicts_with_all = ["chips", "why", "no_why", "png", "csv", "html", "hashes", "draws", "hyperz", "sensitivity", "set", "frames", "sample", "size", "color_bits", "texture_bits"])]
    new: Option<PathBuf>,
    /// A preset or a RON file, with overrides as in tnt,core_mhz=110; once for each chip
    #[arg(long = "chip", value_name = "CHIP")]
    chips: Vec<ChipSpec>,
    /// Break down the difference of each chip from the first, part by part [default: with two chips, --html or --json]
    #[arg(long)]
    why: bool,
    /// Leave the breakdown out, and save its time
    #[arg(long, conflicts_with = "why")]
    no_why: bool,
    /// Exit with 1 if the total time or any client's bytes grew by more than this from OLD.json to NEW.json
    #[arg(long, value_name = "PERCENT", value_parser = flags::percent)]
    fail_above: Option<f64>,
    /// Save each frame in a folder for each chip, as DIR/CHIP/frame-NNNN.png
    #[arg(long, value_name = "DIR", help_heading = "Pictures")]
    png: Option<PathBuf>,
    /// Which buffers and heat maps to save; all but colour as frame-NNNN-NAME.png
    #[arg(long, value_name = "LIST", help_heading = "Pictures", requires = "png")]
    #[arg(value_delimiter = ',', default_value = "color", value_parser = flags::view_parser())]
    show: Vec<View>,
    /// Write a row of counters for each chip and frame, or with --draws for each draw; - is standard output
    #[arg(long, value_name = "FILE|-", help_heading = "Reports")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        match &self.new {
            Some(new) => self.compare_reports(self.first.as_ref(), new),
            None => self.compare_chips(),
        }
    }

    fn compare_chips(&self) -> Result<ExitCode> {
        let count = self.chips.len();
        ensure!(self.fail_above.is_none(), "--fail-above is for two reports: `fillrate compare OLD.json NEW.json`");
        ensure!(
            count >= if self.report.hyperz { 1 } else { 2 },
            "give a log and two or more chips, as in `--chip tnt --chip radeon-ddr`, or else two JSON reports"
        );
        let draws = self.report.draws;
        ensure!(
            !draws || self.report.json.is_some() || self.csv.is_some(),
            "--draws needs --json or --csv to write them to"
        );
        let why = !self.no_why && (self.why || count == 2 || self.report.html.is_some() || self.report.json.is_some());

        let (mut benchmark, mut outputs) = self.report.prepare(&self.first, &self.chips, &self.run)?;
        (benchmark.breakdown, benchmark.options.per_draw) = (why, draws);
        let rows = outputs.files.create_if(self.csv.as_deref())?;
        let suggest_why = !why && !self.no_why && count > 2 && outputs.files.stdout_is_free();
        let report = match &self.png {
            Some(folder) => self.run_with_pictures(&benchmark, folder, &outputs.files)?,
            None => benchmark.run()?,
        };
        if let Some(mut file) = rows.map(|destination| RowFile::new(destination, draws)) {
            if draws {
                report.draw_rows().try_for_each(|row| file.write(&row))?;
            } else {
                report.frame_rows().try_for_each(|row| file.write(&row))?;
            }
            file.finish()?;
        }
        outputs.publish(&report, Report::write_comparison_json)?;
        if suggest_why {
            console::print(
                "Add --why to see what each part of a chip contributes to its difference from the first.\n",
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn run_with_pictures(&self, benchmark: &Benchmark, folder: &Path, files: &Files) -> Result<Report> {
        let mut writers = Vec::new();
        for name in folder_names(benchmark.chips.iter().map(|(label, _)| &label[..])) {
            let folder = folder.join(name);
            files.picture_folder(&folder)?;
            let writer = PngWriter::new(&folder, self.run.resources.threads() > 1)?;
            writers.push(FramePictures::new(self.show.clone(), writer));
        }
        let report = benchmark.run_observing_each(writers.iter_mut().map(|writer| vec![writer as _]).collect())?;
        writers.into_iter().try_for_each(FramePictures::finish)?;
        Ok(report)
    }

    fn compare_reports(&self, old: &Path, new: &Path) -> Result<ExitCode> {
        let regression = SavedReport::open(old)?.compare(&SavedReport::open(new)?, self.fail_above)?;
        let mut files = Files::reading([old, new]);
        if let Some(destination) = files.create_if(self.report.json.as_deref())? {
            destination.fill(|destination| fillrate_report::write_json(destination, &regression))?;
        }
        if files.stdout_is_free() {
            console::print(&regression)?;
        }
        regression.warnings.iter().for_each(console::warn);
        Ok(if regression.failed { CHECK_FAILED.into() } else { ExitCode::SUCCESS })
    }
}
