use super::*;

fn sizes(gl: &Recorder) -> Vec<(u32, u32)> {
    all!(gl.import(), Window).iter().map(|window| (window.width, window.height)).collect()
}

#[test]
fn a_window_is_made_when_used_and_grows_only_to_viewports_that_are_drawn_through() {
    let mut gl = window();
    open_window(&mut gl, CONTEXT + 1, WINDOW + 1, 0);
    record!(gl, glViewport(0, 0, 900, 900); glClear(GL_COLOR_BUFFER_BIT););
    for (x, width) in [(0, 20), (-1, 500), (60, 60), (0, 5000)] {
        record!(gl, glViewport(x, 0, width, 40); glRecti(0, 0, 1, 1););
    }
    assert_eq!((sizes(&gl), notice_kinds(&gl.import())), (vec![(100, 50), (120, 50)], vec![WarningKind::Assumed]));
}

#[test]
fn growing_keeps_the_frame_and_extends_its_clear() {
    let mut gl = window();
    record!(gl, glClear(GL_COLOR_BUFFER_BIT); glViewport(0, 0, 120, 60); glRecti(0, 0, 1, 1););
    let imported = gl.import();
    assert_eq!(all!(imported, Window)[1].keep, Some([0, 10]));
    let cleared: Vec<_> = all!(imported, Clear).iter().map(|clear| clear.rect).collect();
    assert_eq!(cleared, [None, Some(Rect::new(100, 0, 20, 60)), Some(Rect::new(0, 0, 100, 10))]);
}

#[test]
fn a_dc_is_a_new_window_only_if_it_gets_a_pixel_format() {
    const PBUFFER: u32 = 0x50;
    let (mut gl, format) = (Recorder::default(), descriptor(PFD_DOUBLEBUFFER, [32, 8, 24, 8]));
    record!(gl, wglSetPixelFormat(WINDOW, 7, format.clone()); wglCreateContext(WINDOW) => CONTEXT; wglMakeCurrent(WINDOW, CONTEXT););
    recorders_viewport(&mut gl, 100, 50);
    record!(gl,
        glRecti(0, 0, 1, 1);
        wglCreatePbufferARB(WINDOW, 7, 8, 8, 0) => PBUFFER; wglGetPbufferDCARB(PBUFFER) => 0x51;
        wglMakeContextCurrentARB(0x51, 0x51, CONTEXT); glRecti(0, 0, 1, 1);
        wglMakeCurrent(WINDOW + 1, CONTEXT); glRecti(0, 0, 1, 1);
        wglReleasePbufferDCARB(PBUFFER, 0x51); wglDestroyPbufferARB(PBUFFER);
        wglSetPixelFormat(WINDOW + 2, 7, format); wglMakeCurrent(WINDOW + 2, CONTEXT);
        glClear(GL_COLOR_BUFFER_BIT); glViewport(0, 0, 30, 20); glRecti(0, 0, 1, 1); wglSwapBuffers(WINDOW + 3);
    );
    let imported = gl.import();
    assert_eq!(imported.draws().iter().map(|(state, _)| state.target.color.0).collect::<Vec<_>>(), [0, 3, 0, 3]);
    assert_eq!(all!(imported, DeleteSurface), [SurfaceId(4), SurfaceId(3)]);
    assert_eq!((sizes(&gl).last(), all!(imported, Present)), (Some(&(30, 20)), vec![Present::default()]));
}

