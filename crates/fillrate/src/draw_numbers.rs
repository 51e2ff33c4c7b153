//! The numbers that a chip gives to the draws of a log, found without drawing them.

use crate::Result;
use fillrate_chip::Chip;
use fillrate_frontend::{Frontend, Overrides};
use fillrate_gpu::{Error, Numbering, Options};
use fillrate_stream::Command;
use std::ops::Range;

/// Follows a log's commands, and says which draws of its frame each one makes, as in
/// [`DrawCost::index`](crate::gpu::DrawCost::index).
///
/// Chips agree on them, unless one lacks a feature that an upload or a pixel rectangle needs, such as palettes.
#[derive(Debug)]
pub struct DrawNumbers {
    frontend: Frontend,
    numbering: Numbering,
    /// How many draws the frame has had.
    draws: usize,
}

impl DrawNumbers {
    /// Starts at a log's first command.
    pub fn new(chip: &Chip, options: &Options) -> Result<Self> {
        let frontend = Frontend::new(chip, Overrides::default(), options.memory_limit).map_err(Error::from)?;
        Ok(Self { frontend, numbering: Numbering::default(), draws: 0 })
    }

    /// Takes the next command, and gives the numbers of its draws. Most commands have none.
    pub fn advance(&mut self, command: &Command) -> Result<Range<usize>> {
        if let Command::DrawNumber(number) = *command {
            self.numbering.set(self.draws, number);
        }
        let is_present = matches!(command, Command::Present(_));
        let (first, mut count) = (self.numbering.number(self.draws), usize::from(is_present));
        for job in self.frontend.accept(command) {
            count += usize::from(job.map_err(Error::from)?.is_numbered());
        }
        self.draws += count;
        if is_present {
            (self.numbering, self.draws) = Default::default();
        }
        Ok(first..first + count)
    }
}
