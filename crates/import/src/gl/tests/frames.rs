use super::*;

fn presents(gl: &Recorder) -> Vec<Present> {
    all!(gl.import(), Present)
}

fn single_buffered() -> Recorder {
    let mut gl = window();
    record!(gl, glGetIntegerv(GL_DOUBLEBUFFER, [0]););
    gl
}

#[test]
fn every_swap_function_ends_a_frame() {
    let mut gl = window();
    record!(gl,
        glXSwapBuffersMscOML(1, WINDOW); wglSwapLayerBuffers(WINDOW, 1); wglSwapBuffersMscOML(WINDOW);
        wglSwapMultipleBuffers(1, [Arg::Structure(vec![("hdc", WINDOW.into())])]);
        eglSwapBuffers(1, WINDOW); eglSwapBuffersWithDamageKHR(1, WINDOW); CGLFlushDrawable(CONTEXT);
    );
    assert_eq!(presents(&gl), vec![Present::default(); 7]);
}

#[test]
fn a_flush_ends_a_single_buffered_frame_that_is_not_empty() {
    let mut gl = single_buffered();
    record!(gl, glFlush(); glRecti(0, 0, 1, 1); glFlush(); glFinish(); glRecti(0, 0, 1, 1); glXWaitGL(););
    let [window] = &all!(gl.import(), Window)[..] else { panic!() };
    assert_eq!((presents(&gl).len(), window.buffers, window.front), (2, 1, None));
}

#[test]
fn a_frame_that_is_marked_twice_counts_once() {
    let endings: [(Recorder, Calls); 4] = [
        (single_buffered(), |gl| record!(gl, glFlush(); glXSwapBuffers(1, WINDOW);)),
        (single_buffered(), |gl| record!(gl, glFlush(); glFrameTerminatorGREMEDY();)),
        (window(), |gl| record!(gl, glFinish(); glFrameTerminatorGREMEDY(); glXSwapBuffers(1, WINDOW);)),
        (window(), |gl| record!(gl, glXSwapBuffers(1, WINDOW); glFrameTerminatorGREMEDY();)),
    ];
    for (mut gl, end_frame) in endings {
        for _ in 0..3 {
            point(&mut gl);
            end_frame(&mut gl);
        }
        assert_eq!(presents(&gl).len(), 3);
    }
}

#[test]
fn a_flush_of_the_front_buffer_ends_a_frame_unless_it_holds_an_overlay() {
    let mut gl = window();
    record!(gl, glXSwapBuffers(1, WINDOW); glDrawBuffer(GL_FRONT); glRecti(0, 0, 1, 1); glFlush(););
    assert_eq!(presents(&gl).len(), 1);
    record!(gl, glClear(GL_COLOR_BUFFER_BIT); glFlush(); glRecti(0, 0, 1, 1); glFlush(););
    assert_eq!((presents(&gl).len(), state(&gl).target.color), (3, SurfaceId(2)));
}

#[test]
fn presents_that_copy_say_what() {
    let copies = |gl: &Recorder| presents(gl).iter().map(|present| present.copy).collect::<Vec<_>>();
    let mut gl = window();
    record!(gl,
        glXCopySubBufferMESA(1, WINDOW, 1, 2, 3, 4); eglPostSubBufferNV(1, WINDOW, 1, 2, 3, 4);
        eglSurfaceAttrib(1, WINDOW, 0x3093, 0x3094); eglSwapBuffers(1, WINDOW);
    );
    let (part, whole) = (Some(Rect::new(1, 44, 3, 4)), Some(Rect::sized(100, 50)));
    assert_eq!(copies(&gl), [part, part, whole]);

    let mut gl = window();
    record!(gl, wglDescribePixelFormat(WINDOW, CONFIG, 40, descriptor(0x401, [32, 8, 24, 8])); wglSwapBuffers(WINDOW););
    assert_eq!(copies(&gl), [whole]);
}

#[test]
fn an_egl_surface_may_be_single_buffered() {
    let mut gl = window();
    record!(gl,
        eglCreateWindowSurface(1, CONFIG, 9, [0x3086, 0x3085]) => WINDOW + 1; eglMakeCurrent(1, WINDOW + 1, WINDOW + 1, CONTEXT);
        glRecti(0, 0, 1, 1); glFinish();
    );
    assert_eq!(presents(&gl).len(), 1);
}

#[test]
fn the_end_of_a_recording_keeps_whole_frames_and_marks_one_that_is_not() {
    use WarningKind::{CutShort, Damaged};
    const HALF_A_CALL: &[u8] = &[0, 0];
    const NONSENSE: &[u8] = &[99; 8];
    for (swaps, draws_after, tail, expected) in [
        (0, true, &[][..], None),
        (0, true, HALF_A_CALL, Some(CutShort)),
        (2, false, &[], None),
        (2, true, &[], Some(CutShort)),
        (2, false, HALF_A_CALL, Some(Damaged)),
        (2, false, NONSENSE, Some(Damaged)),
        (2, true, NONSENSE, Some(CutShort)),
    ] {
        let mut gl = window();
        (0..swaps).for_each(|_| record!(gl, glXSwapBuffers(1, WINDOW);));
        if draws_after {
            point(&mut gl);
        }
        gl.stream.extend(tail);
        assert_eq!((presents(&gl).len(), notice_kinds(&gl.import()).pop()), (swaps, expected), "{tail:?}");
    }
}
