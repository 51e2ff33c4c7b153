//! GLX: OpenGL on the X Window System.

use super::config::{Attribute, Match};
use super::system::{self, AttributeNames, create_pbuffer, destroy_drawable, make_current, value_in};
use crate::apitrace::Value;
use crate::gl::prelude::*;

pub const FUNCTIONS: &[Function] = &[
    Function::system("glXChooseVisual", |gl, a| {
        require(!a.result().is_null())?;
        gl.configs.get(visual_id(a.result())).request(visual_request(a.arg(2)), Match::Sorted);
        grant_visual(gl, a.result())
    }),
    Function::system("glXChooseFBConfig", |gl, a| gl.request(a.result(), &NAMES.read_list(a.arg(2)), Match::Sorted)),
    Function::system("glXGetConfig", |gl, a| gl.grant(visual_id(a.arg(1)), NAMES.read(a.u32(2), a.arg(3)))),
    Function::system("glXGetFBConfigAttrib", |gl, a| gl.grant(a.handle(1), NAMES.read(a.u32(2), a.arg(3)))),
    Function::system("glXGetVisualFromFBConfig", |gl, a| {
        require(!a.result().is_null())?;
        gl.configs.alias(visual_id(a.result()), a.handle(1));
        grant_visual(gl, a.result())
    }),
    Function::system("glXCreateContext", |gl, a| {
        grant_visual(gl, a.arg(1))?;
        gl.create_context(a.result().u64(), a.handle(2), visual_id(a.arg(1)))
    }),
    Function::system("glXCreateNewContext", |gl, a| system::create_context(gl, a, 3, 1)),
    Function::system("glXCreateContextWithConfig", |gl, a| system::create_context(gl, a, 3, 1)),
    Function::system("glXCreateContextAttribs", |gl, a| system::create_context(gl, a, 2, 1)),
    Function::system("glXCopyContext", |gl, a| gl.copy_context(a.handle(1), a.handle(2), a.u32(3))),
    Function::system("glXDestroyContext", |gl, a| gl.destroy_context(a.handle(1))),
    Function::system("glXMakeCurrent", |gl, a| make_current(gl, a, [2, 1, 1])),
    Function::system("glXMakeContextCurrent", |gl, a| make_current(gl, a, [3, 1, 2])),
    Function::system("glXMakeCurrentRead", |gl, a| make_current(gl, a, [3, 1, 2])),
    Function::system("glXCreateWindow", system::create_window),
    Function::system("glXDestroyWindow", |gl, a| destroy_drawable(gl, a, 1)),
    Function::system("glXCreatePbuffer", |gl, a| {
        create_pbuffer(gl, a, (value_in(a.arg(2), GLX_PBUFFER_WIDTH), value_in(a.arg(2), GLX_PBUFFER_HEIGHT)))
    }),
    Function::system("glXCreateGLXPbuffer", |gl, a| create_pbuffer(gl, a, (a.u32(2), a.u32(3)))),
    Function::system("glXDestroyPbuffer", |gl, a| destroy_drawable(gl, a, 1)),
    Function::system("glXDestroyGLXPbuffer", |gl, a| destroy_drawable(gl, a, 1)),
    Function::system("glXSwapBuffers", |gl, a| gl.swap(a.handle(1), None)),
    Function::system("glXSwapBuffersMsc", |gl, a| gl.swap(a.handle(1), None)),
    Function::system("glXCopySubBuffer", |gl, a| gl.swap(a.handle(1), Some(a.rect(2)?))),
    Function::direct("glXWaitGL", |gl, _| gl.flush()),
    Function::direct("glXUseXFont", |gl, a| gl.define_missing_glyphs(a.u32(3), a.count(2)?)),
];

const GLX_USE_GL: u32 = 1;
const GLX_RGBA: u32 = 4;
const GLX_DOUBLEBUFFER: u32 = 5;
const GLX_STEREO: u32 = 6;
const GLX_PBUFFER_HEIGHT: u32 = 0x8040;
const GLX_PBUFFER_WIDTH: u32 = 0x8041;

const NAMES: AttributeNames = AttributeNames {
    plain: &[
        (2, Attribute::ColorBits),
        (GLX_DOUBLEBUFFER, Attribute::DoubleBuffer),
        (8, Attribute::ChannelBits),
        (9, Attribute::ChannelBits),
        (10, Attribute::ChannelBits),
        (11, Attribute::AlphaBits),
        (12, Attribute::DepthBits),
        (13, Attribute::StencilBits),
        (100_000, Attribute::SampleBuffers),
        (100_001, Attribute::Samples),
    ],
    // GLX_SWAP_METHOD_OML is GLX_SWAP_COPY_OML.
    flags: &[(0x8060, 0x8062, Attribute::SwapCopy)],
};

/// Reads the list of `glXChooseVisual`, in which a flag has no value and is off unless it is listed.
fn visual_request(list: Value) -> Vec<(Attribute, u32)> {
    let (mut request, mut flags, mut items) = (Vec::new(), Vec::new(), list.items());
    while let Some(name) = items.next().map(Value::u32) {
        match name {
            GLX_USE_GL | GLX_RGBA | GLX_DOUBLEBUFFER | GLX_STEREO => flags.push(name),
            _ => request.extend(items.next().and_then(|value| NAMES.read(name, value))),
        }
    }
    request.push((Attribute::DoubleBuffer, flags.contains(&GLX_DOUBLEBUFFER).into()));
    request.push((Attribute::ColorIndex, (!flags.contains(&GLX_RGBA)).into()));
    request
}

fn visual_id(info: Value) -> u64 {
    info.member("visualid").u64()
}

/// An `XVisualInfo` gives the bits of a pixel. X counts alpha among them only at 32, and may have it at 24 too.
fn grant_visual(gl: &mut Gl, info: Value) -> GlResult {
    let bits = info.member("depth").u32();
    let alpha = (bits == 32).then_some((Attribute::AlphaBits, 8));
    gl.grant(visual_id(info), [(Attribute::ColorBits, bits)].into_iter().chain(alpha))
}
