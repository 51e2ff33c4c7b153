//! WGL: OpenGL on Windows.
//!
//! A window is known only by its device contexts (DCs), and Windows may hand out a new one each time. A pixel format is
//! set once for each window, so the DC that it was set through names the window here.

use super::config::{Attribute, Match};
use super::system::{AttributeNames, create_pbuffer, destroy_drawable, succeeded};
use crate::apitrace::Value;
use crate::gl::prelude::*;

pub const FUNCTIONS: &[Function] = &[
    Function::system("wglChoosePixelFormat", |gl, a| {
        gl.configs.get(a.result().u64()).request(descriptor(a.arg(1)), Match::Closest);
        Ok(())
    }),
    Function::system("wglChoosePixelFormatARB", choose_by_list),
    Function::system("wglChoosePixelFormatEXT", choose_by_list),
    Function::system("wglDescribePixelFormat", describe),
    Function::system("wglGetPixelFormatAttribiv", |gl, a| {
        let answers = a.arg(4).items().zip(a.arg(5).items());
        succeeded(a)?;
        gl.grant(a.handle(1), answers.filter_map(|(name, value)| NAMES.read(name.u32(), value)))
    }),
    Function::system("wglSetPixelFormat", set_pixel_format),
    Function::system("wglCreateContext", |gl, a| create_context(gl, a, 0)),
    Function::system("wglCreateLayerContext", |gl, a| create_context(gl, a, 0)),
    Function::system("wglCreateContextAttribs", |gl, a| create_context(gl, a, a.handle(1))),
    Function::system("wglShareLists", |gl, a| succeeded(a).and_then(|()| gl.share_objects(a.handle(0), a.handle(1)))),
    Function::system("wglCopyContext", |gl, a| {
        succeeded(a).and_then(|()| gl.copy_context(a.handle(0), a.handle(1), a.u32(2)))
    }),
    Function::system("wglDeleteContext", |gl, a| gl.destroy_context(a.handle(0))),
    Function::system("wglMakeCurrent", |gl, a| make_current(gl, a, [1, 0, 0])),
    Function::system("wglMakeContextCurrent", |gl, a| make_current(gl, a, [2, 0, 1])),
    Function::system("wglCreatePbuffer", |gl, a| create_pbuffer(gl, a, (a.u32(2), a.u32(3)))),
    Function::system("wglGetPbufferDC", |gl, a| {
        gl.device_contexts.pbuffers.insert(a.result().u64(), a.handle(0));
        Ok(())
    }),
    Function::system("wglReleasePbufferDC", |gl, a| {
        gl.device_contexts.pbuffers.remove(&a.handle(1));
        Ok(())
    }),
    Function::system("wglDestroyPbuffer", |gl, a| destroy_drawable(gl, a, 0)),
    Function::system("wglSwapBuffers", |gl, a| swap(gl, a.handle(0))),
    Function::system("wglSwapLayerBuffers", |gl, a| swap(gl, a.handle(0))),
    Function::system("wglSwapBuffersMsc", |gl, a| swap(gl, a.handle(0))),
    Function::system("wglSwapMultipleBuffers", |gl, a| swap(gl, a.arg(1).member("hdc").u64())),
    Function::direct("wglUseFontBitmapsA", font),
    Function::direct("wglUseFontBitmapsW", font),
    Function::direct("wglUseFontOutlinesA", font),
    Function::direct("wglUseFontOutlinesW", font),
];

/// From WGL_ARB_pixel_format and WGL_ARB_multisample.
const NAMES: AttributeNames = AttributeNames {
    plain: &[
        (0x2011, Attribute::DoubleBuffer),
        (0x2014, Attribute::ColorBits),
        (0x2015, Attribute::ChannelBits),
        (0x2017, Attribute::ChannelBits),
        (0x2019, Attribute::ChannelBits),
        (0x201b, Attribute::AlphaBits),
        (0x2022, Attribute::DepthBits),
        (0x2023, Attribute::StencilBits),
        (0x2041, Attribute::SampleBuffers),
        (0x2042, Attribute::Samples),
    ],
    // WGL_SWAP_METHOD_ARB is WGL_SWAP_COPY_ARB; WGL_PIXEL_TYPE_ARB is WGL_TYPE_COLORINDEX_ARB.
    flags: &[(0x2007, 0x2029, Attribute::SwapCopy), (0x2013, 0x202c, Attribute::ColorIndex)],
};

