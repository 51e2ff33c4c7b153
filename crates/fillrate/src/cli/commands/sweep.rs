//! `sweep`: logs by chips by the values of some keys and modes, a row for each run.

use crate::destination::Destination;
use crate::files::Files;
use crate::flags::{self, RunFlags};
use crate::{console, progress};
use anyhow::Result;
use fillrate::chip::ChipSpec;
use fillrate::chip::DEFAULT_PRESET;
use fillrate::{Shard, Sweep, Vary};
use fillrate_report::rows::Format;
use fillrate_report::sweep::SweepTable;
use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::ExitCode;

/// Run logs on chips for every combination of some keys, sizes, depths and PCs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fillrate sweep scene:arena --chip tnt --chip radeon-ddr --vary memory.mhz=100..200:20 --html sweep.html
  fillrate sweep game.trace --chip tnt2 --chip kyro2 --vary size=640x480,1024x768 --vary color_bits=16,32 --html grid.html
  fillrate sweep game.trace --chip tnt2 --vary core_mhz/memory.mhz=125/150,150/183 --vary host=pentium2-300,pentium3-800
  fillrate sweep a.trace b.trace --vary cache.texture_bytes=2048,8192 --vary early_z=false,true --csv runs.csv
  parallel -k fillrate sweep game.frlog --vary core_mhz=90..180:6 --shard {}/4 --csv - ::: 1 2 3 4 > runs.csv")]
pub struct Args {
    /// Each a .trace, .frlog or .ron file, or scene:NAME[,key=value...]
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<OsString>,
    /// A preset or a RON file, with overrides as in tnt,core_mhz=110; once for each chip
    #[arg(long = "chip", value_name = "CHIP", default_value = DEFAULT_PRESET)]
    chips: Vec<ChipSpec>,
    /// A chip's key, size, color_bits, texture_bits, host or scene.PARAMETER, and its values: a list such as 100,125,143, a
    /// range FIRST..LAST[:STEP], or both. Join what goes in pairs with /, as in core_mhz/memory.mhz=125/150,150/183
    #[arg(long = "vary", value_name = "KEY=VALUES")]
    varies: Vec<Vary>,
    /// Run only part I of N. The parts' rows, joined in order, are those of the whole; only part 1 has the header
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Write a row for each run as soon as it ends; - is standard output
    #[arg(long, value_name = "FILE|-")]
    csv: Option<PathBuf>,
    /// Write the same rows as JSON Lines
    #[arg(long, value_name = "FILE|-", alias = "json")]
    jsonl: Option<PathBuf>,
    /// Write a page with bar and line charts, which works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Run only every Nth frame, and give each rate with its sampling error [default: run all]
    #[arg(long, value_name = "N", value_parser = flags::one_in, help_heading = "How the log is run")]
    sample: Option<NonZeroU64>,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let logs = self.logs.iter().map(progress::open_log).collect::<Result<Vec<_>, _>>()?;
        let mut sweep = Sweep::new(&logs, &self.chips).with_vary(self.varies).with_shard(self.shard);
        (sweep.settings, sweep.options) = (self.run.keys.settings(), self.run.options());
        sweep.frames.clone_from(&self.run.frames);
        sweep.sample = self.sample;
        let runs = sweep.runs()?;
        let mut files =
            logs.iter().try_fold(Files::reading(self.chips.iter().filter_map(ChipSpec::path)), Files::and_log)?;
        let mut row_files: Vec<(Format, Destination)> = Vec::new();
        for (format, path) in [(Format::Csv, &self.csv), (Format::JsonLines, &self.jsonl)] {
            row_files.extend(files.create_if(path.as_deref())?.map(|destination| (format, destination)));
        }
        let page = files.create_if(self.html.as_deref())?;

        let (mut table, mut warned) = (SweepTable::default(), HashSet::new());
        let run_and_write = || -> Result<()> {
            for (index, point) in runs.enumerate() {
                let point = point?;
                for note in point.notes.iter().filter(|&note| warned.insert(note.clone())) {
                    console::warn(note);
                }
                let (row, first) = (point.row(), self.shard.is_first() && index == 0);
                row_files
                    .iter_mut()
                    .try_for_each(|(format, destination)| destination.append(&row.line(*format, first)))?;
                table.add(&point);
            }

            row_files.iter_mut().try_for_each(|(_, destination)| destination.publish())?;
            if let Some(destination) = page {
                destination.fill(|destination| destination.write_all(table.html().as_bytes()))?;
            }
            if files.stdout_is_free() {
                console::print(&table)?;
            }
            Ok(())
        };
        // The finished rows outlast a failure, and so must their warnings.
        let outcome = run_and_write();
        table.warnings().for_each(console::warn);
        outcome?;
        table.cautions().iter().for_each(console::warn);
        Ok(ExitCode::SUCCESS)
    }
}
