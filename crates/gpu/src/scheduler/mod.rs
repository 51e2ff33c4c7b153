//! Decides when each job runs, and on which thread.
//!
//! Clears and draws wait in a queue. It is drawn when it is full, when the frame ends, or when a job needs the pixels or
//! texels that it will change or read. Each batch of it that is drawn goes on to be costed, beside the work that follows.

mod backlog;
mod costing;
mod drawing;
mod occlusion;
mod queue;
mod relay;
mod stale;
mod threads;

pub(crate) use costing::Costed;
pub(crate) use threads::Threads;

use crate::effort::Effort;
use crate::error::Error;
use crate::options::Options;
use costing::Costing;
use drawing::Drawing;
use fillrate_activity::{Event, QueryId, Work};
use fillrate_chip::Chip;
use fillrate_frontend::{Blit, BlitSource, BlitTarget, DrawJob, Job, Shape, SurfaceInfo};
use fillrate_raster::{Origin, Outputs, Probed, ProbedFragment, Surfaces, Task, TextureStore};
use fillrate_stream::SurfaceId;
use fillrate_timing::{Detail, DisplayMode, FrameEnd, check_display};
use relay::Relay;

/// The queue is drawn before its vertices could take more host memory than this.
const MAX_QUEUED_BYTES: u64 = 256 << 20;
/// It is also drawn when it keeps this much of freed textures alive, or a quarter of the memory limit.
const MAX_LINGERING_BYTES: u64 = 32 << 20;
/// A texture level up to this size is copied when it is changed while queued draws need it. For a larger one, the queue
/// is drawn. Lightmaps are small, and change dozens of times in a frame.
const MAX_COPIED_BYTES: u64 = 256 << 10;

/// A colour surface, and the depth surface that goes with it.
type Target = (SurfaceId, Option<SurfaceId>);

pub(crate) struct Scheduler {
    drawing: Drawing,
    relay: Relay,
    chips: Vec<Chip>,
    pub threads: Threads,
    /// The most that the vertices of the queued draws can take.
    queued_bytes: u64,
    lingering_bytes: u64,
    lingering_limit: u64,
    /// The index in the frame of the next job that takes time, and the recorded call that jobs now come from.
    pub next: Origin,
}

impl Scheduler {
    pub fn new(chips: &[Chip], options: &Options) -> Result<Self, Error> {
        let pictures = options.pictures || options.hashes || options.probe.is_some();
        let listed_draws = if options.per_draw { usize::MAX } else { options.costliest_draws };
        let (detail, threads) = (Detail { listed_draws, heat_maps: options.heat_maps }, Threads::new(options.threads)?);
        Ok(Self {
            drawing: Drawing::new(&chips[0], Outputs { pictures, probe: options.probe }, &threads),
            relay: Relay::new(&threads, || Costing::new(chips, detail, options.coverage))?,
            chips: chips.to_vec(),
            threads,
            queued_bytes: 0,
            lingering_bytes: 0,
            lingering_limit: MAX_LINGERING_BYTES.min(options.memory_limit / 4),
            next: Origin::default(),
        })
    }

    pub fn submit(&mut self, job: Job) -> Result<(), Error> {
        if self.must_flush_before(&job) {
            self.flush();
        }
        let Drawing { raster, outputs, effort, stale, .. } = &mut self.drawing;
        stale.follow(&job);
        match job {
            Job::Record(work) => self.record(work)?,
            Job::CreateSurface { surface, keep } => raster.surfaces.create(&surface, keep, &self.chips[0]),
            Job::WidenDepth(id) => raster.surfaces.widen_depth(id),
            Job::DeleteSurface(id) => raster.surfaces.delete(id),
            Job::CreateLevel(level) => raster.textures.create_level(&level),
            Job::DeleteLevel(name) => raster.textures.delete_level(name),
            Job::DeleteTexture(id) => raster.textures.delete(id),
            Job::Blit(blit) => self.blit(&blit),
            Job::Show { back, front, part } if outputs.pictures => raster.surfaces.show(back, front, part),
            Job::Show { .. } => {}
            Job::Clear(job) => {
                let (task, work) = raster.plan_clear(&job, self.next);
                // A program may clear stencil once and never again. Skipping that would leave it stale for good.
                let skipped = *effort == Effort::Skip && job.clear.stencil.is_none();
                stale.clear(&job, &work, skipped);
                self.queue(target(&job.color, &job.depth), if skipped { task.skipped() } else { task }, work)?;
            }
            Job::Draw(job) => self.draw(job)?,
        }
        self.lingering_bytes += self.drawing.raster.textures.take_lingering();
        Ok(())
    }

    fn must_flush_before(&self, job: &Job) -> bool {
        let Drawing { raster, queue, target: queued_target, .. } = &self.drawing;
        let changes_target = |color, depth| queued_target.is_some_and(|queued| queued != target(color, depth));
        let conflicts = match job {
            Job::Record(_) | Job::CreateLevel(_) | Job::DeleteLevel(_) | Job::DeleteTexture(_) => false,
            Job::CreateSurface { .. } | Job::WidenDepth(_) | Job::DeleteSurface(_) | Job::Show { .. } => true,
            Job::Blit(blit) => match (&blit.from, &blit.to) {
                (BlitSource::Surface(..), _) | (_, BlitTarget::Surface(..)) => true,
                (_, BlitTarget::Texture(level, _)) => raster.textures.bytes_in_use(level.name) > MAX_COPIED_BYTES,
            },
            Job::Clear(clear) => changes_target(&clear.color, &clear.depth),
            Job::Draw(draw) => {
                let reads_surface = draw.pixels().is_some_and(|pixels| pixels.source.is_some());
                reads_surface || changes_target(&draw.context.color, &draw.context.depth)
            }
        };
        conflicts || queue.is_full() || self.lingering_bytes > self.lingering_limit
    }

