//! Which part of the window each draw reached.

use fillrate_activity::{Access, BLOCK_SIDE, Batch, BlockReader, Surface, SurfaceId, Work};
use std::collections::HashMap;
use std::ops::Range;

/// A frame has the coverage of at most this many draws, which bounds its memory to 64 MiB.
const MAX_DRAWS: usize = 1 << 15;

/// The part of a window in which a draw or a clear made fragments, hidden ones included.
///
/// It is a grid of square cells: blocks of 8x8, or larger ones where there would be more than 128 along a side.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The draw's [index](crate::DrawCost::index).
    pub draw: usize,
    /// The window's width and height, in samples.
    pub size: (u32, u32),
    /// Samples along a side of a cell.
    pub cell_side: u32,
    /// The rows of cells, top first. Bit `x` is set if the cell in column `x` was reached.
    pub rows: Vec<u128>,
}

impl Coverage {
    fn new(draw: usize, &Surface { width, height, .. }: &Surface) -> Self {
        let cell_side = width.max(height).div_ceil(u128::BITS).next_multiple_of(BLOCK_SIDE);
        Self { draw, size: (width, height), cell_side, rows: vec![0; height.div_ceil(cell_side) as usize] }
    }
}

/// Reads the coverage off the activity record, so that it is the same for every kind of renderer.
#[derive(Debug, Default)]
pub(crate) struct CoverageRecorder {
    windows: HashMap<SurfaceId, Surface>,
    /// The commands so far in this frame that take time.
    commands: usize,
    draws: Vec<Coverage>,
}

impl CoverageRecorder {
    pub fn consume(&mut self, batch: &Batch) {
        let mut reader = batch.blocks();
        for event in &batch.events {
            self.commands += usize::from(event.work.takes_time());
            match &event.work {
                Work::Clear(clear) => self.mark(Some(clear.access), &clear.primitives, &mut reader),
                Work::Draw(draw) => self.mark(Some(draw.access), &draw.primitives, &mut reader),
                Work::Continue(primitives) => self.mark(None, primitives, &mut reader),
                work => self.keep_track(work),
            }
        }
    }

    /// Takes a batch of a frame whose coverage is not wanted.
    pub fn follow(&mut self, batch: &Batch) {
        batch.events.iter().for_each(|event| self.keep_track(&event.work));
    }

    fn keep_track(&mut self, work: &Work) {
        match work {
            Work::Surface(surface) if surface.window => _ = self.windows.insert(surface.id, *surface),
            Work::Surface(Surface { id, .. }) | Work::DeleteSurface(id) => _ = self.windows.remove(id),
            _ => {}
        }
    }

    /// The frame's draws that reached a window, in order.
    pub fn end_frame(&mut self) -> Vec<Coverage> {
        self.commands = 0;
        self.draws.retain(|coverage| coverage.rows.iter().any(|&row| row != 0));
        std::mem::take(&mut self.draws)
    }

    /// Marks the blocks of the latest command. Its first part has the `access`.
    fn mark(&mut self, access: Option<Access>, primitives: &Range<u32>, reader: &mut BlockReader<'_>) {
        let draw = self.commands - 1;
        let window = access.and_then(|access| self.windows.get(&access.color.or(access.depth)?.surface));
        self.draws.extend(window.filter(|_| self.draws.len() < MAX_DRAWS).map(|window| Coverage::new(draw, window)));
        let mut coverage = self.draws.last_mut().filter(|coverage| coverage.draw == draw);
        for block in std::iter::from_fn(|| reader.next_in(primitives)).flat_map(|next| next.blocks) {
            if let Some(Coverage { cell_side, rows, .. }) = &mut coverage {
                let [x, y] = [block.x, block.y].map(|place| u32::from(place) * BLOCK_SIDE / *cell_side);
                if let Some(row) = rows.get_mut(y as usize) {
                    *row |= 1u128.checked_shl(x).unwrap_or(0);
                }
            }
        }
    }
}
