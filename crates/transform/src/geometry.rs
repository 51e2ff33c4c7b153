//! Takes draws through the geometry stages, primitive by primitive.

use crate::Vec4;
use crate::assembler::{Assembler, Scratch};
use crate::assembly;
use crate::state::DrawState;
use crate::triangles::{Source, Triangle, Triangles};
use crate::wide::PixelQuad;
use fillrate_stream::{Draw, Primitive};
use std::ops::Range;

/// The triangles of some draws. It keeps its memory from one use to the next.
#[derive(Debug, Default)]
pub struct Geometry {
    /// The slots of all vertices, as each draw's [`Layout`](crate::Layout) says.
    pub slots: Vec<Vec4>,
    /// The triangles, in order.
    pub triangles: Vec<Triangle>,
    scratch: Scratch,
}

impl Geometry {
    /// Forgets all triangles.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.triangles.clear();
    }

    /// Adds the triangles of a draw, and gives their indices.
    pub fn add_draw(&mut self, current: &DrawState, draw: &Draw) -> Range<usize> {
        let first = self.triangles.len();
        self.assembler(current, draw).add(0..assembly::primitive_count(draw));
        first..self.triangles.len()
    }

    /// Adds the triangles of a pixel rectangle, and gives their indices.
    pub fn add_quad(&mut self, current: &DrawState, quad: &PixelQuad) -> Range<usize> {
        let first = self.triangles.len();
        Triangles::new(current, &mut self.slots, &mut self.triangles).pixel_quad(quad);
        first..self.triangles.len()
    }

    /// Transforms a draw's positions, ready for its primitives.
    pub(crate) fn assembler<'a>(&'a mut self, current: &'a DrawState, draw: &'a Draw) -> Assembler<'a> {
        let output = Triangles::new(current, &mut self.slots, &mut self.triangles);
        let mut assembler = Assembler::new(current, draw, output, &mut self.scratch);
        assembler.place_vertices();
        assembler
    }
}

impl Assembler<'_> {
    /// Culls, clips and shades the primitives of these numbers.
    pub fn add(&mut self, all: Range<usize>) {
        let (primitive, length) = (self.draw.primitive, assembly::length(self.draw));
        match primitive {
            Primitive::Points => self.each(all, |this, n| this.point(this.index(n), this.index(n), Source::Other)),
            Primitive::Lines | Primitive::LineStrip | Primitive::LineLoop => self.each(all, |this, n| {
                if primitive == Primitive::Lines {
                    this.stipple_phase = 0;
                }
                let ends = assembly::line(primitive, n, length);
                // Within a strip, the next line draws the pixel that two share.
                let ends_here = primitive == Primitive::Lines || primitive == Primitive::LineStrip && n + 2 == length;
                let last_pixel = ends_here && this.current.state.lines.last_pixel;
                this.line(ends.map(|end| this.index(end)), this.provoking(ends), last_pixel, Source::Other);
            }),
            Primitive::Triangles => {
                self.each(all, |this, n| this.face(assembly::face(Primitive::Triangles, n, length)))
            }
            _ => self.each(all, |this, n| this.face(assembly::face(primitive, n, length))),
        }
    }

    #[inline(always)]
    fn each(&mut self, all: Range<usize>, add: impl Fn(&mut Self, usize)) {
        for n in all {
            self.output.primitive = n as u32;
            add(self, n);
        }
    }
}
