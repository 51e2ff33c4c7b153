//! Decides when each job runs, and on which thread.
//!
//! Clears and draws wait in a queue. It is drawn when it is full, when the frame ends, or when a job needs the pixels or
//! texels that it will change or read. While one batch of it is drawn, the batch before is costed.

mod costing;
mod drawing;
mod occlusion;
mod queue;
mod stale;
mod threads;

pub(crate) use threads::Fork;

use crate::coverage::{Coverage, CoverageRecorder};
use crate::effort::Effort;
use crate::error::Error;
use crate::options::Options;
use costing::Costing;
use drawing::Drawing;
use fillrate_activity::{Batch, Event, QueryId, Work};
use fillrate_chip::Chip;
use fillrate_frontend::{Blit, BlitSource, BlitTarget, DrawJob, Job, Shape, SurfaceInfo};
use fillrate_raster::{Origin, Outputs, Probed, ProbedFragment, Surfaces, Task, TextureStore};
use fillrate_stream::SurfaceId;
use fillrate_stream::Warning;
use fillrate_timing::{Detail, DisplayMode, FrameCost, FrameEnd, check_display};
use threads::Threads;

/// The queue is drawn before its vertices could take more host memory than this.
const MAX_QUEUED_BYTES: u64 = 256 << 20;
/// It is also drawn when it keeps this much of freed textures alive, or a quarter of the memory limit.
const MAX_LINGERING_BYTES: u64 = 32 << 20;
/// A texture level up to this size is copied when it is changed while queued draws need it. For a larger one, the queue
/// is drawn. Lightmaps are small, and change dozens of times in a frame.
const MAX_COPIED_BYTES: u64 = 256 << 10;

/// A colour surface, and the depth surface that goes with it.
type Target = (SurfaceId, Option<SurfaceId>);

/// The two halves, and the record on its way from one to the other.
struct Halves {
    drawing: Drawing,
    costing: Costing,
    /// Drawn, but not yet costed.
    drawn: Batch,
    spare: Batch,
}

impl Halves {
    /// Draws all that is queued, and costs all but its last batch.
    fn drain(&mut self, fork: Fork) {
        let Self { drawing, costing, drawn, spare } = self;
        while !drawing.queue.is_empty() {
            fork.join(|| costing.consume(drawn, fork), || drawing.draw_batch(spare, fork));
            std::mem::swap(drawn, spare);
        }
    }
}

