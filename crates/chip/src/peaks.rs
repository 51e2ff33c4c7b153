//! The sizes and peaks that a data sheet would give.

use crate::{Chip, Memory};

impl Memory {
    /// Bytes that cross the bus in a memory clock.
    pub fn clock_bytes(&self) -> u32 {
        self.bus_bits / 8 * if self.ddr { 2 } else { 1 }
    }

    /// Bytes of the smallest access.
    pub fn burst_bytes(&self) -> u32 {
        (self.bus_bits / 8 * self.burst_length).max(self.clock_bytes())
    }
}

impl Chip {
    /// What the memory bus carries if it never waits.
    pub fn peak_bytes_per_second(&self) -> f64 {
        self.memory.mhz * 1e6 * f64::from(self.memory.clock_bytes())
    }

    /// What the pipes draw if they never wait.
    pub fn peak_pixels_per_second(&self) -> f64 {
        self.core_mhz * 1e6 * f64::from(self.pixel.pipes)
    }
}
