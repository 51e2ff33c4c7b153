//! Where vertex arrays lie, and which are enabled.

use super::fetch::{Array, Blob, Format, Source};
use super::slot;
use crate::apitrace::Value;
use crate::budget::Reservation;
use crate::gl::prelude::*;
use crate::gl::scalar::Scalar;
use crate::gl::units::coordinate_set;
use rustc_hash::FxHashMap;

pub const FUNCTIONS: &[Function] = &[
    Function::direct("glEnableClientState", |gl, a| gl.enable_array(a.u32(0), true)),
    Function::direct("glDisableClientState", |gl, a| gl.enable_array(a.u32(0), false)),
    Function::direct("glClientActiveTexture", |gl, a| set(&mut gl.cx.arrays.unit, coordinate_set(a.u32(0))?)),
    Function::direct("glVertexPointer", |gl, a| sized(gl, a, slot::POSITION, 3)),
    Function::direct("glColorPointer", |gl, a| sized(gl, a, slot::COLOR, 3)),
    Function::direct("glSecondaryColorPointer", |gl, a| sized(gl, a, slot::SECONDARY, 3)),
    Function::direct("glTexCoordPointer", |gl, a| sized(gl, a, gl.cx.arrays.texcoord_slot(), 3)),
    Function::direct("glVertexWeightPointer", |gl, a| sized(gl, a, slot::WEIGHT, 3)),
    Function::direct("glNormalPointer", |gl, a| gl.point(slot::NORMAL, 3, a.u32(0), a.count(1)?, a.arg(2))),
    Function::direct("glFogCoordPointer", |gl, a| gl.point(slot::FOG, 1, a.u32(0), a.count(1)?, a.arg(2))),
    Function::direct("glEdgeFlagPointer", |gl, a| {
        gl.point(slot::EDGE_FLAG, 1, GL_UNSIGNED_BYTE, a.count(0)?, a.arg(1))
    }),
    // EXT_vertex_array has a count before the pointer.
    Function::direct("glVertexPointerEXT", |gl, a| sized(gl, a, slot::POSITION, 4)),
    Function::direct("glColorPointerEXT", |gl, a| sized(gl, a, slot::COLOR, 4)),
    Function::direct("glTexCoordPointerEXT", |gl, a| sized(gl, a, gl.cx.arrays.texcoord_slot(), 4)),
    Function::direct("glNormalPointerEXT", |gl, a| gl.point(slot::NORMAL, 3, a.u32(0), a.count(1)?, a.arg(3))),
    Function::direct("glEdgeFlagPointerEXT", |gl, a| {
        gl.point(slot::EDGE_FLAG, 1, GL_UNSIGNED_BYTE, a.count(0)?, a.arg(2))
    }),
    Function::direct("glInterleavedArrays", interleaved),
    Function::direct("glVertexAttribPointer", |gl, a| {
        if a.u32(0) == 0 { gl.point(GENERIC, a.u32(1), a.u32(2), a.count(4)?, a.arg(5)) } else { Ok(()) }
    }),
    Function::direct("glEnableVertexAttribArray", |gl, a| enable_generic(gl, a, true)),
    Function::direct("glDisableVertexAttribArray", |gl, a| enable_generic(gl, a, false)),
    Function::direct("glPrimitiveRestartIndex", |gl, a| set(&mut gl.cx.arrays.restart_index, a.u32(0))),
    Function::direct("glBindVertexArray", |gl, a| bind_object(gl, a.u32(0))),
    Function::direct("glDeleteVertexArrays", |gl, a| {
        for name in a.arg(1).items().map(Value::u32).filter(|&name| name != 0) {
            if name == gl.cx.arrays.name {
                bind_object(gl, 0)?;
            }
            gl.cx.array_objects.0.remove(&name);
        }
        Ok(())
    }),
];

/// The array of generic attribute 0, which gives positions while it is enabled.
const GENERIC: usize = slot::COUNT;

/// The state that a vertex array object holds.
#[derive(Clone, Default)]
pub struct ArrayObject {
    /// By slot.
    arrays: [Array; GENERIC + 1],
    pub element_buffer: u32,
}

impl ArrayObject {
    /// The array that gives a slot its values, if one does.
    #[inline]
    pub(super) fn enabled(&mut self, slot: usize) -> Option<&mut Array> {
        let index = if slot == slot::POSITION && self.arrays[GENERIC].enabled { GENERIC } else { slot };
        Some(&mut self.arrays[index]).filter(|array| array.enabled)
    }
}

#[derive(Clone, Default)]
pub struct Arrays {
    pub object: ArrayObject,
    /// That of the bound object.
    name: u32,
    /// The texture unit that the array functions act on.
    pub unit: usize,
    restarts: bool,
    restart_index: u32,
}

impl Arrays {
    fn texcoord_slot(&self) -> usize {
        slot::TEXCOORD + self.unit
    }

    /// The index that starts a new primitive.
    pub fn restart(&self) -> Option<u32> {
        self.restarts.then_some(self.restart_index)
    }
}

/// The vertex array objects that are not bound.
#[derive(Default)]
pub struct ArrayObjects(FxHashMap<u32, (ArrayObject, Reservation)>);

