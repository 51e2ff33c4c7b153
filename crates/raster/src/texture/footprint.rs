//! Which 4x4 tiles of a level a block reads. This is all that the cost half learns of texturing.

use super::coordinates::Coordinates;
use super::quads::{self, Quads};
use super::rounds::Round;
use super::unit::{Choice, Unit};
use crate::wave::{BLOCKS, PerBlock};
use fearless_simd::{i32x16, mask32x16, prelude::*, u32x16, u64x8};
use fillrate_activity::{Footprint, PixelMask, TILE_SIDE};
use fillrate_block::{self as block, each_strip};

/// From 256ths of a texel to tiles.
const TO_TILES: u32 = 8 + TILE_SIDE.ilog2();
/// The last column or row of the window at which two tiles can start and still fit.
const LAST_START: u32 = 6;

/// The texture traffic of a wave, in the order in which it was found.
#[derive(Debug, Default)]
pub(crate) struct Footprints {
    found: Vec<(usize, Footprint)>,
    /// Each block's number of footprints, and of filtered samples.
    pub counts: PerBlock<u16>,
    pub samples: PerBlock<u16>,
}

impl Footprints {
    #[inline(always)]
    fn push(&mut self, block: usize, footprint: Footprint) {
        self.found.push((block, footprint));
        self.counts[block % BLOCKS] += 1;
    }

    /// Moves the footprints to the record, block by block, and starts afresh.
    #[inline(always)]
    pub fn move_to(&mut self, record: &mut Vec<Footprint>) {
        let (mut next, mut end) = ([0; BLOCKS], record.len());
        for (next, count) in next.iter_mut().zip(self.counts) {
            *next = end;
            end += usize::from(count);
        }
        record.resize(end, Footprint::default());
        for (block, footprint) in self.found.drain(..) {
            record[next[block % BLOCKS]] = footprint;
            next[block % BLOCKS] += 1;
        }
        (self.counts, self.samples) = Default::default();
    }

    /// Adds the tiles in the rectangle around each quad's texels. It adds nothing, and says so, if a rectangle is more
    /// than two tiles across or the quads lie too far apart for one window.
    #[inline(always)]
    pub(super) fn add_quads<S: Simd>(&mut self, simd: S, at: &Quads<S>, round: &Round, choice: &Choice) -> bool {
        let (&Round { block, pixels, .. }, [across, down]) = (round, &choice.axes);
        let [s, t] = &at.bounds[block % BLOCKS];
        let (columns, rows) = (
            Tiles::between(across.locate::<S, false>(s[0]), across.locate::<S, false>(s[1])),
            Tiles::between(down.locate::<S, false>(t[0]), down.locate::<S, false>(t[1])),
        );
        let [first, last] = [pixels.trailing_zeros(), pixels.ilog2()].map(quads::of_pixel);
        let mut window =
            Window::between(simd, [columns.first[first], rows.first[first]], [columns.first[last], rows.first[last]]);
        let unused = quads::without(simd, pixels);
        let fits = window.add(columns, rows, unused) & (columns.more | rows.more).simd_le(1);
        let all_fit = (fits | unused).all_true();
        if all_fit {
            self.samples[block % BLOCKS] += pixels.count_ones() as u16;
            self.push(block, window.footprint(choice.names));
        }
        all_fit
    }

    /// Adds the tiles that each pixel reads.
    #[inline(never)]
    pub(super) fn add_pixels<S: Simd>(&mut self, simd: S, unit: &Unit, at: &Coordinates<S>, rounds: &[Round]) {
        simd.vectorize(
            #[inline(always)]
            || {
                for round in rounds {
                    self.add_round(simd, at, round, &unit.choices[round.choice]);
                }
            },
        );
    }

