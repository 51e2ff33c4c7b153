//! Transform, lighting, clipping and culling: draws in, window-space triangles out.
//!
//! Every position is transformed, but only the vertices of triangles that survive are lit and given coordinates: in a
//! game, most do not.

mod assembly;
mod bulk;
mod clip;
mod lighting;
mod pass;
mod placement;
mod primitives;
mod shading;
mod sink;
mod texgen;
mod vertex;
mod viewport;
mod wide;

pub(crate) use vertex::Transforms;
pub use vertex::{ShadedVertex, fog_factor, shade_vertex};

use crate::{Context, DrawJob, Shape};
use fillrate_activity as activity;
use fillrate_stream::{Combine, Draw, Input, Operand, Space, State};
use pass::Pass;
use sink::Sink;
use std::ops::Range;

/// Steps in a pixel: the finest grid that a chip can snap vertices to.
pub const SUBPIXELS: i32 = 256;

/// A position or an interpolated value.
pub type Vec4 = [f32; 4];

/// Where each value lies among a vertex's slots.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The secondary colour, with fog in place of its alpha, if either is used.
    pub secondary: Option<usize>,
    /// The first stage's texture coordinates. The others follow.
    pub texcoords: usize,
    /// For smooth lines and points, all times w: the offsets from the middle, and how far coverage reaches each way.
    /// A negative second reach makes the shape round.
    pub coverage: Option<usize>,
    /// Slots in all.
    pub slots: usize,
}

impl Layout {
    /// x and y in [`SUBPIXELS`] (whole numbers), depth, and the reciprocal of w.
    pub const POSITION: usize = 0;
    /// The primary colour.
    pub const PRIMARY: usize = 1;

    pub(crate) fn of(state: &State) -> Self {
        let mut formulas = state.stages.iter().flat_map(|stage| [stage.color, stage.alpha]);
        let secondary = state.add_secondary || state.fog.is_some() || formulas.any(reads_secondary);
        let texcoords = 2 + usize::from(secondary);
        let end = texcoords + state.stages.len();
        let smooth = state.lines.smooth || state.points.smooth;
        Self {
            secondary: secondary.then_some(2),
            texcoords,
            coverage: smooth.then_some(end),
            slots: end + usize::from(smooth),
        }
    }
}

fn reads_secondary(formula: Combine) -> bool {
    formula.operands().into_iter().any(|operand: Operand| operand.input() == Some(Input::Secondary))
}

/// A triangle that may cover a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// Where its vertices start among the slots. They run clockwise on screen.
    pub vertices: [u32; 3],
    /// The first and the last column that it can cover.
    pub columns: [u16; 2],
    /// The first and the last row.
    pub rows: [u16; 2],
    /// It is a polygon's back face.
    pub back: bool,
    /// It is part of a filled polygon, and not of a line, a point or a pixel rectangle.
    pub filled: bool,
    /// It comes from a polygon, filled or not, so the depth bias applies.
    pub biased: bool,
}

/// The triangles of some draws. It keeps its memory from one use to the next.
#[derive(Debug, Default)]
pub struct Geometry {
    /// The slots of all vertices, as each draw's [`Layout`] says.
    pub slots: Vec<Vec4>,
    /// The triangles, in order.
    pub triangles: Vec<Triangle>,
    scratch: pass::Scratch,
}

impl Geometry {
    /// Forgets all triangles.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.triangles.clear();
    }

    /// Adds the triangles of a draw, and gives their indices.
    pub fn add(&mut self, job: &DrawJob) -> Range<usize> {
        let first = self.triangles.len();
        let mut sink = Sink::new(&job.context, &mut self.slots, &mut self.triangles);
        match &job.shape {
            Shape::Primitives(draw) => Pass::new(&job.context, draw, sink, &mut self.scratch).run(),
            Shape::Pixels(pixels) => sink.pixel_rect(pixels),
        }
        first..self.triangles.len()
    }
}

impl DrawJob {
    /// Triangles submitted; a line or a point counts as one.
    pub fn triangles(&self) -> u32 {
        match &self.shape {
            Shape::Primitives(draw) => assembly::count(draw.primitive, assembly::length(draw)) as u32,
            Shape::Pixels(_) => 2,
        }
    }

    /// The vertices, as the cost half needs to know them.
    pub fn vertices(&self) -> activity::Vertices {
        match &self.shape {
            Shape::Primitives(draw) => describe(draw, &self.context),
            Shape::Pixels(_) => activity::Vertices { count: 4, bytes: 32, pretransformed: true, ..Default::default() },
        }
    }
}

fn describe(draw: &Draw, context: &Context) -> activity::Vertices {
    let v = &draw.vertices;
    let floats = [&v.normal, &v.fog, &v.point_size, &v.weights].into_iter().chain(&v.texcoords);
    let floats: usize = floats.filter(|attribute| attribute.len() > 1).map(|attribute| attribute.components()).sum();
    let packed = [&v.color, &v.secondary, &v.matrix_indices].iter().filter(|attribute| attribute.len() > 1).count();
    let lighting = context.state.lighting.as_ref().filter(|_| draw.space == Space::Object);
    activity::Vertices {
        count: v.position.len() as u32,
        indices: draw.indices.clone(),
        bytes: 4 * (v.position.components() + floats + packed).min(64) as u32,
        pretransformed: draw.space == Space::Window,
        resident: draw.resident,
        software_transform: draw.software_transform,
        locked: draw.locked_vertices,
        lights: lighting.map_or(0, |lighting| lighting.lights.len() as u32),
    }
}
