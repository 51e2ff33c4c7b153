use super::*;

/// The values that `glDrawPixels` gives for an image one pixel wide.
fn drawn(gl: &Recorder, height: u32, format: u32, scalar: u32, data: Arg) -> Vec<u32> {
    let mut gl = gl.clone();
    record!(gl, glDrawPixels(1, height, format, scalar, data););
    let Some(PixelData::Values { values, .. }) = all!(gl.import(), Pixels).pop().map(|pixels| pixels.data) else {
        return Vec::new();
    };
    values.to_vec()
}

#[test]
fn formats_and_types_decode_to_rgba() {
    for (format, scalar, data, rgba) in [
        (GL_BGR, GL_UNSIGNED_BYTE, Arg::blob(&[1u8, 2, 3]), [3, 2, 1, 255]),
        (GL_LUMINANCE_ALPHA, GL_FLOAT, Arg::blob(&[0.2f32, 7.0]), [51, 51, 51, 255]),
        (GL_GREEN, GL_SHORT, Arg::blob(&[i16::MAX]), [0, 255, 0, 255]),
        (GL_RGB, GL_UNSIGNED_SHORT_5_6_5_REV, Arg::blob(&[0x001fu16]), [255, 0, 0, 255]),
        (GL_BGRA, GL_UNSIGNED_SHORT_4_4_4_4, Arg::blob(&[0x1234u16]), [0x33, 0x22, 0x11, 0x44]),
        (GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, Arg::blob(&[0x0102_0304u32]), [2, 3, 4, 1]),
        (GL_ABGR_EXT, GL_UNSIGNED_INT_8_8_8_8, Arg::blob(&[0x0102_0304u32]), [4, 3, 2, 1]),
    ] {
        assert_eq!(drawn(&window(), 1, format, scalar, data), [u32::from_le_bytes(rgba)], "{format:#x} {scalar:#x}");
    }
}

#[test]
fn storage_modes_find_the_pixels() {
    let mut gl = window();
    record!(gl,
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 3); glPixelStorei(GL_UNPACK_SKIP_ROWS, 1);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
        glPixelStorei(GL_UNPACK_SWAP_BYTES, 1);
    );
    // Rows of six bytes are padded to eight.
    assert_eq!(drawn(&gl, 2, GL_STENCIL_INDEX, GL_UNSIGNED_SHORT, Arg::Blob((0..22).collect())), [13, 21]);
    assert!(drawn(&gl, 2, GL_STENCIL_INDEX, GL_UNSIGNED_SHORT, Arg::Blob((0..21).collect())).is_empty());
}

#[test]
fn transfer_scales_colours_and_maps_indices() {
    let mut gl = window();
    record!(gl,
        glPixelTransferf(GL_GREEN_SCALE, 0.5f32); glPixelTransferf(GL_BLUE_BIAS, 0.2f32);
        glPixelTransferi(GL_INDEX_SHIFT, -1);
        glPixelTransferf(GL_DEPTH_BIAS, 0.75f32); glPixelMapusv(GL_PIXEL_MAP_I_TO_R, 2, [0, 65535]);
    );
    assert_eq!(
        drawn(&gl, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE, Arg::blob(&[100u8])),
        [u32::from_le_bytes([100, 50, 151, 255])]
    );
    assert_eq!(drawn(&gl, 2, GL_COLOR_INDEX, GL_INT, Arg::blob(&[6, 4])), [255, 0]);
    assert_eq!(drawn(&gl, 1, GL_DEPTH_COMPONENT, GL_FLOAT, Arg::blob(&[0.5f32])), [u32::MAX]);
}

#[test]
fn rectangles_rise_from_the_raster_position_unless_it_is_clipped() {
    let (mut gl, bits) = (window(), Arg::blob(&[0xffu8]));
    record!(gl,
        glColor3f(0f32, 1f32, 0f32); glRasterPos3f(0f32, -0.5f32, 0.5f32); glColor3f(1f32, 0f32, 0f32);
        glPixelZoom(2f32, 3f32);
        glBitmap(1, 1, 1f32, 0f32, 10f32, 0f32, bits.clone()); glCopyPixels(-1, 0, 5, 4, GL_COLOR);
        glRasterPos2i(2, 0); glBitmap(1, 1, 0f32, 0f32, 0f32, 0f32, bits);
    );
    let [bitmap, copy] = &all!(gl.import(), Pixels)[..] else { panic!() };
    assert_eq!((bitmap.position, bitmap.zoom, bitmap.color), ([49.0, 38.0, 0.75], [1.0, -1.0], [0.0, 1.0, 0.0, 1.0]));
    assert_eq!((copy.position, copy.zoom), ([62.0, 50.0 - 13.0 - 12.0, 0.75], [2.0, 3.0]));
    assert!(matches!(copy.data, PixelData::Surface { rect, .. } if rect == Rect::new(0, 46, 4, 4)));
}

#[test]
fn copies_to_a_texture_turn_the_rows_over() {
    let mut gl = window();
    record!(gl,
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 10, 0, 6, 6, 1);
        glReadPixels(90, 0, 20, 1, GL_RGB, GL_FLOAT, 1);
    );
    let imported = gl.import();
    let copy = &all!(imported, Copy)[0];
    assert_eq!((copy.rect, copy.flip), (Rect::new(11, 45, 4, 4), true));
    assert_eq!(all!(imported, ReadBack)[0].rect, Rect::new(90, 49, 10, 1));
}