impl Gl {
    pub(in crate::gl) fn enable_array(&mut self, name: u32, on: bool) -> GlResult {
        let arrays = &mut self.cx.arrays;
        let slot = match name {
            GL_VERTEX_ARRAY => slot::POSITION,
            GL_NORMAL_ARRAY => slot::NORMAL,
            GL_COLOR_ARRAY => slot::COLOR,
            GL_SECONDARY_COLOR_ARRAY => slot::SECONDARY,
            GL_FOG_COORD_ARRAY => slot::FOG,
            GL_EDGE_FLAG_ARRAY => slot::EDGE_FLAG,
            GL_VERTEX_WEIGHT_ARRAY_EXT => slot::WEIGHT,
            GL_TEXTURE_COORD_ARRAY => arrays.texcoord_slot(),
            GL_PRIMITIVE_RESTART_NV | GL_PRIMITIVE_RESTART => return set(&mut arrays.restarts, on),
            GL_INDEX_ARRAY | GL_VERTEX_ARRAY_RANGE_NV => return Ok(()),
            other => return Err(GlError::Enum(other)),
        };
        set(&mut arrays.object.arrays[slot].enabled, on)
    }

    fn point(&mut self, slot: usize, size: u32, scalar: u32, stride: u32, pointer: Value) -> GlResult {
        if matches!(scalar, GL_HALF_FLOAT | GL_FIXED | GL_INT_2_10_10_10_REV | GL_UNSIGNED_INT_2_10_10_10_REV) {
            return set(&mut self.cx.arrays.object.arrays[slot].source, Source::Unsupported);
        }
        let format = format(slot, size, Scalar::of(scalar)?, stride)?;
        self.point_at(slot, format, pointer, 0)
    }

    fn point_at(&mut self, slot: usize, format: Format, pointer: Value, offset: usize) -> GlResult {
        let array = &mut self.cx.arrays.object.arrays[slot];
        array.format = format;
        let in_buffer = || self.objects.buffers.resolve(pointer, self.cx.buffer_bindings.array);
        array.source = match (pointer.bytes(), std::mem::take(&mut array.source)) {
            (Some(blob), old) => {
                Source::Blob(Blob::replacing(old, blob.get(offset..).unwrap_or_default(), &self.budget, &mut self.ids)?)
            }
            (None, _) => in_buffer().map_or(Source::Missing, |pointer| Source::Buffer(pointer.plus(offset))),
        };
        Ok(())
    }
}

fn format(slot: usize, size: u32, scalar: Scalar, stride: u32) -> GlResult<Format> {
    let bgra = size == GL_BGRA && scalar == Scalar::U8 && matches!(slot, slot::COLOR | slot::SECONDARY);
    let size = if bgra { 4 } else { size };
    let sizes = match slot {
        slot::POSITION => 2..=4,
        slot::COLOR | slot::SECONDARY => 3..=4,
        _ => 1..=4,
    };
    require(sizes.contains(&size))?;
    let (size, normalized) = (size as usize, matches!(slot, slot::NORMAL | slot::COLOR | slot::SECONDARY));
    let stride = if stride == 0 { size * scalar.bytes() } else { stride as usize };
    Ok(Format { size, scalar, normalized, bgra, stride })
}

/// The functions whose arguments start with size, type and stride.
fn sized(gl: &mut Gl, a: &Args, slot: usize, pointer: usize) -> GlResult {
    gl.point(slot, a.u32(0), a.u32(1), a.count(2)?, a.arg(pointer))
}

fn enable_generic(gl: &mut Gl, a: &Args, on: bool) -> GlResult {
    if a.u32(0) == 0 { set(&mut gl.cx.arrays.object.arrays[GENERIC].enabled, on) } else { Ok(()) }
}

fn interleaved(gl: &mut Gl, a: &Args) -> GlResult {
    /// Stands for a colour of four bytes.
    const BYTES: u32 = 1;
    /// Words of texture coordinates, colour, normal and position, for each format from `GL_V2F` on.
    #[rustfmt::skip]
    const FORMATS: [[u32; 4]; 14] = [
        [0, 0, 0, 2], [0, 0, 0, 3], [0, BYTES, 0, 2], [0, BYTES, 0, 3], [0, 3, 0, 3], [0, 0, 3, 3], [0, 4, 3, 3],
        [2, 0, 0, 3], [4, 0, 0, 4], [2, BYTES, 0, 3], [2, 3, 0, 3], [2, 0, 3, 3], [2, 4, 3, 3], [4, 4, 3, 4],
    ];
    let words = FORMATS[nth(a.u32(0), GL_V2F, FORMATS.len())?];
    let stride = Some(a.count(1)?).filter(|&stride| stride != 0).unwrap_or(4 * words.iter().sum::<u32>());
    for slot in [slot::SECONDARY, slot::FOG, slot::EDGE_FLAG] {
        gl.cx.arrays.object.arrays[slot].enabled = false;
    }
    let mut offset = 0;
    for (slot, words) in
        [gl.cx.arrays.texcoord_slot(), slot::COLOR, slot::NORMAL, slot::POSITION].into_iter().zip(words)
    {
        gl.cx.arrays.object.arrays[slot].enabled = words != 0;
        if words != 0 {
            let (size, scalar) = if words == BYTES { (4, Scalar::U8) } else { (words, Scalar::F32) };
            gl.point_at(slot, format(slot, size, scalar, stride)?, a.arg(2), offset)?;
        }
        offset += 4 * words as usize;
    }
    Ok(())
}

fn bind_object(gl: &mut Gl, name: u32) -> GlResult {
    let Context { arrays, array_objects: ArrayObjects(unbound), .. } = &mut *gl.cx;
    let reservation = gl.budget.reserve(size_of::<ArrayObject>() as u64)?;
    unbound.insert(arrays.name, (std::mem::take(&mut arrays.object), reservation));
    arrays.object = unbound.remove(&name).map(|(object, _)| object).unwrap_or_default();
    set(&mut arrays.name, name)
}
