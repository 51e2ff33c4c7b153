//! Takes one draw through the geometry stages, primitive by primitive.

use super::Vec4;
use super::assembly;
use super::clip::Weights;
use super::placement::Placed;
use super::sink::{Handle, Origin, Sink};
use super::vertex::VertexUnit;
use super::viewport::Mapping;
use crate::Context;
use fillrate_stream::{Draw, Primitive, Shading};
use std::ops::Range;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub windows: Vec<Vec4>,
    pub placed: Vec<Placed>,
    pub back_handles: Vec<Handle>,
    pub polygons: [Vec<Weights>; 2],
    pub fan: Vec<Handle>,
}

pub(super) struct Pass<'a> {
    pub context: &'a Context,
    pub draw: &'a Draw,
    pub unit: VertexUnit<'a>,
    pub mapping: Mapping,
    pub sink: Sink<'a>,
    pub scratch: &'a mut Scratch,
    /// Triangles cannot share vertices, because flat shading or cylindrical coordinates change them.
    pub private_vertices: bool,
    /// Pixels of the line stipple that have been used.
    pub travelled: u32,
}

impl<'a> Pass<'a> {
    pub fn new(context: &'a Context, draw: &'a Draw, sink: Sink<'a>, scratch: &'a mut Scratch) -> Self {
        let state = &context.state;
        let cylindrical = state.stages.iter().any(|stage| stage.coordinates.cylindrical != [false; 2]);
        Self {
            context,
            draw,
            unit: VertexUnit { state, transforms: &context.transforms, vertices: &draw.vertices, space: draw.space },
            mapping: Mapping::of(context, draw.space),
            sink,
            scratch,
            private_vertices: cylindrical || state.polygons.shading != Shading::Smooth,
            travelled: 0,
        }
    }

    pub fn run(mut self) {
        self.place_vertices();
        self.add(0..self.count());
    }

    /// Runs until there are more than so many slots, and says whether there never were.
    pub fn fits(mut self, slots: usize) -> bool {
        self.place_vertices();
        (0..self.count()).all(|n| {
            self.add(n..n + 1);
            self.sink.slots.len() <= slots
        })
    }

    fn count(&self) -> usize {
        assembly::count(self.draw.primitive, assembly::length(self.draw))
    }

    fn add(&mut self, all: Range<usize>) {
        let (primitive, length) = (self.draw.primitive, assembly::length(self.draw));
        match primitive {
            Primitive::Points => all.for_each(|n| self.point(self.index(n), self.index(n), Origin::Other)),
            Primitive::Lines | Primitive::LineStrip | Primitive::LineLoop => all.for_each(|n| {
                if primitive == Primitive::Lines {
                    self.travelled = 0;
                }
                let ends = assembly::line(primitive, n, length);
                // Within a strip, the next line draws the pixel that two share.
                let ends_here = primitive == Primitive::Lines || primitive == Primitive::LineStrip && n + 2 == length;
                let last_pixel = ends_here && self.context.state.lines.last_pixel;
                self.line(ends.map(|end| self.index(end)), self.provoking(ends), last_pixel, Origin::Other);
            }),
            Primitive::Triangles => all.for_each(|n| self.face(assembly::face(Primitive::Triangles, n, length))),
            _ => all.for_each(|n| self.face(assembly::face(primitive, n, length))),
        }
    }

    #[inline]
    pub fn index(&self, place: usize) -> usize {
        self.draw.indices.as_deref().map_or(place, |indices| indices[place] as usize)
    }

    pub fn provoking(&self, [first, last]: [usize; 2]) -> usize {
        self.index(if self.context.state.polygons.shading == Shading::FlatFirst { first } else { last })
    }
}
