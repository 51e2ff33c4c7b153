//! Buffer objects. Old versions of apitrace record client memory with `malloc` and `memcpy`, which become buffers too.

use super::prelude::*;
use crate::apitrace::Value;
use crate::budget::Reservation;
use crate::regions::Regions;
use rustc_hash::FxHashMap;

pub const FUNCTIONS: &[Function] = &[
    Function::direct("glBindBuffer", |gl, a| set(gl.cx.binding(a.u32(0))?, a.u32(1))),
    Function::direct("glDeleteBuffers", delete),
    Function::direct("glBufferData", |gl, a| {
        let usage = nth(a.u32(3), GL_STREAM_DRAW, 11).map(|_| a.u32(3))?;
        define(gl, a, (GL_STATIC_DRAW..=GL_STATIC_COPY).contains(&usage))
    }),
    Function::direct("glBufferStorage", |gl, a| define(gl, a, a.u32(3) == 0)),
    Function::direct("glBufferSubData", |gl, a| {
        let key = gl.cx.bound(a.u32(0))?;
        gl.write_buffer(key, size(a, 1)?, a.arg(3).bytes().ok_or(GlError::Rejected)?)
    }),
    Function::direct("glCopyBufferSubData", |gl, a| {
        let source = gl.objects.buffers.at(Pointer { buffer: gl.cx.bound(a.u32(0))?, offset: size(a, 2)? })?.1;
        let (bytes, key) = (source.get(..size(a, 4)?).ok_or(GlError::Rejected)?.to_vec(), gl.cx.bound(a.u32(1))?);
        gl.write_buffer(key, size(a, 3)?, &bytes)
    }),
    Function::direct("glMapBuffer", |gl, a| map(gl, a, 0)),
    Function::direct("glMapBufferRange", |gl, a| map(gl, a, size(a, 1)?)),
    Function::direct("glUnmapBuffer", |gl, a| gl.cx.bound(a.u32(0)).map(|key| gl.objects.buffers.unmap(key))),
    Function::system("malloc", |gl, a| {
        let key = Key::Memory(a.result().u64());
        gl.create_buffer(key, size(a, 0)?, false)?;
        gl.objects.buffers.map(Pointer { buffer: key, offset: 0 }, a.result().u64())
    }),
    Function::system("free", |gl, a| gl.objects.buffers.remove(Key::Memory(a.arg(0).u64()))),
    Function::system("memcpy", |gl, a| {
        let to = gl.objects.buffers.at_address(a.arg(0).u64()).ok_or(GlError::MissingData)?;
        gl.write_buffer(to.buffer, to.offset, a.arg(1).bytes().unwrap_or_default())
    }),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Named(u32),
    /// From `malloc`, by its address.
    Memory(u64),
}

/// A place in a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pointer {
    buffer: Key,
    offset: usize,
}

impl Pointer {
    pub fn plus(self, bytes: usize) -> Self {
        Self { offset: self.offset.saturating_add(bytes), ..self }
    }
}

pub struct Buffer {
    data: Vec<u8>,
    /// A driver keeps it in video memory.
    pub is_static: bool,
    /// Changes with the contents.
    pub version: u64,
    mapped_at: Option<u64>,
    _reservation: Reservation,
}

#[derive(Default)]
pub struct Buffers {
    all: FxHashMap<Key, Buffer>,
    mapped: Regions<Pointer>,
}

impl Buffers {
    /// Reads a pointer argument as an offset into the `bound` buffer, or as an address if none is bound.
    pub fn resolve(&self, pointer: Value, bound: u32) -> Option<Pointer> {
        match bound {
            0 => self.at_address(pointer.u64()),
            name => Some(Pointer { buffer: Key::Named(name), offset: pointer.u64().try_into().ok()? }),
        }
    }

    /// The buffer that a pointer leads to, and its bytes from there on.
    pub fn at(&self, pointer: Pointer) -> GlResult<(&Buffer, &[u8])> {
        let buffer = self.all.get(&pointer.buffer).ok_or(GlError::MissingData)?;
        Ok((buffer, buffer.data.get(pointer.offset..).ok_or(GlError::MissingData)?))
    }

    /// The bytes that a pointer argument leads to, whether they are in a blob or a buffer.
    pub fn bytes<'a>(&'a self, pointer: Value<'a>, bound: u32) -> GlResult<&'a [u8]> {
        match pointer.bytes() {
            Some(blob) => Ok(blob),
            None => Ok(self.at(self.resolve(pointer, bound).ok_or(GlError::MissingData)?)?.1),
        }
    }

