//! A chip, as its user sees it.

use crate::error::Error;
use crate::frame::{Frame, Hashes, Pictures, View};
use crate::options::Options;
use crate::scheduler::{Fork, Scheduler};
use fillrate_chip::Chip;
use fillrate_frontend::{Frontend, Overrides};
use fillrate_stream::{Command, FrameCounter, Present, Warning};
use fillrate_timing::FrameEnd;
use std::fmt;

/// A chip that takes commands one at a time.
pub struct Gpu {
    frontend: Frontend,
    scheduler: Scheduler,
    frames: FrameCounter,
    /// Frames carry their hashes.
    hashes: bool,
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gpu").field("frame", &self.frames.current()).finish_non_exhaustive()
    }
}

impl Gpu {
    /// A chip with the default state and no resources.
    pub fn new(chip: &Chip, options: &Options) -> Result<Self, Error> {
        Self::with_variants(std::slice::from_ref(chip), options)
    }

    /// One drawing that is costed for several chips. They must all draw alike: see [`Chip::draws_like`].
    pub fn with_variants(chips: &[Chip], options: &Options) -> Result<Self, Error> {
        let first =
            chips.first().filter(|first| chips.iter().all(|chip| chip.draws_like(first))).ok_or(Error::Variants)?;
        chips.iter().try_for_each(Chip::validate)?;
        let &Options { size, color_bits, texture_bits, memory_limit, hashes, .. } = options;
        Ok(Self {
            frontend: Frontend::new(first, Overrides { size, color_bits, texture_bits }, memory_limit)?,
            scheduler: Scheduler::new(chips, options)?,
            frames: FrameCounter::default(),
            hashes,
        })
    }

    /// Takes the next command, and gives the frame if that ends one.
    pub fn submit(&mut self, command: &Command) -> Result<Option<Frame>, Error> {
        if let Command::Call(call) = command {
            self.scheduler.next.call = Some(*call);
        }
        self.frontend.accept(command).try_for_each(|job| self.scheduler.submit(job?))?;
        let (index, call) = (self.frames.current(), self.scheduler.next.call);
        Ok(self.frames.advance(command).then(|| self.end_frame(index, FrameEnd::Present { call })))
    }

    /// Ends the stream. Drawing after the last present is a last frame.
    pub fn finish(&mut self) -> Result<Option<Frame>, Error> {
        let index = self.frames.current();
        let ends = self.frames.is_open() && self.frames.advance(&Command::Present(Present::default()));
        Ok(ends.then(|| self.end_frame(index, FrameEnd::EndOfStream)))
    }

    fn end_frame(&mut self, index: u64, end: FrameEnd) -> Frame {
        let view = self.view();
        let (hashed, color) = (view.filter(|_| self.hashes), view.map(|view| view.color));
        let (mut costs, hashes) =
            self.scheduler.end_frame(end, |surfaces, fork| hashed.map(|view| view.hashes(surfaces, fork)));
        let unsound = self.frontend.end_frame();
        costs.iter_mut().for_each(|cost| cost.unsound |= unsound);
        tracing::debug!(index, triangles = costs[0].stats.triangles, cycles = costs[0].stats.cycles, "frame");
        Frame {
            index,
            size: color.map_or((0, 0), |color| (color.pixels().width, color.pixels().height)),
            color_bits: color.map_or(0, |color| 8 * color.pixel_bytes()),
            unsound: costs[0].unsound,
            costs,
            hashes,
            probed: self.scheduler.take_probed(),
        }
    }

    fn view(&self) -> Option<View> {
        self.frontend.visible().map(|(color, depth)| View::new(color, depth))
    }

    /// Straight after a present, what was shown; otherwise the target as it stands. Asking changes no counter.
    ///
    /// There are none without a colour surface, or if [`Options::pictures`] is off.
    pub fn pictures(&mut self) -> Option<Pictures> {
        let view = self.view().filter(|_| self.scheduler.draws_pictures())?;
        Some(view.pictures(self.scheduler.surfaces()))
    }

    /// The hashes of what [`pictures`](Self::pictures) would give, for less work.
    pub fn hashes(&mut self) -> Option<Hashes> {
        let view = self.view().filter(|_| self.scheduler.draws_pictures())?;
        Some(view.hashes(self.scheduler.surfaces(), Fork::Serial))
    }

    /// All warnings so far, for the chip of this index (0 unless there are variants).
    pub fn warnings(&self, variant: usize) -> Vec<Warning> {
        [self.frontend.warnings(), self.scheduler.warnings(variant)].concat()
    }

    /// The clears, draws, uploads and copies so far in this frame: the index that the next one will have.
    pub fn draws_in_frame(&self) -> usize {
        self.scheduler.next.draw
    }
}
