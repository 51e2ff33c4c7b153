use super::*;

#[test]
fn rows_count_from_the_top_and_depth_from_zero() {
    let mut gl = window();
    record!(gl, glViewport(10, 5, 200, 20); glScissor(1, 2, 3, 4); glEnable(GL_SCISSOR_TEST););
    record!(gl, glMatrixMode(GL_PROJECTION); glFrustum(-1.0, 1.0, -1.0, 1.0, 1.0, 3.0););
    let mut rows = [0; 128];
    rows[0] = 0x80;
    record!(gl, glPolygonStipple(rows); glEnable(GL_POLYGON_STIPPLE););
    let state = state(&gl);
    assert_eq!(state.viewport.rect, Some(Rect::new(10, 25, 200, 20)));
    assert_eq!(state.scissor, Some(Rect::new(1, 44, 3, 4)));
    assert_eq!(state.projection.transform([1.0, 1.0, -1.0, 1.0]), [1.0, 1.0, 0.0, 1.0]);
    assert_eq!(state.projection.transform([0.0, 0.0, -3.0, 1.0]), [0.0, 0.0, 3.0, 3.0]);
    assert_eq!(state.polygons.stipple.unwrap()[49 % 32], 1);
}

#[test]
fn calls_that_raise_an_error_change_nothing() {
    let mut gl = window();
    for capability in [GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_LIGHTING, GL_LIGHT0, GL_FOG] {
        record!(gl, glEnable(capability););
    }
    texture(&mut gl, 1, GL_RGB);
    let before = state(&gl);
    record!(gl,
        glBlendFunc(GL_SRC_ALPHA, GL_LESS); glDepthFunc(GL_ONE); glStencilOp(GL_ZERO, GL_ZERO, GL_LESS);
        glLineWidth(0f32);
        glViewport(1, 1, -1, 5); glPopMatrix(); glPopAttrib(); glOrtho(0.0, 1.0, 0.0, 1.0, 2.0, 2.0); glEnd();
        glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 91f32); glLightf(GL_LIGHT0, GL_DIFFUSE, 0f32);
        glFogf(GL_FOG_DENSITY, -1f32);
        glMaterialf(GL_FRONT, GL_SHININESS, 129f32); glBindTexture(GL_TEXTURE_1D, 1);
        glTexEnvf(GL_TEXTURE_ENV, GL_RGB_SCALE, 3f32);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, Arg::blob(&[0u16]));
        glBegin(GL_POINTS); glDisable(GL_BLEND); glScalef(2f32, 2f32, 2f32); glEnd();
    );
    assert_eq!(state(&gl), before);
    assert!(gl.import().notices().is_empty());
}

#[test]
fn popping_restores_only_the_groups_that_were_pushed() {
    let mut gl = window();
    texture(&mut gl, 1, GL_RGB);
    let before = state(&gl);
    record!(gl,
        glPushAttrib(GL_DEPTH_BUFFER_BIT | GL_TEXTURE_BIT); glEnable(GL_DEPTH_TEST); glEnable(GL_FOG);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP); glBindTexture(GL_TEXTURE_2D, 2); glPopAttrib();
    );
    let after = state(&gl);
    assert!(after.depth.is_none() && after.fog.is_some() && after.stages == before.stages);

    record!(gl, glPushAttrib(GL_ENABLE_BIT); glDisable(GL_FOG); glFogf(GL_FOG_DENSITY, 2f32); glPopAttrib(););
    assert_eq!(state(&gl).fog.unwrap().curve, FogCurve::Exp(2.0));
}

#[test]
fn lights_and_planes_take_the_matrix_of_their_moment() {
    let mut gl = window();
    record!(gl,
        glTranslatef(0f32, 0f32, -5f32); glLightfv(GL_LIGHT1, GL_POSITION, [1f32, 0.0, 0.0, 1.0]);
        glClipPlane(GL_CLIP_PLANE0 + 3, [0.0, 0.0, 1.0, 0.0]); glLoadIdentity();
        glEnable(GL_LIGHTING); glEnable(GL_LIGHT1); glEnable(GL_CLIP_PLANE0 + 3);
    );
    let state = state(&gl);
    assert_eq!(state.lighting.unwrap().lights[0].position, [1.0, 0.0, -5.0, 1.0]);
    assert_eq!(state.clip_planes, [[0.0, 0.0, 1.0, 5.0]]);
}

