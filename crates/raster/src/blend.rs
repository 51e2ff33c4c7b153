//! The last stage: blending or a logic operation, dither, and the masked write.

use crate::combiner::{Formula, Join, Register, Registers, Step, Tap};
use crate::dither::{self, Diffusion, Span};
use crate::lanes::{ALPHA, merge, pack, replicate};
use crate::wave::{PerBlock, Strips};
use fearless_simd::{prelude::*, u32x16};
use fillrate_block::Words;
use fillrate_chip::Dither;
use fillrate_stream::{BlendFactor, BlendFormula, BlendOp, Channels, LogicOp, State, SurfaceFormat};

#[derive(Clone, Debug)]
pub(crate) struct Output {
    blend: Option<Step>,
    saturates: bool,
    logic: Option<LogicOp>,
    source: Register,
    format: SurfaceFormat,
    /// The offsets for 565 colour, unless errors are diffused.
    pattern: Option<&'static [[u32; 16]; 2]>,
    bits: u32,
    /// The chip must read the buffer.
    pub reads: bool,
}

/// The bits of a pixel that a mask lets change. Where a format has no alpha, it stays at one whatever is written.
pub(crate) fn writable_bits(mask: Channels, format: SurfaceFormat) -> u32 {
    let channels = [Channels::R, Channels::G, Channels::B, Channels::A];
    let bits = u32::from_le_bytes(channels.map(|channel| if mask.contains(channel) { 0xff } else { 0 }));
    match format {
        SurfaceFormat::Rgba8888 => bits,
        _ if bits & !ALPHA == 0 => 0,
        _ => bits | ALPHA,
    }
}

impl Output {
    /// The stage for fragments whose colour is in `source`, unless the state lets nothing be written.
    pub fn new(state: &State, format: SurfaceFormat, dither: Dither, source: Register) -> Option<Self> {
        let bits = Some(writable_bits(state.output.mask, format)).filter(|&bits| bits != 0)?;
        let logic = state.output.logic;
        let blend = state.blend.filter(|_| logic.is_none()).map(|blend| {
            let [color, alpha] = [blend.color, blend.alpha.unwrap_or(blend.color)].map(|half| formula(half, source));
            Step::new(color, alpha, pack(blend.constant), Register::CURRENT)
        });
        let logic_reads = logic.is_some_and(|LogicOp(table)| (table ^ table >> 1) & 0b0101 != 0);
        let saturates = blend.is_some_and(|step| step.reads(Register::FACTOR));
        Some(Self {
            blend,
            saturates,
            logic,
            source,
            format,
            pattern: dither::pattern(state.output.dither.then_some(dither)),
            bits,
            reads: bits != u32::MAX
                || logic_reads
                || saturates
                || blend.is_some_and(|step| step.reads(Register::DESTINATION)),
        })
    }

    /// Writes strips in order, for two of them may lie on the same pixels. `places` says where their blocks are
    /// among `blocks`, and what spans they belong to.
    #[inline(always)]
    pub fn write<S: Simd>(
        &self,
        simd: S,
        registers: &mut Registers<S>,
        strips: &Strips,
        places: &PerBlock<(usize, Span)>,
        diffusion: &mut Diffusion,
        blocks: &mut [Words],
    ) {
        for strip in strips.clone() {
            let (index, span) = places[strip.block()];
            let buffer = &mut blocks[index];
            let (mut color, old) = (registers[self.source][strip], buffer.strip(simd, strip.row()));
            if let Some(blend) = &self.blend {
                registers[Register::DESTINATION][strip] = old;
                if self.saturates {
                    registers[Register::FACTOR][strip] = replicate((color >> 24).min(!old >> 24)) | ALPHA;
                }
                color = blend.result(simd, registers, strip);
            }
            if self.format == SurfaceFormat::Rgb565 {
                let offsets = match self.pattern {
                    Some(pattern) => u32x16::load_array_ref(simd, &pattern[strip.row() % 2]),
                    None => diffusion.offsets(span, strip.row(), color, strip.lanes(simd)),
                };
                color = dither::to_565(color, offsets);
            }
            if let Some(table) = self.logic {
                color = logic(table, color, old);
            }
            color |= if self.format == SurfaceFormat::Rgba8888 { 0 } else { ALPHA };
            buffer.set_strip(strip.row(), strip.lanes(simd).select(merge(self.bits, color, old), old));
        }
    }
}

#[inline(always)]
fn logic<S: Simd>(LogicOp(table): LogicOp, s: u32x16<S>, d: u32x16<S>) -> u32x16<S> {
    let [both, source, destination, neither] = [1, 2, 4, 8].map(|bit| if table & bit == 0 { 0 } else { u32::MAX });
    (s & d & both) | (s & !d & source) | (!s & d & destination) | (!s & !d & neither)
}

fn formula(BlendFormula(from, onto, op): BlendFormula, source: Register) -> Formula {
    let term = |register, factor| match tap(factor, source) {
        Tap::ZERO => [Tap::ZERO; 2],
        factor => [Tap::of(register), factor],
    };
    let (s, d) = (term(source, from), term(Register::DESTINATION, onto));
    let unweighted = [Tap::of(source), Tap::ONE, Tap::of(Register::DESTINATION), Tap::ONE];
    let (taps, join) = match op {
        BlendOp::Add => ([s[0], s[1], d[0], d[1]], Join::Sum),
        BlendOp::Subtract => ([s[0], s[1], d[0], d[1]], Join::Difference),
        BlendOp::ReverseSubtract => ([d[0], d[1], s[0], s[1]], Join::Difference),
        BlendOp::Min => (unweighted, Join::Min),
        BlendOp::Max => (unweighted, Join::Max),
    };
    Formula { taps, join, doublings: 0 }
}

fn tap(factor: BlendFactor, source: Register) -> Tap {
    use BlendFactor::*;
    match factor {
        Zero => Tap::ZERO,
        One => Tap::ONE,
        Source => Tap::of(source),
        InverseSource => Tap::of(source).inverted(),
        SourceAlpha => Tap::alpha_of(source),
        InverseSourceAlpha => Tap::alpha_of(source).inverted(),
        Destination => Tap::of(Register::DESTINATION),
        InverseDestination => Tap::of(Register::DESTINATION).inverted(),
        DestinationAlpha => Tap::alpha_of(Register::DESTINATION),
        InverseDestinationAlpha => Tap::alpha_of(Register::DESTINATION).inverted(),
        Constant => Tap::of(Register::CONSTANT),
        InverseConstant => Tap::of(Register::CONSTANT).inverted(),
        ConstantAlpha => Tap::alpha_of(Register::CONSTANT),
        InverseConstantAlpha => Tap::alpha_of(Register::CONSTANT).inverted(),
        SourceAlphaSaturate => Tap::of(Register::FACTOR),
    }
}
