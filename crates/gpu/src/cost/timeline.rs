//! The queue model: the only part of the cost half that knows how fast anything runs.
//!
//! The units form a pipeline: host, bus, transform, setup, pixel, memory. Packets of work flow through it, so a unit
//! starts on a packet while the one before it is still at work on it. A unit finishes a packet when it has done its own
//! share, when the unit before it has finished, and when the queue after it has room. Times are core clocks since the
//! frame began.

use super::Stats;
use super::geometry::Load;
use fillrate_chip::{Chip, DisplayMode};

const UNITS: usize = 6;
const HOST: usize = 0;
const BUS: usize = 1;
const PIXEL: usize = 4;
const MEMORY: usize = 5;

/// What is left to drawing of a bus that scan-out and refresh would overfill. Such a chip is refused before it gets here.
const LEAST_FREE_SHARE: f64 = 1e-6;

/// A few triangles or blocks, as work for the units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Packet {
    /// Its part of the current [`Load`], from 0 to 1.
    pub(super) share: f64,
    /// Bytes over AGP, besides those of the load.
    pub(super) agp_bytes: f64,
    /// Core clocks in the pixel pipes.
    pub(super) pixel_cycles: f64,
    pub(super) memory_clocks: f64,
    /// Nothing follows until it is done.
    pub(super) drains: bool,
}

#[derive(Debug)]
pub(super) struct Timeline {
    chip: Chip,
    display: Option<DisplayMode>,
    /// Core clocks for a byte over AGP.
    agp_byte: f64,
    /// Core clocks for a memory clock of work, stretched by the shares of scan-out and refresh.
    memory_clock: f64,
    /// Core clocks that the current load takes in the first four units.
    load: [f64; PIXEL],
    progress: Progress,
}

#[derive(Debug, Default)]
struct Progress {
    /// When each unit finished the last packet.
    done: [f64; UNITS],
    /// When it finished the one before that. A queue on the chip holds two.
    done_before: [f64; UNITS],
    /// Core clocks for which memory had no work, since `metered_until`.
    idle: f64,
    metered_until: f64,
    /// The host needed longer for the frame than the card did.
    host_bound: bool,
    /// Whole core clocks that each unit has limited since the last report.
    limited_by: [u64; UNITS],
    /// Bytes of scan-out, and memory clocks of scan-out, refresh and idleness.
    meters: [f64; 4],
    /// The whole core clocks, and the whole parts of the meters, that were handed out so far.
    reported_cycles: u64,
    reported: [u64; 4],
}

impl Timeline {
    pub(super) fn new(chip: &Chip) -> Self {
        let mut timeline = Self {
            chip: chip.clone(),
            display: None,
            agp_byte: chip.core_mhz * 1e6 / chip.agp.bytes_per_second(),
            memory_clock: 0.0,
            load: [0.0; PIXEL],
            progress: Progress::default(),
        };
        timeline.set_display(None);
        timeline
    }

    pub(super) fn set_display(&mut self, display: Option<DisplayMode>) {
        self.display = display;
        let free = 1.0 - self.chip.memory.refresh_share() - self.scanout_share();
        self.memory_clock = self.chip.core_mhz / self.chip.memory.mhz / free.max(LEAST_FREE_SHARE);
    }

    fn scanout_share(&self) -> f64 {
        self.display.map_or(0.0, |mode| self.chip.scanout_share(mode))
    }

    /// Sets the geometry that the following packets share.
    pub(super) fn begin(&mut self, load: &Load) {
        let Chip { core_mhz, geometry, host, .. } = &self.chip;
        let lights = f64::from(load.lights);
        self.load = [
            load.host_vertices as f64 * (host.vertex_ns + lights * host.light_ns) * core_mhz / 1e3,
            load.agp_bytes as f64 * self.agp_byte,
            load.chip_vertices as f64 * (f64::from(geometry.vertex_cycles) + lights * f64::from(geometry.light_cycles)),
            load.triangles as f64 * f64::from(geometry.setup_cycles),
        ];
    }

