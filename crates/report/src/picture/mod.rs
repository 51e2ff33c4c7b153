//! Buffers and heat maps as pictures.

mod scale;
mod view;

pub use view::View;

use fillrate_gpu::Pictures;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// An image for people to look at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// The pixels, top row first.
    pub pixels: Vec<Rgb>,
}

impl Picture {
    /// The colour buffer.
    pub fn color(pictures: &Pictures) -> Self {
        let pixels = pictures.color.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        Self { width: pictures.width, height: pictures.height, pixels }
    }

    /// The picture at half its size, each pixel the mean of four. An odd last row or column counts twice.
    pub(crate) fn halved(&self) -> Self {
        let width = self.width as usize;
        let mut pixels = Vec::with_capacity(self.pixels.len() / 4);
        for rows in self.pixels.chunks(2 * width) {
            let (upper, lower) = (&rows[..width], &rows[rows.len() - width..]);
            for left in (0..width).step_by(2) {
                let right = (left + 1).min(width - 1);
                let [a, b, c, d] = [upper[left], upper[right], lower[left], lower[right]];
                let mean = |at: usize| ((a[at] as u16 + b[at] as u16 + c[at] as u16 + d[at] as u16) / 4) as u8;
                pixels.push([mean(0), mean(1), mean(2)]);
            }
        }
        Self { width: self.width.div_ceil(2), height: self.height.div_ceil(2), pixels }
    }

    /// Every other pixel of every other row, which makes no colour that the picture did not have.
    pub(crate) fn thinned(&self) -> Self {
        let rows = self.pixels.chunks(self.width as usize).step_by(2);
        let pixels = rows.flat_map(|row| row.iter().step_by(2).copied()).collect();
        Self { width: self.width.div_ceil(2), height: self.height.div_ceil(2), pixels }
    }

    /// Reads back a file from [`png`](Self::png).
    pub(crate) fn from_png(png: &[u8]) -> Self {
        let image = image::load_from_memory_with_format(png, image::ImageFormat::Png).expect("we wrote it").into_rgb8();
        Self { width: image.width(), height: image.height(), pixels: image.as_chunks().0.to_vec() }
    }

    /// The picture as a PNG file, compressed for speed.
    pub fn png(&self) -> Vec<u8> {
        encode_png(self.pixels.as_flattened(), self.width, self.height, ExtendedColorType::Rgb8)
    }
}

/// Pixels as a PNG file, compressed for speed.
pub(crate) fn encode_png(bytes: &[u8], width: u32, height: u32, layout: ExtendedColorType) -> Vec<u8> {
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Adaptive)
        .write_image(bytes, width, height, layout)
        .expect("a picture is never empty, and writing to memory cannot fail");
    png
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_takes_means_and_thinning_takes_pixels() {
        let picture =
            Picture { width: 3, height: 3, pixels: [0, 4, 20, 8, 12, 40, 50, 70, 90].map(|grey| [grey; 3]).into() };
        assert_eq!(picture.halved().pixels, [6, 30, 60, 90].map(|grey| [grey; 3]));
        assert_eq!(picture.thinned().pixels, [0, 20, 50, 90].map(|grey| [grey; 3]));
    }
}