#[test]
fn a_pbuffer_has_its_own_size_and_is_freed_when_destroyed() {
    const PBUFFER: u32 = 0x50;
    let lives: [Calls; 3] = [
        |gl| {
            record!(gl,
                glXCreatePbuffer(1, CONFIG, [0x8041, 8, 0x8040, 4, 0]) => PBUFFER; glXMakeContextCurrent(1, PBUFFER, PBUFFER, CONTEXT);
                glRecti(0, 0, 1, 1); glXDestroyPbuffer(1, PBUFFER);
            )
        },
        |gl| {
            record!(gl,
                glXCreateGLXPbufferSGIX(1, CONFIG, 8, 4, 0) => PBUFFER; glXMakeCurrentReadSGI(1, PBUFFER, WINDOW, CONTEXT);
                glRecti(0, 0, 1, 1); glXDestroyGLXPbufferSGIX(1, PBUFFER);
            )
        },
        |gl| {
            record!(gl,
                eglCreatePbufferSurface(1, CONFIG, [0x3057, 8, 0x3056, 4]) => PBUFFER; eglMakeCurrent(1, PBUFFER, PBUFFER, CONTEXT);
                glRecti(0, 0, 1, 1); eglDestroySurface(1, PBUFFER);
            )
        },
    ];
    for life in lives {
        let mut gl = window();
        life(&mut gl);
        record!(gl, glFlush(); glXMakeCurrent(1, WINDOW, CONTEXT); glRecti(0, 0, 1, 1););
        let imported = gl.import();
        assert_eq!(
            all!(imported, Surface).iter().map(|surface| (surface.width, surface.height)).collect::<Vec<_>>(),
            [(8, 4); 2]
        );
        assert_eq!((all!(imported, DeleteSurface).len(), all!(imported, Present).len()), (2, 0));
    }
}

#[test]
fn a_window_that_is_destroyed_is_freed_while_another_goes_on() {
    let mut gl = window();
    record!(gl,
        glRecti(0, 0, 1, 1); glXCreateWindow(1, CONFIG, 9, 0) => WINDOW + 1; glXMakeCurrent(1, WINDOW + 1, CONTEXT);
        glRecti(0, 0, 1, 1); glXMakeCurrent(1, WINDOW, CONTEXT); glXDestroyWindow(1, WINDOW + 1); glRecti(0, 0, 1, 1);
    );
    assert_eq!(all!(gl.import(), DeleteSurface), [SurfaceId(4), SurfaceId(3)]);
}

#[test]
fn every_window_system_shares_objects_and_frees_them_with_the_last_context() {
    const OTHER: u32 = CONTEXT + 1;
    let sharing: [Calls; 6] = [
        |gl| record!(gl, glXCreateContextAttribsARB(1, CONFIG, CONTEXT, true, 0) => OTHER;),
        |gl| record!(gl, glXCreateContextWithConfigSGIX(1, CONFIG, 0, CONTEXT, true) => OTHER;),
        |gl| record!(gl, wglCreateContextAttribsARB(WINDOW, CONTEXT, 0) => OTHER;),
        |gl| record!(gl, wglCreateLayerContext(WINDOW, 0) => OTHER; wglShareLists(CONTEXT, OTHER);),
        |gl| record!(gl, eglCreateContext(1, CONFIG, CONTEXT, 0) => OTHER;),
        |gl| record!(gl, CGLCreateContext(CONFIG, CONTEXT, [OTHER]);),
    ];
    let destroying: [Calls; 3] = [
        |gl| record!(gl, wglDeleteContext(OTHER);),
        |gl| record!(gl, eglDestroyContext(1, OTHER);),
        |gl| record!(gl, CGLDestroyContext(OTHER);),
    ];
    for (share, destroy) in sharing.into_iter().zip(destroying.into_iter().cycle()) {
        let mut gl = window();
        texture(&mut gl, 1, GL_RGB);
        share(&mut gl);
        record!(gl, CGLSetCurrentContext(0); glXDestroyContext(1, CONTEXT););
        assert!(all!(gl.import(), DeleteTexture).is_empty());
        destroy(&mut gl);
        assert_eq!(all!(gl.import(), DeleteTexture).len(), 1);
    }
}

