//! EXT_paletted_texture. The indices are kept, and looked up when a draw finds that they or the palette have changed.

use super::Target;
use super::formats::{Base, Internal};
use crate::budget::Reservation;
use crate::gl::pixels::unpack::{HostPixels, Layout};
use crate::gl::prelude::*;
use crate::sink::Sink;
use std::collections::BTreeMap;
use stream::{Image, Mipmaps, Rect, TextureLevel, Upload};

pub const FUNCTIONS: &[Function] = &[
    Function::unpacking("glColorTable", Dirty::STAGES, |gl, a| {
        require(a.u32(2).is_power_of_two())?;
        let (base, colors, version) = (Internal::of(a.u32(1))?.base, entries(gl, a)?, gl.ids.next_serial());
        set(palette(gl, a.u32(0))?, Palette { base: Some(base), unsent: colors.len(), colors, version })
    }),
    Function::unpacking("glColorSubTable", Dirty::STAGES, |gl, a| {
        let (start, colors, version) = (a.count(1)? as usize, entries(gl, a)?, gl.ids.next_serial());
        let palette = palette(gl, a.u32(0))?;
        palette.colors.get_mut(start..start + colors.len()).ok_or(GlError::Rejected)?.copy_from_slice(&colors);
        palette.unsent = palette.colors.len().min(palette.unsent + colors.len());
        set(&mut palette.version, version)
    }),
];

const MOST_ENTRIES: u32 = 256;
/// After more changes than this between draws, a level is sent whole.
const MOST_CHANGES: usize = 1024;

#[derive(Default)]
pub struct Palette {
    /// `None` until it is defined.
    base: Option<Base>,
    colors: Vec<[u8; 4]>,
    /// Changes with the colours; zero until they are defined.
    version: u64,
    /// How many entries have changed since a draw last used it.
    unsent: usize,
}

struct Indexed {
    size: (u32, u32),
    indices: Vec<u8>,
    /// The version of the palette that it was last sent with; `None` if all of it is still to be sent.
    sent_with: Option<u64>,
    /// The parts whose indices have changed since.
    changed: Vec<Rect>,
    mipmaps: Option<Mipmaps>,
    _reservation: Reservation,
}

/// A texture's own palette, and those of its levels that hold indices.
#[derive(Default)]
pub struct Paletted {
    own: Palette,
    levels: BTreeMap<TextureLevel, Indexed>,
    /// The base format of the palette that it was last sent with.
    pub base: Option<Base>,
}

impl Paletted {
    /// Replaces a level. `reservation` is the memory for its indices; `None` if the new level is not paletted.
    pub fn define(&mut self, level: TextureLevel, size: (u32, u32), reservation: Option<Reservation>) {
        self.levels.remove(&level);
        if let Some(_reservation) = reservation {
            let indices = vec![0; (size.0 * size.1) as usize];
            self.levels.insert(
                level,
                Indexed { size, indices, sent_with: None, changed: Vec::new(), mipmaps: None, _reservation },
            );
        }
    }

    pub fn write(&mut self, level: TextureLevel, rect: Rect, indices: &[u32]) {
        let Some(indexed) = self.levels.get_mut(&level) else { return };
        let rows = indexed.indices.chunks_mut(indexed.size.0 as usize).skip(rect.y as usize);
        for (row, new) in rows.zip(indices.chunks(rect.width as usize)) {
            row.iter_mut().skip(rect.x as usize).zip(new).for_each(|(index, new)| *index = *new as u8);
        }
        indexed.changed.push(rect);
        if indexed.changed.len() > MOST_CHANGES {
            (indexed.sent_with, indexed.changed) = (None, Vec::new());
        }
    }

    /// Has the smaller levels made from this one whenever it is sent.
    pub fn generate(&mut self, mipmaps: Mipmaps) {
        let top = TextureLevel { texture: mipmaps.id, face: mipmaps.face, level: mipmaps.level };
        self.levels.retain(|level, _| level.face != top.face || level.level <= top.level);
        if let Some(indexed) = self.levels.get_mut(&top) {
            indexed.sent_with.take_if(|_| indexed.changed.is_empty());
            indexed.mipmaps = Some(mipmaps);
        }
    }
}

impl Indexed {
    /// The colours of a part of it.
    fn upload(&self, rect: Rect, palette: &Palette, base: Base) -> Upload {
        let rows = self.indices.chunks(self.size.0 as usize).skip(rect.y as usize).take(rect.height as usize);
        let indices = rows.flat_map(|row| &row[rect.x as usize..rect.right() as usize]);
        let color = |&index| base.keep(palette.colors[usize::from(index) % palette.colors.len()], 0, u8::MAX);
        let image = Image::new(rect.width, rect.height, indices.map(color).collect::<Vec<_>>()).unwrap_or_default();
        Upload::default().with_x(rect.x).with_y(rect.y).with_image(image)
    }
}

impl Paletted {
    /// Sends what has changed of the levels that hold indices. `shared` is the context's palette, while that is enabled.
    pub fn send(&mut self, shared: Option<&mut Palette>, sink: &mut Sink) {
        let palette = shared.unwrap_or(&mut self.own);
        self.base = palette.base;
        let Some(base) = self.base else { return };
        for (&level, indexed) in &mut self.levels {
            let (whole, changed) = (Rect::sized(indexed.size.0, indexed.size.1), std::mem::take(&mut indexed.changed));
            let sent_with = indexed.sent_with.replace(palette.version);
            let mut uploads = Vec::new();
            if sent_with != Some(palette.version) {
                let entries = std::mem::take(&mut palette.unsent) as u32;
                uploads.push(indexed.upload(whole, palette, base).with_palette_entries(sent_with.and(Some(entries))));
            }
            if sent_with.is_some() {
                uploads.extend(changed.into_iter().map(|rect| indexed.upload(rect, palette, base)));
            }
            let mipmaps = indexed.mipmaps.clone().filter(|_| !uploads.is_empty());
            uploads.into_iter().for_each(|upload| sink.push(Command::Upload(upload.with_to(level))));
            mipmaps.into_iter().for_each(|mipmaps| sink.push(Command::Mipmaps(mipmaps)));
        }
    }
}

fn palette(gl: &mut Gl, target: u32) -> GlResult<&mut Palette> {
    match target {
        GL_SHARED_TEXTURE_PALETTE_EXT => Ok(&mut gl.cx.shared_palette),
        // The tables of the imaging subset, and their proxies, are reported where they are enabled.
        GL_COLOR_TABLE..=GL_PROXY_POST_COLOR_MATRIX_COLOR_TABLE => Err(GlError::Rejected),
        texture => Ok(&mut gl.bound_texture(Target::of(texture)?)?.paletted.own),
    }
}

/// Both functions end in count, format, type and data.
fn entries(gl: &Gl, a: &Args) -> GlResult<Vec<[u8; 4]>> {
    let (count, layout) = (a.count(2)?, Layout::of(a.u32(3), a.u32(4))?);
    require((1..=MOST_ENTRIES).contains(&count) && layout.is_color())?;
    let Some(data) = gl.pixel_data(a.arg(5))? else { return Ok(vec![[0; 4]; count as usize]) };
    Ok(gl.cx.transfer_colors(&HostPixels::new(data, layout, (count, 1), &gl.cx.unpack)?).pixels().to_vec())
}
