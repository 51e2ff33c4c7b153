//! The draws and the vertex buffers of Direct3D 7 and 6.

use super::{DirectDraw, locks};
use crate::apitrace::{Call, Value};
use crate::com::device::DONOTCOPYDATA;
use crate::com::values::{self, index};
use crate::com::{Objects, OnDevice};
use crate::d3d::layout::{Element, Layout};
use crate::d3d::names::render;
use crate::d3d::resources::{Buffer, Contents, Resource, Resources};
use crate::d3d::settings::{Setting, StreamSource};
use crate::d3d::{Batch, Count, Indices, Process, Processing, Stream};
use crate::error::Result;
use crate::sink::Sink;

/// The bit that later gave a point's size is four bytes of padding here.
fn layout(fvf: u32) -> Layout {
    Layout { point_size: None, ..Layout::from_fvf(fvf) }
}

/// Where the vertices of a call are.
struct Vertices<'a> {
    layout: Layout,
    user_streams: Vec<Stream<'a>>,
    buffer: Option<StreamSource>,
}

impl<'a> Vertices<'a> {
    fn packed(fvf: Value, data: Value<'a>) -> Self {
        let layout = layout(fvf.u32());
        Self { user_streams: vec![Some((data.bytes().unwrap_or_default(), layout.stride))], layout, buffer: None }
    }

    /// Each part has a stream of its own.
    fn strided(fvf: Value, data: Value<'a>) -> Self {
        let mut layout = layout(fvf.u32());
        let after_position = layout.position.map_or(0, |position| position.encoding.bytes());
        layout.weights = layout.weights.map(|weights| Element { offset: after_position, ..weights });
        let Layout { position, normal, diffuse, specular, texcoords, .. } = &mut layout;
        for (stream, part) in [position, normal, diffuse, specular].into_iter().chain(texcoords).enumerate() {
            *part = part.map(|element| Element { stream, offset: 0, ..element });
        }
        let parts = ["position", "normal", "diffuse", "specular"].map(|name| data.member(name));
        let stream = |part: Value<'a>| {
            Some((part.member("lpvData").bytes().unwrap_or_default(), part.member("dwStride").u32() as usize))
        };
        let user_streams = parts.into_iter().chain(data.member("textureCoords").items().take(8)).map(stream).collect();
        Self { layout, user_streams, buffer: None }
    }

    fn in_buffer(draw: &mut DirectDraw, call: &Call, argument: usize) -> Option<Self> {
        let id = draw.part(call, argument)?.id;
        let Contents::Vertices(fvf) = draw.resources.buffer(id)?.contents else { return None };
        let layout = layout(fvf);
        let buffer = StreamSource { buffer: draw.resources.hold(id)?, offset: 0, stride: layout.stride };
        Some(Self { layout, user_streams: Vec::new(), buffer: Some(buffer) })
    }

    /// Has a device act on them. They are lit only if the call allows it.
    fn on_device(
        self,
        draw: &mut DirectDraw,
        device: u64,
        may_light: bool,
        act: impl FnOnce(&mut OnDevice, &Layout, &[Stream]),
    ) {
        let lights = draw.prepare_version6(device).map(|has_material| has_material && self.layout.normal.is_some());
        let Some(mut on) = draw.on_device(device) else { return };
        let state = on.device.settings.render.get(render::LIGHTING);
        on.device.settings.set(Setting::Render(render::LIGHTING, (may_light && lights.unwrap_or(state != 0)).into()));
        on.device.settings.streams[0] = self.buffer;
        act(&mut on, &self.layout, &self.user_streams);
        on.device.settings.streams[0] = None;
        on.device.settings.set(Setting::Render(render::LIGHTING, state));
    }

    /// `count` is the place among the arguments of the number of vertices or indices. The flags follow it.
    fn draw(self, draw: &mut DirectDraw, call: &Call, indices: Indices, count: usize) {
        const DONOTLIGHT: u32 = 0x10;
        if let Indices::User { data, .. } = indices
            && data.len() < 2 * index(call, count)
            && call.arg(count).i32() > 0
        {
            return draw.sink.unsound(
                "a draw is skipped: apitrace kept only some of its indices, as it does for strided draws of Direct3D 6; \
                 record with another of the program's renderers if it has one",
            );
        }
        let device = draw.object(call, 0);
        let may_light = call.arg(count + 1).u32() & DONOTLIGHT == 0 || !draw.version6.has_device(device);
        self.on_device(draw, device, may_light, |on, layout, user_streams| {
            let (primitive_type, count) = (call.arg(1).u32(), Count::Vertices(call.arg(count).u32()));
            on.device.draw(&Batch { primitive_type, count, indices, user_streams }, layout, on.resources, on.sink);
        });
    }

    /// `ProcessVertices`, from the vertex `first` on.
    fn process(self, draw: &mut DirectDraw, call: &Call, first: usize) {
        const LIGHT: u32 = 0x400;
        let Some(to) = draw.part(call, 0) else { return };
        self.on_device(draw, draw.object(call, 6), call.arg(1).u32() & LIGHT != 0, |on, layout, user_streams| {
            let process = Process {
                user_streams,
                source: first..first + index(call, 3),
                destination: (to.id, index(call, 2)),
                output: None,
                copies: call.arg(7).u32() & DONOTCOPYDATA == 0,
            };
            on.device.process_vertices(layout, process, on.resources, on.sink);
        });
    }
}

