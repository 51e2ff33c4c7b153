//! `compare`: one log on several chips, or two saved reports.

use crate::files::Files;
use crate::flags::{self, RunFlags};
use crate::reports::ReportFlags;
use crate::{CHECK_FAILED, console};
use anyhow::{Result, ensure};
use fillrate::chip::ChipSpec;
use fillrate::{Report, SavedReport};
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
  fillrate compare old.json new.json --fail-above 2"
)]
pub struct Args {
    /// A .trace, .frlog, .ron or .jsonl file, - for standard input, or scene:NAME[,key=value...]; or the older of two reports
    #[arg(value_name = "LOG|OLD.json")]
    first: OsString,
    /// The newer report
    #[arg(value_name = "NEW.json")]
    #[arg(conflicts_with_all = ["chips", "why", "no_why", "html", "hashes", "draws", "hyperz", "sensitivity", "set", "frames", "sample", "size", "color_bits", "texture_bits"])]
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
        ensure!(!self.report.draws || self.report.json.is_some(), "--draws needs --json to write them to");
        let why = !self.no_why && (self.why || count == 2 || self.report.html.is_some() || self.report.json.is_some());

        let (benchmark, outputs) = self.report.prepare(&self.first, &self.chips, &self.run)?;
        let suggest_why = !why && !self.no_why && count > 2 && outputs.files.stdout_is_free();
        outputs.publish(&benchmark.with_breakdown(why).run()?, Report::write_comparison_json)?;
        if suggest_why {
            console::print(
                "Add --why to see what each part of a chip contributes to its difference from the first.\n",
            )?;
        }
        Ok(ExitCode::SUCCESS)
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
