//! How long each unit of one chip takes for its work. Nothing else knows how fast a clock is.

use crate::geometry::GeometryWork;
use crate::host::HostRates;
use crate::scanout::{Background, DisplayMode};
use fillrate_activity::units::{Bytes, CoreClocks, MemoryClocks, Seconds};
use fillrate_chip::{Agp, Chip};

/// What is left to drawing of a bus that scan-out and refresh would overfill. Such a chip is refused before it gets here.
const LEAST_FREE_SHARE: f64 = 1e-6;

/// The sustained rate of the bus to the host.
pub fn agp_bytes_per_second(agp: &Agp) -> f64 {
    // 32 bits at 66 2/3 MHz; PCI runs at half that.
    const SINGLE: f64 = 800e6 / 3.0;
    SINGLE * f64::from(agp.mode).max(0.5) * agp.efficiency
}

#[derive(Debug)]
pub(crate) struct Rates {
    chip: Chip,
    pub background: Background,
    host: HostRates,
    per_late_line: CoreClocks,
    per_agp_byte: CoreClocks,
    /// For a memory clock of work, stretched by the shares of scan-out and refresh.
    per_memory_clock: CoreClocks,
}

impl Rates {
    pub fn new(chip: &Chip, display: Option<DisplayMode>) -> Self {
        let background = Background::new(chip, display);
        Self {
            chip: chip.clone(),
            background,
            host: HostRates::new(&chip.host),
            per_late_line: CoreClocks(chip.pixel.miss_stall * chip.core_mhz / chip.memory.mhz),
            per_agp_byte: CoreClocks(chip.core_mhz * 1e6 / agp_bytes_per_second(&chip.agp)),
            per_memory_clock: CoreClocks(
                chip.core_mhz / chip.memory.mhz / background.free_share().max(LEAST_FREE_SHARE),
            ),
        }
    }

    pub fn set_display(&mut self, display: DisplayMode) {
        *self = Self::new(&self.chip, Some(display));
    }

    /// What a draw's geometry takes in the host, on the bus, in transform and in setup.
    pub fn geometry(&self, work: &GeometryWork) -> [CoreClocks; 4] {
        let geometry = &self.chip.geometry;
        // Transform and lighting are two engines, one after the other, and the slower sets the pace.
        let eye_space = if work.local_lights > 0 { geometry.eye_cycles } else { 0 };
        let lighting = work.lights * geometry.light_cycles + work.local_lights * geometry.local_light_cycles;
        let per_vertex = CoreClocks((geometry.vertex_cycles + eye_space.max(lighting)).into());
        [
            self.core_clocks(self.host.draw(work)),
            self.agp(work.agp_bytes),
            per_vertex * work.chip_vertices as f64,
            CoreClocks(geometry.setup_cycles.into()) * work.triangles as f64,
        ]
    }

    #[inline]
    pub fn agp(&self, bytes: Bytes) -> CoreClocks {
        self.per_agp_byte * bytes.0 as f64
    }

    #[inline]
    pub fn memory(&self, clocks: MemoryClocks) -> CoreClocks {
        self.per_memory_clock * clocks.0 as f64
    }

    /// How long the pipes wait for so many lines of texture.
    #[inline]
    pub fn late_lines(&self, lines: u64) -> CoreClocks {
        self.per_late_line * lines as f64
    }

    /// The driver's time for a clear or a transfer, for which it sends so much.
    pub fn command(&self, sent: Bytes) -> CoreClocks {
        self.core_clocks(self.host.command(sent))
    }

    /// How long the chip stands idle at a present.
    pub fn flip(&self) -> CoreClocks {
        self.core_clocks(self.host.flip())
    }

    /// The time from one vertical retrace to the next, if flips wait for them.
    pub fn retrace_interval(&self) -> Option<CoreClocks> {
        let Chip { core_mhz, display, .. } = &self.chip;
        Some(CoreClocks(core_mhz * 1e6 / display.refresh_hz)).filter(|interval| display.vsync && interval.0.is_finite())
    }

    /// How long the host takes to fetch the result of a query.
    pub fn round_trip(&self) -> CoreClocks {
        CoreClocks(self.chip.agp.round_trip_us * self.chip.core_mhz)
    }

    /// What the program itself needs for a frame.
    pub fn program(&self) -> CoreClocks {
        self.core_clocks(self.host.program())
    }

    fn core_clocks(&self, time: Seconds) -> CoreClocks {
        CoreClocks(time.0 * (self.chip.core_mhz * 1e6))
    }

    pub fn seconds(&self, time: CoreClocks) -> Seconds {
        Seconds(time.0 / (self.chip.core_mhz * 1e6))
    }

    /// The memory clocks in a time, with their fraction.
    pub fn memory_clocks_in(&self, time: Seconds) -> f64 {
        time.0 * self.chip.memory.mhz * 1e6
    }

    /// The memory clocks that drawing could have had in a time, with their fraction.
    pub fn free_memory_clocks_in(&self, time: CoreClocks) -> f64 {
        time.0 / self.per_memory_clock.0
    }
}
