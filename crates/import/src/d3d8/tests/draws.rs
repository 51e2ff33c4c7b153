//! Buffers, locks, layouts and primitives.

use super::*;
use fillrate_stream::{Primitive, Space};

impl Program {
    fn lock_buffer(&mut self, buffer: u64, offset: u32, address: u64) {
        self.method("VertexBuffer", buffer, "Lock", vec![offset.into(), 0.into(), out(address), 0.into()]);
    }

    fn unlock_buffer(&mut self, buffer: u64, address: u64, data: Arg) {
        self.memcpy(address, data);
        self.method("VertexBuffer", buffer, "Unlock", Vec::new());
    }

    fn vertex_buffer(&mut self, buffer: u64, fvf: u32, data: &[f32]) {
        device!(self, CreateVertexBuffer(4 * data.len() as u32, 0, fvf, 1, out(buffer)););
        self.lock_buffer(buffer, 0, 0x8000);
        self.unlock_buffer(buffer, 0x8000, Arg::blob(data));
    }
}

#[test]
fn primitive_counts_become_vertex_counts() {
    let mut program = Program::new();
    (1..=6).for_each(|kind| device!(program, DrawPrimitiveUP(kind, 3, Arg::blob(&[0_f32; 27]), 12);));
    let draws: Vec<_> =
        program.import().draws().iter().map(|(_, draw)| (draw.primitive, draw.vertices.position.len())).collect();
    use Primitive::*;
    assert_eq!(draws, [(Points, 3), (Lines, 6), (LineStrip, 4), (Triangles, 9), (TriangleStrip, 5), (TriangleFan, 5)]);
}

#[test]
fn each_memcpy_lands_in_its_own_lock() {
    let (vertices, indices) = (0x1_0000_1000, 0x1000);
    let mut program = Program::new();
    program.vertex_buffer(0x10, XYZ, &[1.0; 12]);
    device!(program, CreateIndexBuffer(6, 0, 101, 1, out(0x20)););
    program.lock_buffer(0x10, 36, vertices);
    program.lock_buffer(0x20, 0, indices);
    // With size 0 and an offset, the recorder saves more than the buffer has left.
    program.unlock_buffer(0x10, vertices, Arg::blob(&[7_f32; 12]));
    program.unlock_buffer(0x20, indices, Arg::blob(&[0_u16, 2, 1]));
    device!(program, SetStreamSource(0, at(0x10), 12); SetIndices(at(0x20), 1); DrawIndexedPrimitive(2, 0, 0, 1, 1););
    let (_, draw) = program.last_draw();
    assert_eq!(draw.vertices.position.values(), [1.0, 1.0, 1.0, 7.0, 7.0, 7.0]);
    assert_eq!((draw.indices.as_deref(), draw.resident), (Some(&[1, 0][..]), true));
    assert_eq!(program.listing()[1..3], ["UploadGeometry(48)", "UploadGeometry(12)"]);
}

#[test]
fn a_bound_buffer_outlives_its_address() {
    let mut program = Program::new();
    program.vertex_buffer(0x10, XYZ, &[1.0; 3]);
    device!(program, SetStreamSource(0, at(0x10), 12););
    program.method("VertexBuffer", 0x10, "Release", Vec::new());
    program.vertex_buffer(0x10, XYZ, &[2.0; 3]);
    device!(program,
        Present();
        DrawPrimitive(POINT_LIST, 0, 1);
        SetStreamSource(0, at(0x10), 12);
        DrawPrimitive(POINT_LIST, 0, 1);
    );
    assert_eq!(
        program.import().draws().iter().map(|(_, draw)| draw.vertices.position.values()[0]).collect::<Vec<_>>(),
        [1.0, 2.0]
    );
}

#[test]
fn a_draw_without_its_data_is_skipped_and_named() {
    let mut program = Program::new();
    program.vertex_buffer(0x10, XYZ, &[0.0; 6]);
    device!(program,
        SetStreamSource(0, at(0x10), 12);
        DrawPrimitive(POINT_LIST, 1, 2);
        DrawIndexedPrimitiveUP(POINT_LIST, 0, 1, 1, Arg::blob(&[1_u32]), 102, Arg::blob(&[0_f32; 3]), 12);
        // The last draw has unset the stream.
        DrawPrimitive(POINT_LIST, 0, 1);
    );
    let imported = program.import();
    assert_eq!((imported.draws().len(), imported.notices().len()), (0, 3));
}

#[test]
fn a_declaration_spans_streams() {
    let mut program = Program::new();
    program.vertex_buffer(0x10, 0, &[1.0, 2.0, 3.0]);
    program.vertex_buffer(0x20, 0, &[9.0, f32::from_bits(0x00ff_0033), f32::from_bits(0xfffe_0005)]);
    // Stream 0: position. Stream 3: skip a word, a colour, two shorts. Then one constant, which is passed over.
    let tokens = [
        0x2000_0000,
        0x4002_0000,
        0x2000_0003,
        0x5001_0000,
        0x4004_0005,
        0x4006_0008,
        0x8200_0000,
        0x4000_0000,
        0,
        0,
        0,
        u32::MAX,
    ];
    device!(program,
        CreateVertexShader(tokens, Arg::Null, out(0xf000_0002), 0);
        SetVertexShader(0xf000_0002_u32);
        SetStreamSource(0, at(0x10), 12);
        SetStreamSource(3, at(0x20), 12);
        DrawPrimitive(POINT_LIST, 0, 1);
    );
    let vertices = program.last_draw().1.vertices;
    assert_eq!(vertices.position.values(), [1.0, 2.0, 3.0]);
    assert_eq!(vertices.color.values(), [1.0, 0.0, 0.2, 0.0]);
    assert_eq!(vertices.texcoords[1].values(), [5.0, -2.0]);
}

