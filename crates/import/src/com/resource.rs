//! The creation of Direct3D 8's and 9's buffers, textures and surfaces, and their own methods.
//!
//! After `this`, a texture's methods name a level and a cube's a face and a level. `SELECTORS` is how many of
//! these come.

use super::values::{self, index};
use super::{Method, OnDevice};
use crate::apitrace::{Call, Value};
use crate::d3d::Processing;
use crate::d3d::format::PixelFormat;
use crate::d3d::resources::{Access, Buffer, Contents, Part, Pixmap, Pool, Resource, Resources, Shape};
use crate::error::Result;
use crate::sink::Sink;
use fillrate_stream::WarningKind;

/// `D3DUSAGE_`
const RENDER_TARGET: u32 = 0x1;
const SOFTWARE_PROCESSING: u32 = 0x10;
const DYNAMIC: u32 = 0x200;
const AUTOGENMIPMAP: u32 = 0x400;

/// The device's methods that create one.
pub fn creator<I>(method: &str) -> Option<Method<I>> {
    Some(Method::TryDevice(match method {
        "CreateTexture" => |on, call| create_texture(on, call, Shape::surface(size(call)), 3),
        "CreateCubeTexture" => |on, call| {
            create_texture(on, call, Shape { cube: true, ..Shape::surface((call.arg(1).u32(), call.arg(1).u32())) }, 2)
        },
        "CreateVolumeTexture" => |on, call| create(on, Resource::Unsupported("a volume texture"), call.arg(8)),
        "CreateVertexBuffer" => |on, call| create_buffer(on, call, Contents::Vertices(call.arg(3).u32())),
        "CreateIndexBuffer" => |on, call| create_buffer(on, call, Contents::Indices(values::index_bytes(call.arg(3)))),
        _ => return None,
    }))
}

/// The methods of an interface, which is named without its prefix and its version.
pub fn own<I>(interface: &str, method: &str) -> Option<Method<I>> {
    Some(Method::Resource(match (interface, method) {
        (_, "QueryInterface") => get_surface::<0, 2>,
        (_, "Lock") => lock_buffer,
        (_, "PreLoad") => |resources, call, sink| pixmap(resources, call).into_iter().for_each(|it| it.preload(sink)),
        (_, "SetLOD") => {
            |resources, call, _| pixmap(resources, call).into_iter().for_each(|it| it.set_largest_level(index(call, 1)))
        }
        (_, "Unlock") | ("Surface", "UnlockRect") => unlock::<0>,
        ("Surface", "LockRect") => lock_rect::<0>,
        ("Texture", "LockRect") => lock_rect::<1>,
        ("Texture", "UnlockRect") => unlock::<1>,
        ("Texture", "GetSurfaceLevel") => get_surface::<1, 2>,
        ("Texture", "AddDirtyRect") => |resources, call, _| add_dirty_rect(resources, call, 0, 1),
        ("CubeTexture", "LockRect") => lock_rect::<2>,
        ("CubeTexture", "UnlockRect") => unlock::<2>,
        ("CubeTexture", "GetCubeMapSurface") => get_surface::<2, 3>,
        ("CubeTexture", "AddDirtyRect") => |resources, call, _| add_dirty_rect(resources, call, index(call, 1), 2),
        // A volume is reported where it is sampled.
        (_, "LockBox" | "UnlockBox" | "AddDirtyBox") => return Some(Method::Ignored),
        _ => return None,
    }))
}

