//! Takes each piece of work to the units that pay for it.

use super::accounts::Accounts;
use super::geometry::Geometry;
use super::heat::Heat;
use super::pass::{HeldBlocks, PACKET_SIZE, Pass};
use super::pipes::Pipes;
use super::timeline::{Packet, Timeline};
use super::{DrawKind, FrameCost};
use fearless_simd::{Level, dispatch};
use fillrate_activity::{Access, Batch, Clear, Draw, HierZ, Place, Runs, StandDown, Storage, Transfer, Work};
use fillrate_chip::{Chip, DisplayMode};
use fillrate_memory::{Memory, Overflow, Purpose};
use fillrate_stream::{Warning, WarningKind, Warnings};
use std::ops::Range;

const TOO_LARGE_TO_HOLD: &str =
    "draws that need several passes cover more blocks than can be held, so their passes were charged part by part";

/// The units of one or more chips that differ only in their speeds.
#[derive(Debug)]
pub(super) struct Card {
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
    accounts: Accounts,
    heat: Option<Heat>,
    warnings: Warnings,
    level: Level,
}

impl Card {
    pub(super) fn new(chips: &[&Chip], listed_draws: usize, heat_maps: bool) -> Self {
        let chip = chips[0];
        Self {
            geometry: Geometry::new(chip),
            pipes: Pipes::new(chip),
            textures_per_pass: chip.texture.per_pass as usize,
            passes: Vec::new(),
            held: HeldBlocks::default(),
            overflowed: false,
            memory: Memory::new(chip, heat_maps),
            accounts: Accounts::new(chips, listed_draws),
            heat: heat_maps.then(Heat::default),
            warnings: Warnings::default(),
            level: Level::new(),
        }
    }

    pub(super) fn consume(&mut self, batch: &Batch) {
        let mut runs = batch.runs();
        for event in &batch.events {
            self.warnings.call = event.call;
            if let Some(kind) = self.perform(&event.work, &mut runs) {
                self.accounts.close(kind, event.call, &mut self.memory);
            }
            self.collect_heat();
        }
    }

    /// Gives the frame's cost for each chip.
    pub(super) fn end_frame(&mut self, present: Option<Option<u64>>) -> Vec<FrameCost> {
        self.check_room();
        self.overflowed = false;
        self.drain(0.0);
        if let Some(call) = present {
            self.accounts.timelines().for_each(Timeline::present);
            self.accounts.close(DrawKind::Present, call, &mut self.memory);
        }
        let mut costs = self.accounts.end_frame(&mut self.memory);
        self.collect_heat();
        if let Some(maps) = self.heat.as_mut().map(Heat::end_frame) {
            costs.iter_mut().for_each(|cost| cost.heat = Some(maps.clone()));
        }
        self.memory.next_frame();
        let unsound = self.warnings.end_frame();
        costs.iter_mut().for_each(|cost| cost.unsound = unsound);
        costs
    }

    pub(super) fn warnings(&self) -> &[Warning] {
        self.warnings.list()
    }

    /// Returns the kind of the command that this work completes, if that takes time.
    fn perform(&mut self, work: &Work, runs: &mut Runs<'_>) -> Option<DrawKind> {
        match work {
            Work::Surface(surface) => {
                self.memory.define_surface(surface);
                if let Some(heat) = &mut self.heat {
                    heat.note_surface(surface.width, surface.height);
                }
                if surface.window {
                    self.turn_to(surface.id);
                }
            }
            Work::DeleteSurface(id) => self.memory.delete_surface(*id),
            Work::Texture(level) => self.memory.define_texture(level),
            Work::DeleteTexture(id) => self.memory.delete_texture(*id),
            Work::Continue(primitives) => return self.run_passes(primitives, runs),
            Work::UploadPalette(bytes) => return Some(self.upload_bytes(*bytes)),
            Work::UploadGeometry(bytes) => return Some(self.upload_geometry(*bytes)),
            Work::Transfer(transfer) => return Some(self.transfer(transfer)),
            Work::Clear(clear) => return Some(self.clear(clear, runs)),
            Work::Draw(draw) => return self.draw(draw, runs),
        }
        None
    }

    fn draw(&mut self, draw: &Draw, runs: &mut Runs<'_>) -> Option<DrawKind> {
        let access = self.bind(draw.access, Purpose::Draw);
        if let (Some(heat), None, None) = (&mut self.heat, access.color, access.depth) {
            heat.cover_any();
        }
        if !self.memory.bind_textures(&draw.textures) {
            self.accounts.stats.residency.agp_draws += 1;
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
            let load = self.geometry.load(draw, &units, &mut self.accounts.stats);
            let pipes = self.pipes.configure(units.len(), textures);
            self.passes.push(Pass::new(access, draw.hier_z, units, pipes, load, primitives));
        }
        self.count_draw(draw, self.passes.len());
        self.run_passes(&draw.primitives, runs)
    }

