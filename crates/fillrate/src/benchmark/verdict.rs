//! Decides whether the model can tell which of two cards is faster.

use fillrate_report::{Run, Verdict};

/// No smaller difference is called, however alike the chips are.
const MIN_MARGIN: f64 = 0.02;

/// A race is too close to call if the ranges of the two rates overlap. Similar chips share most of their error, though,
/// so a difference larger than the error of what sets them apart is called even then.
pub(super) fn verdict(first: &Run, other: &Run) -> Verdict {
    let (a, b) = (first.speed(), other.speed());
    let ranges_overlap = a.fps_low <= b.fps_high && b.fps_low <= a.fps_high;
    let lead = a.fps.max(b.fps) / a.fps.min(b.fps) - 1.0;
    Verdict::new(first, other, ranges_overlap && lead < first.chip.distance_from(&other.chip).max(MIN_MARGIN))
}
