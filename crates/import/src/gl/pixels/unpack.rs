//! How pixels lie in the program's memory.

use crate::apitrace::Value;
use crate::gl::prelude::*;
use crate::gl::scalar::Scalar;
use crate::texels::{Field, little_endian};
use std::sync::Arc;
use stream::Rect;

pub const FUNCTIONS: &[Function] = &[Function::direct("glPixelStore*", store)];

#[derive(Clone, Copy)]
pub struct Unpack {
    swap_bytes: bool,
    lsb_first: bool,
    row_length: u32,
    skip_rows: u32,
    skip_pixels: u32,
    alignment: u32,
    pub buffer: u32,
}

impl Default for Unpack {
    fn default() -> Self {
        Self {
            swap_bytes: false,
            lsb_first: false,
            row_length: 0,
            skip_rows: 0,
            skip_pixels: 0,
            alignment: 4,
            buffer: 0,
        }
    }
}

fn store(gl: &mut Gl, a: &Args) -> GlResult {
    let unpack = &mut gl.cx.unpack;
    match a.u32(0) {
        GL_UNPACK_SWAP_BYTES => unpack.swap_bytes = a.f32(1) != 0.0,
        GL_UNPACK_LSB_FIRST => unpack.lsb_first = a.f32(1) != 0.0,
        GL_UNPACK_ROW_LENGTH => unpack.row_length = a.count(1)?,
        GL_UNPACK_SKIP_ROWS => unpack.skip_rows = a.count(1)?,
        GL_UNPACK_SKIP_PIXELS => unpack.skip_pixels = a.count(1)?,
        GL_UNPACK_ALIGNMENT => unpack.alignment = require(matches!(a.u32(1), 1 | 2 | 4 | 8)).map(|()| a.u32(1))?,
        // What is read back is not kept, and 3D images are not read.
        GL_PACK_SWAP_BYTES..=GL_PACK_ALIGNMENT | GL_PACK_SKIP_IMAGES..=GL_UNPACK_IMAGE_HEIGHT => {}
        GL_PACK_INVERT_MESA | GL_UNPACK_CLIENT_STORAGE_APPLE => {}
        other => return Err(GlError::Enum(other)),
    }
    Ok(())
}

/// Stands for red, green and blue together.
const GREY: usize = 4;

/// The channel of each component of a colour format.
fn channels(format: u32) -> Option<&'static [usize]> {
    Some(match format {
        GL_RED => &[0],
        GL_GREEN => &[1],
        GL_BLUE => &[2],
        GL_ALPHA => &[3],
        GL_RGB => &[0, 1, 2],
        GL_BGR => &[2, 1, 0],
        GL_RGBA => &[0, 1, 2, 3],
        GL_BGRA => &[2, 1, 0, 3],
        GL_ABGR_EXT => &[3, 2, 1, 0],
        GL_LUMINANCE => &[GREY],
        GL_LUMINANCE_ALPHA => &[GREY, 3],
        _ => return None,
    })
}

