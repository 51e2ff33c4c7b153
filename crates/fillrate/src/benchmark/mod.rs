//! One log on one or more chips, summed up in a report.

mod breakdown;
mod hyperz;
mod pictures;
mod rerun;
mod sample;
mod sensitivity;
mod verdict;

use crate::runner::{self, RunSpec, distinct_labels};
use crate::{Error, Log, Observer, Result, Selection, mode};
use breakdown::Design;
use derive_setters::Setters;
use fillrate_chip::Chip;
use fillrate_gpu::Options;
use fillrate_report::{CostliestDraws, HyperZTable, Report};
use rerun::Rerun;
use sample::Sample;
use std::num::NonZeroU64;

/// Each chip that draws differently keeps its own copy of the log's textures.
const MAX_CHIPS: usize = 32;

/// Runs a log on one or more chips, and gives the [`Report`] of `fillrate replay` or `fillrate compare`.
///
/// ```
/// use fillrate::{Benchmark, Chip, Log};
///
/// let log = Log::open("scene:overdraw,frames=2,width=64,height=48")?;
/// let chips = [Chip::load("tnt")?, Chip::load("radeon-ddr")?];
/// let report = Benchmark::new(&log, &chips).with_breakdown(true).run()?;
/// assert!(report.runs[1].speed().fps > report.runs[0].speed().fps);
/// println!("{report}");
/// # Ok::<(), fillrate::Error>(())
/// ```
#[derive(Clone, Debug, Setters)]
#[setters(prefix = "with_", strip_option)]
#[non_exhaustive]
pub struct Benchmark {
    /// The log.
    #[setters(skip)]
    pub log: Log,
    /// The chips, each with what the report calls it. The others are set against the first.
    #[setters(skip)]
    pub chips: Vec<(String, Chip)>,
    /// How the log is run. With `hashes` or `per_draw`, each frame of the report has those.
    pub options: Options,
    /// Reports and rates exactly these frames. Otherwise all are reported, and the sound ones of steady play are rated.
    pub frames: Option<Selection>,
    /// Runs only one in so many of those frames, and gives each rate its sampling error. If absent, all are run, but
    /// the breakdown of a long log is measured on a sample.
    pub sample: Option<NonZeroU64>,
    /// Runs the chips between the first and each other, for [`Report::breakdowns`].
    pub breakdown: bool,
    /// Runs every setting of HyperZ, for [`Report::hyperz`]: on the first chip that has any, or else on the first.
    pub hyperz: bool,
    /// Runs each assumed constant of each chip at both ends of its plausible range, for [`Report::sensitivities`].
    pub sensitivity: bool,
    /// Keeps pictures, heat maps and the costliest draws, for [`Report::html`].
    pub pictures: bool,
    /// Hashes the log's files, so that saved reports can be matched. It is on by default.
    pub digest: bool,
}

impl Benchmark {
    /// The log on these chips, under their own names and with default options.
    pub fn new(log: &Log, chips: &[Chip]) -> Self {
        Self {
            log: log.clone(),
            chips: chips.iter().map(|chip| (chip.name.clone(), chip.clone())).collect(),
            options: Options::default(),
            frames: None,
            sample: None,
            breakdown: false,
            hyperz: false,
            sensitivity: false,
            pictures: false,
            digest: true,
        }
    }

    /// Reads the log once for all chips, and again for pictures, breakdowns and sensitivity.
    pub fn run(&self) -> Result<Report> {
        // Whether a chip can feed the monitor is known only with the log's window. If one of the first breakdown
        // cannot, the compared chips are run without it.
        match self.run_observed(Vec::new()) {
            Err(error) if self.breakdown && error.is_impossible_chip() => {
                self.explain(self.compare(Vec::new(), false)?)
            }
            outcome => outcome,
        }
    }

    /// The same, with observers on the first chip. An impossible chip in the first breakdown may be an error here.
    pub fn run_observed(&self, observers: Vec<&mut dyn Observer>) -> Result<Report> {
        // A breakdown's own sample is chosen from the results of the first reading.
        let frames_are_known = self.sample.is_some() || self.log.is_live();
        self.explain(self.compare(vec![observers], self.breakdown && frames_are_known)?)
    }

    /// The same as [`run`](Self::run), with a list of observers for each chip.
    pub fn run_observing_each(&self, observers: Vec<Vec<&mut dyn Observer>>) -> Result<Report> {
        self.explain(self.compare(observers, false)?)
    }

