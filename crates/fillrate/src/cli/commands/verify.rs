//! `verify`: replays golden vectors, and compares or blesses what they give.

use crate::flags::{HostFlags, assignment};
use crate::{BAD_INPUT, CHECK_FAILED, console, interrupt, with_causes};
use anyhow::{Context, Result, ensure};
use fillrate::{Chip, Gpu, Log, Warning};
use fillrate_report::golden::{Case, Finding, Observed, Observer, Suite};
use fillrate_report::units;
use rayon::prelude::*;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// Check a folder of golden vectors: logs with the pictures and counters that they are expected to give
#[derive(clap::Args)]
#[command(after_help = "Every .ron, .frlog and .trace file below DIR is a case.

Examples:
  fillrate convert game.trace vectors/hall.frlog --frames 90
  fillrate verify vectors --bless --chip tnt2 --chip radeon-ddr
  fillrate verify vectors
  fillrate verify vectors --set cache.texture_bytes=2048")]
pub struct Args {
    /// The folder of cases
    #[arg(default_value = "test-vectors")]
    dir: PathBuf,
    /// Record what the cases give now as their expectations, and list what changed
    #[arg(long)]
    bless: bool,
    /// A chip to bless on, unless cases.ron chooses; it is remembered [default: as before, or tnt and radeon-ddr]
    #[arg(long = "chip", value_name = "CHIP", requires = "bless")]
    chips: Vec<String>,
    /// Change a key of every chip, to see which cases notice
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment, conflicts_with = "bless")]
    set: Vec<(String, String)>,
    /// Take only the cases whose name contains this, as in stencil/
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    #[command(flatten)]
    host: HostFlags,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let dir = self.dir.display();
        ensure!(!self.dir.is_file(), "{dir} is a file: give its folder, and choose the case with --only");
        ensure!(
            !matches!(self.dir.try_exists(), Ok(false)),
            "cannot read {dir}, which does not exist: name the folder of your cases, as in `fillrate verify vectors`"
        );
        // Tried once here, so that a slip is not reported for every case.
        for chip in &self.chips {
            Chip::load(chip)?;
        }
        for (key, value) in &self.set {
            Chip::default().set(key, value)?;
        }
        let Suite { mut cases, mut unreadable, unfollowed, strays, .. } = Suite::find(&self.dir, &self.chips)?;
        for stray in strays {
            console::warn(format_args!("{} belongs to no case: delete it and its pictures", stray.display()));
        }
        for link in unfollowed {
            let why = if link.exists() { "its folder is checked under another name" } else { "it leads nowhere" };
            console::warn(format_args!("the link {} is not followed: {why}", link.display()));
        }
        let is_chosen = |name: &str| self.only.as_ref().is_none_or(|text| name.contains(text));
        cases.retain(|case| is_chosen(&case.name));
        unreadable.retain(|(name, _)| is_chosen(name));
        if cases.is_empty() && unreadable.is_empty() {
            let advice = self
                .only
                .map_or(": add a .ron, .frlog or .trace file".to_owned(), |text| format!(" named like `{text}`"));
            console::print(format_args!("FAILED: {dir} has no cases{advice}\n"))?;
            return Ok(CHECK_FAILED.into());
        }

        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.host.threads().min(cases.len())).build()?;
        let outcomes: Vec<_> = pool.install(|| cases.par_iter().map(|case| self.take(case)).collect());
        let (mut departed, mut broken) = (0, unreadable.len());
        for (name, error) in &unreadable {
            console::tell(format_args!("error: case {name}: {error}"));
        }
        for (case, outcome) in cases.iter().zip(outcomes) {
            match outcome {
                Ok(None) => {}
                Ok(Some(report)) => {
                    departed += 1;
                    console::print(report)?;
                }
                Err(error) => {
                    broken += 1;
                    console::tell(format_args!("error: case {}: {}", case.name, with_causes(&error)));
                }
            }
        }
        self.conclude(cases.len() + unreadable.len(), departed, broken)
    }

    /// Checks or blesses one case, and gives a report unless it is as expected.
    fn take(&self, case: &Case) -> Result<Option<String>> {
        let log = Log::open(&case.log)?;
        let observe = |chip: &String| self.observe(case, &log, chip);
        let (runs, warnings): (Vec<_>, Vec<_>) = case.chips.iter().map(observe).collect::<Result<_>>()?;
        let mut report = String::new();
        if self.bless {
            let log_digest = digest(&log)?;
            let Some(findings) = interrupt::postponed(|| case.bless(&runs, log_digest))? else { return Ok(None) };
            writeln!(report, "blessed {}{}", case.name, if findings.is_empty() { " (same results)" } else { "" })?;
            for Finding { chip, lines, .. } in findings {
                lines.iter().try_for_each(|line| writeln!(report, "  {chip}: {line}"))?;
            }
            for (chip, warnings) in case.chips.iter().zip(warnings) {
                warnings.iter().for_each(|warning| console::warn(format_args!("{} on {chip}: {warning}", case.name)));
            }
        } else {
            let findings = case.check(&runs);
            if findings.is_empty() {
                return Ok(None);
            }
            let log_digest = digest(&log)?;
            for Finding { chip, lines, .. } in findings {
                writeln!(report, "FAILED {} on {chip}", case.name)?;
                let cause = runs.iter().find(|run| run.chip() == chip).and_then(|run| case.cause(run, log_digest));
                lines.iter().chain(&cause).try_for_each(|line| writeln!(report, "  {line}"))?;
            }
        }
        Ok(Some(report))
    }

    fn observe(&self, case: &Case, log: &Log, chip_name: &str) -> Result<(Observed, Vec<Warning>)> {
        let chip = case.chip(chip_name).load(&self.set).with_context(|| format!("chip {chip_name}"))?;
        // The threads go to whole cases, which are small.
        let mut options = self.host.options();
        (options.threads, options.per_draw) = (1, true);
        (options.size, options.color_bits) = (case.size, case.color_bits);

        let (mut gpu, mut observer) = (Gpu::new(&chip, &options)?, Observer::default());
        for command in log.commands_with(&options)? {
            let ended = gpu.submit(&command?)?;
            observer.look(&mut gpu, ended)?;
        }
        let ended = gpu.finish()?;
        observer.look(&mut gpu, ended)?;
        let settings = format!("{}{:?}{:?}", chip.to_ron(), case.size, case.color_bits);
        let observed = observer.finish(chip_name, xxh3_64(settings.as_bytes()))?;
        Ok((observed, gpu.warnings(0)))
    }

    fn conclude(&self, cases: usize, departed: usize, broken: usize) -> Result<ExitCode> {
        let (same, cases) = (cases - departed - broken, units::count(cases as u64, "case"));
        let tally = if self.bless {
            format!("{departed} blessed, {same} unchanged")
        } else {
            format!("{same} passed, {departed} failed")
        };
        let unrun = if broken > 0 { format!(", {broken} could not be run") } else { String::new() };
        console::print(format_args!("{cases}: {tally}{unrun}.\n"))?;
        Ok(match (broken, departed) {
            (1.., _) => BAD_INPUT.into(),
            (0, 1..) if !self.bless => CHECK_FAILED.into(),
            _ => ExitCode::SUCCESS,
        })
    }
}

/// A hash of a log's commands. Unlike one of its file, it ignores comments and line ends, and covers images beside it.
fn digest(log: &Log) -> Result<u64> {
    let mut hasher = std::io::BufWriter::new(Xxh3Default::new());
    for command in log.commands()? {
        serde_json::to_writer(&mut hasher, &command?)?;
    }
    Ok(hasher.into_inner().map_err(|failure| failure.into_error())?.digest())
}
