//! Nearest and bilinear look-ups in one mip level.

use super::coordinates::Coordinates;
use super::unit::{Choice, Request, Unit};
use crate::lanes::{Weight, Wide};
use crate::wave::{self, BLOCKS, PerBlock, PerStrip, Strips};
use fearless_simd::{i32x16, prelude::*, u32x16};
use fillrate_activity::PixelMask;
use fillrate_block::{each_strip, lanes};

/// For each block of a wave, pixels that sample in the same way, and the index of that way among the unit's choices.
pub(super) struct Round {
    pub pixels: PerBlock<PixelMask>,
    pub choices: PerBlock<usize>,
}

/// What one stage of a look-up leaves for the next.
pub(super) struct Scratch<S: Simd> {
    places: [PerStrip<i32x16<S>>; 2],
    /// Where each pixel's first texel lies in its level.
    indices: PerStrip<u32x16<S>>,
    fetched: PerStrip<[u32x16<S>; 4]>,
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = u32x16::splat(simd, 0);
        let places = [PerStrip::splat(zero.bitcast()); 2];
        Self { places, indices: PerStrip::splat(zero), fetched: PerStrip::splat([zero; 4]) }
    }
}

/// Notes the round's footprints, and replaces the texels of its pixels that are wanted.
#[inline(always)]
pub(super) fn sample<S: Simd>(
    simd: S,
    unit: &Unit,
    round: &Round,
    at: &Coordinates<S>,
    request: &mut Request,
    Scratch { places, indices, fetched }: &mut Scratch<S>,
    out: &mut PerStrip<u32x16<S>>,
) {
    let mut choices: PerBlock<&Choice> = [&unit.choices[0]; BLOCKS];
    for (block, _) in wave::live(&round.pixels) {
        choices[block] = &unit.choices[round.choices[block]];
        let [across, down] = choices[block].axes;
        *places[0].block_mut(block) = across.locate(*at.st[0].block(block));
        *places[1].block_mut(block) = down.locate(*at.st[1].block(block));
    }
    for (block, pixels) in wave::live(&round.pixels) {
        request.footprints.add(simd, places, block, pixels, choices[block].names);
    }
    let wanted = std::array::from_fn(|block| round.pixels[block] & request.wanted[block]);
    if wanted == [0; BLOCKS] {
        return;
    }
    let mut levels = [(&[][..], 0); BLOCKS];
    for (block, pixels) in wave::live(&wanted) {
        let (&Choice { level, axes: [across, down], .. }, [u, v]) = (choices[block], &*places);
        let texels = &*unit.binding.levels[level];
        levels[block] = (texels.words(), texels.pitch());
        *indices.block_mut(block) = each_strip!(|row| {
            let index = down.index(v.block(block)[row]) * texels.pitch() as i32 + across.index(u.block(block)[row]);
            lanes(simd, pixels, row).select(index, i32x16::splat(simd, 0)).bitcast()
        });
    }
    let strips = Strips::of(simd, &wanted);
    for strip in strips.clone() {
        fetch(levels[strip.block()], &indices[strip], &mut fetched[strip]);
    }
    for strip in strips {
        let Choice { linear, axes: [across, down], .. } = choices[strip.block()];
        let (u, v, [a, b, c, d]) = (places[0][strip], places[1][strip], fetched[strip]);
        let ((upper_left, upper_right), (lower_left, lower_right)) = (a.deinterleave(b), c.deinterleave(d));
        let mut quad = [upper_left, upper_right, lower_left, lower_right];
        if let Some(border) = unit.border {
            let (columns, rows) = (across.beyond(u), down.beyond(v));
            for (corner, texel) in quad.iter_mut().enumerate() {
                *texel = (columns[corner % 2] | rows[corner / 2]).select(u32x16::splat(simd, border), *texel);
            }
        }
        if let Some(key) = unit.color_key.filter(|_| *linear) {
            quad = without_key(quad, [u, v], key);
        }
        let color = if *linear { bilinear(quad, Weight::of(u), Weight::of(v)) } else { quad[0] };
        out[strip] = strip.lanes(simd).select(color, out[strip]);
    }
}

/// Texels that filter to the key if the nearest is the key, and otherwise take none of its colour.
#[inline(always)]
fn without_key<S: Simd>([a, b, c, d]: [u32x16<S>; 4], [u, v]: [i32x16<S>; 2], key: u32) -> [u32x16<S>; 4] {
    let (left, top) = ((u & 0x80).simd_eq(0), (v & 0x80).simd_eq(0));
    let nearest = top.select(left.select(a, b), left.select(c, d));
    let keyed = nearest.simd_eq(key);
    [
        (keyed | a.simd_eq(key)).select(nearest, a),
        (keyed | b.simd_eq(key)).select(nearest, b),
        (keyed | c.simd_eq(key)).select(nearest, c),
        (keyed | d.simd_eq(key)).select(nearest, d),
    ]
}

#[inline(always)]
fn bilinear<S: Simd>([a, b, c, d]: [u32x16<S>; 4], across: Weight<S>, down: Weight<S>) -> u32x16<S> {
    Wide::of(a).towards(Wide::of(b), across).towards(Wide::of(c).towards(Wide::of(d), across), down).narrow()
}

/// Copies each pixel's texel and the one to its right into two vectors, and the pairs below them into two more.
///
/// This is a stage of its own so that indices and texels pass through memory, and not lane by lane through registers.
#[inline(always)]
fn fetch<S: Simd>((words, pitch): (&[u32], usize), indices: &[u32; 16], pairs: &mut [u32x16<S>; 4]) {
    let lower = &words[pitch..];
    let upper = &words[..lower.len()];
    for (lane, &index) in indices.iter().enumerate() {
        let (from, to) = (index as usize..index as usize + 2, lane % 8 * 2..lane % 8 * 2 + 2);
        pairs[lane / 8].as_mut_slice()[to.clone()].copy_from_slice(&upper[from.clone()]);
        pairs[2 + lane / 8].as_mut_slice()[to].copy_from_slice(&lower[from]);
    }
}
