//! The cost half: one drawing, costed for any number of chips.

use super::threads::Threads;
use crate::coverage::{Coverage, CoverageRecorder};
use fillrate_activity::Batch;
use fillrate_chip::Chip;
use fillrate_stream::Warning;
use fillrate_timing::{Board, Detail, FrameCost, FrameEnd};

/// What the cost half makes of a frame.
#[derive(Debug)]
pub(crate) struct Costed {
    /// For each chip.
    pub costs: Vec<FrameCost>,
    pub warnings: Vec<Vec<Warning>>,
    pub coverage: Vec<Coverage>,
}

#[derive(Debug)]
pub(crate) struct Costing {
    /// One for each family of chips that differ only in speeds.
    boards: Vec<Board>,
    /// The board of each chip.
    board_of: Vec<usize>,
    coverage: Option<CoverageRecorder>,
}

impl Costing {
    /// The chips must be valid, and draw alike.
    pub fn new(chips: &[Chip], detail: Detail, coverage: bool) -> Self {
        let mut families: Vec<Vec<&Chip>> = Vec::new();
        let join_family = |chip| {
            let found = families.iter().position(|family| family[0].differs_only_in_clocks(chip));
            let index = found.unwrap_or(families.len());
            families.resize_with(families.len().max(index + 1), Vec::new);
            families[index].push(chip);
            index
        };
        let board_of = chips.iter().map(join_family).collect();
        Self {
            boards: families.iter().map(|family| Board::new(family, detail)).collect(),
            board_of,
            coverage: coverage.then(CoverageRecorder::default),
        }
    }

    /// How many parts of it can work side by side.
    pub fn boards(&self) -> usize {
        self.boards.len()
    }

    pub fn consume(&mut self, batch: &Batch, threads: &Threads) {
        let _span = tracing::trace_span!("cost").entered();
        threads.for_each(&mut self.boards, |board| board.consume(batch));
        self.coverage.iter_mut().for_each(|recorder| recorder.consume(batch));
    }

    /// Takes a batch of a frame that is costed elsewhere, or not at all.
    pub fn follow(&mut self, batch: &Batch) {
        self.boards.iter_mut().for_each(|board| board.follow(batch));
        self.coverage.iter_mut().for_each(|recorder| recorder.follow(batch));
    }

    pub fn end_frame(&mut self, end: FrameEnd) -> Costed {
        let mut costs: Vec<_> = self.boards.iter_mut().map(|board| board.end_frame(end).into_iter()).collect();
        let warnings: Vec<_> = self.boards.iter_mut().map(Board::take_warnings).collect();
        Costed {
            costs: self.board_of.iter().filter_map(|&board| costs[board].next()).collect(),
            warnings: self.board_of.iter().map(|&board| warnings[board].clone()).collect(),
            coverage: self.coverage.as_mut().map(CoverageRecorder::end_frame).unwrap_or_default(),
        }
    }
}
