//! Texture definitions, uploads, copies, blits, read-backs and presents.

use crate::driver::Frontend;
use crate::job::{self, BlitSource, BlitTarget, Job};
use crate::limits::Error;
use crate::resource::{LevelInfo, SurfaceInfo};
use crate::texture_format::{TextureDepths, texel_bits};
use fillrate_activity::units::Bytes;
use fillrate_activity::{self as activity, Buffer, Place, Transfer, Work};
use fillrate_stream::limits::MAX_LEVELS;
use fillrate_stream::*;

const MISSING_END: &str = "uploads or copies were skipped: they name a surface or texture level that is not defined";

impl Frontend {
    pub(crate) fn define_texture(&mut self, texture: &Texture) -> Result<(), Error> {
        if let (Some(_), Some(image)) = (self.create_level(texture)?, &texture.image) {
            self.upload(&Upload::default().with_to(texture.target()).with_image(image.clone()));
        }
        Ok(())
    }

    /// Makes a level without its texels. One of no size is only removed.
    fn create_level(&mut self, texture: &Texture) -> Result<Option<LevelInfo>, Error> {
        let depths = TextureDepths { unsized_formats: self.surfaces.color_bits, forced: self.texture_bits };
        let level = self.textures.define(texture, (&self.chip, depths), &mut self.budget, &mut self.warnings)?;
        match level {
            Some(info @ LevelInfo { size: (width, height), format, .. }) => {
                let record = activity::Texture {
                    level: info.level(),
                    width,
                    height,
                    texel_bits: texel_bits(format),
                    agp: texture.agp,
                };
                self.jobs.extend([Job::CreateLevel(info), Job::Record(Work::Texture(record))]);
            }
            None => self.jobs.push(Job::DeleteLevel(texture.target())),
        }
        Ok(level)
    }

    pub(crate) fn upload(&mut self, upload: &Upload) {
        let copy = CopyRect::default()
            .with_from(Source::Image(upload.image.clone()))
            .with_rect(Rect::sized(upload.image.width(), upload.image.height()))
            .with_to(Destination::Texture(upload.to));
        let paletted = self.textures.get(upload.to).is_some_and(|level| level.format == TextureFormat::Palette);
        let entries = upload.palette_entries.filter(|_| paletted);
        self.copy(&copy.with_x(upload.x).with_y(upload.y).with_aliased(entries.is_some()));
        if let Some(entries @ 1..) = entries {
            self.jobs.push(Job::Record(Work::UploadPalette(Bytes(4) * entries.into())));
        }
    }

    /// Drivers of the time averaged on the host, so each level is charged as an upload.
    pub(crate) fn make_mipmaps(&mut self, &Mipmaps { id, face, level, .. }: &Mipmaps) -> Result<(), Error> {
        for level in level..MAX_LEVELS - 1 {
            let Some(&larger) = self.textures.get(TextureLevel { texture: id, face, level }) else {
                self.warnings.add(WarningKind::LostWork, MISSING_END);
                break;
            };
            let Rect { width, height, .. } = larger.log_rect;
            if width.max(height) == 1 {
                break;
            }
            let texture =
                Texture::default().with_id(id).with_face(face).with_level(level + 1).with_format(larger.format);
            let Some(smaller) = self.create_level(&texture.with_size(((width / 2).max(1), (height / 2).max(1))))?
            else {
                break;
            };
            let LevelInfo { rendered, compressed_by_driver, .. } = larger;
            let smaller = LevelInfo { rendered, compressed_by_driver, ..smaller };
            self.textures.get_mut(smaller.name).into_iter().for_each(|level| *level = smaller);
            let (from, to) = (BlitSource::Halved(larger), BlitTarget::Texture(smaller, smaller.log_rect));
            let stored = smaller.stored_rect(smaller.log_rect);
            self.jobs.extend([
                Job::Blit(Box::new(job::Blit { from, to, place: smaller.log_rect, effects: BlitEffects::default() })),
                transfer(Place::Host, smaller.place(stored), stored),
            ]);
        }
        Ok(())
    }

    pub(crate) fn copy(&mut self, copy: &CopyRect) {
        let Some((source, destination)) = self.bounds(&copy.from, copy.to) else { return };
        let Some((rect, place)) = clip(copy, source, destination) else { return };
        let effects = BlitEffects::default().with_mirror([false, copy.flip]);
        let blit = Blit::default().with_from(copy.from.clone()).with_rect(rect).with_to(copy.to).with_place(place);
        self.blit(&blit.with_effects(effects).with_aliased(copy.aliased));
    }

    pub(crate) fn blit(&mut self, blit: &Blit) {
        let Some((source, destination)) = self.bounds(&blit.from, blit.to) else { return };
        let (read, written) = (blit.rect.intersection(source), blit.place.intersection(destination));
        if !read.is_empty() && !written.is_empty() {
            let jobs = self.blit_jobs(blit, read, written);
            self.jobs.extend(jobs.into_iter().flatten().take(if blit.aliased { 1 } else { 2 }));
        }
    }

    pub(crate) fn read_back(&mut self, read: &ReadBack) {
        let Some(surface) = self.surfaces.get(read.from) else {
            return self.warnings.add(WarningKind::LostWork, MISSING_END);
        };
        let rect = surface.rescale(read.rect).intersection(surface.rect());
        let (waits, rect) = (read.rect.is_empty(), if rect.is_empty() { Rect::default() } else { rect });
        self.jobs.extend(
            (waits || !rect.is_empty())
                .then(|| transfer(surface.place(rect), Place::Host, surface.samples.pixels(rect))),
        );
    }

