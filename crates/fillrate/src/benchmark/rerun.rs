//! Times further chips on the frames that a report has rated.

use super::sample::Sample;
use crate::runner::{self, RunSpec};
use crate::workers::thread_count;
use crate::{Log, Result, Selection, plan};
use fillrate_chip::Chip;
use fillrate_gpu::Options;
use fillrate_report::Run;

/// Reading a recording takes longer than one drawing of a sample, so several drawings share a reading even on few cores.
const DRAWINGS_PER_READING: usize = 12;
/// Each thread takes working memory, and more of them cannot shorten the reading.
const SAMPLE_THREADS: usize = 4;

pub(super) struct Rerun<'a> {
    log: &'a Log,
    options: Options,
    frames: Option<Selection>,
}

impl<'a> Rerun<'a> {
    pub fn new(log: &'a Log, options: &Options, run: &Run) -> Self {
        let rated = run.frames.iter().filter(|frame| frame.rated).map(|frame| frame.index);
        Self { log, options: options.clone(), frames: Selection::of(rated) }
    }

    /// The same on a sample of those frames.
    pub fn of(&self, sample: &Sample) -> Self {
        let mut options = self.options.clone();
        options.threads = thread_count(&options).min(SAMPLE_THREADS);
        Self { log: self.log, options, frames: sample.selection() }
    }

    /// The mean frame time of each chip. The log is read as often as it takes to keep memory bounded.
    pub fn frame_seconds(&self, chips: &[Chip]) -> Result<Vec<f64>> {
        let (mut seconds, chips) = (vec![0.0; chips.len()], chips.iter().collect::<Vec<_>>());
        for reading in plan::readings(&chips, 0..chips.len(), thread_count(&self.options).max(DRAWINGS_PER_READING)) {
            let specs = reading.iter().map(|&index| RunSpec::totals("", chips[index].clone())).collect();
            let results = runner::run(self.log, specs, &self.options, self.frames.as_ref())?;
            for (index, run) in reading.into_iter().zip(results.runs) {
                seconds[index] = run.rated.frame_seconds();
            }
        }
        Ok(seconds)
    }

    /// The same, without running any that equals a chip whose time is known.
    pub fn frame_seconds_given(&self, chips: &[Chip], (known, seconds): (&Chip, f64)) -> Result<Vec<f64>> {
        let is_new =
            |chip: &&Chip| chip.values().zip(known.values()).any(|((key, a), (_, b))| key.is_physical() && a != b);
        let mut measured = self.frame_seconds(&chips.iter().filter(is_new).cloned().collect::<Vec<_>>())?.into_iter();
        Ok(chips.iter().map(|chip| is_new(&chip).then(|| measured.next()).flatten().unwrap_or(seconds)).collect())
    }
}
