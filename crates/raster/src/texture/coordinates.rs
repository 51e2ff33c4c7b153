//! Texture coordinates at each pixel, and the level of detail of the units that cannot go by quads.

use super::detail::Detail;
use super::quads::{self, Quads};
use super::unit::{MAX_PROBES, Unit};
use crate::interpolate::{Gradient, Interpolators, Position, Positions};
use crate::lanes::clamp;
use crate::wave::{PerStrip, Strips};
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use fillrate_stream::Bump;

/// Where a wave's pixels sample a texture.
pub(crate) struct Coordinates<S: Simd> {
    /// s and t, from 0 to 1 over the texture.
    pub(super) st: [PerStrip<f32x16<S>>; 2],
    /// The level of detail, within the chain of levels.
    pub(super) lod: PerStrip<i32x16<S>>,
    /// The face of a cube map.
    pub(super) face: PerStrip<i32x16<S>>,
    /// With anisotropy: how many probes each pixel takes, and the stretch of s and t that they share out.
    pub(super) probes: PerStrip<f32x16<S>>,
    pub(super) stretch: [PerStrip<f32x16<S>>; 2],
}

/// Where a unit's coordinates come from: a slot of the vertices of the wave's triangles.
pub(crate) struct Source<'a, S: Simd> {
    pub from: &'a Interpolators,
    pub slot: usize,
    pub positions: &'a mut Positions<S>,
}

/// A coordinate, and its derivatives across and down, over w.
#[derive(Clone, Copy)]
pub(super) struct Varying<S: Simd> {
    pub value: f32x16<S>,
    pub slope: [f32x16<S>; 2],
}

impl<S: Simd> Varying<S> {
    #[inline(always)]
    pub fn new(gradient: &Gradient, component: usize, rhw: &[f32; 3], at: &Position<S>) -> Self {
        let change = gradient.change(component, at);
        let [dx, dy] =
            [f32x16::splat(change.simd, gradient.dx[component]), f32x16::splat(change.simd, gradient.dy[component])];
        let slope = [dx - change * rhw[1], dy - change * rhw[2]];
        Self { value: change + gradient.base[component], slope }
    }

    #[inline(always)]
    fn over(self, divisor: Self) -> Self {
        let reciprocal = f32x16::splat(self.value.simd, 1.0) / divisor.value;
        let (value, [x, y]) = (self.value * reciprocal, self.slope);
        Self {
            value,
            slope: [(x - value * divisor.slope[0]) * reciprocal, (y - value * divisor.slope[1]) * reciprocal],
        }
    }

    #[inline(always)]
    fn times(self, factor: f32) -> Self {
        Self { value: self.value * factor, slope: [self.slope[0] * factor, self.slope[1] * factor] }
    }

    #[inline(always)]
    fn or(self, mask: mask32x16<S>, other: Self) -> Self {
        let slope = [mask.select(other.slope[0], self.slope[0]), mask.select(other.slope[1], self.slope[1])];
        Self { value: mask.select(other.value, self.value), slope }
    }
}

