//! Takes a log through a front end with no chip behind it, which finds the limits and the skipped draws of a replay.

use crate::{Error, Result};
use fillrate_chip::Chip;
use fillrate_frontend::{Frontend, Overrides};
use fillrate_stream::{Command, FrameCounter, Warning};

pub(super) struct DryRun {
    frames: FrameCounter,
    frontend: Frontend,
    unsound_frames: u64,
}

impl DryRun {
    pub fn new(memory_limit: u64) -> Result<Self> {
        // This chip lacks no feature, so every warning is about the log.
        let chip = Chip::preset("reference")?;
        let frontend = Frontend::new(&chip, Overrides::default(), memory_limit).map_err(fillrate_gpu::Error::from)?;
        Ok(Self { frames: FrameCounter::default(), frontend, unsound_frames: 0 })
    }

    pub fn add(&mut self, log: &str, command: &Command) -> Result<()> {
        let outcome = self.frontend.accept(command).try_for_each(|job| job.map(drop));
        outcome.map_err(|cause| Error::Gpu(cause.into()).in_log(log, self.frames.current(), self.frontend.call()))?;
        if self.frames.advance(command) {
            self.end_frame();
        }
        Ok(())
    }

    fn end_frame(&mut self) {
        self.unsound_frames += u64::from(self.frontend.end_frame());
    }

    /// The warnings, how many frames there were, and how many of those are unsound.
    pub fn finish(mut self) -> (Vec<Warning>, u64, u64) {
        if self.frames.is_open() {
            self.end_frame();
        }
        (self.frontend.warnings().to_vec(), self.frames.count(), self.unsound_frames)
    }
}
