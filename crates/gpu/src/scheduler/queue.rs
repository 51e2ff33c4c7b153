//! Tasks that wait to be drawn, and their division into batches.
//!
//! None of the sizes here moves a pixel or a counter.

use fillrate_activity::{BLOCK_SIDE, Event, Work};
use fillrate_block::BandHeight;
use fillrate_raster::{Primitives, Task};
use fillrate_transform::{Geometry, Triangle};
use std::collections::VecDeque;
use std::ops::Range;

/// The bands of the tallest surface: one for each bit of a mask.
pub(crate) const MAX_BANDS: usize = u128::BITS as usize;

/// Triangles submitted in one group.
const GROUP_TRIANGLES: usize = 2048;
/// What a task costs to transform besides its triangles, in triangles.
const TASK_OVERHEAD: usize = 8;
/// The queue is full beyond this many groups, or this many events.
const MAX_GROUPS: usize = 32;
const MAX_EVENTS: usize = 8192;
/// A batch takes this many blocks for each thread, up to a limit. A small one's record stays in the processor's cache until
/// it is costed, and a large one keeps the threads evenly loaded.
const BATCH_BLOCKS_PER_THREAD: u64 = 6 * 1024;
const MAX_BATCH_BLOCKS: u64 = 48 * 1024;
/// A draw with more blocks than this goes on in the next batch, so that a batch's record stays small.
const DRAW_BLOCKS: u64 = 16 * 1024;

#[derive(Debug)]
struct Queued {
    task: Task,
    /// A bit for each band that it reaches.
    bands: u128,
    /// The blocks in its primitives' bounding boxes.
    blocks: u64,
    /// Those of its triangles, in its group's geometry, that are not yet drawn.
    triangles: Range<usize>,
}

/// Consecutive tasks that one thread transforms.
#[derive(Debug, Default)]
pub(crate) struct Group {
    tasks: Vec<Queued>,
    geometry: Geometry,
    /// About how many triangles they submit.
    weight: usize,
}

impl Group {
    pub fn transform(&mut self, bands: BandHeight) {
        self.geometry.clear();
        for queued in &mut self.tasks {
            if let Some(rect) = queued.task.cleared() {
                queued.bands = u128::MAX;
                queued.blocks = u64::from(rect.width.div_ceil(BLOCK_SIDE) * rect.height.div_ceil(BLOCK_SIDE));
            }
            queued.triangles = queued.task.draw().map_or(0..0, |draw| draw.add_to(&mut self.geometry));
            for triangle in &self.geometry.triangles[queued.triangles.clone()] {
                let [first, last] = triangle.rows.map(|row| bands.band_of(row));
                queued.bands |= (u128::MAX << first) & (u128::MAX >> (u128::BITS - 1 - last));
                queued.blocks += blocks(triangle);
            }
        }
    }
}

/// About how much work each band has in a batch, in blocks.
pub(crate) fn band_loads(list: &[Primitives], bands: BandHeight) -> [u64; MAX_BANDS] {
    /// What setting a triangle up takes.
    const SETUP_BLOCKS: u64 = 4;
    let mut loads = [0; MAX_BANDS];
    for triangle in list.iter().flat_map(|primitives| primitives.triangles) {
        let [first, last] = triangle.rows.map(|row| bands.band_of(row) as usize);
        let share = if first == last { blocks(triangle) } else { blocks(triangle) / (last + 1 - first) as u64 };
        loads[first..=last].iter_mut().for_each(|load| *load += SETUP_BLOCKS + share);
    }
    loads
}

fn blocks(triangle: &Triangle) -> u64 {
    let extent = |[first, last]: [u16; 2]| u64::from(last / BLOCK_SIDE as u16 - first / BLOCK_SIDE as u16 + 1);
    extent(triangle.columns) * extent(triangle.rows)
}

/// Where a task is in the queue.
#[derive(Clone, Copy, Debug, Default)]
struct Position {
    group: usize,
    task: usize,
}

