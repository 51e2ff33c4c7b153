//! The references of hierarchical Z, and the levels of Greene's pyramid that fit within a band.
//!
//! Only the references of 8x8 blocks and of their quarters are stored. A larger square's is the farthest of its blocks',
//! so it is found when it is needed.

use super::hier_z::{self, Test};
use super::upper_levels::{Note, REGION_SIDE, UpperLevels};
use crate::z::Plane;
use fearless_simd::Simd;
use fillrate_activity::{BLOCK_SIDE, Band, Block, PixelMask};
use fillrate_block::{BandHeight, Grid, Words};
use fillrate_chip::HierZ;

const QUARTER_SIDE: u32 = BLOCK_SIDE / 2;
/// The pixels of each quarter of a block, row by row.
const QUARTERS: [PixelMask; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
/// The levels above a block and within a band.
const REGION_LEVELS: u32 = BandHeight::Tall.blocks().ilog2();

/// The outcome of the test of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// One of its pixels might be visible.
    Draw,
    /// These of its covered pixels lie in hidden quarters. The others might be visible.
    RejectPart(PixelMask),
    /// It is hidden. The test took time in the pipes.
    Reject,
    /// It lies in a region that was rejected at an earlier block.
    RejectedWithRegion,
}

/// The references of one surface.
#[derive(Debug)]
pub(crate) struct Pyramid {
    grid: Grid,
    /// One for each block, row by row, as far as the chip has room.
    blocks: Vec<u32>,
    /// The same for quarters, on a chip that tests those.
    quarters: Vec<[u32; 4]>,
    upper: Option<UpperLevels>,
}

impl Pyramid {
    /// For a surface that holds `depth` everywhere.
    pub fn new(grid: Grid, unit: &HierZ, depth: u32) -> Self {
        let count = if unit.enabled { grid.blocks().min(unit.capacity_blocks as usize) } else { 0 };
        Self {
            grid,
            blocks: vec![depth; count],
            quarters: vec![[depth; 4]; if unit.block == QUARTER_SIDE { count } else { 0 }],
            upper: (count > 0 && unit.largest_region() > REGION_SIDE).then(|| UpperLevels::new(grid, count, depth)),
        }
    }

    /// Every stored depth.
    pub fn depths(&mut self) -> impl Iterator<Item = &mut u32> {
        let upper = self.upper.iter_mut().flat_map(UpperLevels::depths);
        self.blocks.iter_mut().chain(self.quarters.as_flattened_mut()).chain(upper)
    }

    /// The references of each band, top first.
    pub fn bands(&mut self, height: BandHeight) -> impl Iterator<Item = References<'_>> {
        let (size, columns, all) = (self.grid.band_blocks(height), self.grid.columns(), self.grid.blocks());
        let (mut blocks, mut quarters) = (self.blocks.chunks_mut(size), self.quarters.chunks_mut(size));
        let mut notes = self.upper.iter_mut().flat_map(|upper| &mut upper.notes);
        (0..all).step_by(size.max(1)).map(move |first| References {
            farthest: blocks.next().unwrap_or_default(),
            quarters: quarters.next().unwrap_or_default(),
            notes: notes.next(),
            columns,
            height,
            blocks: size.min(all - first),
            regions: Vec::new(),
        })
    }

    /// Applies the levels that span several bands to what the bands have just drawn.
    pub fn join_bands(&mut self, records: &mut [Band]) {
        self.upper.iter_mut().for_each(|upper| upper.apply(records));
    }
}

/// The references of one band.
#[derive(Debug)]
pub(crate) struct References<'a> {
    farthest: &'a mut [u32],
    quarters: &'a mut [[u32; 4]],
    /// For the levels that span several bands, if there are any.
    notes: Option<&'a mut Vec<Note>>,
    columns: usize,
    height: BandHeight,
    /// Blocks in the band, with a reference or without.
    blocks: usize,
    /// For each region: the last primitive that was tested there, and whether it was hidden.
    regions: Vec<(u32, bool)>,
}

