//! The draws that a page lists, and the marks that show what they cover.

use fillrate_gpu::{Coverage, DrawCost, Frame, FrameCost};
use std::cmp::Reverse;
use std::fmt::Write;

/// A mark is made coarser until its path is no longer than this.
const MAX_PATH_BYTES: usize = 2500;

/// The costliest draws of a run so far.
#[derive(Debug, Default)]
pub struct CostliestDraws(pub(crate) Vec<ListedDraw>);

impl CostliestDraws {
    /// How many draws are listed, for a frame or for a run.
    pub const COUNT: usize = 25;

    /// Takes the next frame's.
    pub fn add(&mut self, frame: &Frame, cost: &FrameCost) {
        self.0.extend(cost.draws.iter().map(|draw| ListedDraw { frame: frame.index, cost: draw.clone(), mark: None }));
        self.0.sort_by_key(|draw| Reverse(draw.cost.stats.cycles));
        self.0.truncate(Self::COUNT);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ListedDraw {
    pub frame: u64,
    pub cost: DrawCost,
    pub mark: Option<Mark>,
}

impl ListedDraw {
    pub(super) fn with_coverage(frame: &Frame, draw: &DrawCost) -> Self {
        let coverage = frame.coverage.iter().find(|coverage| coverage.draw == draw.index);
        Self { frame: frame.index, cost: draw.clone(), mark: coverage.and_then(Mark::new) }
    }
}

/// What a draw covers, as an SVG path that is stroked one unit wide.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub view_box: String,
    pub path: String,
}

impl Mark {
    fn new(coverage: &Coverage) -> Option<Self> {
        [1, 2, 4, 8, 16]
            .into_iter()
            .map(|cells| Self::in_units_of(cells, coverage))
            .find(|mark| mark.path.len() <= MAX_PATH_BYTES)
    }

    /// The mark on a grid whose unit is so many cells wide.
    fn in_units_of(cells: u32, coverage: &Coverage) -> Self {
        let mut path = String::new();
        for (y, rows) in coverage.rows.chunks(cells as usize).enumerate() {
            let row = rows.iter().fold(0, |all, row| all | row);
            let units: Vec<_> = (0..u128::BITS / cells).map(|x| row >> (x * cells) & ((1 << cells) - 1) != 0).collect();
            let mut x = 0;
            for run in units.chunk_by(bool::eq) {
                if run[0] {
                    write!(path, "M{x} {y}h{}", run.len()).ok();
                }
                x += run.len();
            }
        }
        let in_units = |samples: u32| f64::from(samples) / f64::from(cells * coverage.cell_side);
        Self { view_box: format!("0 -0.5 {} {}", in_units(coverage.size.0), in_units(coverage.size.1)), path }
    }
}
