//! A chip, as its user sees it.

use crate::effort::Effort;
use crate::error::Error;
use crate::frame::{Frame, Hashes, Pictures, View};
use crate::last_draw::LastDraw;
use crate::numbering::Numbering;
use crate::options::Options;
use crate::scheduler::{Costed, Scheduler};
use fillrate_chip::{Chip, ScanoutFilter};
use fillrate_frontend::{Frontend, Job, Overrides};
use fillrate_stream::{Command, FrameCounter, Image, Present, QueryId, TextureFormat, TextureLevel, Warning, Warnings};
use fillrate_timing::FrameEnd;
use std::collections::VecDeque;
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
    /// The frames that lack only their costs, oldest first, each with the numbers of its draws.
    drawn: VecDeque<(Frame, Numbering)>,
    /// For each chip, what the cost half has said of the frames that were handed over.
    cost_warnings: Vec<Warnings>,
}

/// A frame that has been drawn, and may not yet be costed: see [`Gpu::submit_ahead`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// Its number, from 0.
    pub index: u64,
    /// What [`Frame::exact`] will be.
    pub exact: bool,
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
            drawn: VecDeque::new(),
            cost_warnings: vec![Warnings::default(); chips.len()],
        })
    }

    /// Takes the next command, and gives the frame if that ends one.
    pub fn submit(&mut self, command: &Command) -> Result<Option<Frame>, Error> {
        Ok(self.submit_ahead(command)?.and_then(|_| self.next_frame()))
    }

    /// The same without waiting for the frame's costs, so that several frames can be costed at once. Each must then be
    /// fetched with [`next_frame`](Self::next_frame), and all of them before [`submit`](Self::submit) or
    /// [`finish`](Self::finish) is used again, since those hand over the oldest.
    pub fn submit_ahead(&mut self, command: &Command) -> Result<Option<Drawn>, Error> {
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

    /// Waits for the oldest frame that has ended and was not yet handed over, if there is one.
    pub fn next_frame(&mut self) -> Option<Frame> {
        let (mut frame, numbering) = self.drawn.pop_front()?;
        let Costed { costs, warnings, coverage } = self.scheduler.take_costed()?;
        for (all, new) in self.cost_warnings.iter_mut().zip(warnings) {
            new.iter().for_each(|warning| all.absorb(warning));
        }
        (frame.costs, frame.coverage) = (costs, coverage);
        frame.costs.iter_mut().for_each(|cost| cost.unsound |= frame.unsound);
        frame.unsound = frame.costs[0].unsound;
        let costed = frame.costs.iter_mut().flat_map(|cost| &mut cost.draws).map(|draw| &mut draw.index);
        let covered = frame.coverage.iter_mut().map(|coverage| &mut coverage.draw);
        for index in costed.chain(covered).chain(frame.probed.iter_mut().map(|fragment| &mut fragment.draw)) {
            *index = numbering.number(*index);
        }
        tracing::debug!(frame.index, triangles = frame.stats().triangles, cycles = frame.stats().cycles, "frame");
        Some(frame)
    }

    /// By how many frames it pays to let [`next_frame`](Self::next_frame) lag: 0 on one thread, and more with more.
    pub fn useful_lag(&self) -> usize {
        self.scheduler.frames_costed_at_once()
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
        Ok(self.finish_ahead().and_then(|_| self.next_frame()))
    }

    /// The same without waiting for that frame's costs.
    pub fn finish_ahead(&mut self) -> Option<Drawn> {
        let index = self.frames.current();
        let ends = self.frames.is_open() && self.frames.advance(&Command::Present(Present::default()));
        ends.then(|| self.end_frame(index, FrameEnd::EndOfStream))
    }

    fn end_frame(&mut self, index: u64, end: FrameEnd) -> Drawn {
        self.scheduler.end_frame(end);
        let (color, is_costed) = (self.view().map(|view| view.color), self.scheduler.effort() == Effort::Full);
        let exact = self.scheduler.take_exactness() && is_costed;
        let hashes = (self.hashes && is_costed).then(|| self.hashes()).flatten();
        let (probed, probed_details) = self.scheduler.take_probed().into_iter().unzip();
        let frame = Frame {
            index,
            size: color.map_or((0, 0), |color| (color.pixels().width, color.pixels().height)),
            color_bits: color.map_or(0, |color| 8 * color.pixel_bytes()),
            samples: color.map_or(1, |color| color.samples.count()),
            unsound: self.frontend.end_frame(),
            exact,
            costs: Vec::new(),
            hashes,
            coverage: Vec::new(),
            probed,
            probed_details,
        };
        self.drawn.push_back((frame, std::mem::take(&mut self.numbering)));
        Drawn { index, exact }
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
        let threads = self.scheduler.threads.clone();
        Some(view.hashes(self.scheduler.surfaces(), &threads))
    }

    /// All warnings so far, for the chip of this index (0 unless there are variants). Those about costs come with
    /// their frame.
    pub fn warnings(&self, variant: usize) -> Vec<Warning> {
        [self.frontend.warnings(), self.cost_warnings.get(variant).map_or(&[], Warnings::list)].concat()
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
