//! One pass of a draw through the pipes and the memory system, packet by packet.

use crate::counting::{count_coverage, count_shading};
use crate::geometry::GeometryWork;
use crate::heat::Heat;
use crate::pipes::{BlockCounts, PipeSetup};
use crate::timeline::Packet;
use crate::timelines::Timelines;
use fillrate_activity::units::Bytes;
use fillrate_activity::{Access, Band, Block, BlockReader, Footprint, HierZ};
use fillrate_memory::Memory;
use std::ops::Range;

/// A packet ends after this many blocks, or this many triangles.
pub(crate) const PACKET_SIZE: u64 = 16;

#[derive(Debug)]
pub(crate) struct Pass {
    access: Access,
    hier_z: HierZ,
    /// The draw's textures that this pass applies. A pass that does not start at 0 is an extra one, which blends onto
    /// the pixels of the first.
    units: Range<usize>,
    pipes: PipeSetup,
    geometry: GeometryWork,
    /// The draw's primitives that may cover a pixel. The geometry is spread evenly over them.
    primitives: u64,
    /// Those that it has been given so far.
    taken: u64,
    /// Those whose part of the geometry has been sent.
    sent: u64,
    /// The blocks of the packet that is being filled.
    counts: BlockCounts,
}

impl Pass {
    pub fn new(
        access: Access,
        hier_z: HierZ,
        units: Range<usize>,
        pipes: PipeSetup,
        geometry: GeometryWork,
        primitives: u64,
    ) -> Self {
        let counts = BlockCounts { state_changed: geometry.driver.changes_pixel_state, ..BlockCounts::default() };
        Self { access, hier_z, units, pipes, geometry, primitives, taken: 0, sent: 0, counts }
    }

    pub fn is_done(&self) -> bool {
        self.taken == self.primitives
    }

    /// Takes the next of the draw's primitives, by their numbers in the batch.
    #[inline(always)]
    pub fn run(
        &mut self,
        numbers: &Range<u32>,
        reader: &mut BlockReader<'_>,
        memory: &mut Memory,
        timelines: &mut Timelines,
        mut heat: Option<&mut Heat>,
    ) {
        timelines.each(|timeline| timeline.begin(std::slice::from_ref(&self.geometry)));
        let (mut counts, earlier) = (self.counts, self.taken);
        let place = |number: u32| earlier + u64::from(number - numbers.start);
        while let Some(next) = reader.next_in(numbers) {
            let primitive = place(next.primitive);
            if primitive >= self.sent + PACKET_SIZE {
                self.send(&mut counts, primitive, memory, timelines);
            }
            if let Some(heat) = &mut heat {
                next.blocks.iter().for_each(|block| heat.draw(block, self.access.depth.is_some()));
            }
            let mut footprints = next.footprints;
            for block in next.blocks {
                let own = footprints.split_off(..usize::from(block.footprints)).unwrap_or_default();
                self.pipes.count(block, &mut counts);
                if !block.culled {
                    self.access_memory(block, own, memory);
                }
                if counts.blocks == PACKET_SIZE {
                    self.send(&mut counts, primitive + 1, memory, timelines);
                }
            }
        }
        (self.counts, self.taken) = (counts, place(numbers.end));
        if self.is_done() {
            // A draw whose triangles were all culled still has its geometry, as if it had one primitive.
            self.send(&mut counts, self.primitives.max(1), memory, timelines);
        }
    }

    fn is_extra(&self) -> bool {
        self.units.start > 0
    }

    #[inline(always)]
    fn access_memory(&self, block: &Block, footprints: &[Footprint], memory: &mut Memory) {
        for footprint in footprints.iter().filter(|footprint| self.units.contains(&footprint.unit.into())) {
            memory.texels(block, footprint);
        }
        if self.access.depth.is_some() {
            let read = if self.access.reads_depth { block.covered } else { 0 };
            if self.is_extra() {
                memory.depth(&Block { depth_written: 0, before: block.after, ..*block }, read);
            } else if read | block.depth_written != 0 {
                memory.depth(block, read);
            }
        }
        if self.access.color.is_some() && block.written != 0 {
            memory.color(block, if self.access.reads_color || self.is_extra() { block.written } else { 0 });
        }
    }

    /// Sends the counted blocks, with the geometry of the primitives before `until`.
    fn send(&mut self, counts: &mut BlockCounts, until: u64, memory: &mut Memory, timelines: &mut Timelines) {
        let all = self.primitives.max(1);
        if self.geometry.resident_bytes > Bytes(0) {
            let [before, after] = [self.sent, until].map(|done| Bytes(self.geometry.resident_bytes.0 * done / all));
            memory.read_geometry(after - before);
        }
        let share = (until - self.sent) as f64 / all as f64;
        timelines.send(Packet { share, pixel: self.pipes.time(counts), ..Packet::default() }, memory);

        timelines.stats.pipes.edge_waste += self.pipes.waste(counts);
        if !self.is_extra() {
            count_coverage(counts, self.hier_z, &mut timelines.stats);
            count_shading(counts, &mut timelines.stats);
        }
        (*counts, self.sent) = (BlockCounts::default(), until);
    }
}

/// The record of a draw that comes in parts, joined together for its extra passes.
#[derive(Debug, Default)]
pub(crate) struct HeldBlocks {
    band: Band,
    primitives: u32,
}

impl HeldBlocks {
    /// A quarter of a billion fragments, in about 300 MB.
    const MOST_BLOCKS: usize = 1 << 22;

    pub fn append(&mut self, primitives: &Range<u32>, reader: &mut BlockReader<'_>) {
        while let Some(next) = reader.next_in(primitives) {
            let primitive = self.primitives + (next.primitive - primitives.start);
            self.band.blocks.extend(next.blocks.iter().map(|&block| Block { primitive, ..block }));
            self.band.footprints.extend_from_slice(next.footprints);
        }
        self.primitives += primitives.len() as u32;
    }

    pub fn is_empty(&self) -> bool {
        self.primitives == 0
    }

    pub fn is_full(&self) -> bool {
        self.band.blocks.len().max(self.band.footprints.len() / 4) > Self::MOST_BLOCKS
    }

    pub fn primitives(&self) -> Range<u32> {
        0..self.primitives
    }

    pub fn blocks(&self) -> BlockReader<'_> {
        BlockReader::new(std::slice::from_ref(&self.band))
    }
}
