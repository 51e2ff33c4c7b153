//! A wave: the blocks that go through the colour stages together.
//!
//! Taking one block through every stage leaves the processor waiting on a long chain of results, and mispredicting how
//! many strips it has. So each stage is one plain loop over a wave: over its live strips, or, where a stage has much to
//! look up for each block, over its live blocks with all four strips at once. The latter saves 4% of a game's time.

use fearless_simd::{mask32x16, prelude::*, u16x32};
use fillrate_activity::PixelMask;
use std::num::NonZeroU32;
use std::ops::{Deref, Index, IndexMut};

/// The most blocks in a wave. Their strips' values then stay in the first-level cache.
pub(crate) const BLOCKS: usize = 8;
const STRIPS: usize = 4 * BLOCKS;

/// A value for each block of a wave.
pub(crate) type PerBlock<T> = [T; BLOCKS];

/// The blocks that hold any of some pixels, each with its own.
#[inline(always)]
pub(crate) fn live(pixels: &PerBlock<PixelMask>) -> impl Iterator<Item = (usize, PixelMask)> {
    pixels.iter().copied().enumerate().filter(|&(_, pixels)| pixels != 0)
}

/// Some pixels of one strip of a wave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strip {
    index: usize,
    pixels: u16,
}

impl Strip {
    #[inline(always)]
    pub fn block(self) -> usize {
        self.index / 4 % BLOCKS
    }

    /// Which of its block's strips it is.
    #[inline(always)]
    pub fn row(self) -> usize {
        self.index % 4
    }

    #[inline(always)]
    pub fn lanes<S: Simd>(self, simd: S) -> mask32x16<S> {
        fillrate_block::lanes(simd, self.pixels.into(), 0)
    }
}

/// The strips that hold any of some pixels, in order.
#[derive(Clone)]
pub(crate) struct Strips<'a> {
    pixels: &'a [u16; STRIPS],
    live: u32,
}

impl<'a> Strips<'a> {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, blocks: &'a PerBlock<PixelMask>) -> Self {
        const { assert!(cfg!(target_endian = "little"), "a block's mask is read as its four strips") };
        let pixels = bytemuck::cast_ref(blocks);
        Self { pixels, live: u16x32::load_array_ref(simd, pixels).simd_ne(0).to_bitmask() as u32 }
    }
}

impl Iterator for Strips<'_> {
    type Item = Strip;

    #[inline(always)]
    fn next(&mut self) -> Option<Strip> {
        let index = NonZeroU32::new(self.live)?.trailing_zeros() as usize;
        self.live &= self.live - 1;
        Some(Strip { index, pixels: self.pixels[index] })
    }
}

/// A vector for each strip of a wave. Those of strips that are not live hold anything.
#[derive(Clone, Copy)]
pub(crate) struct PerStrip<T>([T; STRIPS]);

impl<T: Copy> PerStrip<T> {
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self([value; STRIPS])
    }

    #[inline(always)]
    pub fn block(&self, block: usize) -> &[T; 4] {
        &self.0.as_chunks().0[block % BLOCKS]
    }

    #[inline(always)]
    pub fn block_mut(&mut self, block: usize) -> &mut [T; 4] {
        &mut self.0.as_chunks_mut().0[block % BLOCKS]
    }

    /// The value of one pixel of a block.
    #[inline(always)]
    pub fn pixel<E: Copy>(&self, block: usize, pixel: u32) -> E
    where
        T: Deref<Target = [E; 16]>,
    {
        self.block(block)[pixel as usize / 16 % 4][pixel as usize % 16]
    }
}

impl<T> Index<Strip> for PerStrip<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, strip: Strip) -> &T {
        &self.0[strip.index % STRIPS]
    }
}

impl<T> IndexMut<Strip> for PerStrip<T> {
    #[inline(always)]
    fn index_mut(&mut self, strip: Strip) -> &mut T {
        &mut self.0[strip.index % STRIPS]
    }
}
