//! The filter between a 16-bit colour buffer and the monitor, which 3dfx sold as "22-bit colour".
//!
//! Glide shows which kernel is used when, and its thresholds. That all four pixels weigh the same is assumed.

use crate::frame::Pictures;
use fillrate_chip::ScanoutFilter;

/// A neighbour's red, green or blue that differs by more than this is taken for an edge, and is left out.
const THRESHOLDS: [u8; 3] = [16, 8, 16];
/// From this width on, the filter cannot hold the row above.
const WIDE: u32 = 1024;

impl Pictures {
    /// The colour that reaches the monitor, if the chip's filter at scan-out makes it differ from the buffer's.
    pub fn on_monitor(&self) -> Option<Vec<[u8; 4]>> {
        let kernel = match self.filter {
            ScanoutFilter::Off => return None,
            ScanoutFilter::Square if self.width < WIDE => [(-1, -1), (0, -1), (-1, 0), (0, 0)],
            _ => [(-2, 0), (-1, 0), (0, 0), (1, 0)],
        };
        let (width, height) = (self.width as i32, self.height as i32);
        let at = |x: i32, y: i32| self.color[(y.max(0) * width + x.clamp(0, width - 1)) as usize];
        let smoothed = |(x, y): (i32, i32)| {
            let (mut pixel, neighbours) = (at(x, y), kernel.map(|(dx, dy)| at(x + dx, y + dy)));
            for (channel, threshold) in THRESHOLDS.into_iter().enumerate() {
                let own = pixel[channel];
                let near = |other: u8| u16::from(if other.abs_diff(own) <= threshold { other } else { own });
                pixel[channel] = ((neighbours.iter().map(|other| near(other[channel])).sum::<u16>() + 2) / 4) as u8;
            }
            pixel
        };
        Some((0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(smoothed).collect())
    }
}
