//! All the buffers of a frame in one picture: colour and alpha above, depth and stencil below.
//!
//! Alpha and stencil are greys. Depth is the number whose bytes are red, green and blue, highest first.

use crate::output;
use fillrate_gpu::Pictures;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgb, RgbImage};
use std::path::Path;
use std::{fmt, io};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Buffer {
    Color,
    Depth,
    Stencil,
}

impl Buffer {
    pub(super) const ALL: [Self; 3] = [Self::Color, Self::Depth, Self::Stencil];

    /// One of its values, as a message gives it.
    pub(super) fn format(self, value: u32) -> String {
        if self == Self::Color { format!("#{value:08x}") } else { value.to_string() }
    }

    /// How far apart two of its values are: for colour, in the channel that differs most.
    pub(super) fn distance(self, [a, b]: [u32; 2]) -> u32 {
        let channels = a.to_be_bytes().into_iter().zip(b.to_be_bytes());
        if self == Self::Color { channels.map(|(a, b)| a.abs_diff(b)).fold(0, u8::max).into() } else { a.abs_diff(b) }
    }
}

impl fmt::Display for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Color => "colour",
            Self::Depth => "depth",
            Self::Stencil => "stencil",
        })
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Atlas(RgbImage);

impl Atlas {
    pub(super) fn new(pictures: &Pictures) -> Self {
        let (width, height) = (pictures.width, pictures.height);
        Self(RgbImage::from_fn(2 * width, 2 * height, |x, y| {
            let pixel = (y % height * width + x % width) as usize;
            let [red, green, blue, alpha] = pictures.color[pixel];
            let [_, depth @ ..] = pictures.depth.get(pixel).map_or([0; 4], |depth| depth.to_be_bytes());
            Rgb(match (x < width, y < height) {
                (true, true) => [red, green, blue],
                (false, true) => [alpha; 3],
                (true, false) => depth,
                (false, false) => [pictures.stencil.get(pixel).copied().unwrap_or(0); 3],
            })
        }))
    }

    pub(super) fn read(path: &Path) -> image::ImageResult<Self> {
        Ok(Self(image::ImageReader::open(path)?.with_guessed_format()?.decode()?.into_rgb8()))
    }

    /// Takes what was read as either an atlas like `other`, or just its colour, in which case the rest is copied from
    /// `other`. Gives the width and height of a picture that is neither.
    pub(super) fn completed_from(self, other: &Self) -> Result<Self, (u32, u32)> {
        match self.0.dimensions() {
            _ if self.fits(other) => Ok(self),
            size if size == other.size() => {
                let mut whole = other.clone();
                image::imageops::replace(&mut whole.0, &self.0, 0, 0);
                Ok(whole)
            }
            size => Err(size),
        }
    }

    pub(super) fn write(&self, path: &Path) -> io::Result<()> {
        write_png(&self.0, path)
    }

    /// The frame's width and height.
    pub(super) fn size(&self) -> (u32, u32) {
        (self.0.width() / 2, self.0.height() / 2)
    }

    /// Colour is RGBA, red highest.
    pub(super) fn value(&self, buffer: Buffer, pixel: (u32, u32)) -> u32 {
        let [Rgb([red, green, blue]), Rgb([alpha, ..])] = self.cells(buffer, pixel);
        u32::from_be_bytes(match buffer {
            Buffer::Color => [red, green, blue, alpha],
            Buffer::Depth => [0, red, green, blue],
            Buffer::Stencil => [0, 0, 0, red],
        })
    }

    /// Where a buffer differs from that of an atlas of the same size, row by row.
    pub(super) fn differences(&self, other: &Self, buffer: Buffer) -> impl Iterator<Item = (u32, u32)> {
        let (width, height) = self.size();
        let pixels = (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)));
        pixels.filter(move |&pixel| self.cells(buffer, pixel) != other.cells(buffer, pixel))
    }

    /// Writes this atlas, another of its size, and a dimmed copy in which what differs is magenta, side by side.
    pub(super) fn write_difference(&self, actual: &Self, path: &Path) -> io::Result<()> {
        let (width, height) = self.0.dimensions();
        let image = RgbImage::from_fn(3 * width, height, |x, y| {
            let (old, new) = (self.0[(x % width, y)], actual.0[(x % width, y)]);
            match x / width {
                0 => old,
                1 => new,
                _ if old == new => Rgb([old[1] / 4; 3]),
                _ => Rgb([255, 0, 255]),
            }
        });
        write_png(&image, path)
    }

    /// The cells that hold one pixel of a buffer. Only colour has two that differ.
    fn cells(&self, buffer: Buffer, (x, y): (u32, u32)) -> [Rgb<u8>; 2] {
        let (width, height) = self.size();
        let places = match buffer {
            Buffer::Color => [(x, y), (x + width, y)],
            Buffer::Depth => [(x, y + height); 2],
            Buffer::Stencil => [(x + width, y + height); 2],
        };
        places.map(|place| self.0[place])
    }

    /// Whether another atlas can be compared with this one pixel by pixel.
    pub(super) fn fits(&self, other: &Self) -> bool {
        self.0.dimensions() == other.0.dimensions()
    }
}

/// Compressed harder than a run's frames are, since these files are kept under version control.
fn write_png(image: &RgbImage, path: &Path) -> io::Result<()> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive);
    image.write_with_encoder(encoder).map_err(io::Error::other)?;
    output::write(path, &bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_has_each_buffer_in_its_corner() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/golden-1/expected/square.tnt.0.png");
        let atlas = Atlas::read(Path::new(path)).unwrap();
        assert_eq!(Buffer::ALL.map(|buffer| atlas.value(buffer, (2, 1))), [0xff99_0033, 0x40_0000, 7]);
        assert_eq!(Buffer::ALL.map(|buffer| atlas.value(buffer, (1, 2))), [0x0000_ff00, 0xff_ffff, 7]);
    }
}
