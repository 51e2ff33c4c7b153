//! `D3DFORMAT`: how pixels lie in memory, and how a chip is asked to store them.

use super::depth_format::DepthFormat;
use crate::texels::{Field, S3tc, little_endian};
use fillrate_stream::{Image, SurfaceFormat, TextureFormat};

/// The colours, with alpha, that the indices of a palettised texture stand for.
pub type Palette = [[u8; 4]; 256];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    /// Bytes in a pixel, and the masks of red, green, blue and alpha. Missing colour is black, missing alpha one.
    Packed(usize, [u32; 4]),
    /// Bytes in a pixel, and the masks of two signed offsets and of luminance.
    Bump(usize, [u32; 3]),
    /// Bytes in a pixel: an index, and perhaps alpha.
    Indexed(usize),
    /// Two pixels in four bytes, of which these hold the first brightness, and blue and red differences.
    Yuv([usize; 3]),
    S3tc(S3tc),
}

/// What the pixels of a resource are.
#[derive(Clone, Copy)]
pub enum PixelFormat {
    Color(Format),
    Depth(DepthFormat),
}

impl PixelFormat {
    pub fn from_code(code: u32) -> Option<Self> {
        Format::from_code(code).map(Self::Color).or(DepthFormat::from_code(code).map(Self::Depth))
    }
}

/// A format of colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    encoding: Encoding,
    pub stored_as: TextureFormat,
}

impl Format {
    pub const P8: Self = Self { encoding: Encoding::Indexed(1), stored_as: TextureFormat::Palette };
    pub const X8R8G8B8: Self =
        Self { encoding: Encoding::Packed(4, [0xff_0000, 0xff00, 0xff, 0]), stored_as: TextureFormat::Rgb888 };

