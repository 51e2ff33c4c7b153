//! An immediate-mode chip, which draws each triangle as it comes: takes each piece of work to the units that pay for it.

use crate::cost::{DrawKind, FrameCost};
use crate::geometry::Geometry;
use crate::heat::Heat;
use crate::pass::{HeldBlocks, PACKET_SIZE, Pass};
use crate::pipes::Pipes;
use crate::scanout::DisplayMode;
use crate::timeline::{Packet, Timeline};
use crate::timelines::Timelines;
use fearless_simd::{Level, dispatch};
use fillrate_activity::units::{Bytes, CoreClocks};
use fillrate_activity::{
    Access, Batch, BlockReader, Bypass, Clear, Draw, HierZ, Place, Storage, Surface, SurfaceId, Transfer, Work,
};
use fillrate_chip::Chip;
use fillrate_memory::{Memory, Overflow, Purpose};
use fillrate_stream::{Warning, WarningKind, Warnings};
use std::ops::Range;

const TOO_LARGE_TO_HOLD: &str =
    "draws that need several passes cover more blocks than can be held, so their passes were charged part by part";

/// What a frame's cost holds besides its counters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    /// The counters of so many draws: the costliest.
    pub listed_draws: usize,
    /// Heat maps.
    pub heat_maps: bool,
}

/// What ends a frame.
#[derive(Clone, Copy, Debug)]
pub enum FrameEnd {
    /// A present.
    Present {
        /// The recorded call, if the stream numbers them.
        call: Option<u64>,
    },
    /// The end of the stream.
    EndOfStream,
}

/// Costs a drawing for one or more chips that differ only in their speeds.
#[derive(Debug)]
pub struct ImmediateRenderer {
    /// The first of them.
    chip: Chip,
    geometry: Geometry,
    pipes: Pipes,
    textures_per_pass: usize,
    /// The passes of the latest draw.
    passes: Vec<Pass>,
    /// That draw's blocks, while it comes in parts and has further passes to make over them.
    held: HeldBlocks,
    /// The surfaces did not fit at some clear or draw of this frame.
    overflowed: bool,
    memory: Memory,
    timelines: Timelines,
    heat: Option<Heat>,
    warnings: Warnings,
    level: Level,
}

impl ImmediateRenderer {
    /// For valid chips, at least one: see [`Chip::differs_only_in_clocks`].
    pub fn new(chips: &[&Chip], Detail { listed_draws, heat_maps }: Detail) -> Self {
        let chip = chips[0];
        Self {
            chip: chip.clone(),
            geometry: Geometry::new(chip),
            pipes: Pipes::new(chip),
            textures_per_pass: chip.texture.per_pass as usize,
            passes: Vec::new(),
            held: HeldBlocks::default(),
            overflowed: false,
            memory: Memory::new(chip, heat_maps),
            timelines: Timelines::new(chips, listed_draws),
            heat: heat_maps.then(Heat::default),
            warnings: Warnings::default(),
            level: Level::new(),
        }
    }

    /// Costs the next batch of the frame.
    pub fn consume(&mut self, batch: &Batch) {
        let mut reader = batch.blocks();
        for event in &batch.events {
            self.warnings.call = event.call;
            if let Some(kind) = self.perform(&event.work, &mut reader) {
                self.timelines.end_command(kind, event.call, &mut self.memory);
            }
            self.collect_heat();
        }
    }

    /// Gives the frame's cost for each chip.
    pub fn end_frame(&mut self, end: FrameEnd) -> Vec<FrameCost> {
        self.check_room();
        self.overflowed = false;
        self.drain(CoreClocks(0.0));
        if let FrameEnd::Present { call } = end {
            self.timelines.each(Timeline::present);
            self.timelines.end_command(DrawKind::Present, call, &mut self.memory);
        }
        let mut costs = self.timelines.end_frame(&mut self.memory);
        self.collect_heat();
        if let Some(maps) = self.heat.as_mut().map(Heat::end_frame) {
            costs.iter_mut().for_each(|cost| cost.heat = Some(maps.clone()));
        }
        self.memory.next_frame();
        let unsound = self.warnings.end_frame();
        costs.iter_mut().for_each(|cost| cost.unsound = unsound);
        costs
    }

    /// All warnings so far.
    pub fn warnings(&self) -> &[Warning] {
        self.warnings.list()
    }