#[test]
fn copying_a_context_takes_the_groups_in_the_mask() {
    for (function, display) in [("glXCopyContext", &[1][..]), ("wglCopyContext", &[]), ("CGLCopyContext", &[])] {
        let mut gl = window();
        record!(gl, glEnable(GL_FOG); glEnable(GL_BLEND););
        open_window(&mut gl, CONTEXT + 1, WINDOW, 0);
        let args: Vec<_> = [display, &[CONTEXT, CONTEXT + 1, GL_FOG_BIT]].concat().into_iter().map(Arg::from).collect();
        gl.call(function, &args, None);
        assert!(state(&gl).fog.is_some() && state(&gl).blend.is_none(), "{function}");
    }
}

#[test]
fn the_front_buffer_can_be_read_from_the_first_frame_on() {
    let mut gl = window();
    record!(gl, glXSwapBuffers(1, WINDOW); glReadBuffer(GL_FRONT); glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, 4, 4, 0););
    let imported = gl.import();
    let ([window], [copy]) = (&all!(imported, Window)[..], &all!(imported, Copy)[..]) else { panic!() };
    assert_eq!((window.buffers, copy.from.clone()), (2, Source::Surface(window.front.unwrap())));
}

#[test]
fn a_new_window_takes_the_place_of_one_whose_context_is_gone() {
    let mut gl = window();
    texture(&mut gl, 1, GL_RGB);
    record!(gl, glXSwapBuffers(1, WINDOW); glXDestroyContext(1, CONTEXT););
    assert!(all!(gl.import(), DeleteTexture).is_empty());
    open_window(&mut gl, CONTEXT + 1, WINDOW + 1, 0);
    record!(gl, glXSwapBuffers(1, WINDOW + 1););
    let imported = gl.import();
    assert_eq!(all!(imported, Window).iter().map(|window| window.color).collect::<Vec<_>>(), [SurfaceId(0); 2]);
    assert_eq!(all!(imported, DeleteTexture).len(), 1);
}

#[test]
fn threads_have_their_own_contexts_and_share_only_objects() {
    let mut gl = window();
    texture(&mut gl, 1, GL_RGB);
    for (thread, shares_with) in [(1, CONTEXT), (2, 0)] {
        gl.thread = thread.into();
        open_window(&mut gl, CONTEXT + thread, WINDOW + thread, shares_with);
        assert!(state(&gl).stages.is_empty());
        record!(gl, glEnable(GL_TEXTURE_2D); glBindTexture(GL_TEXTURE_2D, 1); glEnable(GL_FOG););
        assert_eq!(state(&gl).stages.len(), usize::from(shares_with != 0));
    }
    record!(gl, glXMakeCurrent(1, 0, 0) => true; glRecti(0, 0, 1, 1););
    assert!(gl.import().draws().is_empty());
    gl.thread = 0;
    assert!(state(&gl).fog.is_none() && state(&gl).stages.len() == 1);
}

#[test]
fn drawing_to_both_buffers_writes_depth_once() {
    let mut gl = window();
    record!(gl, glEnable(GL_DEPTH_TEST); glDrawBuffer(GL_FRONT_AND_BACK); glRecti(0, 0, 1, 1););
    let seen = |(state, _): (State, Draw)| (state.target.color, state.depth.unwrap().write);
    assert_eq!(
        gl.import().draws().into_iter().map(seen).collect::<Vec<_>>(),
        [(SurfaceId(2), false), (SurfaceId(0), true)]
    );
}

#[test]
fn a_clear_obeys_the_masks_and_the_scissor() {
    let mut gl = window();
    record!(gl,
        glColorMask(true, false, false, false); glDepthMask(false); glStencilMask(15); glClearStencil(0x107);
        glEnable(GL_SCISSOR_TEST); glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    );
    let clear =
        Clear::default().with_color(Some([0.0; 4])).with_color_mask(Channels::R).with_rect(Some(Rect::sized(100, 50)));
    assert_eq!(all!(gl.import(), Clear), [clear.with_stencil(Some(7)).with_stencil_mask(15)]);
}
