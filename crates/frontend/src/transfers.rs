//! Texture definitions, uploads, copies and read-backs.

use crate::limits::{Error, MAX_LEVELS};
use crate::textures::TextureDepths;
use crate::{Backend, Frontend, SurfaceInfo};
use fillrate_activity::{Place, Transfer, Work};
use fillrate_stream::WarningKind;
use fillrate_stream::{
    CopyRect, Destination, Image, Mipmaps, ReadBack, Rect, Source, Texture, TextureFormat, TextureLevel, Upload,
};

const MISSING_END: &str = "uploads or copies were skipped: they name a surface or texture level that is not defined";

/// Pixels on their way from one place to another.
struct Cargo {
    image: Image,
    from: Place,
    /// Drawing made them, at first or second hand.
    rendered: bool,
}

impl Frontend {
    pub(crate) fn define_texture(&mut self, texture: &Texture, backend: &mut impl Backend) -> Result<(), Error> {
        let card = (&self.chip, TextureDepths { unsized_formats: self.surfaces.color_bits, forced: self.texture_bits });
        let work = self.textures.define(texture, card, &mut self.budget, &mut self.warnings)?;
        self.budget.reclaim(backend);
        let Some(work) = work else { return Ok(()) };
        backend.record(work);
        if let Some(image) = &texture.image {
            self.upload(&Upload::default().with_to(texture.target()).with_image(image.clone()), backend);
        }
        Ok(())
    }

    pub(crate) fn upload(&mut self, upload: &Upload, backend: &mut impl Backend) {
        let copy = CopyRect::default()
            .with_from(Source::Image(upload.image.clone()))
            .with_rect(Rect::sized(upload.image.width(), upload.image.height()))
            .with_to(Destination::Texture(upload.to));
        let paletted = self.textures.get(upload.to).is_some_and(|level| level.format == TextureFormat::Palette);
        let entries = upload.palette_entries.filter(|_| paletted);
        self.copy(&copy.with_x(upload.x).with_y(upload.y).with_aliased(entries.is_some()), backend);
        if let Some(entries @ 1..) = entries {
            backend.record(Work::UploadPalette(4 * u64::from(entries)));
        }
    }

    pub(crate) fn make_mipmaps(&mut self, mipmaps: &Mipmaps, backend: &mut impl Backend) -> Result<(), Error> {
        let name = |level| TextureLevel { texture: mipmaps.id, face: mipmaps.face, level };
        for level in mipmaps.level..MAX_LEVELS - 1 {
            let Some(larger) = self.textures.get(name(level)) else {
                self.warnings.add(WarningKind::LostWork, MISSING_END);
                break;
            };
            let Some(image) = larger.halved() else { break };
            let rendered = larger.rendered;
            let texture = Texture::default().with_id(mipmaps.id).with_face(mipmaps.face).with_format(larger.format);
            self.define_texture(&texture.with_level(level + 1).with_image(Some(image)), backend)?;
            if let Some(smaller) = self.textures.get_mut(name(level + 1)) {
                smaller.rendered = rendered;
            }
        }
        Ok(())
    }

    pub(crate) fn copy(&mut self, copy: &CopyRect, backend: &mut impl Backend) {
        if self.try_copy(copy, backend).is_none() {
            self.warnings.add(WarningKind::LostWork, MISSING_END);
        }
    }

    pub(crate) fn read_back(&mut self, read: &ReadBack, backend: &mut impl Backend) {
        let Some(surface) = self.surfaces.get(read.from) else {
            return self.warnings.add(WarningKind::LostWork, MISSING_END);
        };
        let rect = surface.rescale(read.rect).intersection(surface.rect());
        if !rect.is_empty() {
            Self::record_read_back(&surface, rect, backend);
        }
    }

    pub(crate) fn record_read_back(surface: &SurfaceInfo, rect: Rect, backend: &mut impl Backend) {
        backend.record(transfer(surface_place(surface, rect), Place::Host, rect));
    }

    /// Gives `None` if one end does not exist.
    fn try_copy(&mut self, copy: &CopyRect, backend: &mut impl Backend) -> Option<()> {
        let surface_rect = |id| self.surfaces.color(id).map(|surface| surface.log_rect());
        let source = match &copy.from {
            Source::Surface(id) => surface_rect(*id)?,
            Source::Texture(level) => self.textures.get(*level)?.log_rect,
            Source::Image(image) => Rect::sized(image.width(), image.height()),
            _ => return None,
        };
        let destination = match copy.to {
            Destination::Surface(id) => surface_rect(id)?,
            Destination::Texture(level) => self.textures.get(level)?.log_rect,
            _ => return None,
        };
        let Some((read, written)) = clip(copy, source, destination) else { return Some(()) };
        let cargo = self.load(&copy.from, read, backend)?;
        let (to, rect) = match copy.to {
            Destination::Surface(id) => {
                let surface = self.surfaces.color(id)?;
                let rect = surface.rescale(written).intersection(surface.rect());
                let image = resample(cargo.image, rect, copy.flip);
                backend.write(id, rect, &image.pixels().iter().map(|&p| u32::from_le_bytes(p)).collect::<Vec<_>>());
                (surface_place(&surface, rect), rect)
            }
            Destination::Texture(level) => {
                let level = self.textures.get_mut(level)?;
                level.write(written, resample(cargo.image, written, copy.flip).pixels(), backend);
                level.rendered |= cargo.rendered;
                let rect = level.stored_rect(written);
                (level.place(rect), rect)
            }
            _ => return None,
        };
        if !copy.aliased && !rect.is_empty() {
            backend.record(transfer(cargo.from, to, rect));
        }
        Some(())
    }