    /// Returns the kind of the command that this work completes, if that takes time.
    fn perform(&mut self, work: &Work, reader: &mut BlockReader<'_>) -> Option<DrawKind> {
        match work {
            Work::Surface(surface) => {
                self.memory.define_surface(surface);
                if let Some(heat) = &mut self.heat {
                    heat.note_surface(surface.width, surface.height);
                }
                if surface.window {
                    self.show(surface.id);
                }
            }
            Work::DeleteSurface(id) => self.memory.delete_surface(*id),
            Work::Texture(level) => self.memory.define_texture(level),
            Work::DeleteTexture(id) => self.memory.delete_texture(*id),
            Work::Continue(primitives) => return self.run_passes(primitives, reader),
            Work::UploadPalette(bytes) => return Some(self.upload_bytes(*bytes)),
            Work::UploadGeometry(bytes) => return Some(self.upload_geometry(*bytes)),
            Work::Transfer(transfer) => return Some(self.transfer(transfer)),
            Work::Resolve(id) => return Some(self.resolve(*id)),
            Work::Clear(clear) => return Some(self.clear(clear, reader)),
            Work::Draw(draw) => return self.draw(draw, reader),
        }
        None
    }

    fn draw(&mut self, draw: &Draw, reader: &mut BlockReader<'_>) -> Option<DrawKind> {
        let access = self.bind(draw.access, Purpose::Draw);
        if let (Some(heat), None, None) = (&mut self.heat, access.color, access.depth) {
            heat.cover_any();
        }
        if !self.memory.bind_textures(&draw.textures) {
            self.timelines.stats.residency.agp_draws += 1;
            self.warnings.add(
                WarningKind::Fallback,
                "textures found no room in video memory (`memory.size_mb`), and were read over AGP",
            );
        }
        let (textures, per_pass) = (draw.textures.len(), self.textures_per_pass);
        let primitives = draw.primitives.len() as u64 + u64::from(draw.primitives_to_come);
        self.passes.clear();
        for first in (0..textures.max(1)).step_by(per_pass) {
            let units = first..textures.min(first + per_pass);
            let geometry = self.geometry.measure(draw, &units, &mut self.timelines.stats);
            let pipes = self.pipes.configure(units.len(), textures, draw.multisample);
            self.passes.push(Pass::new(access, draw.hier_z, units, pipes, geometry, primitives));
        }
        self.count_draw(draw, self.passes.len());
        self.run_passes(&draw.primitives, reader)
    }

    /// Takes a draw, or the next part of one. Each pass goes over the whole draw before the next one starts.
    fn run_passes(&mut self, primitives: &Range<u32>, reader: &mut BlockReader<'_>) -> Option<DrawKind> {
        let mut again = (self.passes.len() > 1).then(|| reader.clone());
        self.run_pass(0, primitives, reader);
        let done = self.passes[0].is_done();
        if let Some(again) = &mut again {
            if done && self.held.is_empty() {
                (1..self.passes.len()).for_each(|pass| self.run_pass(pass, primitives, &mut again.clone()));
            } else {
                self.held.append(primitives, again);
                if !done && self.held.is_full() {
                    self.warnings.add(WarningKind::Approximate, TOO_LARGE_TO_HOLD);
                }
                if done || self.held.is_full() {
                    let held = std::mem::take(&mut self.held);
                    (1..self.passes.len()).for_each(|pass| self.run_pass(pass, &held.primitives(), &mut held.blocks()));
                }
            }
        }
        done.then_some(DrawKind::Draw)
    }

    fn run_pass(&mut self, index: usize, primitives: &Range<u32>, reader: &mut BlockReader<'_>) {
        let Self { passes, memory, timelines, heat, .. } = self;
        let heat = heat.as_mut().filter(|_| index == 0);
        // There are no vectors here. The dispatch brings the instructions that count, find and shift bits to all
        // that is inlined below it, which saves about 5% of the cost half's time on a game.
        dispatch!(self.level, _ => passes[index].run(primitives, reader, memory, timelines, heat));
    }

    fn count_draw(&mut self, draw: &Draw, passes: usize) {
        let stats = &mut self.timelines.stats;
        stats.draws += 1;
        stats.triangles += u64::from(draw.triangles);
        stats.geometry.extra_passes += passes as u64 - 1;
        let hier_z = &mut stats.hier_z;
        match draw.hier_z {
            HierZ::Absent => {}
            HierZ::Active => hier_z.draws += 1,
            HierZ::Bypassed(Bypass::NoDirection) => hier_z.sat_out_no_direction += 1,
            HierZ::Bypassed(Bypass::OppositeDirection) => hier_z.sat_out_opposite_direction += 1,
            HierZ::Bypassed(Bypass::StencilOnFail) => hier_z.sat_out_stencil += 1,
            HierZ::Bypassed(Bypass::DepthFromPixels) => hier_z.sat_out_pixels += 1,
        }
    }

