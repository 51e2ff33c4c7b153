//! Scan-out and refresh: the claims on the memory bus that grow with time, and not with work.

use fillrate_activity::Surface;
use fillrate_chip::{Antialiasing, Chip, Error};

/// The picture that is sent to the monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DisplayMode {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// The bytes that are fetched for a pixel.
    pub pixel_bytes: u32,
}

impl DisplayMode {
    /// The mode in which a chip shows a window. Jittered buffers are all fetched; other samples are resolved first.
    pub fn of(window: &Surface, chip: &Chip) -> Self {
        let Surface { width, height, pixel_bytes, .. } = window.resolved();
        let fetched =
            if chip.fsaa.method == Antialiasing::Jittered { window.samples[0] * window.samples[1] } else { 1 };
        Self { width, height, pixel_bytes: pixel_bytes * fetched }
    }
}

/// What scan-out and refresh take of one chip's memory bus.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Background {
    pub scanout_bytes_per_second: f64,
    /// Shares of all memory clocks. That of scan-out covers its data, and a page miss for each fetch.
    pub scanout_share: f64,
    pub refresh_share: f64,
}

impl Background {
    pub fn new(Chip { memory, display, sli, .. }: &Chip, mode: Option<DisplayMode>) -> Self {
        let picture = |mode: DisplayMode| f64::from(mode.width) * f64::from(mode.height) * f64::from(mode.pixel_bytes);
        let (bytes_per_second, fetch_bytes) =
            (mode.map_or(0.0, picture) / f64::from(sli.chips) * display.refresh_hz, f64::from(display.fetch_bytes));
        let fetch_clocks = fetch_bytes / f64::from(memory.clock_bytes()) + f64::from(memory.trp + memory.trcd);
        Self {
            scanout_bytes_per_second: bytes_per_second,
            scanout_share: bytes_per_second / fetch_bytes * fetch_clocks / (memory.mhz * 1e6),
            refresh_share: f64::from(memory.trfc) / (memory.refresh_us * memory.mhz),
        }
    }

    /// The share that is left for drawing.
    pub fn free_share(&self) -> f64 {
        1.0 - self.refresh_share - self.scanout_share
    }
}

/// Refuses a chip whose memory has no time left for drawing after refresh and the scan-out of this mode.
pub fn check_display(chip: &Chip, mode: DisplayMode) -> Result<(), Error> {
    let background = Background::new(chip, Some(mode));
    if background.free_share() > 0.0 {
        return Ok(());
    }
    let reason = format!(
        "scan-out of {}x{} at {} bits would take {:.0}% of the time of {}'s memory bus; lower it (0 turns scan-out off), \
         or raise `memory.mhz` or `memory.bus_bits`",
        mode.width,
        mode.height,
        mode.pixel_bytes * 8,
        100.0 * background.scanout_share / (1.0 - background.refresh_share),
        chip.name,
    );
    Err(Error::Impossible { key: "display.refresh_hz".into(), value: chip.display.refresh_hz.to_string(), reason })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scanout_must_leave_time_for_drawing() {
        // A fetch of 256 bytes takes 16 + 6 of 110 million clocks a second: at most 1280 MB/s, less refresh.
        let mode = DisplayMode { width: 1000, height: 1000, pixel_bytes: 4 };
        let check = |hz| check_display(&Chip::load(&format!("tnt,display.refresh_hz={hz}")).unwrap(), mode);
        assert!(check(318).is_ok());
        assert!(check(319).unwrap_err().to_string().starts_with("`display.refresh_hz` cannot be 319"));
    }
}
