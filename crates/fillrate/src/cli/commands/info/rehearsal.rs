//! Takes a log through a front end with no chip behind it, which finds the limits and the skipped draws of a replay.

use crate::place::Place;
use anyhow::{Context, Result};
use fillrate::Chip;
use fillrate::stream::{Command, Rect, SurfaceId};
use fillrate_activity::Work;
use fillrate_frontend::{Backend, ClearJob, DrawJob, Frontend, Settings, SurfaceInfo};
use fillrate_report::Warning;

pub struct Rehearsal {
    frontend: Frontend,
    frame: u64,
    unsound_frames: u64,
}

impl Rehearsal {
    pub fn new(memory_limit: u64) -> Result<Self> {
        // This chip lacks no feature, so every warning is about the log.
        let chip = Chip::preset("reference")?;
        let frontend =
            Frontend::new(&chip, &Settings { size: None, color_bits: None, texture_bits: None, memory_limit })?;
        Ok(Self { frame: 0, frontend, unsound_frames: 0 })
    }

    pub fn add(&mut self, command: &Command) -> Result<()> {
        if let Command::Present(_) = command {
            self.end_frame();
            return Ok(());
        }
        let outcome = self.frontend.accept(command, &mut Nowhere);
        outcome.with_context(|| Place { frame: self.frame, call: self.frontend.call() })
    }

    fn end_frame(&mut self) {
        self.unsound_frames += u64::from(self.frontend.end_frame());
    }

    /// The warnings, and how many frames they make unsound.
    pub fn finish(mut self) -> (Vec<Warning>, u64) {
        self.end_frame();
        (self.frontend.warnings().iter().cloned().map(Warning::from).collect(), self.unsound_frames)
    }
}

/// Drops all work, and reads back black.
struct Nowhere;

impl Backend for Nowhere {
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
