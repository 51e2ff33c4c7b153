//! Palettes, as far as the recording holds them.

use super::{Id, Resource, Resources};
use crate::d3d::format::Palette;
use crate::sink::Sink;
use fillrate_stream::WarningKind;
use std::sync::Arc;

#[derive(Clone)]
pub struct RecordedPalette {
    /// Entries that are not recorded are grey.
    colors: Arc<Palette>,
    recorded: [bool; 256],
    /// An entry's fourth byte is its alpha.
    has_alpha: bool,
}

impl RecordedPalette {
    pub fn new(has_alpha: bool) -> Self {
        let colors = Arc::new(std::array::from_fn(|index| [index as u8, index as u8, index as u8, u8::MAX]));
        Self { colors, recorded: [false; 256], has_alpha }
    }

    pub fn set(&mut self, first: usize, entries: impl Iterator<Item = [u8; 4]>) {
        let slots = Arc::make_mut(&mut self.colors).iter_mut().zip(&mut self.recorded).skip(first);
        for ((color, recorded), [red, green, blue, flags]) in slots.zip(entries) {
            (*color, *recorded) = ([red, green, blue, if self.has_alpha { flags } else { u8::MAX }], true);
        }
    }

    /// Its colours, for a use that shows them.
    pub fn colors(&self, sink: &mut Sink) -> Arc<Palette> {
        if self.recorded.contains(&false) {
            let message = "the recording lacks entries of a palette, which show in shades of grey";
            sink.notice(WarningKind::Approximate, message);
        }
        self.colors.clone()
    }
}

impl Resources {
    pub fn palette(&mut self, id: Id) -> Option<&mut RecordedPalette> {
        if let Resource::Palette(palette) = self.get_mut(id)? { Some(palette) } else { None }
    }

    /// The palette that is attached to a surface of indices.
    pub fn palette_of(&mut self, id: Id) -> Option<&mut RecordedPalette> {
        let pixmap = self.pixmap(id).filter(|pixmap| pixmap.format().has_palette())?;
        let palette = pixmap.attached.palette.as_ref()?.id();
        self.palette(palette)
    }
}
