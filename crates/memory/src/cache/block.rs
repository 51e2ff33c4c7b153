//! The colour and depth caches.
//!
//! A line is one block of the bound surface. It is filled and written back burst by burst, so only bursts that hold a
//! needed pixel cross the bus. Writes have byte masks and need no read. A compressed depth block, or a
//! compressed tile of one, moves as a whole.

use crate::client::Client;
use crate::controller::Controller;
use crate::dram::{Direction, Port};
use crate::layout::SurfaceLayout;
use fillrate_activity::{Block, PixelMask, Storage};
use fillrate_chip::Codec;

const WHOLE: PixelMask = !0;

/// The clients that a cache's traffic counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ports {
    pub(crate) read: Client,
    pub(crate) write: Client,
}

#[derive(Clone, Copy, Debug, Default)]
struct Line {
    block: [u16; 2],
    /// Pixels whose value is here.
    valid: PixelMask,
    /// Pixels that came from memory, not counting compressed ones.
    fetched: PixelMask,
    /// Pixels whose value was asked for.
    wanted: PixelMask,
    dirty: PixelMask,
    /// How the block lies in memory.
    stored: Storage,
    /// How it will lie there once it is written back.
    pending: Storage,
    two_planes: bool,
}

#[derive(Debug)]
pub(crate) struct BlockCache {
    layout: SurfaceLayout,
    ports: Ports,
    /// The compressor that written blocks pass through.
    codec: Option<Codec>,
    bytes: u32,
    capacity: usize,
    /// A ring, once it is full.
    lines: Vec<Line>,
    oldest: usize,
    /// For each block of the surface, the line that it last had. That may hold another block by now.
    line_of: Vec<u32>,
}

impl BlockCache {
    /// A cache that must be bound before its first use.
    pub(crate) fn new(bytes: u32, codec: Option<Codec>, layout: SurfaceLayout, ports: Ports) -> Self {
        Self { layout, ports, codec, bytes, capacity: 1, lines: Vec::new(), oldest: 0, line_of: Vec::new() }
    }

    /// Switches to a surface. Lines of another surface, or of other clients, are written back first.
    pub(crate) fn bind(&mut self, layout: &SurfaceLayout, ports: Ports, controller: &mut Controller) {
        if (layout, ports) != (&self.layout, self.ports) {
            self.flush(controller);
            (self.layout, self.ports) = (*layout, ports);
            self.capacity = (self.bytes / layout.block_bytes()).max(1) as usize;
            self.line_of.resize(self.line_of.len().max((layout.blocks[0] * layout.blocks[1]) as usize), 0);
        }
    }

    pub(crate) fn pixel_bytes(&self) -> u32 {
        self.layout.pixel_bytes
    }

    /// Reads and writes some pixels of a block that is stored pixel by pixel.
    #[inline(always)]
    pub(crate) fn access(&mut self, block: &Block, read: PixelMask, write: PixelMask, controller: &mut Controller) {
        let (line, _) = self.find([block.x, block.y], controller);
        self.use_line(line, read, write, controller);
    }

    /// The same for a depth block, which may be cleared or compressed.
    #[inline(always)]
    pub(crate) fn access_depth(&mut self, block: &Block, read: PixelMask, controller: &mut Controller) {
        let write = block.depth_written;
        // The compressor needs every pixel of what it compresses.
        let read = if self.codec.is_some() && write != 0 {
            read | units(&self.layout, self.codec, write) & !write
        } else {
            read
        };
        let (index, new) = self.find([block.x, block.y], controller);
        let (layout, codec, line) = (&self.layout, self.codec, &mut self.lines[index]);
        if new {
            line.stored = block.before;
            if block.before == Storage::Cleared {
                line.valid = WHOLE;
                controller.stats.fast_clear.reads_saved += u64::from(read != 0);
            }
        }
        let packed = line.stored.compressed() & read & !line.valid;
        if packed != 0 {
            let units = units(layout, codec, packed);
            move_compressed(layout, Port(self.ports.read, Direction::Read), line.block, line.stored, units, controller);
            line.valid |= units;
        }
        if write != 0 {
            (line.pending, line.two_planes) = (block.after, block.two_planes);
        }
        self.use_line(index, read, write, controller);
    }

    /// Moves some pixels of a block between memory and a tile on the chip, past the cache.
    pub(crate) fn bypass(&self, block: [u16; 2], direction: Direction, pixels: PixelMask, controller: &mut Controller) {
        if pixels != 0 {
            let client = if direction == Direction::Read { self.ports.read } else { self.ports.write };
            let bytes =
                self.layout.request(controller, Port(client, direction), block, self.layout.bursts.touched(pixels));
            controller.attribute(block, bytes);
            controller.stats.dram.useful_bytes += u64::from(pixels.count_ones() * self.layout.pixel_bytes);
        }
    }

