//! A tile-based deferred renderer, such as a Kyro.
//!
//! It first sorts all that is drawn to a target into tiles ([`bins`]). When the picture is needed, it renders that scene
//! tile by tile ([`tile`]), with colour, depth and stencil on the chip, and shades only what is seen ([`visibility`]).
//! The chip sorts the next scene while it renders this one, so the first phase's time is spread over the second's.

mod bins;
mod tile;
mod visibility;

use crate::counting::count_coverage;
use crate::geometry::GeometryWork;
use crate::pipes::BlockCounts;
use crate::timeline::Packet;
use crate::units::Units;
use bins::{Bins, Command, Kind};
use fillrate_activity::units::{Bytes, MemoryClocks};
use fillrate_activity::{
    Access, BlockReader, Buffer, Clear, Draw, HierZ, PixelMask, Place, Query, QueryId, SurfaceId, TextureId, Work,
};
use fillrate_chip::Chip;
use fillrate_memory::{Purpose, TileTraffic};
use fillrate_stream::WarningKind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{replace, take};
use std::ops::Range;
use tile::TileUnit;

const TOO_LARGE_TO_HOLD: &str = "a scene covers more blocks than can be held, so its tiles were rendered part by part";

/// What a scene leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    /// Its colour, and its depth if a later scene turns out to need that.
    MidFrame,
    /// Only its colour.
    Present,
    /// Only the mean of each pixel's samples.
    Resolve,
}

#[derive(Debug)]
pub(crate) struct Tiler {
    bins: Bins,
    buffer_bytes: Bytes,
    /// How much of the scene has been written to the buffer.
    written: Bytes,
    /// What the first phase has asked of memory and of AGP, besides the vertices.
    binning: (MemoryClocks, Bytes),
    /// The surfaces and the textures of the scene.
    target: Access,
    textures: FxHashSet<TextureId>,
    /// The queries whose results are not known until the scene is rendered.
    queries: FxHashSet<QueryId>,
    /// What hierarchical Z does for the latest command, and how many of its primitives are still to come.
    hier_z: HierZ,
    to_come: u64,
    /// The pixels whose depth this frame's earlier scenes wrote, by surface and block.
    earlier_depth: FxHashMap<(SurfaceId, [u16; 2]), PixelMask>,
    /// The colour surfaces that they drew to.
    earlier_color: FxHashSet<SurfaceId>,
    unit: TileUnit,
}

impl Tiler {
    pub fn new(chip: &Chip) -> Self {
        Self {
            bins: Bins::default(),
            buffer_bytes: Bytes(chip.bin_bytes()),
            written: Bytes(0),
            binning: Default::default(),
            target: Access::default(),
            textures: FxHashSet::default(),
            queries: FxHashSet::default(),
            hier_z: HierZ::Absent,
            to_come: 0,
            earlier_depth: FxHashMap::default(),
            earlier_color: FxHashSet::default(),
            unit: TileUnit::new(&chip.tiler),
        }
    }

    /// Renders the scene if this work draws elsewhere, needs its pixels or a result, or takes away what it is drawn with.
    pub fn prepare_for(&mut self, work: &Work, units: &mut Units) {
        let Access { color, depth, .. } = self.target;
        let differ = |ours: Option<Buffer>, theirs: Option<Buffer>| ours.zip(theirs).is_some_and(|(a, b)| a != b);
        let elsewhere = |access: Access| differ(color, access.color) || differ(depth, access.depth);
        let is_target = |id| [color, depth].into_iter().flatten().any(|buffer| buffer.surface == id);
        let in_target = |place| matches!(place, Place::Surface(buffer, _) if is_target(buffer.surface));
        let ends_scene = match work {
            Work::Clear(clear) => elsewhere(clear.access),
            Work::Draw(draw) => elsewhere(draw.access),
            Work::Transfer(transfer) => in_target(transfer.from) || in_target(transfer.to),
            Work::Surface(surface) => is_target(surface.id),
            Work::DeleteSurface(id) => is_target(*id),
            Work::DeleteTexture(id) => self.textures.contains(id),
            Work::Query(Query::Await(query) | Query::Read(query)) => self.queries.contains(query),
            Work::Query(Query::End(query) | Query::Tested { query, .. }) => {
                self.queries.insert(*query);
                false
            }
            _ => false,
        };
        if ends_scene {
            self.render(Ending::MidFrame, units);
        }
    }

