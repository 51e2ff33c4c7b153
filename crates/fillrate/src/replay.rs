//! One log on one chip, frame by frame.

use crate::drawing::Drawing;
use crate::{Chip, Feed, Frame, Hashes, Log, Options, Pictures, Result, Selection, Warning};
use fillrate_stream::Command;
use std::fmt;

/// Replays a log on a chip: an iterator over its frames.
///
/// ```
/// use fillrate::{Chip, Log, Options, Replay};
///
/// let log = Log::open("scene:z-order")?;
/// let mut replay = Replay::new(&log, &Chip::load("tnt")?, &Options::default())?;
/// while let Some(frame) = replay.next().transpose()? {
///     let pictures = replay.pictures().expect("the scene has a window");
///     assert_eq!((pictures.width, pictures.height), frame.size);
/// }
/// # Ok::<(), fillrate::Error>(())
/// ```
pub struct Replay {
    feed: Feed,
    /// How many commands of the feed's batch have been drawn.
    drawn: usize,
    drawing: Drawing<'static>,
    ended: bool,
}

/// What one [`Replay::step`] did.
#[derive(Debug)]
#[non_exhaustive]
pub enum Step {
    /// It cleared, drew or copied to a surface.
    #[non_exhaustive]
    Draw {
        /// The index of that in its frame, as in [`DrawCost`](crate::gpu::DrawCost).
        index: usize,
        /// Its recorded call, if the log numbers them.
        call: Option<u64>,
    },
    /// It ended a frame.
    Frame(Box<Frame>),
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("frame", &self.drawing.frames.current()).finish_non_exhaustive()
    }
}

impl Replay {
    /// Starts at the log's first frame.
    ///
    /// With [`Options::pictures`] off, a log whose counters turn out to depend on colour is started again with them on,
    /// and goes on from the frame that it had reached.
    pub fn new(log: &Log, chip: &Chip, options: &Options) -> Result<Self> {
        let feed = Feed::new(log, options)?;
        let drawing = Drawing::new(log, vec![chip.clone()], options.clone(), Vec::new())?;
        Ok(Self { feed, drawn: 0, drawing, ended: false })
    }

    /// Hands over only these frames, and ends after the last of them. They are exactly those of a full run, though
    /// the others are drawn only as far as these depend on them.
    #[must_use]
    pub fn with_frames(mut self, frames: Selection) -> Self {
        self.drawing.schedule.frames = Some(frames);
        self
    }

    /// Hands over no further frame before this one. Those on the way are drawn only as far as it depends on them.
    pub fn skip_to(&mut self, frame: u64) {
        self.drawing.schedule.first = self.drawing.schedule.first.max(frame);
    }

    /// Runs until a surface has been drawn to or a frame has ended, within the selected frames. Gives `None` at the end.
    pub fn step(&mut self) -> Result<Option<Step>> {
        self.advance(Command::paints)
    }

    /// How many frames it has been through, selected or not.
    pub fn frames_read(&self) -> u64 {
        self.drawing.frames.count()
    }

    /// The colour, depth and stencil as the last frame or step left them, if there is a window and pictures are on.
    pub fn pictures(&mut self) -> Option<Pictures> {
        self.drawing.gpu.pictures()
    }

    /// Hashes of the same three buffers, which are quicker to get.
    pub fn hashes(&mut self) -> Option<Hashes> {
        self.drawing.gpu.hashes()
    }

    /// What has been left out or done otherwise so far, each thing once.
    pub fn warnings(&self) -> Vec<Warning> {
        self.drawing.gpu.warnings(0)
    }

    /// Runs to the end of a frame, or through the first command that `pauses`.
    fn advance(&mut self, pauses: fn(&Command) -> bool) -> Result<Option<Step>> {
        while !self.ended && self.drawing.selects_more() != Some(false) {
            let is_selected = self.drawing.schedule.wants(self.drawing.frames.current());
            let step = self.feed_some(pauses).inspect_err(|_| self.ended = true)?;
            if is_selected && step.is_some() {
                return Ok(step);
            }
        }
        Ok(None)
    }

    fn feed_some(&mut self, pauses: fn(&Command) -> bool) -> Result<Option<Step>> {
        let frame_step = |frame| Step::Frame(Box::new(frame));
        if self.drawn == self.feed.batch().len() {
            if self.feed.next_batch()?.is_none() {
                self.ended = true;
                return Ok(self.drawing.finish(self.feed.calls())?.map(frame_step));
            }
            self.drawn = 0;
        }
        let rest = &self.feed.batch()[self.drawn..];
        let pause = rest.iter().position(pauses);
        let commands = pause.map_or(rest, |pause| &rest[..=pause]);
        self.drawn += commands.len();
        let ended = self.drawing.feed(commands)?;
        let Drawing { gpu, call, .. } = &self.drawing;
        let (index, call) = (gpu.draw_number(gpu.draws_in_frame().saturating_sub(1)), *call);
        Ok(ended.map(frame_step).or(pause.map(|_| Step::Draw { index, call })))
    }
}

impl Iterator for Replay {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.advance(|_| false).transpose()? {
                Ok(Step::Frame(frame)) => return Some(Ok(*frame)),
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
