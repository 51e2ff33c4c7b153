//! From a texture coordinate to texels, along one axis.

use crate::lanes::clamp;
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use fillrate_stream::{Filter, Wrap};

/// Steps in a texel: the precision of the filter's weights.
const TEXEL: f32 = 256.0;

pub(super) fn has_border(wrap: Wrap) -> bool {
    matches!(wrap, Wrap::Border | Wrap::Clamp | Wrap::MirrorBorder | Wrap::MirrorClamp)
}

/// How a coordinate is brought near the range from 0 to 1 before it is scaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fold {
    None,
    Repeat,
    Mirror,
    MirrorOnce,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    size: i32,
    fold: Fold,
    scale: f32,
    offset: f32,
    range: [f32; 2],
    /// The bits of a place that count: the nearest filter has no fraction.
    kept: i32,
    bordered: bool,
}

impl Axis {
    #[inline(always)]
    pub fn new(size: u32, wrap: Wrap, filter: Filter) -> Self {
        let (scale, linear) = (size as f32 * TEXEL, filter == Filter::Linear);
        let fold = match wrap {
            // A power of two wraps by a mask, which keeps a block's texels together in its footprint.
            Wrap::Repeat if !size.is_power_of_two() => Fold::Repeat,
            Wrap::Mirror => Fold::Mirror,
            Wrap::MirrorEdge | Wrap::MirrorBorder | Wrap::MirrorClamp => Fold::MirrorOnce,
            _ => Fold::None,
        };
        let range = match wrap {
            Wrap::Repeat if fold == Fold::None => [-1e9, 1e9],
            Wrap::Repeat | Wrap::Border | Wrap::MirrorBorder => [-TEXEL, scale],
            Wrap::Clamp | Wrap::MirrorClamp if linear => [-TEXEL / 2.0, scale - TEXEL / 2.0],
            _ => [0.0, scale - TEXEL],
        };
        let offset = if linear { 0.5 - TEXEL / 2.0 } else { 0.5 };
        Self {
            size: size as i32,
            fold,
            scale,
            offset,
            range,
            kept: if linear { !0 } else { !0xff },
            bordered: has_border(wrap),
        }
    }

    /// The place of the first texel, in 256ths. The fraction is the weight of the next one. An axis that folds needs `RARE`.
    #[inline(always)]
    pub fn locate<S: Simd, const RARE: bool>(&self, coordinate: f32x16<S>) -> i32x16<S> {
        let coordinate = if RARE && self.folds() { self.fold(coordinate) } else { coordinate };
        let place = clamp(coordinate * self.scale + self.offset, self.range[0], self.range[1]);
        place.floor().to_int::<i32x16<S>>() & self.kept
    }

    /// Whether neighbouring coordinates can have places that lie far apart, or in the opposite order.
    #[inline(always)]
    pub fn folds(&self) -> bool {
        self.fold != Fold::None
    }

    #[inline(always)]
    fn fold<S: Simd>(&self, coordinate: f32x16<S>) -> f32x16<S> {
        match self.fold {
            Fold::None => coordinate,
            Fold::Repeat => coordinate - coordinate.floor(),
            Fold::Mirror => (coordinate - (coordinate * 0.5 + 0.5).floor() * 2.0).abs(),
            Fold::MirrorOnce => coordinate.abs(),
        }
    }

    /// The first texel's index in the level. A size that is no power of two needs `RARE`.
    #[inline(always)]
    pub fn index<S: Simd, const RARE: bool>(&self, place: i32x16<S>) -> i32x16<S> {
        let texel = place >> 8;
        if !RARE || (self.size as u32).is_power_of_two() {
            texel & (self.size - 1)
        } else {
            texel.simd_lt(0).select(texel + self.size, texel.simd_lt(self.size).select(texel, texel - self.size))
        }
    }

    /// Whether the first texel, and the next, is the border.
    #[inline(always)]
    pub fn beyond<S: Simd>(&self, place: i32x16<S>) -> [mask32x16<S>; 2] {
        let texel: u32x16<S> = (place >> 8).bitcast();
        let bordered = mask32x16::splat(place.simd, self.bordered);
        [texel.simd_ge(self.size as u32) & bordered, (texel + 1).simd_ge(self.size as u32) & bordered]
    }
}
