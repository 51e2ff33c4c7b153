use super::*;
use crate::Options;
use crate::testing::open;

#[test]
fn a_list_shares_its_geometry_and_takes_the_rest_from_its_caller() {
    let mut gl = window();
    record!(gl, glNewList(1, GL_COMPILE); glBegin(GL_LINES); glVertex2i(0, 0); glVertex2i(1, 1); glEnd(); glEndList(););
    record!(gl, glColor3f(1f32, 0f32, 0.5f32); glCallList(1); glColor3f(0f32, 1f32, 0.5f32); glCallList(1););
    let imported = gl.import();
    let draws = all!(imported, Draw);
    assert_eq!([0, 1].map(|i| draws[i].vertices.color.values()), [[1.0, 0.0, 0.5], [0.0, 1.0, 0.5]]);
    assert!(
        std::ptr::eq(draws[0].vertices.position.values(), draws[1].vertices.position.values()) && draws[0].resident
    );
    assert_eq!(all!(imported, UploadGeometry), [16]);
}

/// Whatever the calls, and however they are cut into lists, they draw the same.
#[test]
fn lists_draw_what_their_calls_would() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut direct, mut listed) = (window(), window());
        for _ in 0..4 {
            let executes = random.bool();
            record!(listed, glNewList(1, if executes { GL_COMPILE_AND_EXECUTE } else { GL_COMPILE }););
            for _ in 0..random.u8(..16) {
                let (choice, value) = (random.u8(..10), random.f32());
                for gl in [&mut direct, &mut listed] {
                    match choice {
                        0 | 1 => record!(gl, glBegin(GL_POINTS);),
                        2 => record!(gl, glEnd();),
                        3 | 4 => record!(gl, glColor3f(value, value, value);),
                        5 => record!(gl, glPointSize(value);),
                        6 => record!(gl, glPrimitiveRestartNV();),
                        _ => record!(gl, glVertex2f(value, value);),
                    }
                }
            }
            // A list cannot be made within a primitive.
            for gl in [&mut direct, &mut listed] {
                record!(gl, glEnd(););
            }
            record!(listed, glEndList(); glCallList(u32::from(!executes)););
        }
        let drawn = |gl: &Recorder| -> Vec<_> {
            let vertices =
                |v: Vertices| (0..v.position.len()).map(|i| (v.position.get(i), v.color.get(i))).collect::<Vec<_>>();
            gl.import().draws().into_iter().map(|(state, draw)| (state, vertices(draw.vertices))).collect()
        };
        assert_eq!(drawn(&direct), drawn(&listed), "seed {seed}");
    }
}

#[test]
fn a_list_keeps_the_arrays_and_storage_modes_of_its_making() {
    let mut gl = window();
    record!(gl,
        glEnableClientState(GL_VERTEX_ARRAY); glPixelStorei(GL_UNPACK_LSB_FIRST, 1); glNewList(7, GL_COMPILE);
        glVertexPointer(2, GL_INT, 0, Arg::blob(&[5, 6])); glDrawArrays(GL_POINTS, 0, 1);
        glBitmap(2, 1, 0f32, 0f32, 0f32, 0f32, Arg::blob(&[1u8])); glEndList();
        glDisableClientState(GL_VERTEX_ARRAY); glPixelStorei(GL_UNPACK_LSB_FIRST, 0);
        glListBase(4); glCallLists(2, GL_2_BYTES, Arg::blob(&[0u8, 3, 3, 0]));
    );
    let imported = gl.import();
    assert_eq!(all!(imported, Draw)[0].vertices.position.values(), [5.0, 6.0]);
    assert_eq!(all!(imported, Pixels)[0].data, PixelData::Values { width: 2, values: [1, 0].into() });
}

#[test]
fn recursion_stops_at_64_levels_and_expansion_at_its_limit() {
    let mut gl = window();
    record!(gl, glNewList(1, GL_COMPILE); glRecti(0, 0, 1, 1); glCallList(1); glEndList(); glCallList(1););
    assert_eq!(gl.import().draws().len(), 64);

    record!(gl, glNewList(2, GL_COMPILE););
    (0..1000).for_each(|_| record!(gl, glNormal3i(0, 0, 1);));
    record!(gl, glCallList(2); glCallList(2); glEndList(); glCallList(2););
    let error = open(gl.file(), &Options::default()).unwrap().find_map(Result::err).unwrap();
    assert!(error.to_string().contains("display list entries"), "{error}");
}

#[test]
fn glyphs_that_were_not_recorded_are_lost_where_they_are_called() {
    for font in
        ["wglUseFontBitmapsA", "wglUseFontBitmapsW", "wglUseFontOutlinesA", "wglUseFontOutlinesW", "glXUseXFont"]
    {
        let mut gl = window();
        gl.call(font, &[1, 32, 2, 10].map(Arg::from), None);
        record!(gl, glNewList(10, GL_COMPILE); glEndList(); glCallList(10); glCallList(12););
        assert!(gl.import().notices().is_empty());
        record!(gl, glCallList(11););
        assert_eq!(notice_kinds(&gl.import()), [WarningKind::LostWork]);
    }
}
