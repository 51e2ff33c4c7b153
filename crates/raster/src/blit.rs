//! The blitter: copies between surfaces, textures and the host, past the pixel pipeline.

use crate::surfaces::{Surfaces, nearest};
use crate::texture::format;
use crate::texture::store::TextureStore;
use fillrate_frontend::{Blit, BlitSource, BlitTarget, PixelRect, SurfaceRead};
use fillrate_stream::{BlitEffects, Filter, Image, PixelKind, Rect, SurfaceFormat};

type Pixel = [u8; 4];

/// Carries a blit out. No queued draw may still read or write a surface among its ends.
pub fn blit(blit: &Blit, surfaces: &mut Surfaces, textures: &mut TextureStore) {
    let Blit { from, to, place, effects } = blit;
    let (rect, destination) = match *to {
        BlitTarget::Surface(id, rect) => (rect, BlitSource::Surface(id, rect)),
        BlitTarget::Texture(level, rect) => (rect, BlitSource::Texture(level, rect)),
    };
    let Some(source) = read(from, surfaces, textures) else { return };
    let stretch = Stretch { source: &source, place: *place, rect, mirror: effects.mirror };
    let mut image = match effects.filter {
        _ if stretch.changes_nothing() => source.clone(),
        Filter::Linear if effects.source_key.is_none() => stretch.linear(),
        _ => stretch.nearest(),
    };
    if effects.source_key.or(effects.destination_key).is_some() || effects.tolerance.is_some() {
        let old = match *to {
            // Each sample of an antialiased pixel is kept or replaced by itself.
            BlitTarget::Surface(id, _) => {
                Image::new(rect.width, rect.height, bytemuck::cast_slice(&surfaces.read(id, rect)))
            }
            BlitTarget::Texture(level, _) => textures.read(&level, rect),
        };
        let Some(old) = old else { return };
        let effects = effects
            .with_source_key(effects.source_key.map(|key| stored(from, key, surfaces)))
            .with_destination_key(effects.destination_key.map(|key| stored(&destination, key, surfaces)));
        image = mask(&stretch, &image, &old, &effects);
    }
    match to {
        BlitTarget::Surface(id, _) => surfaces.write(*id, rect, image.pixels().iter().copied().map(u32::from_le_bytes)),
        BlitTarget::Texture(level, _) => textures.write(level, rect, &image),
    }
}

fn read(from: &BlitSource, surfaces: &Surfaces, textures: &TextureStore) -> Option<Image> {
    match from {
        &BlitSource::Surface(id, rect) => surfaces.image(id, rect),
        BlitSource::Texture(level, rect) => textures.read(level, *rect),
        BlitSource::Halved(level) => textures.halved(level),
        BlitSource::Image(image, rect) => Some(crop(image, *rect)),
    }
}

/// A colour key as one end of a blit would store it.
fn stored(end: &BlitSource, [red, green, blue]: [u8; 3], surfaces: &Surfaces) -> [u8; 3] {
    let key = [red, green, blue, u8::MAX];
    let word = match end {
        BlitSource::Surface(id, _) => surfaces.colors.get(id).map(|buffer| buffer.stored(u32::from_le_bytes(key))),
        BlitSource::Texture(level, _) | BlitSource::Halved(level) => Some(format::stored(level.format, key)),
        BlitSource::Image(..) => None,
    };
    rgb(word.map_or(key, u32::to_le_bytes))
}

fn rgb([red, green, blue, _]: Pixel) -> [u8; 3] {
    [red, green, blue]
}

/// The `new` pixels, but the `old` ones wherever the keys or the tolerance keep those.
fn mask(stretch: &Stretch, new: &Image, old: &Image, effects: &BlitEffects) -> Image {
    let pairs = || new.pixels().iter().zip(old.pixels()).zip(stretch.indices());
    let mut already_there = vec![false; stretch.source.pixels().len()];
    if let Some(tolerance) = effects.tolerance {
        for ((new, old), index) in pairs() {
            already_there[index] |= (0..3).all(|channel| new[channel].abs_diff(old[channel]) <= tolerance);
        }
    }
    let pixels = pairs().map(|((&new, &old), index)| {
        let keyed = effects.source_key == Some(rgb(new)) || effects.destination_key.is_some_and(|key| key != rgb(old));
        if keyed || already_there[index] { old } else { new }
    });
    Image::new(new.width(), new.height(), pixels.collect::<Vec<_>>()).unwrap_or_default()
}

/// An image that is laid over `place`, of which the pixels of `rect` are wanted.
struct Stretch<'a> {
    source: &'a Image,
    place: Rect,
    rect: Rect,
    mirror: [bool; 2],
}

impl Stretch<'_> {
    fn changes_nothing(&self) -> bool {
        let size = (self.source.width(), self.source.height());
        self.mirror == [false; 2] && self.place == self.rect && size == (self.rect.width, self.rect.height)
    }

    /// `locate(pixel of place, pixels of place, pixels of the source)` for each wanted column, and for each wanted row.
    fn axes<T>(&self, locate: impl Fn(u32, u32, u32) -> T) -> [Vec<T>; 2] {
        let Self { source, place, rect, mirror } = self;
        [
            (rect.x.abs_diff(place.x), rect.width, place.width, source.width(), mirror[0]),
            (rect.y.abs_diff(place.y), rect.height, place.height, source.height(), mirror[1]),
        ]
        .map(|(first, count, to, from, mirror)| {
            (first..first + count).map(|at| locate(if mirror { to - 1 - at } else { at }, to, from)).collect()
        })
    }

    /// For each wanted pixel, the index of the nearest in the source.
    fn indices(&self) -> impl Iterator<Item = usize> {
        let ([columns, rows], width) = (self.axes(nearest), self.source.width() as usize);
        (0..columns.len() * rows.len()).map(move |at| rows[at / columns.len()] * width + columns[at % columns.len()])
    }

    fn nearest(&self) -> Image {
        let pixels: Vec<_> = self.indices().map(|index| self.source.pixels()[index]).collect();
        Image::new(self.rect.width, self.rect.height, pixels).unwrap_or_default()
    }

    fn linear(&self) -> Image {
        // The two pixels about a centre, each with its weight out of 256.
        let [columns, rows] = self.axes(|at, to, from| {
            let centre = (nearest(at, to, 256 * from) as u32).saturating_sub(128);
            [(centre / 256, 256 - centre % 256), ((centre / 256 + 1).min(from - 1), centre % 256)]
        });
        let pixel = |x: u32, y: u32| self.source.pixels()[y as usize * self.source.width() as usize + x as usize];
        Image::from_fn(self.rect.width, self.rect.height, |x, y| {
            let taps =
                rows[y as usize].map(|(y, down)| columns[x as usize].map(|(x, across)| (pixel(x, y), across * down)));
            std::array::from_fn(|channel| {
                let sum: u32 =
                    taps.as_flattened().iter().map(|(pixel, weight)| u32::from(pixel[channel]) * weight).sum();
                ((sum + (1 << 15)) >> 16) as u8
            })
        })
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