    fn draw(&mut self, mut job: DrawJob) -> Result<(), Error> {
        if !self.draws_pictures() && job.counts_depend_on_pictures() {
            return Err(Error::NeedsPictures);
        }
        if let Shape::Pixels(pixels) = &mut job.shape {
            fillrate_raster::fetch_values(pixels, &self.drawing.raster.surfaces);
        }
        let (bytes, target) = (job.most_bytes(), target(&job.context.color, &job.context.depth));
        if self.queued_bytes + bytes > MAX_QUEUED_BYTES {
            self.flush();
        }
        self.queued_bytes += bytes;
        let Drawing { raster, effort, stale, .. } = &mut self.drawing;
        let skipped = *effort == Effort::Skip;
        stale.draw(&job, skipped);
        // A query must be answered, rightly or not.
        if skipped && job.box_test.is_none() {
            let work = raster.skip_draw(&job);
            self.drawing.target = Some(target);
            return self.record(work);
        }
        let (task, work) = raster.plan_draw(job, self.next);
        self.queue(target, task, work)
    }

    fn queue(&mut self, target: Target, task: Task, work: Work) -> Result<(), Error> {
        self.drawing.target = Some(target);
        self.drawing.queue.push_task(task, &work);
        self.record(work)
    }

    /// Queues work for the cost half, so that it keeps its place among the draws.
    fn record(&mut self, work: Work) -> Result<(), Error> {
        if let Work::Surface(surface) = &work
            && surface.window
            && !surface.depth
        {
            self.chips.iter().try_for_each(|chip| check_display(chip, DisplayMode::of(surface, chip)))?;
        }
        self.next.draw += usize::from(work.takes_time());
        self.drawing.occlusion.expect(&work);
        self.drawing.queue.push_event(Event { call: self.next.call, work });
        Ok(())
    }

    fn blit(&mut self, blit: &Blit) {
        let Drawing { raster, outputs, probed, .. } = &mut self.drawing;
        fillrate_raster::blit(blit, &mut raster.surfaces, &mut raster.textures);
        if let (BlitTarget::Surface(id, rect), Some(pixel)) = (&blit.to, outputs.probe)
            && let Some(color) = raster.surfaces.sample_within(*id, pixel, *rect)
        {
            probed.push((ProbedFragment::copied(self.next, color, probed.last().map(|(last, _)| last)), None));
        }
    }

    /// Draws all that is queued.
    fn flush(&mut self) {
        (self.queued_bytes, self.lingering_bytes) = (0, 0);
        while !self.drawing.queue.is_empty() {
            let mut batch = self.relay.blank();
            self.drawing.draw_batch(&mut batch, &self.threads);
            self.relay.pass(batch, self.drawing.effort == Effort::Full);
        }
    }

    /// Draws all that is left of the frame. Its costing may go on until [`take_costed`](Self::take_costed).
    pub fn end_frame(&mut self, end: FrameEnd) {
        self.flush();
        self.relay.end_frame(end);
        self.next.draw = 0;
    }

    /// Waits for the costs of the oldest frame whose costs were not yet taken.
    pub fn take_costed(&mut self) -> Option<Costed> {
        self.relay.take()
    }

    pub fn frames_costed_at_once(&self) -> usize {
        self.relay.coster_count()
    }

    /// A query's result, with all jobs so far carried out.
    pub fn query(&mut self, query: QueryId) -> Option<u64> {
        if self.drawing.occlusion.pending {
            self.flush();
        }
        self.drawing.occlusion.result(query)
    }

    /// Says whether nothing that was skipped has touched the counters since the last call.
    pub fn take_exactness(&mut self) -> bool {
        self.drawing.stale.take_exactness()
    }

    pub fn has_stale_pictures(&mut self) -> bool {
        self.flush();
        self.draws_pictures() && self.drawing.stale.any()
    }

    pub fn effort(&self) -> Effort {
        self.drawing.effort
    }

    pub fn set_effort(&mut self, effort: Effort) {
        self.drawing.effort = effort;
    }

    pub fn release_working_memory(&mut self) {
        self.flush();
        self.drawing.queue = Default::default();
        drop(self.relay.blank());
    }

    pub fn draws_pictures(&self) -> bool {
        self.drawing.outputs.pictures
    }

    /// The surfaces, with all jobs so far carried out.
    pub fn surfaces(&mut self) -> &Surfaces {
        self.flush();
        &self.drawing.raster.surfaces
    }

    /// The textures. Jobs that change them never wait in the queue.
    pub fn textures(&self) -> &TextureStore {
        &self.drawing.raster.textures
    }

    pub fn take_probed(&mut self) -> Vec<Probed> {
        std::mem::take(&mut self.drawing.probed)
    }
}

fn target(color: &SurfaceInfo, depth: &Option<SurfaceInfo>) -> Target {
    (color.id, depth.map(|depth| depth.id))
}