impl References<'_> {
    /// Takes note that a block now holds these words.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, block: &Block, index: usize, words: &Words, flip: u32) {
        if let Some(reference) = self.farthest.get_mut(index) {
            *reference = hier_z::farthest(simd, words, flip);
            if let Some(quarters) = self.quarters.get_mut(index) {
                *quarters = hier_z::farthest_of_quarters(simd, words, flip);
            }
            if self.notes.is_some() {
                self.note_write(block, flip);
            }
        }
    }

    /// Takes note that a block now holds one depth throughout.
    #[inline(always)]
    pub fn fill(&mut self, block: &Block, index: usize, depth: u32, flip: u32) {
        if let Some(reference) = self.farthest.get_mut(index) {
            *reference = depth;
            if let Some(quarters) = self.quarters.get_mut(index) {
                *quarters = [depth; 4];
            }
            if self.notes.is_some() {
                self.note_write(block, flip);
            }
        }
    }

    #[inline(never)]
    fn note_write(&mut self, block: &Block, flip: u32) {
        let farthest = self.farthest_of_region(self.corner(block, REGION_LEVELS), REGION_LEVELS, flip);
        if let (Some(notes), Some(farthest)) = (&mut self.notes, farthest) {
            Note::written(notes, block, farthest);
        }
    }

    #[inline(always)]
    pub fn test(&mut self, test: &Test, plane: &Plane, block: &Block, index: usize) -> Outcome {
        if test.coarsest > BLOCK_SIDE
            && let Some(outcome) = self.test_regions(test, plane, block)
        {
            return outcome;
        }
        let at = [block.x, block.y].map(u32::from);
        match self.farthest.get(index) {
            Some(&reference) if test.finest <= BLOCK_SIDE && test.hides(plane, at, BLOCK_SIDE, reference) => {
                Outcome::Reject
            }
            Some(_) if test.finest == QUARTER_SIDE => self.test_quarters(test, plane, block, index),
            _ => Outcome::Draw,
        }
    }

    #[inline(always)]
    fn test_quarters(&self, test: &Test, plane: &Plane, block: &Block, index: usize) -> Outcome {
        let mut hidden = 0;
        for (quarter, (pixels, reference)) in (0..).zip(QUARTERS.into_iter().zip(self.quarters[index])) {
            let at = [2 * u32::from(block.x) + quarter % 2, 2 * u32::from(block.y) + quarter / 2];
            if block.covered & pixels != 0 && test.hides(plane, at, QUARTER_SIDE, reference) {
                hidden |= block.covered & pixels;
            }
        }
        match hidden {
            0 => Outcome::Draw,
            _ if hidden == block.covered => Outcome::Reject,
            _ => Outcome::RejectPart(hidden),
        }
    }

    /// Walks down the pyramid. A primitive is tested once against each region that it enters.
    #[inline(never)]
    fn test_regions(&mut self, test: &Test, plane: &Plane, block: &Block) -> Option<Outcome> {
        self.regions.resize(self.blocks * REGION_LEVELS as usize, (u32::MAX, false));
        for level in (1..=REGION_LEVELS).rev() {
            let (side, corner) = (BLOCK_SIDE << level, self.corner(block, level));
            if !(test.finest..=test.coarsest).contains(&side) {
                continue;
            }
            let region = (level as usize - 1) * self.blocks + corner[1] * self.columns + corner[0];
            match self.regions[region] {
                (tested, _) if tested != block.primitive => {}
                // The first level rejects at its rate in pixels, however large its squares are.
                (_, true) if side == test.finest => return Some(Outcome::Reject),
                (_, true) => return Some(Outcome::RejectedWithRegion),
                (_, false) => continue,
            }
            let hides =
                |reference| test.hides(plane, [block.x, block.y].map(|at| u32::from(at) >> level), side, reference);
            let hidden = self.farthest_of_region(corner, level, test.flip).is_some_and(hides);
            self.regions[region] = (block.primitive, hidden);
            if hidden {
                if let Some(notes) = self.notes.as_mut().filter(|_| side == REGION_SIDE) {
                    Note::rejected(notes, block, test, plane);
                }
                return Some(Outcome::Reject);
            }
        }
        None
    }

    /// The farthest of a region's references, unless one of its blocks has none.
    fn farthest_of_region(&self, [x, y]: [usize; 2], level: u32, flip: u32) -> Option<u32> {
        let (side, mut farthest) = (1 << level, 0);
        for row in (y * self.columns..self.blocks).step_by(self.columns).take(side) {
            let references = self.farthest.get(row + x..row + (x + side).min(self.columns))?;
            farthest = references.iter().fold(farthest, |farthest, reference| farthest.max(reference ^ flip));
        }
        Some(farthest ^ flip)
    }

    /// The column, and the row within the band, of the first block of the region that holds a block.
    fn corner(&self, block: &Block, level: u32) -> [usize; 2] {
        [block.x.into(), self.height.within(block.y)].map(|at| at >> level << level)
    }
}
