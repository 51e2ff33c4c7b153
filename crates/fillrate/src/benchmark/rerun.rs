//! Times further chips on the frames that a report has rated.

use crate::runner::{self, RunSpec};
use crate::workers::thread_count;
use crate::{Log, Result, Selection, plan};
use fillrate_chip::Chip;
use fillrate_gpu::Options;
use fillrate_report::Run;

/// Reading a recording takes longer than drawing a sample of it, so several drawings share a reading even on few cores.
const DRAWINGS_PER_READING: usize = 5;

#[derive(Clone)]
pub(super) struct Rerun<'a> {
    log: &'a Log,
    options: &'a Options,
    pub frames: Option<Selection>,
}

impl<'a> Rerun<'a> {
    pub fn new(log: &'a Log, options: &'a Options, run: &Run) -> Self {
        let rated = run.frames.iter().filter(|frame| frame.rated).map(|frame| frame.index);
        Self { log, options, frames: Selection::of(rated) }
    }

    /// The mean frame time of each chip. The log is read as often as it takes to keep memory bounded.
    pub fn frame_seconds(&self, chips: &[Chip]) -> Result<Vec<f64>> {
        let (mut seconds, chips) = (vec![0.0; chips.len()], chips.iter().collect::<Vec<_>>());
        for reading in plan::readings(&chips, 0..chips.len(), thread_count(self.options).max(DRAWINGS_PER_READING)) {
            let specs = reading.iter().map(|&index| RunSpec::totals("", chips[index].clone())).collect();
            let results = runner::run(self.log, specs, self.options, self.frames.as_ref())?;
            for (index, run) in reading.into_iter().zip(results.runs) {
                seconds[index] = run.rated.frame_seconds();
            }
        }
        Ok(seconds)
    }
}