    /// The first reading. The first breakdown can be part of it, which saves drawing both its ends again.
    fn compare(&self, observers: Vec<Vec<&mut dyn Observer>>, first_breakdown: bool) -> Result<Report> {
        let count = self.chips.len();
        if !(1..=MAX_CHIPS).contains(&count) {
            return Err(Error::Invalid(format!(
                "from 1 to {MAX_CHIPS} chips can be compared at once; a sweep takes more"
            )));
        }
        let chips: Vec<&Chip> = self.chips.iter().map(|(_, chip)| chip).collect();
        let design = chips.get(1).filter(|_| first_breakdown).map(|second| Design::between(chips[0], second));
        let between = design.as_ref().map(|design| design.chips.clone()).unwrap_or_default();
        let hyperz_of = self.hyperz.then(|| chips.iter().position(|chip| hyperz::has_any(chip)).unwrap_or(0));
        let switched = hyperz_of.map(|index| hyperz::chips(chips[index])).unwrap_or_default();

        let mut costliest: Vec<_> = chips.iter().filter(|_| self.pictures).map(|_| CostliestDraws::default()).collect();
        let compared = |(label, chip): (String, &Chip)| RunSpec::compared(&label, chip.clone());
        let mut specs: Vec<_> = distinct_labels(&self.chips).into_iter().zip(chips).map(compared).collect();
        specs.iter_mut().zip(&mut costliest).for_each(|(spec, draws)| spec.observers.push(draws));
        for (spec, observers) in specs.iter_mut().zip(observers) {
            observers.into_iter().for_each(|observer| spec.observers.push(observer));
        }
        let between_end = count + between.len();
        specs.extend(between.into_iter().chain(switched).map(|chip| RunSpec::totals("", chip)));
        let every = self.sample.unwrap_or(NonZeroU64::MIN);
        let results = runner::run_sample(&self.log, specs, &self.options, self.frames.as_ref(), every)?;

        // The digest would wait for the end of a live log, of which only some frames are wanted.
        let with_digest = self.digest && !(self.log.is_live() && self.frames.is_some());
        let mut overrides = mode::overrides(&self.options, self.frames.as_ref());
        overrides.sample = self.sample.map(NonZeroU64::get).filter(|&every| every > 1);
        let mut report = Report::new(self.log.identify(with_digest)?, overrides, results.runs);
        let runs = &report.runs;
        let seconds: Vec<_> = runs[count..between_end].iter().map(|run| run.rated.frame_seconds()).collect();
        report.breakdowns.extend(design.map(|design| design.measure(&runs[0], &runs[1], &seconds, None)));
        report.verdicts = runs[1..count].iter().map(|other| verdict::verdict(&runs[0], other)).collect();
        report.hyperz = hyperz_of.map(|index| HyperZTable::new(&runs[index].label, &runs[between_end..]));
        report.runs.truncate(count);
        report.phases = results.phases;
        if self.pictures {
            report.gallery = Some(pictures::take(&self.log, &self.options, &report.runs, costliest)?);
        }
        report.notes.extend(results.note);
        Ok(report)
    }

    /// Adds what takes further readings.
    fn explain(&self, mut report: Report) -> Result<Report> {
        let rerun = Rerun::new(&self.log, &self.options, &report.runs[0]);
        let first = &report.runs[0];
        for other in report.runs[1 + report.breakdowns.len()..].iter().filter(|_| self.breakdown) {
            let design = Design::between(&first.chip, &other.chip);
            let sample = Sample::of(first, other).filter(|_| self.sample.is_none());
            let sampled = sample.as_ref().map(|sample| rerun.of(sample));
            let known = sample.as_ref().map_or(other.rated.frame_seconds(), |sample| sample.seconds[1]);
            match sampled.as_ref().unwrap_or(&rerun).frame_seconds_given(&design.chips, (&other.chip, known)) {
                Err(error) if error.is_impossible_chip() => report.notes.push(format!(
                    "there is no breakdown for {}, since a chip in between is impossible: {error}",
                    other.label
                )),
                seconds => report.breakdowns.push(design.measure(first, other, &seconds?, sample)),
            }
        }
        if self.sensitivity && first.rated.frames > 0 {
            match sensitivity::measure(&report.runs, &rerun) {
                Err(error) if error.is_impossible_chip() => {
                    report
                        .notes
                        .push(format!("there is no sensitivity, since a plausible chip is impossible: {error}"));
                }
                sensitivities => report.sensitivities = sensitivities?,
            }
        }
        Ok(report)
    }
}
