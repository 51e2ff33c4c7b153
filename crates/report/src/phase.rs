//! The plainly different parts of a log, such as menus and play.

use crate::units;
use serde::Serialize;
use std::fmt;
use std::ops::RangeInclusive;

/// How many phases are named before the rest are only counted.
const MAX_LISTED: usize = 8;

/// Consecutive frames that do a like amount of work. Loading frames may lie among them, and do not count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Phase {
    /// The number of its first frame.
    pub first_frame: u64,
    /// The number of its last.
    pub last_frame: u64,
    /// The triangles of a mean frame.
    pub triangles: u64,
    /// The width and height of the log's window.
    pub size: (u32, u32),
}

impl Phase {
    /// These frames, with so many triangles each, in a window of this size.
    pub fn new(frames: RangeInclusive<u64>, triangles: u64, size: (u32, u32)) -> Self {
        Self { first_frame: *frames.start(), last_frame: *frames.end(), triangles, size }
    }

    /// Describes the first few of `phases`, and counts the rest.
    pub(crate) fn list(phases: &[Self], describe: impl Fn(&Self) -> String) -> Vec<String> {
        let rest = phases.len().saturating_sub(MAX_LISTED);
        phases.iter().take(MAX_LISTED).map(describe).chain((rest > 0).then(|| format!("{rest} more"))).collect()
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first_frame, last_frame, triangles, size: (width, height) } = *self;
        write!(f, "frames {first_frame}-{last_frame}, {} each at {width}x{height}", units::count(triangles, "triangle"))
    }
}
