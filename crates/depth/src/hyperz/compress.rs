//! Lossless depth compression by second differences, after ATI's patent (US 6,476,811). The bit layout is our own.
//!
//! Each pixel is predicted from its neighbours so that on a plane the error is -1, 0 or 1, which takes two bits. The
//! fourth code is an escape, followed by the depth itself; the first three escapes are the plane's value and slopes.
//! In the two-plane mode each column has a break: rows above it are predicted downward, the rest upward.
//!
//! | Field | Bits |
//! |---|---|
//! | Two planes? | 1 |
//! | Each column's break, with two planes | 8 x 4 |
//! | Codes and escapes, column by column | 64 x 2, and 16 or 24 for each escape |
//! | Uniform stencil? Then its one value, or all 64 (24-bit depth only) | 1, and 8 or 512 |
//!
//! Drawing needs only the size, which [`measure`] finds without writing a bit. Tests hold it to [`encode`].

use crate::{DEPTH_BITS, STENCIL_SHIFT};
use fearless_simd::{i32x16, mask32x16, prelude::*};
use fillrate_activity::{PixelMask, Storage};
use fillrate_block::Words;
use fillrate_block::each_strip;

const ESCAPE: u32 = 3;
const BREAK_BITS: u32 = 4;

/// The size of a depth word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// 16 bits of depth.
    Depth16,
    /// 24 of depth and 8 of stencil.
    Depth24Stencil8,
}

impl Format {
    /// Bits of depth.
    pub const fn depth_bits(self) -> u32 {
        if matches!(self, Self::Depth16) { 16 } else { 24 }
    }

    /// The largest depth.
    pub const fn max(self) -> u32 {
        (1 << self.depth_bits()) - 1
    }

    /// The smallest slot that holds a block of so many bits.
    #[inline(always)]
    fn storage(self, bits: u32) -> Storage {
        let whole = 64 * self.depth_bits().next_power_of_two();
        match bits {
            bits if bits <= whole / 4 => Storage::Quarter,
            bits if bits <= whole / 2 => Storage::Half,
            _ => Storage::Full,
        }
    }
}

/// How a block is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    /// The size of its slot.
    pub storage: Storage,
    /// Two planes are used, which happens only where they give a smaller slot than one.
    pub two_planes: bool,
}

impl Mode {
    /// Not compressed.
    pub const PLAIN: Self = Self { storage: Storage::Full, two_planes: false };
}

/// How [`encode`] stores a block.
#[inline(always)]
pub fn measure<S: Simd>(simd: S, block: &Words, format: Format) -> Mode {
    let words = block.strips(simd);
    let stencil_bits = match format {
        Format::Depth16 => 0,
        Format::Depth24Stencil8 => {
            let [a, b, c, d] = each_strip!(|strip| words[strip] ^ block.0[0]);
            if ((a | b | c | d) >> STENCIL_SHIFT).simd_eq(0).all_true() { 1 + 8 } else { 1 + 512 }
        }
    };
    let fixed = 1 + 64 * 2 + stencil_bits;
    let depth: [i32x16<S>; 4] = each_strip!(|strip| (words[strip] & DEPTH_BITS).bitcast());
    let mut down_columns = 0;
    for strip in 0..3 {
        let middle = depth[strip].slide::<8>(depth[strip + 1]);
        down_columns |= misses(depth[strip] + depth[strip + 1] - middle - middle) << (16 * strip);
    }
    let downward = down_columns << 16 | misses_in_first_rows(simd, depth[0]);
    let one = format.storage(fixed + downward.count_ones() * format.depth_bits());
    if one == Storage::Quarter {
        return Mode { storage: one, two_planes: false };
    }
    let upward = down_columns | misses_in_first_rows(simd, depth[3].slide::<8>(depth[3])).swap_bytes();
    let two = format.storage(fixed + 8 * BREAK_BITS + fewest_escapes(downward, upward) * format.depth_bits());
    let two_planes = two == Storage::Quarter || (two, one) == (Storage::Half, Storage::Full);
    Mode { storage: if two_planes { two } else { one }, two_planes }
}

#[inline(always)]
fn misses<S: Simd>(error: i32x16<S>) -> PixelMask {
    error.abs().simd_gt(1).to_bitmask()
}

#[inline(always)]
fn misses_in_first_rows<S: Simd>(simd: S, rows: i32x16<S>) -> PixelMask {
    let zero = i32x16::splat(simd, 0);
    let step = rows - mask32x16::from_bitmask(simd, 0xfefe).select(zero.slide::<15>(rows), zero);
    let step_before = mask32x16::from_bitmask(simd, 0x00fc).select(zero.slide::<15>(step), zero.slide::<8>(step));
    misses(step - step_before)
}

