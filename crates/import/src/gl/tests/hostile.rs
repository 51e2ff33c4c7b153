//! Damaged recordings and senseless calls give commands or an error, never a panic.

use super::*;
use crate::Options;
use crate::gl::table;
use crate::testing::{fuzz_cases, open, survives_mutation};
use fastrand::Rng;

/// Valid calls to most parts of the API, by name and arguments.
fn program() -> Vec<(&'static str, Vec<Arg>)> {
    macro_rules! calls {
        ($($name:ident($($arg:expr),*);)*) => { vec![$((stringify!($name), vec![$(Arg::from($arg)),*])),*] };
    }
    let data = || Arg::Blob((0..96).map(|byte| byte % 3).collect());
    calls! {
        glViewport(0, 0, 64, 48); glScissor(1, 1, 9, 9); glEnable(GL_SCISSOR_TEST); glEnable(GL_POLYGON_STIPPLE);
        glPushAttrib(u32::MAX); glPushClientAttrib(3); glDrawBuffer(GL_FRONT_AND_BACK); glClear(GL_COLOR_BUFFER_BIT);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0); glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
        glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
        glPixelTransferi(GL_INDEX_SHIFT, 1); glPixelTransferi(GL_MAP_COLOR, 1);
        glPixelMapfv(GL_PIXEL_MAP_R_TO_R, 2, [0f32, 1.0]);
        glEnable(GL_TEXTURE_2D); glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0); glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGB8, 2, 2);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, data());
        glTexSubImage2D(GL_TEXTURE_2D, 0, -1, 0, 2, 2, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, data());
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 5, 5, 2, 2);
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 8, 4, 0, 32, data());
        glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 0, 4, 4, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16, data());
        glColorTable(GL_TEXTURE_2D, GL_RGB, 4, GL_RGB, GL_BYTE, data());
        glColorSubTable(GL_TEXTURE_2D, 1, 2, GL_RED, GL_INT, data());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_COLOR_INDEX8_EXT, 2, 2, 0, GL_COLOR_INDEX, GL_BITMAP, data());
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE); glTexEnvi(GL_TEXTURE_ENV, GL_SRC0_RGB, GL_TEXTURE0);
        glEnable(GL_LIGHTING); glRotatef(30f32, 0f32, 0f32, 1f32); glRasterPos2f(0f32, 0f32); glPixelZoom(2f32, 2f32);
        glNewList(1, GL_COMPILE_AND_EXECUTE); glBitmap(9, 2, 0f32, 0f32, 1f32, 0f32, data());
        glBegin(GL_QUADS); glVertex2f(0f32, 0f32); glMaterialfv(GL_FRONT, GL_DIFFUSE, [1f32; 4]);
        glVertex2f(1f32, 0f32); glEnd();
        glEndList(); glCallLists(3, GL_BYTE, data()); glDeleteLists(1, 1);
        glDrawPixels(2, 2, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, data()); glCopyPixels(0, 0, 4, 4, GL_STENCIL);
        glReadPixels(0, 0, 2, 2, GL_RGB, GL_FLOAT, 1); glEnableClientState(GL_VERTEX_ARRAY);
        glVertexPointer(3, GL_FLOAT, 16, data());
        glDrawElementsBaseVertex(GL_LINES, 4, GL_UNSIGNED_BYTE, data(), 1);
        glMultiDrawArrays(GL_POINTS, [0, 1], [1, 2], 2);
        glBindBuffer(GL_ARRAY_BUFFER, 1); glBufferData(GL_ARRAY_BUFFER, 96, data(), GL_STATIC_DRAW);
        glBufferSubData(GL_ARRAY_BUFFER, 0, 96, data()); glInterleavedArrays(GL_C4UB_V2F, 0, 4); glArrayElement(1);
        glDrawArrays(GL_TRIANGLES, 1, 3); glMap2f(GL_MAP2_VERTEX_3, 0f32, 1f32, 3, 2, 0f32, 1f32, 6, 2, [1f32; 12]);
        glEnable(GL_MAP2_VERTEX_3); glMapGrid2f(2, 0f32, 1f32, 2, 0f32, 1f32); glEvalMesh2(GL_LINE, 0, 2, 0, 2);
        glPopClientAttrib(); glPopAttrib(); glXSwapBuffers(1, WINDOW); glXMakeCurrent(1, WINDOW + 1, CONTEXT);
    }
}

fn hostile_value(random: &mut Rng, program: &[(&str, Vec<Arg>)]) -> Arg {
    const EDGES: [i64; 10] = [0, 1, -1, 12, 257, 4097, i32::MAX as i64, i32::MIN as i64, u32::MAX as i64, i64::MAX];
    match random.u8(..8) {
        0..3 => Arg::Integer(random.choice(EDGES).unwrap()),
        3 => Arg::Float(random.choice([f32::NAN, f32::INFINITY, f32::MIN, 0.0]).unwrap()),
        4 => Arg::Blob(vec![0xff; random.usize(..40)]),
        5 => Arg::Integer(random.i64(-2..9)),
        _ => {
            let args = &random.choice(program).unwrap().1;
            random.choice(args).cloned().unwrap_or(Arg::Null)
        }
    }
}

#[test]
fn damaged_recordings_do_not_panic() {
    let mut gl = window();
    for (name, args) in program() {
        gl.call(name, &args, None);
    }
    assert!(gl.import().notices().is_empty() && gl.import().draws().len() > 10);
    survives_mutation(&gl);
}

#[test]
fn senseless_calls_do_not_panic() {
    let (program, names) = (program(), table::rows().map(|row| row.name).collect::<Vec<_>>());
    for seed in 0..fuzz_cases() {
        let (mut random, mut gl) = (Rng::with_seed(seed), window());
        for (name, args) in &program {
            let mut args = args.clone();
            for arg in &mut args {
                if random.u8(..24) == 0 {
                    *arg = hostile_value(&mut random, &program);
                }
            }
            gl.call(name, &args, None);
            if random.u8(..8) == 0 {
                let name = random.choice(&names).unwrap().replace('*', random.choice(["f", "2iv", "4ub"]).unwrap());
                let mut args: Vec<_> = (0..10).map(|_| hostile_value(&mut random, &program)).collect();
                let result = args.pop();
                gl.call(&name, &args, result);
            }
        }
        open(gl.file(), &Options::default().with_memory_limit(16 << 20)).unwrap().for_each(drop);
    }
}

#[test]
fn buffers_count_against_the_memory_limit_only_while_they_live() {
    let mut gl = window();
    for name in [1, 1, 1, 2] {
        record!(gl,
            glBindBuffer(GL_ARRAY_BUFFER, name);
            glBufferData(GL_ARRAY_BUFFER, 3 << 20, Arg::Null, GL_STREAM_DRAW);
        );
    }
    let error = open(gl.file(), &Options::default().with_memory_limit(4 << 20)).unwrap().find_map(Result::err).unwrap();
    assert!(error.to_string().contains("at call 12: ") && error.to_string().contains("limit of 4 MiB"), "{error}");
}
