//! One chip: takes each piece of work to the units that pay for it.

use crate::cost::{DrawKind, FrameCost};
use crate::counting::count_draw;
use crate::geometry::{Geometry, GeometryWork};
use crate::heat::Heat;
use crate::immediate::{self, Immediate};
use crate::pipes::Pipes;
use crate::queries;
use crate::scanout::DisplayMode;
use crate::tiler::Tiler;
use crate::timeline::Timeline;
use crate::timelines::Timelines;
use crate::units::Units;
use fillrate_activity::units::{Bytes, CoreClocks};
use fillrate_activity::{
    Access, BlockReader, Clear, Draw, Event, Place, Skipped, Surface, SurfaceId, TextureId, Transfer, Work,
};
use fillrate_chip::Chip;
use fillrate_memory::{Lines, Memory, Overflow, Purpose, TexturePlace};
use fillrate_stream::{Warning, WarningKind, Warnings};
use std::ops::Range;

const EXTRA_PASSES: &str =
    "draws use more textures than the chip takes in one pass; extra passes are charged, but drawn as one";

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

/// How a chip gets from triangles to pixels.
#[derive(Debug)]
enum Core {
    Immediate(Box<Immediate>),
    Tiler(Box<Tiler>),
}

/// Costs a drawing for one or more chips that differ only in their speeds.
#[derive(Debug)]
pub(crate) struct Renderer {
    /// The first of them.
    chip: Chip,
    geometry: Geometry,
    core: Core,
    units: Units,
    /// The textures and the geometry of each pass of the latest draw.
    passes: Vec<(Range<usize>, GeometryWork)>,
    /// The surfaces that it asked for and those that it got, until any other work is done.
    bound: Option<(Access, Access)>,
    /// That draw is the test of a box.
    tests_box: bool,
    /// The surfaces did not fit at some clear or draw of this frame.
    overflowed: bool,
}

impl Renderer {
    /// For valid chips, at least one, that draw these lines.
    pub fn new(chips: &[&Chip], lines: Lines, Detail { listed_draws, heat_maps }: Detail) -> Self {
        let chip = chips[0];
        Self {
            chip: chip.clone(),
            geometry: Geometry::new(chip),
            core: if chip.tiler.enabled {
                Core::Tiler(Box::new(Tiler::new(chip)))
            } else {
                Core::Immediate(Box::new(Immediate::new()))
            },
            units: Units {
                pipes: Pipes::new(chip),
                memory: Memory::new(chip, lines, heat_maps),
                timelines: Timelines::new(chips, listed_draws),
                heat: heat_maps.then(Heat::default),
                warnings: Warnings::default(),
            },
            passes: Vec::new(),
            bound: None,
            tests_box: false,
            overflowed: false,
        }
    }

    /// Costs the next batch of the frame.
    pub fn consume(&mut self, events: &[Event], mut reader: BlockReader<'_>) {
        for event in events {
            self.units.warnings.call = event.call;
            if let Some(kind) = self.perform(&event.work, &mut reader) {
                self.units.timelines.end_command(kind, event.call, &mut self.units.memory);
            }
            self.collect_heat();
        }
    }

    /// Takes the next batch of a frame that is not costed here. It follows only what later frames depend on: what is
    /// in video memory, and what the monitor shows.
    pub fn follow(&mut self, events: &[Event]) {
        for Event { call, work } in events {
            self.units.warnings.call = *call;
            match work {
                Work::Clear(clear) => self.use_surfaces(clear.access.surfaces()),
                Work::Draw(draw) => self.leave_out(draw.access.surfaces(), &draw.textures),
                work => self.keep_track(work),
            }
        }
    }

    /// Completes the frame's drawing, and gives the time of that for each chip.
    pub fn finish_drawing(&mut self) -> Vec<CoreClocks> {
        self.check_room();
        (self.overflowed, self.bound) = (false, None);
        if let Core::Tiler(tiler) = &mut self.core {
            tiler.end_frame(&mut self.units);
        }
        self.units.drain(CoreClocks(0.0));
        let mut times = Vec::new();
        self.units.timelines.each(|timeline| times.push(timeline.now()));
        times
    }

    /// Gives the frame's cost for each chip, given when the last chip of its board finished drawing.
    pub fn end_frame(&mut self, end: FrameEnd, finished: &[CoreClocks]) -> Vec<FrameCost> {
        let mut finished = finished.iter();
        self.units.timelines.each(|timeline| finished.next().into_iter().for_each(|&time| timeline.wait_until(time)));
        if let FrameEnd::Present { call } = end {
            self.units.timelines.present();
            self.units.timelines.end_command(DrawKind::Present, call, &mut self.units.memory);
        }
        let mut costs = self.units.timelines.end_frame(&mut self.units.memory);
        self.collect_heat();
        if let Some(maps) = self.units.heat.as_mut().map(Heat::end_frame) {
            costs.iter_mut().for_each(|cost| cost.heat = Some(maps.clone()));
        }
        self.units.memory.next_frame();
        let unsound = self.units.warnings.end_frame();
        costs.iter_mut().for_each(|cost| cost.unsound = unsound);
        costs
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.units.warnings.take()
    }

