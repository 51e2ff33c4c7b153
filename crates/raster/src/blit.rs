//! The blitter: copies between surfaces, textures and the host, past the pixel pipeline.

use crate::surfaces::{Surfaces, nearest};
use crate::texture::store::TextureStore;
use fillrate_frontend::{Blit, BlitSource, BlitTarget, PixelRect, SurfaceRead};
use fillrate_stream::{Image, PixelKind, Rect, SurfaceFormat};

/// Carries a blit out. No queued draw may still read or write its ends.
pub fn blit(Blit { from, to, flip }: &Blit, surfaces: &mut Surfaces, textures: &mut TextureStore) {
    let image = match from {
        &BlitSource::Surface(id, rect) => surfaces.image(id, rect),
        BlitSource::Texture(level, rect) => textures.read(level, *rect),
        BlitSource::Halved(level) => textures.halved(level),
        BlitSource::Image(image, rect) => Some(crop(image, *rect)),
    };
    let Some(image) = image else { return };
    match *to {
        BlitTarget::Surface(id, rect) => {
            surfaces.write(id, rect, resample(image, rect, *flip).pixels().iter().copied().map(u32::from_le_bytes));
        }
        BlitTarget::Texture(level, rect) => textures.write(&level, rect, resample(image, rect, *flip).pixels()),
    }
}

/// Reads the values of a pixel rectangle from its source, if it has one. No queued draw may still write to that.
pub fn fetch_values(pixels: &mut PixelRect, surfaces: &Surfaces) {
    let Some(SurfaceRead { surface, rect, maps }) = &pixels.source else { return };
    let mapped =
        |index: usize, byte: u8| maps.get(index).and_then(|map| map.get(usize::from(byte))).map_or(byte, |&to| to);
    let value = |word: u32| match (pixels.kind, surface.format) {
        (PixelKind::Depth, SurfaceFormat::Depth16) => word << 16 | word,
        (PixelKind::Depth, _) => word << 8 | (word >> 16 & 0xff),
        (PixelKind::Stencil, _) => mapped(0, (word >> 24) as u8).into(),
        _ => u32::from_le_bytes(std::array::from_fn(|channel| mapped(channel, word.to_le_bytes()[channel]))),
    };
    pixels.values = surfaces.read(surface.id, *rect).into_iter().map(value).collect();
}

fn crop(image: &Image, rect: Rect) -> Image {
    if rect == Rect::sized(image.width(), image.height()) {
        return image.clone();
    }
    let pixel = |x: u32, y: u32| image.pixels()[y as usize * image.width() as usize + x as usize];
    Image::from_fn(rect.width, rect.height, |x, y| pixel(rect.x as u32 + x, rect.y as u32 + y))
}

/// Brings an image to the size of a rectangle, by its nearest pixels.
fn resample(image: Image, to: Rect, flip: bool) -> Image {
    if !flip && (image.width(), image.height()) == (to.width, to.height) {
        return image;
    }
    Image::from_fn(to.width, to.height, |x, y| {
        let row = nearest(if flip { to.height - 1 - y } else { y }, to.height, image.height());
        image.pixels()[row * image.width() as usize + nearest(x, to.width, image.width())]
    })
}
