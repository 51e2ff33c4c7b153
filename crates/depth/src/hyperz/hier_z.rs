//! Hierarchical Z: the farthest depth of each block, kept on chip, rejects whole blocks before they are textured.
//!
//! A reference is found afresh from its block after every write, so it is safe whatever the write's comparison was.

use crate::{DEPTH_BITS, stencil, z::Plane};
use fearless_simd::prelude::*;
use fillrate_activity::{BLOCK_SIDE, Bypass};
use fillrate_block::each_strip;
use fillrate_block::{BAND_BLOCKS, Words};
use fillrate_chip::{Bound, HierZ};
use fillrate_stream::{Compare, StencilFace};

/// Which depths win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Lesser,
    Greater,
}

impl Direction {
    pub fn of(compare: Compare) -> Option<Self> {
        match compare {
            Compare::Less | Compare::LessEqual => Some(Self::Lesser),
            Compare::Greater | Compare::GreaterEqual => Some(Self::Greater),
            _ => None,
        }
    }

    /// The direction in which a buffer cleared to this depth is most likely used.
    pub fn after_clear_to(depth: u32, max: u32) -> Self {
        if depth > max / 2 { Self::Lesser } else { Self::Greater }
    }

    /// A mask that, combined with a depth by exclusive or, makes greater mean farther in either direction.
    pub fn flip(self, max: u32) -> u32 {
        if self == Self::Lesser { 0 } else { max }
    }
}

/// Why a draw may not use references that are kept for this direction, if it may not.
pub(crate) fn bypass(compare: Compare, kept: Direction, faces: &[StencilFace], from_pixels: bool) -> Option<Bypass> {
    if matches!(compare, Compare::Always | Compare::Never | Compare::NotEqual) {
        Some(Bypass::NoDirection)
    } else if Direction::of(compare).is_some_and(|direction| direction != kept) {
        Some(Bypass::OppositeDirection)
    } else if faces.iter().any(stencil::writes_on_failure) {
        Some(Bypass::StencilOnFail)
    } else if from_pixels {
        Some(Bypass::DepthFromPixels)
    } else {
        None
    }
}

/// The farthest depth in a block.
#[inline(always)]
pub(crate) fn farthest<S: Simd>(simd: S, block: &Words, flip: u32) -> u32 {
    let [a, b, c, d] = each_strip!(|strip| (block.strip(simd, strip) & DEPTH_BITS) ^ flip);
    a.max(b).max(c.max(d)).reduce_max() ^ flip
}

/// The test of one draw.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    flip: u32,
    /// The bits that a reference has no room for. Setting them rounds it to the far side, which is safe.
    dropped_bits: u32,
    /// A fragment at the reference's own depth is hidden too.
    strict: bool,
    use_plane: bool,
    levels: u32,
}

impl Test {
    pub(crate) fn new(unit: &HierZ, compare: Compare, flip: u32, max: u32, planar: bool) -> Self {
        Self {
            flip,
            dropped_bits: max >> unit.reference_bits,
            strict: matches!(compare, Compare::Less | Compare::Greater),
            use_plane: unit.bound == Bound::Block && planar,
            levels: unit.levels,
        }
    }

    /// Whether the triangle is hidden throughout a square whose farthest depth is `reference`.
    #[inline(always)]
    fn hides(&self, plane: &Plane, [x, y]: [u32; 2], side: u32, reference: u32) -> bool {
        let [least, most] = if self.use_plane { plane.range_within(x * side, y * side, side) } else { plane.range };
        let nearest = (least ^ self.flip).min(most ^ self.flip);
        nearest + u32::from(self.strict) > ((reference ^ self.flip) | self.dropped_bits)
    }
}

/// The outcome of the test of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// One of its pixels might be visible.
    Draw,
    /// It is hidden. The test took time in the pipes.
    Reject,
    /// It lies in a region that was rejected at an earlier block.
    RejectedWithRegion,
}

/// The references of one band, and Greene's pyramid above them.
#[derive(Debug)]
pub(crate) struct References<'a> {
    /// One for each block, row by row, as far as the chip has room.
    pub farthest: &'a mut [u32],
    columns: usize,
    /// Blocks in the band, with a reference or without.
    blocks: usize,
    /// For each region above the first level: the last primitive that was tested there, and whether it was hidden.
    regions: Vec<(u32, bool)>,
}

impl<'a> References<'a> {
    pub fn new(farthest: &'a mut [u32], columns: usize, blocks: usize) -> Self {
        Self { farthest, columns, blocks, regions: Vec::new() }
    }

    #[inline(always)]
    pub fn test(&mut self, test: &Test, plane: &Plane, primitive: u32, block: [u32; 2], index: usize) -> Outcome {
        if test.levels > 1
            && let Some(outcome) = self.test_regions(test, plane, primitive, block)
        {
            return outcome;
        }
        match self.farthest.get(index) {
            Some(&reference) if test.hides(plane, block, BLOCK_SIDE, reference) => Outcome::Reject,
            _ => Outcome::Draw,
        }
    }

    /// Walks down the pyramid. A primitive is tested once against each region that it enters.
    #[inline(never)]
    fn test_regions(&mut self, test: &Test, plane: &Plane, primitive: u32, [x, y]: [u32; 2]) -> Option<Outcome> {
        self.regions.resize(self.blocks * (test.levels as usize - 1), (u32::MAX, false));
        for level in (1..test.levels).rev() {
            let corner = [x >> level << level, (y % BAND_BLOCKS) >> level << level].map(|at| at as usize);
            let region = (level as usize - 1) * self.blocks + corner[1] * self.columns + corner[0];
            match self.regions[region] {
                (tested, true) if tested == primitive => return Some(Outcome::RejectedWithRegion),
                (tested, false) if tested == primitive => continue,
                _ => {}
            }
            let hides = |reference| test.hides(plane, [x >> level, y >> level], BLOCK_SIDE << level, reference);
            let hidden = self.farthest_of_region(corner, 1 << level, test.flip).is_some_and(hides);
            self.regions[region] = (primitive, hidden);
            if hidden {
                return Some(Outcome::Reject);
            }
        }
        None
    }

    /// The farthest of a region's references, unless one of its blocks has none.
    fn farthest_of_region(&self, [x, y]: [usize; 2], side: usize, flip: u32) -> Option<u32> {
        let mut farthest = 0;
        for row in (y * self.columns..self.blocks).step_by(self.columns).take(side) {
            let references = self.farthest.get(row + x..row + (x + side).min(self.columns))?;
            farthest = references.iter().fold(farthest, |farthest, reference| farthest.max(reference ^ flip));
        }
        Some(farthest ^ flip)
    }
}
