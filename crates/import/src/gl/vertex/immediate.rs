//! Vertices given one at a time, between `glBegin` and `glEnd`.

use super::materials::MaterialChanges;
use super::{Current, Geometry, primitive, significant, slot};
use crate::error::Limit;
use crate::gl::prelude::*;
use crate::gl::units::coordinate_set;
use std::sync::Arc;
use stream::{Attribute, Draw, Primitive, Submission};

pub const FUNCTIONS: &[Function] = &[
    Function::vertex("glBegin", |gl, a| gl.submit(Step::Begin(primitive(a.u32(0))?))),
    Function::vertex("glEnd", |gl, _| gl.submit(Step::End)),
    Function::vertex("glVertex*", |gl, a| gl.submit_value(slot::POSITION, a.size(), a.vector(0))),
    Function::vertex("glNormal*", |gl, a| gl.submit_value(slot::NORMAL, 3, a.normalized(0))),
    Function::vertex("glColor*", |gl, a| gl.submit_value(slot::COLOR, a.size(), a.normalized(0))),
    Function::vertex("glSecondaryColor*", |gl, a| gl.submit_value(slot::SECONDARY, 3, a.normalized(0))),
    Function::vertex("glFogCoord*", |gl, a| gl.submit_value(slot::FOG, 1, a.vector(0))),
    Function::vertex("glEdgeFlag*", |gl, a| gl.submit_value(slot::EDGE_FLAG, 1, a.vector(0))),
    Function::vertex("glVertexWeight*", |gl, a| gl.submit_value(slot::WEIGHT, 1, a.vector(0))),
    Function::vertex("glTexCoord*", |gl, a| gl.submit_value(slot::TEXCOORD, a.size(), a.vector(0))),
    Function::vertex("glMultiTexCoord*", |gl, a| {
        gl.submit_value(slot::TEXCOORD + coordinate_set(a.u32(0))?, a.size(), a.vector(1))
    }),
    // SGIS_multitexture, with which Quake and Quake II draw their lightmaps.
    Function::vertex("glMTexCoord*", |gl, a| {
        gl.submit_value(slot::TEXCOORD + nth(a.u32(0), GL_TEXTURE0_SGIS, 2)?, a.size(), a.vector(1))
    }),
    // Generic attribute 0 is the position. Only shaders read the others.
    Function::vertex("glVertexAttrib*", |gl, a| {
        if a.u32(0) == 0 { gl.submit_value(slot::POSITION, a.size(), a.vector(1)) } else { Ok(()) }
    }),
    Function::listed("glRect*", rectangle),
    Function::vertex("glPrimitiveRestart", |gl, _| gl.submit(Step::Restart)),
];

const VERTICES: Limit = Limit { most: 1 << 22, what: "vertices between glBegin and glEnd" };

#[derive(Clone, Copy)]
pub enum Step {
    Begin(Primitive),
    /// A slot, the number of components given, and the value. A position makes a vertex.
    Set(u8, u8, [f32; 4]),
    /// Ends the primitive, and begins another of its kind.
    Restart,
    End,
}

/// Gathers a primitive's vertices. A property gets a column only once it is set after the first vertex.
#[derive(Default)]
pub struct Assembler {
    primitive: Option<Primitive>,
    /// A mask of the slots that have a column. Empty until the first vertex.
    varying: u16,
    sizes: [u8; slot::COUNT],
    columns: [Vec<[f32; 4]>; slot::COUNT],
    /// A mask of the slots whose arrays `glArrayElement` could not read.
    pub(super) unreadable: u16,
    pub(super) materials: MaterialChanges,
}

impl Assembler {
    #[inline]
    pub fn is_open(&self) -> bool {
        self.primitive.is_some()
    }

    #[inline]
    pub fn has_vertices(&self) -> bool {
        self.varying != 0
    }

    #[inline]
    pub(super) fn count(&self) -> usize {
        self.columns[slot::POSITION].len()
    }

    pub fn begin(&mut self, primitive: Primitive) -> GlResult {
        require(!self.is_open())?;
        set(&mut self.primitive, Some(primitive))
    }

