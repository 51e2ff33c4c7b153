//! Hierarchical Z: the farthest depth of each block, kept on chip, rejects whole blocks before they are textured.
//!
//! A reference is found afresh from its block after every write, so it is safe whatever the write's comparison was.

use crate::{DEPTH_BITS, stencil, z::Plane};
use fearless_simd::{mask32x16, prelude::*, u32x16};
use fillrate_activity::Bypass;
use fillrate_block::{Words, each_strip};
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

/// The farthest depth in each 4x4 quarter of a block, row by row.
#[inline(always)]
pub(crate) fn farthest_of_quarters<S: Simd>(simd: S, block: &Words, flip: u32) -> [u32; 4] {
    let [a, b, c, d] = each_strip!(|strip| (block.strip(simd, strip) & DEPTH_BITS) ^ flip);
    let (top, bottom) = (a.max(b), c.max(d));
    let left = mask32x16::from_bitmask(simd, 0x0f0f);
    let none = u32x16::splat(simd, 0);
    [
        left.select(top, none).reduce_max() ^ flip,
        left.select(none, top).reduce_max() ^ flip,
        left.select(bottom, none).reduce_max() ^ flip,
        left.select(none, bottom).reduce_max() ^ flip,
    ]
}

/// The test of one draw.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub(crate) flip: u32,
    /// The bits that a reference has no room for. Setting them rounds it to the far side, which is safe.
    dropped_bits: u32,
    /// A fragment at the reference's own depth is hidden too.
    strict: bool,
    use_plane: bool,
    /// Pixels along a side of a square of the pyramid's first level, and of its last.
    pub(crate) finest: u32,
    pub(crate) coarsest: u32,
}

impl Test {
    pub(crate) fn new(unit: &HierZ, compare: Compare, flip: u32, max: u32, planar: bool) -> Self {
        Self {
            flip,
            dropped_bits: max >> unit.reference_bits,
            strict: matches!(compare, Compare::Less | Compare::Greater),
            use_plane: unit.bound == Bound::Block && planar,
            finest: unit.block,
            coarsest: unit.largest_region(),
        }
    }

    /// Whether the triangle is hidden throughout a square whose farthest depth is `reference`.
    #[inline(always)]
    pub(crate) fn hides(&self, plane: &Plane, [x, y]: [u32; 2], side: u32, reference: u32) -> bool {
        let [least, most] = if self.use_plane { plane.range_within(x * side, y * side, side) } else { plane.range };
        let nearest = (least ^ self.flip).min(most ^ self.flip);
        nearest + u32::from(self.strict) > ((reference ^ self.flip) | self.dropped_bits)
    }
}
