//! The pictures and draws that a page shows, gathered in bounded memory.

mod draws;
mod sheet;
mod shot;

pub use draws::CostliestDraws;
pub(crate) use draws::ListedDraw;
pub(crate) use sheet::Sheet;
pub use shot::Shot;
pub(crate) use shot::{Difference, VISIBLE_STEP};

use crate::picture::View;
use fillrate_gpu::Stats;

/// A page is never larger than this. Pictures take what the rest leaves.
pub(crate) const PAGE_BYTES: usize = 9_500_000;

/// What a page shows of a report besides its figures.
#[derive(Debug)]
pub struct Gallery {
    /// For each chip, those of the whole run.
    pub(crate) costliest: Vec<CostliestDraws>,
    /// The frames to picture: those that the page must show, then those that it shows if they fit. Both best first.
    pub(crate) required: Vec<u64>,
    pub(crate) optional: Vec<u64>,
    pub(crate) frames: Vec<PicturedFrame>,
    /// Each chip's shot of the current frame.
    waiting: Vec<Option<Shot>>,
}

/// One frame on every chip.
#[derive(Clone, Debug)]
pub(crate) struct PicturedFrame {
    pub index: u64,
    pub size: (u32, u32),
    /// In the order of [`View::ALL`].
    pub sheets: Vec<Sheet>,
    pub chips: Vec<ChipFrame>,
}

/// One frame's figures on one chip.
#[derive(Clone, Debug)]
pub(crate) struct ChipFrame {
    pub unsound: bool,
    pub stats: Stats,
    pub draws: Vec<ListedDraw>,
    /// From the first chip's colour, at full size.
    pub difference: Option<Difference>,
}

impl Gallery {
    /// A gallery that awaits the shots of these frames, from as many chips as there are lists of draws.
    pub fn new(costliest: Vec<CostliestDraws>, required: Vec<u64>, optional: Vec<u64>) -> Self {
        let waiting = costliest.iter().map(|_| None).collect();
        Self { costliest, required, optional, frames: Vec::new(), waiting }
    }

    /// Takes one chip's shot. Every chip must have given a frame before any gives the next.
    pub fn add(&mut self, chip: usize, shot: Shot) {
        self.waiting[chip] = Some(shot);
        if self.waiting.iter().all(Option::is_some) {
            let mut frame = PicturedFrame::new(self.waiting.iter_mut().filter_map(Option::take).collect());
            while frame.picture_bytes() > PAGE_BYTES && frame.shrink() {}
            self.frames.push(frame);
        }
    }
}

impl PicturedFrame {
    fn new(mut shots: Vec<Shot>) -> Self {
        let Shot { index, size, halvings, .. } = shots[0];
        let sheet = |(place, view): (usize, View)| {
            let pictures = shots.iter_mut().map(|shot| std::mem::replace(&mut shot.views[place], Err("")));
            Sheet { view, halvings, pictures: pictures.collect() }
        };
        let sheets = View::ALL.into_iter().enumerate().map(sheet).collect();
        let chip = |(place, shot): (usize, &Shot)| {
            let difference = (place > 0).then(|| Difference::between(&shots[0].color, &shot.color)).flatten();
            ChipFrame { unsound: shot.unsound, stats: shot.stats, draws: shot.draws.clone(), difference }
        };
        Self { index, size, sheets, chips: shots.iter().enumerate().map(chip).collect() }
    }

    /// What its pictures take of a page.
    pub fn picture_bytes(&self) -> usize {
        self.sheets.iter().map(Sheet::page_bytes).sum()
    }

    /// Halves the view that takes the most room, and says whether any could be. Colour is what readers zoom in on, so
    /// it may take four times as much as another.
    pub fn shrink(&mut self) -> bool {
        let longest_side = self.size.0.max(self.size.1);
        let reducible = self.sheets.iter_mut().filter(|sheet| longest_side >> sheet.halvings > 1);
        let weight = |sheet: &&mut Sheet| sheet.page_bytes() * if sheet.view == View::Color { 1 } else { 4 };
        reducible.max_by_key(weight).map(Sheet::halve).is_some()
    }
}
