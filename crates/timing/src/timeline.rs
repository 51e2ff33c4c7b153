//! The queues between the units.
//!
//! The units form a pipeline: host, bus, transform, setup, pixel, memory. Packets of work flow through it, so a unit
//! starts on a packet while the one before it is still at work on it. A unit finishes a packet when it has done its own
//! share, when the unit before it has finished, and when the queue after it has room. Times count from the start of the
//! frame.

use crate::geometry::GeometryWork;
use crate::rates::Rates;
use fillrate_activity::QueryId;
use fillrate_activity::units::{Bytes, CoreClocks, MemoryClocks};
use fillrate_chip::Chip;
use fillrate_counters::Stats;
use fillrate_memory::Memory;
use std::collections::HashMap;
use std::mem::{replace, take};

const UNITS: usize = 6;
const HOST: usize = 0;
const BUS: usize = 1;
const PIXEL: usize = 4;
const MEMORY: usize = 5;

/// A host that works for this much of a frame sets its pace.
const HOST_BOUND_SHARE: f64 = 0.95;

/// Counters stop here. Above it a float has no whole part to speak of, and sums of many frames would overflow.
const MOST: f64 = (1u64 << 52) as f64;

/// A few triangles or blocks, as work for the units.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Packet {
    /// Its part of the current draw's [`GeometryWork`], from 0 to 1.
    pub share: f64,
    /// Bytes over AGP, besides those of the geometry.
    pub agp: Bytes,
    /// Time in the pixel pipes.
    pub pixel: CoreClocks,
    /// Lines of texture that came too late, for which the pipes wait besides.
    pub late_lines: u64,
    pub memory: MemoryClocks,
    /// Nothing follows until it is done.
    pub drains: bool,
}

impl Packet {
    /// Adds what the memory system has done since the last packet.
    #[inline]
    pub fn with_work_of(self, system: &mut Memory) -> Self {
        let (memory, agp) = system.take_work();
        Self { memory, agp, late_lines: system.take_late_lines(), ..self }
    }
}

/// One chip's way through a frame.
#[derive(Debug)]
pub(crate) struct Timeline {
    pub rates: Rates,
    /// What the current draw's geometry takes in the first four units.
    geometry: [CoreClocks; PIXEL],
    frame: Progress,
}

#[derive(Debug, Default)]
struct Progress {
    /// When each unit finished the last packet.
    done: [CoreClocks; UNITS],
    /// When it finished the one before that. A queue on the chip holds two.
    done_before: [CoreClocks; UNITS],
    /// The host set the pace of the frame.
    host_bound: bool,
    /// The time that the driver has worked, without its waits for the card.
    host_busy: CoreClocks,
    /// Whole core clocks that each unit has limited, and that are not yet counted.
    limited_by: [u64; UNITS],
    /// Those spent waiting for the monitor.
    retrace_wait: u64,
    /// The whole core clocks that are counted.
    counted: u64,
    /// The time up to which the quantities below are accrued, and how long memory has had no work since.
    accrued_until: CoreClocks,
    idle: CoreClocks,
    /// When the result of each query of this frame was known.
    results: HashMap<QueryId, CoreClocks>,
    /// Whole core clocks that queries have taken, and that are not yet counted.
    query_cycles: u64,
    scanout_bytes: Accrual,
    scanout_clocks: Accrual,
    refresh_clocks: Accrual,
    idle_clocks: Accrual,
}

/// A quantity that grows by fractions and is counted in whole numbers. The fraction carries over, so parts sum exactly.
#[derive(Debug, Default)]
struct Accrual {
    total: f64,
    counted: u64,
}

impl Accrual {
    fn take(&mut self) -> u64 {
        // Floating point may leave a whole number just short.
        let whole = (self.total.min(MOST) + 1e-6) as u64;
        whole - replace(&mut self.counted, whole)
    }
}

impl Timeline {
    pub fn new(chip: &Chip) -> Self {
        Self { rates: Rates::new(chip, None), geometry: Default::default(), frame: Progress::default() }
    }

    /// Sets the geometry that the following packets share.
    pub fn begin(&mut self, draws: &[GeometryWork]) {
        self.geometry = Default::default();
        for work in draws {
            self.geometry.iter_mut().zip(self.rates.geometry(work)).for_each(|(sum, time)| *sum += time);
        }
    }