    fn clear(&mut self, clear: &Clear, reader: &mut BlockReader<'_>) -> DrawKind {
        let access = self.bind(clear.access, Purpose::Clear);
        self.timelines.each(|timeline| timeline.issue(Bytes(0)));
        let [color_bytes, depth_bytes] = self.memory.pixel_bytes();
        let (mut blocks, mut time) = (0, CoreClocks(0.0));
        for block in std::iter::from_fn(|| reader.next_in(&clear.primitives)).flat_map(|next| next.blocks) {
            let mut bytes = 0;
            if access.color.is_some() && block.written != 0 {
                self.memory.color(block, if access.reads_color { block.written } else { 0 });
                bytes += block.written.count_ones() * color_bytes;
            }
            if access.depth.is_some() && block.depth_written != 0 {
                self.memory.depth(block, if access.reads_depth { block.depth_written } else { 0 });
                bytes += block.depth_written.count_ones() * depth_bytes;
            } else if access.depth.is_some() && block.after == Storage::Cleared {
                // Setting the block's state takes a clock.
                self.timelines.stats.fast_clear.blocks += 1;
                time += CoreClocks(1.0);
            }
            if let Some(heat) = &mut self.heat {
                heat.clear(block, access.depth.is_some());
            }
            if bytes > 0 {
                time += self.pipes.clear(block.covered.count_ones(), Bytes(bytes.into()));
            }
            blocks += 1;
            if blocks % PACKET_SIZE == 0 {
                self.timelines.send(Packet { pixel: std::mem::take(&mut time), ..Packet::default() }, &mut self.memory);
            }
        }
        self.drain(time);
        DrawKind::Clear
    }

    fn transfer(&mut self, transfer: &Transfer) -> DrawKind {
        let kind = match (transfer.from, transfer.to) {
            (Place::Host, _) => DrawKind::Upload,
            (_, Place::Host) => DrawKind::Readback,
            _ => DrawKind::Copy,
        };
        let bytes = self.memory.transfer(transfer);
        self.timelines.each(|timeline| timeline.issue(if kind == DrawKind::Upload { bytes } else { Bytes(0) }));
        // A read-back waits for all drawing before it, and the host waits for the read-back.
        let waits = |timeline: &mut Timeline| {
            if kind == DrawKind::Readback {
                timeline.synchronize()
            }
        };
        self.timelines.each(waits);
        self.drain(self.pipes.blit(bytes));
        self.timelines.each(waits);
        kind
    }

    fn resolve(&mut self, id: SurfaceId) -> DrawKind {
        let bytes = self.memory.resolve(id);
        self.drain(self.pipes.blit(bytes));
        DrawKind::Resolve
    }

    fn upload_geometry(&mut self, bytes: Bytes) -> DrawKind {
        if self.geometry.keeps_vertices() { self.upload_bytes(bytes) } else { DrawKind::Upload }
    }

    fn upload_bytes(&mut self, bytes: Bytes) -> DrawKind {
        self.timelines.each(|timeline| timeline.issue(bytes));
        self.memory.upload_bytes(bytes);
        self.drain(CoreClocks(0.0));
        DrawKind::Upload
    }

    /// Warns, once a frame, if the surfaces do not fit.
    fn check_room(&mut self) {
        const MIB: f64 = (1 << 20) as f64;
        let Some(Overflow { needed, size }) = self.memory.overflow().filter(|_| !self.overflowed) else { return };
        let message = format!(
            "colour and depth buffers of {:.1} MiB find no room in {} MiB of video memory (`memory.size_mb`): the card \
             could not run this, and is costed as if it could",
            needed as f64 / MIB,
            size as f64 / MIB,
        );
        self.warnings.add(WarningKind::DoesNotFit, &message);
        self.overflowed = true;
    }

    /// Empties the caches and the queues, behind this much work in the pipes.
    fn drain(&mut self, pixel: CoreClocks) {
        self.memory.flush();
        self.timelines.send(Packet { pixel, drains: true, ..Packet::default() }, &mut self.memory);
    }

    fn bind(&mut self, access: Access, purpose: Purpose) -> Access {
        self.check_room();
        [access.color, access.depth].into_iter().flatten().for_each(|buffer| self.show(buffer.surface));
        self.memory.bind_target(access, purpose)
    }

    /// The monitor shows the window that was last created or drawn to.
    fn show(&mut self, surface: SurfaceId) {
        let Some(surface @ &Surface { width, height, samples, depth, window, .. }) = self.memory.surface(surface)
        else {
            return;
        };
        if window && !depth {
            self.timelines.set_display(DisplayMode::of(surface, &self.chip));
        }
        if let Some(heat) = &mut self.heat {
            heat.cover(width, height, window.then_some(samples));
        }
    }

    fn collect_heat(&mut self) {
        if let Some(heat) = &mut self.heat {
            self.memory.take_block_bytes().for_each(|entry| heat.traffic(entry));
        }
    }
}