impl<S: Simd> Coordinates<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (floats, ints) = (PerStrip::splat(f32x16::splat(simd, 0.0)), PerStrip::splat(i32x16::splat(simd, 0)));
        Self { st: [floats; 2], lod: ints, face: ints, probes: floats, stretch: [floats; 2] }
    }

    /// Finds s and t alone.
    #[inline(always)]
    pub fn interpolate(&mut self, simd: S, Source { from, slot, positions }: Source<S>, strips: &Strips) {
        let positions = positions.find(simd, from, strips);
        for strip in strips.clone() {
            let (gradient, at) = (from.gradient(strip.block(), slot), &positions[strip]);
            (self.st[0][strip], self.st[1][strip]) = (gradient.value(0, at), gradient.value(1, at));
        }
    }

    /// Gives pixels their quads' level of detail.
    #[inline(always)]
    pub fn take_lod(&mut self, quads: &Quads<S>, strips: &Strips) {
        for strip in strips.clone() {
            self.lod[strip] = quads::spread(&quads.lod[strip.block()], strip.row());
        }
    }

    /// Finds all that a unit needs, pixel by pixel.
    #[inline(never)]
    pub fn measure(&mut self, simd: S, unit: &Unit, Source { from, slot, positions }: Source<S>, strips: &Strips) {
        simd.vectorize(
            #[inline(always)]
            || {
                let ([pitch_across, pitch_down], positions) = (unit.detail.pitch, positions.find(simd, from, strips));
                for strip in strips.clone() {
                    let (gradient, rhw) = (from.gradient(strip.block(), slot), &from.over(strip.block()).0.rhw);
                    let at = positions[strip];
                    let (mut s, mut t) = (Varying::new(gradient, 0, rhw, &at), Varying::new(gradient, 1, rhw, &at));
                    let mut face = i32x16::splat(simd, 0);
                    if unit.binding.faces > 1 {
                        (face, s, t) = cube(s, t, Varying::new(gradient, 2, rhw, &at));
                    } else if unit.projective {
                        let q = Varying::new(gradient, 3, rhw, &at);
                        (s, t) = (s.over(q), t.over(q));
                    }
                    (self.st[0][strip], self.st[1][strip]) = (s.value, t.value);
                    let [across, down] = squeeze(&unit.detail, s, t, at.w);
                    let (across, down) = (across * (pitch_across * pitch_across), down * (pitch_down * pitch_down));
                    let is_across = across.simd_gt(down);
                    let (most, least) = (is_across.select(across, down), is_across.select(down, across));
                    let ratio = (most / clamp(least, 1.0, f32::MAX)).sqrt().ceil();
                    let probes = clamp(ratio, 1.0, unit.binding.probes.min(MAX_PROBES) as f32);
                    (self.probes[strip], self.face[strip]) = (probes, face);
                    self.lod[strip] = unit.detail.lod(most / (probes * probes));
                    let step = is_across.select(at.w * pitch_across, at.w * pitch_down);
                    self.stretch[0][strip] = is_across.select(s.slope[0], s.slope[1]) * step;
                    self.stretch[1][strip] = is_across.select(t.slope[0], t.slope[1]) * step;
                }
            },
        );
    }

    /// Moves the coordinates by the offsets in a bump map's texels.
    #[inline(always)]
    pub fn displace(&mut self, bump: &Bump, texels: &PerStrip<u32x16<S>>, strips: &Strips) {
        for strip in strips.clone() {
            let texel: i32x16<S> = texels[strip].bitcast();
            let du = ((texel & 0xff) - 128).to_float::<f32x16<S>>() / 127.0;
            let dv = (((texel >> 8) & 0xff) - 128).to_float::<f32x16<S>>() / 127.0;
            for (axis, coordinate) in self.st.iter_mut().enumerate() {
                coordinate[strip] += du * bump.matrix[0][axis] + dv * bump.matrix[1][axis];
            }
        }
    }
}

/// The squares of how many texels one step across, and one step down, passes over.
#[inline(always)]
pub(super) fn squeeze<S: Simd>(detail: &Detail, s: Varying<S>, t: Varying<S>, w: f32x16<S>) -> [f32x16<S>; 2] {
    let (width, height) = (w * detail.size[0], w * detail.size[1]);
    let ([a, b], [c, d]) = ([s.slope[0] * width, s.slope[1] * width], [t.slope[0] * height, t.slope[1] * height]);
    [a * a + c * c, b * b + d * d]
}

/// The face that a direction points at, and s and t on that face.
#[inline(always)]
fn cube<S: Simd>(x: Varying<S>, y: Varying<S>, z: Varying<S>) -> (i32x16<S>, Varying<S>, Varying<S>) {
    let simd = x.value.simd;
    let [size_x, size_y, size_z] = [x.value.abs(), y.value.abs(), z.value.abs()];
    let on_x = size_x.simd_ge(size_y) & size_x.simd_ge(size_z);
    let on_y = !on_x & size_y.simd_ge(size_z);
    let major = z.or(on_x, x).or(on_y, y);
    let negative = major.value.simd_lt(0.0);
    let size = major.or(negative, major.times(-1.0)).times(2.0);
    let s = x.or(on_x, z.times(-1.0));
    let t = y.times(-1.0).or(on_y, z);
    let (s, t) = (s.or(negative & !on_y, s.times(-1.0)).over(size), t.or(negative & on_y, t.times(-1.0)).over(size));
    let axis = on_x.select(i32x16::splat(simd, 0), on_y.select(i32x16::splat(simd, 2), i32x16::splat(simd, 4)));
    (negative.select(axis + 1, axis), Varying { value: s.value + 0.5, ..s }, Varying { value: t.value + 0.5, ..t })
}
