//! Calls in, commands out. Expected values are worked out from the specification.

mod configs;
mod coverage;
mod frames;
mod geometry;
mod hostile;
mod lists;
mod pixels;
mod queries;
mod state;
mod textures;
mod windows;

use super::enums::*;
use crate::testing::{Arg, Imported, Recorder, record};
use fillrate_stream::*;

const CONTEXT: u32 = 0xc0;
const WINDOW: u32 = 0xd0;
const CONFIG: u32 = 0xf0;

const GLX_RGBA: u32 = 4;
const GLX_DOUBLEBUFFER: u32 = 5;
const GLX_RED_SIZE: u32 = 8;
const GLX_ALPHA_SIZE: u32 = 11;
const GLX_DEPTH_SIZE: u32 = 12;
const GLX_STENCIL_SIZE: u32 = 13;
const PFD_DOUBLEBUFFER: u32 = 1;

/// Records some calls.
type Calls = fn(&mut Recorder);

/// A recording that has opened a window of 100 by 50 pixels.
fn window() -> Recorder {
    let mut gl = Recorder::default();
    open_window(&mut gl, CONTEXT, WINDOW, 0);
    gl
}

fn open_window(gl: &mut Recorder, context: u32, window: u32, shares_with: u32) {
    record!(gl,
        glXChooseFBConfig(1, 0, [GLX_RED_SIZE, 8, GLX_ALPHA_SIZE, 8, GLX_DEPTH_SIZE, 24, GLX_STENCIL_SIZE, 8, 0]) => [CONFIG];
        glXCreateNewContext(1, CONFIG, 0, shares_with, true) => context;
        glXMakeCurrent(1, window, context) => true;
    );
    recorders_viewport(gl, 100, 50);
}

/// What apitrace adds when a context is first made current.
fn recorders_viewport(gl: &mut Recorder, width: u32, height: u32) {
    gl.fake = true;
    record!(gl, glViewport(0, 0, width, height); glScissor(0, 0, width, height););
    gl.fake = false;
}

/// The result of `glXChooseVisual`.
fn visual_info(bits: u32) -> Arg {
    [Arg::Structure(vec![("visualid", 33.into()), ("depth", bits.into())])].into()
}

/// A `PIXELFORMATDESCRIPTOR`.
fn descriptor(flags: u32, [color, alpha, depth, stencil]: [u32; 4]) -> Arg {
    let members = [
        ("dwFlags", flags),
        ("cColorBits", color),
        ("cAlphaBits", alpha),
        ("cDepthBits", depth),
        ("cStencilBits", stencil),
    ];
    [Arg::Structure(members.map(|(name, value)| (name, value.into())).into())].into()
}

fn point(gl: &mut Recorder) {
    record!(gl, glBegin(GL_POINTS); glVertex2f(0f32, 0f32); glEnd(););
}

/// The state that a draw would meet now.
fn state(gl: &Recorder) -> State {
    let mut gl = gl.clone();
    point(&mut gl);
    gl.import().draws().pop().unwrap().0
}

/// The contents of all commands of one kind.
macro_rules! all {
    ($imported:expr, $kind:ident) => {{
        let content =
            |command: &Command| if let Command::$kind(content) = command { Some(content.to_owned()) } else { None };
        $imported.0.iter().filter_map(content).collect::<Vec<_>>()
    }};
}
use all;

/// The messages of the notices that make a frame unsound.
fn unsound(imported: &Imported) -> Vec<&str> {
    imported.notices().into_iter().filter(|notice| notice.unsound).map(|notice| &notice.message[..]).collect()
}

fn notice_kinds(imported: &Imported) -> Vec<WarningKind> {
    imported.notices().into_iter().map(Notice::kind).collect()
}

/// Defines a level of the bound 2D texture, all white.
fn define_level(gl: &mut Recorder, level: u32, internal: u32, side: u32) {
    let texels = Arg::Blob(vec![255; (4 * side * side) as usize]);
    record!(gl, glTexImage2D(GL_TEXTURE_2D, level, internal, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels););
}

/// Gives the active unit a complete texture.
fn texture(gl: &mut Recorder, name: u32, internal: u32) {
    record!(gl, glBindTexture(GL_TEXTURE_2D, name); glEnable(GL_TEXTURE_2D););
    define_level(gl, 0, internal, 1);
}
