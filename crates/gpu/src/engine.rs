//! Runs the two halves side by side: while one batch is drawn, the one before it is costed.

use crate::cost::Costing;
use crate::frame::View;
use crate::threads::{Threads, join};
use crate::{Error, FrameCost, Hashes, Options};
use fillrate_activity::{Batch, Work};
use fillrate_chip::{Chip, DisplayMode};
use fillrate_frontend::{Backend, ClearJob, DrawJob, SurfaceInfo};
use fillrate_raster::{Rasterizer, Settings};
use fillrate_stream::{Rect, SurfaceId};

/// The queue is drawn before its vertices could take more host memory than this.
const QUEUED_BYTES: u64 = 256 << 20;

pub(crate) struct Halves {
    pub raster: Rasterizer,
    pub costing: Costing,
    /// Drawn, but not yet costed.
    drawn: Batch,
    spare: Batch,
}

impl Halves {
    /// Draws all that is queued, and costs all but its last batch.
    fn drain(&mut self, parallel: bool) {
        let Self { raster, costing, drawn, spare } = self;
        while !raster.is_idle() {
            join(parallel, || costing.consume(drawn, parallel), || raster.run(spare));
            std::mem::swap(drawn, spare);
        }
    }
}

pub(crate) struct Engine {
    pub halves: Halves,
    chips: Vec<Chip>,
    threads: Threads,
    pictures: bool,
    /// The most that the vertices of the queued draws can take.
    queued_bytes: u64,
    /// The recorded call that work now comes from.
    pub call: Option<u64>,
    /// What went wrong while the front end had control.
    pub error: Option<Error>,
}

impl Engine {
    pub fn new(chips: &[Chip], options: &Options) -> Result<Self, Error> {
        let threads = Threads::new(options.threads)?;
        let pictures = options.pictures || options.hashes || options.probe.is_some();
        let listed_draws = if options.per_draw { usize::MAX } else { options.costliest_draws };
        let settings = Settings { pictures, probe: options.probe, parallel: threads.are_parallel() };
        Ok(Self {
            halves: Halves {
                raster: Rasterizer::new(&chips[0], settings),
                costing: Costing::new(chips, listed_draws, options.heat_maps),
                drawn: Batch::default(),
                spare: Batch::default(),
            },
            chips: chips.to_vec(),
            threads,
            pictures,
            queued_bytes: 0,
            call: None,
            error: None,
        })
    }

    /// Draws and costs all that is left of the frame. A view is hashed while the last batch is costed.
    pub fn end_frame(&mut self, present: Option<Option<u64>>, view: Option<View>) -> (Vec<FrameCost>, Option<Hashes>) {
        self.queued_bytes = 0;
        let Self { threads, halves, .. } = self;
        threads.install(|parallel| {
            halves.drain(parallel);
            let Halves { raster, costing, drawn, .. } = halves;
            let cost = || {
                costing.consume(drawn, parallel);
                drawn.clear();
                costing.end_frame(present)
            };
            join(parallel, cost, || view.map(|view| view.hashes(raster, parallel)))
        })
    }

    fn make_room(&mut self, color: &SurfaceInfo, depth: Option<&SurfaceInfo>) {
        if self.halves.raster.must_run_before(color, depth) {
            self.finish();
        }
    }
}

impl Backend for Engine {
    fn record(&mut self, work: Work) {
        if let Work::Surface(surface) = &work
            && surface.window
            && !surface.depth
        {
            let mode = DisplayMode { width: surface.width, height: surface.height, pixel_bytes: surface.pixel_bytes };
            self.error = self.chips.iter().find_map(|chip| chip.check_display(Some(mode)).err()).map(Error::Chip);
        }
        self.halves.raster.record(work, self.call);
        if self.halves.raster.is_full() {
            self.finish();
        }
    }

    fn create_surface(&mut self, surface: &SurfaceInfo) {
        self.finish();
        self.halves.raster.create_surface(surface);
    }

    fn widen_depth(&mut self, surface: &SurfaceInfo) {
        self.finish();
        self.halves.raster.widen_depth(surface.id);
    }

    fn delete_surface(&mut self, id: SurfaceId) {
        self.finish();
        self.halves.raster.delete_surface(id);
    }

    fn clear(&mut self, job: ClearJob) {
        self.make_room(&job.color, job.depth.as_ref());
        self.halves.raster.clear(&job, self.call);
    }

    fn draw(&mut self, job: DrawJob) {
        if !self.pictures && job.counts_depend_on_pictures() {
            self.error = Some(Error::NeedsPictures);
        }
        self.make_room(&job.context.color, job.context.depth.as_ref());
        let bytes = job.most_shaded_bytes();
        if self.queued_bytes + bytes > QUEUED_BYTES {
            self.finish();
        }
        self.queued_bytes += bytes;
        self.halves.raster.draw(job, self.call);
    }

    fn finish(&mut self) {
        self.queued_bytes = 0;
        if !self.halves.raster.is_idle() {
            self.threads.install(|parallel| self.halves.drain(parallel));
        }
    }

    fn read(&mut self, id: SurfaceId, rect: Rect) -> Vec<u32> {
        self.finish();
        self.halves.raster.read(id, rect)
    }

    fn duplicate(&mut self, from: SurfaceId, to: SurfaceId) {
        self.finish();
        self.halves.raster.duplicate(from, to);
    }

    fn restore(&mut self, id: SurfaceId, rect: Rect, words: &[u32]) {
        self.halves.raster.restore(id, rect, words);
    }

    fn write(&mut self, id: SurfaceId, rect: Rect, pixels: &[u32]) {
        self.finish();
        self.halves.raster.write(id, rect, pixels, self.call);
    }
}