    pub fn clear(&mut self, clear: &Clear, access: Access, reader: &mut BlockReader<'_>, units: &mut Units) {
        self.begin(Command::clear(access, &units.pipes), HierZ::Absent, clear.primitives.len() as u64);
        self.bin(&clear.primitives, reader, units);
    }

    /// Starts a draw, given the geometry of each of its passes.
    pub fn begin_draw(
        &mut self,
        draw: &Draw,
        access: Access,
        passes: &[(Range<usize>, GeometryWork)],
        units: &mut Units,
    ) {
        for &(_, geometry) in passes {
            units.memory.read_geometry(geometry.resident_bytes);
            self.bins.geometry.push(geometry);
        }
        self.begin(Command::draw(draw, access, &units.pipes), draw.hier_z, draw.all_primitives());
    }

    fn begin(&mut self, command: Command, hier_z: HierZ, primitives: u64) {
        (self.hier_z, self.to_come) = (hier_z, primitives);
        self.bins.commands.push(command);
        self.join_scene();
    }

    fn join_scene(&mut self) {
        let Some(Command { access, textures, .. }) = self.bins.commands.last() else { return };
        (self.target.color, self.target.depth) =
            (self.target.color.or(access.color), self.target.depth.or(access.depth));
        self.textures.extend(textures);
    }

    /// Sorts the next primitives of the latest command into tiles. Returns whether those were its last.
    pub fn bin(&mut self, primitives: &Range<u32>, reader: &mut BlockReader<'_>, units: &mut Units) -> bool {
        let (mut counts, mut latest) = (BlockCounts::default(), None);
        while let Some(next) = reader.next_in(primitives) {
            if latest.replace(next.primitive) != Some(next.primitive) {
                self.make_room(units);
                self.bins.add_primitive();
            }
            units.timelines.stats.tiler.list_entries += self.bins.add_blocks(&next, self.unit.size);
            if let Some(draw) = self.bins.commands.last().filter(|command| command.kind != Kind::Clear) {
                next.blocks.iter().for_each(|block| draw.pipes.count(block, &mut counts));
            }
        }
        count_coverage(&counts, self.hier_z, &mut units.timelines.stats);
        self.to_come -= primitives.len() as u64;
        if self.to_come == 0 {
            self.write_bins(units);
            if self.bins.is_too_large() {
                self.make_room(units);
            }
        }
        self.to_come == 0
    }

    /// Renders the scene so far, if it can take no more.
    fn make_room(&mut self, units: &mut Units) {
        if self.bins.bytes >= self.buffer_bytes {
            units.timelines.stats.tiler.overflows += 1;
        } else if self.bins.is_too_large() {
            units.warnings.add(WarningKind::Approximate, TOO_LARGE_TO_HOLD);
        } else {
            return;
        }
        self.render(Ending::MidFrame, units);
        self.join_scene();
    }

    fn write_bins(&mut self, units: &mut Units) {
        let offset = replace(&mut self.written, self.bins.bytes);
        units.memory.write_bins(offset, self.written - offset);
        let (clocks, agp) = units.memory.take_work();
        self.binning = (self.binning.0 + clocks, self.binning.1 + agp);
    }

    /// Renders the scene before a window's samples are averaged. Returns whether that could be done in the tiles, which
    /// it cannot if earlier scenes have left samples in memory.
    pub fn resolve(&mut self, window: SurfaceId, units: &mut Units) -> bool {
        let in_tiles =
            self.target.color.is_some_and(|color| color.surface == window) && !self.earlier_color.contains(&window);
        self.render(if in_tiles { Ending::Resolve } else { Ending::MidFrame }, units);
        in_tiles
    }

