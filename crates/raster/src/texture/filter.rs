//! Nearest, bilinear and trilinear look-ups.

use super::coordinates::Coordinates;
use super::rounds::{Round, Rounds};
use super::unit::{Choice, Unit};
use crate::lanes::{Weight, Wide};
use crate::wave::{BLOCKS, PerBlock, PerStrip, Strip};
use fearless_simd::{i16x32, i32x16, prelude::*, u32x4, u32x16, u64x2};
use fillrate_activity::PixelMask;

/// A strip whose texels are to be fetched. Addresses are a stage of their own, so that the loads need not wait for them.
pub(crate) struct Addressed<S: Simd> {
    places: [i32x16<S>; 2],
    /// Where each pixel's first texel lies in its level.
    indices: u32x16<S>,
    strip: Strip,
    choice: usize,
}

/// One unit's look-up for the wanted pixels of a wave.
pub(super) struct Filter<'a, S: Simd> {
    pub unit: &'a Unit,
    pub at: &'a Coordinates<S>,
    pub wanted: &'a PerBlock<PixelMask>,
    pub addressed: &'a mut Vec<Addressed<S>>,
    pub texels: &'a mut PerStrip<u32x16<S>>,
}

impl<S: Simd> Filter<'_, S> {
    /// It is compiled twice. Plain units get the copy without `RARE`.
    #[inline(never)]
    pub fn run<const RARE: bool>(&mut self, simd: S, rounds: &Rounds) {
        simd.vectorize(
            #[inline(always)]
            || {
                for (rounds, is_second) in [(&rounds.first, false), (&rounds.second, true)] {
                    self.address::<RARE>(simd, rounds);
                    self.weigh::<RARE>(simd, is_second);
                }
            },
        );
    }

    #[inline(always)]
    fn address<const RARE: bool>(&mut self, simd: S, rounds: &[Round]) {
        self.addressed.clear();
        for &Round { block, pixels, choice } in rounds {
            let Choice { pitch, axes: [across, down], .. } = self.unit.choices[choice];
            let steps: i16x32<S> = u32x16::splat(simd, 1 | pitch << 16).bitcast();
            for strip in Strip::of_block(block, pixels & self.wanted[block % BLOCKS]) {
                let (u, v) =
                    (across.locate::<S, RARE>(self.at.st[0][strip]), down.locate::<S, RARE>(self.at.st[1][strip]));
                let texel: i16x32<S> = (across.index::<S, RARE>(u) | (down.index::<S, RARE>(v) << 16)).bitcast();
                let indices = texel.pairwise_dot_product(steps).bitcast();
                self.addressed.push(Addressed { places: [u, v], indices, strip, choice });
            }
        }
    }

    /// The second of two levels is blended into the texels of the first.
    #[inline(always)]
    fn weigh<const RARE: bool>(&mut self, simd: S, is_second: bool) {
        let unit = self.unit;
        for Addressed { places: [u, v], indices, strip, choice } in self.addressed.iter() {
            let Choice { texels, pitch, linear, axes: [across, down], .. } = &unit.choices[*choice];
            let mut quad = fetch(texels.words(), *pitch as usize, indices);
            if let Some(border) = unit.border.filter(|_| RARE) {
                let (columns, rows) = (across.beyond(*u), down.beyond(*v));
                for (corner, texel) in quad.iter_mut().enumerate() {
                    *texel = (columns[corner % 2] | rows[corner / 2]).select(u32x16::splat(simd, border), *texel);
                }
            }
            if let Some(key) = unit.color_key.filter(|_| RARE && *linear) {
                quad = without_key(quad, [*u, *v], key);
            }
            let mut color = if *linear { bilinear(quad, Weight::of(*u), Weight::of(*v)) } else { Wide::of(quad[0]) };
            let texels = &mut self.texels[*strip];
            if is_second {
                color = Wide::of(*texels).towards(color, Weight::of(self.at.lod[*strip]));
            }
            *texels = strip.lanes(simd).select(color.narrow(), *texels);
        }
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
fn bilinear<S: Simd>([a, b, c, d]: [u32x16<S>; 4], across: Weight<S>, down: Weight<S>) -> Wide<S> {
    Wide::of(a).towards(Wide::of(b), across).towards(Wide::of(c).towards(Wide::of(d), across), down)
}

/// Each pixel's texel, the one to its right, and the two below those.
#[inline(always)]
fn fetch<S: Simd>(words: &[u32], pitch: usize, indices: &u32x16<S>) -> [u32x16<S>; 4] {
    let lower = &words[pitch..];
    let upper = &words[..lower.len()];
    let mut quad = [*indices; 4];
    // Four lanes at a time: with all sixteen at once, the compiler runs out of registers for the indices.
    for (quarter, indices) in indices.as_chunks::<4>().0.iter().enumerate() {
        let ((a, b), (c, d)) = (pairs(quad[0].simd, upper, indices), pairs(quad[0].simd, lower, indices));
        for (corner, texels) in quad.iter_mut().zip([a, b, c, d]) {
            texels.store_array(&mut corner.as_chunks_mut().0[quarter]);
        }
    }
    quad
}

/// The words at these indices, and those after them. Each pair is one load.
#[inline(always)]
fn pairs<S: Simd>(simd: S, words: &[u32], indices: &[u32; 4]) -> (u32x4<S>, u32x4<S>) {
    let pair = |lane: usize| {
        let first = indices[lane] as usize;
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[first..first + 2]))
    };
    let first: u32x4<S> = u64x2::load_array(simd, [pair(0), pair(1)]).bitcast();
    first.deinterleave(u64x2::load_array(simd, [pair(2), pair(3)]).bitcast::<u32x4<S>>())
}