    #[inline(always)]
    pub fn set(&mut self, current: &mut Current, slot: usize, size: u8, value: [f32; 4]) -> GlResult {
        if slot == slot::POSITION {
            require(self.is_open())?;
            VERTICES.check(self.count() as u64 + 1)?;
            self.varying |= 1 << slot;
        } else if self.has_vertices() && self.varying & 1 << slot == 0 {
            self.start_column(slot, current.0[slot]);
        }
        current.0[slot] = value;
        if self.has_vertices() {
            self.sizes[slot] = u8::max(self.sizes[slot], size);
        }
        if slot == slot::POSITION {
            slot::each(self.varying).for_each(|slot| self.columns[slot].push(current.0[slot]));
        }
        Ok(())
    }

    fn start_column(&mut self, slot: usize, so_far: [f32; 4]) {
        let count = self.count();
        self.columns[slot].resize(count, so_far);
        self.sizes[slot] = significant(so_far);
        self.varying |= 1 << slot;
    }

    fn attribute(&self, slot: usize) -> Option<Attribute> {
        fn packed<const N: usize>(column: &[[f32; 4]]) -> Option<Attribute> {
            let values: Arc<[[f32; N]]> = column.iter().map(|value| std::array::from_fn(|i| value[i])).collect();
            Attribute::new(N, bytemuck::cast_slice_arc::<_, f32>(values))
        }
        let pack = [packed::<1>, packed::<2>, packed::<3>, packed::<4>];
        pack.get(usize::from(self.sizes[slot]).checked_sub(1)?)?(&self.columns[slot])
    }

    pub fn geometry(&self) -> GlResult<Geometry> {
        let attributes =
            slot::each(self.varying).filter_map(|slot| Some((slot, Some(self.attribute(slot)?)))).collect();
        Ok(Geometry { primitive: self.primitive.ok_or(GlError::Rejected)?, indices: None, attributes })
    }

    fn clear(&mut self) {
        slot::each(self.varying).for_each(|slot| self.columns[slot].clear());
        (self.primitive, self.varying, self.sizes, self.unreadable) = Default::default();
        self.materials.clear();
    }
}

impl Gl {
    #[inline(always)]
    pub(super) fn submit_value(&mut self, slot: usize, size: u8, value: [f32; 4]) -> GlResult {
        self.submit(Step::Set(slot as u8, size, value))
    }

    /// Takes a step that comes from the program, and so may belong in a display list.
    #[inline(always)]
    pub(super) fn submit(&mut self, step: Step) -> GlResult {
        if self.compile_step(step)? { self.step(step) } else { Ok(()) }
    }

    #[inline(always)]
    pub(in crate::gl) fn step(&mut self, step: Step) -> GlResult {
        match step {
            Step::Begin(primitive) => self.cx.assembler.begin(primitive),
            Step::Set(slot, size, value) => self.cx.assembler.set(&mut self.cx.current, slot.into(), size, value),
            Step::Restart => {
                let primitive = self.cx.assembler.primitive.ok_or(GlError::Rejected)?;
                self.end_primitive().and(self.cx.assembler.begin(primitive))
            }
            Step::End => self.end_primitive(),
        }
    }

    fn end_primitive(&mut self) -> GlResult {
        let result = self.draw_assembled();
        self.cx.assembler.clear();
        result
    }

    fn draw_assembled(&mut self) -> GlResult {
        let primitive = self.cx.assembler.primitive.ok_or(GlError::Rejected)?;
        if !self.cx.assembler.has_vertices() || !self.prepare()? {
            return Ok(());
        }
        let Context { assembler, current, .. } = &*self.cx;
        let column = |slot: usize| match assembler.unreadable & 1 << slot {
            0 => Ok(assembler.attribute(slot)),
            _ => Err(GlError::MissingData),
        };
        let vertices = self.inputs.vertices(current, column)?;
        let draw =
            Draw::default().with_primitive(primitive).with_vertices(vertices).with_submission(Submission::Immediate);
        if assembler.materials.matter(self.sink.state()) {
            return self.draw_lit_by_host(draw);
        }
        self.render(Command::Draw(draw))
    }
}

fn rectangle(gl: &mut Gl, a: &Args) -> GlResult {
    let [[x1, y1], [x2, y2]] =
        if a.arg(0).is_list() { [a.params(0)?, a.params(1)?] } else { [a.floats(0), a.floats(2)] };
    gl.step(Step::Begin(Primitive::Polygon))?;
    for (x, y) in [(x1, y1), (x2, y1), (x2, y2), (x1, y2)] {
        gl.step(Step::Set(slot::POSITION as u8, 2, [x, y, 0.0, 1.0]))?;
    }
    gl.step(Step::End)
}