    fn at_address(&self, address: u64) -> Option<Pointer> {
        self.mapped.find(address).map(|(start, offset)| start.plus(offset as usize))
    }

    fn map(&mut self, start: Pointer, address: u64) -> GlResult {
        self.unmap(start.buffer);
        let buffer = self.all.get_mut(&start.buffer).filter(|_| address != 0).ok_or(GlError::Rejected)?;
        self.mapped.map(address, buffer.data.len().saturating_sub(start.offset) as u64, start);
        set(&mut buffer.mapped_at, Some(address))
    }

    fn unmap(&mut self, key: Key) {
        if let Some(address) = self.all.get_mut(&key).and_then(|buffer| buffer.mapped_at.take()) {
            self.mapped.unmap(address);
        }
    }

    fn remove(&mut self, key: Key) -> GlResult {
        self.unmap(key);
        self.all.remove(&key).map(drop).ok_or(GlError::Rejected)
    }
}

/// The buffer bindings, except those that belong to a vertex array object or to the pixel storage modes.
#[derive(Default)]
pub struct Bindings {
    pub array: u32,
    pub pack: u32,
    copy_read: u32,
    copy_write: u32,
}

impl Context {
    fn binding(&mut self, target: u32) -> GlResult<&mut u32> {
        Ok(match target {
            GL_ARRAY_BUFFER => &mut self.buffer_bindings.array,
            GL_ELEMENT_ARRAY_BUFFER => &mut self.arrays.object.element_buffer,
            GL_PIXEL_UNPACK_BUFFER => &mut self.unpack.buffer,
            GL_PIXEL_PACK_BUFFER => &mut self.buffer_bindings.pack,
            GL_COPY_READ_BUFFER => &mut self.buffer_bindings.copy_read,
            GL_COPY_WRITE_BUFFER => &mut self.buffer_bindings.copy_write,
            other => return Err(GlError::Enum(other)),
        })
    }

    fn bound(&mut self, target: u32) -> GlResult<Key> {
        let name = *self.binding(target)?;
        require(name != 0).map(|()| Key::Named(name))
    }
}

impl Gl {
    fn create_buffer(&mut self, key: Key, size: usize, is_static: bool) -> GlResult {
        // Frees the old contents, if there are any, before the new ones are counted.
        self.objects.buffers.remove(key).ok();
        let _reservation = self.budget.reserve(size.saturating_add(size_of::<Buffer>()) as u64)?;
        let buffer =
            Buffer { data: vec![0; size], is_static, version: self.ids.next_serial(), mapped_at: None, _reservation };
        self.objects.buffers.all.insert(key, buffer);
        Ok(())
    }

    fn write_buffer(&mut self, key: Key, offset: usize, bytes: &[u8]) -> GlResult {
        let buffer = self.objects.buffers.all.get_mut(&key).ok_or(GlError::Rejected)?;
        let place = buffer.data.get_mut(offset..).and_then(|rest| rest.get_mut(..bytes.len()));
        place.ok_or(GlError::Rejected)?.copy_from_slice(bytes);
        buffer.version = self.ids.next_serial();
        if buffer.is_static && !bytes.is_empty() {
            self.sink.push(Command::UploadGeometry(bytes.len() as u64));
        }
        Ok(())
    }
}

fn size(a: &Args, index: usize) -> GlResult<usize> {
    a.arg(index).i64().try_into().map_err(|_| GlError::Rejected)
}

fn define(gl: &mut Gl, a: &Args, is_static: bool) -> GlResult {
    let (key, holds_geometry) = (gl.cx.bound(a.u32(0))?, matches!(a.u32(0), GL_ARRAY_BUFFER | GL_ELEMENT_ARRAY_BUFFER));
    gl.create_buffer(key, size(a, 1)?, is_static && holds_geometry)?;
    gl.write_buffer(key, 0, a.arg(2).bytes().unwrap_or_default())
}

fn map(gl: &mut Gl, a: &Args, offset: usize) -> GlResult {
    gl.objects.buffers.map(Pointer { buffer: gl.cx.bound(a.u32(0))?, offset }, a.result().u64())
}

fn delete(gl: &mut Gl, a: &Args) -> GlResult {
    for name in a.arg(1).items().map(Value::u32) {
        gl.objects.buffers.remove(Key::Named(name)).ok();
        let Context { buffer_bindings: Bindings { array, pack, copy_read, copy_write }, arrays, unpack, .. } =
            &mut *gl.cx;
        let bindings = [array, pack, copy_read, copy_write, &mut arrays.object.element_buffer, &mut unpack.buffer];
        bindings.into_iter().filter(|bound| **bound == name).for_each(|bound| *bound = 0);
    }
    Ok(())
}