    /// Reads a rectangle, given in the log's pixels, that lies inside the source and is not empty.
    fn load(&self, source: &Source, rect: Rect, backend: &mut impl Backend) -> Option<Cargo> {
        let crop = |pixel: &dyn Fn(u32, u32) -> [u8; 4]| {
            Image::from_fn(rect.width, rect.height, |x, y| pixel(rect.x as u32 + x, rect.y as u32 + y))
        };
        Some(match source {
            Source::Surface(id) => {
                let surface = self.surfaces.color(*id)?;
                // A window that shrank may have no pixel of its own for the rectangle: the nearest stands in.
                let Rect { x, y, width, height } = surface.rescale(rect);
                let (x, y) = (x.min(surface.width as i32 - 1), y.min(surface.height as i32 - 1));
                let rect = Rect::new(x, y, width.max(1), height.max(1)).intersection(surface.rect());
                let pixels: Vec<_> = backend.read(*id, rect).into_iter().map(u32::to_le_bytes).collect();
                Cargo {
                    image: Image::new(rect.width, rect.height, pixels)?,
                    from: surface_place(&surface, rect),
                    rendered: true,
                }
            }
            Source::Texture(level) => {
                let level = self.textures.get(*level)?;
                let from = level.place(level.stored_rect(rect));
                Cargo { image: crop(&|x, y| level.at(x, y)), from, rendered: level.rendered }
            }
            Source::Image(whole) => {
                let pixel = |x, y| whole.pixels()[y as usize * whole.width() as usize + x as usize];
                let image =
                    if rect == Rect::sized(whole.width(), whole.height()) { whole.clone() } else { crop(&pixel) };
                Cargo { image, from: Place::Host, rendered: false }
            }
            _ => return None,
        })
    }
}

fn surface_place(surface: &SurfaceInfo, rect: Rect) -> Place {
    Place::Surface(surface.buffer(), [rect.x as u32, rect.y as u32])
}

fn transfer(from: Place, to: Place, rect: Rect) -> Work {
    Work::Transfer(Transfer { from, to, width: rect.width, height: rect.height })
}

/// The rectangles that are read and written once all that lies outside either end is left out, unless nothing remains.
fn clip(copy: &CopyRect, source: Rect, destination: Rect) -> Option<(Rect, Rect)> {
    let span = |from: i32, to: i32, length: u32, sizes: [u32; 2], flip: bool| {
        let [from, to, length, from_size, to_size] =
            [from.into(), to.into(), length.into(), sizes[0].into(), i64::from(sizes[1])];
        let (before, after) = ((-from).max(0), (from + length - from_size).max(0));
        let (before, after) = if flip { (after, before) } else { (before, after) };
        let (before, after) = (before.max(-to), after.max(to + length - to_size));
        let kept = length - before - after;
        (kept > 0).then(|| ((from + if flip { after } else { before }) as i32, (to + before) as i32, kept as u32))
    };
    let (from_x, to_x, width) = span(copy.rect.x, copy.x, copy.rect.width, [source.width, destination.width], false)?;
    let (from_y, to_y, height) =
        span(copy.rect.y, copy.y, copy.rect.height, [source.height, destination.height], copy.flip)?;
    Some((Rect::new(from_x, from_y, width, height), Rect::new(to_x, to_y, width, height)))
}

/// Brings an image to the size of a rectangle, by its nearest pixels.
fn resample(image: Image, to: Rect, flip: bool) -> Image {
    if !flip && (image.width(), image.height()) == (to.width, to.height) {
        return image;
    }
    let nearest = |at: u32, to: u32, from: u32| ((2 * at + 1) * from / (2 * to)) as usize;
    Image::from_fn(to.width, to.height, |x, y| {
        let row = nearest(if flip { to.height - 1 - y } else { y }, to.height, image.height());
        image.pixels()[row * image.width() as usize + nearest(x, to.width, image.width())]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flipped_copy_loses_its_last_rows_when_its_first_lie_outside() {
        let copy = CopyRect::default().with_rect(Rect::new(-1, -2, 4, 6)).with_flip(true);
        let clipped = clip(&copy, Rect::sized(10, 10), Rect::sized(8, 8));
        assert_eq!(clipped, Some((Rect::new(0, 0, 3, 4), Rect::new(1, 0, 3, 4))));
    }

    #[test]
    fn a_copy_that_misses_an_end_is_nothing() {
        let copy = CopyRect::default().with_rect(Rect::new(0, 0, 4, 4)).with_x(i32::MAX);
        assert_eq!(clip(&copy, Rect::sized(10, 10), Rect::sized(8, 8)), None);
    }
}
