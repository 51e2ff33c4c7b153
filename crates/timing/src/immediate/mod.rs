//! An immediate-mode renderer, which draws each triangle as it comes, through its caches into video memory.

mod pass;

use crate::geometry::GeometryWork;
use crate::pipes::PipeSetup;
use crate::timeline::Packet;
use crate::units::Units;
use fearless_simd::{Level, dispatch};
use fillrate_activity::units::{Bytes, CoreClocks};
use fillrate_activity::{Access, BlockReader, Clear, Draw, Storage};
use fillrate_stream::WarningKind;
use pass::{HeldBlocks, PACKET_SIZE, Pass};
use std::ops::Range;

const TOO_LARGE_TO_HOLD: &str =
    "draws that need several passes cover more blocks than can be held, so their passes were charged part by part";

/// The textures of a pass, those of its draw, and the samples that are textured as one pixel.
type Texturing = (usize, usize, Option<[u32; 2]>);

#[derive(Debug)]
pub(crate) struct Immediate {
    /// The passes of the latest draw.
    passes: Vec<Pass>,
    /// That draw's blocks, while it comes in parts and has further passes to make over them.
    held: HeldBlocks,
    /// The latest setup of the pipes, with what it was for. Most draws repeat it.
    pipes: Option<(Texturing, PipeSetup)>,
    level: Level,
}

impl Immediate {
    pub fn new() -> Self {
        Self { passes: Vec::new(), held: HeldBlocks::default(), pipes: None, level: Level::new() }
    }

    /// Starts a draw, given the textures and the geometry of each of its passes.
    pub fn begin_draw(&mut self, draw: &Draw, access: Access, passes: &[(Range<usize>, GeometryWork)], units: &Units) {
        self.passes.clear();
        for (textures, geometry) in passes {
            let wanted = (textures.len(), draw.textures.len(), draw.multisample);
            self.pipes.take_if(|(configured, _)| *configured != wanted);
            let (_, pipes) =
                self.pipes.get_or_insert_with(|| (wanted, units.pipes.configure(wanted.0, wanted.1, wanted.2)));
            self.passes.push(Pass::new(
                access,
                draw.hier_z,
                textures.clone(),
                *pipes,
                *geometry,
                draw.all_primitives(),
            ));
        }
    }

    /// Takes the draw's next primitives, and returns whether they were its last. Each pass goes over the whole draw
    /// before the next one starts.
    pub fn draw(&mut self, primitives: &Range<u32>, reader: &mut BlockReader<'_>, units: &mut Units) -> bool {
        let mut again = (self.passes.len() > 1).then(|| reader.clone());
        self.run_pass(0, primitives, reader, units);
        let done = self.passes[0].is_done();
        let Some(again) = &mut again else { return done };
        if done && self.held.is_empty() {
            (1..self.passes.len()).for_each(|pass| self.run_pass(pass, primitives, &mut again.clone(), units));
            return true;
        }
        self.held.append(primitives, again);
        if !done && self.held.is_full() {
            units.warnings.add(WarningKind::Approximate, TOO_LARGE_TO_HOLD);
        }
        if done || self.held.is_full() {
            let held = std::mem::take(&mut self.held);
            (1..self.passes.len()).for_each(|pass| self.run_pass(pass, &held.primitives(), &mut held.blocks(), units));
        }
        done
    }

    fn run_pass(&mut self, index: usize, primitives: &Range<u32>, reader: &mut BlockReader<'_>, units: &mut Units) {
        let (pass, Units { memory, timelines, heat, .. }) = (&mut self.passes[index], units);
        let heat = heat.as_mut().filter(|_| index == 0);
        // There are no vectors here. The dispatch brings the instructions that count, find and shift bits to all
        // that is inlined below it, which saves about 5% of the cost half's time on a game.
        dispatch!(self.level, _ => pass.run(primitives, reader, memory, timelines, heat));
    }
}

pub(crate) fn clear(clear: &Clear, access: Access, reader: &mut BlockReader<'_>, units: &mut Units) {
    let [color_bytes, depth_bytes] = units.memory.pixel_bytes();
    let (mut blocks, mut time) = (0, CoreClocks(0.0));
    for block in std::iter::from_fn(|| reader.next_in(&clear.primitives)).flat_map(|next| next.blocks) {
        let mut bytes = 0;
        if access.color.is_some() && block.written != 0 {
            units.memory.color(block, if access.reads_color { block.written } else { 0 });
            bytes += block.written.count_ones() * color_bytes;
        }
        if access.depth.is_some() && block.depth_written != 0 {
            units.memory.depth(block, if access.reads_depth { block.depth_written } else { 0 });
            bytes += block.depth_written.count_ones() * depth_bytes;
        } else if access.depth.is_some() && block.after == Storage::Cleared {
            // Setting the block's state takes a clock.
            units.timelines.stats.fast_clear.blocks += 1;
            time += CoreClocks(1.0);
        }
        if let Some(heat) = &mut units.heat {
            heat.clear(block, access.depth.is_some());
        }
        if bytes > 0 {
            time += units.pipes.clear(block.covered.count_ones(), Bytes(bytes.into()));
        }
        blocks += 1;
        if blocks % PACKET_SIZE == 0 {
            units.timelines.send(Packet { pixel: std::mem::take(&mut time), ..Packet::default() }, &mut units.memory);
        }
    }
    units.drain(time);
}
