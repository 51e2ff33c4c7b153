//! The colour of a wave's fragments: textures, combiners, fog and smooth coverage.

use crate::combiner::{Register, Registers};
use crate::fog;
use crate::interpolate::{Gradient, Interpolators, Position};
use crate::key::Key;
use crate::lanes::{ALPHA, Wide, clamp, replicate, to_byte};
use crate::probe::Trace;
use crate::texture::{Coordinates, Footprints, Request, Scratch};
use crate::wave::{PerBlock, Strips};
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use fillrate_activity::PixelMask;
use fillrate_transform::Layout;

/// The working memory of one thread.
pub(crate) struct Shader<S: Simd> {
    simd: S,
    pub interpolators: Interpolators,
    pub registers: Registers<S>,
    pub footprints: Footprints,
    /// Present while a probed pixel is shaded.
    pub trace: Option<Trace>,
    coordinates: Coordinates<S>,
    scratch: Scratch<S>,
}

impl<S: Simd> Shader<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            interpolators: Interpolators::default(),
            registers: Registers::new(simd),
            footprints: Footprints::default(),
            trace: None,
            coordinates: Coordinates::new(simd),
            scratch: Scratch::new(simd),
        }
    }

    /// Notes the texture traffic of the `shaded` pixels, and fetches the texels of those that are `wanted`.
    #[inline(always)]
    pub fn texture(&mut self, key: &Key, shaded: &PerBlock<PixelMask>, wanted: &PerBlock<PixelMask>) {
        let (strips, wanted) = (Strips::of(self.simd, shaded), if key.bumps { shaded } else { wanted });
        let mut bump = None;
        for unit in &key.units {
            let own = Register::texel(unit.stage);
            self.coordinates.interpolate(
                self.simd,
                unit,
                &self.interpolators,
                key.context.layout.texcoords + unit.stage,
                shaded,
            );
            let bumped_by = bump.filter(|&(stage, _)| stage + 1 == unit.stage);
            if let Some((stage, bump)) = bumped_by {
                self.coordinates.displace(bump, &self.registers[Register::texel(stage)], &strips);
            }
            if let Some(trace) = &mut self.trace {
                trace.note_lookup(self.simd, unit, &self.coordinates);
            }
            let request = Request { shaded: *shaded, wanted, footprints: &mut self.footprints };
            unit.sample(self.simd, &mut self.coordinates, request, &mut self.scratch, &mut self.registers[own]);
            if let Some((stage, Some(luminance))) = bumped_by.map(|(stage, bump)| (stage, bump.luminance)) {
                for strip in strips.clone() {
                    self.registers[own][strip] =
                        dim(self.registers[own][strip], self.registers[Register::texel(stage)][strip], luminance);
                }
            }
            bump = unit.bump.as_ref().map(|bump| (unit.stage, bump));
        }
    }

    /// Leaves the fragments' colour in the key's result register, given their texels.
    #[inline(always)]
    pub fn combine(&mut self, key: &Key, strips: &Strips) {
        let (simd, layout, at) = (self.simd, &key.context.layout, &self.interpolators);
        let primary = key.interpolates_primary.then_some((Layout::PRIMARY, Register::PRIMARY));
        let secondary = layout.secondary.filter(|_| key.uses_secondary).map(|slot| (slot, Register::SECONDARY));
        for (slot, register) in [primary, secondary].into_iter().flatten() {
            for strip in strips.clone() {
                self.registers[register][strip] = match at.constant_primary(strip) {
                    Some(color) if slot == Layout::PRIMARY => u32x16::splat(simd, color),
                    _ => at.gradient(strip, slot).color(&at.position(simd, strip)),
                };
            }
        }
        let mut note =
            |registers: &Registers<S>| self.trace.iter_mut().for_each(|trace| trace.note_registers(registers));
        note(&self.registers);
        for step in &key.steps {
            step.run(simd, &mut self.registers, strips);
            note(&self.registers);
        }
        if let (Some(step), Some(fog), Some(slot)) = (&key.fog, &key.context.state.fog, layout.secondary) {
            for strip in strips.clone() {
                let position = at.position(simd, strip);
                let factor = fog::factor(fog, at.gradient(strip, slot).value(3, &position), position.w);
                self.registers[Register::FACTOR][strip] = replicate(to_byte(factor));
            }
            step.run(simd, &mut self.registers, strips);
            note(&self.registers);
        }
        if let (Some(step), Some(slot)) = (&key.smooth, layout.coverage) {
            for strip in strips.clone() {
                let covered = coverage(at.gradient(strip, slot), &at.position(simd, strip));
                self.registers[Register::FACTOR][strip] = to_byte(covered) << 24;
            }
            step.run(simd, &mut self.registers, strips);
        }
    }
}

/// Scales texels by the luminance in a bump map's blue channel.
#[inline(always)]
fn dim<S: Simd>(texels: u32x16<S>, map: u32x16<S>, [scale, offset]: [f32; 2]) -> u32x16<S> {
    let luminance: f32x16<S> = ((map.bitcast::<i32x16<S>>() >> 16) & 0xff).to_float();
    let factor = replicate(to_byte(luminance * (scale / 255.0) + offset)) | ALPHA;
    Wide::of(texels).times(Wide::of(factor)).narrow()
}

/// The share of each pixel that a smooth line or point covers, by a ramp one pixel wide.
#[inline(always)]
fn coverage<S: Simd>(gradient: &Gradient, at: &Position<S>) -> f32x16<S> {
    let (u, v) = (gradient.value(0, at) / at.w, gradient.value(1, at) / at.w);
    let (u_reach, v_reach) = (gradient.value(2, at) / at.w, gradient.value(3, at) / at.w);
    let rectangle = clamp(u_reach - u.abs(), 0.0, 1.0) * clamp(v_reach - v.abs(), 0.0, 1.0);
    v_reach.simd_lt(0.0).select(u_reach - (u * u + v * v).sqrt(), rectangle)
}
