use super::*;

#[test]
fn a_property_varies_only_from_where_it_is_set_after_a_vertex() {
    let mut gl = window();
    record!(gl,
        glColor3ub(255, 0, 51); glBegin(GL_LINES); glVertex2i(1, 2); glVertex3fv([3f32, 4.0, 5.0]); glEnd();
        glBegin(GL_LINES); glVertex2s(0, 0); glColor4usv([0, 65535, 0, 0]); glVertex2d(1.0, 1.0); glEnd();
    );
    let draws = all!(gl.import(), Draw);
    assert_eq!(draws[0].vertices.position.values(), [1.0, 2.0, 0.0, 3.0, 4.0, 5.0]);
    assert_eq!(draws[0].vertices.color, Attribute::constant([1.0, 0.0, 0.2]));
    assert_eq!(draws[1].vertices.color.values(), [1.0, 0.0, 0.2, 1.0, 0.0, 1.0, 0.0, 0.0]);
    assert!(draws[0].vertices.normal.is_empty());
}

#[test]
fn arrays_are_cut_to_the_elements_that_a_draw_uses() {
    let positions: Vec<[i16; 3]> = (0..100).map(|i| [i, -i, 999]).collect();
    let mut gl = window();
    record!(gl,
        glEnableClientState(GL_VERTEX_ARRAY); glVertexPointer(2, GL_SHORT, 6, Arg::blob(&positions));
        glDrawElements(GL_LINES, 2, GL_UNSIGNED_BYTE, Arg::blob(&[8u8, 7]));
        glDrawElements(GL_POINTS, 3, GL_UNSIGNED_SHORT, Arg::blob(&[99u16, 1, 99]));
        glDrawArrays(GL_POINTS, 99, 2);
    );
    let imported = gl.import();
    let draws: Vec<_> =
        all!(imported, Draw).into_iter().map(|draw| (draw.vertices.position, draw.indices.unwrap())).collect();
    assert_eq!((draws[0].0.values(), &draws[0].1[..]), (&[7.0, -7.0, 8.0, -8.0][..], &[1, 0][..]));
    assert_eq!((draws[1].0.values(), &draws[1].1[..]), (&[1.0, -1.0, 99.0, -99.0][..], &[1, 0, 1][..]));
    assert!(draws.len() == 2 && unsound(&imported)[0].starts_with("glDrawArrays is skipped"));
}

#[test]
fn a_second_pass_shares_the_arrays_that_have_not_changed() {
    let mut gl = window();
    record!(gl, glEnableClientState(GL_VERTEX_ARRAY););
    for x in [1f32, 1.0, 2.0] {
        record!(gl, glVertexPointer(2, GL_FLOAT, 0, Arg::blob(&[x, 0.0])); glDrawArrays(GL_POINTS, 0, 1););
    }
    let draws = all!(gl.import(), Draw);
    assert!(std::ptr::eq(draws[0].vertices.position.values(), draws[1].vertices.position.values()));
    assert_eq!(draws[2].vertices.position.values(), [2.0, 0.0]);
}

#[test]
fn interleaved_buffers_follow_writes_through_a_mapping() {
    let mut gl = window();
    record!(gl,
        glBindBufferARB(GL_ARRAY_BUFFER, 5); glBufferDataARB(GL_ARRAY_BUFFER, 24, Arg::Null, GL_STATIC_DRAW);
        glBufferSubData(GL_ARRAY_BUFFER, 12, 4, Arg::blob(&[255u8, 0, 255, 0]));
        glInterleavedArrays(GL_C4UB_V2F, 0, Arg::Null); glDrawArrays(GL_POINTS, 1, 1);
        glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY) => Arg::Pointer(1 << 40);
        memcpy(Arg::Pointer((1 << 40) + 16), Arg::blob(&[3f32, 4.0]), 8); glUnmapBuffer(GL_ARRAY_BUFFER);
        glBufferSubData(GL_ARRAY_BUFFER, 20, 8, Arg::blob(&[9f32, 9.0]));
        glDrawArrays(GL_POINTS, 1, 1);
    );
    let imported = gl.import();
    let draws = all!(imported, Draw);
    assert_eq!(draws[0].vertices.color.values(), [1.0, 0.0, 1.0, 0.0]);
    assert_eq!([0, 1].map(|i| draws[i].vertices.position.values()), [[0.0, 0.0], [3.0, 4.0]]);
    assert!(draws[1].resident);
    assert_eq!(all!(imported, UploadGeometry), [4, 8]);
}