/// The escapes left when each column breaks at its best row. All eight columns are counted at once, a byte each.
#[inline(always)]
fn fewest_escapes(downward: PixelMask, upward: PixelMask) -> u32 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const TOPS: u64 = ONES << 7;
    let row =
        |mask: u64, y: u32| (((((mask >> (8 * y) & 0xff) * ONES) & 0x8040_2010_0804_0201) + (TOPS - ONES)) & TOPS) >> 7;
    let mut escapes: u64 = (0..8).map(|y| row(upward, y)).sum();
    let mut fewest = escapes;
    for y in 0..8 {
        escapes = escapes + row(downward, y) - row(upward, y);
        let better = ((((fewest | TOPS) - escapes) & TOPS) >> 7) * 0xff;
        fewest = fewest & !better | escapes & better;
    }
    (fewest.wrapping_mul(ONES) >> 56) as u32
}

/// The prediction for a pixel from those above it, or, `upward`, from those below.
fn predict(block: &Words, x: usize, y: usize, upward: bool) -> i32 {
    let row = |y: usize| if upward { 7 - y } else { y };
    let at = |x: usize, y: usize| (block.0[8 * row(y) + x] & DEPTH_BITS) as i32;
    match (x, row(y)) {
        (0, 0) => 0,
        (1, 0) | (0, 1) => at(0, 0),
        (x, 0) => 2 * at(x - 1, 0) - at(x - 2, 0),
        (x, 1) => at(x, 0) + at(x - 1, 1) - at(x - 1, 0),
        (x, y) => 2 * at(x, y - 1) - at(x, y - 2),
    }
}

/// The rows of a column in the order in which they are coded, and whether each is predicted upward.
fn coding_order(break_row: usize) -> impl Iterator<Item = (usize, bool)> {
    (0..break_row).map(|y| (y, false)).chain((break_row..8).rev().map(|y| (y, true)))
}

/// Compresses a block, unless it would not fit half its size.
pub fn encode(block: &Words, format: Format) -> Option<(Mode, Vec<u8>)> {
    let attempts = [false, true].map(|two_planes| (two_planes, write(block, format, two_planes)));
    [Storage::Quarter, Storage::Half].into_iter().find_map(|storage| {
        let (two_planes, bits) = attempts.iter().find(|(_, bits)| format.storage(bits.len() as u32) == storage)?;
        let bytes = bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit)));
        Some((Mode { storage, two_planes: *two_planes }, bytes.collect()))
    })
}

fn write(block: &Words, format: Format, two_planes: bool) -> Vec<bool> {
    let mut bits = Vec::new();
    let mut put = |value: u32, width: u32| bits.extend((0..width).map(|bit| value >> bit & 1 == 1));
    let code = |x: usize, (y, upward): (usize, bool)| {
        let error = (block.0[8 * y + x] & DEPTH_BITS) as i32 - predict(block, x, y, upward);
        if error.abs() <= 1 { (error + 1) as u32 } else { ESCAPE }
    };
    put(two_planes.into(), 1);
    let mut breaks = [8; 8];
    if two_planes {
        for (x, best) in breaks.iter_mut().enumerate() {
            let escapes = |&row: &usize| coding_order(row).filter(|&pixel| code(x, pixel) == ESCAPE).count();
            *best = (0..=8).min_by_key(escapes).unwrap_or(8);
            put(*best as u32, BREAK_BITS);
        }
    }
    for (x, &break_row) in breaks.iter().enumerate() {
        for pixel in coding_order(break_row) {
            put(code(x, pixel), 2);
            if code(x, pixel) == ESCAPE {
                put(block.0[8 * pixel.0 + x], format.depth_bits());
            }
        }
    }
    if format == Format::Depth24Stencil8 {
        let stencil = block.0.map(|word| word >> STENCIL_SHIFT);
        let uniform = stencil == [stencil[0]; 64];
        put(uniform.into(), 1);
        stencil.iter().take(if uniform { 1 } else { 64 }).for_each(|&value| put(value, 8));
    }
    bits
}

