//! GLX, WGL, EGL and CGL.

use super::contexts::Visual;
use crate::apitrace::Value;
use crate::gl::prelude::*;

pub const GLX_FUNCTIONS: &[Function] = &[
    Function::system("glXChooseVisual", |gl, a| gl.offer([visual_id(a.result())], glx_visual(a.arg(2)))),
    Function::system("glXChooseFBConfig", |gl, a| gl.offer(handles(a.result()), GLX.visual(a.arg(2)))),
    Function::system("glXGetVisualFromFBConfig", |gl, a| gl.alias_visual(visual_id(a.result()), handle(a, 1))),
    Function::system("glXCreateContext", |gl, a| {
        gl.create_context(a.result().u64(), handle(a, 2), visual_id(a.arg(1)))
    }),
    Function::system("glXCreateNewContext", |gl, a| create(gl, a, 3, 1)),
    Function::system("glXCreateContextWithConfig", |gl, a| create(gl, a, 3, 1)),
    Function::system("glXCreateContextAttribs", |gl, a| create(gl, a, 2, 1)),
    Function::system("glXDestroyContext", |gl, a| gl.destroy_context(handle(a, 1))),
    Function::system("glXMakeCurrent", |gl, a| make_current(gl, a, [2, 1, 1])),
    Function::system("glXMakeContextCurrent", |gl, a| make_current(gl, a, [3, 1, 2])),
    Function::system("glXMakeCurrentRead", |gl, a| make_current(gl, a, [3, 1, 2])),
    Function::system("glXCreatePbuffer", |gl, a| pbuffer(gl, a, size_among(a.arg(2), GLX_PBUFFER_SIZE))),
    Function::system("glXCreateGLXPbuffer", |gl, a| pbuffer(gl, a, (a.u32(2), a.u32(3)))),
    Function::system("glXDestroyPbuffer", |gl, a| abandon(gl, a, 1)),
    Function::system("glXDestroyWindow", |gl, a| abandon(gl, a, 1)),
    Function::system("glXSwapBuffers", |gl, a| gl.swap(handle(a, 1))),
    Function::system("glXSwapBuffersMsc", |gl, a| gl.swap(handle(a, 1))),
    Function::system("glXUseXFont", font),
    Function::system("glXBindTexImage", |_, _| Err(Feature::PbufferTextures.into())),
];

pub const WGL_FUNCTIONS: &[Function] = &[
    Function::system("wglChoosePixelFormat", |gl, a| gl.offer([a.result().u64()], wgl_visual(a.arg(1)))),
    Function::system("wglChoosePixelFormatARB", |gl, a| gl.offer(handles(a.arg(4)), WGL.visual(a.arg(1)))),
    Function::system("wglSetPixelFormat", |gl, a| gl.alias_visual(handle(a, 0), handle(a, 1))),
    Function::system("wglCreateContext", |gl, a| gl.create_context(a.result().u64(), 0, handle(a, 0))),
    Function::system("wglCreateLayerContext", |gl, a| gl.create_context(a.result().u64(), 0, handle(a, 0))),
    Function::system("wglCreateContextAttribs", |gl, a| create(gl, a, 1, 0)),
    Function::system("wglShareLists", |gl, a| succeeded(a).and_then(|()| gl.share_objects(handle(a, 0), handle(a, 1)))),
    Function::system("wglDeleteContext", |gl, a| gl.destroy_context(handle(a, 0))),
    Function::system("wglMakeCurrent", wgl_make_current),
    Function::system("wglMakeContextCurrent", |gl, a| make_current(gl, a, [2, 0, 1])),
    Function::system("wglCreatePbuffer", |gl, a| pbuffer(gl, a, (a.u32(2), a.u32(3)))),
    Function::system("wglGetPbufferDC", |gl, a| {
        let size = gl.drawables.get(handle(a, 0)).size();
        pbuffer(gl, a, size)
    }),
    Function::system("wglReleasePbufferDC", |gl, a| abandon(gl, a, 1)),
    Function::system("wglSwapBuffers", |gl, a| gl.swap(handle(a, 0))),
    Function::system("wglSwapLayerBuffers", |gl, a| gl.swap(handle(a, 0))),
    Function::system("wglSwapMultipleBuffers", |gl, a| gl.swap(a.arg(1).member("hdc").u64())),
    Function::system("wglUseFontOutlinesA", font),
    Function::system("wglUseFontOutlinesW", font),
    Function::system("wglBindTexImage", |_, _| Err(Feature::PbufferTextures.into())),
];

pub const EGL_FUNCTIONS: &[Function] = &[
    Function::system("eglChooseConfig", |gl, a| gl.offer(handles(a.arg(2)), EGL.visual(a.arg(1)))),
    Function::system("eglCreateContext", |gl, a| create(gl, a, 2, 1)),
    Function::system("eglDestroyContext", |gl, a| gl.destroy_context(handle(a, 1))),
    Function::system("eglMakeCurrent", |gl, a| make_current(gl, a, [3, 1, 2])),
    Function::system("eglCreatePbufferSurface", |gl, a| pbuffer(gl, a, size_among(a.arg(2), EGL_SIZE))),
    Function::system("eglDestroySurface", |gl, a| abandon(gl, a, 1)),
    Function::system("eglSwapBuffers", |gl, a| gl.swap(handle(a, 1))),
    Function::system("eglSwapBuffersWithDamage", |gl, a| gl.swap(handle(a, 1))),
    Function::system("eglBindTexImage", |_, _| Err(Feature::PbufferTextures.into())),
];