#[test]
fn a_patch_gives_positions_and_normals_and_leaves_the_current_normal() {
    // z = u² over the unit square.
    let points: [f32; 18] = [0., 0., 0., 0., 1., 0., 0.5, 0., 0., 0.5, 1., 0., 1., 0., 1., 1., 1., 1.];
    let mut gl = window();
    record!(gl,
        glMap2f(GL_MAP2_VERTEX_3, 0f32, 1f32, 6, 3, 0f32, 1f32, 3, 2, points);
        glMapGrid2f(2, 0f32, 1f32, 1, 0f32, 1f32);
        glEnable(GL_MAP2_VERTEX_3); glEnable(GL_AUTO_NORMAL); glEnable(GL_LIGHTING); glEvalMesh2(GL_FILL, 0, 2, 0, 1);
    );
    point(&mut gl);
    let draws = all!(gl.import(), Draw);
    assert_eq!(draws[0].vertices.position.get(3), Some([0.5, 1.0, 0.25, 1.0]));
    let [x, y, z, _] = draws[0].vertices.normal.get(3).unwrap();
    assert!((x + 0.5f32.sqrt()).abs() < 1e-6 && y == 0.0 && x == -z);
    assert_eq!(draws[1].vertices.normal.values(), [0.0, 0.0, 1.0]);
}

