//! A chip, as its user sees it.

use crate::effort::Effort;
use crate::error::Error;
use crate::frame::{Frame, Hashes, Pictures, View};
use crate::last_draw::LastDraw;
use crate::numbering::Numbering;
use crate::options::Options;
use crate::scheduler::{Fork, Scheduler};
use fillrate_chip::{Chip, ScanoutFilter};
use fillrate_frontend::{Frontend, Job, Overrides};
use fillrate_stream::{Command, FrameCounter, Image, Present, QueryId, TextureFormat, TextureLevel, Warning};
use fillrate_timing::FrameEnd;
use std::fmt;

/// A chip that takes commands one at a time.
pub struct Gpu {
    frontend: Frontend,
    scheduler: Scheduler,
    frames: FrameCounter,
    /// Frames carry their hashes.
    hashes: bool,
    filter: ScanoutFilter,
    numbering: Numbering,
    keeps_draws: bool,
    last_draw: Option<LastDraw>,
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
            filter: first.display.filter,
            numbering: Numbering::default(),
            keeps_draws: options.keep_draws,
            last_draw: None,
        })
    }

    /// Takes the next command, and gives the frame if that ends one.
    pub fn submit(&mut self, command: &Command) -> Result<Option<Frame>, Error> {
        match *command {
            Command::Call(call) => self.scheduler.next.call = Some(call),
            Command::DrawNumber(number) => self.numbering.set(self.scheduler.next.draw, number),
            _ => {}
        }
        for job in self.frontend.accept(command) {
            let job = job?;
            if self.keeps_draws
                && let Job::Draw(draw) = &job
            {
                self.last_draw = Some(LastDraw(draw.clone()));
            }
            self.scheduler.submit(job)?;
        }
        if let Some(fragments) = self.frontend.question().and_then(|query| self.scheduler.query(query)) {
            self.frontend.answer(fragments).into_iter().try_for_each(|job| self.scheduler.submit(job))?;
        }
        let (index, call) = (self.frames.current(), self.scheduler.next.call);
        Ok(self.frames.advance(command).then(|| self.end_frame(index, FrameEnd::Present { call })))
    }

    /// Waits for a query's result, which is charged as a [`Command::ReadQuery`] is: the fragments that passed, or for a
    /// box, 1 if it may be visible. There is none if the query was never made, or if the chip has no queries.
    pub fn read_query(&mut self, query: QueryId) -> Result<Option<u64>, Error> {
        self.submit(&Command::ReadQuery(query))?;
        Ok(self.scheduler.query(fillrate_activity::QueryId(query.0)))
    }

    /// Sets how much of its work the next frame is given, and those after it. Call it between frames.
    ///
    /// A later frame may depend on one that was skipped. The chip follows that pixel by pixel, and tells of it by
    /// [`Frame::exact`] and [`has_stale_pictures`](Self::has_stale_pictures).
    pub fn set_effort(&mut self, effort: Effort) {
        self.scheduler.set_effort(effort);
    }

    /// Whether colour is drawn, and some surface or texture may lack drawing that was skipped. If not, all pictures
    /// are exact until something is skipped again.
    pub fn has_stale_pictures(&mut self) -> bool {
        self.scheduler.has_stale_pictures()
    }

    /// Frees the memory that is kept only to draw the next frame sooner. Call it between frames.
    pub fn release_working_memory(&mut self) {
        self.scheduler.release_working_memory();
    }

    /// Ends the stream. Drawing after the last present is a last frame.
    pub fn finish(&mut self) -> Result<Option<Frame>, Error> {
        let index = self.frames.current();
        let ends = self.frames.is_open() && self.frames.advance(&Command::Present(Present::default()));
        Ok(ends.then(|| self.end_frame(index, FrameEnd::EndOfStream)))
    }

    fn end_frame(&mut self, index: u64, end: FrameEnd) -> Frame {
        let (view, is_costed) = (self.view(), self.scheduler.effort() == Effort::Full);
        let (hashed, color) = (view.filter(|_| self.hashes && is_costed), view.map(|view| view.color));
        let (mut costs, hashes) =
            self.scheduler.end_frame(end, |surfaces, fork| hashed.map(|view| view.hashes(surfaces, fork)));
        let exact = self.scheduler.take_exactness() && is_costed;
        let hashes = hashes.filter(|_| !self.has_stale_pictures());
        let unsound = self.frontend.end_frame();
        costs.iter_mut().for_each(|cost| cost.unsound |= unsound);
        let (mut probed, probed_details): (Vec<_>, _) = self.scheduler.take_probed().into_iter().unzip();
        let numbering = std::mem::take(&mut self.numbering);
        let costed = costs.iter_mut().flat_map(|cost| &mut cost.draws).map(|draw| &mut draw.index);
        let mut coverage = self.scheduler.take_coverage();
        let covered = coverage.iter_mut().map(|coverage| &mut coverage.draw);
        for index in costed.chain(covered).chain(probed.iter_mut().map(|fragment| &mut fragment.draw)) {
            *index = numbering.number(*index);
        }
        tracing::debug!(index, triangles = costs[0].stats.triangles, cycles = costs[0].stats.cycles, "frame");
        Frame {
            index,
            size: color.map_or((0, 0), |color| (color.pixels().width, color.pixels().height)),
            color_bits: color.map_or(0, |color| 8 * color.pixel_bytes()),
            samples: color.map_or(1, |color| color.samples.count()),
            unsound: costs[0].unsound,
            exact,
            costs,
            hashes,
            coverage,
            probed,
            probed_details,
        }
    }

    fn view(&self) -> Option<View> {
        self.frontend.visible().map(|(color, depth)| View::new(color, depth))
    }

    /// Straight after a present, what was shown; otherwise the target as it stands. Asking changes no counter.
    ///
    /// There are none without a colour surface, if [`Options::pictures`] is off, or if they may be stale.
    pub fn pictures(&mut self) -> Option<Pictures> {
        let view = self.view().filter(|_| self.scheduler.draws_pictures() && !self.has_stale_pictures())?;
        Some(view.pictures(self.scheduler.surfaces(), self.filter))
    }

    /// The hashes of what [`pictures`](Self::pictures) would give, for less work.
    pub fn hashes(&mut self) -> Option<Hashes> {
        let view = self.view().filter(|_| self.scheduler.draws_pictures() && !self.has_stale_pictures())?;
        Some(view.hashes(self.scheduler.surfaces(), Fork::Serial))
    }

    /// All warnings so far, for the chip of this index (0 unless there are variants).
    pub fn warnings(&self, variant: usize) -> Vec<Warning> {
        [self.frontend.warnings(), self.scheduler.warnings(variant)].concat()
    }

    /// The latest draw or pixel rectangle, once, if [`Options::keep_draws`] is on.
    pub fn take_draw(&mut self) -> Option<LastDraw> {
        self.last_draw.take()
    }

    /// A texture level as the chip now stores it: the format, and the texels at that precision.
    pub fn texture(&self, level: TextureLevel) -> Option<(TextureFormat, Image)> {
        Some((self.frontend.level(level)?.format, self.scheduler.textures().image(level)?))
    }

    /// The number of this frame's draw that has so many before it. They are equal unless the log is a cut of draws.
    pub fn draw_number(&self, earlier: usize) -> usize {
        self.numbering.number(earlier)
    }

    /// How many clears, draws, uploads and copies this frame has had so far.
    pub fn draws_in_frame(&self) -> usize {
        self.scheduler.next.draw
    }
}
