//! One level of one face: where its pixels are, and what the card has yet to get.
//!
//! The importer follows a plane's pixels in the program's own format for as long as it can, which keeps palettes and
//! colour keys exact. Once 3D drawing reaches a plane, only the stream knows what it holds.

use super::changes::{Changes, contains, hull};
use super::raw::{Raw, key_out};
use crate::d3d::format::{Format, Palette};
use crate::sink::Sink;
use fillrate_stream::*;

/// What indices stand for until a palette is set.
pub const NO_PALETTE: Palette = [[u8::MAX; 4]; 256];

/// How far two cards may be apart on a pixel that both drew: one step of a five-bit channel.
const TOLERANCE: u8 = 9;

/// The stream's surface that a plane lives in. It is created when it is first needed.
#[derive(Clone, Copy)]
pub struct Home {
    pub id: SurfaceId,
    /// It is shown, or holds a picture that will be, and so follows a run's size.
    pub window: bool,
    pub exists: bool,
}

pub struct Plane {
    /// Its contents, unless it is `drawn`.
    pub pixels: Raw,
    /// It holds pixels that only the stream knows: in its home, or without one in its texture level.
    pub drawn: bool,
    /// In a drawn plane, where `pixels` are those of the recording machine, from a lock.
    seen: Rect,
    pub home: Option<Home>,
    pub level: TextureLevel,
    /// Its texture level stays in the host's memory.
    agp: bool,
    /// The stream has the texture level.
    pub defined: bool,
    /// Where the texture level is out of date.
    pub unsent: Changes,
    /// What `UpdateTexture` would copy.
    pub dirty: Changes,
    /// The warning for any use of it, if the recording lacks its contents.
    pub lost: Option<&'static str>,
}

impl Plane {
    pub fn new(format: Format, size: (u32, u32), level: TextureLevel, home: Option<Home>, agp: bool) -> Self {
        let (pixels, mut dirty) = (Raw::zeros(format, size), Changes::default());
        dirty.add(pixels.bounds());
        let (seen, unsent) = Default::default();
        Self { pixels, drawn: false, seen, home, level, agp, defined: false, unsent, dirty, lost: None }
    }

    pub fn format(&self) -> Format {
        self.pixels.format
    }

    pub fn bounds(&self) -> Rect {
        self.pixels.bounds()
    }

    /// The part of `rect` that is inside the plane, grown to whole blocks.
    pub fn aligned(&self, rect: Rect) -> Rect {
        let (rect, (across, down, _)) = (rect.intersection(self.bounds()), self.format().block());
        if rect.is_empty() {
            return Rect::default();
        }
        let (x, y) = (rect.x - rect.x % across as i32, rect.y - rect.y % down as i32);
        let [width, height] =
            [(rect.right() - x, across), (rect.bottom() - y, down)].map(|(n, by)| (n as u32).next_multiple_of(by));
        Rect::new(x, y, width, height).intersection(self.bounds())
    }

    /// Notes that it has been given pixels that the importer does not know.
    pub fn mark_drawn(&mut self) {
        (self.drawn, self.seen) = (true, Rect::default());
    }

    /// Notes pixels that are known, without telling the card.
    pub fn store(&mut self, rect: Rect, image: &Raw) {
        self.pixels.paste(rect, image);
        if rect == self.bounds() {
            (self.drawn, self.lost) = (false, None);
        }
    }

    /// Takes pixels that are all the program's own.
    pub fn write(&mut self, rect: Rect, image: &Raw, sink: &mut Sink) {
        self.store(rect, image);
        if self.home.is_some() || self.drawn {
            self.upload(image.decode(&NO_PALETTE), rect, BlitEffects::default(), sink);
        }
    }

    /// Takes what a locked rectangle held at its unlock: what the program wrote, amid what was there before.
    pub fn merge(&mut self, rect: Rect, image: &Raw, sink: &mut Sink) {
        let is_comparable = !self.drawn || contains(self.seen, rect);
        if self.home.is_some() || self.drawn {
            let old = is_comparable.then(|| self.pixels.crop(rect));
            match old.as_ref().and_then(Raw::pixels).zip(image.pixels()) {
                Some((old, new)) => {
                    self.upload_changes(rect, image, &old.zip(new).map(|(a, b)| a == b).collect::<Vec<_>>(), sink)
                }
                None => self.upload_unlike(rect, image, sink),
            }
        }
        self.pixels.paste(rect, image);
        self.seen = if is_comparable { self.seen } else { rect };
        self.lost.take_if(|_| rect == self.pixels.bounds());
    }

    /// Sends the least rectangle that holds all that is not the `same`.
    fn upload_changes(&mut self, rect: Rect, image: &Raw, same: &[bool], sink: &mut Sink) {
        let rows = same.chunks(rect.width as usize);
        let span = |(y, row): (usize, &[bool])| {
            let (first, last) = (row.iter().position(|same| !same)?, row.iter().rposition(|same| !same)?);
            Some(Rect::new(first as i32, y as i32, (last + 1 - first) as u32, 1))
        };
        let Some(changed) = rows.clone().enumerate().filter_map(span).reduce(hull) else { return };
        let (mut part, mut effects) = (image.crop(changed).decode(&NO_PALETTE), BlitEffects::default());
        if let Some(part) = part.as_mut().filter(|_| self.drawn) {
            let rows = rows.skip(changed.y as usize).take(changed.height as usize);
            let same: Vec<_> = rows.map(|row| &row[changed.x as usize..changed.right() as usize]).collect();
            let (keyed, key) = key_out(part, &same.concat());
            (*part, effects.source_key) = (keyed, Some(key));
        }
        self.upload(part, Rect { x: rect.x + changed.x, y: rect.y + changed.y, ..changed }, effects, sink);
    }

