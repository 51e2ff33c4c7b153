//! Colour and depth surfaces, tiled or linear.

use super::lines::Lines;
use super::pattern::Pattern;
use crate::controller::Controller;
use crate::dram::Port;
use fillrate_activity::{BLOCK_SIDE, PixelMask, Surface};

/// The bytes of one row of a burst's pixels in a tiled surface, as in a Radeon's micro tiles.
const MICRO_TILE_ROW_BYTES: u32 = 16;
/// A block of a tiled surface lies in pieces of four such rows, each of which is within one channel.
const PIECE_ROWS: u32 = 4;
const PIECE_BYTES: u32 = PIECE_ROWS * MICRO_TILE_ROW_BYTES;

/// The pixels across and down a piece. At one byte a pixel it is a whole block.
fn piece_size(pixel_bytes: u32) -> [u32; 2] {
    let width = (MICRO_TILE_ROW_BYTES / pixel_bytes).min(BLOCK_SIDE);
    [width, PIECE_BYTES / (width * pixel_bytes)]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    /// Each page holds a tile of `1 << shift` blocks across and down, and `pitch` pages make a row of tiles.
    Tiled { shift: [u32; 2], pitch: u32, page_bytes: u32 },
    /// Rows of pixels follow one another at `pitch` bytes.
    Linear { pitch: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SurfaceLayout {
    pub(crate) address: u64,
    pub(crate) bytes: u64,
    pub(crate) pixel_bytes: u32,
    /// Blocks across and down.
    pub(crate) blocks: [u32; 2],
    /// The pixels that travel together.
    pub(crate) bursts: Pattern,
    /// What one cell of that pattern takes on the bus.
    cell_bytes: u32,
    /// The pixels of a piece, which a tile codec compresses together.
    pub(crate) tiles: Pattern,
    order: Order,
    /// The lines that this chip stores.
    pub(crate) lines: Lines,
    /// The pieces of a block can lie in different channels.
    interleaved: bool,
}

impl SurfaceLayout {
    /// The layout of a surface at address 0.
    pub(crate) fn new(surface: &Surface, tiled: bool, lines: Lines, memory: &fillrate_chip::Memory) -> Self {
        let Surface { width, height, pixel_bytes, .. } = *surface;
        let blocks = [width, height].map(|side| side.div_ceil(BLOCK_SIDE));
        let stored = [blocks[0], lines.stored_rows(blocks[1])];
        let burst_pixels = (memory.burst_bytes() / pixel_bytes).clamp(1, PixelMask::BITS);
        let (bursts, order, bytes) = if tiled {
            let page_bytes = memory.page_bytes;
            let block_bits = (page_bytes / (PixelMask::BITS * pixel_bytes)).ilog2();
            // Wider than high, since triangles are walked row by row.
            let shift = [block_bits / 2 + 1, (block_bits - 1) / 2];
            let [pitch, rows] = [0, 1].map(|axis| stored[axis].div_ceil(1 << shift[axis]));
            let row_bytes = MICRO_TILE_ROW_BYTES.min(BLOCK_SIDE * pixel_bytes);
            let burst_rows = (burst_pixels * pixel_bytes / row_bytes).clamp(1, BLOCK_SIDE);
            let bytes = u64::from(pitch * rows) * u64::from(page_bytes);
            (Pattern::new(burst_pixels / burst_rows, burst_rows), Order::Tiled { shift, pitch, page_bytes }, bytes)
        } else {
            let pitch = (blocks[0] * BLOCK_SIDE * pixel_bytes).next_multiple_of(memory.burst_bytes());
            let bytes = u64::from(pitch) * u64::from(stored[1] * BLOCK_SIDE);
            (Pattern::new(burst_pixels.min(BLOCK_SIDE), 1), Order::Linear { pitch }, bytes)
        };
        let cell_bytes = memory.burst_bytes().max(pixel_bytes);
        let [piece_width, piece_rows] = piece_size(pixel_bytes);
        let tiles = Pattern::new(piece_width, piece_rows);
        Self {
            address: 0,
            bytes,
            pixel_bytes,
            blocks,
            bursts,
            cell_bytes,
            tiles,
            order,
            lines,
            interleaved: memory.channels > 1,
        }
    }

    /// The same layout at another address.
    pub(crate) fn at(self, address: u64) -> Self {
        Self { address, ..self }
    }

    pub(crate) fn block_bytes(&self) -> u32 {
        PixelMask::BITS * self.pixel_bytes
    }

    /// An address in the page where a block starts.
    #[inline(always)]
    fn locate(&self, [x, y]: [u16; 2]) -> u64 {
        let [x, y] = [x.into(), self.lines.stored_row(y.into())];
        self.address
            + match self.order {
                Order::Tiled { shift, pitch, page_bytes } => {
                    let (column, row) = (x >> shift[0], y >> shift[1]);
                    // With an even pitch, odd rows swap their tiles in pairs, so that no tile shares its bank with
                    // the one above it.
                    u64::from(row * pitch + (column ^ (row & !pitch & 1))) * u64::from(page_bytes)
                }
                Order::Linear { pitch } => {
                    (u64::from(y) * u64::from(pitch) + u64::from(x * self.pixel_bytes)) * u64::from(BLOCK_SIDE)
                }
            }
    }

    /// Asks for some cells of [`bursts`](Self::bursts) in a block. Returns the bytes that this takes.
    #[inline(always)]
    pub(crate) fn request(&self, controller: &mut Controller, port: Port, block: [u16; 2], cells: PixelMask) -> u64 {
        let address = self.locate(block);
        match self.order {
            Order::Tiled { .. } if self.interleaved => {
                self.request_pieces(controller, port, block, |piece| (cells & piece).count_ones() * self.cell_bytes)
            }
            Order::Tiled { .. } => controller.request(port, address, cells.count_ones() * self.cell_bytes),
            Order::Linear { pitch } => self.request_rows(controller, port, address, pitch, cells),
        }
    }

    /// Asks for some tiles of a block, or all of it, compressed to one part in `ratio`. Returns the bytes that this takes.
    #[inline(always)]
    pub(crate) fn request_packed(
        &self,
        controller: &mut Controller,
        port: Port,
        block: [u16; 2],
        pixels: PixelMask,
        ratio: u32,
    ) -> u64 {
        let bytes = |part: PixelMask| (pixels & part).count_ones() * self.pixel_bytes / ratio;
        if self.interleaved {
            self.request_pieces(controller, port, block, bytes)
        } else {
            controller.request(port, self.locate(block), bytes(pixels))
        }
    }

    /// Asks for each piece of a block at its own address. `bytes` is given the pixels of the piece.
    fn request_pieces(
        &self,
        controller: &mut Controller,
        port: Port,
        block: [u16; 2],
        bytes: impl Fn(PixelMask) -> u32,
    ) -> u64 {
        let mut start = self.locate(block);
        if let Order::Tiled { shift, .. } = self.order {
            let [x, y] =
                [u32::from(block[0]) % (1 << shift[0]), self.lines.stored_row(block[1].into()) % (1 << shift[1])];
            start += u64::from((y << shift[0] | x) * self.block_bytes());
        }
        let [width, rows] = piece_size(self.pixel_bytes);
        let (across, first) = (BLOCK_SIDE / width, self.tiles.fill(1));
        let piece = |index: u32| {
            let pixels = first << (index / across * rows * BLOCK_SIDE + index % across * width);
            controller.request(port, start + u64::from(index * PIECE_BYTES), bytes(pixels))
        };
        (0..self.block_bytes() / PIECE_BYTES).map(piece).sum()
    }

    fn request_rows(&self, controller: &mut Controller, port: Port, start: u64, pitch: u32, cells: PixelMask) -> u64 {
        let rows = (start..).step_by(pitch as usize).zip(cells.to_le_bytes()).filter(|&(_, row)| row != 0);
        rows.map(|(address, row)| controller.request(port, address, row.count_ones() * self.cell_bytes)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::Client;
    use crate::dram::Direction;
    use fillrate_activity::SurfaceId;
    use fillrate_chip::Chip;
    use std::collections::BTreeMap;

    fn layout(width: u32, height: u32, pixel_bytes: u32, tiled: bool) -> (SurfaceLayout, Controller) {
        let chip = Chip::preset("radeon-ddr").unwrap();
        let lines = Lines::of_each(&chip.sli).next().unwrap();
        let surface = Surface {
            id: SurfaceId(0),
            width,
            height,
            samples: [1; 2],
            pixel_bytes,
            depth: false,
            window: false,
            buffers: 1,
        };
        (SurfaceLayout::new(&surface, tiled, lines, &chip.memory), Controller::new(&chip))
    }

    #[test]
    fn tiles_stay_inside_the_surface_and_never_overfill_a_page() {
        for (width, height, pixel_bytes) in [(640, 480, 4), (1024, 768, 2), (1600, 1200, 4), (37, 129, 2)] {
            let (layout, _) = layout(width, height, pixel_bytes, true);
            let mut pages = BTreeMap::<u64, u32>::new();
            for (x, y) in (0..layout.blocks[1]).flat_map(|y| (0..layout.blocks[0]).map(move |x| (x, y))) {
                *pages.entry(layout.locate([x as u16, y as u16])).or_default() += layout.block_bytes();
            }
            assert!(pages.iter().all(|(&address, &bytes)| address < layout.bytes && bytes <= 4096));
        }
    }

    #[test]
    fn a_block_is_one_page_when_tiled_and_eight_when_rows_are_a_page_long() {
        for (tiled, pages) in [(true, 1), (false, 8)] {
            let (layout, mut controller) = layout(1024, 64, 4, tiled);
            let port = Port(Client::ColorRead, Direction::Read);
            assert_eq!(layout.request(&mut controller, port, [3, 5], layout.bursts.touched(!0)), 256);
            controller.drain();
            assert_eq!(controller.stats.dram.page_misses, pages);
        }
    }
}