#[test]
fn materials_that_change_within_a_primitive_become_colours() {
    let mut gl = window();
    record!(gl,
        glEnable(GL_LIGHTING); glLightModelfv(GL_LIGHT_MODEL_AMBIENT, [0f32; 4]); glBegin(GL_LINES);
        glMaterialfv(GL_FRONT, GL_EMISSION, [1f32, 0.0, 0.0, 1.0]); glVertex2f(0f32, 0f32);
        glMaterialfv(GL_FRONT, GL_EMISSION, [0f32, 1.0, 0.0, 1.0]); glVertex2f(1f32, 0f32); glEnd();
    );
    let (during, draw) = gl.import().draws().remove(0);
    assert_eq!(draw.vertices.color.values(), [1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
    assert!(during.lighting.is_none() && state(&gl).lighting.is_some());
}

#[test]
fn locked_vertices_are_new_once_for_each_matrix() {
    let mut gl = window();
    record!(gl,
        glEnableClientState(GL_VERTEX_ARRAY); glVertexPointer(2, GL_FLOAT, 0, Arg::blob(&[0f32; 20]));
        glLockArraysEXT(1, 8); glDrawArrays(GL_POINTS, 1, 3);
        glDrawElements(GL_LINES, 4, GL_UNSIGNED_BYTE, Arg::blob(&[3u8, 4, 4, 5]));
        glDrawElements(GL_LINES, 2, GL_UNSIGNED_BYTE, Arg::blob(&[1u8, 8])); glDrawArrays(GL_POINTS, 0, 2);
        glScalef(2f32, 2f32, 2f32); glDrawArrays(GL_POINTS, 1, 3); glUnlockArraysEXT(); glDrawArrays(GL_POINTS, 1, 3);
    );
    let new: Vec<_> = all!(gl.import(), Draw).iter().map(|draw| draw.locked_vertices).collect();
    assert_eq!(new, [Some(3), Some(2), Some(1), None, Some(3), None]);
}

#[test]
fn a_wrapped_count_costs_only_its_own_draw() {
    let mut gl = window();
    record!(gl,
        glEnableClientState(GL_VERTEX_ARRAY); glVertexPointer(2, GL_FLOAT, 0, Arg::blob(&[0f32; 4]));
        glDrawArrays(GL_POINTS, 0, -1); glDrawElements(GL_POINTS, i32::MAX, GL_UNSIGNED_BYTE, Arg::blob(&[0u8]));
        glMultiDrawArrays(GL_POINTS, [0, 0], [i32::MAX, 2], 2);
    );
    let imported = gl.import();
    assert_eq!((imported.draws().len(), unsound(&imported).len()), (1, 2));
}

#[test]
fn an_array_that_is_too_short_matters_only_if_it_is_read() {
    let mut gl = window();
    record!(gl,
        glEnableClientState(GL_NORMAL_ARRAY); glNormalPointer(GL_FLOAT, 0, Arg::blob(&[0f32]));
        glBindBuffer(GL_ARRAY_BUFFER, 1); glBufferData(GL_ARRAY_BUFFER, 8, Arg::Null, GL_STATIC_DRAW);
        glEnableClientState(GL_VERTEX_ARRAY); glVertexPointer(2, GL_FLOAT, 0, Arg::Null);
        glNewList(1, GL_COMPILE); glDrawArrays(GL_POINTS, 0, 1); glEndList();
    );
    for (lit, drawn) in [(false, 3), (true, 0)] {
        let mut gl = gl.clone();
        gl.call(if lit { "glEnable" } else { "glDisable" }, &[GL_LIGHTING.into()], None);
        record!(gl, glDrawArrays(GL_POINTS, 0, 1); glCallList(1); glBegin(GL_POINTS); glArrayElement(0); glEnd(););
        let imported = gl.import();
        assert_eq!((imported.draws().len(), unsound(&imported).len()), (drawn, 3 - drawn));
    }
}

#[test]
fn a_vertex_format_is_read_or_reported() {
    let mut gl = window();
    record!(gl,
        glEnableClientState(GL_VERTEX_ARRAY); glVertexPointer(2, GL_FLOAT, 0, Arg::blob(&[0f32; 2]));
        glEnableClientState(GL_COLOR_ARRAY); glColorPointer(GL_BGRA, GL_UNSIGNED_BYTE, 0, Arg::blob(&[255u8, 0, 51, 0]));
        glDrawArrays(GL_POINTS, 0, 1);
        glVertexPointer(2, GL_HALF_FLOAT, 0, Arg::blob(&[0u16; 2])); glDrawArrays(GL_POINTS, 0, 1);
    );
    let imported = gl.import();
    let [draw] = &all!(imported, Draw)[..] else { panic!() };
    assert_eq!(draw.vertices.color.values(), [0.2, 0.0, 1.0, 0.0]);
    assert!(unsound(&imported)[0].contains("vertex format"));
}

#[test]
fn vertex_weights_come_singly_or_from_an_array() {
    let mut gl = window();
    record!(gl,
        glEnable(GL_VERTEX_WEIGHTING_EXT); glVertexWeightfEXT(0.25f32); glRecti(0, 0, 1, 1);
        glEnableClientState(GL_VERTEX_ARRAY); glVertexPointer(2, GL_FLOAT, 0, Arg::blob(&[0f32; 4]));
        glEnableClientState(GL_VERTEX_WEIGHT_ARRAY_EXT); glVertexWeightPointerEXT(1, GL_FLOAT, 0, Arg::blob(&[0.5f32, 1.0]));
        glDrawArrays(GL_LINES, 0, 2);
    );
    let draws = all!(gl.import(), Draw);
    assert_eq!(
        (draws[0].vertices.weights.values(), draws[1].vertices.weights.values()),
        (&[0.25][..], &[0.5, 1.0][..])
    );
}

#[test]
fn client_memory_of_old_recorders_can_be_read_until_it_is_freed() {
    let (mut gl, address) = (window(), Arg::Pointer(0x1000));
    record!(gl,
        malloc(8) => address.clone(); memcpy(address.clone(), Arg::blob(&[3f32, 4.0]), 8);
        glEnableClientState(GL_VERTEX_ARRAY); glVertexPointer(2, GL_FLOAT, 0, address.clone());
        glDrawArrays(GL_POINTS, 0, 1); free(address); glDrawArrays(GL_POINTS, 0, 1);
    );
    let imported = gl.import();
    assert_eq!((all!(imported, Draw)[0].vertices.position.values(), unsound(&imported).len()), (&[3.0, 4.0][..], 1));
}
