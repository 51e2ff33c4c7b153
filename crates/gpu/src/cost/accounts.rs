//! The books of a frame, for each of the chips that share a card.

use super::geometry::Load;
use super::timeline::{Packet, Timeline};
use super::{DrawCost, DrawKind, FrameCost, LimitedBy, Stats};
use fillrate_chip::{Chip, DisplayMode};
use fillrate_memory::{Client, Memory, Traffic};

#[derive(Debug)]
pub(super) struct Accounts {
    /// Counters that no clock affects, since they were last booked. The memory system keeps its own.
    pub(super) stats: Stats,
    /// How many of its costliest commands a frame lists.
    listed_draws: usize,
    display: Option<DisplayMode>,
    chips: Vec<(Timeline, FrameCost)>,
    /// How much of the memory system's clocks and AGP bytes has gone into packets.
    sent_clocks: u64,
    sent_agp_bytes: u64,
}

impl Accounts {
    pub(super) fn new(chips: &[&Chip], listed_draws: usize) -> Self {
        let chips = chips.iter().map(|chip| (Timeline::new(chip), FrameCost::default())).collect();
        Self { stats: Stats::default(), listed_draws, display: None, chips, sent_clocks: 0, sent_agp_bytes: 0 }
    }

    pub(super) fn timelines(&mut self) -> impl Iterator<Item = &mut Timeline> {
        self.chips.iter_mut().map(|(timeline, _)| timeline)
    }

    pub(super) fn set_display(&mut self, mode: DisplayMode) {
        if self.display.replace(mode) != Some(mode) {
            self.timelines().for_each(|timeline| timeline.set_display(Some(mode)));
        }
    }

    /// Sets the geometry that the following packets share.
    pub(super) fn begin(&mut self, load: &Load) {
        self.timelines().for_each(|timeline| timeline.begin(load));
    }

    /// Sends a packet down every timeline, with what the memory system has done since the last one.
    #[inline]
    pub(super) fn send(&mut self, mut packet: Packet, memory: &Memory) {
        let gain = |sent: &mut u64, now: u64| (now - std::mem::replace(sent, now)) as f64;
        packet.memory_clocks = gain(&mut self.sent_clocks, memory.clocks());
        packet.agp_bytes = gain(&mut self.sent_agp_bytes, memory.traffic().agp_bytes());
        self.timelines().for_each(|timeline| timeline.run(&packet));
    }

    /// Ends a command.
    pub(super) fn close(&mut self, kind: DrawKind, call: Option<u64>, memory: &mut Memory) {
        self.timelines().for_each(Timeline::meter);
        if self.listed_draws > 0 {
            let listed = self.listed_draws;
            self.book(memory, |frame, stats| {
                let index = frame.draws.last().map_or(0, |last| last.index + 1);
                if frame.draws.len() / 2 > listed {
                    keep_costliest(&mut frame.draws, listed);
                }
                frame.draws.push(DrawCost { index, kind, call, stats });
            });
        }
    }

    /// Counts what has run up since the last command for that command.
    fn extend_last(&mut self, memory: &mut Memory) {
        self.timelines().for_each(Timeline::meter);
        self.book(memory, |frame, stats| {
            if let Some(last) = frame.draws.last_mut() {
                last.stats += stats;
            }
        });
    }

    pub(super) fn end_frame(&mut self, memory: &mut Memory) -> Vec<FrameCost> {
        self.extend_last(memory);
        self.sent_clocks = 0;
        let finish = |(timeline, frame): &mut (Timeline, FrameCost)| {
            // A sum of seconds would depend on how the frame was cut up.
            frame.stats.seconds = timeline.seconds(frame.stats.cycles);
            if timeline.is_host_bound() {
                for stats in frame.draws.iter_mut().map(|draw| &mut draw.stats).chain([&mut frame.stats]) {
                    stats.limited_by = LimitedBy { host: stats.cycles, ..LimitedBy::default() };
                }
            }
            timeline.next_frame();
            keep_costliest(&mut frame.draws, self.listed_draws);
            std::mem::take(frame)
        };
        self.chips.iter_mut().map(finish).collect()
    }

    /// Adds all that has run up to each chip's frame, and shows it to `itemize`.
    fn book(&mut self, memory: &mut Memory, itemize: impl Fn(&mut FrameCost, Stats)) {
        let mut shared = std::mem::take(&mut self.stats);
        add_traffic(&memory.take_traffic(), &mut shared);
        self.sent_agp_bytes = 0;
        for (timeline, frame) in &mut self.chips {
            let mut stats = shared;
            timeline.report(&mut stats);
            frame.stats += &stats;
            itemize(frame, stats);
        }
    }
}

/// Drops all but the `count` costliest draws. Of equally costly ones, the earlier stay.
fn keep_costliest(draws: &mut Vec<DrawCost>, count: usize) {
    if draws.len() > count {
        draws.sort_by_key(|draw| std::cmp::Reverse(draw.stats.cycles));
        draws.truncate(count);
        draws.sort_by_key(|draw| draw.index);
    }
}

fn add_traffic(traffic: &Traffic, stats: &mut Stats) {
    let Stats { bytes, agp, caches, dram, compression, .. } = stats;
    for (counter, client) in [
        (&mut bytes.color_read, Client::ColorRead),
        (&mut bytes.color_write, Client::ColorWrite),
        (&mut bytes.color_clear, Client::ColorClear),
        (&mut bytes.depth_read, Client::DepthRead),
        (&mut bytes.depth_write, Client::DepthWrite),
        (&mut bytes.depth_clear, Client::DepthClear),
        (&mut bytes.texture, Client::Texture),
        (&mut bytes.geometry, Client::Geometry),
        (&mut bytes.upload, Client::Upload),
        (&mut bytes.copy, Client::Copy),
    ] {
        *counter = traffic.bytes(client);
        bytes.total += *counter;
    }
    for (hits, misses, client) in [
        (&mut caches.texture_hits, &mut caches.texture_misses, Client::Texture),
        (&mut caches.color_hits, &mut caches.color_misses, Client::ColorRead),
        (&mut caches.depth_hits, &mut caches.depth_misses, Client::DepthRead),
    ] {
        let lookups = traffic.lookups(client);
        (*hits, *misses) = (lookups.all - lookups.misses, lookups.misses);
    }

    agp.texture = traffic.agp_texture;
    agp.upload += traffic.agp_upload;
    agp.readback = traffic.agp_readback;
    agp.total = agp.geometry + agp.texture + agp.upload + agp.readback;

    dram.page_hits = traffic.bursts - traffic.page_misses;
    dram.page_misses = traffic.page_misses;
    dram.useful_bytes = traffic.useful_bytes;
    dram.data_clocks = traffic.data_clocks;
    dram.page_clocks = traffic.page_clocks;
    dram.turnaround_clocks = traffic.turnaround_clocks;

    [compression.quarter_one_plane, compression.quarter_two_planes] = traffic.quarter_blocks;
    [compression.half_one_plane, compression.half_two_planes] = traffic.half_blocks;
    compression.full = traffic.incompressible_blocks;
    stats.fast_clear.reads_saved = traffic.cleared_blocks_used;
    stats.residency.evictions = traffic.evictions;
}
