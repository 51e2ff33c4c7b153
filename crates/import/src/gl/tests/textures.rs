use super::*;

const TEXEL: Operand = Operand::Color(Input::Texture);
const PREVIOUS: Operand = Operand::Color(Input::Previous);

#[test]
fn a_texture_is_used_only_while_it_is_complete() {
    let mut gl = window();
    let levels = |gl: &Recorder| state(gl).stages.first().map(|stage| stage.sampler.levels);
    record!(gl, glEnable(GL_TEXTURE_2D););
    define_level(&mut gl, 0, GL_RGB, 4);
    define_level(&mut gl, 1, GL_RGB, 2);
    assert_eq!(levels(&gl), None);
    define_level(&mut gl, 2, GL_RGBA, 1);
    assert_eq!(levels(&gl), None);
    record!(gl, glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1););
    assert_eq!(levels(&gl), Some([0, 1]));
    record!(gl,
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 9);
        glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, 1);
    );
    define_level(&mut gl, 0, GL_RGB, 8);
    assert_eq!((levels(&gl), all!(gl.import(), Mipmaps).len()), (Some([0, 3]), 1));
    record!(gl, glEnable(GL_TEXTURE_CUBE_MAP););
    assert_eq!(levels(&gl), None);
}

#[test]
fn classic_environments_follow_the_base_format() {
    let (kept, product) = (Combine::Select(PREVIOUS), Combine::Multiply(TEXEL, PREVIOUS));
    let blend = Combine::Interpolate(Operand::Color(Input::Constant), PREVIOUS, TEXEL);
    for (mode, internal, color, alpha) in [
        (GL_REPLACE, GL_ALPHA, kept, Combine::Select(TEXEL)),
        (GL_REPLACE, 3, Combine::Select(TEXEL), kept),
        (GL_MODULATE, GL_ALPHA, kept, product),
        (GL_DECAL, GL_RGBA4, Combine::Interpolate(TEXEL, PREVIOUS, Operand::Alpha(Input::Texture)), kept),
        (GL_BLEND, GL_LUMINANCE_ALPHA, blend, product),
        (GL_BLEND, GL_INTENSITY, blend, blend),
        (GL_ADD, GL_RGBA, Combine::Add(TEXEL, PREVIOUS), product),
    ] {
        let mut gl = window();
        texture(&mut gl, 1, internal);
        record!(gl, glTexEnvf(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, mode as f32););
        let stage = state(&gl).stages.remove(0);
        assert_eq!((stage.color, stage.alpha), (color, alpha), "{mode:#x} on {internal:#x}");
    }
}

#[test]
fn units_become_stages_without_gaps() {
    let mut gl = window();
    for unit in [1, 3] {
        record!(gl, glActiveTextureARB(GL_TEXTURE0 + unit); glMultiTexCoord1iARB(GL_TEXTURE0 + unit, unit););
        texture(&mut gl, unit, GL_RGB);
    }
    record!(gl,
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
        glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_DOT3_RGBA);
        glTexEnvi(GL_TEXTURE_ENV, GL_SRC0_RGB + 1, GL_TEXTURE0 + 1);
    );
    point(&mut gl);
    let (state_then, draw) = gl.import().draws().remove(0);
    let dot3 = Combine::Dot3(TEXEL, Operand::Color(Input::TextureOf(0)));
    assert_eq!((state_then.stages[1].color, state_then.stages[1].alpha), (dot3, dot3));
    assert_eq!(draw.vertices.texcoords, [Attribute::constant([1.0]), Attribute::constant([3.0])]);
    record!(gl, glDeleteTextures(1, [1]););
    assert_eq!(state(&gl).stages[0].color, Combine::Select(PREVIOUS));
}

#[test]
fn calls_for_units_past_the_eighth_leave_the_others_alone() {
    let mut gl = window();
    texture(&mut gl, 1, GL_RGB);
    record!(gl, glActiveTexture(GL_TEXTURE0 + 31); glClientActiveTexture(GL_TEXTURE0 + 31); glDisable(GL_TEXTURE_2D););
    assert!(state(&gl).stages.len() == 1 && gl.import().notices().is_empty());
}