    pub fn end_frame(&mut self, units: &mut Units) {
        self.render(Ending::Present, units);
        self.earlier_depth.clear();
        self.earlier_color.clear();
    }

    fn render(&mut self, ending: Ending, units: &mut Units) {
        let target = take(&mut self.target);
        let queries = take(&mut self.queries);
        self.textures.clear();
        if self.bins.primitives.is_empty() && self.bins.geometry.is_empty() {
            return self.bins.clear();
        }
        self.write_bins(units);
        let mut packets = self.render_tiles(target, ending, units);
        units.memory.flush();
        packets.push(Packet { drains: true, ..Packet::default() }.with_work_of(&mut units.memory));
        spread(take(&mut self.binning), &mut packets);
        units.timelines.each(|timeline| {
            timeline.begin(&self.bins.geometry);
            packets.iter().for_each(|packet| timeline.run(packet));
            queries.iter().for_each(|&query| timeline.finish_query(query));
        });
        units.timelines.stats.tiler.scenes += 1;
        self.earlier_color.extend(target.color.map(|color| color.surface));
        self.bins.clear();
        self.written = Bytes(0);
    }

    /// Gives a packet for each tile that the scene touches.
    fn render_tiles(&mut self, target: Access, ending: Ending, units: &mut Units) -> Vec<Packet> {
        let (Self { bins, unit, earlier_depth, .. }, Units { memory, timelines, heat, .. }) = (self, units);
        let Access { color, depth, .. } = memory.bind_target(target, Purpose::Draw);
        let (resolved, mut packets) = (color.filter(|_| ending == Ending::Resolve), Vec::new());
        unit.begin_scene();
        bins.each_tile(unit.size, |entries| {
            unit.remove_hidden(entries, bins, &mut timelines.stats, heat.as_mut());
            let pixel = unit.shade(entries, bins, memory, &mut timelines.stats);
            for seen in &unit.blocks {
                // The driver stores depth only if a later scene will need it, so the store is charged with the load.
                let key = depth.map(|depth| (depth.surface, seen.block));
                let depth_carried = seen.depth_needed & key.and_then(|key| earlier_depth.get(&key)).unwrap_or(&0);
                if let Some(key) = key.filter(|_| ending == Ending::MidFrame && seen.depth_written != 0) {
                    *earlier_depth.entry(key).or_default() |= seen.depth_written;
                }
                let (color_loaded, color_stored) =
                    (seen.color_needed(), if resolved.is_some() { 0 } else { seen.color_written });
                memory.tile(seen.block, TileTraffic { color_loaded, color_stored, depth_carried });
            }
            if let Some(window) = resolved {
                let drawn = unit.blocks.iter().filter(|seen| seen.color_written != 0);
                memory.store_resolved(window.surface, drawn.map(|seen| seen.block));
            }
            packets.push(Packet { pixel, ..Packet::default() }.with_work_of(memory));
        });
        packets
    }
}

/// Shares out the first phase's work among the packets of the second, by their time in the pipes.
fn spread((clocks, agp): (MemoryClocks, Bytes), packets: &mut [Packet]) {
    let (all, last) = (packets.iter().map(|packet| packet.pixel.0).sum::<f64>(), packets.len() - 1);
    let (mut so_far, mut before) = (0.0, 0.0);
    for (index, packet) in packets.iter_mut().enumerate() {
        so_far += packet.pixel.0;
        let after = if index == last { 1.0 } else { (so_far / all).min(1.0) };
        let part = |whole: u64| (whole as f64 * after) as u64 - (whole as f64 * before) as u64;
        packet.share = after - before;
        packet.memory += MemoryClocks(part(clocks.0));
        packet.agp += Bytes(part(agp.0));
        before = after;
    }
}
