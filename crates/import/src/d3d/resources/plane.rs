//! One level of one face: where its pixels are, and what the card has yet to get.

use crate::d3d::format::{self, Format, Palette};
use crate::sink::Sink;
use fillrate_stream::*;

/// What indices stand for until a palette is set.
pub const NO_PALETTE: Palette = [[u8::MAX; 4]; 256];

/// Rows of pixels, or of blocks, in the plane's own format.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub data: &'a [u8],
    pub pitch: usize,
}

/// Rectangles that have changed.
#[derive(Default)]
pub struct Changes(Vec<Rect>);

impl Changes {
    /// More than these become one that holds them all.
    const MOST: usize = 16;

    pub fn add(&mut self, rect: Rect) {
        if rect.is_empty() || self.0.iter().any(|known| known.intersection(rect) == rect) {
            return;
        }
        self.0.retain(|known| known.intersection(rect) != *known);
        self.0.push(rect);
        if self.0.len() > Self::MOST {
            let hull = |a: Rect, b: Rect| {
                crate::d3d::rect([a.x.min(b.x), a.y.min(b.y), a.right().max(b.right()), a.bottom().max(b.bottom())])
            };
            self.0 = vec![self.0.drain(..).fold(rect, hull)];
        }
    }

    pub fn take(&mut self) -> Vec<Rect> {
        std::mem::take(&mut self.0)
    }
}

/// Which copy of a plane's pixels counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// The importer's own bytes.
    Host,
    /// The stream's texture level, because drawn pixels were copied there. The importer never sees those.
    Texture,
    /// A surface that can be drawn to.
    Surface { id: SurfaceId, exists: bool },
}

pub struct Plane {
    pub format: Format,
    pub size: (u32, u32),
    pub level: TextureLevel,
    pub home: Home,
    /// Empty until it is first needed.
    bytes: Vec<u8>,
    /// The stream has the texture level.
    pub defined: bool,
    /// Where the texture level is behind the home.
    pub unsent: Changes,
    /// What `UpdateTexture` would copy.
    pub dirty: Changes,
}

impl Plane {
    pub fn new(format: Format, size: (u32, u32), level: TextureLevel, home: Home) -> Self {
        let dirty = Changes(vec![Rect::sized(size.0, size.1)]);
        Self { format, size, level, home, bytes: Vec::new(), defined: false, unsent: Changes::default(), dirty }
    }

    pub fn bounds(&self) -> Rect {
        Rect::sized(self.size.0, self.size.1)
    }

    pub fn host_bytes(&self) -> usize {
        let (pitch, rows) = self.format.extent(self.size.0, self.size.1);
        if matches!(self.home, Home::Surface { .. }) { 0 } else { pitch * rows }
    }

    /// The part of `rect` that is inside the plane, grown to whole blocks.
    pub fn aligned(&self, rect: Rect) -> Rect {
        let (rect, (across, down, _)) = (rect.intersection(self.bounds()), self.format.block());
        if rect.is_empty() {
            return Rect::default();
        }
        let (x, y) = (rect.x - rect.x % across as i32, rect.y - rect.y % down as i32);
        let [width, height] =
            [(rect.right() - x, across), (rect.bottom() - y, down)].map(|(n, by)| (n as u32).next_multiple_of(by));
        Rect::new(x, y, width, height).intersection(self.bounds())
    }

    /// The host's bytes from the first block of an aligned rectangle on, and their pitch.
    pub fn host(&mut self, rect: Rect) -> (&mut [u8], usize) {
        self.bytes.resize(self.host_bytes(), 0);
        let (pitch, (left, top)) =
            (self.format.extent(self.size.0, 1).0, self.format.extent(rect.x as u32, rect.y as u32));
        (self.bytes.get_mut(top * pitch + left..).unwrap_or_default(), pitch)
    }

