//! The oracle's combiners, fog, blending and dither.

use super::{Fragment, clamp};
use fillrate_chip::Dither;
use fillrate_stream::*;
use std::array::from_fn;

/// Channels from 0 to 255.
pub type Rgba = [i32; 4];

pub fn unpack(word: u32) -> Rgba {
    word.to_le_bytes().map(i32::from)
}

pub fn to_byte(channel: f32) -> i32 {
    clamp(channel * 255.0 + 0.5, 0.0, 255.0) as i32
}

pub fn times(a: i32, b: i32) -> i32 {
    (2 * a * b + 255) / 510
}

pub fn shade(fragment: &Fragment, primary: Rgba, texels: &[Rgba]) -> Rgba {
    let (state, layout) = (&fragment.context.state, fragment.context.layout);
    let secondary = layout.secondary.map_or([0.0; 4], |slot| fragment.value(slot));
    let (mut previous, mut temporary) = (primary, [0; 4]);
    for (index, stage) in state.stages.iter().enumerate().filter(|(_, stage)| stage.bump.is_none()) {
        let input = |input| match input {
            Input::Texture => texels[index],
            Input::TextureOf(other) => texels.get(usize::from(other)).copied().unwrap_or([255; 4]),
            Input::Previous => previous,
            Input::Primary => primary,
            Input::Secondary => secondary.map(to_byte),
            Input::Constant => stage.constant.map(to_byte),
            _ => temporary,
        };
        let [rgb, alpha] = [stage.color, stage.alpha];
        let result = from_fn(|i| combine(if i < 3 { rgb } else { alpha }, stage.scale[i / 3].into(), i, &input));
        *if stage.to_temporary { &mut temporary } else { &mut previous } = result;
    }
    for (i, channel) in previous[..3].iter_mut().enumerate() {
        if state.add_secondary {
            *channel = (*channel + to_byte(secondary[i])).min(255);
        }
        if let Some(fog) = &state.fog {
            let kept = to_byte(fog_factor(fog, secondary[3], fragment.w));
            *channel = (times(*channel, kept) + times(to_byte(fog.color[i]), 255 - kept)).min(255);
        }
    }
    if let Some(slot) = layout.coverage {
        let [u, v, u_reach, v_reach] = fragment.value(slot).map(|value| value / fragment.w);
        let ramp = |reach: f32, offset: f32| clamp(reach - offset.abs(), 0.0, 1.0);
        let covered =
            if v_reach < 0.0 { ramp(u_reach, (u * u + v * v).sqrt()) } else { ramp(u_reach, u) * ramp(v_reach, v) };
        previous[3] = times(previous[3], to_byte(covered));
    }
    previous
}

fn combine(formula: Combine, scale: i32, channel: usize, input: &impl Fn(Input) -> Rgba) -> i32 {
    let of_channel = |operand, channel: usize| match operand {
        Operand::Zero => 0,
        Operand::One => 255,
        Operand::Color(name) => input(name)[channel],
        Operand::Alpha(name) => input(name)[3],
        Operand::InverseColor(name) => 255 - input(name)[channel],
        Operand::InverseAlpha(name) => 255 - input(name)[3],
    };
    let of = |operand| of_channel(operand, channel);
    let result = match formula {
        Combine::Select(a) => of(a),
        Combine::Multiply(a, b) => times(of(a), of(b)),
        Combine::Add(a, b) => of(a) + of(b),
        Combine::Interpolate(a, b, c) => times(of(a), of(c)) + times(of(b), 255 - of(c)),
        Combine::Sum(a, b, c, d) => times(of(a), of(b)) + times(of(c), of(d)),
        Combine::SignedSum(a, b, c, d) => times(of(a), of(b)) + times(of(c), of(d)) - 128,
        Combine::Difference(a, b, c, d) => times(of(a), of(b)) - times(of(c), of(d)),
        Combine::Dot3(a, b) => {
            let dot: i32 = (0..3).map(|i| (2 * of_channel(a, i) - 255) * (2 * of_channel(b, i) - 255)).sum();
            return times((dot * scale).clamp(0, 255 * 255), 1);
        }
        other => unreachable!("the oracle does not know {other:?}"),
    };
    (result * scale).clamp(0, 255)
}

fn fog_factor(fog: &Fog, value: f32, w: f32) -> f32 {
    if fog.per_vertex || fog.source == FogSource::Factor {
        return value;
    }
    let distance = match fog.source {
        FogSource::EyeZ => value.abs(),
        FogSource::Depth => value / w,
        _ => value,
    };
    let exponent = match fog.curve {
        FogCurve::Linear(start, end) => return (end - distance) * (1.0 / (end - start)),
        FogCurve::Exp(density) => distance * density,
        FogCurve::Exp2(density) => (distance * density).powi(2),
    };
    let power = clamp(exponent * -std::f32::consts::LOG2_E, -16.0, 0.0);
    let part = power - power.floor();
    // The coefficients are the kernel's, so the result is held to the true power.
    let factor = crate::fog::EXP2.into_iter().fold(0.0, |sum, coefficient| sum * part + coefficient)
        / (1 << -power.floor() as u32) as f32;
    assert!((factor - power.exp2()).abs() < 0.025 / 255.0);
    factor
}

