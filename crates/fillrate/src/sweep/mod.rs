//! Logs by chips by the values of some keys, modes and scene parameters.

mod shard;
mod vary;
mod workload;

pub use shard::Shard;
pub use vary::Vary;

use crate::runner::{self, RunSpec};
use crate::workers::thread_count;
use crate::{Error, Log, Result, Selection, mode, plan};
use derive_setters::Setters;
use fillrate_chip::{Chip, ChipSpec, Key};
use fillrate_gpu::Options;
use fillrate_report::sweep::SweepRun;
use std::collections::HashSet;
use std::num::NonZeroU64;
use vary::MAX_RUNS;
use workload::{Variant, Workload};

/// Runs logs on chips for every combination of some values, as `fillrate sweep` does.
///
/// ```
/// use fillrate::{Chip, Log, Sweep};
///
/// let logs = [Log::open("scene:overdraw,frames=1")?];
/// let vary = vec!["size=64x48,128x96".parse()?, "memory.mhz=100..200:50".parse()?];
/// for point in Sweep::new(&logs, &[Chip::load("tnt")?]).with_vary(vary).runs()? {
///     let point = point?;
///     println!("{:?}: {:.0} fps", point.varied, point.run.speed().fps);
/// }
/// # Ok::<(), fillrate::Error>(())
/// ```
#[derive(Clone, Debug, Setters)]
#[setters(prefix = "with_", strip_option)]
#[non_exhaustive]
pub struct Sweep {
    /// The logs.
    #[setters(skip)]
    pub logs: Vec<Log>,
    /// The chips before anything is varied.
    #[setters(skip)]
    pub chips: Vec<ChipSpec>,
    /// Keys and values for every chip, as [`ChipSpec::load`] takes them.
    pub settings: Vec<(String, String)>,
    /// What is varied. It wins over `settings` and `options`, and the last changes fastest.
    pub vary: Vec<Vary>,
    /// How each log is run.
    pub options: Options,
    /// Sums and rates exactly these frames. Otherwise all are summed, and the sound ones of steady play are rated.
    pub frames: Option<Selection>,
    /// Runs only one in so many of those frames, and gives each rate its sampling error. If absent, all are run.
    pub sample: Option<NonZeroU64>,
    /// The part of the runs to do.
    pub shard: Shard,
}

/// One reading of a log. All are indices.
struct Reading {
    log: usize,
    workload: usize,
    variants: Vec<usize>,
}

impl Sweep {
    /// Every log on every chip, with nothing varied yet and default options.
    ///
    /// A chip is a [`Chip`] or a [`ChipSpec`]. Only the latter knows what its file spells out, and so
    /// keeps that when `host` is varied.
    pub fn new(logs: &[Log], chips: &[impl Clone + Into<ChipSpec>]) -> Self {
        Self {
            logs: logs.to_vec(),
            chips: chips.iter().cloned().map(Into::into).collect(),
            settings: Vec::new(),
            vary: Vec::new(),
            options: Options::default(),
            frames: None,
            sample: None,
            shard: Shard::default(),
        }
    }

    /// Checks every combination at once, and then does the runs as they are asked for.
    ///
    /// They come log by log, then mode by mode, with those that share a drawing together.
    pub fn runs(&self) -> Result<impl Iterator<Item = Result<SweepRun>>> {
        let shard = self.shard.of(self.count_runs()?);
        let workloads = workload::workloads(self)?;
        let (mut readings, mut first) = (Vec::new(), 0);
        for log in 0..self.logs.len() {
            for (workload, Workload { variants, .. }) in workloads.iter().enumerate() {
                let chips: Vec<_> = variants.iter().map(|variant| &variant.chip).collect();
                let [start, end] = [shard.start, shard.end].map(|run| run.saturating_sub(first).min(chips.len()));
                let planned = plan::readings(&chips, start..end, thread_count(&self.options));
                readings.extend(planned.into_iter().map(|variants| Reading { log, workload, variants }));
                first += chips.len();
            }
        }
        Ok(readings.into_iter().flat_map(move |reading| match self.read(&reading, &workloads[reading.workload]) {
            Ok(runs) => runs.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        }))
    }

    fn count_runs(&self) -> Result<usize> {
        let mut names = HashSet::new();
        if let Some(name) = self.vary.iter().flat_map(|vary| &vary.names).find(|&name| !names.insert(name)) {
            return Err(Error::Invalid(format!("{name} is varied twice")));
        }
        let counts = self.vary.iter().map(|vary| vary.steps.len());
        match counts.fold(self.chips.len().max(1) * self.logs.len().max(1), usize::saturating_mul) {
            runs @ ..=MAX_RUNS => Ok(runs),
            runs => Err(Error::Invalid(format!("this sweep has {runs} runs, and the limit is {MAX_RUNS}"))),
        }
    }

    fn read(&self, reading: &Reading, Workload { logs, options, variants }: &Workload) -> Result<Vec<SweepRun>> {
        let (log, variants) = (&logs[reading.log], reading.variants.iter().map(|&index| &variants[index]));
        let specs = variants.clone().map(|variant| RunSpec::totals(&variant.label, variant.chip.clone())).collect();
        let every = self.sample.unwrap_or(NonZeroU64::MIN);
        let results = runner::run_sample(log, specs, options, self.frames.as_ref(), every)?;
        let point = |(variant, run): (&Variant, _)| {
            let mut point = SweepRun::new(log.name(), variant.varied.clone(), run, &results.phases);
            point.overrides = mode::overrides(options, self.frames.as_ref());
            point.overrides.sample = Some(every.get()).filter(|&every| every > 1);
            point.settings = self.settings_of(&point.run.chip);
            point.notes.extend(results.note.clone());
            point
        };
        Ok(variants.zip(results.runs).map(point).collect())
    }

    /// The common settings that hold for a chip, since neither its own overrides nor a varied value replace them.
    fn settings_of(&self, chip: &Chip) -> Vec<(String, String)> {
        let holds = |(key, value): &&(String, String)| {
            let is_varied = self.vary.iter().flat_map(|vary| &vary.names).any(|name| name.eq_ignore_ascii_case(key));
            let mut changed = chip.clone();
            !is_varied && Key::find(key).is_ok() && changed.set(key, value).is_ok() && changed == *chip
        };
        self.settings.iter().filter(holds).cloned().collect()
    }
}
