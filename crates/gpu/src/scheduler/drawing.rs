//! The drawing half: the queue, and the rasterizer that draws it batch by batch.

use super::Target;
use super::occlusion::Occlusion;
use super::queue::{Queue, band_loads};
use super::stale::Stale;
use super::threads::Threads;
use crate::effort::Effort;
use fearless_simd::Level;
use fillrate_activity::Batch;
use fillrate_block::BandHeight;
use fillrate_chip::Chip;
use fillrate_raster::{Outputs, Probed, Rasterizer};
use std::cmp::Reverse;
use tracing::trace_span;

/// A pixel's fragments beyond this many are listed without their detail, which takes a hundred times the memory.
const MAX_DETAILS: usize = 10_000;

#[derive(Debug)]
pub(crate) struct Drawing {
    pub raster: Rasterizer,
    pub outputs: Outputs,
    pub queue: Queue,
    /// What all queued tasks draw to.
    pub target: Option<Target>,
    /// What has touched the probed pixel in this frame.
    pub probed: Vec<Probed>,
    pub occlusion: Occlusion,
    pub effort: Effort,
    pub stale: Stale,
    /// The best instruction set that the processor has.
    level: Level,
}

impl Drawing {
    pub fn new(chip: &Chip, outputs: Outputs, threads: &Threads) -> Self {
        let bands = if threads.count() > 2 { BandHeight::Short } else { BandHeight::Tall };
        let (raster, level) = (Rasterizer::new(chip, outputs, bands), Level::new());
        tracing::debug!(?level, "rasterizer");
        Self {
            raster,
            outputs,
            queue: Queue::default(),
            target: None,
            probed: Vec::new(),
            occlusion: Occlusion::default(),
            effort: Effort::Full,
            stale: Stale::new(outputs.pictures),
            level,
        }
    }

    /// Draws the next batch of the queue, and leaves its record in `batch`. Nothing may be queued from then until the
    /// queue is empty.
    pub fn draw_batch(&mut self, batch: &mut Batch, threads: &Threads) {
        let height = self.raster.band_height();
        trace_span!("transform")
            .in_scope(|| threads.for_each(self.queue.untransformed(), |group| group.transform(height)));
        batch.clear();
        // A probe must know which draw each fragment is of.
        let list = self.queue.take_batch(&mut batch.events, self.outputs.probe.is_none(), threads.count());
        if let Some((color, depth)) = self.target {
            let mut bands = self.raster.bands(color, depth, &mut batch.bands);
            if threads.count() > 1 {
                // With the heaviest first, the threads finish together.
                let loads = band_loads(&list, height);
                bands.sort_by_key(|band| Reverse(loads[band.index as usize]));
            }
            trace_span!("raster").in_scope(|| threads.for_each(&mut bands, |band| band.draw(self.level, &list)));
            for (fragment, detail) in bands.into_iter().flat_map(|band| band.probed) {
                self.probed.push((fragment, detail.filter(|_| self.probed.len() < MAX_DETAILS)));
            }
            self.raster.join_bands(depth, &mut batch.bands);
            let loads = || batch.bands.iter().map(|band| band.blocks.len());
            tracing::trace!(blocks = loads().sum::<usize>(), heaviest_band = loads().max(), "batch");
        }
        self.occlusion.read(batch);
        if let Some(target) = self.target {
            self.stale.drawn(target, batch, self.queue.is_empty());
        }
        if self.queue.is_empty() {
            self.occlusion.pending = false;
            self.queue.reset();
            self.target = None;
        }
    }
}
