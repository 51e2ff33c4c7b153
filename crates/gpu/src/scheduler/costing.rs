//! The cost half: one drawing, costed for any number of chips.

use super::threads::Fork;
use crate::coverage::CoverageRecorder;
use fillrate_activity::Batch;
use fillrate_chip::Chip;
use fillrate_stream::Warning;
use fillrate_timing::{Board, Detail, FrameCost, FrameEnd};

#[derive(Debug)]
pub(crate) struct Costing {
    /// One for each family of chips that differ only in speeds.
    boards: Vec<Board>,
    /// The board of each chip.
    board_of: Vec<usize>,
    pub coverage: Option<CoverageRecorder>,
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

    pub fn consume(&mut self, batch: &Batch, fork: Fork) {
        let _span = tracing::trace_span!("cost").entered();
        fork.for_each(&mut self.boards, |board| board.consume(batch));
        self.coverage.iter_mut().for_each(|recorder| recorder.consume(batch));
    }

    /// Gives the frame's cost for each chip.
    pub fn end_frame(&mut self, end: FrameEnd) -> Vec<FrameCost> {
        let mut costs: Vec<_> = self.boards.iter_mut().map(|board| board.end_frame(end).into_iter()).collect();
        self.board_of.iter().filter_map(|&board| costs[board].next()).collect()
    }

    pub fn warnings(&self, chip: usize) -> &[Warning] {
        self.board_of.get(chip).map_or(&[], |&board| self.boards[board].warnings())
    }
}
