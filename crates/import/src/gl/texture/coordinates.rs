//! Generated texture coordinates, and the texture matrix.

use crate::gl::prelude::*;
use stream::{Coordinates, Generate, Matrix};

pub const FUNCTIONS: &[Function] = &[Function::state("glTexGen*", Dirty::STAGES, generator)];

#[derive(Clone, Copy)]
struct Generator {
    mode: u32,
    object_plane: [f32; 4],
    eye_plane: [f32; 4],
}

/// For s, t, r and q.
#[derive(Clone)]
pub struct Generators([Generator; 4]);

impl Default for Generators {
    fn default() -> Self {
        let planes = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0; 4], [0.0; 4]];
        Self(planes.map(|plane| Generator { mode: GL_EYE_LINEAR, object_plane: plane, eye_plane: plane }))
    }
}

impl Generator {
    fn rule(&self) -> Generate {
        match self.mode {
            GL_OBJECT_LINEAR => Generate::Object(self.object_plane),
            GL_EYE_LINEAR => Generate::Eye(self.eye_plane),
            GL_SPHERE_MAP => Generate::Sphere,
            GL_REFLECTION_MAP => Generate::Reflection,
            _ => Generate::Normal,
        }
    }
}

fn generator(gl: &mut Gl, a: &Args) -> GlResult {
    const MODES: [u32; 5] = [GL_OBJECT_LINEAR, GL_EYE_LINEAR, GL_REFLECTION_MAP, GL_NORMAL_MAP, GL_SPHERE_MAP];
    /// How many of them s, t, r and q can have.
    const ALLOWED: [usize; 4] = [5, 5, 4, 2];
    let (cx, coordinate) = (&mut *gl.cx, nth(a.u32(0), GL_S, 4)?);
    let generator = &mut cx.units[cx.active_unit].generators.0[coordinate];
    match a.u32(1) {
        GL_TEXTURE_GEN_MODE => set(&mut generator.mode, one_of(a.enum_param(2), &MODES[..ALLOWED[coordinate]])?),
        GL_OBJECT_PLANE => set(&mut generator.object_plane, a.params(2)?),
        GL_EYE_PLANE => set(&mut generator.eye_plane, cx.matrices.plane_to_eye(a.params(2)?)),
        other => Err(GlError::Enum(other)),
    }
}

impl Context {
    /// With s and t multiplied by `scale` at the end.
    pub fn stream_coordinates(&self, unit: usize, scale: [f32; 2]) -> Coordinates {
        let rule = |i: usize| self.enables.units[unit].generate[i].then(|| self.units[unit].generators.0[i].rule());
        let matrix = Matrix(self.matrices.texture(unit).0.map(|[s, t, r, q]| [s * scale[0], t * scale[1], r, q]));
        Coordinates::default()
            .with_generate(std::array::from_fn(rule))
            .with_matrix((matrix != Matrix::IDENTITY).then_some(matrix))
            .with_sprite(self.enables.has::<GL_POINT_SPRITE>() && self.points.replace_coordinates[unit])
    }
}