const PFD_DOUBLEBUFFER: u32 = 0x1;
const PFD_SWAP_COPY: u32 = 0x400;
const PFD_DOUBLEBUFFER_DONTCARE: u32 = 0x4000_0000;

#[derive(Default)]
pub struct DeviceContexts {
    /// The pbuffer that each DC leads to.
    pbuffers: rustc_hash::FxHashMap<u64, u64>,
    /// The window that last got a pixel format.
    newest_window: Option<u64>,
}

/// The drawable behind a DC. One that is not known is taken for a new DC of the window that `context` last drew to.
fn drawable(gl: &Gl, dc: u64, context: u64) -> u64 {
    let known = gl.device_contexts.pbuffers.get(&dc).copied().or(gl.drawables.knows(dc).then_some(dc));
    known.or(gl.last_window(context)).or(gl.device_contexts.newest_window).unwrap_or(dc)
}

/// Reads a `PIXELFORMATDESCRIPTOR`.
fn descriptor(format: Value) -> [(Attribute, u32); 6] {
    let member = |name| format.member(name).u32();
    [
        (Attribute::ColorBits, member("cColorBits")),
        (Attribute::AlphaBits, member("cAlphaBits")),
        (Attribute::DepthBits, member("cDepthBits")),
        (Attribute::StencilBits, member("cStencilBits")),
        (Attribute::ColorIndex, member("iPixelType")),
        (Attribute::DoubleBuffer, member("dwFlags") & (PFD_DOUBLEBUFFER | PFD_DOUBLEBUFFER_DONTCARE)),
    ]
}

fn choose_by_list(gl: &mut Gl, a: &Args) -> GlResult {
    gl.request(a.arg(4), &NAMES.read_list(a.arg(1)), Match::Closest)
}

/// A call that only counts the formats has no descriptor.
fn describe(gl: &mut Gl, a: &Args) -> GlResult {
    succeeded(a).and(require(a.arg(3).member("cColorBits").bool()))?;
    let swap_copy = (Attribute::SwapCopy, a.arg(3).member("dwFlags").u32() & PFD_SWAP_COPY);
    gl.grant(a.handle(1), descriptor(a.arg(3)).into_iter().chain([swap_copy]))
}

/// Windows ignores the descriptor. It still shows what the program wanted, where the recording holds no request.
fn set_pixel_format(gl: &mut Gl, a: &Args) -> GlResult {
    succeeded(a)?;
    let config = gl.configs.get(a.handle(1));
    if !config.was_requested() && a.arg(2).member("cColorBits").bool() {
        config.request(descriptor(a.arg(2)), Match::Closest);
    }
    gl.drawables.set_config(a.handle(0), a.handle(1));
    gl.device_contexts.pbuffers.remove(&a.handle(0));
    set(&mut gl.device_contexts.newest_window, Some(a.handle(0)))
}

fn create_context(gl: &mut Gl, a: &Args, shares_with: u64) -> GlResult {
    let drawable = drawable(gl, a.handle(0), 0);
    let config = gl.drawables.get(drawable).config;
    gl.create_context(a.result().u64(), shares_with, config)
}

/// Takes the indices of the context, and of the DCs that it draws to and reads from.
fn make_current(gl: &mut Gl, a: &Args, indices: [usize; 3]) -> GlResult {
    let [context, draws_to, reads_from] = indices.map(|index| a.handle(index));
    succeeded(a)?;
    gl.make_current(context, drawable(gl, draws_to, context), drawable(gl, reads_from, context))
}

fn swap(gl: &mut Gl, dc: u64) -> GlResult {
    gl.swap(drawable(gl, dc, gl.cx.identity.handle), None)
}

/// apitrace records the glyphs of a bitmap font as lists of its own making, which take the place of these.
fn font(gl: &mut Gl, a: &Args) -> GlResult {
    succeeded(a).and_then(|()| gl.define_missing_glyphs(a.u32(3), a.count(2)?))
}