/// The bits of each component of a packed type.
fn masks(scalar: u32) -> Option<&'static [u32]> {
    Some(match scalar {
        GL_UNSIGNED_BYTE_3_3_2 => &[0xe0, 0x1c, 0x03],
        GL_UNSIGNED_BYTE_2_3_3_REV => &[0x07, 0x38, 0xc0],
        GL_UNSIGNED_SHORT_5_6_5 => &[0xf800, 0x07e0, 0x001f],
        GL_UNSIGNED_SHORT_5_6_5_REV => &[0x001f, 0x07e0, 0xf800],
        GL_UNSIGNED_SHORT_4_4_4_4 => &[0xf000, 0x0f00, 0x00f0, 0x000f],
        GL_UNSIGNED_SHORT_4_4_4_4_REV => &[0x000f, 0x00f0, 0x0f00, 0xf000],
        GL_UNSIGNED_SHORT_5_5_5_1 => &[0xf800, 0x07c0, 0x003e, 0x0001],
        GL_UNSIGNED_SHORT_1_5_5_5_REV => &[0x001f, 0x03e0, 0x7c00, 0x8000],
        GL_UNSIGNED_INT_8_8_8_8 => &[0xff00_0000, 0x00ff_0000, 0x0000_ff00, 0x0000_00ff],
        GL_UNSIGNED_INT_8_8_8_8_REV => &[0x0000_00ff, 0x0000_ff00, 0x00ff_0000, 0xff00_0000],
        GL_UNSIGNED_INT_10_10_10_2 => &[0xffc0_0000, 0x003f_f000, 0x0000_0ffc, 0x0000_0003],
        GL_UNSIGNED_INT_2_10_10_10_REV => &[0x0000_03ff, 0x000f_fc00, 0x3ff0_0000, 0xc000_0000],
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Bits,
    Plain(Scalar),
    Packed(&'static [u32]),
}

/// A format and a type that go together.
#[derive(Clone, Copy)]
pub struct Layout {
    pub format: u32,
    encoding: Encoding,
}

impl Layout {
    pub const BITMAP: Self = Self { format: GL_COLOR_INDEX, encoding: Encoding::Bits };

    pub fn of(format: u32, scalar: u32) -> GlResult<Self> {
        let channels = channels(format);
        if channels.is_none() {
            one_of(format, &[GL_COLOR_INDEX, GL_STENCIL_INDEX, GL_DEPTH_COMPONENT, GL_DEPTH_STENCIL])?;
        }
        let (encoding, valid) = match (scalar, masks(scalar)) {
            (GL_BITMAP, _) => (Encoding::Bits, matches!(format, GL_COLOR_INDEX | GL_STENCIL_INDEX)),
            (GL_UNSIGNED_INT_24_8, _) => (Encoding::Plain(Scalar::U32), format == GL_DEPTH_STENCIL),
            (_, Some(masks)) => {
                (Encoding::Packed(masks), channels.is_some_and(|channels| channels.len() == masks.len()))
            }
            (_, None) => (Encoding::Plain(Scalar::of(scalar)?), scalar != GL_DOUBLE && format != GL_DEPTH_STENCIL),
        };
        require(valid).map(|()| Self { format, encoding })
    }

    pub fn is_color_index(self) -> bool {
        self.format == GL_COLOR_INDEX
    }

    pub fn is_color(self) -> bool {
        self.is_color_index() || channels(self.format).is_some()
    }

    /// The bytes of one number in memory.
    fn word_bytes(self) -> usize {
        match self.encoding {
            Encoding::Bits => 1,
            Encoding::Plain(scalar) => scalar.bytes(),
            Encoding::Packed(masks) => masks.iter().sum::<u32>().count_ones() as usize / 8,
        }
    }

    fn pixel_bits(self) -> usize {
        match self.encoding {
            Encoding::Bits => 1,
            Encoding::Plain(scalar) => 8 * scalar.bytes() * channels(self.format).map_or(1, <[_]>::len),
            Encoding::Packed(_) => 8 * self.word_bytes(),
        }
    }
}

/// An image in the program's memory, all of which is known to be there.
pub struct HostPixels<'a> {
    data: &'a [u8],
    pub layout: Layout,
    unpack: Unpack,
    /// Bytes from one row to the next.
    pitch: usize,
    pub size: (u32, u32),
}

impl<'a> HostPixels<'a> {
    /// `size` is not zero, and has been held to a limit.
    pub fn new(data: &'a [u8], layout: Layout, size: (u32, u32), unpack: &Unpack) -> GlResult<Self> {
        let bytes_of = |pixels: u64| (pixels * layout.pixel_bits() as u64).div_ceil(8);
        let row_length = if unpack.row_length == 0 { size.0 } else { unpack.row_length };
        let pitch = bytes_of(row_length.into()).next_multiple_of(unpack.alignment.into());
        let last_row = pitch.saturating_mul((u64::from(unpack.skip_rows) + u64::from(size.1)).saturating_sub(1));
        if last_row.saturating_add(bytes_of(u64::from(unpack.skip_pixels) + u64::from(size.0))) > data.len() as u64 {
            return Err(GlError::MissingData);
        }
        Ok(Self { data, layout, unpack: *unpack, pitch: pitch as usize, size })
    }

    /// `part` lies within the image.
    pub fn cropped(mut self, part: Rect) -> Self {
        self.unpack.skip_pixels += part.x as u32;
        self.unpack.skip_rows += part.y as u32;
        Self { size: (part.width, part.height), ..self }
    }

    /// Each row's bytes, from the one that holds its first pixel.
    fn rows(&self) -> impl Iterator<Item = &'a [u8]> {
        let (bits, first) = (self.layout.pixel_bits(), self.unpack.skip_pixels as usize);
        let within = first * bits / 8..((first + self.size.0 as usize) * bits).div_ceil(8);
        (0..self.size.1).map(move |y| &self.data[(self.unpack.skip_rows + y) as usize * self.pitch..][within.clone()])
    }

    /// What `decode` makes of each pixel's bytes, once they are in order.
    fn map_pixels<T>(&self, decode: impl Fn(&[u8]) -> T) -> Vec<T> {
        let mut pixels = Vec::with_capacity(self.size.0 as usize * self.size.1 as usize);
        let mut swapped = Vec::new();
        for mut row in self.rows() {
            if self.unpack.swap_bytes {
                swapped.clear();
                swapped.extend(row.chunks(self.layout.word_bytes()).flat_map(|word| word.iter().rev()));
                row = &swapped;
            }
            pixels.extend(row.chunks_exact(self.layout.pixel_bits() / 8).map(&decode));
        }
        pixels
    }

    /// The first number of each pixel, as an integer.
    pub fn indices(&self) -> Vec<u32> {
        if let Encoding::Plain(scalar) = self.layout.encoding {
            return self.map_pixels(|bytes| scalar.read(bytes) as i64 as u32);
        }
        let (first, mirror) = (self.unpack.skip_pixels as usize % 8, if self.unpack.lsb_first { 0 } else { 7 });
        let bits =
            |row: &'a [u8]| (first..first + self.size.0 as usize).map(move |x| row[x / 8] >> ((x % 8) ^ mirror) & 1);
        self.rows().flat_map(bits).map(u32::from).collect()
    }

    /// What `finish` makes of each pixel's depth, which runs from 0 to 1.
    pub fn depths(&self, finish: impl Fn(f64) -> u32) -> Vec<u32> {
        let Encoding::Plain(scalar) = self.layout.encoding else { return Vec::new() };
        self.map_pixels(|bytes| {
            finish(match scalar {
                _ if self.layout.format == GL_DEPTH_STENCIL => {
                    f64::from(little_endian(bytes) >> 8) / f64::from(0xff_ffff)
                }
                Scalar::U32 => scalar.read(bytes) / f64::from(u32::MAX),
                _ => scalar.normalize(scalar.read(bytes)).into(),
            })
        })
    }

    /// What `finish` makes of each pixel's colour.
    pub fn colors(&self, finish: impl Fn(Color) -> [u8; 4]) -> Vec<[u8; 4]> {
        let channels = channels(self.layout.format).unwrap_or_default();
        self.map_pixels(|bytes| {
            let mut color = stream::BLACK;
            for (index, &channel) in channels.iter().enumerate() {
                let value = match self.layout.encoding {
                    Encoding::Plain(scalar) => scalar.normalize(scalar.read(&bytes[index * scalar.bytes()..])),
                    Encoding::Packed(masks) => Field::of_mask(masks[index]).unit(little_endian(bytes)),
                    Encoding::Bits => 0.0,
                };
                if channel == GREY { color[..3].fill(value) } else { color[channel] = value }
            }
            finish(color)
        })
    }

    /// The colours, if they are bytes in one of the orders that games use, which need no arithmetic.
    pub fn plain_colors(&self) -> Option<Arc<[[u8; 4]]>> {
        let in_byte_order = Encoding::Packed(masks(GL_UNSIGNED_INT_8_8_8_8_REV)?);
        let encoding = self.layout.encoding;
        (encoding == Encoding::Plain(Scalar::U8) || encoding == in_byte_order && !self.unpack.swap_bytes)
            .then_some(())?;
        Some(match self.layout.format {
            GL_RGBA => self.shuffled(|rgba| rgba),
            GL_BGRA => self.shuffled(|[b, g, r, a]| [r, g, b, a]),
            GL_RGB => self.shuffled(|[r, g, b]| [r, g, b, u8::MAX]),
            GL_BGR => self.shuffled(|[b, g, r]| [r, g, b, u8::MAX]),
            GL_LUMINANCE_ALPHA => self.shuffled(|[grey, a]| [grey, grey, grey, a]),
            GL_LUMINANCE => self.shuffled(|[grey]| [grey, grey, grey, u8::MAX]),
            GL_ALPHA => self.shuffled(|[a]| [0, 0, 0, a]),
            _ => return None,
        })
    }

    fn shuffled<const N: usize>(&self, shuffle: impl Fn([u8; N]) -> [u8; 4]) -> Arc<[[u8; 4]]> {
        let width = self.size.0 as usize;
        let mut pixels: Arc<[_]> = std::iter::repeat_n([0; 4], width * self.size.1 as usize).collect();
        for (into, row) in Arc::make_mut(&mut pixels).chunks_exact_mut(width).zip(self.rows()) {
            into.iter_mut().zip(row.as_chunks().0).for_each(|(into, bytes)| *into = shuffle(*bytes));
        }
        pixels
    }
}

impl Gl {
    /// The bytes that an argument for pixels leads to; `None` for a null pointer.
    pub(in crate::gl) fn pixel_data<'a>(&'a self, pointer: Value<'a>) -> GlResult<Option<&'a [u8]>> {
        if pointer.is_null() && self.cx.unpack.buffer == 0 {
            return Ok(None);
        }
        self.objects.buffers.bytes(pointer, self.cx.unpack.buffer).map(Some)
    }
}
