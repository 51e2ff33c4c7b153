//! `sweep`: logs by chips by the values of some keys, a row for each run.

mod plan;
mod vary;

use crate::console;
use crate::files::Files;
use crate::flags::RunFlags;
use crate::session::{self, Entrant};
use crate::sink::Sink;
use anyhow::{Result, ensure};
use fillrate::Log;
use fillrate::chip::{ChipSpec, DEFAULT_PRESET};
use fillrate_report::html;
use fillrate_report::rows::Format;
use fillrate_report::sweep::{self, Point};
use plan::{Pass, Variant};
use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use vary::{MOST_RUNS, Shard, Vary};

/// Run logs on chips for every combination of some keys' values
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate sweep scene:arena --chip tnt --chip radeon-ddr --vary memory.mhz=100..200:20 --html sweep.html
  fillrate sweep a.trace b.trace --vary cache.texture_bytes=2048,8192 --vary early_z=false,true --csv runs.csv
  parallel -k fillrate sweep game.frlog --vary core_mhz=90..180:6 --shard {}/4 --csv - ::: 1 2 3 4 > runs.csv")]
pub struct Args {
    /// Each a .trace, .frlog or .ron file, or scene:NAME[,key=value...]
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<OsString>,
    /// A preset or a RON file, with overrides as in tnt,core_mhz=110; once for each chip
    #[arg(long = "chip", value_name = "CHIP", default_value = DEFAULT_PRESET)]
    chips: Vec<ChipSpec>,
    /// A key and its values: a list such as 100,125,143, a range FIRST..LAST[:STEP], or both; once for each key
    #[arg(long = "vary", value_name = "KEY=VALUES", value_parser = Vary::parse)]
    varies: Vec<Vary>,
    /// Run only part I of N. The parts' rows, joined in order, are those of the whole; only part 1 has the header
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = Shard::parse)]
    shard: Shard,
    /// Write a row for each run as soon as it ends; - is standard output
    #[arg(long, value_name = "FILE|-")]
    csv: Option<PathBuf>,
    /// Write the same rows as JSON Lines
    #[arg(long, value_name = "FILE|-", alias = "json")]
    jsonl: Option<PathBuf>,
    /// Write a page with a plot against the first varied key
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let logs = self.logs.iter().map(Log::open).collect::<Result<Vec<_>, _>>()?;
        let variants = self.variants()?;
        let mut files =
            logs.iter().try_fold(Files::reading(self.chips.iter().filter_map(ChipSpec::path)), Files::and_log)?;
        let mut row_files: Vec<(Format, Sink)> = Vec::new();
        for (format, path) in [(Format::Csv, &self.csv), (Format::JsonLines, &self.jsonl)] {
            row_files.extend(files.create_if(path.as_deref())?.map(|sink| (format, sink)));
        }
        let page = files.create_if(self.html.as_deref())?;

        let (mut points, mut warned) = (Vec::new(), HashSet::new());
        for Pass { log, variants } in plan::passes(&logs, &variants, self.shard, self.run.host.threads()) {
            let entrants = variants.iter().map(|variant| Entrant::new(variant.chip.clone())).collect();
            for (Variant { label, varied, .. }, totals) in variants.iter().zip(session::run(log, &self.run, entrants)?)
            {
                for warning in &totals.warnings {
                    if warned.insert((log.name(), label, warning.message.clone())) {
                        console::warn(format_args!("{} on {label}: {warning}", log.name()));
                    }
                }
                let point = Point { log: log.name().to_owned(), chip: label.clone(), varied: varied.clone(), totals };
                let (row, first) = (point.row(), self.shard.is_first() && points.is_empty());
                row_files.iter_mut().try_for_each(|(format, sink)| sink.append(&row.spell(*format, first)))?;
                points.push(point);
            }
        }

        row_files.iter_mut().try_for_each(|(_, sink)| sink.publish())?;
        if let Some(sink) = page {
            sink.fill(|sink| sink.write_all(html::sweep(&points).as_bytes()))?;
        }
        if files.stdout_is_free() {
            console::print(sweep::table(&points))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Every chip with every combination. All are loaded before any runs, so that a bad value is found at once.
    fn variants(&self) -> Result<Vec<Variant>> {
        let runs = self
            .varies
            .iter()
            .map(|vary| vary.values.len())
            .fold(self.chips.len() * self.logs.len(), usize::saturating_mul);
        ensure!(runs <= MOST_RUNS, "this sweep has {runs} runs, and the limit is {MOST_RUNS}");
        for (index, vary) in self.varies.iter().enumerate() {
            ensure!(self.varies[..index].iter().all(|earlier| earlier.key != vary.key), "{} is varied twice", vary.key);
        }
        let chips =
            self.chips.iter().map(|spec| spec.load_unvalidated(&self.run.set)).collect::<Result<Vec<_>, _>>()?;
        let mut variants = Vec::new();
        for (base, label) in chips.iter().zip(ChipSpec::labels(&self.chips, &chips)) {
            for varied in vary::combinations(&self.varies) {
                let mut chip = base.clone();
                varied.iter().try_for_each(|(key, value)| chip.set(key, value))?;
                chip.validate()?;
                variants.push(Variant { label: label.clone(), varied, chip });
            }
        }
        Ok(variants)
    }
}
