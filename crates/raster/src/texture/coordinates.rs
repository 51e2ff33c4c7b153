//! Texture coordinates at each pixel, and the level of detail from their derivatives.

use super::detail::Detail;
use super::unit::{MAX_PROBES, Unit};
use crate::interpolate::{Gradient, Interpolators, Position};
use crate::lanes::clamp;
use crate::wave::{self, PerBlock, PerStrip, Strips};
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use fillrate_activity::PixelMask;
use fillrate_block::each_strip;
use fillrate_stream::Bump;

/// Where a wave's pixels sample a texture.
pub(crate) struct Coordinates<S: Simd> {
    /// s and t, from 0 to 1 over the texture.
    pub(super) st: [PerStrip<f32x16<S>>; 2],
    /// The level of detail, within the chain of levels.
    pub(super) lod: PerStrip<i32x16<S>>,
    /// An index into the unit's choices.
    pub(super) choice: PerStrip<i32x16<S>>,
    /// With anisotropy: how many probes each pixel takes, and the stretch of s and t that they share out.
    pub(super) probes: PerStrip<f32x16<S>>,
    pub(super) stretch: [PerStrip<f32x16<S>>; 2],
}

/// A coordinate, and its derivatives across and down, over w.
#[derive(Clone, Copy)]
struct Varying<S: Simd> {
    value: f32x16<S>,
    slope: [f32x16<S>; 2],
}

impl<S: Simd> Varying<S> {
    #[inline(always)]
    fn new(gradient: &Gradient, component: usize, rhw: &[f32; 3], at: &Position<S>) -> Self {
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
        Self { st: [floats; 2], lod: ints, choice: ints, probes: floats, stretch: [floats; 2] }
    }

    /// Finds a unit's coordinates, which lie in this slot of the vertices.
    #[inline(always)]
    pub fn interpolate(
        &mut self,
        simd: S,
        unit: &Unit,
        from: &Interpolators,
        slot: usize,
        pixels: &PerBlock<PixelMask>,
    ) {
        if unit.projective || unit.binding.faces > 1 || unit.binding.probes > 1 {
            return self.interpolate_any(simd, unit, from, slot, &Strips::of(simd, pixels));
        }
        let (detail, has_choice) = (unit.detail, unit.choices.len() > 1);
        for (block, _) in wave::live(pixels) {
            let (perspective, gradient, corner) = from.over(block, slot);
            let strips = each_strip!(|row| {
                let (at, rhw) = (perspective.strip(simd, &from.places, corner, row), &perspective.rhw);
                let (s, t) = (Varying::new(&gradient, 0, rhw, &at), Varying::new(&gradient, 1, rhw, &at));
                (self.st[0].block_mut(block)[row], self.st[1].block_mut(block)[row]) = (s.value, t.value);
                (s, t, at.w)
            });
            if has_choice {
                each_strip!(|row| {
                    let (s, t, w) = strips[row];
                    let [across, down] = squeeze(&detail, s, t, w);
                    (self.lod.block_mut(block)[row], self.choice.block_mut(block)[row]) =
                        detail.choose(across.simd_gt(down).select(across, down), row);
                });
            }
        }
    }

    /// The same for projective coordinates, cube maps and anisotropy.
    #[inline(never)]
    fn interpolate_any(&mut self, simd: S, unit: &Unit, from: &Interpolators, slot: usize, strips: &Strips) {
        simd.vectorize(
            #[inline(always)]
            || {
                for strip in strips.clone() {
                    let (gradient, rhw, at) = (from.gradient(strip, slot), from.rhw(strip), from.position(simd, strip));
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
                    let is_across = across.simd_gt(down);
                    let (most, least) = (is_across.select(across, down), is_across.select(down, across));
                    let ratio = (most / clamp(least, 1.0, f32::MAX)).sqrt().ceil();
                    let probes = clamp(ratio, 1.0, unit.binding.probes.min(MAX_PROBES) as f32);
                    let (lod, step) = unit.detail.choose(most / (probes * probes), strip.row());
                    (self.probes[strip], self.lod[strip], self.choice[strip]) =
                        (probes, lod, step * unit.binding.faces as i32 + face);
                    let step = is_across.select(at.w * unit.detail.pitch[0], at.w * unit.detail.pitch[1]);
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
fn squeeze<S: Simd>(detail: &Detail, s: Varying<S>, t: Varying<S>, w: f32x16<S>) -> [f32x16<S>; 2] {
    let (width, height) = (w * detail.size[0], w * detail.size[1]);
    let ([a, b], [c, d]) = ([s.slope[0] * width, s.slope[1] * width], [t.slope[0] * height, t.slope[1] * height]);
    let [across, down] = detail.pitch;
    [(a * a + c * c) * (across * across), (b * b + d * d) * (down * down)]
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