    /// Returns the kind of the command that this work completes, if that takes time.
    fn perform(&mut self, work: &Work, reader: &mut BlockReader<'_>) -> Option<DrawKind> {
        if let Core::Tiler(tiler) = &mut self.core {
            tiler.prepare_for(work, &mut self.units);
        }
        // A tiler binds surfaces of its own accord.
        if !matches!((work, &self.core), (Work::Draw(_), Core::Immediate(_))) {
            self.bound = None;
        }
        match work {
            Work::Continue(primitives) => self.continue_draw(primitives, reader),
            Work::Query(query) => queries::perform(*query, &mut self.units),
            Work::UploadPalette(bytes) => Some(self.upload_bytes(*bytes)),
            Work::UploadGeometry(bytes) => Some(self.upload_geometry(*bytes)),
            Work::Transfer(transfer) => Some(self.transfer(transfer)),
            Work::Resolve(id) => Some(self.resolve(*id)),
            Work::Clear(clear) => Some(self.clear(clear, reader)),
            Work::Draw(draw) => self.draw(draw, reader),
            Work::Surface(_)
            | Work::DeleteSurface(_)
            | Work::Texture(_)
            | Work::DeleteTexture(_)
            | Work::Skipped(_) => {
                self.keep_track(work);
                None
            }
        }
    }

    /// Carries out work that costs nothing, and passes over the rest.
    fn keep_track(&mut self, work: &Work) {
        match work {
            Work::Surface(surface) => self.define_surface(surface),
            Work::DeleteSurface(id) => self.units.memory.delete_surface(*id),
            Work::Texture(level) => self.units.memory.define_texture(level),
            Work::DeleteTexture(id) => self.units.memory.delete_texture(*id),
            Work::Skipped(Skipped { surfaces, textures }) => self.leave_out(*surfaces, textures),
            _ => {}
        }
    }

    fn define_surface(&mut self, surface: &Surface) {
        let forced = self.chip.display.buffers;
        let buffers = if forced > 0 && surface.buffers > 1 { forced } else { surface.buffers };
        self.units.memory.define_surface(&Surface { buffers, ..*surface });
        if let Some(heat) = &mut self.units.heat {
            heat.note_surface(surface.width, surface.height);
        }
        if surface.window {
            self.show(surface.id);
        }
    }

    /// Takes a draw that is not costed.
    fn leave_out(&mut self, surfaces: [Option<SurfaceId>; 2], textures: &[TextureId]) {
        self.use_surfaces(surfaces);
        self.bind_textures(textures);
    }

    fn draw(&mut self, draw: &Draw, reader: &mut BlockReader<'_>) -> Option<DrawKind> {
        let access = match self.bound {
            Some((asked, given)) if asked == draw.access => given,
            _ => self.bind(draw.access, Purpose::Draw),
        };
        self.bound = Some((draw.access, access));
        if let (Some(heat), None, None) = (&mut self.units.heat, access.color, access.depth) {
            heat.cover_any();
        }
        self.bind_textures(&draw.textures);
        let (textures, per_pass) = (draw.textures.len(), self.chip.texture.per_pass as usize);
        let stats = &mut self.units.timelines.stats;
        self.passes.clear();
        for first in (0..textures.max(1)).step_by(per_pass) {
            let textures = first..textures.min(first + per_pass);
            self.passes.push((textures.clone(), self.geometry.measure(draw, &textures, stats)));
        }
        count_draw(draw, self.passes.len(), stats);
        self.tests_box = draw.box_test.is_some();
        match &mut self.core {
            Core::Immediate(core) => core.begin_draw(draw, access, &self.passes, &self.units),
            Core::Tiler(core) => core.begin_draw(draw, access, &self.passes, &mut self.units),
        }
        self.continue_draw(&draw.primitives, reader)
    }

    fn bind_textures(&mut self, textures: &[TextureId]) {
        if textures.len() > self.chip.texture.per_pass as usize {
            self.units.warnings.add(WarningKind::Fallback, EXTRA_PASSES);
        }
        let place = self.units.memory.bind_textures(textures);
        self.units.timelines.stats.residency.agp_draws +=
            u64::from(place >= TexturePlace::Host || place == TexturePlace::Agp);
        let (kind, message) = match place {
            TexturePlace::Resident | TexturePlace::Agp => return,
            TexturePlace::Swapped => (
                WarningKind::Fallback,
                "the textures in use do not fit in video memory and the chip cannot read them over AGP, so they were \
                 uploaded again and again",
            ),
            TexturePlace::Host => (
                WarningKind::Fallback,
                "textures found no room in video memory (`memory.size_mb`), and were read over AGP",
            ),
            TexturePlace::OutOfReach => (
                WarningKind::DoesNotFit,
                "the textures of one draw do not fit in video memory and the chip cannot read them over AGP \
                 (`agp.texturing`): the card could not run this, and is costed as if it could",
            ),
        };
        self.units.warnings.add(kind, message);
    }