#[test]
fn borders_are_cut_from_images_and_from_their_parts() {
    let (mut gl, ramp) = (window(), Arg::Blob((0..16).collect()));
    record!(gl,
        glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 4, 4, 1, GL_ALPHA, GL_UNSIGNED_BYTE, ramp.clone());
        glTexSubImage2D(GL_TEXTURE_2D, 0, -1, 1, 2, 2, GL_ALPHA, GL_UNSIGNED_BYTE, ramp.clone());
        glTexSubImage2D(GL_TEXTURE_2D, 0, -2, 0, 3, 1, GL_ALPHA, GL_UNSIGNED_BYTE, ramp);
    );
    let imported = gl.import();
    assert_eq!(all!(imported, Texture)[0].image, Image::new(2, 2, [5, 6, 9, 10].map(|a| [0, 0, 0, a])));
    let uploads = all!(imported, Upload);
    assert_eq!((uploads.len(), uploads[0].x, uploads[0].y, uploads[0].image.pixels()), (1, 0, 1, &[[0, 0, 0, 1]][..]));
}

#[test]
fn a_rectangle_is_addressed_in_texels() {
    let mut gl = window();
    record!(gl, glEnable(GL_TEXTURE_RECTANGLE););
    record!(gl, glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGB, 8, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, Arg::Null););
    assert_eq!(state(&gl).stages[0].coordinates.matrix.unwrap().transform([8.0, 1.0, 0.0, 1.0]), [1.0, 0.5, 0.0, 1.0]);
}

#[test]
fn a_change_to_the_palette_or_to_some_indices_costs_only_itself() {
    let mut gl = window();
    record!(gl,
        glEnable(GL_TEXTURE_2D); glEnable(GL_SHARED_TEXTURE_PALETTE_EXT);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_COLOR_INDEX8_EXT, 2, 1, 0, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, Arg::blob(&[1u8, 2]));
        glColorTableEXT(GL_SHARED_TEXTURE_PALETTE_EXT, GL_RGB, 2, GL_RED, GL_UNSIGNED_BYTE, Arg::blob(&[10u8, 20]));
        glRecti(0, 0, 1, 1); glBindTexture(GL_TEXTURE_2D, 0); glRecti(0, 0, 1, 1);
        glColorSubTableEXT(GL_SHARED_TEXTURE_PALETTE_EXT, 1, 1, GL_RED, GL_UNSIGNED_BYTE, Arg::blob(&[30u8]));
        glRecti(0, 0, 1, 1);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 1, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, Arg::blob(&[1u8]));
        glRecti(0, 0, 1, 1);
    );
    let sent = |upload: Upload| {
        (upload.x, upload.image.pixels().iter().map(|pixel| pixel[0]).collect::<Vec<_>>(), upload.palette_entries)
    };
    let uploads: Vec<_> = all!(gl.import(), Upload).into_iter().map(sent).collect();
    assert_eq!(uploads, [(0, vec![20, 10], None), (0, vec![30, 10], Some(1)), (1, vec![30], None)]);
}

#[test]
fn dxt1_is_transparent_only_in_its_rgba_format() {
    use TextureFormat::{Dxt1, Dxt1Rgb};
    for (internal, format) in [(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, Dxt1Rgb), (GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, Dxt1)] {
        let mut gl = window();
        record!(gl, glCompressedTexImage2D(GL_TEXTURE_2D, 0, internal, 1, 1, 0, 8, Arg::blob(&[0, u32::MAX])););
        let texture = all!(gl.import(), Texture).remove(0);
        assert_eq!((texture.format, texture.image), (format, Image::new(1, 1, [[0; 4]])));
    }
}

#[test]
fn sgis_multitexture_names_the_same_units() {
    let mut gl = window();
    record!(gl, glSelectTextureSGIS(GL_TEXTURE0_SGIS + 1); glMTexCoord2fSGIS(GL_TEXTURE0_SGIS + 1, 2f32, 3f32););
    texture(&mut gl, 1, GL_RGB);
    point(&mut gl);
    assert_eq!(all!(gl.import(), Draw)[0].vertices.texcoords, [Attribute::constant([2.0, 3.0])]);
}
