//! The timelines and the counters of all the chips that share a renderer.

use crate::cost::{DrawCost, DrawKind, FrameCost};
use crate::scanout::DisplayMode;
use crate::timeline::{Packet, Timeline};
use fillrate_activity::units::CoreClocks;
use fillrate_chip::Chip;
use fillrate_counters::{LimitedBy, Stats};
use fillrate_memory::Memory;
use std::mem::take;

#[derive(Debug)]
pub(crate) struct Timelines {
    /// Counters that no speed affects, and that are not yet added to the chips' frames.
    pub stats: Stats,
    /// Triangles that queries have skipped in this frame.
    pub triangles_skipped: u64,
    /// How many of its costliest commands a frame lists.
    listed_draws: usize,
    display: Option<DisplayMode>,
    /// The colour buffers of the window that is shown.
    pub buffers: u32,
    chips: Vec<(Timeline, FrameCost)>,
}

impl Timelines {
    pub fn new(chips: &[&Chip], listed_draws: usize) -> Self {
        let chips = chips.iter().map(|chip| (Timeline::new(chip), FrameCost::default())).collect();
        Self { stats: Stats::default(), triangles_skipped: 0, listed_draws, display: None, buffers: 2, chips }
    }

    #[inline]
    pub fn each(&mut self, action: impl FnMut(&mut Timeline)) {
        self.chips.iter_mut().map(|(timeline, _)| timeline).for_each(action);
    }

    pub fn set_display(&mut self, mode: DisplayMode) {
        if self.display.replace(mode) != Some(mode) {
            self.each(|timeline| timeline.rates.set_display(mode));
        }
    }

    pub fn present(&mut self) {
        let buffers = self.buffers;
        self.each(|timeline| timeline.present(buffers));
    }

    /// Sends a packet down every timeline, with what the memory system has done since the last one.
    #[inline]
    pub fn send(&mut self, packet: Packet, memory: &mut Memory) {
        let packet = packet.with_work_of(memory);
        self.each(|timeline| timeline.run(&packet));
    }

    pub fn end_command(&mut self, kind: DrawKind, call: Option<u64>, memory: &mut Memory) {
        if kind == DrawKind::Query {
            self.each(Timeline::charge_to_queries);
        }
        self.each(Timeline::accrue);
        let listed = self.listed_draws;
        if listed > 0 {
            self.count(memory, |draws, stats| {
                let index = draws.last().map_or(0, |last| last.index + 1);
                if draws.len() / 2 > listed {
                    keep_costliest(draws, listed);
                }
                draws.push(DrawCost { index, kind, call, stats });
            });
        }
    }

    /// Gives each chip's frame. What followed the last command counts for that command.
    pub fn end_frame(&mut self, memory: &mut Memory) -> Vec<FrameCost> {
        self.triangles_skipped = 0;
        self.each(Timeline::accrue);
        self.count(memory, |draws, stats| draws.last_mut().into_iter().for_each(|last| last.stats += stats));
        let finish = |(timeline, frame): &mut (Timeline, FrameCost)| {
            // A sum of the draws' seconds would round differently from a run that does not list them.
            frame.stats.seconds = timeline.rates.seconds(CoreClocks(frame.stats.cycles as f64)).0;
            if timeline.next_frame() {
                for stats in frame.draws.iter_mut().map(|draw| &mut draw.stats).chain([&mut frame.stats]) {
                    stats.limited_by = LimitedBy::default();
                    stats.limited_by.host = stats.cycles;
                }
            }
            keep_costliest(&mut frame.draws, self.listed_draws);
            take(frame)
        };
        self.chips.iter_mut().map(finish).collect()
    }

    /// Adds what is not yet counted to each chip's frame, and lets `list` put it among that frame's draws.
    fn count(&mut self, memory: &mut Memory, list: impl Fn(&mut Vec<DrawCost>, Stats)) {
        let mut shared = take(&mut self.stats);
        shared += memory.take_stats();
        for (timeline, frame) in &mut self.chips {
            let mut stats = shared;
            timeline.count(&mut stats);
            frame.stats += &stats;
            list(&mut frame.draws, stats);
        }
    }
}

/// Drops all but the `count` costliest draws. Of equally costly ones, the earlier stay.
pub(crate) fn keep_costliest(draws: &mut Vec<DrawCost>, count: usize) {
    if draws.len() > count {
        draws.sort_by_key(|draw| std::cmp::Reverse(draw.stats.cycles));
        draws.truncate(count);
        draws.sort_by_key(|draw| draw.index);
    }
}
