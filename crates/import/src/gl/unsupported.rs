//! What is not drawn: later features, which mark the frames that use them, and calls that change no picture.

use super::prelude::*;

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glUseProgram", |gl, a| set(&mut gl.cx.unsupported.program, a.bool(0))),
    Function::listed("glUseProgramObject", |gl, a| set(&mut gl.cx.unsupported.program, a.bool(0))),
    Function::direct("glBindProgramPipeline", |gl, a| set(&mut gl.cx.unsupported.pipeline, a.bool(0))),
    Function::direct("glBindFramebuffer", bind_framebuffer),
    Function::direct("glDeleteFramebuffers", delete_framebuffers),
    Function::direct("glFramebufferTexture", |gl, a| attach(gl, a.u32(2))),
    Function::direct("glFramebufferTexture1D", |gl, a| attach(gl, a.u32(3))),
    Function::direct("glFramebufferTexture2D", |gl, a| attach(gl, a.u32(3))),
    Function::listed("glBlitFramebuffer", |_, _| Err(Feature::Framebuffers.into())),
    Function::listed("glAccum", |_, _| Err(Feature::Accumulation.into())),
    Function::direct("glRenderMode", |gl, a| {
        set(&mut gl.cx.unsupported.picking, one_of(a.u32(0), &[GL_RENDER, GL_SELECT, GL_FEEDBACK])? != GL_RENDER)
    }),
];

/// Beginnings of names, after `gl`, of functions that are in no table and change no picture by themselves.
const WITHOUT_EFFECT: &[&str] = &[
    // Queries, new names, and advice to the driver.
    "Get Is Are Gen Check Hint Flush Finish PrioritizeTextures Invalidate VertexArrayRange",
    "BeginQueryIndexed EndQueryIndexed DeleteQueries QueryCounter DeleteOcclusionQueries",
    "SetFence TestFence DeleteFences FenceSync ClientWaitSync WaitSync DeleteSync AddSwapHintRect ResizeBuffers",
    // Annotations.
    "Debug PushDebugGroup PopDebugGroup ObjectLabel StringMarker PushGroupMarker PopGroupMarker",
    // Selection, feedback and colour-index mode.
    "SelectBuffer FeedbackBuffer InitNames LoadName PushName PopName PassThrough Index ClearIndex",
    // The setting up of features that are reported where they are used.
    "CreateShader CreateProgram Shader CompileShader Attach Detach LinkProgram ValidateProgram DeleteShader",
    "DeleteProgram DeleteObject Uniform Program BindProgram BindAttribLocation BindFragDataLocation VertexAttrib",
    "TrackMatrix LoadProgram UseProgramStages ActiveShaderProgram ReleaseShaderCompiler Combiner FinalCombiner",
    "BindFragmentShader BeginFragmentShader EndFragmentShader DeleteFragmentShader SetFragmentShaderConstant",
    "PassTexCoord SampleMap ColorFragmentOp AlphaFragmentOp BindRenderbuffer DeleteRenderbuffers Renderbuffer",
    "Framebuffer ClearAccum SampleCoverage DepthBounds Weight VertexBlend TexSubImage3D CopyTexSubImage3D",
    "CompressedTexSubImage3D ColorTableParameter Convolution Separable Histogram Minmax ResetHistogram ResetMinmax",
];

/// Parts of the names of window-system functions that move pixels. The others only manage or ask.
const MOVING_PIXELS: &[&str] = &["Copy", "Blit", "BindTexImage", "CGLTexImage", "SwapBuffers", "DXLock"];

pub fn is_window_system(function: &str) -> bool {
    !function.starts_with("gl") || function.starts_with("glX")
}

/// For a function that is in no table.
pub fn changes_no_picture(function: &str) -> bool {
    if is_window_system(function) {
        return !MOVING_PIXELS.iter().any(|part| function.contains(part));
    }
    let mut harmless = WITHOUT_EFFECT.iter().flat_map(|line| line.split(' '));
    !function.starts_with("glGenerate") && harmless.any(|start| function["gl".len()..].starts_with(start))
}

#[derive(Default)]
pub struct Bindings {
    program: bool,
    pipeline: bool,
    draw_framebuffer: u32,
    read_framebuffer: u32,
    /// Selection or feedback mode, in which nothing is drawn.
    picking: bool,
}

impl Bindings {
    #[inline]
    pub fn draws_to_window(&self) -> GlResult<bool> {
        if self.draws_to_object() { Err(Feature::Framebuffers.into()) } else { Ok(!self.picking) }
    }

    #[inline]
    pub fn draws_to_object(&self) -> bool {
        self.draw_framebuffer != 0
    }

    pub fn reads_from_object(&self) -> bool {
        self.read_framebuffer != 0
    }
}

impl Context {
    /// A feature that applies to draws now, and that they will lack.
    #[inline]
    pub fn unsupported_state(&self) -> Option<Feature> {
        if self.unsupported.program || self.unsupported.pipeline {
            return Some(Feature::Shaders);
        }
        if self.identity.visual.color_index {
            return Some(Feature::ColorIndex);
        }
        let multisampled = self.identity.visual.samples > 1 && self.enables.has::<GL_MULTISAMPLE>();
        let masks = self.enables.has::<GL_SAMPLE_ALPHA_TO_COVERAGE>() || self.enables.has::<GL_SAMPLE_COVERAGE>();
        self.enables.unsupported.or((multisampled && masks).then_some(Feature::SampleCoverage))
    }
}

fn bind_framebuffer(gl: &mut Gl, a: &Args) -> GlResult {
    let target = one_of(a.u32(0), &[GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER])?;
    if target != GL_READ_FRAMEBUFFER {
        gl.cx.unsupported.draw_framebuffer = a.u32(1);
    }
    if target != GL_DRAW_FRAMEBUFFER {
        gl.cx.unsupported.read_framebuffer = a.u32(1);
    }
    Ok(())
}

fn delete_framebuffers(gl: &mut Gl, a: &Args) -> GlResult {
    for bound in [&mut gl.cx.unsupported.draw_framebuffer, &mut gl.cx.unsupported.read_framebuffer] {
        if a.arg(1).items().any(|name| name.u32() == *bound) {
            *bound = 0;
        }
    }
    Ok(())
}

/// What is drawn into the texture will be missing, in this frame or in later ones.
fn attach(gl: &mut Gl, texture: u32) -> GlResult {
    gl.objects.textures.named(texture).ok_or(GlError::Rejected)?.unsupported = Some(Feature::Framebuffers);
    gl.dirty |= Dirty::STAGES;
    Ok(())
}
