//! One chip under each of the eight settings of HyperZ, and with early Z.

use crate::table::{Table, printable};
use crate::{Run, Speed, Totals, units};
use fillrate_gpu::Stats;
use serde::Serialize;
use std::fmt;

/// What each part of HyperZ gains on one log.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HyperZTable {
    /// The chip's label.
    pub chip: String,
    /// One for each setting. The first has everything off.
    pub rows: Vec<HyperZRow>,
}

/// A chip under one setting of HyperZ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HyperZRow {
    /// Hierarchical Z is on.
    pub hier_z: bool,
    /// Depth compression is on.
    pub compression: bool,
    /// Fast clear is on.
    pub fast_clear: bool,
    /// Early Z is on.
    pub early_z: bool,
    /// The headline rate.
    pub speed: Speed,
    /// How many frames were reported.
    pub frames: u64,
    /// Their counters.
    pub total: Stats,
    #[serde(skip)]
    rated: Totals,
}

impl HyperZTable {
    pub(crate) const HEADINGS: [&str; 10] = [
        "Hier. Z",
        "Compress",
        "Fast clear",
        "Early Z",
        "Frame rate",
        "Likely range",
        "Gain",
        "Depth traffic",
        "All traffic",
        "Shaded",
    ];
    /// The columns from this one on hold figures.
    pub(crate) const SWITCHES: usize = 4;

    /// The table of the chip with this label, given a run under each setting.
    pub fn new(label: &str, runs: &[Run]) -> Self {
        let row = |run: &Run| HyperZRow {
            hier_z: run.chip.hyperz.hier_z.enabled,
            compression: run.chip.hyperz.compression.enabled,
            fast_clear: run.chip.hyperz.fast_clear.enabled,
            early_z: run.chip.early_z,
            speed: run.speed(),
            frames: run.total.frames,
            total: run.total.stats,
            rated: run.rated.clone(),
        };
        Self { chip: label.to_owned(), rows: runs.iter().map(row).collect() }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows.iter().map(|row| {
            let switches = [row.hier_z, row.compression, row.fast_clear, row.early_z];
            let Stats { bytes, fragments, seconds, .. } = row.rated.stats;
            let figures = [
                units::marked(units::frame_rate(row.rated.frame_seconds()), row.speed.unsound),
                row.speed.range(),
                units::growth(seconds, self.rows[0].rated.stats.seconds),
                units::megabytes(row.rated.mean(bytes.depth_read + bytes.depth_write + bytes.depth_clear)),
                units::megabytes(row.rated.mean(bytes.total)),
                units::share(fragments.shaded as f64, fragments.rasterized as f64),
            ];
            switches.into_iter().map(|on| if on { "on" } else { "-" }.to_owned()).chain(figures).collect()
        })
    }
}

impl fmt::Display for HyperZTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::words().with_figures_in(Self::SWITCHES..Self::HEADINGS.len());
        table.row(Self::HEADINGS);
        self.cells().for_each(|cells| _ = table.row(cells));
        write!(f, "HyperZ on {}, part by part, for a mean frame\n{table}", printable(&self.chip))
    }
}
