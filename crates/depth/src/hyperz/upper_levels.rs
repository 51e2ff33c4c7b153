//! The levels of the pyramid that span several bands, up to the whole screen.
//!
//! Bands are drawn side by side, so none can see these levels as they stand at its primitive. But they reject only what
//! the largest regions within a band reject too, and merely do it in fewer steps. So each band notes what happened to
//! those regions, and the notes are played back in the chip's order afterwards.

use super::hier_z::Test;
use crate::z::Plane;
use fillrate_activity::{Band, Block};
use fillrate_block::{BandHeight, Grid};

/// Pixels along a side of the largest region within a band. A chip with such regions is drawn in tall bands.
pub(crate) const REGION_SIDE: u32 = BandHeight::Tall.rows();

/// What one primitive did to one such region.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    primitive: u32,
    /// The column and the row of the block at which it happened.
    block: [u16; 2],
    event: Event,
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Rejected(Test, Plane),
    Written { farthest: u32 },
}

impl Note {
    pub fn rejected(notes: &mut Vec<Self>, block: &Block, test: &Test, plane: &Plane) {
        notes.push(Self {
            primitive: block.primitive,
            block: [block.x, block.y],
            event: Event::Rejected(*test, *plane),
        });
    }

    pub fn written(notes: &mut Vec<Self>, block: &Block, farthest: u32) {
        let note = Self { primitive: block.primitive, block: [block.x, block.y], event: Event::Written { farthest } };
        notes.pop_if(|last| last.is_write() && (last.primitive, last.region()) == (note.primitive, note.region()));
        notes.push(note);
    }

    fn is_write(&self) -> bool {
        matches!(self.event, Event::Written { .. })
    }

    fn region(&self) -> [u32; 2] {
        self.block.map(|at| u32::from(at) / BandHeight::Tall.blocks())
    }
}

#[derive(Debug)]
pub(crate) struct UpperLevels {
    /// Those of each band, since they were last played back.
    pub notes: Vec<Vec<Note>>,
    /// Regions across and down.
    size: [u32; 2],
    /// The farthest depth in each region, row by row, if the chip has room for all its blocks.
    farthest: Vec<Option<u32>>,
}

impl UpperLevels {
    /// For a surface that holds `depth` everywhere, and has references for its first `blocks`.
    pub fn new(grid: Grid, blocks: usize, depth: u32) -> Self {
        let size = [grid.width, grid.height].map(|side| side.div_ceil(REGION_SIDE));
        let last = |region: u32, side: u32| ((region + 1) * REGION_SIDE).min(side) - 1;
        let has_room =
            |at: u32| grid.locate(last(at % size[0], grid.width), last(at / size[0], grid.height)).0 < blocks;
        let farthest = (0..size[0] * size[1]).map(|at| has_room(at).then_some(depth)).collect();
        Self { notes: vec![Vec::new(); size[1] as usize], size, farthest }
    }

    pub fn depths(&mut self) -> impl Iterator<Item = &mut u32> {
        self.farthest.iter_mut().flatten()
    }

    /// Marks the blocks that needed no test of their own after all.
    pub fn apply(&mut self, records: &mut [Band]) {
        let mut notes: Vec<Note> = self.notes.iter_mut().flat_map(|notes| notes.drain(..)).collect();
        notes.sort_by_key(|note| (note.primitive, note.is_write()));
        for notes in notes.chunk_by(|a, b| a.primitive == b.primitive) {
            // The squares that this primitive was tested against, and whether it was hidden.
            let mut tested = Vec::new();
            for note in notes {
                let [x, y] = note.region();
                match &note.event {
                    Event::Written { farthest } => self.farthest[(y * self.size[0] + x) as usize] = Some(*farthest),
                    Event::Rejected(test, plane) if self.was_rejected([x, y], test, plane, &mut tested) => {
                        let blocks = &mut records[y as usize].blocks;
                        let place = |block: &Block| (block.primitive, block.y, block.x);
                        if let Ok(index) =
                            blocks.binary_search_by_key(&(note.primitive, note.block[1], note.block[0]), place)
                        {
                            blocks[index].culled_with_region = true;
                        }
                    }
                    Event::Rejected(..) => {}
                }
            }
        }
    }

    /// Walks down to a region, and says whether a square that holds it was rejected on the way to an earlier one.
    fn was_rejected(&self, region: [u32; 2], test: &Test, plane: &Plane, tested: &mut Vec<(Square, bool)>) -> bool {
        for level in (1..=(test.coarsest / REGION_SIDE).ilog2()).rev() {
            let square = Square { at: region.map(|at| at >> level), level };
            match tested.iter().rfind(|(known, _)| *known == square) {
                Some((_, true)) => return true,
                Some((_, false)) => continue,
                None => {}
            }
            let hides = |reference| test.hides(plane, square.at, REGION_SIDE << level, reference);
            let hidden = self.farthest_in(square, test.flip).is_some_and(hides);
            tested.push((square, hidden));
            if hidden {
                break;
            }
        }
        false
    }

    fn farthest_in(&self, Square { at, level }: Square, flip: u32) -> Option<u32> {
        let span = |axis: usize| at[axis] << level..((at[axis] + 1) << level).min(self.size[axis]);
        let mut regions = span(1).flat_map(|y| span(0).map(move |x| self.farthest[(y * self.size[0] + x) as usize]));
        Some(regions.try_fold(0, |farthest, depth| Some(farthest.max(depth? ^ flip)))? ^ flip)
    }
}

/// Two to the power of `level` regions on a side.
#[derive(Clone, Copy, PartialEq)]
struct Square {
    at: [u32; 2],
    level: u32,
}
