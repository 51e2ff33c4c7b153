//! Logs by chips by the values of some keys.

mod vary;

pub use vary::{Shard, Vary};

use crate::plan::{self, Reading};
use crate::runner::{self, RunSpec, distinct_labels};
use crate::workers::thread_count;
use crate::{Error, Log, Result, Selection};
use derive_setters::Setters;
use fillrate_chip::Chip;
use fillrate_gpu::Options;
use fillrate_report::sweep::SweepRun;
use vary::MAX_RUNS;

/// Runs logs on chips for every combination of some keys' values, as `fillrate sweep` does.
///
/// ```
/// use fillrate::{Chip, Log, Sweep};
///
/// let logs = [Log::open("scene:overdraw,frames=1,width=64,height=48")?];
/// let sweep = Sweep::new(&logs, &[Chip::load("tnt")?]).with_vary(vec!["memory.mhz=100..200:50".parse()?]);
/// for point in sweep.runs()? {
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
    /// The chips before any key is varied, each with what its rows call it.
    #[setters(skip)]
    pub chips: Vec<(String, Chip)>,
    /// The keys that are varied. The last changes fastest.
    pub vary: Vec<Vary>,
    /// How each log is run.
    pub options: Options,
    /// Sums and rates exactly these frames. Otherwise all are summed, and the sound ones of steady play are rated.
    pub frames: Option<Selection>,
    /// The part of the runs to do.
    pub shard: Shard,
}

/// A chip with one combination of the varied keys.
struct Variant {
    label: String,
    varied: Vec<(String, String)>,
    chip: Chip,
}

impl Sweep {
    /// Every log on every chip, with no key varied yet and default options.
    pub fn new(logs: &[Log], chips: &[Chip]) -> Self {
        Self {
            logs: logs.to_vec(),
            chips: chips.iter().map(|chip| (chip.name.clone(), chip.clone())).collect(),
            vary: Vec::new(),
            options: Options::default(),
            frames: None,
            shard: Shard::default(),
        }
    }

    /// Checks every combination at once, and then does the runs as they are asked for.
    ///
    /// They come log by log, with those that share a drawing together.
    pub fn runs(&self) -> Result<impl Iterator<Item = Result<SweepRun>>> {
        let variants = self.variants()?;
        let chips: Vec<_> = variants.iter().map(|variant| &variant.chip).collect();
        let shard = self.shard.of(self.logs.len() * chips.len());
        let readings = plan::readings(self.logs.len(), &chips, shard, thread_count(&self.options));
        Ok(readings.into_iter().flat_map(move |reading| match self.read(&reading, &variants) {
            Ok(runs) => runs.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        }))
    }

    fn read(&self, reading: &Reading, variants: &[Variant]) -> Result<Vec<SweepRun>> {
        let (log, variants) = (&self.logs[reading.log], reading.chips.iter().map(|&index| &variants[index]));
        let specs = variants.clone().map(|variant| RunSpec::totals(&variant.label, variant.chip.clone())).collect();
        let results = runner::run(log, specs, &self.options, self.frames.as_ref())?;
        let point = |(variant, run): (&Variant, _)| {
            let mut point = SweepRun::new(log.name(), variant.varied.clone(), run, &results.phases);
            point.notes.extend(results.note.clone());
            point
        };
        Ok(variants.zip(results.runs).map(point).collect())
    }

    fn variants(&self) -> Result<Vec<Variant>> {
        let counts = self.vary.iter().map(|vary| vary.values.len());
        let runs = counts.fold(self.chips.len() * self.logs.len().max(1), usize::saturating_mul);
        if runs > MAX_RUNS {
            return Err(Error::Invalid(format!("this sweep has {runs} runs, and the limit is {MAX_RUNS}")));
        }
        for (index, vary) in self.vary.iter().enumerate() {
            if self.vary[..index].iter().any(|earlier| earlier.key == vary.key) {
                return Err(Error::Invalid(format!("{} is varied twice", vary.key)));
            }
        }
        let mut variants = Vec::new();
        for ((_, base), label) in self.chips.iter().zip(distinct_labels(&self.chips)) {
            for varied in vary::combinations(&self.vary) {
                let mut chip = base.clone();
                varied.iter().try_for_each(|(key, value)| chip.set(key, value))?;
                chip.validate()?;
                variants.push(Variant { label: label.clone(), varied, chip });
            }
        }
        Ok(variants)
    }
}