    pub fn from_code(code: u32) -> Option<Self> {
        use Encoding::{Bump, Indexed, Packed, Yuv};
        use TextureFormat as Stored;
        let (encoding, stored_as) = match (code, &code.to_le_bytes()) {
            (20, _) => (Packed(3, [0xff_0000, 0xff00, 0xff, 0]), Stored::Rgb888), // R8G8B8
            (21, _) => (Packed(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000]), Stored::Rgba8888), // A8R8G8B8
            (22, _) => (Packed(4, [0xff_0000, 0xff00, 0xff, 0]), Stored::Rgb888), // X8R8G8B8
            (23, _) => (Packed(2, [0xf800, 0x7e0, 0x1f, 0]), Stored::Rgb565),     // R5G6B5
            (24, _) => (Packed(2, [0x7c00, 0x3e0, 0x1f, 0]), Stored::Rgb555),     // X1R5G5B5
            (25, _) => (Packed(2, [0x7c00, 0x3e0, 0x1f, 0x8000]), Stored::Rgba5551), // A1R5G5B5
            (26, _) => (Packed(2, [0xf00, 0xf0, 0xf, 0xf000]), Stored::Rgba4444), // A4R4G4B4
            (27, _) => (Packed(1, [0xe0, 0x1c, 0x3, 0]), Stored::Rgb332),         // R3G3B2
            (28, _) => (Packed(1, [0, 0, 0, 0xff]), Stored::Alpha),               // A8
            (29, _) => (Packed(2, [0xe0, 0x1c, 0x3, 0xff00]), Stored::Rgba8888),  // A8R3G3B2
            (30, _) => (Packed(2, [0xf00, 0xf0, 0xf, 0]), Stored::Rgba4444),      // X4R4G4B4
            (31, _) => (Packed(4, [0x3ff, 0xf_fc00, 0x3ff0_0000, 0xc000_0000]), Stored::Rgba8888), // A2B10G10R10
            (32, _) => (Packed(4, [0xff, 0xff00, 0xff_0000, 0xff00_0000]), Stored::Rgba8888), // A8B8G8R8
            (33, _) => (Packed(4, [0xff, 0xff00, 0xff_0000, 0]), Stored::Rgb888), // X8B8G8R8
            (35, _) => (Packed(4, [0x3ff0_0000, 0xf_fc00, 0x3ff, 0xc000_0000]), Stored::Rgba8888), // A2R10G10B10
            (40, _) => (Indexed(2), Stored::Rgba8888),                            // A8P8
            (41, _) => (Indexed(1), Stored::Palette),                             // P8
            (50, _) => (Packed(1, [0xff, 0xff, 0xff, 0]), Stored::Luminance),     // L8
            (51, _) => (Packed(2, [0xff, 0xff, 0xff, 0xff00]), Stored::LuminanceAlpha), // A8L8
            (52, _) => (Packed(1, [0xf, 0xf, 0xf, 0xf0]), Stored::LuminanceAlpha), // A4L4
            (60, _) => (Bump(2, [0xff, 0xff00, 0]), Stored::Bump),                // V8U8
            (61, _) => (Bump(2, [0x1f, 0x3e0, 0xfc00]), Stored::Bump),            // L6V5U5
            (62, _) => (Bump(4, [0xff, 0xff00, 0xff_0000]), Stored::Rgb888),      // X8L8V8U8
            (63, _) => (Bump(4, [0xff, 0xff00, 0]), Stored::Rgb888),              // Q8W8V8U8
            (64, _) => (Bump(4, [0xffff, 0xffff_0000, 0]), Stored::Rgb888),       // V16U16
            (65, _) => (Bump(4, [0x3ff, 0x1f_fc00, 0]), Stored::Rgb888),          // W11V11U10
            (67, _) => (Bump(4, [0x3ff, 0xf_fc00, 0]), Stored::Rgb888),           // A2W10V10U10
            (81, _) => (Packed(2, [0xffff, 0xffff, 0xffff, 0]), Stored::Luminance), // L16
            (_, b"UYVY") => (Yuv([1, 0, 2]), Stored::Rgb565),
            (_, b"YUY2") => (Yuv([0, 1, 3]), Stored::Rgb565),
            (_, b"DXT1") => (Encoding::S3tc(S3tc::Dxt1), Stored::Dxt1),
            (_, b"DXT2" | b"DXT3") => (Encoding::S3tc(S3tc::Dxt3), Stored::Dxt5),
            (_, b"DXT4" | b"DXT5") => (Encoding::S3tc(S3tc::Dxt5), Stored::Dxt5),
            _ => return None,
        };
        Some(Self { encoding, stored_as })
    }

    /// The format of so many bytes with these masks of red, green, blue and alpha.
    pub fn packed(bytes: usize, masks: [u32; 4]) -> Option<Self> {
        let stored_as = match (bytes, masks[3]) {
            (..=2, 0) => TextureFormat::Rgb565,
            (..=2, _) => TextureFormat::Rgba4444,
            (_, 0) => TextureFormat::Rgb888,
            _ => TextureFormat::Rgba8888,
        };
        Self::named(Encoding::Packed(bytes, masks), stored_as).filter(|_| are_fields(bytes, &masks))
    }

    /// The format of so many bytes with these masks of two offsets and of luminance.
    pub fn bump(bytes: usize, masks: [u32; 3]) -> Option<Self> {
        let is_signed = masks[..2].iter().all(|mask| mask.count_ones() > 1);
        Self::named(Encoding::Bump(bytes, masks), TextureFormat::Bump)
            .filter(|_| is_signed && are_fields(bytes, &masks))
    }

    /// The `D3DFORMAT` of an encoding, or else one that is stored as given.
    fn named(encoding: Encoding, stored_as: TextureFormat) -> Option<Self> {
        let named = (20..=81).filter_map(Self::from_code).find(|format| format.encoding == encoding);
        named.or(Some(Self { encoding, stored_as }))
    }

    /// The nearest format that can be drawn to.
    pub fn as_target(self) -> SurfaceFormat {
        match self.stored_as {
            TextureFormat::Rgb888 => SurfaceFormat::Rgb888,
            TextureFormat::Rgb565 | TextureFormat::Rgb555 | TextureFormat::Rgba5551 => SurfaceFormat::Rgb565,
            TextureFormat::Palette => SurfaceFormat::Palette,
            _ => SurfaceFormat::Rgba8888,
        }
    }

    pub fn has_palette(self) -> bool {
        matches!(self.encoding, Encoding::Indexed(_))
    }

    pub fn has_alpha(self) -> bool {
        !matches!(self.encoding, Encoding::Packed(_, [.., 0]) | Encoding::Indexed(1) | Encoding::Yuv(_))
    }

    /// The bytes of a pixel, unless pixels are stored in blocks.
    pub fn pixel_bytes(self) -> Option<usize> {
        let (across, down, bytes) = self.block();
        (across * down == 1).then_some(bytes)
    }

    /// The bits of a pixel that a blit compares with its key.
    pub fn key_mask(self) -> u32 {
        match self.encoding {
            Encoding::Packed(_, [red, green, blue, _]) => red | green | blue,
            Encoding::Indexed(_) => 0xff,
            _ => u32::MAX,
        }
    }

    /// The colour of one pixel.
    pub fn color(self, pixel: u32, palette: &Palette) -> Option<[u8; 4]> {
        Some(self.decode(1, 1, &pixel.to_le_bytes(), self.pixel_bytes()?, palette)?.pixels()[0])
    }

    /// What makes the nearest pixel to a colour, if the format has plain channels.
    pub fn encoder(self) -> Option<impl Fn([u8; 4]) -> u32> {
        let Encoding::Packed(_, masks) = self.encoding else { return None };
        let field = |(channel, mask): (u8, u32)| {
            let shift = mask.trailing_zeros() % 32;
            ((u32::from(channel) * (mask >> shift) + 127) / 255) << shift
        };
        Some(move |color: [u8; 4]| color.into_iter().zip(masks).map(field).fold(0, |pixel, field| pixel | field))
    }

    /// The width and height of the pixels that are stored together, and their bytes.
    pub fn block(self) -> (u32, u32, usize) {
        match self.encoding {
            Encoding::Packed(bytes, _) | Encoding::Bump(bytes, _) | Encoding::Indexed(bytes) => (1, 1, bytes),
            Encoding::Yuv(_) => (2, 1, 4),
            Encoding::S3tc(s3tc) => (4, 4, s3tc.block_bytes()),
        }
    }

    /// The bytes in a row of blocks, and the number of rows, that hold an image of this size.
    pub fn extent(self, width: u32, height: u32) -> (usize, usize) {
        let (across, down, bytes) = self.block();
        (width.div_ceil(across) as usize * bytes, height.div_ceil(down) as usize)
    }

    /// Decodes rows that lie `pitch` bytes apart; `None` if `data` is too short for them.
    pub fn decode(self, width: u32, height: u32, data: &[u8], pitch: usize, palette: &Palette) -> Option<Image> {
        let (row_bytes, row_count) = self.extent(width, height);
        let rows = rows(data, pitch, row_bytes, row_count)?;
        let mut pixels = Vec::with_capacity(width as usize * row_count);
        match self.encoding {
            Encoding::S3tc(s3tc) => return s3tc.decode(width, height, data, pitch),
            // By far the commonest, and it needs no division.
            Encoding::Packed(4, [0xff_0000, 0xff00, 0xff, alpha]) => {
                let opaque = if alpha == 0 { u8::MAX } else { 0 };
                rows.for_each(|row| pixels.extend(row.as_chunks().0.iter().map(|&[b, g, r, a]| [r, g, b, a | opaque])));
            }
            Encoding::Packed(bytes, masks) => {
                let fields = masks.map(|mask| (mask != 0).then(|| Field::of_mask(mask)));
                let pixel =
                    |word| std::array::from_fn(|i| fields[i].map_or([0, 0, 0, u8::MAX][i], |field| field.byte(word)));
                rows.for_each(|row| pixels.extend(row.chunks(bytes).map(little_endian).map(pixel)));
            }
            Encoding::Bump(bytes, [u, v, luminance]) => {
                let luminance = (luminance != 0).then(|| Field::of_mask(luminance));
                let pixel =
                    |word| [offset(word, u), offset(word, v), luminance.map_or(u8::MAX, |l| l.byte(word)), u8::MAX];
                rows.for_each(|row| pixels.extend(row.chunks(bytes).map(little_endian).map(pixel)));
            }
            Encoding::Indexed(bytes) => pixels.extend(rows.flat_map(|row| row.chunks(bytes)).map(|pixel| {
                let [red, green, blue, alpha] = palette[usize::from(pixel[0])];
                [red, green, blue, pixel.get(1).copied().unwrap_or(alpha)]
            })),
            Encoding::Yuv([y, u, v]) => pixels.extend(rows.flat_map(|row| {
                let pairs = row.chunks(4).flat_map(move |pair| [y, y + 2].map(|y| from_yuv(pair[y], pair[u], pair[v])));
                pairs.take(width as usize)
            })),
        }
        Image::new(width, height, pixels)
    }
}

