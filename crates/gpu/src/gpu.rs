//! A chip, as its user sees it.

use crate::engine::Engine;
use crate::frame::View;
use crate::{Frame, Hashes, Options, Pictures, Warning};
use fillrate_chip::Chip;
use fillrate_frontend::{Backend, Frontend, Settings};
use fillrate_stream::{Command, FrameCounter};
use std::fmt;

/// Why a chip cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A command is past one of the limits.
    #[error(transparent)]
    Limit(#[from] fillrate_frontend::Error),
    /// The chip is impossible, or cannot show a window of this size.
    #[error(transparent)]
    Chip(#[from] fillrate_chip::Error),
    /// A counter depends on colour that was drawn earlier, and [`Options::pictures`] was off. Start again with it on.
    #[error("the figures of this log depend on its pictures; run it again with pictures on")]
    NeedsPictures,
    /// [`Gpu::with_variants`] was given no chip, or chips that do not all draw alike.
    #[error("one drawing serves only chips that differ in nothing but cost, and at least one; give each its own Gpu")]
    Variants,
    /// The system would not start the threads.
    #[error("cannot start the drawing threads ({0}); ask for fewer")]
    Threads(String),
}

/// A chip that takes commands one at a time.
pub struct Gpu {
    frontend: Frontend,
    engine: Engine,
    frames: FrameCounter,
    /// What the last command showed, if it was a present.
    shown: Option<View>,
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
        let settings = Settings {
            size: options.size,
            color_bits: options.color_bits,
            texture_bits: options.texture_bits,
            memory_limit: options.memory_limit,
        };
        Ok(Self {
            frontend: Frontend::new(first, &settings)?,
            engine: Engine::new(chips, options)?,
            frames: FrameCounter::default(),
            shown: None,
            hashes: options.hashes,
        })
    }

    /// Takes the next command, and gives the frame if that ends one.
    pub fn submit(&mut self, command: &Command) -> Result<Option<Frame>, Error> {
        self.shown = None;
        let index = self.frames.current();
        self.frames.advance(command);
        if let Command::Present(present) = command {
            self.engine.call = self.frontend.call();
            let named = self.frontend.present(present, &mut self.engine);
            let depth = self.frontend.target().and_then(|(_, depth)| depth);
            self.shown = named.map(|color| View::new(color, depth));
            return Ok(Some(self.end_frame(index, Some(self.frontend.call()))));
        }
        self.engine.call = self.frontend.call();
        self.frontend.accept(command, &mut self.engine)?;
        self.engine.error.take().map_or(Ok(None), Err)
    }

    /// Ends the stream. Drawing after the last present is a last frame.
    pub fn finish(&mut self) -> Result<Option<Frame>, Error> {
        let frames = self.frames;
        Ok(frames.is_open().then(|| {
            self.frames.advance(&Command::Present(Default::default()));
            self.end_frame(frames.current(), None)
        }))
    }

    fn end_frame(&mut self, index: u64, present: Option<Option<u64>>) -> Frame {
        let (view, color) = (self.view(), self.view().map(|view| view.color));
        let (mut costs, hashes) = self.engine.end_frame(present, view.filter(|_| self.hashes));
        let unsound = self.frontend.end_frame();
        costs.iter_mut().for_each(|cost| cost.unsound |= unsound);
        let frame = Frame {
            index,
            size: color.map_or((0, 0), |color| (color.width, color.height)),
            color_bits: color.map_or(0, |color| 8 * color.pixel_bytes()),
            unsound: costs[0].unsound,
            costs,
            hashes,
            probed: self.engine.halves.raster.end_frame(),
        };
        tracing::debug!(
            index = frame.index,
            triangles = frame.stats().triangles,
            cycles = frame.stats().cycles,
            "frame"
        );
        frame
    }

    fn view(&self) -> Option<View> {
        self.shown.or_else(|| self.frontend.target().map(|(color, depth)| View::new(color, depth)))
    }

    /// Straight after a present, what was shown; otherwise the target as it stands. Asking changes no counter.
    pub fn pictures(&mut self) -> Option<Pictures> {
        self.engine.finish();
        Some(self.view()?.pictures(&self.engine.halves.raster))
    }

    /// The hashes of what [`pictures`](Self::pictures) would give, for less work.
    pub fn hashes(&mut self) -> Option<Hashes> {
        self.engine.finish();
        Some(self.view()?.hashes(&self.engine.halves.raster, false))
    }

    /// All warnings so far, for the chip of this index (0 unless there are variants).
    pub fn warnings(&self, variant: usize) -> Vec<Warning> {
        [self.frontend.warnings(), self.engine.halves.costing.warnings(variant)].concat()
    }

    /// The clears, draws, uploads and copies so far in this frame: the index that the next one will have.
    pub fn draws_in_frame(&self) -> usize {
        self.engine.halves.raster.draws_in_frame()
    }
}
