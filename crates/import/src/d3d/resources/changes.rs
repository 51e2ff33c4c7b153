//! Rectangles that have changed.

use fillrate_stream::Rect;

#[derive(Default)]
pub struct Changes(Vec<Rect>);

impl Changes {
    /// More than these become one that holds them all.
    const MOST: usize = 16;

    pub fn add(&mut self, rect: Rect) {
        if rect.is_empty() || self.0.iter().any(|&known| contains(known, rect)) {
            return;
        }
        self.0.retain(|&known| !contains(rect, known));
        self.0.push(rect);
        if self.0.len() > Self::MOST {
            self.0 = vec![self.0.drain(..).fold(rect, hull)];
        }
    }

    pub fn take(&mut self) -> Vec<Rect> {
        std::mem::take(&mut self.0)
    }
}

pub fn contains(outer: Rect, inner: Rect) -> bool {
    outer.intersection(inner) == inner
}

/// The least rectangle that holds both.
pub fn hull(a: Rect, b: Rect) -> Rect {
    crate::d3d::rect([a.x.min(b.x), a.y.min(b.y), a.right().max(b.right()), a.bottom().max(b.bottom())])
}
