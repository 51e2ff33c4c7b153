//! The texels of one mip level, laid out for the sampler.

use super::format;
use fillrate_stream::{Image, Rect, TextureFormat};
use std::sync::{Mutex, OnceLock, PoisonError};

/// RGBA texels, red lowest. An extra column and row repeat the first ones, so that the four texels of a bilinear
/// look-up are always two adjacent pairs.
///
/// They are laid out when they are first needed. Without pictures most never are, and all chips share the log's image.
#[derive(Debug)]
pub struct Texels {
    width: u32,
    height: u32,
    words: OnceLock<Vec<u32>>,
    /// What the words will be made of, if not of zeros.
    source: Mutex<Option<(Image, TextureFormat)>>,
}

impl Clone for Texels {
    fn clone(&self) -> Self {
        Self { words: self.words().to_vec().into(), ..Self::new(self.width, self.height) }
    }
}

impl Texels {
    pub(super) fn new(width: u32, height: u32) -> Self {
        Self { width, height, words: OnceLock::new(), source: Mutex::new(None) }
    }

    /// An image that is not empty, as a format stores it.
    pub(super) fn of(image: Image, format: TextureFormat) -> Self {
        let (width, height) = (image.width(), image.height());
        Self { source: Mutex::new(Some((image, format))), ..Self::new(width, height) }
    }

    /// Texels across.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Texels down.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Words from one row to the next.
    #[inline]
    pub fn pitch(&self) -> usize {
        self.width as usize + 1
    }

    /// All rows, with the extra column and row.
    #[inline]
    pub fn words(&self) -> &[u32] {
        self.words.get_or_init(|| self.lay_out())
    }

    /// The host memory that those take.
    pub(super) fn bytes(&self) -> u64 {
        (size_of::<u32>() * self.pitch() * (self.height as usize + 1)) as u64
    }

    fn lay_out(&self) -> Vec<u32> {
        let mut words = vec![0; self.pitch() * (self.height as usize + 1)];
        if let Some((image, format)) = self.source.lock().unwrap_or_else(PoisonError::into_inner).take() {
            store(&mut words, self.pitch(), Rect::sized(self.width, self.height), image.pixels(), format);
        }
        words
    }

    /// One texel.
    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.words()[y as usize * self.pitch() + x as usize].to_le_bytes()
    }

    /// Replaces a rectangle that lies inside the level and is not empty.
    pub(super) fn write(&mut self, rect: Rect, texels: &[[u8; 4]], format: TextureFormat) {
        let mut words = self.words.take().unwrap_or_else(|| self.lay_out());
        store(&mut words, self.pitch(), rect, texels, format);
        self.words = words.into();
    }
}

fn store(words: &mut [u32], pitch: usize, rect: Rect, texels: &[[u8; 4]], format: TextureFormat) {
    let rows = words.chunks_exact_mut(pitch).skip(rect.y as usize);
    for (row, from) in rows.zip(texels.chunks_exact(rect.width as usize)) {
        format::convert(format, from, &mut row[rect.x as usize..]);
        row[pitch - 1] = row[0];
    }
    if rect.y == 0 {
        let last_row = words.len() - pitch;
        words.copy_within(..pitch, last_row);
    }
}

/// The mean of each square of four texels, in rows that lie `pitch` apart: what [`average`] gives, but vectorised.
/// That saves a tenth of a short log with oversize textures.
pub(super) fn halve(texels: &[[u8; 4]], pitch: usize, (width, height): (u32, u32)) -> Image {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let mean = |(&[a, b], &[c, d]): (&[[u8; 4]; 2], &[[u8; 4]; 2])| {
        let half = |shift: u32| {
            let channels = |texel| u32::from_le_bytes(texel) >> shift & EVEN_BYTES;
            ((channels(a) + channels(b) + channels(c) + channels(d) + 0x0002_0002) >> 2 & EVEN_BYTES) << shift
        };
        (half(0) | half(8)).to_le_bytes()
    };
    let mut means = Vec::with_capacity(width as usize * height as usize / 4);
    for rows in texels.chunks_exact(2 * pitch).take(height as usize / 2) {
        let (upper, lower) = rows.split_at(pitch);
        means.extend(upper[..width as usize].as_chunks().0.iter().zip(lower.as_chunks().0).map(mean));
    }
    Image::new(width / 2, height / 2, means).unwrap_or_default()
}

/// The mean of the texels in a rectangle that is not empty.
pub(super) fn average(rect: Rect, texel: impl Fn(i32, i32) -> [u8; 4]) -> [u8; 4] {
    let mut sum = [0u64; 4];
    for y in rect.y..rect.bottom() {
        for x in rect.x..rect.right() {
            sum.iter_mut().zip(texel(x, y)).for_each(|(sum, channel)| *sum += u64::from(channel));
        }
    }
    let count = u64::from(rect.width * rect.height);
    sum.map(|sum| ((sum + count / 2) / count) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_is_the_average_of_each_square() {
        let (pitch, size) = (9, (7, 5));
        let texels: Vec<_> = (0..pitch as u32 * size.1).map(|n| n.wrapping_mul(0x9e37_79b9).to_le_bytes()).collect();
        let square = |x, y| Rect::new(2 * x as i32, 2 * y as i32, 2, 2);
        let averaged = Image::from_fn(3, 2, |x, y| average(square(x, y), |x, y| texels[(y * pitch + x) as usize]));
        assert_eq!(halve(&texels, pitch as usize, size), averaged);
    }
}
