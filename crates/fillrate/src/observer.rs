//! Watching a chip while it runs a log.

use crate::Result;
use fillrate_gpu::{Frame, FrameCost, Gpu, Options};
use fillrate_report::FrameReport;
use fillrate_stream::Command;

/// Follows one chip through a [`Benchmark`](crate::Benchmark), to take what its report does not hold.
///
/// An error from any method ends the run. Wrap one of your own with [`std::io::Error::other`].
pub trait Observer: Send {
    /// Turns on the options that it needs, such as `pictures` or `per_draw`.
    fn request(&self, _options: &mut Options) {}

    /// Whether it looks at the pictures of frames that are not selected. Otherwise they may never be drawn.
    fn needs_every_frame(&self) -> bool {
        false
    }

    /// Sees each command once, before the chip does.
    fn before(&mut self, _command: &Command, _gpu: &mut Gpu) -> Result<()> {
        Ok(())
    }

    /// Sees each selected frame as it ends, while its pictures can still be read. `cost` is that of its own chip.
    fn frame(&mut self, _frame: &Frame, _cost: &FrameCost, _gpu: &mut Gpu) -> Result<()> {
        Ok(())
    }

    /// Sees each selected frame as it enters the report. That may be a few frames later, since whether a frame is
    /// loading can depend on what follows it.
    fn reported(&mut self, _frame: &FrameReport) -> Result<()> {
        Ok(())
    }

    /// The log has no more commands. For a recording, `calls` is how many calls it held.
    fn end(&mut self, _calls: Option<u64>, _gpu: &mut Gpu) -> Result<()> {
        Ok(())
    }

    /// Whether it needs further frames; `None` leaves that to the other observers and the selection of frames. The run
    /// stops early once some have answered `false` and none `true`.
    fn wants_more(&self) -> Option<bool> {
        None
    }
}
