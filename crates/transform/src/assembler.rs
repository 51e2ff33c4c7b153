//! What the stages that turn one draw into triangles share. Each stage adds its methods in a file of its own.

use crate::Vec4;
use crate::clip::Weights;
use crate::state::DrawState;
use crate::triangles::{Handle, Triangles};
use crate::vertex::VertexUnit;
use crate::viewport::Mapping;
use fillrate_stream::{Draw, Shading};

/// What culling needs to know of a vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub snapped: [i32; 2],
    /// A bit for each plane that it lies beyond.
    pub outside: u32,
    /// Its slots as a front face, once it has any.
    pub handle: Handle,
}

/// Working memory, kept from draw to draw.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub windows: Vec<Vec4>,
    pub placed: Vec<Placed>,
    pub back_handles: Vec<Handle>,
    pub polygons: [Vec<Weights>; 2],
    pub fan: Vec<Handle>,
}

pub(crate) struct Assembler<'a> {
    pub current: &'a DrawState<'a>,
    pub draw: &'a Draw,
    pub unit: VertexUnit<'a>,
    pub mapping: Mapping,
    pub output: Triangles<'a>,
    pub scratch: &'a mut Scratch,
    /// Triangles cannot share vertices, because flat shading or cylindrical coordinates change them.
    pub private_vertices: bool,
    /// Pixels of the line stipple that have been used.
    pub stipple_phase: u32,
}

impl<'a> Assembler<'a> {
    pub fn new(current: &'a DrawState<'a>, draw: &'a Draw, output: Triangles<'a>, scratch: &'a mut Scratch) -> Self {
        let state = &current.state;
        let cylindrical = state.stages.iter().any(|stage| stage.coordinates.cylindrical != [false; 2]);
        Self {
            current,
            draw,
            unit: VertexUnit { state, transforms: current.transforms, vertices: &draw.vertices, space: draw.space },
            mapping: Mapping::of(current, draw.space),
            output,
            scratch,
            private_vertices: cylindrical || state.polygons.shading != Shading::Smooth,
            stipple_phase: 0,
        }
    }

    #[inline]
    pub fn index(&self, place: usize) -> usize {
        self.draw.indices.as_deref().map_or(place, |indices| indices[place] as usize)
    }

    pub fn provoking(&self, [first, last]: [usize; 2]) -> usize {
        self.index(if self.current.state.polygons.shading == Shading::FlatFirst { first } else { last })
    }
}
