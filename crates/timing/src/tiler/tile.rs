//! The second phase of a tiler: one tile is resolved, shaded and written out.

use super::bins::{Bins, Entry, Kind, POINTER_BYTES, TileSize};
use super::visibility::Visibility;
use crate::counting::count_shading;
use crate::heat::Heat;
use crate::pipes::BlockCounts;
use fillrate_activity::units::{Bytes, CoreClocks};
use fillrate_activity::{BLOCK_SIDE, Block, PixelMask};
use fillrate_counters::Stats;
use fillrate_memory::Memory;

/// The part of a transformed vertex that the depth test needs: x, y and depth.
const POSITION_BYTES: Bytes = Bytes(12);

/// The units that work on a tile.
#[derive(Debug)]
pub(super) struct TileUnit {
    pub size: TileSize,
    /// What the depth test takes for one triangle in one row of pixels.
    per_row: CoreClocks,
    /// The blocks of the latest tile.
    pub blocks: Vec<Visibility>,
    /// How far the tiles' lists have been read.
    list_offset: Bytes,
}

impl TileUnit {
    pub fn new(tiler: &fillrate_chip::Tiler) -> Self {
        let per_row = CoreClocks(f64::from(tiler.width) / f64::from(tiler.depth_rate));
        Self { size: TileSize::new(tiler), per_row, blocks: Vec::new(), list_offset: Bytes(0) }
    }

    pub fn begin_scene(&mut self) {
        self.list_offset = Bytes(0);
    }

    /// Leaves in each entry only what is shaded of it.
    pub fn remove_hidden(
        &mut self,
        entries: &mut [Entry],
        bins: &Bins,
        stats: &mut Stats,
        mut heat: Option<&mut Heat>,
    ) {
        self.blocks.clear();
        self.blocks.resize((self.size.columns * self.size.rows).into(), Visibility::default());
        for entry in entries.iter_mut().rev() {
            let (command, block) = (bins.command_of(entry), &mut entry.block);
            let shaded = self.blocks[self.size.place_of(block)].step_back(block, command);
            let samples = u32::from(block.samples) * shaded.count_ones() / block.shaded.count_ones().max(1);
            let overdrawn = if command.access.color.is_some() { block.written & !shaded } else { 0 };
            *block = Block { shaded, written: block.written & shaded, samples: samples as u16, ..*block };
            if command.kind != Kind::Clear {
                stats.tiler.overdrawn += u64::from(overdrawn.count_ones());
                heat.iter_mut().for_each(|heat| heat.draw(block, false));
            }
        }
    }

    /// Reads the tile's triangles and texels, and gives its time. The depth test of one tile goes on beside the shading
    /// of another, so the slower of the two counts.
    pub fn shade(&mut self, entries: &[Entry], bins: &Bins, memory: &mut Memory, stats: &mut Stats) -> CoreClocks {
        let (mut rows, mut shading, mut list_bytes) = (0, CoreClocks(0.0), Bytes(0));
        for triangle in entries.chunk_by(|a, b| a.block.primitive == b.block.primitive) {
            let (offset, command) = (bins.primitive_of(&triangle[0]).offset, bins.command_of(&triangle[0]));
            let mut counts = BlockCounts::default();
            triangle.iter().for_each(|entry| command.pipes.count(&entry.block, &mut counts));
            rows += triangle.iter().fold(0, |rows, entry| rows | self.rows_of(&entry.block)).count_ones();
            shading += command.pipes.time(&BlockCounts { covered: counts.shaded, region_pixels: 0, ..counts });
            list_bytes += POINTER_BYTES;
            if command.kind == Kind::Clear {
                continue;
            }
            count_shading(&counts, stats);
            stats.pipes.edge_waste += command.pipes.waste(&counts);
            memory.read_bins(offset, if counts.shaded == 0 { POSITION_BYTES } else { command.vertex_bytes } * 3);
            if counts.shaded > 0 {
                memory.select_textures(&command.textures);
            }
            for entry in triangle.iter().filter(|entry| entry.block.shaded != 0) {
                bins.footprints_of(entry).iter().for_each(|footprint| memory.texels(&entry.block, footprint));
            }
        }
        memory.read_bins(self.list_offset, list_bytes);
        self.list_offset += list_bytes;
        CoreClocks(shading.0.max(self.per_row.0 * f64::from(rows)))
    }

    /// A bit for each row of the tile in which a block has pixels.
    fn rows_of(&self, block: &Block) -> PixelMask {
        let rows = block.covered.to_be_bytes().into_iter().fold(0, |rows, row| rows << 1 | u64::from(row != 0));
        rows << (u32::from(block.y % self.size.rows) * BLOCK_SIDE)
    }
}
