//! Lights, fog, stages, coordinates and the fragment state.

use super::*;
use fillrate_stream::*;
use fillrate_transform::{ShadedVertex, shade_vertex};
use glam::{Mat4, Vec3, Vec4};

impl Program {
    fn textured() -> Self {
        let mut program = Self::new();
        program.texture(0x10, 8, 0, A8R8G8B8, 1);
        device!(program, SetTexture(0, at(0x10)););
        program
    }

    fn shade(&mut self, vertex: &[f32]) -> ShadedVertex {
        self.point(vertex);
        let (state, draw) = self.last_draw();
        shade_vertex(&state, &draw.vertices, 0).unwrap()
    }

    fn state(&mut self) -> State {
        self.draw();
        self.last_draw().0
    }
}

#[test]
fn lights_are_in_world_space_and_materials_fall_back() {
    let mut program = Program::new();
    let light = structure([
        ("Type", 1.into()),
        ("Diffuse", [1.0; 4].into()),
        ("Position", [0.0, 2.0, 0.0].into()),
        ("Range", 3.0.into()),
        ("Attenuation1", 1.0.into()),
    ]);
    device!(program,
        SetTransform(2, matrix(Mat4::from_translation(Vec3::splat(5.0))));
        SetMaterial(structure([("Diffuse", [1.0, 0.5, 0.0, 0.25].into())]));
        SetLight(70_000, light);
        LightEnable(70_000, true);
    );
    assert_eq!(program.shade(&[0.0; 3]).color, [0.0, 0.0, 0.0, 0.25], "without a normal");
    device!(program, SetVertexShader(XYZ | 0x10););
    assert_eq!(program.shade(&[0.0, 0.0, 0.0, 0.0, 1.0, 0.0]).color, [0.5, 0.25, 0.0, 0.25]);
    assert_eq!(program.shade(&[0.0, -2.0, 0.0, 0.0, 1.0, 0.0]).color[0], 0.0, "out of range");
    // A light that was never set shines along z, here on a vertex's own colour.
    device!(program, LightEnable(1, true); SetVertexShader(XYZ | 0x10 | 0x40););
    assert_eq!(
        program.shade(&[0.0, 0.0, 0.0, 0.0, 0.0, -1.0, f32::from_bits(0x3300_00ff)]).color,
        [0.0, 0.0, 1.0, 0.2]
    );
}

#[test]
fn normals_are_turned_by_the_inverse_of_the_whole_matrix() {
    let mut program = Program::new();
    // z is scaled by 2 and w gains z, so the inverse has 1 where that of the first three rows has a half.
    let world = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, 2.0, 1.0), Vec4::new(0.0, 0.0, 1.0, 1.0));
    device!(program, SetVertexShader(XYZ | 0x10); SetTransform(256, matrix(world)););
    program.point(&[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    assert_eq!(program.last_draw().1.vertices.normal.values(), [0.0, 0.0, 2.0]);
}

#[test]
fn clip_planes_are_in_world_space() {
    let mut program = Program::new();
    let view = Mat4::from_translation(Vec3::new(0.0, 3.0, 0.0));
    device!(program, SetTransform(2, matrix(view)); SetClipPlane(2, [0.0, 1.0, 0.0, -1.0]); SetRenderState(152, 4););
    assert_eq!(program.state().clip_planes, [[0.0, 1.0, 0.0, -4.0]]);
}

#[test]
fn a_multiplied_transform_applies_first() {
    let mut program = Program::new();
    device!(program,
        SetTransform(256, matrix(Mat4::from_scale(Vec3::splat(2.0))));
        MultiplyTransform(256, matrix(Mat4::from_translation(Vec3::X)));
    );
    assert_eq!(program.shade(&[0.0; 3]).eye, [2.0, 0.0, 0.0, 1.0]);
}

/// Near at 1 and far at 5.
fn perspective() -> Arg {
    matrix(Mat4::from_cols_array_2d(&[
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.25, 1.0],
        [0.0, 0.0, -1.25, 0.0],
    ]))
}

