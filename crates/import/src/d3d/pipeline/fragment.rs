//! The three tests, blending and the write.

use crate::d3d::lookup;
use crate::d3d::names::{render, transform};
use crate::d3d::settings::{RenderStates, Settings};
use fillrate_stream::*;

fn compare(function: u32) -> Compare {
    use Compare::*;
    lookup(&[Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual], function).unwrap_or(Always)
}

pub fn alpha_test(states: &RenderStates) -> Option<AlphaTest> {
    let test = AlphaTest::default()
        .with_compare(compare(states.get(render::ALPHAFUNC)))
        .with_reference(states.get(render::ALPHAREF) as u8);
    states.is_on(render::ALPHATESTENABLE).then_some(test)
}

/// `bits` are those that the depth surface has for stencil.
pub fn stencil(states: &RenderStates, bits: u8) -> Option<Stencil> {
    use StencilOp::*;
    let operations = [Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap];
    let operation = |state| lookup(&operations, states.get(state)).unwrap_or(Keep);
    let face = |[function, fail, depth_fail, pass]: [usize; 4]| {
        StencilFace::default()
            .with_compare(compare(states.get(function)))
            .with_reference(states.get(render::STENCILREF) as u8 & bits)
            .with_read_mask(states.get(render::STENCILMASK) as u8 & bits)
            .with_write_mask(states.get(render::STENCILWRITEMASK) as u8 & bits)
            .with_fail(operation(fail))
            .with_depth_fail(operation(depth_fail))
            .with_pass(operation(pass))
    };
    let front = face([render::STENCILFUNC, render::STENCILFAIL, render::STENCILZFAIL, render::STENCILPASS]);
    let back =
        face([render::CCW_STENCILFUNC, render::CCW_STENCILFAIL, render::CCW_STENCILZFAIL, render::CCW_STENCILPASS]);
    let stencil =
        Stencil::default().with_front(front).with_back(states.is_on(render::TWOSIDEDSTENCILMODE).then_some(back));
    (states.is_on(render::STENCILENABLE) && bits != 0).then_some(stencil)
}

pub fn depth(settings: &Settings) -> Option<Depth> {
    const USE_W: u32 = 2;
    let states = &settings.render;
    let uses_w = states.get(render::ZENABLE) == USE_W;
    let test = Depth::default()
        .with_compare(compare(states.get(render::ZFUNC)))
        .with_write(states.is_on(render::ZWRITEENABLE))
        .with_w_range(uses_w.then(|| w_range(&settings.transform(transform::PROJECTION))).flatten());
    states.is_on(render::ZENABLE).then_some(test)
}

/// w at the near and at the far plane, if the projection makes them differ.
fn w_range(projection: &Matrix) -> Option<[f32; 2]> {
    let [_, _, [.., z_scale, w_scale], [.., z_offset, w_offset]] = projection.0;
    let eye_z = [-z_offset / z_scale, (w_offset - z_offset) / (z_scale - w_scale)];
    let [near, far] = eye_z.map(|z| z * w_scale + w_offset);
    ((far - near).is_normal()).then_some([near, far])
}

pub fn blend(states: &RenderStates) -> Option<Blend> {
    let alpha = || formula(states, [render::SRCBLENDALPHA, render::DESTBLENDALPHA, render::BLENDOPALPHA]);
    let blend = Blend::default()
        .with_color(formula(states, [render::SRCBLEND, render::DESTBLEND, render::BLENDOP]))
        .with_alpha(states.is_on(render::SEPARATEALPHABLENDENABLE).then(alpha))
        .with_constant(states.color(render::BLENDFACTOR));
    states.is_on(render::ALPHABLENDENABLE).then_some(blend)
}

fn formula(states: &RenderStates, [source, destination, operation]: [usize; 3]) -> BlendFormula {
    use BlendFactor::*;
    use BlendOp::*;
    const BOTH_SOURCE_ALPHA: u32 = 12;
    const BOTH_INVERSE_SOURCE_ALPHA: u32 = 13;
    const FACTORS: [BlendFactor; 15] = [
        Zero,
        One,
        Source,
        InverseSource,
        SourceAlpha,
        InverseSourceAlpha,
        DestinationAlpha,
        InverseDestinationAlpha,
        Destination,
        InverseDestination,
        SourceAlphaSaturate,
        SourceAlpha,
        InverseSourceAlpha,
        Constant,
        InverseConstant,
    ];
    let (source, destination) = match states.get(source) {
        BOTH_SOURCE_ALPHA => (SourceAlpha, InverseSourceAlpha),
        BOTH_INVERSE_SOURCE_ALPHA => (InverseSourceAlpha, SourceAlpha),
        source => (lookup(&FACTORS, source).unwrap_or(One), lookup(&FACTORS, states.get(destination)).unwrap_or(Zero)),
    };
    let operation = lookup(&[Add, Subtract, ReverseSubtract, Min, Max], states.get(operation)).unwrap_or(Add);
    BlendFormula(source, destination, operation)
}

pub fn output(states: &RenderStates) -> Output {
    Output::default()
        .with_mask(Channels::from_bits_truncate(states.get(render::COLORWRITEENABLE) as u8))
        .with_dither(states.is_on(render::DITHERENABLE))
}
