//! Takes a log through a front end with no chip behind it, which finds the limits and the skipped draws of a replay.

use crate::{Error, Result};
use fillrate_activity::Work;
use fillrate_chip::Chip;
use fillrate_frontend::{Backend, ClearJob, DrawJob, Frontend, Settings, SurfaceInfo};
use fillrate_stream::{Command, Rect, SurfaceId};
use fillrate_stream::{FrameCounter, Warning};

pub(super) struct DryRun {
    frames: FrameCounter,
    frontend: Frontend,
    unsound_frames: u64,
}

impl DryRun {
    pub fn new(memory_limit: u64) -> Result<Self> {
        // This chip lacks no feature, so every warning is about the log.
        let chip = Chip::preset("reference")?;
        let settings = Settings { size: None, color_bits: None, texture_bits: None, memory_limit };
        let frontend = Frontend::new(&chip, &settings).map_err(fillrate_gpu::Error::from)?;
        Ok(Self { frames: FrameCounter::default(), frontend, unsound_frames: 0 })
    }

    pub fn add(&mut self, log: &str, command: &Command) -> Result<()> {
        if self.frames.advance(command) {
            self.end_frame();
            return Ok(());
        }
        let outcome = self.frontend.accept(command, &mut NullBackend);
        outcome.map_err(|cause| Error::Gpu(cause.into()).in_log(log, self.frames.current(), self.frontend.call()))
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

/// Drops all work, and reads back black.
struct NullBackend;

impl Backend for NullBackend {
    fn record(&mut self, _: Work) {}
    fn create_surface(&mut self, _: &SurfaceInfo) {}
    fn widen_depth(&mut self, _: &SurfaceInfo) {}
    fn delete_surface(&mut self, _: SurfaceId) {}
    fn clear(&mut self, _: ClearJob) {}
    fn draw(&mut self, _: DrawJob) {}
    fn finish(&mut self) {}
    fn write(&mut self, _: SurfaceId, _: Rect, _: &[u32]) {}

    fn read(&mut self, _: SurfaceId, rect: Rect) -> Vec<u32> {
        vec![0; rect.width as usize * rect.height as usize]
    }
}