#[test]
fn fog_goes_by_table_then_vertex_mode_then_specular_alpha() {
    let mut program = Program::new();
    let source = |program: &mut Program| program.state().fog.map(|fog| (fog.source, fog.per_vertex)).unwrap();
    device!(program, SetRenderState(28, 1););
    assert_eq!(source(&mut program), (FogSource::Factor, false));
    device!(program, SetRenderState(140, 1); SetRenderState(48, 1););
    assert_eq!(source(&mut program), (FogSource::Range, true));
    device!(program, SetVertexShader(XYZRHW););
    assert_eq!(source(&mut program), (FogSource::Factor, false));
    device!(program, SetRenderState(35, 3););
    assert_eq!(source(&mut program), (FogSource::Depth, false));
    device!(program, SetTransform(3, perspective()););
    assert_eq!(source(&mut program), (FogSource::W, false));
}

#[test]
fn w_buffering_spans_the_projection() {
    let mut program = Program::new();
    device!(program, SetRenderState(7, 2););
    assert_eq!(program.state().depth.unwrap().w_range, None);
    device!(program, SetTransform(3, perspective()););
    assert_eq!(program.state().depth.unwrap().w_range, Some([1.0, 5.0]));
}

#[test]
fn pretransformed_depth_is_clipped_only_where_it_is_tested() {
    for (depth_format, enable, clips) in [(D24S8, 1, true), (D24S8, 0, false), (0, 1, false)] {
        let mut program = Program::presenting(presentation(8, 8, 22, depth_format));
        device!(program, SetRenderState(7, enable););
        assert!(program.state().viewport.clip_depth);
        device!(program, SetVertexShader(XYZRHW););
        assert_eq!(program.state().viewport.clip_depth, clips);
    }
}

#[test]
fn stencil_has_only_the_bits_of_its_format() {
    for (format, bits) in [(75, Some(0xff)), (79, Some(0xf)), (77, None)] {
        let mut program = Program::presenting(presentation(8, 8, 22, format));
        device!(program, SetRenderState(52, 1); SetRenderState(55, 7););
        let face = program.state().stencil.map(|stencil| (stencil.front.write_mask, stencil.front.pass));
        assert_eq!(face, bits.map(|bits| (bits, StencilOp::IncrementWrap)));
    }
}

#[test]
fn blending_bias_and_point_scale() {
    let mut program = Program::new();
    device!(program,
        SetRenderState(27, 1);
        SetRenderState(19, 13);
        SetRenderState(171, 3);
        SetRenderState(47, 2);
        SetRenderState(157, 1);
    );
    let state = program.state();
    let expected = BlendFormula(BlendFactor::InverseSourceAlpha, BlendFactor::SourceAlpha, BlendOp::ReverseSubtract);
    assert_eq!(state.blend.unwrap().color, expected);
    assert!(state.polygons.bias.steps < 0.0);
    assert_eq!(state.points.attenuation, [1.0 / (48.0 * 48.0), 0.0, 0.0]);
}

/// A stage's red, where each input has a red and an alpha of its own.
fn red(stage: &Stage) -> f32 {
    let input = |input| match input {
        Input::Texture => [0.5, 0.25],
        Input::Previous => [0.125, 0.75],
        Input::Primary => [0.875, 0.5],
        _ => [0.625, 0.375],
    };
    let of = |operand| match operand {
        Operand::Zero => 0.0,
        Operand::One => 1.0,
        Operand::Color(from) => input(from)[0],
        Operand::Alpha(from) => input(from)[1],
        Operand::InverseColor(from) => 1.0 - input(from)[0],
        Operand::InverseAlpha(from) => 1.0 - input(from)[1],
    };
    f32::from(stage.scale[0])
        * match stage.color {
            Combine::Select(a) => of(a),
            Combine::Multiply(a, b) => of(a) * of(b),
            Combine::Add(a, b) => of(a) + of(b),
            Combine::Interpolate(a, b, c) => of(a) * of(c) + of(b) * (1.0 - of(c)),
            Combine::Sum(a, b, c, d) => of(a) * of(b) + of(c) * of(d),
            Combine::SignedSum(a, b, c, d) => of(a) * of(b) + of(c) * of(d) - 0.5,
            Combine::Difference(a, b, c, d) => of(a) * of(b) - of(c) * of(d),
            other => panic!("{other:?}"),
        }
}

