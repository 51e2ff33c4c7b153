//! The sizes and peaks that a data sheet would give.

use crate::{Chip, Memory};

impl Memory {
    /// Bytes that cross the bus in a memory clock, in all its channels.
    pub fn clock_bytes(&self) -> u32 {
        self.bus_bits / 8 * if self.ddr { 2 } else { 1 }
    }

    /// Bytes of the smallest access.
    pub fn burst_bytes(&self) -> u32 {
        (self.bus_bits / 8 * self.burst_length).max(self.clock_bytes()) / self.channels
    }

    /// Memory clocks that it takes.
    pub fn burst_clocks(&self) -> u32 {
        self.burst_bytes() * self.channels / self.clock_bytes()
    }
}

impl Chip {
    /// The memories that hold only textures: one for each texture unit, or none.
    pub fn texture_memories(&self) -> u32 {
        if self.memory.texture_mb > 0 { self.pixel.texture_units } else { 0 }
    }

    /// The memory buses of all chips.
    pub fn memory_buses(&self) -> u32 {
        self.sli.chips * (1 + self.texture_memories())
    }

    /// The video memory of all chips, in MiB.
    pub fn memory_mb(&self) -> u32 {
        self.sli.chips * (self.memory.size_mb + self.texture_memories() * self.memory.texture_mb)
    }

    /// The bytes of a chip's video memory that a tiler keeps for its sorted scene.
    pub fn bin_bytes(&self) -> u64 {
        let bytes = (u64::from(self.tiler.buffer_kb) << 10).min(u64::from(self.memory.size_mb) << 19);
        if self.tiler.enabled { bytes } else { 0 }
    }

    /// What the memory buses carry if they never wait.
    pub fn peak_bytes_per_second(&self) -> f64 {
        self.memory.mhz * 1e6 * f64::from(self.memory.clock_bytes() * self.memory_buses())
    }

    /// What the pipes draw if they never wait.
    pub fn peak_pixels_per_second(&self) -> f64 {
        self.core_mhz * 1e6 * f64::from(self.pixel.pipes * self.sli.chips)
    }

    /// Its pipes times their texture units, as in `2x1`, or `2 of 2x1` with two chips.
    pub fn describe_pipes(&self) -> String {
        several(self.sli.chips, format!("{}x{}", self.pixel.pipes, self.pixel.texture_units))
    }

    /// Its independent buses and channels, as in `128-bit SDR` or `4 of 32-bit DDR`.
    pub fn describe_bus(&self) -> String {
        let Memory { bus_bits, channels, ddr, .. } = self.memory;
        several(
            self.memory_buses() * channels,
            format!("{}-bit {}", bus_bits / channels, if ddr { "DDR" } else { "SDR" }),
        )
    }
}

fn several(count: u32, each: String) -> String {
    if count == 1 { each } else { format!("{count} of {each}") }
}
