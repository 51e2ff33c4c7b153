//! Takes the front end's jobs, and draws them stretch by stretch.

use crate::band::Band;
use crate::clear::Clear;
use crate::color_buffer::ColorBuffer;
use crate::key::Key;
use crate::probe::{Fate, Origin, ProbedFragment};
use crate::queue::{self, Chunk, Queue, Task};
use crate::surfaces::Surfaces;
use fearless_simd::Level;
use fillrate_activity::{self as activity, Batch, Event, Work};
use fillrate_chip::Chip;
use fillrate_depth::DepthBuffer;
use fillrate_frontend::{ClearJob, DrawJob, SurfaceInfo};
use fillrate_stream::{Rect, SurfaceId};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;

/// How a rasterizer works.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Colour is drawn. Otherwise it is worked out only where a counter depends on it.
    pub pictures: bool,
    /// The pixel whose story is kept.
    pub probe: Option<(u32, u32)>,
    /// Work is spread over the current thread pool.
    pub parallel: bool,
}

/// The drawing half from triangles on. Surfaces may be made, freed, read and written only while it is idle.
#[derive(Debug)]
pub struct Rasterizer {
    chip: Chip,
    settings: Settings,
    pub(crate) level: Level,
    surfaces: Surfaces,
    queue: Queue,
    /// The surfaces that all queued jobs draw to.
    target: Option<(SurfaceId, Option<SurfaceId>)>,
    last_key: Option<Arc<Key>>,
    draws_in_frame: usize,
    probed: Vec<ProbedFragment>,
}

impl Rasterizer {
    /// A rasterizer with no surfaces, on the best instruction set that the processor has.
    pub fn new(chip: &Chip, settings: Settings) -> Self {
        let level = Level::new();
        tracing::debug!(?level, "rasterizer");
        Self {
            chip: chip.clone(),
            settings,
            level,
            surfaces: Surfaces::default(),
            queue: Queue::default(),
            target: None,
            last_key: None,
            draws_in_frame: 0,
            probed: Vec::new(),
        }
    }

    /// Whether the queue holds nothing.
    pub fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether the queue should be run.
    pub fn is_full(&self) -> bool {
        self.queue.is_full()
    }

    /// Whether the queue must be run before a job for these surfaces joins it.
    pub fn must_run_before(&self, color: &SurfaceInfo, depth: Option<&SurfaceInfo>) -> bool {
        self.is_full() || self.target.is_some_and(|target| target != (color.id, depth.map(|depth| depth.id)))
    }

    /// Makes a surface.
    pub fn create_surface(&mut self, surface: &SurfaceInfo) {
        self.surfaces.create(surface, &self.chip.hyperz);
    }

    /// Gives a 16-bit depth surface 24 bits and stencil.
    pub fn widen_depth(&mut self, id: SurfaceId) {
        self.surfaces.depths.entry(id).and_modify(DepthBuffer::widen);
    }

    /// Frees a surface.
    pub fn delete_surface(&mut self, id: SurfaceId) {
        self.surfaces.delete(id);
    }

    /// The rows of a rectangle inside a surface.
    pub fn read(&self, id: SurfaceId, rect: Rect) -> Vec<u32> {
        let mut words = Vec::with_capacity(rect.width as usize * rect.height as usize);
        self.scan(id, rect, |rows| words.extend_from_slice(rows));
        words
    }

    /// Hands over copies of those rows, one or a few at a time.
    pub fn scan(&self, id: SurfaceId, rect: Rect, take: impl FnMut(&mut [u32])) {
        self.surfaces.scan(id, rect, take);
    }

    /// Gives a colour surface the pixels of another of its size and format.
    pub fn duplicate(&mut self, from: SurfaceId, to: SurfaceId) {
        if self.settings.pictures
            && let Some(mut copy) = self.surfaces.colors.remove(&to)
        {
            if let Some(source) =
                self.surfaces.colors.get(&from).filter(|source| source.blocks.len() == copy.blocks.len())
            {
                copy.blocks.copy_from_slice(&source.blocks);
            }
            self.surfaces.colors.insert(to, copy);
        }
    }

    /// Puts back a rectangle of a surface that was just made afresh.
    pub fn restore(&mut self, id: SurfaceId, rect: Rect, words: &[u32]) {
        self.surfaces.colors.entry(id).and_modify(|buffer| buffer.write(rect, words));
        self.surfaces.depths.entry(id).and_modify(|buffer| buffer.restore(rect, words));
    }

    /// Replaces a rectangle inside a colour surface.
    pub fn write(&mut self, id: SurfaceId, rect: Rect, pixels: &[u32], call: Option<u64>) {
        self.surfaces.colors.entry(id).and_modify(|buffer| buffer.write(rect, pixels));
        let Some((x, y)) = self.settings.probe else { return };
        let pixel = Rect::new(x as i32, y as i32, 1, 1).intersection(rect);
        if !pixel.is_empty()
            && let [color] = self.read(id, pixel)[..]
        {
            let origin = Origin { draw: self.draws_in_frame, call, clear_word: 0 };
            let copied = ProbedFragment::new(origin, Fate::Copied, [color, 0], [color, 0]);
            let ProbedFragment { depth_after, stencil_after, .. } = *self.probed.last().unwrap_or(&copied);
            self.probed.push(ProbedFragment { depth_after, stencil_after, ..copied });
        }
    }