    #[inline]
    pub fn run(&mut self, packet: &Packet) {
        let [host, bus, transform, setup] = self.geometry.map(|time| time * packet.share);
        let pixel = packet.pixel + self.rates.late_lines(packet.late_lines);
        let work = [host, bus + self.rates.agp(packet.agp), transform, setup, pixel, self.rates.memory(packet.memory)];

        self.frame.host_busy += host;
        let Progress { done, done_before, idle, limited_by, .. } = &mut self.frame;
        let last = *done;
        // `limiter` is the unit that set the time at which the packet has come this far.
        let (mut time, mut limiter) = (CoreClocks(0.0), HOST);
        for unit in HOST..=PIXEL {
            let own = last[unit] + work[unit];
            (time, limiter) = if own > time { (own, unit) } else { (time, limiter) };
            // The host never waits for room: it writes to a command buffer, which holds a whole frame.
            if unit >= BUS && done_before[unit + 1] > time {
                (time, limiter) = (done_before[unit + 1], unit + 1);
            }
            done[unit] = time;
        }
        // Memory serves requests in bursts of work, so being late with one is no limit yet. It limits once its queue is
        // full, as found above, or when the pipeline drains.
        let own = last[MEMORY] + work[MEMORY];
        limiter = if packet.drains && own > time { MEMORY } else { limiter };
        done[MEMORY] = if own > time { own } else { time };
        *idle += done[MEMORY] - own;
        limited_by[limiter] += whole(done[MEMORY]) - whole(last[MEMORY]);
        *done_before = last;
        if packet.drains {
            let now = done[MEMORY];
            done[BUS + 1..].fill(now);
        }
    }

    /// Has the driver issue a clear or a transfer, for which it sends so much.
    pub fn issue(&mut self, sent: Bytes) {
        let time = self.rates.command(sent);
        self.frame.done[HOST] += time;
        self.frame.host_busy += time;
    }

    /// Makes every unit, the host too, wait until the last has finished.
    pub fn synchronize(&mut self) {
        self.frame.done = [self.frame.done[MEMORY]; UNITS];
    }

    /// Notes that a query's result is known once all work so far is done.
    pub fn finish_query(&mut self, query: QueryId) {
        self.frame.results.insert(query, self.frame.done[MEMORY]);
    }

    /// Holds back the chip's first unit until a query's result is known.
    pub fn await_on_chip(&mut self, query: QueryId) {
        self.hold(BUS + 1, query);
    }

    /// Holds back the host until it has fetched a query's result.
    pub fn await_on_host(&mut self, query: QueryId) {
        self.hold(HOST, query);
        self.frame.done[HOST] += self.rates.round_trip();
    }

    fn hold(&mut self, unit: usize, query: QueryId) {
        if let Some(&known) = self.frame.results.get(&query).filter(|&&known| known > self.frame.done[unit]) {
            self.frame.done[unit] = known;
        }
    }

    /// Counts the time since the last command as that of a query.
    pub fn charge_to_queries(&mut self) {
        self.frame.query_cycles += whole(self.frame.done[MEMORY]) - whole(self.frame.accrued_until);
    }

    /// When all work so far will be done.
    pub fn now(&self) -> CoreClocks {
        self.frame.done[MEMORY]
    }

    /// Stands idle until then, for a slower chip of the same board.
    pub fn wait_until(&mut self, time: CoreClocks) {
        self.frame.idle += time - replace(&mut self.frame.done[MEMORY], time);
    }

    /// Waits for the flip of a window with so many buffers, and for the program if that is slower than the card.
    pub fn present(&mut self, buffers: u32) {
        let Progress { done, idle, limited_by, retrace_wait, host_busy, host_bound, .. } = &mut self.frame;
        let (ready, host_done) = (done[MEMORY] + self.rates.flip(), done[HOST] + self.rates.program());
        let flipped = match self.rates.retrace_interval() {
            // The frame began at a retrace, and there is no buffer to draw to until another.
            Some(interval) if buffers < 3 => interval * (ready.0 / interval.0).ceil().max(1.0),
            // A spare buffer lets the next frame begin at once, but the monitor takes only one at each retrace.
            Some(interval) if ready < interval => interval,
            _ => ready,
        };
        let end = if host_done > flipped { host_done } else { flipped };
        // A card that keeps up still ends a little after the host, since it has the last draw to finish.
        let host_needs = *host_busy + self.rates.program() + self.rates.flip();
        *host_bound = host_done > flipped || flipped == ready && host_needs > end * HOST_BOUND_SHARE;
        *retrace_wait = whole(flipped) - whole(ready);
        limited_by[HOST] += whole(end) - whole(done[MEMORY]) - *retrace_wait;
        *idle += end - done[MEMORY];
        *done = [end; UNITS];
    }

    /// Brings up to date what grows with time. It is due after every command, whether or not that is counted apart, so
    /// that a frame's sums round alike either way.
    pub fn accrue(&mut self) {
        let Self { rates, frame, .. } = self;
        let now = frame.done[MEMORY];
        let elapsed = rates.seconds(now - replace(&mut frame.accrued_until, now));
        let clocks = rates.memory_clocks_in(elapsed);
        frame.scanout_bytes.total += elapsed.0 * rates.background.scanout_bytes_per_second;
        frame.scanout_clocks.total += clocks * rates.background.scanout_share;
        frame.refresh_clocks.total += clocks * rates.background.refresh_share;
        frame.idle_clocks.total += rates.free_memory_clocks_in(take(&mut frame.idle));
    }

