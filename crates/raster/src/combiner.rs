//! The combiner: `(a b ± c d + bias) x scale` over a file of colour registers.
//!
//! Texture stages, the secondary colour, fog and blending are all such steps, as they were on the chips.

use crate::lanes::{ALPHA, RGB, Wide, merge, replicate};
use crate::wave::{PerStrip, Strip, Strips};
use fearless_simd::{i16x32, i32x16, prelude::*, u32x16};
use fillrate_stream::limits::MAX_STAGES;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Register(u8);

impl Register {
    pub const ZERO: Self = Self(0);
    pub const PRIMARY: Self = Self(1);
    pub const SECONDARY: Self = Self(2);
    pub const CURRENT: Self = Self(3);
    pub const TEMPORARY: Self = Self(4);
    pub const CONSTANT: Self = Self(5);
    pub const DESTINATION: Self = Self(6);
    /// A factor that is worked out for one step: fog, coverage or saturated alpha.
    pub const FACTOR: Self = Self(7);
    const COUNT: usize = 8 + MAX_STAGES;

    pub const fn texel(stage: usize) -> Self {
        Self(8 + stage as u8)
    }
}

pub(crate) struct Registers<S: Simd>([PerStrip<u32x16<S>>; Register::COUNT]);

impl<S: Simd> Registers<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([PerStrip::splat(u32x16::splat(simd, 0)); Register::COUNT])
    }

    /// What they hold for one pixel of the wave's first block.
    pub fn snapshot(&self, lane: u32) -> Snapshot {
        Snapshot(self.0.each_ref().map(|register| register.pixel(0, lane).to_le_bytes()))
    }
}

/// One pixel's colour in every register.
pub(crate) struct Snapshot([[u8; 4]; Register::COUNT]);

impl Index<Register> for Snapshot {
    type Output = [u8; 4];

    fn index(&self, register: Register) -> &[u8; 4] {
        &self.0[usize::from(register.0)]
    }
}

impl<S: Simd> Index<Register> for Registers<S> {
    type Output = PerStrip<u32x16<S>>;

    #[inline(always)]
    fn index(&self, register: Register) -> &PerStrip<u32x16<S>> {
        &self.0[usize::from(register.0) % Register::COUNT]
    }
}

impl<S: Simd> IndexMut<Register> for Registers<S> {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut PerStrip<u32x16<S>> {
        &mut self.0[usize::from(register.0) % Register::COUNT]
    }
}

/// What the colour half or the alpha half of an operand reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tap {
    pub register: Register,
    /// Its alpha stands in every channel.
    pub alpha: bool,
    pub inverse: bool,
}

impl Tap {
    pub const ZERO: Self = Self::of(Register::ZERO);
    pub const ONE: Self = Self::ZERO.inverted();

    pub const fn of(register: Register) -> Self {
        Self { register, alpha: false, inverse: false }
    }

    pub const fn alpha_of(register: Register) -> Self {
        Self { register, alpha: true, inverse: false }
    }

    pub const fn inverted(self) -> Self {
        Self { inverse: !self.inverse, ..self }
    }

    #[inline(always)]
    fn read<S: Simd>(self, registers: &Registers<S>, strip: Strip) -> u32x16<S> {
        let value = registers[self.register][strip];
        (if self.alpha { replicate(value >> 24) } else { value }) ^ if self.inverse { u32::MAX } else { 0 }
    }
}

/// How a formula joins its operands `a`, `b`, `c` and `d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Join {
    Sum,
    SignedSum,
    Difference,
    Dot3,
    /// The lesser of the two products.
    Min,
    Max,
}

/// The colour half or the alpha half of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Formula {
    pub taps: [Tap; 4],
    pub join: Join,
    /// The result is doubled this often.
    pub doublings: u32,
}

impl Formula {
    pub const fn sum(taps: [Tap; 4]) -> Self {
        Self { taps, join: Join::Sum, doublings: 0 }
    }

    pub const fn product(a: Tap, b: Tap) -> Self {
        Self::sum([a, b, Tap::ZERO, Tap::ZERO])
    }
}

/// An operand's two halves, fetched as one colour.
#[derive(Clone, Copy, Debug)]
struct Operand {
    color: Register,
    alpha: Register,
    replicates: bool,
    inverse: u32,
    /// It is one register, as it stands.
    plain: bool,
}

impl Operand {
    fn new([color, alpha]: [Tap; 2]) -> Self {
        let inverse = if color.inverse { RGB } else { 0 } | if alpha.inverse { ALPHA } else { 0 };
        let plain = color.register == alpha.register && !color.alpha && inverse == 0;
        Self { color: color.register, alpha: alpha.register, replicates: color.alpha, inverse, plain }
    }

    #[inline(always)]
    fn read<S: Simd>(&self, registers: &Registers<S>, strip: Strip) -> u32x16<S> {
        let color = registers[self.color][strip];
        if self.plain {
            return color;
        }
        let color = if self.replicates { replicate(color >> 24) } else { color };
        merge(RGB, color, registers[self.alpha][strip]) ^ self.inverse
    }
}

