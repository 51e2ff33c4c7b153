//! Buffer objects, and the regions of its own memory that old recorders announce.

use super::prelude::*;
use crate::apitrace::Value;
use crate::budget::Charge;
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
        gl.write_buffer(key, size(a, 1)?, a.arg(3).bytes().ok_or(Fault::Rejected)?)
    }),
    Function::direct("glCopyBufferSubData", |gl, a| {
        let source = gl.objects.buffers.at(Pointer { buffer: gl.cx.bound(a.u32(0))?, offset: size(a, 2)? })?.1;
        let (bytes, key) = (source.get(..size(a, 4)?).ok_or(Fault::Rejected)?.to_vec(), gl.cx.bound(a.u32(1))?);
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
        let to = gl.objects.buffers.at_address(a.arg(0).u64()).ok_or(Fault::MissingData)?;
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
    _charge: Charge,
}

#[derive(Default)]
pub struct Buffers {
    all: FxHashMap<Key, Buffer>,
    mapped: Regions<Pointer>,
}

impl Buffers {
    /// What a pointer argument that is no blob means while the buffer of this name is bound.
    pub fn resolve(&self, pointer: Value, bound: u32) -> Option<Pointer> {
        match bound {
            0 => self.at_address(pointer.u64()),
            name => Some(Pointer { buffer: Key::Named(name), offset: pointer.u64().try_into().ok()? }),
        }
    }

    /// The buffer that a pointer leads to, and its bytes from there on.
    pub fn at(&self, pointer: Pointer) -> Outcome<(&Buffer, &[u8])> {
        let buffer = self.all.get(&pointer.buffer).ok_or(Fault::MissingData)?;
        Ok((buffer, buffer.data.get(pointer.offset..).ok_or(Fault::MissingData)?))
    }

    /// The bytes that a pointer argument leads to, whether they are in a blob or a buffer.
    pub fn bytes<'a>(&'a self, pointer: Value<'a>, bound: u32) -> Outcome<&'a [u8]> {
        match pointer.bytes() {
            Some(blob) => Ok(blob),
            None => Ok(self.at(self.resolve(pointer, bound).ok_or(Fault::MissingData)?)?.1),
        }
    }

    fn at_address(&self, address: u64) -> Option<Pointer> {
        self.mapped.find(address).map(|(start, offset)| start.plus(offset as usize))
    }

    fn map(&mut self, start: Pointer, address: u64) -> Outcome {
        self.unmap(start.buffer);
        let buffer = self.all.get_mut(&start.buffer).filter(|_| address != 0).ok_or(Fault::Rejected)?;
        self.mapped.map(address, buffer.data.len().saturating_sub(start.offset) as u64, start);
        set(&mut buffer.mapped_at, Some(address))
    }

    fn unmap(&mut self, key: Key) {
        if let Some(address) = self.all.get_mut(&key).and_then(|buffer| buffer.mapped_at.take()) {
            self.mapped.unmap(address);
        }
    }

    fn remove(&mut self, key: Key) -> Outcome {
        self.unmap(key);
        self.all.remove(&key).map(drop).ok_or(Fault::Rejected)
    }
}

/// The bindings that no other state holds.
#[derive(Default)]
pub struct Bindings {
    pub array: u32,
    pub pack: u32,
    copy_read: u32,
    copy_write: u32,
}

impl Context {
    fn binding(&mut self, target: u32) -> Outcome<&mut u32> {
        Ok(match target {
            GL_ARRAY_BUFFER => &mut self.buffer_bindings.array,
            GL_ELEMENT_ARRAY_BUFFER => &mut self.arrays.object.element_buffer,
            GL_PIXEL_UNPACK_BUFFER => &mut self.unpack.buffer,
            GL_PIXEL_PACK_BUFFER => &mut self.buffer_bindings.pack,
            GL_COPY_READ_BUFFER => &mut self.buffer_bindings.copy_read,
            GL_COPY_WRITE_BUFFER => &mut self.buffer_bindings.copy_write,
            other => return Err(Fault::Enum(other)),
        })
    }

    fn bound(&mut self, target: u32) -> Outcome<Key> {
        let name = *self.binding(target)?;
        require(name != 0).map(|()| Key::Named(name))
    }
}

impl Gl {
    fn create_buffer(&mut self, key: Key, size: usize, is_static: bool) -> Outcome {
        // It is no error that there was none.
        self.objects.buffers.remove(key).ok();
        let _charge = self.budget.another(size.saturating_add(size_of::<Buffer>()) as u64)?;
        let buffer = Buffer { data: vec![0; size], is_static, version: self.serial.take(), mapped_at: None, _charge };
        self.objects.buffers.all.insert(key, buffer);
        Ok(())
    }

    fn write_buffer(&mut self, key: Key, offset: usize, bytes: &[u8]) -> Outcome {
        let buffer = self.objects.buffers.all.get_mut(&key).ok_or(Fault::Rejected)?;
        let place = buffer.data.get_mut(offset..).and_then(|rest| rest.get_mut(..bytes.len()));
        place.ok_or(Fault::Rejected)?.copy_from_slice(bytes);
        buffer.version = self.serial.take();
        if buffer.is_static && !bytes.is_empty() {
            self.sink.push(Command::UploadGeometry(bytes.len() as u64));
        }
        Ok(())
    }
}

fn size(a: &Args, index: usize) -> Outcome<usize> {
    a.arg(index).i64().try_into().map_err(|_| Fault::Rejected)
}

fn define(gl: &mut Gl, a: &Args, is_static: bool) -> Outcome {
    let (key, holds_geometry) = (gl.cx.bound(a.u32(0))?, matches!(a.u32(0), GL_ARRAY_BUFFER | GL_ELEMENT_ARRAY_BUFFER));
    gl.create_buffer(key, size(a, 1)?, is_static && holds_geometry)?;
    gl.write_buffer(key, 0, a.arg(2).bytes().unwrap_or_default())
}

fn map(gl: &mut Gl, a: &Args, offset: usize) -> Outcome {
    gl.objects.buffers.map(Pointer { buffer: gl.cx.bound(a.u32(0))?, offset }, a.result().u64())
}

fn delete(gl: &mut Gl, a: &Args) -> Outcome {
    for name in a.arg(1).items().map(Value::u32) {
        gl.objects.buffers.remove(Key::Named(name)).ok();
        let Context { buffer_bindings: Bindings { array, pack, copy_read, copy_write }, arrays, unpack, .. } =
            &mut *gl.cx;
        let bindings = [array, pack, copy_read, copy_write, &mut arrays.object.element_buffer, &mut unpack.buffer];
        bindings.into_iter().filter(|bound| **bound == name).for_each(|bound| *bound = 0);
    }
    Ok(())
}
