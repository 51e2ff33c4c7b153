//! Draws from vertex arrays.

use super::fetch::{Selection, Source};
use super::immediate::Step;
use super::{Geometry, primitive, slot};
use crate::apitrace::Value;
use crate::error::Limit;
use crate::gl::prelude::*;
use std::sync::Arc;
use stream::{Draw, Primitive};

pub const FUNCTIONS: &[Function] = &[
    Function::direct("glDrawArrays", |gl, a| gl.draw_range(primitive(a.u32(0))?, a.count(1)?, a.count(2)?)),
    Function::direct("glDrawElements", |gl, a| gl.draw_elements(a.u32(0), a.count(1)?, a.u32(2), a.arg(3), 0)),
    Function::direct("glDrawElementsBaseVertex", |gl, a| {
        gl.draw_elements(a.u32(0), a.count(1)?, a.u32(2), a.arg(3), a.i32(4))
    }),
    Function::direct("glDrawRangeElements", range_elements),
    Function::direct("glDrawRangeElementsBaseVertex", range_elements),
    Function::direct("glMultiDrawArrays", |gl, a| {
        let draws = a.arg(1).items().zip(counts(a, 2)?);
        each_draw(draws.map(|(first, count)| gl.draw_range(primitive(a.u32(0))?, first.u32(), count)))
    }),
    Function::direct("glMultiDrawElements", multiple_elements),
    Function::direct("glMultiDrawElementsBaseVertex", multiple_elements),
    Function::direct("glMultiModeDrawArraysIBM", |gl, a| {
        let draws = modes(a, 4).zip(a.arg(1).items()).zip(counts(a, 2)?);
        each_draw(draws.map(|((mode, first), count)| gl.draw_range(primitive(mode)?, first.u32(), count)))
    }),
    Function::direct("glMultiModeDrawElementsIBM", |gl, a| {
        let draws = modes(a, 5).zip(a.arg(3).items()).zip(counts(a, 1)?);
        each_draw(draws.map(|((mode, indices), count)| gl.draw_elements(mode, count, a.u32(2), indices, 0)))
    }),
    Function::vertex("glArrayElement", array_element),
    Function::direct("glLockArrays", |gl, a| {
        let (first, count) = (a.count(0)? as usize, a.count(1)?.min(ELEMENTS.most as u32) as usize);
        gl.cx.locked.set(Some(first..first + count));
        Ok(())
    }),
    Function::direct("glUnlockArrays", |gl, _| {
        gl.cx.locked.set(None);
        Ok(())
    }),
];

const ELEMENTS: Limit = Limit { most: 1 << 24, what: "vertices or indices in a draw" };
const DRAWS: Limit = Limit { most: 1 << 18, what: "draws in one call" };

/// `count`, if it is within the limit. A draw that goes past it is skipped, and the recording goes on.
fn within(limit: Limit, count: usize) -> GlResult<usize> {
    limit.check(count as u64).map_err(|_| GlError::Oversized(limit))
}

/// Makes all the draws of one call, even if some fail, and gives the first failure.
fn each_draw(results: impl Iterator<Item = GlResult>) -> GlResult {
    let mut first = Ok(());
    for result in results {
        if let Err(GlError::Fatal(_)) = result {
            return result;
        }
        first = first.and(result);
    }
    first
}

fn counts<'a>(a: &'a Args, index: usize) -> GlResult<impl Iterator<Item = u32> + 'a> {
    let counts = a.arg(index).items();
    within(DRAWS, counts.clone().count())?;
    require(counts.clone().all(|count| count.i32() >= 0)).map(|()| counts.map(Value::u32))
}

/// The first argument's array of modes, whose stride in bytes is the argument at `stride`.
fn modes<'a>(a: &'a Args, stride: usize) -> impl Iterator<Item = u32> + 'a {
    let (modes, step): (Vec<_>, _) = (a.arg(0).items().map(Value::u32).collect(), a.u32(stride) as usize / 4);
    (0..).map_while(move |draw: usize| modes.get(draw.checked_mul(step)?).copied())
}

/// The range is only a promise, which programs break: the indices themselves say what is drawn.
fn range_elements(gl: &mut Gl, a: &Args) -> GlResult {
    require(a.u32(1) <= a.u32(2))?;
    gl.draw_elements(a.u32(0), a.count(3)?, a.u32(4), a.arg(5), a.i32(6))
}

fn multiple_elements(gl: &mut Gl, a: &Args) -> GlResult {
    let bases = a.arg(5).items().map(Value::i32).chain(std::iter::repeat(0));
    let draws = counts(a, 1)?.zip(a.arg(3).items()).zip(bases);
    each_draw(draws.map(|((count, indices), base)| gl.draw_elements(a.u32(0), count, a.u32(2), indices, base)))
}