/// Expands a block, unless the bytes are not one.
pub fn decode(bytes: &[u8], format: Format) -> Option<Words> {
    let mut bits = bytes.iter().flat_map(|byte| (0..8).map(move |bit| u32::from(byte >> bit & 1)));
    let mut take = |width: u32| (0..width).try_fold(0, |value, bit| Some(value | bits.next()? << bit));
    let mut breaks = [8; 8];
    if take(1)? == 1 {
        for row in &mut breaks {
            *row = take(BREAK_BITS).filter(|&row| row <= 8)? as usize;
        }
    }
    let mut block = Words([0; 64]);
    for (x, &break_row) in breaks.iter().enumerate() {
        for (y, upward) in coding_order(break_row) {
            block.0[8 * y + x] = match take(2)? {
                ESCAPE => take(format.depth_bits())?,
                code => u32::try_from(predict(&block, x, y, upward) + code as i32 - 1)
                    .ok()
                    .filter(|&z| z <= format.max())?,
            };
        }
    }
    if format == Format::Depth24Stencil8 {
        let uniform = if take(1)? == 1 { Some(take(8)?) } else { None };
        for word in &mut block.0 {
            *word |= uniform.or_else(|| take(8))? << STENCIL_SHIFT;
        }
    }
    Some(block)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;
    use fearless_simd::{Level, dispatch};

    const FORMATS: [Format; 2] = [Format::Depth16, Format::Depth24Stencil8];

    fn plane(rng: &mut Rng, format: Format) -> impl Fn(usize) -> u32 + use<> {
        let max = f64::from(format.max());
        let [at, dx, dy] =
            [max * (0.25 + rng.f64() / 2.0), max * (rng.f64() - 0.5) / 30.0, max * (rng.f64() - 0.5) / 30.0];
        move |pixel| (at + dx * (pixel % 8) as f64 + dy * (pixel / 8) as f64) as u32
    }

    /// Some planes, each laid over the others on one side of a line, and sometimes stencil values.
    fn random_block(rng: &mut Rng, format: Format) -> Words {
        let mut block = Words(std::array::from_fn(plane(rng, format)));
        for _ in 0..rng.u32(0..3).pow(3) {
            let (depth, [a, b, c]) = (plane(rng, format), [rng.i32(-9..9), rng.i32(-9..9), rng.i32(-20..20)]);
            (0..64)
                .filter(|&n| a * (n as i32 % 8 - 4) + b * (n as i32 / 8 - 4) > c)
                .for_each(|n| block.0[n] = depth(n));
        }
        if format == Format::Depth24Stencil8 {
            let (value, odd_one) = (rng.u32(..256), rng.usize(..256));
            (0..64).for_each(|n| block.0[n] |= (value ^ u32::from(n == odd_one)) << STENCIL_SHIFT);
        }
        block
    }

    #[test]
    fn blocks_round_trip_and_are_charged_what_the_encoder_wrote() {
        let (mut rng, mut seen) = (Rng::with_seed(1), Vec::new());
        for format in FORMATS.into_iter().cycle().take(4000) {
            let block = random_block(&mut rng, format);
            let charged = dispatch!(Level::new(), simd => measure(simd, &block, format));
            match encode(&block, format) {
                None => assert_eq!(charged, Mode::PLAIN),
                Some((mode, bytes)) => {
                    let whole = if format == Format::Depth16 { 128 } else { 256 };
                    assert!(bytes.len() <= if mode.storage == Storage::Quarter { whole / 4 } else { whole / 2 });
                    assert_eq!((charged, decode(&bytes, format)), (mode, Some(block)));
                }
            }
            if !seen.contains(&(format, charged)) {
                seen.push((format, charged));
            }
        }
        assert!(seen.len() >= 9, "the blocks should reach nearly every mode: {seen:?}");
    }

    #[test]
    fn one_plane_takes_a_quarter() {
        let mut rng = Rng::with_seed(2);
        for format in FORMATS.into_iter().cycle().take(200) {
            let (mode, bytes) = encode(&Words(std::array::from_fn(plane(&mut rng, format))), format).unwrap();
            assert_eq!(mode, Mode { storage: Storage::Quarter, two_planes: false });
            // A flag, 64 codes and three escapes; at 24 bits, a flag and a byte of stencil too.
            assert!(bytes.len() <= if format == Format::Depth16 { 23 } else { 27 });
        }
    }

    #[test]
    fn damaged_blocks_decode_to_something_in_range_or_to_nothing() {
        let cases = std::env::var("FILLRATE_FUZZ_CASES").map_or(2000, |cases| cases.parse().unwrap());
        let (mut rng, mut refused) = (Rng::with_seed(3), 0);
        for format in FORMATS.into_iter().cycle().take(cases) {
            let mut bytes = encode(&random_block(&mut rng, format), format).map_or(vec![0xff; 40], |(_, bytes)| bytes);
            let at = rng.usize(..bytes.len());
            bytes[at] ^= rng.u8(1..);
            match decode(&bytes, format) {
                Some(block) => assert!(block.0.iter().all(|word| word & DEPTH_BITS <= format.max())),
                None => refused += 1,
            }
        }
        assert!(refused > 0 && refused < cases);
    }
}
