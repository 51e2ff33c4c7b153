//! CGL: OpenGL on macOS. It has no drawables, so each context's handle also names its window.

use crate::gl::prelude::*;

pub const FUNCTIONS: &[Function] = &[
    Function::system("CGLCreateContext", |gl, a| gl.create_context(a.arg(2).item(0).u64(), a.handle(1), a.handle(0))),
    Function::system("CGLCopyContext", |gl, a| gl.copy_context(a.handle(0), a.handle(1), a.u32(2))),
    Function::system("CGLDestroyContext", |gl, a| gl.destroy_context(a.handle(0))),
    Function::system("CGLSetCurrentContext", |gl, a| gl.make_current(a.handle(0), a.handle(0), a.handle(0))),
    Function::system("CGLFlushDrawable", |gl, a| gl.swap(a.handle(0), None)),
];
