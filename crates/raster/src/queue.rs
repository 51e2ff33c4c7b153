//! Work that waits to be drawn, in chunks that can each be turned into triangles on a thread of their own.

use crate::band::{BAND_ROWS, MAX_BANDS};
use crate::clear::Clear;
use crate::key::Key;
use crate::probe::Origin;
use fillrate_activity::{self as activity, BLOCK_SIDE, Event, Work};
use fillrate_frontend::{DrawJob, Geometry, Triangle, Vec4};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// Triangles submitted in one chunk.
const CHUNK_WEIGHT: usize = 2048;
/// What a job weighs besides its triangles.
const JOB_WEIGHT: usize = 8;
/// The queue is full beyond this many chunks, or this many events.
const CHUNKS: usize = 32;
const EVENTS: usize = 8192;
/// A stretch takes a share of the blocks that are left in the queue, within these bounds. Long ones keep the threads
/// evenly loaded, and the last must be short, since nothing is drawn while it is costed. Together with sorting the
/// bands and hashing beside that last stretch, this saves 7% of a game's time on two cores.
const STRETCH_SHARE: u64 = 4;
const STRETCH_BLOCKS: [u64; 2] = [2 * 1024, 48 * 1024];
/// A draw with more blocks than this is recorded in parts.
const PART_BLOCKS: u64 = 64 * 1024;

#[derive(Debug)]
pub(crate) enum Task {
    Clear(Clear),
    Draw(Arc<Key>, DrawJob),
}

#[derive(Debug)]
pub(crate) struct Job {
    pub task: Task,
    pub origin: Origin,
    /// A bit for each band that it reaches.
    bands: u64,
    /// The blocks in its primitives' bounding boxes.
    blocks: u64,
    /// Its triangles in the chunk's geometry, and how many of them have been drawn.
    triangles: Range<usize>,
    drawn: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Chunk {
    jobs: Vec<Job>,
    geometry: Geometry,
    weight: usize,
    /// The blocks of all its jobs.
    blocks: u64,
}

impl Chunk {
    pub fn make_geometry(&mut self) {
        self.geometry.clear();
        for job in &mut self.jobs {
            match &job.task {
                Task::Clear(clear) => {
                    job.bands = u64::MAX;
                    job.blocks =
                        u64::from(clear.rect.width.div_ceil(BLOCK_SIDE) * clear.rect.height.div_ceil(BLOCK_SIDE));
                }
                Task::Draw(_, draw) => {
                    job.triangles = self.geometry.add(draw);
                    for triangle in &self.geometry.triangles[job.triangles.clone()] {
                        let [first, last] = triangle.rows.map(|row| u32::from(row) / BAND_ROWS);
                        job.bands |= (u64::MAX << first) & (u64::MAX >> (63 - last));
                        job.blocks += blocks(triangle);
                    }
                }
            }
        }
        self.blocks = self.jobs.iter().map(|job| job.blocks).sum();
    }
}

/// About how much work each band has in these spans, in blocks.
pub(crate) fn loads(spans: &[Span]) -> [u64; MAX_BANDS] {
    /// What setting a triangle up takes.
    const SETUP_BLOCKS: u64 = 4;
    let mut loads = [0; MAX_BANDS];
    for triangle in spans.iter().flat_map(|span| span.triangles) {
        let [first, last] = triangle.rows.map(|row| usize::from(row) / BAND_ROWS as usize);
        let share = if first == last { blocks(triangle) } else { blocks(triangle) / (last + 1 - first) as u64 };
        loads[first..=last].iter_mut().for_each(|load| *load += SETUP_BLOCKS + share);
    }
    loads
}

fn blocks(triangle: &Triangle) -> u64 {
    let extent = |[first, last]: [u16; 2]| u64::from(last / BLOCK_SIDE as u16 - first / BLOCK_SIDE as u16 + 1);
    extent(triangle.columns) * extent(triangle.rows)
}

/// Some triangles of a job, and of the jobs after it that have the same key.
pub(crate) struct Span<'a> {
    pub job: &'a Job,
    /// A bit for each band that they may reach.
    pub bands: u64,
    pub slots: &'a [Vec4],
    pub triangles: &'a [Triangle],
    pub first_primitive: u32,
}