    /// Fills in the counters that depend on speed, with what has accrued since the last call.
    pub fn count(&mut self, stats: &mut Stats) {
        let (frame, by) = (&mut self.frame, &mut stats.limited_by);
        [by.host, by.bus, by.transform, by.setup, by.pixel, by.memory] = take(&mut frame.limited_by);
        by.display = take(&mut frame.retrace_wait);
        // The total is read off the clock, and not summed from the blame, so that a test can hold one to the other.
        let now = whole(frame.done[MEMORY]);
        stats.cycles = now - replace(&mut frame.counted, now);
        stats.seconds = self.rates.seconds(CoreClocks(stats.cycles as f64)).0;
        stats.queries.test_cycles = take(&mut frame.query_cycles);
        stats.bytes.scanout = frame.scanout_bytes.take();
        stats.bytes.total += stats.bytes.scanout;
        stats.dram.useful_bytes += stats.bytes.scanout;
        stats.dram.scanout_clocks = frame.scanout_clocks.take();
        stats.dram.refresh_clocks = frame.refresh_clocks.take();
        stats.dram.idle_clocks += frame.idle_clocks.take();
    }

    /// Starts the next frame. Says whether the host set the pace of the last, so that no faster card would have helped.
    pub fn next_frame(&mut self) -> bool {
        take(&mut self.frame).host_bound
    }
}

/// A time, rounded up to whole clocks but for the noise of floating point.
#[inline]
fn whole(time: CoreClocks) -> u64 {
    (time.0.min(MOST) + 0.999_999) as i64 as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scanout::DisplayMode;

    /// Equal clocks, no refresh, and a setup of 10 clocks.
    const CHIP: &str = "tnt,core_mhz=100,memory.mhz=100,memory.trfc=0,geometry.setup_cycles=10,host=none";

    /// Runs packets of one triangle each, given as clocks in the pipes and in memory.
    fn run(chip: &str, display: Option<DisplayMode>, packets: &[(u32, u32)]) -> Stats {
        let mut timeline = Timeline::new(&Chip::load(chip).unwrap());
        display.into_iter().for_each(|mode| timeline.rates.set_display(mode));
        timeline.begin(&[GeometryWork { triangles: 1, ..GeometryWork::default() }]);
        for &(pixel, memory) in packets {
            let (pixel, memory) = (CoreClocks(pixel.into()), MemoryClocks(memory.into()));
            timeline.run(&Packet { share: 1.0, pixel, memory, ..Packet::default() });
        }
        timeline.present(2);
        timeline.accrue();
        let mut stats = Stats::default();
        timeline.count(&mut stats);
        stats
    }

    #[test]
    fn the_slowest_unit_sets_the_pace_and_takes_the_blame() {
        for (packet, unit, cycles) in
            [((4, 6), "setup", 10_000), ((30, 20), "pixel", 30_000), ((20, 50), "memory", 50_000)]
        {
            let stats = run(CHIP, None, &[packet; 1000]);
            let (_, limited) = stats.limited_by.units().find(|&(name, _)| name == unit).unwrap();
            assert_eq!(stats.cycles, cycles);
            assert!(limited * 100 >= cycles * 99, "{:?}", stats.limited_by);
        }
    }

    #[test]
    fn queues_smooth_short_bursts_and_not_long_ones() {
        let (heavy_pixel, heavy_memory) = ((100, 0), (10, 90));
        let mixed = run(CHIP, None, &[heavy_pixel, heavy_memory].repeat(500)).cycles;
        let apart = run(CHIP, None, &[[heavy_memory; 500], [heavy_pixel; 500]].concat()).cycles;
        assert!((55_000..55_200).contains(&mixed), "{mixed}");
        assert!((94_500..=95_000).contains(&apart), "{apart}");
    }

    #[test]
    fn streaming_reaches_the_peak_less_refresh() {
        // 20 clocks of every 1000.
        let stats = run(&format!("{CHIP},memory.trfc=20,memory.refresh_us=10"), None, &[(0, 980); 100]);
        assert!(stats.cycles.abs_diff(100_000) <= 2 && stats.dram.refresh_clocks.abs_diff(2000) <= 1, "{stats:?}");
    }

    #[test]
    fn scanout_takes_its_data_and_a_page_miss_for_each_fetch() {
        // 256 MB/s in fetches of 256 bytes, each of 16 + 3 + 3 clocks: 22% of the bus.
        let mode = DisplayMode { width: 1000, height: 1000, pixel_bytes: 4 };
        let stats = run(&format!("{CHIP},display.refresh_hz=64"), Some(mode), &[(0, 7800); 100]);
        assert!((stats.seconds - 0.01).abs() < 1e-7 && stats.bytes.scanout.abs_diff(2_560_000) <= 1, "{stats:?}");
    }

    #[test]
    fn a_slow_program_sets_the_frame_time_and_a_fast_one_hides() {
        let with = |frame_ms| run(&format!("{CHIP},host.frame_ms={frame_ms}"), None, &[(1000, 0); 200]);
        assert_eq!((with(1).cycles, with(1).limited_by.host), (200_000, 0));
        assert_eq!((with(5).cycles, with(5).limited_by.host), (500_000, 300_000));
    }
}
