//! A few frames that stand for all the rated frames of two runs.

use crate::Selection;
use fillrate_report::Run;

/// A log with more rated frames than this is long.
const LONG_FRAMES: usize = 40;
/// A sample takes one frame in so many, within these bounds.
const THINNING: usize = 12;
const SAMPLE_FRAMES: [usize; 2] = [8, 32];

pub(super) struct Sample {
    /// Ascending.
    pub frames: Vec<u64>,
    /// Their mean time in each run.
    pub seconds: [f64; 2],
}

impl Sample {
    /// A sample, if the log is long. Every frame's time is known, so the frames are ranked by it and cut into equal
    /// classes, and the middle one of each is taken. The order of the runs makes no difference.
    pub fn of(from: &Run, to: &Run) -> Option<Self> {
        let rated = from.frames.iter().zip(&to.frames).filter(|(frame, _)| frame.rated);
        let mut ranked: Vec<_> = rated.map(|(a, b)| (a.index, [a.stats.seconds, b.stats.seconds])).collect();
        if ranked.len() <= LONG_FRAMES {
            return None;
        }
        ranked.sort_by(|(_, a), (_, b)| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
        let count = (ranked.len() / THINNING).clamp(SAMPLE_FRAMES[0], SAMPLE_FRAMES[1]);
        let mut taken: Vec<_> = (0..count).map(|class| ranked[(2 * class + 1) * ranked.len() / (2 * count)]).collect();
        taken.sort_by_key(|&(index, _)| index);
        let mean = |run: usize| taken.iter().map(|(_, seconds)| seconds[run]).sum::<f64>() / count as f64;
        Some(Self { frames: taken.iter().map(|&(index, _)| index).collect(), seconds: [0, 1].map(mean) })
    }

    pub fn selection(&self) -> Option<Selection> {
        Selection::of(self.frames.iter().copied())
    }
}
