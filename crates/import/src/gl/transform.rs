//! Matrix stacks, clip planes and the viewport.

use super::prelude::*;
use super::units::UNITS_AND_SPARE;
use super::window::flip;
use glam::{Mat4, Vec3, Vec4};
use stream::{Matrix, Rect};

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glMatrixMode", |gl, a| {
        if a.u32(0) == GL_COLOR {
            gl.sink.notice(
                fillrate_stream::WarningKind::Approximate,
                "the colour matrix of the imaging subset is ignored",
            );
        }
        set(&mut gl.cx.matrix_mode, MatrixMode::of(a.u32(0))?)
    }),
    Function::listed("glPushMatrix", |gl, _| gl.stack().push()),
    Function::listed("glPopMatrix", |gl, _| gl.stack().pop()),
    Function::listed("glLoadIdentity", |gl, _| set(&mut gl.stack().top, Matrix::IDENTITY)),
    Function::listed("glLoadMatrix*", |gl, a| set(&mut gl.stack().top, matrix(a)?)),
    Function::listed("glLoadTransposeMatrix*", |gl, a| set(&mut gl.stack().top, transposed(matrix(a)?))),
    Function::listed("glMultMatrix*", |gl, a| gl.stack().multiply(matrix(a)?)),
    Function::listed("glMultTransposeMatrix*", |gl, a| gl.stack().multiply(transposed(matrix(a)?))),
    Function::listed("glTranslate*", |gl, a| gl.stack().multiply(columns(Mat4::from_translation(a.floats(0).into())))),
    Function::listed("glScale*", |gl, a| gl.stack().multiply(columns(Mat4::from_scale(a.floats(0).into())))),
    Function::listed("glRotate*", |gl, a| gl.stack().multiply(rotation(a))),
    Function::listed("glOrtho*", |gl, a| gl.stack().multiply(orthographic(a)?)),
    Function::listed("glFrustum*", |gl, a| gl.stack().multiply(frustum(a)?)),
    Function::state("glClipPlane*", Dirty::CLIP_PLANES, |gl, a| {
        let plane = gl.cx.matrices.plane_to_eye(a.params(1)?);
        set(&mut gl.cx.clip_planes[nth(a.u32(0), GL_CLIP_PLANE0, CLIP_PLANES)?], plane)
    }),
    Function::state("glDepthRange*", Dirty::VIEWPORT, |gl, a| {
        set(&mut gl.cx.viewport.depth, a.floats(0).map(|depth| depth.clamp(0.0, 1.0)))
    }),
    Function::state("glViewport", Dirty::VIEWPORT, viewport),
];

pub const CLIP_PLANES: usize = 8;
/// As in Mesa, for every stack. The specification asks for less.
const STACK_DEPTH: usize = 32;
const LARGEST_VIEWPORT: u32 = 16384;

#[derive(Clone, Copy, Default)]
pub enum MatrixMode {
    #[default]
    ModelView,
    /// The second matrix of EXT_vertex_weighting.
    Weighted,
    Projection,
    Texture,
    /// The colour matrix and those of vertex programs.
    Unused,
}

impl MatrixMode {
    fn of(name: u32) -> GlResult<Self> {
        Ok(match name {
            GL_MODELVIEW => Self::ModelView,
            GL_MODELVIEW1_EXT => Self::Weighted,
            GL_PROJECTION => Self::Projection,
            GL_TEXTURE => Self::Texture,
            GL_COLOR | GL_MATRIX0_ARB..=GL_MATRIX31_ARB => Self::Unused,
            other => return Err(GlError::Enum(other)),
        })
    }
}

#[derive(Default)]
struct Stack {
    top: Matrix,
    below: Vec<Matrix>,
}

impl Stack {
    fn push(&mut self) -> GlResult {
        require(self.below.len() + 1 < STACK_DEPTH).map(|()| self.below.push(self.top))
    }

    fn pop(&mut self) -> GlResult {
        set(&mut self.top, self.below.pop().ok_or(GlError::Rejected)?)
    }

    fn multiply(&mut self, first: Matrix) -> GlResult {
        self.top = self.top * first;
        Ok(())
    }
}

#[derive(Default)]
pub struct Matrices {
    model_view: Stack,
    weighted: Stack,
    projection: Stack,
    textures: [Stack; UNITS_AND_SPARE],
    unused: Stack,
}

impl Matrices {
    pub fn model_view(&self) -> Matrix {
        self.model_view.top
    }

    pub fn projection(&self) -> Matrix {
        self.projection.top
    }

    pub fn texture(&self, unit: usize) -> Matrix {
        self.textures[unit].top
    }

    /// A plane in object space as one in eye space.
    pub fn plane_to_eye(&self, plane: [f32; 4]) -> [f32; 4] {
        let matrix = Mat4::from_cols_array_2d(&self.model_view().0);
        if matrix.determinant() == 0.0 {
            return plane;
        }
        (matrix.inverse().transpose() * Vec4::from(plane)).into()
    }
}

#[derive(Clone)]
pub struct Viewport {
    /// The whole window until it is set.
    pub rect: Option<Rect>,
    pub depth: [f32; 2],
}