pub(crate) struct Scheduler {
    halves: Halves,
    chips: Vec<Chip>,
    threads: Threads,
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
        Ok(Self {
            halves: Halves {
                drawing: Drawing::new(&chips[0], Outputs { pictures, probe: options.probe }),
                costing: Costing::new(chips, Detail { listed_draws, heat_maps: options.heat_maps }, options.coverage),
                drawn: Batch::default(),
                spare: Batch::default(),
            },
            chips: chips.to_vec(),
            threads: Threads::new(options.threads)?,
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
        let Drawing { raster, outputs, effort, stale, .. } = &mut self.halves.drawing;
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
        self.lingering_bytes += self.halves.drawing.raster.textures.take_lingering();
        Ok(())
    }

    fn must_flush_before(&self, job: &Job) -> bool {
        let Drawing { raster, queue, target: queued_target, .. } = &self.halves.drawing;
        let changes_target = |color, depth| queued_target.is_some_and(|queued| queued != target(color, depth));
        let conflicts = match job {
            Job::Record(_) | Job::CreateLevel(_) | Job::DeleteLevel(_) | Job::DeleteTexture(_) => false,
            Job::CreateSurface { .. } | Job::WidenDepth(_) | Job::DeleteSurface(_) | Job::Show { .. } => true,
            Job::Blit(Blit { from: BlitSource::Surface(..), .. } | Blit { to: BlitTarget::Surface(..), .. }) => true,
            Job::Blit(Blit { to: BlitTarget::Texture(level, _), .. }) => {
                raster.textures.bytes_in_use(level.name) > MAX_COPIED_BYTES
            }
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
            fillrate_raster::fetch_values(pixels, &self.halves.drawing.raster.surfaces);
        }
        let (bytes, target) = (job.most_bytes(), target(&job.context.color, &job.context.depth));
        if self.queued_bytes + bytes > MAX_QUEUED_BYTES {
            self.flush();
        }
        self.queued_bytes += bytes;
        let Drawing { raster, effort, stale, .. } = &mut self.halves.drawing;
        let skipped = *effort == Effort::Skip;
        stale.draw(&job, skipped);
        // A query must be answered, rightly or not.
        if skipped && job.box_test.is_none() {
            let work = raster.skip_draw(&job);
            self.halves.drawing.target = Some(target);
            return self.record(work);
        }
        let (task, mut work) = raster.plan_draw(job, self.next);
        if let (Work::Draw(draw), Effort::Draw | Effort::Skip) = (&mut work, effort) {
            // It spares the vertex cache its work.
            draw.vertices.indices = None;
        }
        self.queue(target, task, work)
    }

    fn queue(&mut self, target: Target, task: Task, work: Work) -> Result<(), Error> {
        self.halves.drawing.target = Some(target);
        self.halves.drawing.queue.push_task(task, &work);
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
        if self.effort() != Effort::Full && matches!(work, Work::Transfer(_) | Work::Resolve(_)) {
            // No later frame's cost depends on these.
            return Ok(());
        }
        self.halves.drawing.occlusion.expect(&work);
        self.halves.drawing.queue.push_event(Event { call: self.next.call, work });
        Ok(())
    }

    fn blit(&mut self, blit: &Blit) {
        let Drawing { raster, outputs, probed, .. } = &mut self.halves.drawing;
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
        if !self.halves.drawing.queue.is_empty() {
            self.threads.install(|fork| self.halves.drain(fork));
        }
    }

    /// Draws and costs all that is left of the frame. `look` is given the surfaces while the last batch is costed.
    pub fn end_frame<T: Send>(
        &mut self,
        end: FrameEnd,
        look: impl FnOnce(&Surfaces, Fork) -> T + Send,
    ) -> (Vec<FrameCost>, T) {
        (self.queued_bytes, self.lingering_bytes, self.next.draw) = (0, 0, 0);
        self.threads.install(|fork| {
            self.halves.drain(fork);
            let Halves { drawing, costing, drawn, .. } = &mut self.halves;
            let cost = || {
                costing.consume(drawn, fork);
                drawn.clear();
                costing.end_frame(end)
            };
            fork.join(cost, || look(&drawing.raster.surfaces, fork))
        })
    }

    /// A query's result, with all jobs so far carried out.
    pub fn query(&mut self, query: QueryId) -> Option<u64> {
        if self.halves.drawing.occlusion.pending {
            self.flush();
        }
        self.halves.drawing.occlusion.result(query)
    }

    /// Says whether nothing that was skipped has touched the counters since the last call.
    pub fn take_exactness(&mut self) -> bool {
        self.halves.drawing.stale.take_exactness()
    }

    pub fn has_stale_pictures(&mut self) -> bool {
        self.flush();
        self.draws_pictures() && self.halves.drawing.stale.any()
    }

    pub fn effort(&self) -> Effort {
        self.halves.drawing.effort
    }

    pub fn set_effort(&mut self, effort: Effort) {
        self.halves.drawing.effort = effort;
    }

    pub fn release_working_memory(&mut self) {
        let Halves { drawing, drawn, spare, .. } = &mut self.halves;
        if drawing.queue.is_empty() && drawn.events.is_empty() {
            (drawing.queue, *drawn, *spare) = Default::default();
        }
    }

    pub fn draws_pictures(&self) -> bool {
        self.halves.drawing.outputs.pictures
    }

    /// The surfaces, with all jobs so far carried out.
    pub fn surfaces(&mut self) -> &Surfaces {
        self.flush();
        &self.halves.drawing.raster.surfaces
    }

    /// The textures. Jobs that change them never wait in the queue.
    pub fn textures(&self) -> &TextureStore {
        &self.halves.drawing.raster.textures
    }

    pub fn take_coverage(&mut self) -> Vec<Coverage> {
        self.halves.costing.coverage.as_mut().map(CoverageRecorder::end_frame).unwrap_or_default()
    }

    pub fn take_probed(&mut self) -> Vec<Probed> {
        std::mem::take(&mut self.halves.drawing.probed)
    }

    pub fn warnings(&self, chip: usize) -> &[Warning] {
        self.halves.costing.warnings(chip)
    }
}

fn target(color: &SurfaceInfo, depth: &Option<SurfaceInfo>) -> Target {
    (color.id, depth.map(|depth| depth.id))
}