/// [`Primitives`], by indices into the queue.
struct Taken {
    position: Position,
    bands: u128,
    triangles: Range<usize>,
    first: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Queue {
    /// Each clear and draw among them has a task, in the same order.
    events: VecDeque<Event>,
    /// Those beyond `in_use` only keep their memory.
    groups: Vec<Group>,
    in_use: usize,
    /// The task that is next, once drawing has begun.
    next: Option<Position>,
}

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.in_use > MAX_GROUPS || self.events.len() > MAX_EVENTS
    }

    pub fn push_event(&mut self, event: Event) {
        self.events.push_back(event);
    }

    /// Adds the task of the next event, which is a clear or a draw.
    pub fn push_task(&mut self, task: Task, work: &Work) {
        if self.groups[..self.in_use].last().is_none_or(|group| group.weight >= GROUP_TRIANGLES) {
            self.in_use += 1;
            self.groups.resize_with(self.groups.len().max(self.in_use), Group::default);
        }
        let group = &mut self.groups[self.in_use - 1];
        group.weight += TASK_OVERHEAD;
        if let Work::Draw(draw) = work {
            group.weight += draw.triangles.max(draw.vertices.count / 3) as usize + draw.host_bytes.0 as usize / 256;
        }
        group.tasks.push(Queued { task, bands: 0, blocks: 0, triangles: 0..0 });
    }

    /// The groups that must be transformed before the next batch is taken.
    pub fn untransformed(&mut self) -> &mut [Group] {
        if self.next.is_some() { &mut [] } else { &mut self.groups[..self.in_use] }
    }

    /// Moves the next batch's events to `events`, and gives what is to be drawn for them.
    ///
    /// With `merge`, draws of one state become one item, so that small ones can fill a wave together.
    pub fn take_batch(&mut self, events: &mut Vec<Event>, merge: bool, threads: usize) -> Vec<Primitives<'_>> {
        let mut next = self.next.unwrap_or_default();
        let mut room = (BATCH_BLOCKS_PER_THREAD * threads as u64).min(MAX_BATCH_BLOCKS);
        let (mut list, mut primitive) = (Vec::<Taken>::new(), 0);
        while room > 0
            && let Some(mut event) = self.events.pop_front()
        {
            if let Some(primitives) = event.work.primitives_mut() {
                let Group { tasks, geometry, .. } = &mut self.groups[next.group];
                let (triangles, blocks) = tasks[next.task].take(geometry);
                let (queued, first) = (&tasks[next.task], primitive);
                primitive += if queued.task.draw().is_some() { triangles.len() as u32 } else { 1 };
                *primitives = first..primitive;
                if let Work::Draw(draw) = &mut event.work {
                    draw.primitives_to_come = queued.triangles.len() as u32;
                }
                room = room.saturating_sub(blocks);
                let same_key =
                    |last: Position| last.group == next.group && tasks[last.task].task.shares_key_with(&queued.task);
                match list.last_mut() {
                    Some(last) if merge && same_key(last.position) => {
                        (last.bands, last.triangles.end) = (last.bands | queued.bands, triangles.end);
                    }
                    _ => list.push(Taken { position: next, bands: queued.bands, triangles, first }),
                }
                if !queued.triangles.is_empty() {
                    self.events.push_front(Event { call: event.call, work: Work::Continue(0..0) });
                } else if next.task + 1 < tasks.len() {
                    next.task += 1;
                } else {
                    next = Position { group: next.group + 1, task: 0 };
                }
            }
            events.push(event);
        }
        self.next = Some(next);
        let look_up = |Taken { position, bands, triangles, first }| {
            let Group { tasks, geometry, .. } = &self.groups[position.group];
            let (task, slots, triangles) =
                (&tasks[position.task].task, &geometry.slots, &geometry.triangles[triangles]);
            Primitives { task, bands, slots, triangles, first }
        };
        list.into_iter().map(look_up).collect()
    }

    /// Lets go of the tasks, once all have been drawn.
    pub fn reset(&mut self) {
        for group in &mut self.groups[..self.in_use] {
            group.tasks.clear();
            group.weight = 0;
        }
        (self.in_use, self.next) = (0, None);
    }
}

impl Queued {
    /// Takes the triangles for the next batch. Gives them with the blocks in their bounding boxes.
    fn take(&mut self, geometry: &Geometry) -> (Range<usize>, u64) {
        let Range { start, end } = self.triangles;
        let (mut stop, mut taken) = (end, self.blocks);
        if self.blocks > DRAW_BLOCKS && start < end {
            (stop, taken) = (start, 0);
            while stop < end && taken < DRAW_BLOCKS {
                (stop, taken) = (stop + 1, taken + blocks(&geometry.triangles[stop]));
            }
        }
        (self.triangles.start, self.blocks) = (stop, self.blocks - taken);
        (start..stop, taken)
    }
}
