//! One pass of a draw through the pipes and the memory system, packet by packet.

use super::accounts::Accounts;
use super::geometry::Load;
use super::pipes::{Configuration, Tally};
use super::timeline::Packet;
use super::{Stats, heat::Heat};
use fillrate_activity::{Access, Band, Block, Footprint, HierZ, Runs};
use fillrate_memory::Memory;
use std::ops::Range;

/// A packet ends after this many blocks, or this many triangles.
pub(super) const PACKET_SIZE: u64 = 16;

#[derive(Debug)]
pub(super) struct Pass {
    access: Access,
    hier_z: HierZ,
    /// The draw's textures that this pass applies. A pass that does not start at 0 is an extra one, which blends onto
    /// the pixels of the first.
    units: Range<usize>,
    pipes: Configuration,
    load: Load,
    /// The draw's primitives that may cover a pixel. The load is spread evenly over them.
    primitives: u64,
    /// Those that it has been given so far.
    taken: u64,
    /// Those whose part of the load has been sent.
    sent: u64,
    /// The blocks of the packet that is being filled.
    tally: Tally,
}

impl Pass {
    pub(super) fn new(
        access: Access,
        hier_z: HierZ,
        units: Range<usize>,
        pipes: Configuration,
        load: Load,
        primitives: u64,
    ) -> Self {
        Self { access, hier_z, units, pipes, load, primitives, taken: 0, sent: 0, tally: Tally::default() }
    }

    pub(super) fn is_done(&self) -> bool {
        self.taken == self.primitives
    }

    /// Takes the next of the draw's primitives, by their numbers in the batch.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        numbers: &Range<u32>,
        runs: &mut Runs<'_>,
        memory: &mut Memory,
        accounts: &mut Accounts,
        mut heat: Option<&mut Heat>,
    ) {
        accounts.begin(&self.load);
        let (mut tally, earlier) = (self.tally, self.taken);
        let place = |number: u32| earlier + u64::from(number - numbers.start);
        while let Some(run) = runs.next_in(numbers) {
            let primitive = place(run.primitive);
            if primitive >= self.sent + PACKET_SIZE {
                self.send(&mut tally, primitive, memory, accounts);
            }
            if let Some(heat) = &mut heat {
                run.blocks.iter().for_each(|block| heat.draw(block, self.access.depth.is_some()));
            }
            let mut footprints = run.footprints;
            for block in run.blocks {
                let own = footprints.split_off(..usize::from(block.footprints)).unwrap_or_default();
                self.pipes.count(block, &mut tally);
                if !block.culled {
                    self.access_memory(block, own, memory);
                }
                if tally.blocks == PACKET_SIZE {
                    self.send(&mut tally, primitive + 1, memory, accounts);
                }
            }
        }
        (self.tally, self.taken) = (tally, place(numbers.end));
        if self.is_done() {
            // A draw whose triangles were all culled still has its load, as if it had one primitive.
            self.send(&mut tally, self.primitives.max(1), memory, accounts);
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

    /// Sends the tallied blocks, with the load of the primitives before `until`.
    fn send(&mut self, tally: &mut Tally, until: u64, memory: &mut Memory, accounts: &mut Accounts) {
        let all = self.primitives.max(1);
        if self.load.resident_bytes > 0 {
            let [before, after] = [self.sent, until].map(|done| self.load.resident_bytes * done / all);
            memory.read_geometry(after - before);
        }
        let share = (until - self.sent) as f64 / all as f64;
        accounts.send(Packet { share, pixel_cycles: self.pipes.cycles(tally), ..Packet::default() }, memory);

        accounts.stats.pipes.edge_waste += self.pipes.slots(tally) - tally.shaded;
        if !self.is_extra() {
            count_fragments(tally, self.hier_z, &mut accounts.stats);
        }
        (*tally, self.sent) = (Tally::default(), until);
    }
}

/// The record of a draw that comes in parts, joined together for its extra passes.
#[derive(Debug, Default)]
pub(super) struct HeldBlocks {
    band: Band,
    primitives: u32,
}

impl HeldBlocks {
    /// A quarter of a billion fragments, in about 300 MB.
    const MOST_BLOCKS: usize = 1 << 22;

    pub(super) fn append(&mut self, primitives: &Range<u32>, runs: &mut Runs<'_>) {
        while let Some(run) = runs.next_in(primitives) {
            let primitive = self.primitives + (run.primitive - primitives.start);
            self.band.blocks.extend(run.blocks.iter().map(|&block| Block { primitive, ..block }));
            self.band.footprints.extend_from_slice(run.footprints);
        }
        self.primitives += primitives.len() as u32;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.primitives == 0
    }

    pub(super) fn is_full(&self) -> bool {
        self.band.blocks.len().max(self.band.footprints.len() / 4) > Self::MOST_BLOCKS
    }

    pub(super) fn primitives(&self) -> Range<u32> {
        0..self.primitives
    }

    pub(super) fn runs(&self) -> Runs<'_> {
        Runs::new(std::slice::from_ref(&self.band))
    }
}

fn count_fragments(tally: &Tally, hier_z: HierZ, stats: &mut Stats) {
    let fragments = &mut stats.fragments;
    fragments.rasterized += tally.covered;
    fragments.hier_z_culled += tally.culled;
    fragments.early_z_culled += tally.covered - tally.culled - tally.shaded;
    fragments.shaded += tally.shaded;
    fragments.hidden += tally.hidden;
    fragments.written += tally.written;
    stats.pipes.samples += tally.samples;
    if hier_z == HierZ::Active {
        stats.hier_z.blocks_tested += tally.blocks;
        stats.hier_z.blocks_rejected += tally.culled_blocks;
        stats.hier_z.blocks_rejected_by_region += tally.region_blocks;
        stats.hier_z.hidden_passed += tally.hidden;
    }
}
