//! Pixels in the program's own format, and the blits that the host can do on them exactly.

use crate::d3d::format::{self, Format, Palette};
use crate::texels::little_endian;
use fillrate_stream::{Image, Rect};

/// Rows of pixels, or of blocks, that lie `pitch` bytes apart.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub data: &'a [u8],
    pub pitch: usize,
}

/// An image without padding.
#[derive(Clone)]
pub struct Raw {
    pub format: Format,
    pub size: (u32, u32),
    /// Empty while all are zero.
    bytes: Vec<u8>,
}

impl Raw {
    pub fn zeros(format: Format, size: (u32, u32)) -> Self {
        Self { format, size, bytes: Vec::new() }
    }

    /// `None` if there are too few bytes.
    pub fn from_rows(format: Format, size: (u32, u32), from: Rows) -> Option<Self> {
        let (row_bytes, count) = format.extent(size.0, size.1);
        let bytes = format::rows(from.data, from.pitch, row_bytes, count)?.collect::<Vec<_>>().concat();
        Some(Self { format, size, bytes })
    }

    /// `None` for a format of blocks.
    pub fn from_pixels(format: Format, size: (u32, u32), pixels: impl Iterator<Item = u32>) -> Option<Self> {
        let (step, mut image) = (format.pixel_bytes()?, Self::zeros(format, size));
        image.bytes.resize(image.byte_count(), 0);
        image
            .bytes
            .chunks_mut(step)
            .zip(pixels)
            .for_each(|(to, pixel)| to.copy_from_slice(&pixel.to_le_bytes()[..step]));
        Some(image)
    }

    pub fn bounds(&self) -> Rect {
        Rect::sized(self.size.0, self.size.1)
    }

    pub fn is_untouched(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn pitch(&self) -> usize {
        self.format.extent(self.size.0, 1).0
    }

    pub fn byte_count(&self) -> usize {
        self.pitch() * self.format.extent(1, self.size.1).1
    }

    /// Where the block at the corner of a rectangle starts.
    fn offset(&self, rect: Rect) -> usize {
        let (across, down, bytes) = self.format.block();
        (rect.y as u32 / down) as usize * self.pitch() + (rect.x as u32 / across) as usize * bytes
    }

    /// A copy of a rectangle that lies inside and is not empty.
    pub fn crop(&self, rect: Rect) -> Self {
        let size = (rect.width, rect.height);
        let rows = Rows { data: self.bytes.get(self.offset(rect)..).unwrap_or_default(), pitch: self.pitch() };
        Self::from_rows(self.format, size, rows).unwrap_or_else(|| {
            let zeros = Self::zeros(self.format, size);
            Self { bytes: vec![0; zeros.byte_count()], ..zeros }
        })
    }

    /// Replaces a rectangle that lies inside with an image of its size.
    pub fn paste(&mut self, rect: Rect, image: &Self) {
        self.bytes.resize(self.byte_count(), 0);
        let (offset, pitch) = (self.offset(rect), self.pitch());
        for (to, row) in self.bytes[offset..].chunks_mut(pitch).zip(image.bytes.chunks(image.pitch())) {
            to[..row.len()].copy_from_slice(row);
        }
    }

    pub fn decode(&self, palette: &Palette) -> Option<Image> {
        self.format.decode(self.size.0, self.size.1, &self.bytes, self.pitch(), palette)
    }

    /// Its pixels, row by row; `None` for a format of blocks.
    pub fn pixels(&self) -> Option<impl Iterator<Item = u32>> {
        Some(self.bytes.chunks(self.format.pixel_bytes()?).map(little_endian))
    }

    /// For each pixel, whether it has the colour of a key.
    pub fn matches(&self, key: u32) -> Option<Vec<bool>> {
        let mask = self.format.key_mask();
        Some(self.pixels()?.map(|pixel| (pixel ^ key) & mask == 0).collect())
    }

    /// The same picture in another format, if that can be made.
    pub fn convert(&self, format: Format, palette: &Palette) -> Option<Self> {
        if format == self.format {
            return Some(self.clone());
        }
        let (encode, image) = (format.encoder()?, self.decode(palette)?);
        Self::from_pixels(format, self.size, image.pixels().iter().copied().map(encode))
    }

    /// For each pixel of `rect`, the index of the one that lies there when this image is stretched over `place`. A card
    /// takes the pixel under each centre; the host steps from the first pixel, in 16.16 fixed point.
    pub fn stretch(&self, place: Rect, rect: Rect, mirror: [bool; 2], by_card: bool) -> impl Iterator<Item = usize> {
        let nearest = move |at: u32, to: u32, from: u32, mirror: bool| {
            let [at, to, from] = [if mirror { to - 1 - at } else { at }, to, from].map(u64::from);
            (if by_card { (2 * at + 1) * from / (2 * to) } else { (at * ((from << 16) / to)) >> 16 }) as usize
        };
        let (width, height) = self.size;
        (rect.y..rect.bottom()).flat_map(move |y| {
            let row = nearest(y.abs_diff(place.y), place.height, height, mirror[1]) * width as usize;
            (rect.x..rect.right()).map(move |x| row + nearest(x.abs_diff(place.x), place.width, width, mirror[0]))
        })
    }
}

/// The image with some pixels changed to a colour that no other has, and that colour.
pub fn key_out(image: &Image, left_out: &[bool]) -> (Image, [u8; 3]) {
    const GREEN_AND_BLUE: [u8; 2] = [1, 254];
    let mut taken = [false; 256];
    for pixel in image.pixels().iter().filter(|pixel| pixel[1..3] == GREEN_AND_BLUE) {
        taken[usize::from(pixel[0])] = true;
    }
    let ([green, blue], red) = (GREEN_AND_BLUE, taken.iter().position(|taken| !taken).unwrap_or(0) as u8);
    let pixels =
        image.pixels().iter().zip(left_out).map(|(&pixel, &out)| if out { [red, green, blue, 0] } else { pixel });
    (Image::new(image.width(), image.height(), pixels.collect::<Vec<_>>()).unwrap_or_default(), [red, green, blue])
}