/// `count` rows of `length` bytes that start `pitch` apart, if `data` holds them. The last needs no padding.
pub fn rows(data: &[u8], pitch: usize, length: usize, count: usize) -> Option<impl Iterator<Item = &[u8]>> {
    let end = count.checked_sub(1)?.checked_mul(pitch)?.checked_add(length)?;
    let data = data.get(..end).filter(|_| (1..=pitch).contains(&length))?;
    Some(data.chunks(pitch).map(move |row| &row[..length]))
}

/// Whether each mask is empty, or up to 16 bits side by side in a pixel of one to four bytes.
fn are_fields(bytes: usize, masks: &[u32]) -> bool {
    let is_field = |&mask: &u32| {
        let (bits, end) = (mask.count_ones(), 32 - mask.leading_zeros());
        mask == 0 || bits <= 16 && end - mask.trailing_zeros() == bits && end as usize <= 8 * bytes
    };
    (1..=4).contains(&bytes) && masks.iter().all(is_field)
}

/// A signed field, as 128 plus its share of 127.
fn offset(word: u32, mask: u32) -> u8 {
    let value = (word << mask.leading_zeros()) as i32 >> (32 - mask.count_ones());
    let full = (1 << (mask.count_ones() - 1)) - 1;
    (128 + (value * 254 + value.signum() * full) / (2 * full)).clamp(0, 255) as u8
}