impl Default for Viewport {
    fn default() -> Self {
        Self { rect: None, depth: [0.0, 1.0] }
    }
}

impl Gl {
    /// The stack that the matrix mode selects. Its matrix is marked dirty, since every caller may change it.
    fn stack(&mut self) -> &mut Stack {
        let matrices = &mut self.cx.matrices;
        let (stack, dirty) = match self.cx.matrix_mode {
            MatrixMode::ModelView => (&mut matrices.model_view, Dirty::MODEL_VIEW),
            MatrixMode::Weighted => (&mut matrices.weighted, Dirty::MODEL_VIEW),
            MatrixMode::Projection => (&mut matrices.projection, Dirty::PROJECTION),
            MatrixMode::Texture => (&mut matrices.textures[self.cx.active_unit], Dirty::STAGES),
            MatrixMode::Unused => (&mut matrices.unused, Dirty::empty()),
        };
        self.dirty |= dirty;
        stack
    }
}

fn matrix(a: &Args) -> GlResult<Matrix> {
    Ok(Matrix(bytemuck::cast(a.params::<16>(0)?)))
}

fn transposed(matrix: Matrix) -> Matrix {
    Matrix(std::array::from_fn(|row| matrix.0.map(|column| column[row])))
}

fn columns(matrix: Mat4) -> Matrix {
    Matrix(matrix.to_cols_array_2d())
}

fn rotation(a: &Args) -> Matrix {
    let about = |axis| columns(Mat4::from_axis_angle(axis, (a.arg(0).f64() % 360.0).to_radians() as f32));
    Vec3::from(a.floats(1)).try_normalize().map_or(Matrix::IDENTITY, about)
}

/// For x, y and distance in a view volume: its extent, and its centre in half extents.
fn volume(a: &Args) -> GlResult<([f64; 3], [f64; 3])> {
    let bounds = [0, 2, 4].map(|index| (a.arg(index).f64(), a.arg(index + 1).f64()));
    require(bounds.iter().all(|(low, high)| low != high))?;
    Ok((bounds.map(|(low, high)| high - low), bounds.map(|(low, high)| (high + low) / (high - low))))
}

fn narrow(columns: [[f64; 4]; 4]) -> Matrix {
    Matrix(columns.map(|column| column.map(|number| number as f32)))
}

fn orthographic(a: &Args) -> GlResult<Matrix> {
    let ([width, height, depth], [x, y, z]) = volume(a)?;
    Ok(narrow([
        [2.0 / width, 0.0, 0.0, 0.0],
        [0.0, 2.0 / height, 0.0, 0.0],
        [0.0, 0.0, -2.0 / depth, 0.0],
        [-x, -y, -z, 1.0],
    ]))
}

fn frustum(a: &Args) -> GlResult<Matrix> {
    let (([width, height, depth], [x, y, z]), near, far) = (volume(a)?, a.arg(4).f64(), a.arg(5).f64());
    require(near > 0.0 && far > 0.0)?;
    Ok(narrow([
        [2.0 * near / width, 0.0, 0.0, 0.0],
        [0.0, 2.0 * near / height, 0.0, 0.0],
        [x, y, -z, -1.0],
        [0.0, 0.0, -2.0 * near * far / depth, 0.0],
    ]))
}

fn viewport(gl: &mut Gl, a: &Args) -> GlResult {
    let rect = a.rect(0)?;
    gl.note_viewport(rect, a.is_fake());
    let (width, height) = (rect.width.min(LARGEST_VIEWPORT), rect.height.min(LARGEST_VIEWPORT));
    set(&mut gl.cx.viewport.rect, Some(Rect { width, height, ..rect }))
}

impl Context {
    pub fn stream_viewport(&self, window_height: u32) -> stream::Viewport {
        stream::Viewport::default()
            .with_rect(self.viewport.rect.map(|rect| flip(rect, window_height)))
            .with_depth(self.viewport.depth)
            .with_clip_depth(!self.enables.has::<GL_DEPTH_CLAMP>())
    }

    /// Brings z from between `-w` and `w` to between 0 and `w`.
    pub fn stream_projection(&self) -> Matrix {
        Matrix(self.matrices.projection().0.map(|[x, y, z, w]| [x, y, 0.5 * (z + w), w]))
    }

    pub fn stream_blend_matrices(&self) -> Vec<Matrix> {
        if !self.enables.has::<GL_VERTEX_WEIGHTING_EXT>() {
            return Vec::new();
        }
        vec![self.matrices.model_view.top, self.matrices.weighted.top]
    }

    pub fn stream_clip_planes(&self) -> Vec<[f32; 4]> {
        (0..CLIP_PLANES).filter(|&i| self.enables.has_nth::<GL_CLIP_PLANE0>(i)).map(|i| self.clip_planes[i]).collect()
    }

    pub fn stream_normals(&self) -> stream::Normals {
        match (self.enables.has::<GL_NORMALIZE>(), self.enables.has::<GL_RESCALE_NORMAL>()) {
            (true, _) => stream::Normals::Normalize,
            (false, true) => stream::Normals::Rescale,
            (false, false) => stream::Normals::Keep,
        }
    }
}