/// CGL has no drawables, so each context stands for its own.
pub const CGL_FUNCTIONS: &[Function] = &[
    Function::system("CGLCreateContext", |gl, a| gl.create_context(a.arg(2).item(0).u64(), handle(a, 1), 0)),
    Function::system("CGLDestroyContext", |gl, a| gl.destroy_context(handle(a, 0))),
    Function::system("CGLSetCurrentContext", |gl, a| gl.make_current(handle(a, 0), handle(a, 0), handle(a, 0))),
    Function::system("CGLFlushDrawable", |gl, a| gl.swap(handle(a, 0))),
];

/// The names, in a list of attributes, of what a [`Visual`] holds.
struct Dialect {
    double_buffer: Option<u32>,
    sample_buffers: u32,
}

const GLX: Dialect = Dialect { double_buffer: Some(5), sample_buffers: 100_000 };
const WGL: Dialect = Dialect { double_buffer: Some(0x2011), sample_buffers: 0x2041 };
const EGL: Dialect = Dialect { double_buffer: None, sample_buffers: 0x3032 };
/// The names of width and height.
const GLX_PBUFFER_SIZE: [u32; 2] = [0x8041, 0x8040];
const EGL_SIZE: [u32; 2] = [0x3057, 0x3056];

/// The value of an attribute in a list of names and values.
fn attribute(list: Value, name: u32) -> Option<i32> {
    let pairs = list.items().step_by(2).zip(list.items().skip(1).step_by(2));
    pairs.filter(|(key, _)| key.u32() == name).map(|(_, value)| value.i32()).last()
}

fn size_among(list: Value, names: [u32; 2]) -> (u32, u32) {
    names.map(|name| attribute(list, name).unwrap_or(0) as u32).into()
}

impl Dialect {
    fn visual(&self, list: Value) -> Visual {
        Visual {
            single_buffered: self.double_buffer.and_then(|name| attribute(list, name)) == Some(0),
            multisampled: attribute(list, self.sample_buffers) > Some(0),
        }
    }
}

/// The list of `glXChooseVisual`, in which flags have no value.
fn glx_visual(list: Value) -> Visual {
    const USE_GL_RGBA_AND_STEREO: [u32; 3] = [1, 4, 6];
    let (mut visual, mut items) = (Visual { single_buffered: true, multisampled: false }, list.items());
    while let Some(name) = items.next().map(Value::u32) {
        if Some(name) == GLX.double_buffer {
            visual.single_buffered = false;
        } else if !USE_GL_RGBA_AND_STEREO.contains(&name) {
            visual.multisampled |= items.next().is_some_and(|value| value.i32() > 0) && name == GLX.sample_buffers;
        }
    }
    visual
}

fn wgl_visual(descriptor: Value) -> Visual {
    const DOUBLEBUFFER_OR_DONTCARE: u32 = 0x4000_0001;
    Visual { single_buffered: descriptor.member("dwFlags").u32() & DOUBLEBUFFER_OR_DONTCARE == 0, multisampled: false }
}

fn handle(a: &Args, index: usize) -> u64 {
    a.arg(index).u64()
}

fn handles(list: Value<'_>) -> impl Iterator<Item = u64> {
    list.items().map(Value::u64)
}

fn visual_id(info: Value) -> u64 {
    info.member("visualid").u64()
}

fn succeeded(a: &Args) -> Outcome {
    require(a.result().is_null() || a.result().bool())
}

/// `share` and `visual` are the indices of those arguments.
fn create(gl: &mut Gl, a: &Args, share: usize, visual: usize) -> Outcome {
    gl.create_context(a.result().u64(), handle(a, share), handle(a, visual))
}

/// Takes the indices of the context, and of the drawables that it draws to and reads from.
fn make_current(gl: &mut Gl, a: &Args, indices: [usize; 3]) -> Outcome {
    let [context, draws_to, reads_from] = indices.map(|index| handle(a, index));
    succeeded(a).and_then(|()| gl.make_current(context, draws_to, reads_from))
}

/// Windows may give a new DC each time for the same window, so one that is not known is taken for the context's last.
fn wgl_make_current(gl: &mut Gl, a: &Args) -> Outcome {
    let (dc, context) = (handle(a, 0), handle(a, 1));
    let drawable = gl.last_drawable(context).filter(|_| !gl.drawables.knows(dc)).unwrap_or(dc);
    succeeded(a).and_then(|()| gl.make_current(context, drawable, drawable))
}

fn pbuffer(gl: &mut Gl, a: &Args, size: (u32, u32)) -> Outcome {
    require(a.result().bool()).map(|()| gl.drawables.create_pbuffer(a.result().u64(), size))
}

fn font(gl: &mut Gl, a: &Args) -> Outcome {
    gl.sink.notice(
        fillrate_stream::WarningKind::Approximate,
        format!("text in the font from {} is missing: apitrace does not record its glyphs", a.name),
    );
    Ok(())
}

fn abandon(gl: &mut Gl, a: &Args, index: usize) -> Outcome {
    gl.drawables.abandon(handle(a, index));
    Ok(())
}

impl Gl {
    /// Notes what was asked of the configurations that a request gave.
    fn offer(&mut self, handles: impl IntoIterator<Item = u64>, visual: Visual) -> Outcome {
        self.contexts.visuals.extend(handles.into_iter().filter(|&handle| handle != 0).map(|handle| (handle, visual)));
        Ok(())
    }

    fn alias_visual(&mut self, alias: u64, known: u64) -> Outcome {
        self.offer([alias], self.contexts.visuals.get(&known).copied().unwrap_or_default())
    }
}