/// One product of a plain sum, less the work that a factor of zero or one makes needless. That saves up to 4%.
#[derive(Clone, Copy, Debug)]
enum Term {
    Zero,
    Whole(Operand),
    Product(Operand, Operand),
}

impl Term {
    /// Each factor is given by its colour half and its alpha half.
    fn new(a: [Tap; 2], b: [Tap; 2]) -> Self {
        match (a, b) {
            ([Tap::ZERO, Tap::ZERO], _) | (_, [Tap::ZERO, Tap::ZERO]) => Self::Zero,
            ([Tap::ONE, Tap::ONE], other) | (other, [Tap::ONE, Tap::ONE]) => Self::Whole(Operand::new(other)),
            _ => Self::Product(Operand::new(a), Operand::new(b)),
        }
    }

    #[inline(always)]
    fn value<S: Simd>(&self, simd: S, registers: &Registers<S>, strip: Strip) -> u32x16<S> {
        match self {
            Self::Zero => u32x16::splat(simd, 0),
            Self::Whole(a) => a.read(registers, strip),
            Self::Product(a, b) => {
                Wide::of(a.read(registers, strip)).times(Wide::of(b.read(registers, strip))).narrow()
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    color: Formula,
    alpha: Formula,
    /// Present if both halves are plain sums, as nearly all are.
    terms: Option<[Term; 2]>,
    constant: Option<u32>,
    to: Register,
}

impl Step {
    pub fn new(color: Formula, alpha: Formula, constant: u32, to: Register) -> Self {
        let [a, b, c, d] = std::array::from_fn(|index| [color.taps[index], alpha.taps[index]]);
        let is_sum = [color, alpha].iter().all(|half| *half == Formula::sum(half.taps));
        let step = Self { color, alpha, terms: is_sum.then(|| [Term::new(a, b), Term::new(c, d)]), constant: None, to };
        Self { constant: step.reads(Register::CONSTANT).then_some(constant), ..step }
    }

    pub fn reads(&self, register: Register) -> bool {
        self.color.taps.iter().chain(&self.alpha.taps).any(|tap| tap.register == register)
    }

    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, registers: &mut Registers<S>, strips: &Strips) {
        for strip in strips.clone() {
            registers[self.to][strip] = self.result(simd, registers, strip);
        }
    }

    #[inline(always)]
    pub fn result<S: Simd>(&self, simd: S, registers: &mut Registers<S>, strip: Strip) -> u32x16<S> {
        if let Some(constant) = self.constant {
            registers[Register::CONSTANT][strip] = u32x16::splat(simd, constant);
        }
        let Some([first, second]) = &self.terms else {
            self.run_general(simd, registers, strip);
            return registers[self.to][strip];
        };
        let (first, second) = (first.value(simd, registers, strip), second.value(simd, registers, strip));
        first.to_bytes().saturating_add(second.to_bytes()).bitcast()
    }

    #[inline(never)]
    fn run_general<S: Simd>(&self, simd: S, registers: &mut Registers<S>, strip: Strip) {
        registers[self.to][strip] = simd.vectorize(
            #[inline(always)]
            || merge(RGB, evaluate(&self.color, registers, strip), evaluate(&self.alpha, registers, strip)),
        );
    }
}

#[inline(always)]
fn evaluate<S: Simd>(formula: &Formula, registers: &Registers<S>, strip: Strip) -> u32x16<S> {
    let [a, b, c, d] = &formula.taps;
    let (a, b) = (a.read(registers, strip), b.read(registers, strip));
    if formula.join == Join::Dot3 {
        return dot3(a, b, formula.doublings);
    }
    let first = Wide::of(a).times(Wide::of(b));
    let second = Wide::of(c.read(registers, strip)).times(Wide::of(d.read(registers, strip)));
    let mut result = first;
    for half in 0..2 {
        let (first, second): (i16x32<S>, i16x32<S>) = (first.0[half].bitcast(), second.0[half].bitcast());
        let joined = match formula.join {
            Join::SignedSum => first + second - 128,
            Join::Difference => first - second,
            Join::Min => first.min(second),
            Join::Max => first.max(second),
            Join::Sum | Join::Dot3 => first + second,
        };
        result.0[half] = (joined << formula.doublings).max(0).min(255).bitcast();
    }
    result.narrow()
}

#[inline(always)]
fn dot3<S: Simd>(a: u32x16<S>, b: u32x16<S>, doublings: u32) -> u32x16<S> {
    let mut sum = i32x16::splat(a.simd, 0);
    for shift in [0, 8, 16] {
        let (a, b): (i32x16<S>, i32x16<S>) = (((a >> shift) & 0xff).bitcast(), ((b >> shift) & 0xff).bitcast());
        sum += (a + a - 255) * (b + b - 255);
    }
    let scaled = (sum << doublings).max(0).min(255 * 255) + 128;
    replicate(((scaled + (scaled >> 8)) >> 8).bitcast())
}
