//! EGL.

use super::config::{Attribute, Match};
use super::system::{self, AttributeNames, create_pbuffer, destroy_drawable, make_current, succeeded, value_in};
use crate::gl::prelude::*;

pub const FUNCTIONS: &[Function] = &[
    Function::system("eglChooseConfig", |gl, a| gl.request(a.arg(2), &NAMES.read_list(a.arg(1)), Match::Sorted)),
    Function::system("eglGetConfigAttrib", |gl, a| {
        succeeded(a).and_then(|()| gl.grant(a.handle(1), NAMES.read(a.u32(2), a.arg(3))))
    }),
    Function::system("eglCreateContext", |gl, a| system::create_context(gl, a, 2, 1)),
    Function::system("eglDestroyContext", |gl, a| gl.destroy_context(a.handle(1))),
    Function::system("eglMakeCurrent", |gl, a| make_current(gl, a, [3, 1, 2])),
    Function::system("eglCreateWindowSurface", create_window),
    Function::system("eglCreatePlatformWindowSurface", create_window),
    Function::system("eglCreatePbufferSurface", |gl, a| {
        create_pbuffer(gl, a, (value_in(a.arg(2), EGL_WIDTH), value_in(a.arg(2), EGL_HEIGHT)))
    }),
    Function::system("eglSurfaceAttrib", |gl, a| {
        succeeded(a).and(require(a.u32(2) == EGL_SWAP_BEHAVIOR))?;
        set(&mut gl.drawables.get(a.handle(1)).preserves_back_buffer, a.u32(3) == EGL_BUFFER_PRESERVED)
    }),
    Function::system("eglDestroySurface", |gl, a| destroy_drawable(gl, a, 1)),
    Function::system("eglSwapBuffers", |gl, a| gl.swap(a.handle(1), None)),
    Function::system("eglSwapBuffersWithDamage", |gl, a| gl.swap(a.handle(1), None)),
    Function::system("eglPostSubBuffer", |gl, a| gl.swap(a.handle(1), Some(a.rect(2)?))),
];

const EGL_HEIGHT: u32 = 0x3056;
const EGL_WIDTH: u32 = 0x3057;
const EGL_SINGLE_BUFFER: u32 = 0x3085;
const EGL_RENDER_BUFFER: u32 = 0x3086;
const EGL_SWAP_BEHAVIOR: u32 = 0x3093;
const EGL_BUFFER_PRESERVED: u32 = 0x3094;

const NAMES: AttributeNames = AttributeNames {
    plain: &[
        (0x3020, Attribute::ColorBits),
        (0x3021, Attribute::AlphaBits),
        (0x3022, Attribute::ChannelBits),
        (0x3023, Attribute::ChannelBits),
        (0x3024, Attribute::ChannelBits),
        (0x3025, Attribute::DepthBits),
        (0x3026, Attribute::StencilBits),
        (0x3031, Attribute::Samples),
        (0x3032, Attribute::SampleBuffers),
    ],
    flags: &[],
};

fn create_window(gl: &mut Gl, a: &Args) -> GlResult {
    system::create_window(gl, a)?;
    let single = value_in(a.arg(3), EGL_RENDER_BUFFER) == EGL_SINGLE_BUFFER;
    set(&mut gl.drawables.get(a.result().u64()).single_buffered, single)
}
