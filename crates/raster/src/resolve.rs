//! The resolve: from the samples of an antialiased surface to its pixels.

use crate::color_buffer::{ColorBuffer, storable};
use crate::dither::pixel_to_565;
use fillrate_chip::Antialiasing;
use fillrate_stream::Rect;

/// Every other channel of a colour, so that each has room for the sum of its samples.
const CHANNEL_PAIR: u32 = 0x00ff_00ff;

impl ColorBuffer {
    /// Hands over a rectangle of pixels inside the surface, one or a few rows at a time. Each is the mean of its samples.
    pub fn resolve(&self, pixels: Rect, take: &mut dyn FnMut(&mut [u32])) {
        let Some(thresholds) = self.late_dither else { return self.average(pixels, take) };
        let columns = pixels.x as usize..pixels.right() as usize;
        let mut places = (pixels.y as usize..).flat_map(|y| columns.clone().map(move |x| (x, y)));
        self.average(pixels, &mut |rows| {
            for (color, (x, y)) in rows.iter_mut().zip(&mut places) {
                *color = pixel_to_565(*color, thresholds[y % 4][x % 4]);
            }
            take(rows);
        });
    }

    fn average(&self, pixels: Rect, take: &mut dyn FnMut(&mut [u32])) {
        let (cells, [across, down]) = (self.samples.cells(pixels), self.samples.grid);
        if cells == pixels {
            return self.scan(cells, take);
        }
        let count = self.samples.count();
        let mean = |sum: u32| (sum + count / 2 * 0x0001_0001) >> count.ilog2() & CHANNEL_PAIR;
        // Samples that are averaged at scan-out are never stored again, and so keep the bits that the mean gains.
        let stored = self.samples.method != Antialiasing::Jittered;
        let (mut sums, mut row, mut added) = (vec![[0; 2]; pixels.width as usize], Vec::new(), 0);
        self.scan(cells, |rows| {
            for samples in rows.chunks(cells.width as usize) {
                for (sum, samples) in sums.iter_mut().zip(samples.chunks(across as usize)) {
                    for sample in samples {
                        *sum = [sum[0] + (sample & CHANNEL_PAIR), sum[1] + (sample >> 8 & CHANNEL_PAIR)];
                    }
                }
                added += 1;
                if added % down == 0 {
                    let means = sums.iter_mut().map(std::mem::take).map(|[even, odd]| mean(even) | mean(odd) << 8);
                    row.clear();
                    row.extend(means.map(|color| if stored { storable(color, self.format) } else { color }));
                    take(&mut row);
                }
            }
        });
    }
}
