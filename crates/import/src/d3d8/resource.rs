//! The creation of buffers, textures and surfaces, and their own methods.
//!
//! After `this`, a texture's methods name a level and a cube's a face and a level. `SELECTORS` is how many of
//! these come.

use super::{OnDevice, values};
use crate::apitrace::{Call, Value};
use crate::d3d::resources::{Buffer, Contents, LockFlags, Part, Pool, Resource, Resources, Shape};
use crate::error::Result;
use crate::sink::Sink;

/// `D3DUSAGE_`
const RENDER_TARGET: u32 = 0x1;
const SOFTWARE_PROCESSING: u32 = 0x10;
const DYNAMIC: u32 = 0x200;

fn pool(pool: Value, usage: Value) -> Pool {
    match pool.u32() {
        _ if usage.u32() & RENDER_TARGET != 0 => Pool::Target,
        0 => Pool::Video,
        1 => Pool::Managed,
        _ => Pool::System,
    }
}

fn size(call: &Call) -> (u32, u32) {
    (call.arg(1).u32(), call.arg(2).u32())
}

fn create(on: &mut OnDevice, resource: Resource, output: Value) -> Result<()> {
    on.resources.create(resource, Some(values::output(output)), on.sink).map(drop)
}

fn create_pixels(on: &mut OnDevice, shape: Shape, format: Value, pool: Pool, output: Value) -> Result<()> {
    let resource = on.resources.describe(shape, format.u32(), pool, on.sink);
    create(on, resource, output)
}

pub fn create_texture(on: &mut OnDevice, call: &Call) -> Result<()> {
    let shape = Shape { size: size(call), levels: call.arg(3).u32(), cube: false };
    create_pixels(on, shape, call.arg(5), pool(call.arg(6), call.arg(4)), call.arg(7))
}

pub fn create_cube_texture(on: &mut OnDevice, call: &Call) -> Result<()> {
    let shape = Shape { size: (call.arg(1).u32(), call.arg(1).u32()), levels: call.arg(2).u32(), cube: true };
    create_pixels(on, shape, call.arg(4), pool(call.arg(5), call.arg(3)), call.arg(6))
}

pub fn create_volume_texture(on: &mut OnDevice, call: &Call) -> Result<()> {
    create(on, Resource::Unsupported("a volume texture"), call.arg(8))
}

/// A render target or a depth buffer, whose address is written to the argument `output`.
pub fn create_target(on: &mut OnDevice, call: &Call, output: usize) -> Result<()> {
    if call.arg(4).bool() {
        on.sink.unsound(crate::d3d::MULTISAMPLING);
    }
    create_pixels(on, Shape::surface(size(call)), call.arg(3), Pool::Target, call.arg(output))
}

pub fn create_image_surface(on: &mut OnDevice, call: &Call) -> Result<()> {
    create_pixels(on, Shape::surface(size(call)), call.arg(3), Pool::System, call.arg(4))
}

pub fn create_buffer(on: &mut OnDevice, call: &Call, contents: Contents) -> Result<()> {
    let is_static =
        call.arg(2).u32() & (DYNAMIC | SOFTWARE_PROCESSING) == 0 && pool(call.arg(4), call.arg(2)) != Pool::System;
    let buffer = Buffer::new(
        call.arg(1).u32(),
        contents,
        is_static
            && matches!(contents, Contents::Vertices(_))
            && on.device.processing != crate::d3d::Processing::Software,
    );
    create(on, Resource::Buffer(buffer), call.arg(5))
}

pub fn reclaim(on: &mut OnDevice, output: Value) -> Result<()> {
    on.resources.reclaim(values::output(output));
    Ok(())
}

/// The surface or buffer that a method is called on.
fn part<const SELECTORS: usize>(resources: &mut Resources, call: &Call) -> Option<Part> {
    let this = resources.find(call.arg(0).u64())?;
    let selector = |argument| call.arg(argument).u32() as usize;
    let (face, level) = match SELECTORS {
        0 => return Some(this),
        1 => (0, selector(1)),
        _ => (selector(1), selector(2)),
    };
    Some(Part { plane: resources.pixmap(this.id).map_or(Some(0), |pixmap| pixmap.plane(face, level))?, ..this })
}

pub fn query_interface(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    if let Some(this) = part::<0>(resources, call) {
        resources.bind(values::output(call.arg(2)), this, sink);
    }
}

pub fn get_surface<const SELECTORS: usize>(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    if let Some(surface) = part::<SELECTORS>(resources, call) {
        resources.bind(values::output(call.arg(SELECTORS + 1)), surface, sink);
    }
}

pub fn lock_buffer(resources: &mut Resources, call: &Call, _: &mut Sink) {
    if let Some(this) = part::<0>(resources, call) {
        let flags = LockFlags::from_bits_truncate(call.arg(4).u32());
        resources.lock_buffer(this.id, call.arg(1).u32() as usize, values::output(call.arg(3)), flags);
    }
}

pub fn lock_rect<const SELECTORS: usize>(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    if let Some(surface) = part::<SELECTORS>(resources, call) {
        let [locked, rect, flags] = [1, 2, 3].map(|place| call.arg(SELECTORS + place));
        let memory = (locked.member("pBits").u64(), locked.member("Pitch").u32() as usize);
        resources.lock_pixels(surface, values::rect(rect), memory, LockFlags::from_bits_truncate(flags.u32()), sink);
    }
}

pub fn unlock<const SELECTORS: usize>(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    if let Some(part) = part::<SELECTORS>(resources, call) {
        resources.unlock(part, sink);
    }
}

/// `rect` is the place of the rectangle among the arguments.
pub fn add_dirty_rect(resources: &mut Resources, call: &Call, face: usize, rect: usize) {
    if let Some(pixmap) = part::<0>(resources, call).and_then(|this| resources.pixmap(this.id)) {
        pixmap.add_dirty_rect(face, values::rect(call.arg(rect)));
    }
}

pub fn set_lod(resources: &mut Resources, call: &Call, _: &mut Sink) {
    if let Some(pixmap) = part::<0>(resources, call).and_then(|this| resources.pixmap(this.id)) {
        pixmap.set_largest_level(call.arg(1).u32() as usize);
    }
}