#[test]
fn vertices_blend_by_index_or_tween() {
    let mut program = Program::new();
    let moved = glam::Mat4::from_translation(glam::Vec3::X);
    // XYZB2 | LASTBETA_UBYTE4, with one weight and indexed blending.
    device!(program,
        SetVertexShader(0x1008);
        SetRenderState(151, 1);
        SetRenderState(167, 1);
        SetTransform(256 + 5, matrix(moved));
    );
    program.point(&[0.0, 0.0, 0.0, 0.25, f32::from_bits(0x0909_0502)]);
    let (state, draw) = program.last_draw();
    assert_eq!(
        (draw.vertices.weights.values(), &draw.vertices.matrix_indices.values()[..2]),
        (&[0.25][..], &[2.0, 5.0][..])
    );
    assert_eq!((state.blend_matrices.len(), state.blend_matrices[5].0), (6, moved.to_cols_array_2d()));

    let tokens = [0x2000_0000, 0x4002_0000, 0x4002_000f, u32::MAX];
    device!(program,
        CreateVertexShader(tokens, Arg::Null, out(1), 0);
        SetVertexShader(1);
        SetRenderState(151, 255);
        SetRenderState(170, 0.25_f32.to_bits());
    );
    program.point(&[0.0, 4.0, 8.0, 4.0, 4.0, 0.0]);
    let (state, draw) = program.last_draw();
    assert_eq!((draw.vertices.position.values(), state.blend_matrices.len()), (&[1.0, 4.0, 6.0][..], 0));
}

#[test]
fn processed_vertices_are_in_pixels_with_fog_in_specular_alpha() {
    let mut program = Program::new();
    program.vertex_buffer(0x10, XYZ | TEX1, &[0.5, 0.5, 0.2, 3.0, 4.0]);
    program.vertex_buffer(0x20, XYZRHW | 0x80 | TEX1, &[0.0; 14]);
    device!(program,
        SetRenderState(28, 1);
        SetRenderState(140, 3);
        SetVertexShader(XYZ | TEX1);
        SetStreamSource(0, at(0x10), 20);
        ProcessVertices(0, 1, 1, at(0x20), 0);
        SetVertexShader(XYZRHW | 0x80 | TEX1);
        SetStreamSource(0, at(0x20), 28);
        DrawPrimitive(POINT_LIST, 1, 1);
    );
    let (_, draw) = program.last_draw();
    assert_eq!((draw.space, draw.vertices.position.values()), (Space::Window, &[48.0, 12.0, 0.2, 1.0][..]));
    assert_eq!((draw.vertices.fog.values(), draw.vertices.texcoords[0].values()), (&[0.8][..], &[3.0, 4.0][..]));
}

#[test]
fn software_vertex_processing_is_the_hosts() {
    for (flags, expected) in [(0x20, [true, true]), (0x40, [false, false]), (0x80, [false, true])] {
        let mut program = Program::with_behaviour(flags, presentation(8, 8, 22, 0));
        program.draw();
        device!(program, SetRenderState(153, 1););
        program.draw();
        assert!(program.import().draws().iter().map(|(_, draw)| draw.software_transform).eq(expected));
    }
}

#[test]
fn a_wrapped_count_costs_only_its_draw_and_unread_parts_nothing() {
    let mut program = Program::new();
    device!(program, DrawPrimitiveUP(4, -4, Arg::Null, 12); SetVertexShader(XYZ | TEX1););
    program.point(&[0.0; 3]);
    let imported = program.import();
    let kinds: Vec<_> = imported.notices().iter().map(|notice| notice.kind()).collect();
    assert_eq!((imported.draws().len(), kinds), (1, vec![fillrate_stream::WarningKind::Ignored]));
    assert!(imported.draws()[0].0.lines.last_pixel);
}

#[test]
fn processing_transforms_coordinates_and_may_leave_the_rest() {
    let coordinates = |transform: u32, flags: u32| {
        let mut program = Program::new();
        program.vertex_buffer(0x10, XYZ | TEX1, &[0.0, 0.0, 0.0, 3.0, 4.0]);
        program.vertex_buffer(0x20, XYZRHW | TEX1, &[9.0; 6]);
        device!(program,
            SetTransform(16, matrix(glam::Mat4::from_scale(glam::Vec3::splat(2.0))));
            SetTextureStageState(0, 24, transform);
            SetVertexShader(XYZ | TEX1);
            SetStreamSource(0, at(0x10), 20);
            ProcessVertices(0, 0, 1, at(0x20), flags);
            SetVertexShader(XYZRHW | TEX1);
            SetStreamSource(0, at(0x20), 24);
            DrawPrimitive(POINT_LIST, 0, 1);
        );
        program.last_draw().1.vertices.texcoords[0].values().to_vec()
    };
    assert_eq!([coordinates(0, 0), coordinates(0, 1), coordinates(2, 1)], [[3.0, 4.0], [9.0, 9.0], [6.0, 8.0]]);
}