    /// Takes the next primitives of the latest draw. Returns its kind if they were the last.
    fn continue_draw(&mut self, primitives: &Range<u32>, reader: &mut BlockReader<'_>) -> Option<DrawKind> {
        let before = self.units.timelines.stats.fragments.rasterized;
        let done = match &mut self.core {
            Core::Immediate(core) => core.draw(primitives, reader, &mut self.units),
            Core::Tiler(core) => core.bin(primitives, reader, &mut self.units),
        };
        if self.tests_box {
            let stats = &mut self.units.timelines.stats;
            stats.queries.test_fragments += stats.fragments.rasterized - before;
        }
        done.then_some(if self.tests_box { DrawKind::Query } else { DrawKind::Draw })
    }

    fn clear(&mut self, clear: &Clear, reader: &mut BlockReader<'_>) -> DrawKind {
        let access = self.bind(clear.access, Purpose::Clear);
        self.units.timelines.each(|timeline| timeline.issue(Bytes(0)));
        match &mut self.core {
            Core::Immediate(_) => immediate::clear(clear, access, reader, &mut self.units),
            Core::Tiler(core) => core.clear(clear, access, reader, &mut self.units),
        }
        DrawKind::Clear
    }

    fn transfer(&mut self, transfer: &Transfer) -> DrawKind {
        let kind = match (transfer.from, transfer.to) {
            (Place::Host, _) => DrawKind::Upload,
            (_, Place::Host) => DrawKind::Readback,
            _ => DrawKind::Copy,
        };
        let bytes = self.units.memory.transfer(transfer);
        self.units.timelines.each(|timeline| timeline.issue(if kind == DrawKind::Upload { bytes } else { Bytes(0) }));
        // A read-back waits for all drawing before it, and the host waits for the read-back.
        let waits = |timeline: &mut Timeline| {
            if kind == DrawKind::Readback {
                timeline.synchronize()
            }
        };
        self.units.timelines.each(waits);
        self.units.drain(self.units.pipes.blit(bytes));
        self.units.timelines.each(waits);
        kind
    }

    fn resolve(&mut self, id: SurfaceId) -> DrawKind {
        if let Core::Tiler(tiler) = &mut self.core
            && tiler.resolve(id, &mut self.units)
        {
            return DrawKind::Resolve;
        }
        let bytes = self.units.memory.resolve(id);
        self.units.drain(self.units.pipes.blit(bytes));
        DrawKind::Resolve
    }

    fn upload_geometry(&mut self, bytes: Bytes) -> DrawKind {
        if self.geometry.keeps_vertices() { self.upload_bytes(bytes) } else { DrawKind::Upload }
    }

    fn upload_bytes(&mut self, bytes: Bytes) -> DrawKind {
        self.units.timelines.each(|timeline| timeline.issue(bytes));
        self.units.memory.upload_bytes(bytes);
        self.units.drain(CoreClocks(0.0));
        DrawKind::Upload
    }

    /// Warns, once a frame, if the surfaces do not fit.
    fn check_room(&mut self) {
        const MIB: f64 = (1 << 20) as f64;
        let Some(Overflow { needed, size }) = self.units.memory.overflow().filter(|_| !self.overflowed) else { return };
        let message = format!(
            "colour and depth buffers of {:.1} MiB find no room in {} MiB of video memory (`memory.size_mb`): the card \
             could not run this, and is costed as if it could",
            needed as f64 / MIB,
            size as f64 / MIB,
        );
        self.units.warnings.add(WarningKind::DoesNotFit, &message);
        self.overflowed = true;
    }

    fn bind(&mut self, access: Access, purpose: Purpose) -> Access {
        self.use_surfaces(access.surfaces());
        self.units.memory.bind_target(access, purpose)
    }

    fn use_surfaces(&mut self, surfaces: [Option<SurfaceId>; 2]) {
        self.check_room();
        surfaces.into_iter().flatten().for_each(|surface| self.show(surface));
    }

    /// The monitor shows the window that was last created or drawn to.
    fn show(&mut self, surface: SurfaceId) {
        let Some(surface @ &Surface { width, height, samples, depth, window, .. }) = self.units.memory.surface(surface)
        else {
            return;
        };
        if window && !depth {
            self.units.timelines.set_display(DisplayMode::of(surface, &self.chip));
            self.units.timelines.buffers = surface.buffers;
        }
        if let Some(heat) = &mut self.units.heat {
            heat.cover(width, height, window.then_some(samples));
        }
    }

    fn collect_heat(&mut self) {
        if let Some(heat) = &mut self.units.heat {
            self.units.memory.take_block_bytes().for_each(|entry| heat.traffic(entry));
        }
    }
}