fn indices(data: Value, base: u32) -> Indices {
    Indices::User { data: data.bytes().unwrap_or_default(), size: 2, base: base.into() }
}

pub fn primitive(draw: &mut DirectDraw, call: &Call) {
    Vertices::packed(call.arg(2), call.arg(3)).draw(draw, call, Indices::None(0), 4);
}

pub fn indexed_primitive(draw: &mut DirectDraw, call: &Call) {
    Vertices::packed(call.arg(2), call.arg(3)).draw(draw, call, indices(call.arg(5), 0), 6);
}

pub fn primitive_strided(draw: &mut DirectDraw, call: &Call) {
    Vertices::strided(call.arg(2), call.arg(3)).draw(draw, call, Indices::None(0), 4);
}

pub fn indexed_primitive_strided(draw: &mut DirectDraw, call: &Call) {
    Vertices::strided(call.arg(2), call.arg(3)).draw(draw, call, indices(call.arg(5), 0), 6);
}

pub fn primitive_from_buffer(draw: &mut DirectDraw, call: &Call) {
    if let Some(vertices) = Vertices::in_buffer(draw, call, 2) {
        vertices.draw(draw, call, Indices::None(index(call, 3)), 4);
    }
}

/// `base` is added to each index, and `argument` is the place of the indices among the arguments.
pub fn indexed_from_buffer(draw: &mut DirectDraw, call: &Call, base: u32, argument: usize) {
    if let Some(vertices) = Vertices::in_buffer(draw, call, 2) {
        vertices.draw(draw, call, indices(call.arg(argument), base), argument + 1);
    }
}

pub fn process_vertices(draw: &mut DirectDraw, call: &Call) {
    if let Some(vertices) = Vertices::in_buffer(draw, call, 4) {
        vertices.process(draw, call, index(call, 5));
    }
}

pub fn process_vertices_strided(draw: &mut DirectDraw, call: &Call) {
    Vertices::strided(call.arg(5), call.arg(4)).process(draw, call, 0);
}

impl DirectDraw {
    pub(super) fn create_vertex_buffer(&mut self, call: &Call) -> Result<()> {
        const SYSTEMMEMORY: u32 = 0x800;
        let [caps, fvf, count] = ["dwCaps", "dwFVF", "dwNumVertices"].map(|name| call.arg(1).member(name).u32());
        let resident =
            caps & SYSTEMMEMORY == 0 && self.devices.values().any(|device| device.processing == Processing::Hardware);
        let buffer = Buffer::new(count.saturating_mul(layout(fvf).stride as u32), Contents::Vertices(fvf), resident);
        self.resources.create(Resource::Buffer(buffer), Some(values::output(call.arg(2))), &mut self.sink).map(drop)
    }
}

/// A buffer that is refilled as drawing goes on is dynamic, and the card reads it from the host's memory.
pub fn lock_buffer(resources: &mut Resources, call: &Call, _: &mut Sink) {
    const NOOVERWRITE_OR_DISCARD: u32 = 0x3000;
    let Some(this) = resources.find(call.arg(0).u64()) else { return };
    if let Some(Resource::Buffer(buffer)) = resources.get_mut(this.id) {
        buffer.resident &= call.arg(1).u32() & NOOVERWRITE_OR_DISCARD == 0;
    }
    resources.lock_buffer(this.id, 0, values::output(call.arg(2)), locks::access(call.arg(1)));
}