fn array_element(gl: &mut Gl, a: &Args) -> GlResult {
    if gl.cx.arrays.restart() == Some(a.u32(0)) {
        return gl.submit(Step::Restart);
    }
    let index = a.count(0)? as usize;
    // The position comes last, as it makes the vertex.
    for slot in (0..slot::COUNT).rev() {
        let Some(array) = gl.cx.arrays.object.enabled(slot) else { continue };
        let element = match array.source {
            Source::Missing | Source::Blob(_) => Err(Feature::ClientArrayElement.into()),
            _ => array.fetch(&Selection::Range(index..index + 1), &gl.objects.buffers),
        };
        match element {
            Ok(element) => gl.submit_value(slot, element.components() as u8, element.get(0).unwrap_or_default())?,
            // Only the end of the primitive shows whether the draw reads this array.
            Err(_) if slot != slot::POSITION && gl.cx.compiling.is_none() => gl.cx.assembler.unreadable |= 1 << slot,
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// The elements that `indices` use, and the indices renumbered to point into that selection.
fn select(indices: &[u32], base: i32) -> Option<(Selection, Arc<[u32]>)> {
    /// Past this many elements in the range for each index, it pays to pick out those that are used.
    const SPARSE: usize = 2;
    let (low, high) = indices.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
    let (first, last) = (low.checked_add_signed(base)? as usize, high.checked_add_signed(base)? as usize);
    if last.checked_sub(first)? < SPARSE * indices.len() {
        return Some((Selection::Range(first..last + 1), indices.iter().map(|index| index - low).collect()));
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    let renumbered = indices.iter().map(|index| used.partition_point(|used| used < index) as u32).collect();
    Some((Selection::Scattered(used.iter().map(|index| index.wrapping_add_signed(base)).collect()), renumbered))
}

impl Gl {
    fn draw_range(&mut self, primitive: Primitive, first: u32, count: u32) -> GlResult {
        let (first, count) = (first as usize, within(ELEMENTS, count as usize)?);
        if count == 0 { Ok(()) } else { self.draw_arrays(primitive, &Selection::Range(first..first + count), None) }
    }

    fn draw_elements(&mut self, mode: u32, count: u32, scalar: u32, pointer: Value, base: i32) -> GlResult {
        fn widen<const N: usize>(bytes: &[u8], count: usize, decode: impl Fn([u8; N]) -> u32) -> GlResult<Vec<u32>> {
            Ok(bytes
                .as_chunks()
                .0
                .get(..count)
                .ok_or(GlError::MissingData)?
                .iter()
                .map(|&index| decode(index))
                .collect())
        }
        let (primitive, count) = (primitive(mode)?, within(ELEMENTS, count as usize)?);
        one_of(scalar, &[GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT])?;
        if count == 0 {
            return Ok(());
        }
        let bytes = self.objects.buffers.bytes(pointer, self.cx.arrays.object.element_buffer)?;
        let indices = match scalar {
            GL_UNSIGNED_BYTE => widen(bytes, count, |[index]| index.into()),
            GL_UNSIGNED_SHORT => widen(bytes, count, |index| u16::from_le_bytes(index).into()),
            _ => widen(bytes, count, u32::from_le_bytes),
        }?;
        let restart = self.cx.arrays.restart();
        let mut draw = |indices: &[u32]| {
            let (selection, indices) = select(indices, base).ok_or(GlError::MissingData)?;
            self.draw_arrays(primitive, &selection, Some(indices))
        };
        let Some(restart) = restart else { return draw(&indices) };
        let runs = indices.split(|&index| index == restart).filter(|run| !run.is_empty());
        within(DRAWS, runs.clone().count())?;
        each_draw(runs.map(draw))
    }

    fn draw_arrays(&mut self, primitive: Primitive, selection: &Selection, indices: Option<Arc<[u32]>>) -> GlResult {
        let Some(positions) = self.cx.arrays.object.enabled(slot::POSITION) else { return Ok(()) };
        let resident = positions.is_static(&self.objects.buffers);
        if self.cx.compiling.is_some() {
            return self.compile_arrays(primitive, selection, indices);
        }
        if !self.prepare()? {
            return Ok(());
        }
        let (Context { arrays, current, .. }, buffers) = (&mut *self.cx, &self.objects.buffers);
        let fetch = |slot| arrays.object.enabled(slot).map(|array| array.fetch(selection, buffers)).transpose();
        let draw = Draw::default().with_vertices(self.inputs.vertices(current, fetch)?).with_resident(resident);
        let locked = self.cx.locked.transform(selection, indices.as_deref(), self.sink.state());
        self.render(Command::Draw(draw.with_primitive(primitive).with_indices(indices).with_locked_vertices(locked)))
    }

    /// A list keeps what the arrays hold now.
    fn compile_arrays(&mut self, primitive: Primitive, selection: &Selection, indices: Option<Arc<[u32]>>) -> GlResult {
        let mut geometry = Geometry { primitive, indices, attributes: Vec::new() };
        for slot in 0..slot::COUNT {
            if let Some(array) = self.cx.arrays.object.enabled(slot) {
                geometry.attributes.push((slot, array.fetch(selection, &self.objects.buffers).ok()));
            }
        }
        if self.compile_geometry(&geometry)? { self.draw_geometry(&geometry) } else { Ok(()) }
    }
}
