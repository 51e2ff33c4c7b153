//! The numbers that a chip gives to the draws of a log, found without drawing them where that can be done.

use crate::drawing::Drawing;
use crate::{Log, Result};
use fillrate_chip::Chip;
use fillrate_frontend::{Frontend, Overrides};
use fillrate_gpu::{Error, Numbering, Options};
use fillrate_stream::Command;
use std::fmt;
use std::ops::Range;

/// Follows a log's commands, and says which draws of its frame each one makes, as in
/// [`DrawCost::index`](crate::gpu::DrawCost::index).
///
/// Chips agree on them, unless they differ in palettes, antialiasing or the groups that they skip.
pub struct DrawNumbers {
    counter: Counter,
    numbering: Numbering,
    /// How many draws the frame has had, and how many commands the log.
    draws: usize,
    commands: usize,
    log: Log,
    chip: Chip,
    options: Options,
}

enum Counter {
    Driver(Box<Frontend>),
    /// From the first group on, since only drawing tells whether a group is skipped.
    Chip(Box<Drawing<'static>>),
}

impl fmt::Debug for DrawNumbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawNumbers").field("commands", &self.commands).finish_non_exhaustive()
    }
}

impl DrawNumbers {
    /// Starts at the log's first command.
    pub fn new(log: &Log, chip: &Chip, options: &Options) -> Result<Self> {
        let &Options { size, color_bits, texture_bits, memory_limit, .. } = options;
        let frontend = Frontend::new(chip, Overrides { size, color_bits, texture_bits }, memory_limit);
        let (counter, mut options) = (Counter::Driver(Box::new(frontend.map_err(Error::from)?)), options.clone());
        (options.pictures, options.per_draw) = (false, true);
        let (numbering, draws, commands) = Default::default();
        Ok(Self { counter, numbering, draws, commands, log: log.clone(), chip: chip.clone(), options })
    }

    /// Takes the log's next command, and gives the numbers of its draws. Most commands have none.
    pub fn advance(&mut self, command: &Command) -> Result<Range<usize>> {
        match (command, &self.counter) {
            (Command::DrawNumber(number), _) => self.numbering.set(self.draws, *number),
            (Command::BeginGroup(_), Counter::Driver(_)) => self.counter = Counter::Chip(Box::new(self.draw_so_far()?)),
            _ => {}
        }
        let (first, count) = (self.numbering.number(self.draws), self.count(command)?);
        (self.draws, self.commands) = (self.draws + count, self.commands + 1);
        if matches!(command, Command::Present(_)) {
            (self.numbering, self.draws) = Default::default();
        }
        Ok(first..first + count)
    }

    fn count(&mut self, command: &Command) -> Result<usize> {
        match &mut self.counter {
            Counter::Driver(frontend) => {
                let present = usize::from(matches!(command, Command::Present(_)));
                let jobs = frontend.accept(command).map(|job| Ok(usize::from(job.map_err(Error::from)?.is_numbered())));
                Ok(present + jobs.sum::<Result<usize>>()?)
            }
            Counter::Chip(drawing) => {
                let ended = drawing.feed(std::slice::from_ref(command))?;
                let draws = ended.map_or_else(|| drawing.gpu.draws_in_frame(), |frame| frame.costs[0].draws.len());
                Ok(draws.saturating_sub(self.draws))
            }
        }
    }

    fn draw_so_far(&self) -> Result<Drawing<'static>> {
        let mut drawing = Drawing::new(&self.log, vec![self.chip.clone()], self.options.clone(), Vec::new())?;
        for command in self.log.commands_with(&self.options)?.take(self.commands) {
            drawing.feed(&[command?])?;
        }
        Ok(drawing)
    }
}
