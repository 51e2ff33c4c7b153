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

    fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> Rgb) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, pixels: places.map(|(x, y)| pixel(x, y)).collect() }
    }

    fn at(&self, x: u32, y: u32) -> Option<Rgb> {
        (x < self.width && y < self.height).then(|| self.pixels[y as usize * self.width as usize + x as usize])
    }

    /// The picture at half its size, each pixel the mean of four.
    pub(crate) fn halved(&self) -> Self {
        Self::from_fn(self.width.div_ceil(2), self.height.div_ceil(2), |x, y| {
            let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| self.at(2 * x + dx, 2 * y + dy));
            let present = || corners.iter().flatten();
            let mean =
                |channel: usize| present().map(|rgb| usize::from(rgb[channel])).sum::<usize>() / present().count();
            [0, 1, 2].map(|channel| mean(channel) as u8)
        })
    }

    /// Reads back a file from [`png`](Self::png).
    pub(crate) fn from_png(png: &[u8]) -> Self {
        let image = image::load_from_memory_with_format(png, image::ImageFormat::Png).expect("we wrote it").into_rgb8();
        Self { width: image.width(), height: image.height(), pixels: image.pixels().map(|pixel| pixel.0).collect() }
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