    /// Sends all pixels, of which those that look like our own drawing are to be left out.
    fn upload_unlike(&mut self, rect: Rect, image: &Raw, sink: &mut Sink) {
        if self.drawn {
            let message = "a lock of a drawn surface does not say which pixels the program wrote: all are charged, and \
                those that differ from ours replace them";
            sink.notice(WarningKind::Assumed, message);
        }
        let effects = BlitEffects::default().with_tolerance(self.drawn.then_some(TOLERANCE));
        self.upload(image.decode(&NO_PALETTE), rect, effects, sink);
    }

    fn upload(&mut self, image: Option<Image>, place: Rect, effects: BlitEffects, sink: &mut Sink) {
        let Some(image) = image else { return };
        let to = self.surface(sink).map_or(Destination::Texture(self.level), Destination::Surface);
        sink.push(command(from_image(image).with_to(to).with_place(place).with_effects(effects)));
    }

    /// The surface that it lives in, if it does.
    pub fn surface(&mut self, sink: &mut Sink) -> Option<SurfaceId> {
        let ((width, height), format) = (self.pixels.size, self.format().as_target());
        let Home { id, window, exists } = self.home.as_mut()?;
        if !std::mem::replace(exists, true) {
            sink.push(if *window {
                let window =
                    Window::default().with_color(*id).with_color_format(format).with_depth(None).with_buffers(1);
                Command::Window(window.with_width(width).with_height(height))
            } else {
                Command::Surface(
                    Surface::default().with_id(*id).with_format(format).with_width(width).with_height(height),
                )
            });
        }
        Some(*id)
    }

    /// Frees that surface.
    pub fn vacate(&mut self, sink: &mut Sink) {
        if let Some(home) = self.home.as_mut().filter(|home| home.exists) {
            home.exists = false;
            sink.push(Command::DeleteSurface(home.id));
        }
    }

    /// The host waits for the card, and reads these pixels.
    pub fn read_back(&mut self, rect: Rect, sink: &mut Sink) {
        if let Some(id) = self.surface(sink) {
            sink.push(Command::ReadBack(ReadBack::default().with_from(id).with_rect(rect)));
        }
    }

    /// Brings the stream's texture level up to date, and says whether that changed it.
    pub fn send(&mut self, palette: &Palette, sink: &mut Sink) -> bool {
        let is_new = !std::mem::replace(&mut self.defined, true);
        let mut changes = self.unsent.take();
        if is_new {
            let TextureLevel { texture, face, level } = self.level;
            let texture = Texture::default().with_id(texture).with_face(face).with_level(level).with_agp(self.agp);
            let image =
                (self.home.is_none() && !self.pixels.is_untouched()).then(|| self.pixels.decode(palette)).flatten();
            let texture = if image.is_some() { texture.with_image(image) } else { texture.with_size(self.pixels.size) };
            sink.push(Command::Texture(texture.with_format(self.format().stored_as)));
            changes.retain(|_| self.home.is_some());
        }
        for &rect in &changes {
            if let Some(id) = self.surface(sink) {
                let blit = Blit::default().with_from(Source::Surface(id)).with_to(Destination::Texture(self.level));
                sink.push(command(blit.with_rect(rect).with_place(rect).with_aliased(true)));
            } else if let Some(upload) = self.texels(rect, palette) {
                sink.push(Command::Upload(upload));
            }
        }
        is_new || !changes.is_empty()
    }

    /// Gives the stream's texture level the colours of another palette, which the card may have yet to get.
    pub fn recolor(&self, palette: &Palette, is_new: bool, sink: &mut Sink) {
        if let Some(upload) = self.texels(self.bounds(), palette) {
            sink.push(Command::Upload(upload.with_palette_entries(Some(if is_new {
                palette.len() as u32
            } else {
                0
            }))));
        }
    }

    fn texels(&self, rect: Rect, palette: &Palette) -> Option<Upload> {
        let image = (!self.drawn).then(|| self.pixels.crop(rect).decode(palette))??;
        Some(Upload::default().with_to(self.level).with_x(rect.x).with_y(rect.y).with_image(image))
    }
}

/// A blit of all of an image.
pub fn from_image(image: Image) -> Blit {
    Blit::default().with_rect(Rect::sized(image.width(), image.height())).with_from(Source::Image(image))
}

/// A blit, as a plain copy if it is one.
pub fn command(blit: Blit) -> Command {
    let Rect { x, y, width, height } = blit.place;
    if blit.effects != BlitEffects::default() || (width, height) != (blit.rect.width, blit.rect.height) {
        return Command::Blit(blit);
    }
    let copy = CopyRect::default().with_from(blit.from).with_rect(blit.rect).with_to(blit.to);
    Command::Copy(copy.with_x(x).with_y(y).with_aliased(blit.aliased))
}
