//! A frame's draws, the costliest first.

use super::{Subject, call_or_dash, limit};
use crate::table::Table;
use crate::units;
use fillrate_gpu::{DrawCost, FrameCost, Stats, Warning};
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt;

/// The text lists this many. JSON has them all.
const LISTED: usize = 12;

/// What a frame and each of its draws cost. It displays the costliest.
#[derive(Debug, Serialize)]
pub struct DrawList {
    #[serde(flatten)]
    pub(super) subject: Subject,
    pub(super) total: Stats,
    pub(super) draws: Vec<DrawCost>,
}

impl DrawList {
    /// The draws of a frame that lists them all.
    pub fn new(subject: Subject, cost: &FrameCost) -> Self {
        Self { subject, total: cost.stats, draws: cost.draws.clone() }
    }

    /// The warnings of the run up to this frame.
    pub fn warnings(&self) -> &[Warning] {
        &self.subject.warnings
    }
}

impl fmt::Display for DrawList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, time) = (units::count(self.draws.len() as u64, "draw"), units::milliseconds(self.total.seconds));
        self.subject.heading(f, "The costliest draws", format_args!("{time} for {count} in all"))?;
        self.subject.write_time_note(f)?;
        let mut costliest: Vec<_> = self.draws.iter().collect();
        // A tiler's draws all take no time, so their fragments rank them.
        costliest.sort_by_key(|draw| Reverse((draw.stats.cycles, draw.stats.fragments.rasterized)));
        let mut table = Table::words().with_figures_in([0, 1, 3, 4, 6, 7, 8]);
        table.row(["Draw", "Call", "Kind", "Time", "Share", "Limited by", "Triangles", "Fragments", "Traffic"]);
        for draw @ DrawCost { stats, .. } in costliest.into_iter().take(LISTED) {
            table.row([
                draw.index.to_string(),
                call_or_dash(draw.call),
                draw.kind.to_string(),
                units::milliseconds(stats.seconds),
                units::share(stats.seconds, self.total.seconds),
                limit(draw).to_owned(),
                units::grouped(stats.triangles as f64),
                units::grouped(stats.fragments.rasterized as f64),
                units::megabytes(stats.bytes.total as f64),
            ]);
        }
        write!(f, "\n{table}")
    }
}