    /// Takes a draw, or the next part of one. Each pass goes over the whole draw before the next one starts.
    fn run_passes(&mut self, primitives: &Range<u32>, runs: &mut Runs<'_>) -> Option<DrawKind> {
        let mut again = (self.passes.len() > 1).then(|| runs.clone());
        self.run_pass(0, primitives, runs);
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
                    (1..self.passes.len()).for_each(|pass| self.run_pass(pass, &held.primitives(), &mut held.runs()));
                }
            }
        }
        done.then_some(DrawKind::Draw)
    }

    fn run_pass(&mut self, index: usize, primitives: &Range<u32>, runs: &mut Runs<'_>) {
        let Self { passes, memory, accounts, heat, .. } = self;
        let heat = heat.as_mut().filter(|_| index == 0);
        // There are no vectors here. The dispatch brings the instructions that count, find and shift bits to all
        // that is inlined below it, which saves about 5% of the cost half's time on a game.
        dispatch!(self.level, _ => passes[index].run(primitives, runs, memory, accounts, heat));
    }

    fn count_draw(&mut self, draw: &Draw, passes: usize) {
        let stats = &mut self.accounts.stats;
        stats.draws += 1;
        stats.triangles += u64::from(draw.triangles);
        stats.geometry.extra_passes += passes as u64 - 1;
        let hier_z = &mut stats.hier_z;
        match draw.hier_z {
            HierZ::Absent => {}
            HierZ::Active => hier_z.draws += 1,
            HierZ::SatOut(StandDown::NoDirection) => hier_z.sat_out_no_direction += 1,
            HierZ::SatOut(StandDown::OppositeDirection) => hier_z.sat_out_opposite_direction += 1,
            HierZ::SatOut(StandDown::StencilOnFail) => hier_z.sat_out_stencil += 1,
            HierZ::SatOut(StandDown::DepthFromPixels) => hier_z.sat_out_pixels += 1,
        }
    }

    fn clear(&mut self, clear: &Clear, runs: &mut Runs<'_>) -> DrawKind {
        let access = self.bind(clear.access, Purpose::Clear);
        let [color_bytes, depth_bytes] = self.memory.pixel_bytes();
        let (mut blocks, mut cycles) = (0, 0.0);
        for block in std::iter::from_fn(|| runs.next_in(&clear.primitives)).flat_map(|run| run.blocks) {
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
                self.accounts.stats.fast_clear.blocks += 1;
                cycles += 1.0;
            }
            if let Some(heat) = &mut self.heat {
                heat.clear(block, access.depth.is_some());
            }
            cycles += self.pipes.blit_cycles(bytes.into());
            blocks += 1;
            if blocks % PACKET_SIZE == 0 {
                self.accounts
                    .send(Packet { pixel_cycles: std::mem::take(&mut cycles), ..Packet::default() }, &self.memory);
            }
        }
        self.drain(cycles);
        DrawKind::Clear
    }

    fn transfer(&mut self, transfer: &Transfer) -> DrawKind {
        let kind = match (transfer.from, transfer.to) {
            (Place::Host, _) => DrawKind::Upload,
            (_, Place::Host) => DrawKind::Readback,
            _ => DrawKind::Copy,
        };
        let bytes = self.memory.transfer(transfer);
        // A read-back waits for all drawing before it, and the host waits for the read-back.
        let waits = |timeline: &mut Timeline| {
            if kind == DrawKind::Readback {
                timeline.synchronize()
            }
        };
        self.accounts.timelines().for_each(waits);
        self.drain(self.pipes.blit_cycles(bytes));
        self.accounts.timelines().for_each(waits);
        kind
    }

    fn upload_geometry(&mut self, bytes: u64) -> DrawKind {
        if self.geometry.keeps_vertices() { self.upload_bytes(bytes) } else { DrawKind::Upload }
    }

    fn upload_bytes(&mut self, bytes: u64) -> DrawKind {
        self.memory.upload_bytes(bytes);
        self.drain(0.0);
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
    fn drain(&mut self, pixel_cycles: f64) {
        self.memory.flush();
        self.accounts.send(Packet { pixel_cycles, drains: true, ..Packet::default() }, &self.memory);
    }

    fn bind(&mut self, access: Access, purpose: Purpose) -> Access {
        self.check_room();
        [access.color, access.depth].into_iter().flatten().for_each(|buffer| self.turn_to(buffer.surface));
        self.memory.bind_target(access, purpose)
    }

    /// The monitor shows the window that was last created or drawn to.
    fn turn_to(&mut self, surface: u32) {
        let Some(&fillrate_activity::Surface { width, height, pixel_bytes, depth, window, .. }) =
            self.memory.surface(surface)
        else {
            return;
        };
        if window && !depth {
            self.accounts.set_display(DisplayMode { width, height, pixel_bytes });
        }
        if let Some(heat) = &mut self.heat {
            heat.cover(width, height, window);
        }
    }

    fn collect_heat(&mut self) {
        if let Some(heat) = &mut self.heat {
            self.memory.take_ledger().for_each(|entry| heat.traffic(entry));
        }
    }
}
