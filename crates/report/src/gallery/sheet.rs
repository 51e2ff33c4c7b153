//! One view of one frame, on every chip.

use crate::picture::{Picture, View};

/// A PNG file, or why there is nothing to see.
pub(crate) type Png = Result<Vec<u8>, &'static str>;

#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    pub view: View,
    /// How often its pictures have been halved in size.
    pub halvings: u32,
    pub pictures: Vec<Png>,
}

impl Sheet {
    /// The size of its pictures in base 64.
    pub fn page_bytes(&self) -> usize {
        self.pictures.iter().flatten().map(|png| 4 * png.len().div_ceil(3)).sum()
    }

    pub fn halve(&mut self) {
        self.pictures.iter_mut().flatten().for_each(|png| *png = halved(self.view, &Picture::from_png(png)).png());
        self.halvings += 1;
    }
}

/// A view at half its size. Where colours stand for values, a mean of them would stand for nothing.
pub(super) fn halved(view: View, picture: &Picture) -> Picture {
    if view.legend().is_empty() { picture.halved() } else { picture.thinned() }
}
