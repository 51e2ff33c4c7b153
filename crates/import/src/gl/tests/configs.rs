use super::*;
use SurfaceFormat::{Depth16, Depth24Stencil8, Rgb565, Rgb888, Rgba8888};

/// The formats of the window that a draw would meet, and whether anything about it was assumed.
fn formats(gl: &Recorder) -> (SurfaceFormat, Option<SurfaceFormat>, bool) {
    let mut gl = gl.clone();
    point(&mut gl);
    let (imported, is_assumed) = (gl.import(), |kind: &WarningKind| *kind == WarningKind::Assumed);
    let window = all!(imported, Window).pop().unwrap();
    (window.color_format, window.depth.and(Some(window.depth_format)), notice_kinds(&imported).iter().any(is_assumed))
}

/// A GLX window whose visual has this many bits, and was chosen by these attributes.
fn glx<const N: usize>(bits: u32, request: [u32; N]) -> Recorder {
    let mut gl = Recorder::default();
    record!(gl,
        glXChooseVisual(1, 0, request) => visual_info(bits); glXCreateContext(1, visual_info(bits), 0, true) => CONTEXT;
        glXMakeCurrent(1, WINDOW, CONTEXT);
    );
    recorders_viewport(&mut gl, 100, 50);
    gl
}

/// A WGL window with pixel format 7, after the calls that chose it.
fn wgl(choose: impl Fn(&mut Recorder)) -> Recorder {
    let mut gl = Recorder::default();
    choose(&mut gl);
    record!(gl, wglSetPixelFormat(WINDOW, 7, 0); wglCreateContext(WINDOW) => CONTEXT; wglMakeCurrent(WINDOW, CONTEXT););
    recorders_viewport(&mut gl, 100, 50);
    gl
}

#[test]
fn a_glx_visual_decides_the_colour_whatever_least_sizes_were_requested() {
    let request = [GLX_RGBA, GLX_RED_SIZE, 5, GLX_DEPTH_SIZE, 16, 0];
    assert_eq!(formats(&glx(16, request)), (Rgb565, Some(Depth16), true));
    assert_eq!(formats(&glx(24, request)), (Rgb888, Some(Depth24Stencil8), true));
    assert_eq!(formats(&glx(32, [GLX_RGBA, 0])), (Rgba8888, None, false));
}

#[test]
fn answers_to_queries_outrank_assumptions() {
    let queries: [Calls; 4] = [
        |gl| record!(gl, glXGetConfig(1, visual_info(24), GLX_DEPTH_SIZE, [16]);),
        |gl| record!(gl, glGetIntegerv(GL_DEPTH_BITS, [16]);),
        |gl| record!(gl, glGetFloatv(GL_DEPTH_BITS, [16f32]);),
        |gl| record!(gl, glGetDoublev(GL_DEPTH_BITS, [16.0]);),
    ];
    for query in queries {
        let mut gl = glx(24, [GLX_RGBA, 0]);
        query(&mut gl);
        assert_eq!(formats(&gl), (Rgb888, Some(Depth16), false));
    }
}

#[test]
fn a_late_answer_waits_for_the_next_frame() {
    let mut gl = glx(24, [GLX_RGBA, GLX_DOUBLEBUFFER, 0]);
    record!(gl, glClear(GL_COLOR_BUFFER_BIT); glGetIntegerv(GL_ALPHA_BITS, [8]););
    assert_eq!(formats(&gl).0, Rgb888);
    record!(gl, glXSwapBuffers(1, WINDOW););
    assert_eq!(formats(&gl).0, Rgba8888);
}

#[test]
fn a_visual_has_what_is_known_of_its_fbconfig() {
    let mut gl = Recorder::default();
    record!(gl,
        glXGetFBConfigAttrib(1, CONFIG, GLX_DEPTH_SIZE, [0]); glXGetFBConfigAttrib(1, CONFIG, 100_001, [4]);
        glXGetVisualFromFBConfig(1, CONFIG) => visual_info(16); glXCreateContext(1, visual_info(16), 0, true) => CONTEXT;
        glXMakeCurrent(1, WINDOW, CONTEXT); glViewport(0, 0, 8, 8); glRecti(0, 0, 1, 1);
    );
    assert_eq!(formats(&gl), (Rgb565, None, false));
    let imported = gl.import();
    assert_eq!((all!(imported, Window).pop().unwrap().samples, unsound(&imported).len()), (4, 0));
    record!(gl, glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE); glRecti(0, 0, 1, 1););
    assert!(unsound(&gl.import())[0].contains("sample coverage"));
}

#[test]
fn a_wgl_format_is_what_was_described_or_else_close_to_the_request() {
    let request = |gl: &mut Recorder| record!(gl, wglChoosePixelFormat(WINDOW, descriptor(1, [16, 0, 16, 0])) => 7;);
    let mut gl = wgl(request);
    assert_eq!(formats(&gl), (Rgb565, Some(Depth16), true));
    record!(gl, wglDescribePixelFormat(WINDOW, 7, 40, descriptor(1, [32, 8, 24, 8])) => 60;);
    assert_eq!(formats(&gl), (Rgba8888, Some(Depth24Stencil8), false));

    for function in ["wglChoosePixelFormatARB", "wglChoosePixelFormatEXT"] {
        let args = [WINDOW.into(), [0x2014, 24, 0x2022, 24, 0].into(), Arg::Null, 1.into(), [7].into()];
        let mut gl = wgl(|gl| _ = gl.call(function, &args, None));
        assert_eq!(formats(&gl), (Rgb888, Some(Depth24Stencil8), false));
        record!(gl, wglGetPixelFormatAttribivARB(WINDOW, 7, 0, 2, [0x2001, 0x201b], [1, 8]););
        assert_eq!(formats(&gl).0, Rgba8888);
    }
}

#[test]
fn an_egl_surface_has_its_configs_buffers() {
    let mut gl = Recorder::default();
    record!(gl,
        eglChooseConfig(1, [0x3024, 5, 0x3038], [CONFIG]); eglCreateContext(1, 0, 0, 0) => CONTEXT;
        eglCreatePlatformWindowSurface(1, CONFIG, 9, 0) => WINDOW; eglMakeCurrent(1, WINDOW, WINDOW, CONTEXT);
        glViewport(0, 0, 8, 8);
    );
    assert_eq!(formats(&gl), (Rgb888, None, true));
    record!(gl, eglGetConfigAttrib(1, CONFIG, 0x3020, [16]););
    assert_eq!(formats(&gl), (Rgb565, None, false));
}

#[test]
fn tests_and_clears_pass_over_a_buffer_that_is_absent() {
    let mut gl = glx(24, [GLX_RGBA, GLX_DEPTH_SIZE, 24, 0]);
    record!(gl, glEnable(GL_DEPTH_TEST); glEnable(GL_STENCIL_TEST); glClear(GL_STENCIL_BUFFER_BIT););
    assert!(state(&gl).depth.is_some() && state(&gl).stencil.is_none() && all!(gl.import(), Clear).is_empty());
    assert!(formats(&gl).2, "the absence is only assumed");
    record!(gl, glGetIntegerv(GL_STENCIL_BITS, [0]););
    assert!(!formats(&gl).2);
}

#[test]
fn colour_index_windows_and_stereo_are_reported() {
    let mut gl = glx(8, [GLX_DOUBLEBUFFER, 0]);
    record!(gl, glRecti(0, 0, 1, 1); glDrawBuffer(GL_BACK_RIGHT););
    let imported = gl.import();
    assert!(
        matches!(unsound(&imported)[..], [index, stereo] if index.contains("colour-index") && stereo.contains("stereo"))
    );
}