    /// Gives the colour surface that the monitor then shows.
    pub(crate) fn present(&mut self, present: &Present) -> Option<SurfaceInfo> {
        let named = present.surface.and_then(|id| self.surfaces.color(id));
        if named.is_none() && present.surface.is_some() {
            let message = "presents name a colour surface that is not defined, and showed the target instead";
            self.warnings.add(WarningKind::Approximate, message);
        }
        let back = named.or(self.surfaces.color(self.state.target.color))?;
        let copied = present.copy.map(|rect| back.rescale(rect).intersection(back.rect()));
        if back.samples.need_resolve() {
            // This pass leaves the picture where it is shown, so it serves for a copy too.
            self.jobs.push(Job::Record(Work::Resolve(back.buffer().surface)));
        } else if let Some(rect) = copied.filter(|rect| !rect.is_empty()) {
            let front = Place::Surface(Buffer { front: true, ..back.buffer() }, [rect.x as u32, rect.y as u32]);
            self.jobs.push(transfer(back.place(rect), front, back.samples.pixels(rect)));
        }
        let Some(front) = back.front.and_then(|id| self.surfaces.color(id)) else { return Some(back) };
        let part = copied.filter(|&rect| rect != back.rect());
        self.jobs.push(Job::Show { back: back.id, front: front.id, part });
        Some(if part.is_some() { front } else { back })
    }

    /// All pixels of both ends of a copy, as the log counts them. It warns if one does not exist.
    fn bounds(&mut self, from: &Source, to: Destination) -> Option<(Rect, Rect)> {
        let surface = |id| self.surfaces.color(id).map(|surface| surface.log_rect());
        let texture = |level| self.textures.get(level).map(|level| level.log_rect);
        let source = match from {
            Source::Surface(id) => surface(*id),
            Source::Texture(level) => texture(*level),
            Source::Image(image) => Some(Rect::sized(image.width(), image.height())),
            _ => None,
        };
        let destination = match to {
            Destination::Surface(id) => surface(id),
            Destination::Texture(level) => texture(level),
            _ => None,
        };
        if source.is_none() || destination.is_none() {
            self.warnings.add(WarningKind::LostWork, MISSING_END);
        }
        source.zip(destination)
    }

    /// The job that moves the pixels, and the one that charges for it. Both rectangles lie inside their ends.
    fn blit_jobs(&mut self, blit: &Blit, read: Rect, written: Rect) -> Option<[Job; 2]> {
        let (from, from_place, stored) = self.source(&blit.from, read)?;
        let (to, to_place, place, rect) = match blit.to {
            Destination::Surface(id) => {
                let surface = self.surfaces.color(id)?;
                let place = surface.rescale(blit.place);
                let rect = Some(place.intersection(surface.rect())).filter(|rect| !rect.is_empty())?;
                (BlitTarget::Surface(id, rect), surface.place(rect), place, surface.samples.pixels(rect))
            }
            Destination::Texture(level) => {
                let level = self.textures.get_mut(level)?;
                level.rendered |=
                    matches!(from, BlitSource::Surface(..) | BlitSource::Texture(LevelInfo { rendered: true, .. }, _));
                let rect = level.stored_rect(written);
                (BlitTarget::Texture(*level, written), level.place(rect), blit.place, rect)
            }
            _ => return None,
        };
        // Only the share of the source that lands inside the destination is read.
        let share =
            |size: u32, part: u32, whole: u32| (u64::from(size) * u64::from(part)).div_ceil(whole.into()) as u32;
        let transfer = Transfer {
            from: from_place,
            to: to_place,
            width: rect.width,
            height: rect.height,
            read_size: [
                share(stored.width, written.width, blit.place.width),
                share(stored.height, written.height, blit.place.height),
            ],
            reads_destination: blit.effects.destination_key.is_some(),
        };
        Some([
            Job::Blit(Box::new(job::Blit { from, to, place, effects: blit.effects })),
            Job::Record(Work::Transfer(transfer)),
        ])
    }

    /// Looks up a rectangle, given in the log's pixels, that lies inside the source and is not empty. With it
    /// come its place and its pixels on the chip.
    fn source(&self, source: &Source, rect: Rect) -> Option<(BlitSource, Place, Rect)> {
        Some(match source {
            Source::Surface(id) => {
                let surface = self.surfaces.color(*id)?;
                // A window that shrank may have no pixel of its own for the rectangle: the nearest stands in.
                let Rect { x, y, width, height } = surface.rescale(rect);
                let (x, y) = (x.min(surface.width as i32 - 1), y.min(surface.height as i32 - 1));
                let rect = Rect::new(x, y, width.max(1), height.max(1)).intersection(surface.rect());
                (BlitSource::Surface(*id, rect), surface.place(rect), surface.samples.pixels(rect))
            }
            Source::Texture(level) => {
                let level = self.textures.get(*level)?;
                let stored = level.stored_rect(rect);
                (BlitSource::Texture(*level, rect), level.place(stored), stored)
            }
            Source::Image(image) => (BlitSource::Image(image.clone(), rect), Place::Host, rect),
            _ => return None,
        })
    }
}

pub(crate) fn transfer(from: Place, to: Place, rect: Rect) -> Job {
    let Rect { width, height, .. } = rect;
    Job::Record(Work::Transfer(Transfer {
        from,
        to,
        width,
        height,
        read_size: [width, height],
        reads_destination: false,
    }))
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