    /// Queues work that makes no pixels, so that it keeps its place in the record.
    pub fn record(&mut self, work: Work, call: Option<u64>) {
        let takes_time = matches!(
            work,
            Work::Clear(_) | Work::Draw(_) | Work::Transfer(_) | Work::UploadGeometry(_) | Work::UploadPalette(_)
        );
        self.draws_in_frame += usize::from(takes_time);
        self.queue.push_event(Event { call, work });
    }

    /// Queues a clear.
    pub fn clear(&mut self, job: &ClearJob, call: Option<u64>) {
        let clear = Clear::new(job, self.surfaces.depth(job.depth));
        let work = Work::Clear(activity::Clear { access: clear.access, primitives: 0..0 });
        self.push(Task::Clear(clear), (job.color, job.depth), 0, Event { call, work });
    }

    /// Queues a draw.
    pub fn draw(&mut self, job: DrawJob, call: Option<u64>) {
        let (pixels, color, depth) = (job.pixels(), job.context.color, job.context.depth);
        let key = match self.last_key.take() {
            Some(key) if pixels.is_none() && Arc::ptr_eq(&key.context, &job.context) => key,
            _ => Arc::new(Key::new(
                &job.context,
                pixels.map(|pixels| pixels.kind),
                self.surfaces.depth(depth),
                &self.chip,
            )),
        };
        self.last_key = pixels.is_none().then(|| Arc::clone(&key));
        let draw = activity::Draw {
            access: key.access(),
            vertices: job.vertices(),
            triangles: job.triangles(),
            textures: key.units.iter().map(|unit| unit.binding.id.0).collect(),
            host_bytes: pixels.map_or(0, |pixels| pixels.host_bytes(color.pixel_bytes())),
            early_z: key.early_z,
            hier_z: key.depth.map(|plan| plan.hier_z_use).unwrap_or_default(),
            ..Default::default()
        };
        let weight =
            draw.triangles.max(draw.vertices.count / 3) as usize + pixels.map_or(0, |pixels| pixels.values.len() / 64);
        self.push(Task::Draw(key, job), (color, depth), weight, Event { call, work: Work::Draw(draw) });
    }

    fn push(&mut self, task: Task, (color, depth): (SurfaceInfo, Option<SurfaceInfo>), weight: usize, event: Event) {
        self.target = Some((color.id, depth.map(|depth| depth.id)));
        let clear_word = self.surfaces.depth(depth).map_or(0, |buffer| buffer.clear_word());
        self.queue.push_job(task, Origin { draw: self.draws_in_frame, call: event.call, clear_word }, weight);
        self.record(event.work, event.call);
    }

    /// Carries out the next stretch of the queue, and replaces `batch` with the record of it. Nothing may be queued
    /// from then until the rasterizer is idle.
    pub fn run(&mut self, batch: &mut Batch) {
        let (settings, level) = (self.settings, self.level);
        for_each(self.queue.unprepared(), settings.parallel, Chunk::make_geometry);
        batch.clear();
        // A probe must know which draw each fragment is of.
        let spans = self.queue.take_stretch(&mut batch.events, settings.probe.is_none());
        if let Some((color, depth)) = self.target
            && let Some(ColorBuffer { grid, blocks, .. }) = self.surfaces.colors.get_mut(&color)
        {
            let mut depth_bands =
                depth.and_then(|id| self.surfaces.depths.get_mut(&id)).into_iter().flat_map(DepthBuffer::bands);
            let color_bands = blocks.chunks_mut(grid.band_blocks());
            batch.bands.resize_with(color_bands.len(), Default::default);
            let band = |(index, (color_blocks, record))| {
                let (columns, depth) = (grid.columns(), depth_bands.next());
                Band {
                    index,
                    settings,
                    columns,
                    color_blocks,
                    depth,
                    record,
                    probed: Vec::new(),
                    origin: Origin::default(),
                }
            };
            let mut bands: Vec<_> = (0..).zip(color_bands.zip(&mut batch.bands)).map(band).collect();
            if settings.parallel {
                // With the heaviest first, the threads finish together.
                let loads = queue::loads(&spans);
                bands.sort_by_key(|band| Reverse(loads[band.index as usize]));
            }
            for_each(&mut bands, settings.parallel, |band| band.run(level, &spans));
            self.probed.extend(bands.into_iter().flat_map(|band| band.probed));
        }
        if self.is_idle() {
            self.queue.reset();
            (self.target, self.last_key) = (None, None);
        }
    }

    /// Clears, draws, uploads and copies so far in this frame.
    pub fn draws_in_frame(&self) -> usize {
        self.draws_in_frame
    }

    /// Starts the next frame, and gives the story of the probed pixel in the one that ended.
    pub fn end_frame(&mut self) -> Vec<ProbedFragment> {
        self.draws_in_frame = 0;
        std::mem::take(&mut self.probed)
    }
}

/// Items are started in order.
fn for_each<T: Send>(items: &mut [T], parallel: bool, work: impl Fn(&mut T) + Sync + Send) {
    if parallel && items.len() > 1 {
        items.iter_mut().par_bridge().for_each(work)
    } else {
        items.iter_mut().for_each(work)
    }
}