    #[inline]
    pub(super) fn run(&mut self, packet: &Packet) {
        let [host, bus, transform, setup] = self.load.map(|cycles| cycles * packet.share);
        let bus = bus + packet.agp_bytes * self.agp_byte;
        let work = [host, bus, transform, setup, packet.pixel_cycles, packet.memory_clocks * self.memory_clock];

        let Progress { done, done_before, idle, limited_by, .. } = &mut self.progress;
        let last = *done;
        // `limiter` is the unit that set the time at which the packet has come this far.
        let (mut time, mut limiter) = (0.0, HOST);
        for unit in HOST..=PIXEL {
            let own = last[unit] + work[unit];
            (time, limiter) = if own > time { (own, unit) } else { (time, limiter) };
            // The host writes to a command buffer, which holds a whole frame.
            if unit >= BUS && done_before[unit + 1] > time {
                (time, limiter) = (done_before[unit + 1], unit + 1);
            }
            done[unit] = time;
        }
        // Memory works in lumps. It limits only once it holds the pipes up, or when nothing else is left to do.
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

    /// Makes every unit wait until the last has finished.
    pub(super) fn synchronize(&mut self) {
        self.progress.done = [self.progress.done[MEMORY]; UNITS];
    }

    /// Waits for the flip, and for the program if that is slower than the chip.
    pub(super) fn present(&mut self) {
        let Progress { done, idle, limited_by, host_bound, .. } = &mut self.progress;
        let Chip { core_mhz, host, .. } = &self.chip;
        let (flipped, host_done) =
            (done[MEMORY] + host.present_us * core_mhz, done[HOST] + host.frame_ms * 1e3 * core_mhz);
        let end = flipped.max(host_done);
        *host_bound = host_done > flipped;
        limited_by[HOST] += whole(end) - whole(done[MEMORY]);
        *idle += end - done[MEMORY];
        *done = [end; UNITS];
    }

    /// Brings the meters up to date. Due after every command, so that sums do not depend on what is reported.
    pub(super) fn meter(&mut self) {
        let now = self.progress.done[MEMORY];
        let seconds = (now - self.progress.metered_until) / (self.chip.core_mhz * 1e6);
        let clocks = seconds * self.chip.memory.mhz * 1e6;
        let gains = [
            seconds * self.display.map_or(0.0, |mode| self.chip.scanout_bytes_per_second(mode)),
            clocks * self.scanout_share(),
            clocks * self.chip.memory.refresh_share(),
            self.progress.idle / self.memory_clock,
        ];
        self.progress.meters.iter_mut().zip(gains).for_each(|(meter, gain)| *meter += gain);
        (self.progress.metered_until, self.progress.idle) = (now, 0.0);
    }

    /// Completes counters with what has run up since the last call. Rounding carries over, so that parts sum exactly.
    pub(super) fn report(&mut self, stats: &mut Stats) {
        let Progress { done, limited_by, meters, reported_cycles, reported, .. } = &mut self.progress;
        let (by, dram) = (&mut stats.limited_by, &mut stats.dram);
        [by.host, by.bus, by.transform, by.setup, by.pixel, by.memory] = std::mem::take(limited_by);
        [stats.bytes.scanout, dram.scanout_clocks, dram.refresh_clocks, dram.idle_clocks] =
            whole_gains(*meters, reported);
        // The total is read off the clock, and not summed from the blame, so that a test can hold one to the other.
        stats.cycles = whole(done[MEMORY]) - std::mem::replace(reported_cycles, whole(done[MEMORY]));
        stats.seconds = self.seconds(stats.cycles);
        stats.bytes.total += stats.bytes.scanout;
        dram.useful_bytes += stats.bytes.scanout;
    }

    pub(super) fn seconds(&self, cycles: u64) -> f64 {
        cycles as f64 / (self.chip.core_mhz * 1e6)
    }

    /// Whether the host set the pace of the frame that was presented, so that no faster unit would have shortened it.
    pub(super) fn is_host_bound(&self) -> bool {
        self.progress.host_bound
    }

    pub(super) fn next_frame(&mut self) {
        self.progress = Progress::default();
    }
}

/// Above this a float has no whole part to speak of, and sums of many frames would overflow.
const MOST: f64 = (1u64 << 52) as f64;

/// The number of the clock in which a time falls.
#[inline]
fn whole(time: f64) -> u64 {
    (time.min(MOST) + 0.999_999) as i64 as u64
}

/// How far the whole part of each meter has grown past `reported`, which then catches up.
fn whole_gains<const N: usize>(meters: [f64; N], reported: &mut [u64; N]) -> [u64; N] {
    let before = std::mem::replace(reported, meters.map(|meter| meter.min(MOST) as u64));
    std::array::from_fn(|index| reported[index] - before[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Equal clocks, no refresh, and a setup of 10 clocks.
    const CHIP: &str = "tnt,core_mhz=100,memory.mhz=100,memory.trfc=0,geometry.setup_cycles=10,host.present_us=0";

    /// Runs packets of one triangle each, given as clocks in the pipes and in memory.
    fn run(chip: &str, display: Option<DisplayMode>, packets: &[(u32, u32)]) -> Stats {
        let mut timeline = Timeline::new(&Chip::load(chip).unwrap());
        timeline.set_display(display);
        timeline.begin(&Load { triangles: 1, ..Load::default() });
        for &(pixel, memory) in packets {
            let (pixel_cycles, memory_clocks) = (pixel.into(), memory.into());
            timeline.run(&Packet { share: 1.0, pixel_cycles, memory_clocks, ..Packet::default() });
        }
        timeline.present();
        timeline.meter();
        let mut stats = Stats::default();
        timeline.report(&mut stats);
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
