//! The tests that a fragment meets, blending, and the write masks.

use super::prelude::*;
use super::scalar::{clamp_color, to_byte};
use super::window::flip;
use std::ops::Range;
use stream::{AlphaTest, BlendFactor, BlendFormula, BlendOp, Channels, Compare, LogicOp, Rect, StencilFace, StencilOp};

pub const FUNCTIONS: &[Function] = &[
    Function::state("glScissor", Dirty::SCISSOR, |gl, a| set(&mut gl.cx.scissor, Some(a.rect(0)?))),
    Function::state("glAlphaFunc", Dirty::COLOR, |gl, a| {
        let test = AlphaTest::default().with_compare(compare(a.u32(0))?).with_reference(to_byte(a.f32(1)));
        set(&mut gl.cx.color.alpha_test, test)
    }),
    Function::state("glStencilFunc", Dirty::STENCIL, |gl, a| stencil_func(gl.cx.stencil.active(), a, 0, 1)),
    Function::state("glStencilOp", Dirty::STENCIL, |gl, a| stencil_op(gl.cx.stencil.active(), a, 0)),
    Function::state("glStencilMask", Dirty::STENCIL, |gl, a| stencil_mask(gl.cx.stencil.active(), a, 0)),
    Function::state("glStencilFuncSeparate", Dirty::STENCIL, |gl, a| stencil_func(gl.cx.stencil.named(a)?, a, 1, 2)),
    Function::state("glStencilOpSeparate", Dirty::STENCIL, |gl, a| stencil_op(gl.cx.stencil.named(a)?, a, 1)),
    Function::state("glStencilMaskSeparate", Dirty::STENCIL, |gl, a| stencil_mask(gl.cx.stencil.named(a)?, a, 1)),
    Function::state("glStencilFuncSeparateATI", Dirty::STENCIL, |gl, a| {
        compare(a.u32(1))?;
        (0..2).try_for_each(|face| stencil_func(&mut gl.cx.stencil.faces[face..=face], a, face, 2))
    }),
    Function::listed("glActiveStencilFace", |gl, a| {
        set(&mut gl.cx.stencil.active, if one_of(a.u32(0), &[GL_FRONT, GL_BACK])? == GL_FRONT { 0..2 } else { 2..3 })
    }),
    Function::state("glDepthFunc", Dirty::DEPTH, |gl, a| set(&mut gl.cx.depth.test.compare, compare(a.u32(0))?)),
    Function::state("glDepthMask", Dirty::DEPTH, |gl, a| set(&mut gl.cx.depth.test.write, a.bool(0))),
    Function::state("glBlendFunc", Dirty::COLOR, |gl, a| set(&mut gl.cx.color.factors, [factors(a, 0)?; 2])),
    Function::state("glBlendFuncSeparate", Dirty::COLOR, |gl, a| {
        set(&mut gl.cx.color.factors, [factors(a, 0)?, factors(a, 2)?])
    }),
    Function::state("glBlendEquation", Dirty::COLOR, |gl, a| {
        set(&mut gl.cx.color.equations, if a.u32(0) == GL_LOGIC_OP { None } else { Some([equation(a.u32(0))?; 2]) })
    }),
    Function::state("glBlendEquationSeparate", Dirty::COLOR, |gl, a| {
        set(&mut gl.cx.color.equations, Some([equation(a.u32(0))?, equation(a.u32(1))?]))
    }),
    Function::state("glBlendColor", Dirty::COLOR, |gl, a| set(&mut gl.cx.color.constant, clamp_color(a.floats(0)))),
    // The low bits of these enumerations are their truth tables.
    Function::state("glLogicOp", Dirty::COLOR, |gl, a| {
        set(&mut gl.cx.color.logic, LogicOp(nth(a.u32(0), GL_CLEAR, 16)? as u8))
    }),
    Function::state("glColorMask", Dirty::COLOR, |gl, a| {
        let channels = [Channels::R, Channels::G, Channels::B, Channels::A];
        set(&mut gl.cx.color.mask, (0..4).filter(|&i| a.bool(i)).map(|i| channels[i]).collect())
    }),
    Function::listed("glClearColor", |gl, a| {
        // A driver gives the card eight bits for each channel. Halves go to the even value, as in Mesa.
        let eight_bits = |channel: f32| (channel * 255.0).round_ties_even() / 255.0;
        set(&mut gl.cx.color.clear, clamp_color(a.floats(0)).map(eight_bits))
    }),
    Function::listed("glClearDepth*", |gl, a| set(&mut gl.cx.depth.clear, a.f32(0).clamp(0.0, 1.0))),
    Function::listed("glClearStencil", |gl, a| set(&mut gl.cx.stencil.clear, a.u32(0) as u8)),
];

