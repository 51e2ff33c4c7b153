//! The texture cache, which all units share.

use crate::client::Client;
use crate::controller::{Controller, POOL_SPAN};
use crate::dram::{Direction, Port};
use crate::fifo::{Fifo, Lease, Stamp};
use crate::residency::StoredTexture;
use fillrate_activity::Footprint;

const PORT: Port = Port(Client::Texture, Direction::Read);
const WINDOW_TILES: usize = 64;

#[derive(Debug)]
pub(crate) struct TextureCache {
    fifo: Fifo,
    /// When it was last emptied.
    emptied: Stamp,
    /// A stamp for each line of the levels that were read since. A frame reads few of the levels in memory.
    stamps: Vec<Stamp>,
    /// How many of those are given out. The rest are too old to matter, whatever they hold.
    leased: usize,
    line_bytes: u32,
    prefetch: usize,
    /// Missed lines that were not prefetched, since they were last asked for.
    pub(crate) late_lines: u64,
    /// The texture units that have a memory of their own, or 1.
    pools: u32,
    /// The lines that the current footprint missed.
    missed: [u32; WINDOW_TILES],
}

impl TextureCache {
    pub(crate) fn new(chip: &fillrate_chip::Chip) -> Self {
        let cache = &chip.cache;
        let mut fifo = Fifo::new(cache.texture_bytes / cache.texture_line_bytes);
        Self {
            emptied: fifo.clear(),
            fifo,
            stamps: Vec::new(),
            leased: 0,
            line_bytes: cache.texture_line_bytes,
            prefetch: cache.texture_prefetch as usize,
            late_lines: 0,
            pools: chip.texture_memories().max(1),
            missed: [0; WINDOW_TILES],
        }
    }

    /// Looks up the tiles of a block's footprint, and fetches the missing lines.
    #[inline(always)]
    pub(crate) fn read(
        &mut self,
        texture: &mut StoredTexture,
        footprint: &Footprint,
        block: [u16; 2],
        controller: &mut Controller,
    ) {
        let Some(level) = texture.layout.level_mut(footprint.face, footprint.level) else { return };
        if level.lease.since != self.emptied {
            level.lease = self.lease(level.lines());
        }
        let level = *level;
        let (x, y) = (i32::from(footprint.x), i32::from(footprint.y));
        // Most footprints miss nothing, so the misses are only listed here, and fetched afterwards.
        let (mut tiles, mut fifo, mut misses) = (footprint.tiles, self.fifo, 0);
        let stamps = &mut self.stamps[level.lease.start..];
        while tiles != 0 {
            let bit = tiles.trailing_zeros().cast_signed();
            tiles &= tiles - 1;
            let line = level.line_of(x + (bit & 7), y + (bit >> 3));
            self.missed[misses % WINDOW_TILES] = line;
            misses += usize::from(fifo.misses(&mut stamps[line as usize]));
        }
        self.fifo = fifo;
        controller.stats.caches.texture_hits += u64::from(footprint.tiles.count_ones()) - misses as u64;
        if misses == 0 {
            return;
        }

        self.late_lines += misses.saturating_sub(self.prefetch) as u64;
        controller.stats.caches.texture_misses += misses as u64;
        let wanted = misses as u64 * u64::from(self.line_bytes);
        let Some(start) = texture.address else {
            controller.read_agp_texels(wanted);
            return;
        };
        let pool = if self.pools > 1 { u32::from(footprint.unit) % self.pools } else { 0 };
        let (start, mut transferred) = (start + u64::from(pool) * POOL_SPAN, 0);
        for &line in &self.missed[..misses] {
            let offset = u64::from(level.place(line)) * u64::from(self.line_bytes);
            transferred += controller.request(PORT, start + offset, self.line_bytes);
        }
        controller.stats.dram.useful_bytes += wanted;
        controller.attribute(block, transferred);
    }

    #[cold]
    fn lease(&mut self, lines: u32) -> Lease {
        let start = self.leased;
        self.leased += lines as usize;
        self.stamps.resize(self.stamps.len().max(self.leased), Stamp::default());
        Lease { since: self.emptied, start }
    }

    pub(crate) fn clear(&mut self) {
        (self.emptied, self.leased) = (self.fifo.clear(), 0);
    }
}
