//! The colour of a wave's fragments: textures, combiners, fog and smooth coverage.

use crate::combiner::{Register, Registers};
use crate::fog;
use crate::interpolate::{Gradient, Interpolators, Position, Positions};
use crate::key::Key;
use crate::lanes::{ALPHA, Wide, clamp, replicate, to_byte};
use crate::probe::Trace;
use crate::texture::{Request, Sampler, Source};
use crate::wave::{self, PerBlock, Strips};
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use fillrate_activity::PixelMask;
use fillrate_transform::Layout;

/// The working memory of one thread.
pub(crate) struct Shader<S: Simd> {
    simd: S,
    pub interpolators: Interpolators,
    pub registers: Registers<S>,
    pub sampler: Sampler<S>,
    /// Present while a probed pixel is shaded.
    pub trace: Option<Trace>,
    positions: Positions<S>,
}

impl<S: Simd> Shader<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            interpolators: Interpolators::default(),
            registers: Registers::new(simd),
            sampler: Sampler::new(simd),
            trace: None,
            positions: Positions::new(simd),
        }
    }

    /// Starts on a wave. Notes the texture traffic of the shaded pixels, and fetches the texels of those that are wanted.
    #[inline(always)]
    pub fn texture(&mut self, key: &Key, covered: &PerBlock<PixelMask>, mut request: Request) {
        let (simd, sampler, strips) = (self.simd, &mut self.sampler, Strips::of(self.simd, request.shaded));
        self.positions.forget();
        if key.bumps {
            request.wanted = request.shaded;
        }
        if key.units.iter().any(|unit| unit.by_quads) {
            sampler.quads.place(simd, &self.interpolators, covered);
        }
        let mut bump = None;
        for unit in &key.units {
            let (own, slot) = (Register::texel(unit.stage), key.context.layout.texcoords + unit.stage);
            let source = Source { from: &self.interpolators, slot, positions: &mut self.positions };
            let bumped_by = bump.filter(|&(stage, _)| stage + 1 == unit.stage);
            if unit.by_quads {
                sampler.sample_quads(unit, source, request, &mut self.registers[own]);
                if let Some(trace) = &mut self.trace {
                    sampler.coordinates.take_lod(&sampler.quads, &strips);
                    trace.note_lookup(simd, unit, &sampler.coordinates);
                }
            } else {
                sampler.coordinates.measure(simd, unit, source, &strips);
                if let Some((stage, bump)) = bumped_by {
                    sampler.coordinates.displace(bump, &self.registers[Register::texel(stage)], &strips);
                }
                if let Some(trace) = &mut self.trace {
                    trace.note_lookup(simd, unit, &sampler.coordinates);
                }
                sampler.sample_pixels(unit, request, &mut self.registers[own]);
            }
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
    pub fn combine(&mut self, key: &Key, pixels: &PerBlock<PixelMask>) {
        let strips = &Strips::of(self.simd, pixels);
        let (simd, layout, at) = (self.simd, &key.context.layout, &self.interpolators);
        let primary = key.interpolates_primary.then_some((Layout::PRIMARY, Register::PRIMARY));
        let secondary = layout.secondary.filter(|_| key.uses_secondary).map(|slot| (slot, Register::SECONDARY));
        for (slot, register) in [primary, secondary].into_iter().flatten() {
            let mut varying = *pixels;
            for (block, _) in wave::live(pixels).filter(|_| slot == Layout::PRIMARY) {
                if let Some(color) = at.constant_primary(block) {
                    (*self.registers[register].block_mut(block), varying[block]) = ([u32x16::splat(simd, color); 4], 0);
                }
            }
            let varying = Strips::of(simd, &varying);
            let positions = self.positions.find(simd, at, &varying);
            for strip in varying {
                self.registers[register][strip] = at.gradient(strip.block(), slot).color(&positions[strip]);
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
            let positions = self.positions.find(simd, at, strips);
            for strip in strips.clone() {
                let position = positions[strip];
                let factor = fog::factor(fog, at.gradient(strip.block(), slot).value(3, &position), position.w);
                self.registers[Register::FACTOR][strip] = replicate(to_byte(factor));
            }
            step.run(simd, &mut self.registers, strips);
            note(&self.registers);
        }
        if let (Some(step), Some(slot)) = (&key.smooth, layout.coverage) {
            let positions = self.positions.find(simd, at, strips);
            for strip in strips.clone() {
                let covered = coverage(at.gradient(strip.block(), slot), &positions[strip]);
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