pub fn pool(pool: Value, usage: u32) -> Pool {
    match pool.u32() {
        _ if usage & RENDER_TARGET != 0 => Pool::Target,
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

/// The arguments from `first` on are the levels, the usage, the format, the pool and the output.
fn create_texture(on: &mut OnDevice, call: &Call, shape: Shape, first: usize) -> Result<()> {
    let [levels, usage, format] = [0, 1, 2].map(|place| call.arg(first + place).u32());
    let generates_levels = usage & AUTOGENMIPMAP != 0;
    let shape = Shape { levels: if generates_levels { 1 } else { levels }, ..shape };
    let mut resource = on.resources.describe(shape, PixelFormat::from_code(format), pool(call.arg(first + 3), usage));
    if let Resource::Pixmap(pixmap) = &mut resource {
        pixmap.generates_levels = generates_levels;
    }
    create(on, resource, call.arg(first + 4))
}

/// A lone surface, whose size and format are the first arguments, and whose address is written to `output`.
pub fn create_surface(on: &mut OnDevice, call: &Call, pool: Pool, output: usize) -> Result<()> {
    let resource = on.resources.describe(Shape::surface(size(call)), PixelFormat::from_code(call.arg(3).u32()), pool);
    create(on, resource, call.arg(output))
}

/// The same for a render target or a depth buffer.
pub fn create_target(on: &mut OnDevice, call: &Call, output: usize) -> Result<()> {
    create_surface(on, call, Pool::Target, output)?;
    // A depth buffer takes the samples of the window that it serves.
    let surface = on.resources.find(values::output(call.arg(output))).and_then(|part| on.resources.pixmap(part.id));
    if let Some(pixmap) = surface.filter(|_| call.arg(4).bool()) {
        pixmap.wants_samples = true;
    }
    Ok(())
}

fn create_buffer(on: &mut OnDevice, call: &Call, contents: Contents) -> Result<()> {
    let usage = call.arg(2).u32();
    let is_static = usage & (DYNAMIC | SOFTWARE_PROCESSING) == 0 && pool(call.arg(4), usage) != Pool::System;
    let resident =
        is_static && matches!(contents, Contents::Vertices(_)) && on.device.processing != Processing::Software;
    create(on, Resource::Buffer(Buffer::new(call.arg(1).u32(), contents, resident)), call.arg(5))
}

/// The surface or buffer that a method is called on.
fn part<const SELECTORS: usize>(resources: &mut Resources, call: &Call) -> Option<Part> {
    let this = resources.find(call.arg(0).u64())?;
    let (face, level) = match SELECTORS {
        0 => return Some(this),
        1 => (0, index(call, 1)),
        _ => (index(call, 1), index(call, 2)),
    };
    Some(Part { plane: resources.pixmap(this.id).map_or(Some(0), |pixmap| pixmap.plane(face, level))?, ..this })
}

fn pixmap<'a>(resources: &'a mut Resources, call: &Call) -> Option<&'a mut Pixmap> {
    resources.pixmap(resources.find(call.arg(0).u64())?.id)
}

/// `OUTPUT` is the argument through which the address is written.
fn get_surface<const SELECTORS: usize, const OUTPUT: usize>(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    if let Some(surface) = part::<SELECTORS>(resources, call) {
        resources.bind(values::output(call.arg(OUTPUT)), surface, sink);
    }
}

fn access(flags: Value) -> Access {
    const READONLY: u32 = 0x10;
    const DISCARD: u32 = 0x2000;
    const NO_DIRTY_UPDATE: u32 = 0x8000;
    let has = |flag| flags.u32() & flag != 0;
    Access { reads: true, writes: !has(READONLY), discards: has(DISCARD), marks_dirty: !has(NO_DIRTY_UPDATE) }
}

fn lock_buffer(resources: &mut Resources, call: &Call, _: &mut Sink) {
    if let Some(this) = part::<0>(resources, call) {
        resources.lock_buffer(this.id, index(call, 1), values::output(call.arg(3)), access(call.arg(4)));
    }
}

fn lock_rect<const SELECTORS: usize>(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    if let Some(surface) = part::<SELECTORS>(resources, call) {
        let [locked, rect, flags] = [1, 2, 3].map(|place| call.arg(SELECTORS + place));
        let memory = (locked.member("pBits").u64(), locked.member("Pitch").u32() as usize);
        resources.lock_pixels(surface, values::rect(rect), memory, access(flags), sink);
    }
}

fn unlock<const SELECTORS: usize>(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    if part::<SELECTORS>(resources, call).is_some_and(|part| resources.unlock(part)) {
        let message = "the recording lacks what was written to a lock, as when several levels are locked at once";
        sink.notice(WarningKind::Approximate, message);
    }
}

/// `rect` is the place of the rectangle among the arguments.
fn add_dirty_rect(resources: &mut Resources, call: &Call, face: usize, rect: usize) {
    if let Some(pixmap) = pixmap(resources, call) {
        pixmap.add_dirty_rect(face, values::rect(call.arg(rect)));
    }
}

/// The recorder's own `memcpy`.
pub fn memcpy(resources: &mut Resources, call: &Call, sink: &mut Sink) {
    resources.write(call.arg(0).u64(), call.arg(1).bytes().unwrap_or_default(), sink);
}