#[derive(Clone)]
pub struct StencilBuffer {
    /// The front, the back, and the back of EXT_stencil_two_side, which has state of its own.
    pub faces: [StencilFace; 3],
    /// Those that the plain functions set.
    active: Range<usize>,
    pub clear: u8,
}

impl Default for StencilBuffer {
    fn default() -> Self {
        Self { faces: Default::default(), active: 0..2, clear: 0 }
    }
}

impl StencilBuffer {
    fn active(&mut self) -> &mut [StencilFace] {
        &mut self.faces[self.active.clone()]
    }

    fn named(&mut self, a: &Args) -> GlResult<&mut [StencilFace]> {
        Ok(&mut self.faces[faces(a.u32(0))?])
    }
}

#[derive(Clone)]
pub struct DepthBuffer {
    pub test: stream::Depth,
    pub clear: f32,
}

impl Default for DepthBuffer {
    fn default() -> Self {
        Self { test: stream::Depth::default().with_compare(Compare::Less).with_write(true), clear: 1.0 }
    }
}

#[derive(Clone)]
pub struct ColorBuffer {
    alpha_test: AlphaTest,
    /// Source and destination, for colour and for alpha.
    factors: [[BlendFactor; 2]; 2],
    /// `None` blends by the logic operation, as in EXT_blend_logic_op.
    equations: Option<[BlendOp; 2]>,
    constant: Color,
    logic: LogicOp,
    mask: Channels,
    pub clear: Color,
}

impl Default for ColorBuffer {
    fn default() -> Self {
        Self {
            alpha_test: AlphaTest::default().with_compare(Compare::Always).with_reference(0),
            factors: [[BlendFactor::One, BlendFactor::Zero]; 2],
            equations: Some([BlendOp::Add; 2]),
            constant: [0.0; 4],
            logic: LogicOp((GL_COPY - GL_CLEAR) as u8),
            mask: Channels::all(),
            clear: [0.0; 4],
        }
    }
}

fn compare(name: u32) -> GlResult<Compare> {
    use Compare::*;
    Ok([Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always][nth(name, GL_NEVER, 8)?])
}

/// `function` and `reference` are the indices of those arguments. The mask follows the reference.
fn stencil_func(faces: &mut [StencilFace], a: &Args, function: usize, reference: usize) -> GlResult {
    for face in faces {
        face.compare = compare(a.u32(function))?;
        face.reference = a.i32(reference).clamp(0, 255) as u8;
        face.read_mask = a.u32(reference + 1) as u8;
    }
    Ok(())
}

fn stencil_op(faces: &mut [StencilFace], a: &Args, first: usize) -> GlResult {
    let operation = |index| match a.u32(first + index) {
        GL_KEEP => Ok(StencilOp::Keep),
        GL_ZERO => Ok(StencilOp::Zero),
        GL_REPLACE => Ok(StencilOp::Replace),
        GL_INCR => Ok(StencilOp::Increment),
        GL_DECR => Ok(StencilOp::Decrement),
        GL_INVERT => Ok(StencilOp::Invert),
        GL_INCR_WRAP => Ok(StencilOp::IncrementWrap),
        GL_DECR_WRAP => Ok(StencilOp::DecrementWrap),
        other => Err(GlError::Enum(other)),
    };
    for face in faces {
        (face.fail, face.depth_fail, face.pass) = (operation(0)?, operation(1)?, operation(2)?);
    }
    Ok(())
}

fn stencil_mask(faces: &mut [StencilFace], a: &Args, index: usize) -> GlResult {
    faces.iter_mut().try_for_each(|face| set(&mut face.write_mask, a.u32(index) as u8))
}

