//! The pictures of the frame page: a texture, or the pixels that one draw changed.

use crate::picture::encode_png;
use base64::prelude::{BASE64_STANDARD, Engine};
use fillrate_gpu::Pictures;
use fillrate_stream::Image;
use image::{ExtendedColorType, ImageFormat};
use serde::{Serialize, Serializer};

/// An RGBA picture with a place on a canvas. It is held compressed, since a frame has thousands.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Sprite {
    x: u32,
    y: u32,
    pub width: u32,
    pub height: u32,
    #[serde(serialize_with = "base64")]
    png: Vec<u8>,
}

fn base64<S: Serializer>(png: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(png))
}

impl Sprite {
    fn new([x, y]: [u32; 2], [width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Self {
        Self { x, y, width, height, png: encode_png(pixels.as_flattened(), width, height, ExtendedColorType::Rgba8) }
    }

    pub fn of(image: &Image) -> Self {
        Self::new([0, 0], [image.width(), image.height()], image.pixels())
    }

    /// The pixels whose red, green or blue differ, with the rest transparent. With no picture before, that is all of them.
    pub fn changes(before: Option<&Pictures>, after: &Pictures) -> Option<Self> {
        let width = after.width as usize;
        let (mut changed, mut first, mut last) = (Vec::new(), [usize::MAX; 2], [0; 2]);
        for (y, row) in after.color.chunks(width).enumerate() {
            let old = before.map(|before| &before.color[y * width..][..width]);
            if old == Some(row) {
                continue;
            }
            for (x, &[red, green, blue, _]) in row.iter().enumerate() {
                if old.is_none_or(|old| !matches!(old[x], [r, g, b, _] if r == red && g == green && b == blue)) {
                    changed.push((x, y, [red, green, blue, u8::MAX]));
                    (first, last) = ([first[0].min(x), first[1].min(y)], [last[0].max(x), y]);
                }
            }
        }
        changed.first()?;
        let size = [0, 1].map(|axis| last[axis] + 1 - first[axis]);
        let mut pixels = vec![[0; 4]; size[0] * size[1]];
        changed.into_iter().for_each(|(x, y, color)| pixels[(y - first[1]) * size[0] + x - first[0]] = color);
        Some(Self::new(first.map(|it| it as u32), size.map(|it| it as u32), &pixels))
    }

    /// Every second pixel of every second row of its canvas, if it has any of those. No colours are mixed, so sprites
    /// that are laid over one another still give the exact picture, at half its size.
    pub fn halved(&self) -> Option<Self> {
        let image = image::load_from_memory_with_format(&self.png, ImageFormat::Png).expect("we wrote it").into_rgba8();
        let [columns, rows] =
            [(self.x, self.width), (self.y, self.height)].map(|(start, length)| (start % 2..length).step_by(2));
        let size = [columns.len() as u32, rows.len() as u32];
        let pixels: Vec<_> =
            rows.flat_map(|y| columns.clone().map(move |x| (x, y))).map(|place| image[place].0).collect();
        (!pixels.is_empty()).then(|| Self::new([self.x.div_ceil(2), self.y.div_ceil(2)], size, &pixels))
    }

    /// About what it takes on a page.
    pub fn bytes(&self) -> usize {
        self.png.len().div_ceil(3) * 4
    }
}