    #[inline(always)]
    fn add_round<S: Simd>(&mut self, simd: S, at: &Coordinates<S>, round: &Round, choice: &Choice) {
        let (&Round { block, pixels, .. }, [across, down]) = (round, &choice.axes);
        let tiles = each_strip!(|row| {
            let (u, v) = (
                across.locate::<S, true>(at.st[0].block(block)[row]),
                down.locate::<S, true>(at.st[1].block(block)[row]),
            );
            [Tiles::between(u, u), Tiles::between(v, v)]
        });
        let first_tile = |pixel: u32| tiles[pixel as usize / 16 % 4].each_ref().map(|it| it.first[pixel as usize % 16]);
        let mut window = Window::between(simd, first_tile(pixels.trailing_zeros()), first_tile(pixels.ilog2()));
        let mut outside = pixels;
        for (row, &[columns, rows]) in tiles.iter().enumerate() {
            outside &= !block::pixels(window.add(columns, rows, block::lanes(simd, !pixels, row)), row);
        }
        self.samples[block % BLOCKS] += pixels.count_ones() as u16;
        self.push(block, window.footprint(choice.names));
        if outside != 0 {
            self.add_singly(&tiles, block, outside, choice.names);
        }
    }

    /// The same for pixels that are too far apart for one window, as when a texture without mipmaps is squeezed.
    #[inline(never)]
    fn add_singly<S: Simd>(
        &mut self,
        tiles: &[[Tiles<S>; 2]; 4],
        block: usize,
        mut pixels: PixelMask,
        names: Footprint,
    ) {
        let mut last = None;
        while pixels != 0 {
            let pixel = pixels.trailing_zeros() as usize;
            pixels &= pixels - 1;
            let ([columns, rows], lane) = (&tiles[pixel / 16], pixel % 16);
            let tiles = u64::from((1 + 2 * columns.more[lane]) * (1 + 256 * rows.more[lane]));
            let footprint = Footprint { tiles, x: columns.first[lane] as i16, y: rows.first[lane] as i16, ..names };
            if last.replace(footprint) != Some(footprint) {
                self.push(block, footprint);
            }
        }
    }
}

/// Consecutive tiles along one axis.
#[derive(Clone, Copy)]
struct Tiles<S: Simd> {
    first: i32x16<S>,
    /// How many follow it.
    more: u32x16<S>,
}

impl<S: Simd> Tiles<S> {
    /// Those that look-ups from one place to another read. A texel of no weight is not read.
    #[inline(always)]
    fn between(least: i32x16<S>, most: i32x16<S>) -> Self {
        let first = least >> TO_TILES;
        Self { first, more: (((most + 0xff) >> TO_TILES) - first).bitcast() }
    }
}

/// A footprint in the making.
struct Window<S: Simd> {
    corner: [i32; 2],
    /// Their union is the footprint's.
    tiles: u64x8<S>,
}

impl<S: Simd> Window<S> {
    /// An empty one, centred between two tiles.
    #[inline(always)]
    fn between(simd: S, a: [i32; 2], b: [i32; 2]) -> Self {
        let corner = |axis: usize| ((a[axis] + b[axis] + 1) >> 1) - LAST_START as i32 / 2;
        Self { corner: [corner(0), corner(1)], tiles: u64x8::splat(simd, 0) }
    }

    /// Adds each lane's one, two or four tiles if they fit, and gives the lanes where they do.
    #[inline(always)]
    fn add(&mut self, columns: Tiles<S>, rows: Tiles<S>, unused: mask32x16<S>) -> mask32x16<S> {
        let (column, row): (u32x16<S>, u32x16<S>) =
            ((columns.first - self.corner[0]).bitcast(), (rows.first - self.corner[1]).bitcast());
        let (zero, fits) = (u32x16::splat(column.simd, 0), column.max(row).simd_le(LAST_START));
        let upper = (fits & !unused).select((columns.more + columns.more) | 1, zero);
        let shapes: u64x8<S> = (upper | rows.more.simd_eq(0).select(zero, upper << 8)).bitcast();
        let starts: u64x8<S> = (column + (row << 3)).bitcast();
        self.tiles |= ((shapes & 0xffff_ffff) << (starts & 63)) | ((shapes >> 32) << ((starts >> 32) & 63));
        fits
    }

    #[inline(always)]
    fn footprint(&self, names: Footprint) -> Footprint {
        let (low, high) = self.tiles.split();
        let (low, high) = (low | high).split();
        let [low, high] = *(low | high).as_array();
        Footprint { tiles: low | high, x: self.corner[0] as i16, y: self.corner[1] as i16, ..names }
    }
}