    /// Writes everything back, and empties the cache.
    pub(crate) fn flush(&mut self, controller: &mut Controller) {
        let (newer, older) = self.lines.split_at(self.oldest);
        older.iter().chain(newer).for_each(|line| self.write_back(line, controller));
        self.lines.clear();
        self.oldest = 0;
    }

    /// The line of a block, and whether it is new.
    #[inline(always)]
    fn find(&mut self, block: [u16; 2], controller: &mut Controller) -> (usize, bool) {
        let number = usize::from(block[1]) * self.layout.blocks[0] as usize + usize::from(block[0]);
        let last = self.line_of[number] as usize;
        let hit = self.lines.get(last).is_some_and(|line| line.block == block);
        let caches = &mut controller.stats.caches;
        match (self.ports.read, hit) {
            (Client::ColorRead, true) => caches.color_hits += 1,
            (Client::ColorRead, false) => caches.color_misses += 1,
            (Client::DepthRead, true) => caches.depth_hits += 1,
            (Client::DepthRead, false) => caches.depth_misses += 1,
            _ => {}
        }
        if hit {
            return (last, false);
        }
        let (empty, mut index) = (Line { block, ..Line::default() }, self.lines.len());
        if index < self.capacity {
            self.lines.push(empty);
        } else {
            index = self.oldest;
            self.oldest = if index + 1 == self.capacity { 0 } else { index + 1 };
            self.write_back(&self.lines[index], controller);
            self.lines[index] = empty;
        }
        self.line_of[number] = index as u32;
        (index, true)
    }

    #[inline(always)]
    fn use_line(&mut self, index: usize, read: PixelMask, write: PixelMask, controller: &mut Controller) {
        let line = &mut self.lines[index];
        let missing = read & !line.valid;
        if missing != 0 {
            let cells = self.layout.bursts.touched(missing);
            let bytes = self.layout.request(controller, Port(self.ports.read, Direction::Read), line.block, cells);
            controller.attribute(line.block, bytes);
            line.fetched |= self.layout.bursts.fill(cells);
        }
        line.wanted |= read;
        line.dirty |= write;
        line.valid |= line.fetched | write;
    }

    #[inline(always)]
    fn write_back(&self, line: &Line, controller: &mut Controller) {
        let port = Port(self.ports.write, Direction::Write);
        let mut useful = (line.wanted & line.fetched).count_ones();
        if line.dirty != 0 && line.pending != Storage::Cleared {
            // What was not stored pixel by pixel must be written whole.
            let changed =
                if line.stored == Storage::Cleared { WHOLE } else { units(&self.layout, self.codec, line.dirty) };
            let packed = changed & line.pending.compressed();
            let unpacked = if line.stored == Storage::Cleared { WHOLE } else { line.stored.compressed() };
            let plain = changed & !packed & (line.dirty | unpacked);
            if packed != 0 {
                move_compressed(&self.layout, port, line.block, line.pending, packed, controller);
            }
            if plain != 0 {
                let bytes = self.layout.request(controller, port, line.block, self.layout.bursts.touched(plain));
                controller.attribute(line.block, bytes);
                useful += plain.count_ones();
            }
            let modes = &mut controller.stats.compression;
            *match (line.pending, line.two_planes) {
                (Storage::Quarter, false) => &mut modes.quarter_one_plane,
                (Storage::Quarter, true) => &mut modes.quarter_two_planes,
                (Storage::Half | Storage::Mixed(_), false) => &mut modes.half_one_plane,
                (Storage::Half, true) => &mut modes.half_two_planes,
                _ => &mut modes.full,
            } += u64::from(self.codec.is_some());
        }
        controller.stats.dram.useful_bytes += u64::from(useful * self.layout.pixel_bytes);
    }
}

/// All pixels that are compressed together with any of these: those of their tiles, or the whole block.
#[inline(always)]
fn units(layout: &SurfaceLayout, codec: Option<Codec>, pixels: PixelMask) -> PixelMask {
    if codec == Some(Codec::Tiles) { layout.tiles.fill(layout.tiles.touched(pixels)) } else { WHOLE }
}

/// Moves whole units of a block that has this storage.
#[inline(always)]
fn move_compressed(
    layout: &SurfaceLayout,
    port: Port,
    block: [u16; 2],
    storage: Storage,
    units: PixelMask,
    controller: &mut Controller,
) {
    let ratio = if storage == Storage::Half { 2 } else { 4 };
    let bytes = layout.request_packed(controller, port, block, units, ratio);
    controller.attribute(block, bytes);
    controller.stats.dram.useful_bytes += u64::from(units.count_ones() * layout.pixel_bytes / ratio);
}