fn factors(a: &Args, first: usize) -> GlResult<[BlendFactor; 2]> {
    let factor = |name| match name {
        GL_ZERO => Ok(BlendFactor::Zero),
        GL_ONE => Ok(BlendFactor::One),
        GL_SRC_COLOR => Ok(BlendFactor::Source),
        GL_ONE_MINUS_SRC_COLOR => Ok(BlendFactor::InverseSource),
        GL_SRC_ALPHA => Ok(BlendFactor::SourceAlpha),
        GL_ONE_MINUS_SRC_ALPHA => Ok(BlendFactor::InverseSourceAlpha),
        GL_DST_COLOR => Ok(BlendFactor::Destination),
        GL_ONE_MINUS_DST_COLOR => Ok(BlendFactor::InverseDestination),
        GL_DST_ALPHA => Ok(BlendFactor::DestinationAlpha),
        GL_ONE_MINUS_DST_ALPHA => Ok(BlendFactor::InverseDestinationAlpha),
        GL_CONSTANT_COLOR => Ok(BlendFactor::Constant),
        GL_ONE_MINUS_CONSTANT_COLOR => Ok(BlendFactor::InverseConstant),
        GL_CONSTANT_ALPHA => Ok(BlendFactor::ConstantAlpha),
        GL_ONE_MINUS_CONSTANT_ALPHA => Ok(BlendFactor::InverseConstantAlpha),
        GL_SRC_ALPHA_SATURATE => Ok(BlendFactor::SourceAlphaSaturate),
        other => Err(GlError::Enum(other)),
    };
    require(a.u32(first + 1) != GL_SRC_ALPHA_SATURATE)?;
    Ok([factor(a.u32(first))?, factor(a.u32(first + 1))?])
}

fn equation(name: u32) -> GlResult<BlendOp> {
    Ok(match name {
        GL_FUNC_ADD => BlendOp::Add,
        GL_FUNC_SUBTRACT => BlendOp::Subtract,
        GL_FUNC_REVERSE_SUBTRACT => BlendOp::ReverseSubtract,
        GL_MIN => BlendOp::Min,
        GL_MAX => BlendOp::Max,
        other => return Err(GlError::Enum(other)),
    })
}

impl Context {
    /// The scissor, counted from the bottom, while it is enabled.
    pub fn scissor_box(&self) -> Option<Rect> {
        self.scissor.filter(|_| self.enables.has::<GL_SCISSOR_TEST>())
    }

    pub fn blends_with_destination_alpha(&self) -> bool {
        use BlendFactor::{DestinationAlpha, InverseDestinationAlpha, SourceAlphaSaturate};
        let reads_alpha = |factor| matches!(factor, DestinationAlpha | InverseDestinationAlpha | SourceAlphaSaturate);
        self.enables.has::<GL_BLEND>() && self.color.factors[0].into_iter().any(reads_alpha)
    }

    pub fn stream_scissor(&self, window_height: u32) -> Option<Rect> {
        self.scissor_box().map(|rect| flip(rect, window_height))
    }

    pub fn stream_alpha_test(&self) -> Option<AlphaTest> {
        self.enables.has::<GL_ALPHA_TEST>().then(|| self.color.alpha_test.clone())
    }

    pub fn stream_stencil(&self) -> Option<stream::Stencil> {
        let [front, back, extension_back] = self.stencil.faces;
        let back = if self.enables.has::<GL_STENCIL_TEST_TWO_SIDE_EXT>() { extension_back } else { back };
        let stencil = stream::Stencil::default().with_front(front).with_back((back != front).then_some(back));
        (self.enables.has::<GL_STENCIL_TEST>() && self.identity.visual.has_stencil).then_some(stencil)
    }

    pub fn stream_depth(&self) -> Option<stream::Depth> {
        (self.enables.has::<GL_DEPTH_TEST>() && self.identity.visual.depth_bits > 0).then_some(self.depth.test)
    }

    pub fn stream_blend(&self) -> Option<stream::Blend> {
        let blends = self.enables.has::<GL_BLEND>() && !self.enables.has::<GL_COLOR_LOGIC_OP>();
        let (equations, factors) = (self.color.equations.filter(|_| blends)?, self.color.factors);
        let [color, alpha] = [0, 1].map(|i| BlendFormula(factors[i][0], factors[i][1], equations[i]));
        let blend = stream::Blend::default().with_color(color).with_alpha((alpha != color).then_some(alpha));
        Some(blend.with_constant(self.color.constant))
    }

    pub fn stream_output(&self) -> stream::Output {
        let blends_by_logic = self.enables.has::<GL_BLEND>() && self.color.equations.is_none();
        stream::Output::default()
            .with_mask(if self.draw_buffer.is_empty() { Channels::empty() } else { self.color.mask })
            .with_dither(self.enables.has::<GL_DITHER>())
            .with_logic((self.enables.has::<GL_COLOR_LOGIC_OP>() || blends_by_logic).then_some(self.color.logic))
    }
}