#[test]
fn operations_follow_their_documented_formulas() {
    // Argument 1 is the texture, 2 the current colour, and 0 the complement of the diffuse alpha.
    let (a, alpha, b, third) = (0.5, 0.25, 0.125, 0.5);
    let mix = |share: f32| a * share + b * (1.0 - share);
    #[rustfmt::skip]
    let formulas = [
        (2, a), (3, b), (4, a * b), (5, 2.0 * a * b), (6, 4.0 * a * b), (7, a + b), (8, a + b - 0.5),
        (9, 2.0 * (a + b - 0.5)), (10, a - b), (11, a + b - a * b), (12, mix(0.5)), (13, mix(alpha)), (14, mix(0.375)),
        (15, a + b * (1.0 - alpha)), (16, mix(0.75)), (17, a), (18, a + alpha * b), (19, a * b + alpha),
        (20, (1.0 - alpha) * b + a), (21, (1.0 - a) * b + alpha), (25, third + a * b), (26, mix(third)),
    ];
    let mut program = Program::textured();
    for (op, _) in formulas {
        device!(program, SetTextureStageState(0, 26, 0x30); SetTextureStageState(0, 1, op););
        program.draw();
    }
    let reds: Vec<_> = program.import().draws().iter().map(|(state, _)| red(&state.stages[0])).collect();
    assert_eq!(reds, formulas.map(|(_, value)| value));
}

#[test]
fn a_stage_that_lacks_its_texture_ends_the_chain() {
    let mut program = Program::textured();
    device!(program,
        SetTextureStageState(0, 1, 24);
        SetTextureStageState(1, 1, 6);
        SetTextureStageState(2, 1, 4);
        SetTexture(2, at(0x10));
    );
    let [first] = &program.state().stages[..] else { panic!() };
    assert_eq!(first.alpha, Combine::Dot3(Operand::Color(Input::Texture), Operand::Color(Input::Previous)));
    // A texture that no operation reads is not sampled.
    device!(program, SetTextureStageState(0, 1, 3); SetTextureStageState(0, 4, 1););
    assert_eq!(program.state().stages[0].texture, None);
}

#[test]
fn the_first_level_heeds_lod_always_and_max_mip_level_when_mipmapping() {
    let mut program = Program::textured();
    program.method("Texture", 0x10, "SetLOD", vec![1.into()]);
    device!(program, SetTextureStageState(0, 20, 2););
    assert_eq!(program.state().stages[0].sampler.levels, [1, 3]);
    device!(program, SetTextureStageState(0, 18, 2););
    let sampler = program.state().stages.remove(0).sampler;
    assert_eq!((sampler.levels, sampler.mipmap), ([2, 3], Some(Filter::Linear)));
}

#[test]
fn texture_matrices_pad_and_project_as_direct3d_does() {
    let mut program = Program::textured();
    let rows = [[1.0, 0.0, 1.0, 0.0], [0.0, 1.0, 0.0, 0.0], [10.0, 20.0, 1.0, 0.0], [100.0, 200.0, 0.0, 1.0]];
    device!(program, SetVertexShader(XYZ | TEX1); SetTransform(16, matrix(Mat4::from_cols_array_2d(&rows))););
    let mut coordinates = |flags: u32, index: u32| {
        device!(program, SetTextureStageState(0, 24, flags); SetTextureStageState(0, 11, index););
        program.shade(&[5.0, 6.0, 7.0, 1.0, 2.0]).texcoords[0]
    };
    assert_eq!(coordinates(0, 0), [1.0, 2.0, 0.0, 1.0]);
    assert_eq!(coordinates(2, 0)[..2], [11.0, 22.0], "two inputs are moved by the third row");
    assert_eq!(coordinates(0x103, 0), [11.0, 22.0, 0.0, 2.0], "the third output divides");
    assert_eq!(coordinates(2, 0x2_0000)[..2], [175.0, 346.0], "a position is moved by the fourth row");

    device!(program, SetVertexShader(XYZRHW | TEX1 | 1 << 16); SetTextureStageState(0, 24, 0x103););
    program.point(&[0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 4.0]);
    let (state, draw) = program.last_draw();
    assert_eq!(draw.vertices.texcoords[usize::from(state.stages[0].coordinates.set)].values(), [1.0, 2.0, 0.0, 4.0]);
}
