//! A wave: the blocks that go through the colour stages together.
//!
//! Taking one block through every stage leaves the processor waiting on a long chain of results, and mispredicting how
//! many strips it has. So each stage is one plain loop over a wave: over its live strips, or, where a stage has much to
//! look up for each block, over its live blocks with all four strips at once. The latter saves 4% of a game's time.

use fearless_simd::{mask32x16, prelude::*, u8x64};
use fillrate_activity::PixelMask;
use std::num::NonZeroU64;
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
    /// The strips of a block that hold any of some pixels.
    #[inline(always)]
    pub fn of_block(block: usize, mut pixels: PixelMask) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let row = NonZeroU64::new(pixels)?.trailing_zeros() / 16;
            let strip = Self { index: 4 * block + row as usize, pixels: (pixels >> (16 * row)) as u16 };
            pixels &= !(0xffff << (16 * row));
            Some(strip)
        })
    }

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
    /// Bit `2 n` for strip `n`. Packing the bits closer takes an instruction that is very slow on some processors.
    live: u64,
}

impl<'a> Strips<'a> {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, blocks: &'a PerBlock<PixelMask>) -> Self {
        const { assert!(cfg!(target_endian = "little"), "a block's mask is read as its four strips") };
        let rows = u8x64::load_array_ref(simd, bytemuck::cast_ref(blocks)).simd_ne(0).to_bitmask();
        Self { pixels: bytemuck::cast_ref(blocks), live: (rows | rows >> 1) & 0x5555_5555_5555_5555 }
    }

    /// Those that are not yet in a set, to which it adds them.
    #[inline(always)]
    pub fn new_to(&self, set: &mut StripSet) -> Self {
        let live = self.live & !set.0;
        set.0 |= live;
        Self { live, ..*self }
    }
}

impl Iterator for Strips<'_> {
    type Item = Strip;

    #[inline(always)]
    fn next(&mut self) -> Option<Strip> {
        let index = NonZeroU64::new(self.live)?.trailing_zeros() as usize / 2;
        self.live &= self.live - 1;
        Some(Strip { index, pixels: self.pixels[index] })
    }
}

/// Some strips of a wave, without their pixels.
#[derive(Clone, Copy, Default)]
pub(crate) struct StripSet(u64);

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
