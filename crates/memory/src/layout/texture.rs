//! Swizzled textures and their mip chains, measured in lines of the texture cache.

use crate::fifo::Lease;
use fillrate_activity::{Level, TILE_SIDE, Texture};

const LEVELS_IN_A_FACE: usize = 16;

/// One level of one face. Its sides are padded to powers of two, and its lines lie in Morton order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LevelLayout {
    /// Its first line within the texture.
    first: u32,
    /// Zero for a level that was never defined.
    pub(crate) texel_bits: u8,
    /// A line is `1 << shift` tiles across and down.
    shift: [u8; 2],
    /// The level is `1 << bits` lines across and down.
    bits: [u8; 2],
    /// The texture cache's stamps for its lines.
    pub(crate) lease: Lease,
}

impl LevelLayout {
    fn new(texture: &Texture, line_bytes: u32) -> Self {
        let tile_bits = (line_bytes * 8 / (TILE_SIDE * TILE_SIDE * texture.texel_bits)).ilog2();
        let shift = [tile_bits.div_ceil(2), tile_bits / 2];
        let sides = [texture.width, texture.height];
        let bits = [0, 1].map(|axis| sides[axis].div_ceil(TILE_SIDE << shift[axis]).next_power_of_two().ilog2() as u8);
        Self { texel_bits: texture.texel_bits as u8, shift: shift.map(|shift| shift as u8), bits, ..Self::default() }
    }

    pub(crate) fn lines(&self) -> u32 {
        u32::from(self.texel_bits != 0) << (self.bits[0] + self.bits[1])
    }

    /// Texels across and down a line.
    pub(crate) fn line_texels(&self) -> [u32; 2] {
        self.shift.map(|shift| TILE_SIDE << shift)
    }

    /// The line that holds a tile, counted row by row within the level: cheaper to find than its place in memory. Tiles wrap around.
    #[inline(always)]
    pub(crate) fn line_of(&self, x: i32, y: i32) -> u32 {
        let [columns, lines] = [self.bits[0], self.bits[0] + self.bits[1]].map(|bits| (1 << bits) - 1);
        let line = (x >> self.shift[0] & columns) | (y >> self.shift[1] << self.bits[0] & lines);
        line.cast_unsigned()
    }

    /// Where a line lies within the texture, in lines.
    #[inline(always)]
    pub(crate) fn place(&self, line: u32) -> u32 {
        let y = line >> self.bits[0];
        let x = line - (y << self.bits[0]);
        // Bits alternate as far as the shorter side goes; the rest of the longer side follows.
        let shared = self.bits[0].min(self.bits[1]);
        let spread = |number: u32| SPREAD[(number & ((1 << shared) - 1)) as usize % SPREAD.len()];
        self.first + spread(x) + 2 * spread(y) + ((x | y) >> shared << (2 * shared))
    }
}

/// Each number with a zero between its bits, up to the lines along the side of the largest texture.
static SPREAD: [u32; 1024] = {
    let mut table = [0; 1024];
    let mut number = 1;
    while number < table.len() {
        table[number] = table[number / 2] << 2 | number as u32 & 1;
        number += 1;
    }
    table
};

/// All levels of a texture, one after another.
#[derive(Debug, Default)]
pub(crate) struct TextureLayout {
    levels: Vec<LevelLayout>,
    lines: u32,
}

impl TextureLayout {
    pub(crate) fn lines(&self) -> u32 {
        self.lines
    }

    #[inline(always)]
    pub(crate) fn level_mut(&mut self, face: u8, level: u8) -> Option<&mut LevelLayout> {
        self.levels.get_mut(position(face, level)).filter(|level| level.texel_bits != 0)
    }

    pub(crate) fn level(&self, face: u8, level: u8) -> Option<&LevelLayout> {
        self.levels.get(position(face, level)).filter(|level| level.texel_bits != 0)
    }

    pub(crate) fn define(&mut self, texture: &Texture, line_bytes: u32) {
        let Level { face, level, .. } = texture.level;
        let position = position(face, level);
        self.levels.resize(self.levels.len().max(position + 1), LevelLayout::default());
        self.levels[position] = LevelLayout::new(texture, line_bytes);
        self.lines = 0;
        for level in &mut self.levels {
            level.first = self.lines;
            self.lines += level.lines();
        }
    }
}

#[inline(always)]
fn position(face: u8, level: u8) -> usize {
    usize::from(face) * LEVELS_IN_A_FACE + usize::from(level)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(width: u32, height: u32, texel_bits: u32, levels: u8) -> TextureLayout {
        let mut layout = TextureLayout::default();
        for level in 0..levels {
            let [width, height] = [width, height].map(|side| (side >> level).max(1));
            layout.define(
                &Texture {
                    level: Level { texture: fillrate_activity::TextureId(0), face: 0, level },
                    width,
                    height,
                    texel_bits,
                    agp: false,
                },
                64,
            );
        }
        layout
    }

    #[test]
    fn a_mip_chain_takes_a_third_more_and_a_line_for_each_tiny_level() {
        assert_eq!(chain(256, 256, 32, 9).lines(), 4096 + 1024 + 256 + 64 + 16 + 4 + 1 + 1 + 1);
        assert_eq!(chain(256, 256, 4, 1).lines() * 64, 256 * 256 / 2);
    }

    #[test]
    fn lines_fill_the_level_once_in_any_shape() {
        for (width, height, texel_bits) in [(64, 64, 32), (256, 16, 16), (16, 256, 8), (128, 64, 4)] {
            let layout = chain(width, height, texel_bits, 1);
            let level = layout.level(0, 0).unwrap();
            let tiles = (0..height as i32 / 4).flat_map(|y| (0..width as i32 / 4).map(move |x| (x, y)));
            let mut places: Vec<_> = tiles.map(|(x, y)| level.place(level.line_of(x, y))).collect();
            places.sort_unstable();
            places.dedup();
            assert_eq!(places, (0..width * height * texel_bits / 512).collect::<Vec<_>>());
        }
    }

    #[test]
    fn neighbours_lie_in_morton_order_and_tiles_wrap() {
        let layout = chain(64, 64, 32, 1);
        let level = layout.level(0, 0).unwrap();
        let place = |[x, y]: [i32; 2]| level.place(level.line_of(x, y));
        assert_eq!([[1, 0], [0, 1], [1, 1], [2, 0], [16, 0], [-1, -1]].map(place), [1, 2, 3, 4, 0, 255]);
    }
}