    /// Takes the host's pixels for an aligned rectangle; `None` if there are too few.
    pub fn write(&mut self, rect: Rect, from: Rows, sink: &mut Sink) -> Option<()> {
        let (row_bytes, row_count) = self.format.extent(rect.width, rect.height);
        let rows = format::rows(from.data, from.pitch, row_bytes, row_count)?;
        if self.home == Home::Texture && rect == self.bounds() {
            self.home = Home::Host;
        }
        if self.home == Home::Host {
            let (bytes, pitch) = self.host(rect);
            bytes.chunks_mut(pitch).zip(rows).for_each(|(to, row)| to[..row_bytes].copy_from_slice(row));
            return Some(());
        }
        let image = self.format.decode(rect.width, rect.height, from.data, from.pitch, &NO_PALETTE)?;
        let command = match self.surface(sink) {
            Some(id) => {
                Command::Copy(copy(Source::Image(image), Rect { x: 0, y: 0, ..rect }, Destination::Surface(id), rect))
            }
            None => self.upload(rect, image),
        };
        sink.push(command);
        Some(())
    }

    /// The surface that it lives in, if it does. That is created when it is first needed.
    pub fn surface(&mut self, sink: &mut Sink) -> Option<SurfaceId> {
        let Home::Surface { id, exists } = &mut self.home else { return None };
        if !std::mem::replace(exists, true) {
            let surface = Surface::default().with_id(*id).with_format(self.format.as_target());
            sink.push(Command::Surface(surface.with_width(self.size.0).with_height(self.size.1)));
        }
        Some(*id)
    }

    pub fn read_back(&mut self, rect: Rect, sink: &mut Sink) {
        if let Some(id) = self.surface(sink) {
            sink.push(Command::ReadBack(ReadBack::default().with_from(id).with_rect(rect)));
        }
    }

    /// Brings the stream's texture level up to date.
    pub fn send(&mut self, palette: &Palette, sink: &mut Sink) {
        let changes = self.unsent.take();
        if !std::mem::replace(&mut self.defined, true) {
            let TextureLevel { texture, face, level } = self.level;
            let texture = Texture::default()
                .with_id(texture)
                .with_face(face)
                .with_level(level)
                .with_format(self.format.stored_as);
            let image = (!self.bytes.is_empty()).then(|| self.decode(self.bounds(), palette)).flatten();
            sink.push(Command::Texture(if image.is_some() {
                texture.with_image(image)
            } else {
                texture.with_size(self.size)
            }));
            if self.home == Home::Host {
                return;
            }
        }
        for rect in changes {
            if let Some(id) = self.surface(sink) {
                sink.push(Command::Copy(
                    copy(Source::Surface(id), rect, Destination::Texture(self.level), rect).with_aliased(true),
                ));
            } else if let Some(image) = (self.home == Home::Host).then(|| self.decode(rect, palette)).flatten() {
                sink.push(self.upload(rect, image));
            }
        }
    }

    /// Gives the stream's texture level the colours of another palette, which the card may have yet to get.
    pub fn recolor(&mut self, palette: &Palette, is_new: bool, sink: &mut Sink) {
        if let Some(image) = (self.home == Home::Host).then(|| self.decode(self.bounds(), palette)).flatten() {
            let entries = if is_new { palette.len() as u32 } else { 0 };
            let upload = Upload::default().with_to(self.level).with_image(image);
            sink.push(Command::Upload(upload.with_palette_entries(Some(entries))));
        }
    }

    fn decode(&mut self, rect: Rect, palette: &Palette) -> Option<Image> {
        let format = self.format;
        let (bytes, pitch) = self.host(rect);
        format.decode(rect.width, rect.height, bytes, pitch, palette)
    }

    fn upload(&self, rect: Rect, image: Image) -> Command {
        Command::Upload(Upload::default().with_to(self.level).with_x(rect.x).with_y(rect.y).with_image(image))
    }
}

/// A copy to the corner of `place`.
pub fn copy(from: Source, rect: Rect, to: Destination, place: Rect) -> CopyRect {
    CopyRect::default().with_from(from).with_rect(rect).with_to(to).with_x(place.x).with_y(place.y)
}
