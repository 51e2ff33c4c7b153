//! A board of one or more chips, which share out the lines of the picture.
//!
//! Every chip takes every command, and draws its own lines into its own memory. Each has its own command queue, so they
//! wait for one another only at the end of a frame.

use crate::cost::{DrawCost, FrameCost};
use crate::renderer::{Detail, FrameEnd, Renderer};
use crate::timelines::keep_costliest;
use fillrate_activity::units::CoreClocks;
use fillrate_activity::{Band, Batch, Block, BlockReader, PixelMask};
use fillrate_chip::Chip;
use fillrate_counters::{Dram, Stats};
use fillrate_memory::Lines;
use fillrate_stream::Warning;

/// Costs a drawing for one or more variants of a card that differ only in their speeds.
#[derive(Debug)]
pub struct Board {
    chips: Vec<(Lines, Renderer)>,
    listed_draws: usize,
    /// One chip's part of the latest batch.
    part: Vec<Band>,
}

impl Board {
    /// For valid variants, at least one: see [`Chip::differs_only_in_clocks`].
    pub fn new(variants: &[&Chip], mut detail: Detail) -> Self {
        let (sli, listed_draws) = (&variants[0].sli, detail.listed_draws);
        if sli.chips > 1 && listed_draws > 0 {
            // Which draws are the costliest is not known until the slowest chip is.
            detail.listed_draws = usize::MAX;
        }
        let chips = Lines::of_each(sli).map(|lines| (lines, Renderer::new(variants, lines, detail))).collect();
        Self { chips, listed_draws, part: Vec::new() }
    }

    /// Costs the next batch of the frame.
    pub fn consume(&mut self, batch: &Batch) {
        if let [(_, only)] = &mut self.chips[..] {
            return only.consume(&batch.events, batch.blocks());
        }
        self.part.resize_with(batch.bands.len(), Band::default);
        for (lines, chip) in &mut self.chips {
            batch.bands.iter().zip(&mut self.part).for_each(|(band, part)| select(band, *lines, part));
            chip.consume(&batch.events, BlockReader::new(&self.part));
        }
    }

    /// Takes the next batch of a frame that is not costed here. That frame's cost then means nothing.
    pub fn follow(&mut self, batch: &Batch) {
        self.chips.iter_mut().for_each(|(_, chip)| chip.follow(&batch.events));
    }

    /// Gives the frame's cost for each variant.
    pub fn end_frame(&mut self, end: FrameEnd) -> Vec<FrameCost> {
        let times: Vec<_> = self.chips.iter_mut().map(|(_, chip)| chip.finish_drawing()).collect();
        let slowest = |variant: usize| {
            let chips = times.iter().map(|times| times[variant]).enumerate();
            chips.max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0)).unwrap_or_default()
        };
        let (slowest, finished): (Vec<usize>, Vec<CoreClocks>) = (0..times[0].len()).map(slowest).unzip();
        let mut costs: Vec<_> =
            self.chips.iter_mut().map(|(_, chip)| chip.end_frame(end, &finished).into_iter()).collect();
        let of_variant = |slowest: usize| {
            let mut parts: Vec<_> = costs.iter_mut().filter_map(Iterator::next).collect();
            let mut cost = parts.remove(slowest);
            if !parts.is_empty() {
                add_other_chips(&mut cost, &parts);
                keep_costliest(&mut cost.draws, self.listed_draws);
            }
            cost
        };
        slowest.into_iter().map(of_variant).collect()
    }

    /// The warnings since the last call. The first chip speaks for all.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.chips.iter_mut().map(|(_, chip)| chip.take_warnings()).reduce(|first, _| first).unwrap_or_default()
    }
}

/// Fills `part` with what lies in these lines of a band. A chip that has any of a block needs all its texels.
fn select(band: &Band, lines: Lines, part: &mut Band) {
    part.blocks.clear();
    part.footprints.clear();
    let mut footprints = &band.footprints[..];
    for row in band.blocks.chunk_by(|a, b| a.y == b.y) {
        let own = lines.pixels(row[0].y.into());
        for block in row {
            let reads = footprints.split_off(..usize::from(block.footprints)).unwrap_or_default();
            if block.covered & own != 0 {
                part.blocks.push(if own == PixelMask::MAX { *block } else { cut(block, own) });
                part.footprints.extend_from_slice(reads);
            }
        }
    }
}

/// Some rows of a block.
fn cut(block: &Block, own: PixelMask) -> Block {
    // Each row gets a share of a count by its pixels, rounded so that the shares of all rows sum to the count.
    let share = |count: u32, pixels: PixelMask| {
        let up_to =
            |bit: u32| count * pixels.unbounded_shl(PixelMask::BITS - bit).count_ones() / pixels.count_ones().max(1);
        (0..PixelMask::BITS)
            .step_by(8)
            .filter(|bit| own >> bit & 1 == 1)
            .map(|bit| up_to(bit + 8) - up_to(bit))
            .sum::<u32>()
    };
    Block {
        covered: block.covered & own,
        shaded: block.shaded & own,
        written: block.written & own,
        depth_written: block.depth_written & own,
        samples: share(block.samples.into(), block.shaded) as u16,
        hidden: share(block.hidden.into(), block.covered & !block.written) as u8,
        ..*block
    }
}

/// Completes the cost of the slowest chip, which sets the time.
fn add_other_chips(cost: &mut FrameCost, others: &[FrameCost]) {
    for other in others {
        add_work(&mut cost.stats, &other.stats);
        cost.draws.iter_mut().zip(&other.draws).for_each(|(draw, other)| add_work(&mut draw.stats, &other.stats));
        cost.heat.iter_mut().zip(&other.heat).for_each(|(heat, other)| heat.add(other));
        cost.unsound |= other.unsound;
    }
    let (chips, mut carry) = (1 + others.len() as u64, Dram::default());
    cost.stats.dram.average(chips, &mut Dram::default());
    cost.draws.iter_mut().for_each(|DrawCost { stats, .. }| stats.dram.average(chips, &mut carry));
}

/// Adds what a chip did for its own lines. Commands and vertices reach all chips at once, and count once.
fn add_work(stats: &mut Stats, other: &Stats) {
    stats.fragments += other.fragments;
    stats.bytes += other.bytes;
    stats.agp.texture += other.agp.texture;
    stats.agp.total += other.agp.texture;
    stats.pipes += other.pipes;
    let (vertex_hits, vertex_misses) = (stats.caches.vertex_hits, stats.caches.vertex_misses);
    stats.caches += other.caches;
    (stats.caches.vertex_hits, stats.caches.vertex_misses) = (vertex_hits, vertex_misses);
    stats.dram += other.dram;
    stats.hier_z.blocks_tested += other.hier_z.blocks_tested;
    stats.hier_z.blocks_rejected += other.hier_z.blocks_rejected;
    stats.hier_z.blocks_rejected_by_region += other.hier_z.blocks_rejected_by_region;
    stats.hier_z.hidden_passed += other.hier_z.hidden_passed;
    stats.compression += other.compression;
    stats.fast_clear += other.fast_clear;
    stats.tiler += other.tiler;
    stats.queries.test_fragments += other.queries.test_fragments;
}