#[test]
fn a_material_keeps_the_last_colour_that_it_followed() {
    let mut gl = window();
    record!(gl, glEnable(GL_LIGHTING); glEnable(GL_COLOR_MATERIAL); glColor3f(1f32, 0f32, 0f32););
    assert_eq!(state(&gl).materials.front.diffuse, Reflectance::Primary);
    record!(gl, glDisable(GL_COLOR_MATERIAL); glColor3f(0f32, 1f32, 0f32););
    assert_eq!(state(&gl).materials.front.ambient, Reflectance::Fixed([1.0, 0.0, 0.0, 1.0]));
}

#[test]
fn the_back_stencil_of_the_extension_counts_only_while_it_is_enabled() {
    let mut gl = window();
    record!(gl, glEnable(GL_STENCIL_TEST); glActiveStencilFaceEXT(GL_BACK); glStencilFunc(GL_EQUAL, 300, 0x10f););
    assert_eq!(state(&gl).stencil, Some(Stencil::default()));
    record!(gl, glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT););
    let back = StencilFace::default().with_compare(Compare::Equal).with_reference(255).with_read_mask(15);
    assert_eq!(state(&gl).stencil, Some(Stencil::default().with_back(Some(back))));
}

#[test]
fn later_features_are_reported_by_the_draws_that_lack_them() {
    let mut gl = window();
    record!(gl, glCreateShader(1) => 1; glUniform1f(0, 1f32); glBeginQuery(1, 1); glGetError(); glXWaitGL(););
    point(&mut gl);
    assert!(gl.import().notices().is_empty());

    record!(gl, glUseProgram(1); glRecti(0, 0, 1, 1); glRecti(0, 0, 1, 1); glUseProgram(0); glClipControl(1, 1););
    texture(&mut gl, 1, GL_DEPTH_COMPONENT);
    point(&mut gl);
    let imported = gl.import();
    let messages = unsound(&imported);
    assert_eq!(messages.len(), 4);
    for (message, cause) in messages.iter().zip(["shaders", "shaders", "glClipControl", "depth textures"]) {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_extensions_polygon_offset_is_a_share_of_the_depth_range() {
    let mut gl = window();
    record!(gl, glEnable(GL_POLYGON_OFFSET_FILL); glPolygonOffsetEXT(2f32, 0.25f32););
    let polygons = state(&gl).polygons;
    assert_eq!((polygons.bias, polygons.depth_offset), (DepthBias { slope: 2.0, steps: 0.0 }, 0.25));
}

#[test]
fn each_later_feature_makes_a_frame_unsound_by_name() {
    const OBJECTS: &str = "frame buffer objects";
    for (function, args, cause) in [
        ("glUseProgramObjectARB", &[1][..], "shaders"),
        ("glBindProgramPipeline", &[1], "shaders"),
        ("glBindFramebufferEXT", &[GL_FRAMEBUFFER, 1], OBJECTS),
        ("glFramebufferTexture", &[0, 0, 1], OBJECTS),
        ("glFramebufferTexture1D", &[0, 0, 0, 1], OBJECTS),
        ("glFramebufferTexture2D", &[0, 0, 0, 1], OBJECTS),
        ("glBlitFramebuffer", &[], OBJECTS),
        ("glAccum", &[], "accumulation"),
        ("glTexImage3D", &[GL_TEXTURE_3D], "3D"),
        ("glCompressedTexImage3D", &[GL_TEXTURE_3D], "3D"),
        ("glTexStorage3D", &[GL_TEXTURE_3D], "3D"),
        ("wglBindTexImageARB", &[], "pbuffer"),
        ("glGenerateTextureMipmap", &[1], "glGenerateTextureMipmap"),
        ("wglBlitContextFramebufferAMD", &[], "wglBlitContextFramebufferAMD"),
    ] {
        let mut gl = window();
        record!(gl, glBindTexture(GL_TEXTURE_3D, 1); glEnable(GL_TEXTURE_3D););
        gl.call(function, &args.iter().copied().map(Arg::from).collect::<Vec<_>>(), None);
        point(&mut gl);
        assert!(matches!(unsound(&gl.import())[..], [message] if message.contains(cause)), "{function}");
    }
}

#[test]
fn deleting_the_bound_frame_buffer_object_returns_to_the_window() {
    let mut gl = window();
    record!(gl, glBindFramebuffer(GL_FRAMEBUFFER, 1); glDeleteFramebuffers(1, [1]); glRecti(0, 0, 1, 1););
    assert_eq!(gl.import().draws().len(), 1);
}
