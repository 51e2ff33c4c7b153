//! The pictures and draws that a page shows, gathered in bounded memory while a log of unknown length runs.

use crate::picture::{Picture, View};
use fillrate_gpu::{DrawCost, Frame, FrameCost, Pictures, Stats};

/// A page is never larger than this. Pictures take what the rest leaves.
pub(crate) const PAGE_BYTES: usize = 9_500_000;
/// When there are more screenshots, every other one is dropped, and they are taken half as often.
const MAX_SHOTS: usize = 7;
const MAX_PIXELS: usize = 1024 * 768;

/// What a page shows of one run besides its figures.
#[derive(Debug)]
pub struct Gallery {
    pub(crate) shots: Vec<Screenshot>,
    /// The costliest draws of all frames, each with its frame.
    pub(crate) draws: Vec<(u64, DrawCost)>,
    /// The most bytes of one shot. A frame's shots on all chips together are no larger than a page.
    shot_bytes: usize,
    frames: u64,
    /// A screenshot is taken of every so many frames: a power of two.
    interval: u64,
}

/// One frame in every view.
#[derive(Clone, Debug)]
pub(crate) struct Screenshot {
    pub index: u64,
    pub unsound: bool,
    pub stats: Stats,
    pub size: (u32, u32),
    /// How often its pictures have been halved in size.
    pub halvings: u32,
    /// PNG files, in the order of [`View::ALL`].
    pub views: [Option<Vec<u8>>; View::ALL.len()],
    pub draws: Vec<(u64, DrawCost)>,
}

impl Gallery {
    /// Draws listed for each shot, and for the whole run.
    pub const COSTLIEST: usize = 25;

    /// The gallery of one of so many chips on a page.
    pub fn new(chips: usize) -> Self {
        Self { shots: Vec::new(), draws: Vec::new(), shot_bytes: PAGE_BYTES / chips.max(1), frames: 0, interval: 1 }
    }

    /// Takes the next frame, costed with its draws and heat maps. Its pictures are asked for only if it may be shown.
    pub fn add(&mut self, frame: &Frame, cost: &FrameCost, pictures: impl FnOnce() -> Option<Pictures>) {
        let draws = costliest(cost.draws.iter().map(|draw| (frame.index, draw)));
        self.draws = costliest(self.draws.iter().chain(&draws).map(|(frame, draw)| (*frame, draw)));

        self.frames += 1;
        if self.frames.is_multiple_of(self.interval)
            && let Some(pictures) = pictures()
        {
            let halvings = (0..).find(|&halvings| pixels(frame.size, halvings) <= MAX_PIXELS).unwrap_or(0);
            let reduce = |picture| (0..halvings).fold(picture, |picture: Picture, _| picture.halved());
            let views = View::ALL.map(|view| Some(reduce(view.draw(&pictures, cost.heat.as_ref())?).png()));
            let (&Frame { index, size, .. }, &FrameCost { unsound, stats, .. }) = (frame, cost);
            let mut shot = Screenshot { index, unsound, stats, size, halvings, views, draws };
            while shot.views.iter().flatten().map(Vec::len).sum::<usize>() > self.shot_bytes && shot.pixels() > 1 {
                shot.halve();
            }
            self.shots.push(shot);
        }
        if self.shots.len() > MAX_SHOTS {
            self.shots = self.shots.drain(..).skip(1).step_by(2).collect();
            self.interval *= 2;
        }
    }
}

impl Screenshot {
    pub fn pixels(&self) -> usize {
        pixels(self.size, self.halvings)
    }

    pub fn halve(&mut self) {
        self.views.iter_mut().flatten().for_each(|png| *png = Picture::from_png(png).halved().png());
        self.halvings += 1;
    }
}

fn pixels((width, height): (u32, u32), halvings: u32) -> usize {
    width.div_ceil(1 << halvings) as usize * height.div_ceil(1 << halvings) as usize
}

fn costliest<'a>(draws: impl Iterator<Item = (u64, &'a DrawCost)>) -> Vec<(u64, DrawCost)> {
    let mut draws: Vec<_> = draws.collect();
    draws.sort_by_key(|(_, draw)| std::cmp::Reverse(draw.stats.cycles));
    draws.into_iter().take(Gallery::COSTLIEST).map(|(frame, draw)| (frame, draw.clone())).collect()
}