/// ITU-R BT.601, with brightness from 16 to 235.
fn from_yuv(y: u8, u: u8, v: u8) -> [u8; 4] {
    let (y, u, v) = (298 * (i32::from(y) - 16), i32::from(u) - 128, i32::from(v) - 128);
    let channel = |sum: i32| ((sum + 128) >> 8).clamp(0, 255) as u8;
    [channel(y + 409 * v), channel(y - 100 * u - 208 * v), channel(y + 516 * u), u8::MAX]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(code: u32, data: &[u8]) -> Vec<[u8; 4]> {
        let format = Format::from_code(code).unwrap();
        let palette = std::array::from_fn(|index| [index as u8, 1, 2, 3]);
        format.decode(format.block().0, 1, data, data.len(), &palette).unwrap().pixels().to_vec()
    }

    #[test]
    fn channels_lie_where_the_formats_name_them() {
        let cases: &[(u32, &[u8], [u8; 4])] = &[
            (20, &[1, 2, 3], [3, 2, 1, 255]),
            (21, &[1, 2, 3, 4], [3, 2, 1, 4]),
            (22, &[1, 2, 3, 4], [3, 2, 1, 255]),
            (23, &[0xe0, 0x07], [0, 255, 0, 255]),
            (24, &[0x00, 0x7c], [255, 0, 0, 255]),
            (25, &[0x1f, 0x00], [0, 0, 255, 0]),
            (26, &[0x34, 0x12], [0x22, 0x33, 0x44, 0x11]),
            (27, &[0b1110_0001], [255, 0, 85, 255]),
            (28, &[9], [0, 0, 0, 9]),
            (40, &[7, 9], [7, 1, 2, 9]),
            (41, &[7], [7, 1, 2, 3]),
            (51, &[7, 9], [7, 7, 7, 9]),
            (52, &[0x1f], [255, 255, 255, 0x11]),
            (60, &[0x7f, 0xff], [255, 127, 255, 255]),
            (61, &[0x11, 0x00], [1, 128, 0, 255]),
            (64, &[0x00, 0x80, 0x00, 0x40], [1, 192, 255, 255]),
        ];
        for &(code, data, expected) in cases {
            assert_eq!(decode(code, data), [expected], "format {code}");
        }
    }

    #[test]
    fn masks_name_formats_and_colours_come_back_as_their_pixels() {
        let format = Format::packed(2, [0xf800, 0x7e0, 0x1f, 0]).unwrap();
        assert!(Some(format) == Format::from_code(23));
        let encode = format.encoder().unwrap();
        assert!((0..=0xffff).step_by(7).all(|pixel| encode(format.color(pixel, &[[0; 4]; 256]).unwrap()) == pixel));
        assert!([[0xf0f, 0, 0, 0], [0x1_0000, 0, 0, 0]].iter().all(|&masks| Format::packed(2, masks).is_none()));
    }

    #[test]
    fn video_formats_share_colour_between_two_pixels() {
        let black_and_white = [[0, 0, 0, 255], [255; 4]];
        assert_eq!(decode(u32::from_le_bytes(*b"YUY2"), &[16, 128, 235, 128]), black_and_white);
        assert_eq!(decode(u32::from_le_bytes(*b"UYVY"), &[128, 16, 128, 235]), black_and_white);
        assert_eq!(decode(u32::from_le_bytes(*b"YUY2"), &[81, 90, 81, 240])[0], [255, 0, 0, 255]);
    }
}