/// The same, by indices into the queue.
struct Part {
    chunk: usize,
    job: usize,
    bands: u64,
    triangles: Range<usize>,
    first_primitive: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Queue {
    /// Each clear and draw among them has a job, in the same order.
    events: VecDeque<Event>,
    /// Those beyond `in_use` only keep their memory.
    chunks: Vec<Chunk>,
    in_use: usize,
    /// The chunk and the job that are next, once the geometry is made.
    next: Option<(usize, usize)>,
    blocks_left: u64,
}

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.in_use > CHUNKS || self.events.len() > EVENTS
    }

    pub fn push_event(&mut self, event: Event) {
        self.events.push_back(event);
    }

    /// Adds the job of the next event. Its weight is about its number of triangles.
    pub fn push_job(&mut self, task: Task, origin: Origin, weight: usize) {
        if self.chunks[..self.in_use].last().is_none_or(|chunk| chunk.weight >= CHUNK_WEIGHT) {
            self.in_use += 1;
            self.chunks.resize_with(self.chunks.len().max(self.in_use), Chunk::default);
        }
        let chunk = &mut self.chunks[self.in_use - 1];
        chunk.weight += JOB_WEIGHT + weight;
        chunk.jobs.push(Job { task, origin, bands: 0, blocks: 0, triangles: 0..0, drawn: 0 });
    }

    /// The chunks whose geometry must be made before the next stretch is taken.
    pub fn unprepared(&mut self) -> &mut [Chunk] {
        if self.next.is_some() { &mut [] } else { &mut self.chunks[..self.in_use] }
    }

    /// Moves the next stretch's events to `events`, and gives what is to be drawn for them.
    ///
    /// With `join`, draws of one state become one span, so that small ones can fill a wave together. That saves 7%
    /// where each draw is one quad.
    pub fn take_stretch(&mut self, events: &mut Vec<Event>, join: bool) -> Vec<Span<'_>> {
        let (mut chunk, mut index) = self.next.unwrap_or_else(|| {
            self.blocks_left = self.chunks[..self.in_use].iter().map(|chunk| chunk.blocks).sum();
            (0, 0)
        });
        let mut room = (self.blocks_left / STRETCH_SHARE).clamp(STRETCH_BLOCKS[0], STRETCH_BLOCKS[1]);
        let (mut parts, mut primitive) = (Vec::<Part>::new(), 0);
        while room > 0
            && let Some(mut event) = self.events.pop_front()
        {
            if let Work::Clear(activity::Clear { primitives, .. })
            | Work::Draw(activity::Draw { primitives, .. })
            | Work::Continue(primitives) = &mut event.work
            {
                let Chunk { jobs, geometry, .. } = &mut self.chunks[chunk];
                let (job, first) = (&mut jobs[index], primitive);
                let (triangles, blocks) = job.take_part(geometry);
                primitive += if let Task::Clear(_) = job.task { 1 } else { triangles.len() as u32 };
                *primitives = first..primitive;
                let to_come = job.triangles.len() - job.drawn;
                if let Work::Draw(draw) = &mut event.work {
                    draw.primitives_to_come = to_come as u32;
                }
                (room, self.blocks_left) = (room.saturating_sub(blocks), self.blocks_left - blocks);
                let (job, bands) = (&jobs[index], jobs[index].bands);
                match parts.last_mut() {
                    Some(last) if join && last.chunk == chunk && jobs[last.job].shares_key_with(job) => {
                        (last.bands, last.triangles.end) = (last.bands | bands, triangles.end);
                    }
                    _ => parts.push(Part { chunk, job: index, bands, triangles, first_primitive: first }),
                }
                if to_come > 0 {
                    self.events.push_front(Event { call: event.call, work: Work::Continue(0..0) });
                } else {
                    (chunk, index) = if index + 1 < jobs.len() { (chunk, index + 1) } else { (chunk + 1, 0) };
                }
            }
            events.push(event);
        }
        self.next = Some((chunk, index));
        let span = |Part { chunk, job, bands, triangles, first_primitive }| {
            let Chunk { jobs, geometry, .. } = &self.chunks[chunk];
            let (job, slots, triangles) = (&jobs[job], &geometry.slots, &geometry.triangles[triangles]);
            Span { job, bands, slots, triangles, first_primitive }
        };
        parts.into_iter().map(span).collect()
    }

    /// Lets go of the jobs, once all have been drawn.
    pub fn reset(&mut self) {
        for chunk in &mut self.chunks[..self.in_use] {
            chunk.jobs.clear();
            chunk.weight = 0;
        }
        (self.in_use, self.next) = (0, None);
    }
}

impl Job {
    fn shares_key_with(&self, other: &Self) -> bool {
        matches!((&self.task, &other.task), (Task::Draw(a, _), Task::Draw(b, _)) if Arc::ptr_eq(a, b))
    }

    /// The next part's triangles, and the blocks in their bounding boxes.
    fn take_part(&mut self, geometry: &Geometry) -> (Range<usize>, u64) {
        let (start, end) = (self.triangles.start + self.drawn, self.triangles.end);
        let (mut stop, mut taken) = (end, self.blocks);
        if self.blocks > PART_BLOCKS {
            (stop, taken) = (start, 0);
            while stop < end && taken < PART_BLOCKS {
                (stop, taken) = (stop + 1, taken + blocks(&geometry.triangles[stop]));
            }
        }
        self.drawn += stop - start;
        (start..stop, taken)
    }
}
