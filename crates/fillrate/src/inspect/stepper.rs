//! Stops a chip before and after each command of one frame.

use crate::{Observer, Result};
use fillrate_gpu::{Frame, FrameCost, Gpu, Options};
use fillrate_stream::{Command, FrameCounter, State};
use std::ops::Range;

/// Looks at a chip around the commands of a frame.
pub(super) trait Debugger: Send {
    /// Sees every command before the chip does.
    fn before(&mut self, command: &Command, gpu: &mut Gpu);

    /// Sees each command that has made draws, with their numbers and their places among the frame's draws.
    fn after(&mut self, command: Command, numbers: Range<usize>, places: Range<usize>, gpu: &mut Gpu) -> Result<()>;
}

/// Whether a command is sure to make no draw.
pub(super) fn is_bookkeeping(command: &Command) -> bool {
    matches!(command, Command::Call(_) | Command::DrawNumber(_) | Command::Notice(_)) || State::default().apply(command)
}

pub(super) struct Stepper<D> {
    pub debugger: D,
    frame: u64,
    frames: FrameCounter,
    /// The command that the chip took last, with the number and the place of its first draw, had it any.
    pending: Option<(Command, usize, usize)>,
}

impl<D: Debugger> Stepper<D> {
    pub fn new(frame: u64, debugger: D) -> Self {
        Self { debugger, frame, frames: FrameCounter::default(), pending: None }
    }

    /// Shows the debugger the last command, now that the frame has had so many draws.
    fn finish_pending(&mut self, draws: usize, gpu: &mut Gpu) -> Result<()> {
        if let Some((command, number, place)) = self.pending.take().filter(|&(_, _, place)| place < draws) {
            self.debugger.after(command, number..number + draws - place, place..draws, gpu)?;
        }
        // It must not be taken for the next command's.
        gpu.take_draw();
        Ok(())
    }
}

impl<D: Debugger> Observer for Stepper<D> {
    fn request(&self, options: &mut Options) {
        (options.pictures, options.per_draw, options.keep_draws) = (true, true, true);
    }

    fn before(&mut self, command: &Command, gpu: &mut Gpu) -> Result<()> {
        let (frame, place) = (self.frames.current(), gpu.draws_in_frame());
        self.frames.advance(command);
        if frame == self.frame {
            self.finish_pending(place, gpu)?;
            self.debugger.before(command, gpu);
            self.pending = Some((command.clone(), gpu.draw_number(place), place));
        }
        Ok(())
    }

    fn end(&mut self, _: Option<u64>, gpu: &mut Gpu) -> Result<()> {
        self.finish_pending(gpu.draws_in_frame(), gpu)
    }

    fn frame(&mut self, _: &Frame, cost: &FrameCost, gpu: &mut Gpu) -> Result<()> {
        self.finish_pending(cost.draws.len(), gpu)
    }
}