/// The bits that 565 keeps of red, green and blue.
const BITS: [i32; 3] = [5, 6, 5];
/// Half a step of each.
pub const ROUNDING: [i32; 3] = [4, 2, 4];

/// Bayer's matrix with 2 to the power of `levels` pixels on a side.
pub fn bayer([x, y]: [u32; 2], levels: u32) -> i32 {
    (0..levels).fold(0, |rank, level| 4 * rank + [[0, 2], [3, 1]][y as usize >> level & 1][x as usize >> level & 1])
}

/// So many sixteenths of each channel's step.
fn sixteenths(count: i32) -> [i32; 3] {
    BITS.map(|bits| count >> (bits - 4))
}

pub struct Ditherer {
    method: Dither,
    errors: [i32; 3],
}

impl Ditherer {
    pub fn new(method: Dither) -> Self {
        Self { method, errors: [0; 3] }
    }

    /// Starts on a row of a triangle.
    pub fn start_row(&mut self, y: u32) {
        self.errors = sixteenths([8, 0, 12, 4, 10, 2, 14, 6][y as usize % 8]);
    }

    /// What is added to a colour before it is cut to 565.
    fn offsets(&mut self, pixel: [u32; 2], color: Rgba) -> [i32; 3] {
        match self.method {
            Dither::Ordered4x4 => sixteenths(bayer(pixel, 2)),
            Dither::Ordered2x2 => sixteenths(4 * bayer(pixel, 1) + 2),
            Dither::Diffusion => {
                let left_over = from_fn(|i| (color[i] - (color[i] >> BITS[i]) + self.errors[i]) % (256 >> BITS[i]));
                std::mem::replace(&mut self.errors, left_over)
            }
        }
    }
}

/// What the buffer holds once a fragment has been written over `old`.
pub fn output(fragment: &Fragment, source: Rgba, old: Rgba, ditherer: &mut Ditherer) -> Rgba {
    let (state, format) = (&fragment.context.state, fragment.context.color.format);
    let blend = state.blend.filter(|_| state.output.logic.is_none());
    let color = blend.map_or(source, |blend| from_fn(|i| blended(&blend, i, source, old)));
    let mut new =
        storable(color, format, if state.output.dither { ditherer.offsets(fragment.pixel, color) } else { ROUNDING });
    if let Some(LogicOp(table)) = state.output.logic {
        let bit = |i: usize, n: i32| i32::from(table) >> (2 * (!new[i] >> n & 1) + (!old[i] >> n & 1)) & 1;
        new = storable(from_fn(|i| (0..8).map(|n| bit(i, n) << n).sum()), format, ROUNDING);
    }
    masked(new, old, state.output.mask)
}

fn blended(blend: &Blend, i: usize, s: Rgba, d: Rgba) -> i32 {
    use BlendFactor::*;
    let (BlendFormula(from, onto, op), k) =
        (blend.alpha.filter(|_| i == 3).unwrap_or(blend.color), blend.constant.map(to_byte));
    let factor = |factor| match factor {
        Zero => 0,
        One => 255,
        Source => s[i],
        InverseSource => 255 - s[i],
        SourceAlpha => s[3],
        InverseSourceAlpha => 255 - s[3],
        Destination => d[i],
        InverseDestination => 255 - d[i],
        DestinationAlpha => d[3],
        InverseDestinationAlpha => 255 - d[3],
        Constant => k[i],
        InverseConstant => 255 - k[i],
        ConstantAlpha => k[3],
        InverseConstantAlpha => 255 - k[3],
        SourceAlphaSaturate if i == 3 => 255,
        SourceAlphaSaturate => s[3].min(255 - d[3]),
    };
    let (source, destination) = (times(s[i], factor(from)), times(d[i], factor(onto)));
    match op {
        BlendOp::Add => (source + destination).min(255),
        BlendOp::Subtract => (source - destination).max(0),
        BlendOp::ReverseSubtract => (destination - source).max(0),
        BlendOp::Min => s[i].min(d[i]),
        BlendOp::Max => s[i].max(d[i]),
    }
}

pub fn storable([r, g, b, a]: Rgba, format: SurfaceFormat, offsets: [i32; 3]) -> Rgba {
    let cut = |channel: i32, i: usize| {
        let bits = BITS[i];
        let level = (channel - (channel >> bits) + offsets[i]) >> (8 - bits);
        level << (8 - bits) | level >> (2 * bits - 8)
    };
    match format {
        SurfaceFormat::Rgba8888 => [r, g, b, a],
        SurfaceFormat::Rgb565 => [cut(r, 0), cut(g, 1), cut(b, 2), 255],
        _ => [r, g, b, 255],
    }
}

pub fn masked(new: Rgba, old: Rgba, mask: Channels) -> Rgba {
    from_fn(|i| if mask.bits() >> i & 1 == 1 { new[i] } else { old[i] })
}
