//! Draw calls.

use super::Device;
use crate::d3d::layout::Layout;
use crate::d3d::lookup;
use crate::d3d::names::render;
use crate::d3d::pipeline::{self, BoundTexture};
use crate::d3d::resources::{Contents, Resource, Resources};
use crate::d3d::settings::STAGES;
use crate::d3d::vertices::{self, Streams};
use crate::error::{Limit, Result};
use crate::sink::Sink;
use crate::texels::little_endian;
use fillrate_stream::{Command, Draw, Primitive, Space};
use std::ops::Range;
use std::sync::Arc;

/// Room for 2^20 triangles.
const INDICES: Limit = Limit { most: 1 << 22, what: "vertices or indices in a Direct3D draw" };
/// Each is decoded, whether or not an index names it.
pub(super) const VERTICES: Limit =
    Limit { most: 1 << 21, what: "vertices from the lowest to the highest index of a Direct3D draw" };

/// Each `D3DPRIMITIVETYPE`, with the vertices that a primitive adds and those that the first takes besides.
const PRIMITIVES: [(Primitive, u64, u64); 6] = [
    (Primitive::Points, 1, 0),
    (Primitive::Lines, 2, 0),
    (Primitive::LineStrip, 1, 1),
    (Primitive::Triangles, 3, 0),
    (Primitive::TriangleStrip, 1, 2),
    (Primitive::TriangleFan, 1, 2),
];

pub enum Indices<'a> {
    /// Vertices in order, from this one.
    None(usize),
    /// From this place in the device's index buffer.
    Bound(usize),
    /// In the program's own memory, of so many bytes each.
    User(&'a [u8], usize),
}

pub struct Batch<'a> {
    pub primitive_type: u32,
    pub primitives: u32,
    pub indices: Indices<'a>,
    /// Vertices in the program's own memory, and their stride, in place of stream 0.
    pub user_vertices: Option<(&'a [u8], usize)>,
}

/// The vertices that a draw uses, and its indices counted from the first of them.
type Selection = (Range<usize>, Option<Arc<[u32]>>);

impl Device {
    pub fn draw(&mut self, batch: &Batch, layout: &Layout, resources: &mut Resources, sink: &mut Sink) -> Result<()> {
        let Some((primitive, each, first)) = lookup(&PRIMITIVES, batch.primitive_type).filter(|_| batch.primitives > 0)
        else {
            return Ok(());
        };
        let count = INDICES.check(u64::from(batch.primitives) * each + first)?;
        let selection = self.select(&batch.indices, count, resources);
        VERTICES.check(selection.as_ref().map_or(0, |(range, _)| range.len() as u64))?;
        let Some(mut draw) =
            selection.and_then(|selection| self.fetch(batch.user_vertices, layout, selection, resources))
        else {
            sink.unsound("a draw is skipped: its vertices or indices are not set, or lie past the end of their buffer");
            return Ok(());
        };
        draw.primitive = primitive;
        self.warn(sink);
        let textures = self.bind_textures(resources, sink);
        let Some(surfaces) = self.aim(resources, sink) else { return Ok(()) };
        let mut state = sink.state().clone();
        state.target = surfaces.target;
        pipeline::translate(&self.settings, &textures, surfaces.stencil_mask, &mut draw, &mut state);
        sink.set_state(&state);
        sink.push(Command::Draw(draw));
        self.touch_target(resources);
        Ok(())
    }

    /// The range comes from the indices themselves: programs often get the one that they declare wrong.
    fn select(&self, indices: &Indices, count: usize, resources: &Resources) -> Option<Selection> {
        let (bytes, size, base) = match *indices {
            Indices::None(first) => return Some((first..first + count, None)),
            Indices::User(bytes, size) => (bytes, size, 0),
            Indices::Bound(first) => {
                let (buffer, base) = self.settings.indices.as_ref()?;
                let buffer = resources.buffer(buffer.id())?;
                let Contents::Indices(size) = buffer.contents else { return None };
                (buffer.bytes().get(first * size..)?, size, *base as usize)
            }
        };
        let indices: Vec<u32> = bytes.get(..count * size)?.chunks(size).map(little_endian).collect();
        let (lowest, highest) =
            indices.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
        let range = base + lowest as usize..base + highest as usize + 1;
        Some((range, Some(indices.iter().map(|index| index - lowest).collect())))
    }

    pub(super) fn fetch(
        &self,
        user_vertices: Option<(&[u8], usize)>,
        layout: &Layout,
        (range, indices): Selection,
        resources: &Resources,
    ) -> Option<Draw> {
        let buffer = |stream: usize| {
            let (hold, stride) = self.settings.streams[stream].as_ref()?;
            Some((resources.buffer(hold.id())?, *stride as usize))
        };
        let mut streams: Streams =
            std::array::from_fn(|stream| buffer(stream).map(|(buffer, stride)| (buffer.bytes(), stride)));
        streams[0] = user_vertices.or(streams[0]);
        let positions =
            layout.position.and_then(|position| buffer(position.stream)).filter(|_| user_vertices.is_none());
        Some(
            Draw::default()
                .with_space(if layout.transformed { Space::Window } else { Space::Object })
                .with_vertices(vertices::decode(layout, &streams, range, &self.settings.render)?)
                .with_indices(indices)
                .with_resident(positions.is_some_and(|(buffer, _)| buffer.resident)),
        )
    }

    fn warn(&self, sink: &mut Sink) {
        if self.settings.pixel_shader != 0 {
            sink.unsound(
                "pixel shaders are beyond the period, and the texture stages stand in; record with shaders turned off",
            );
        }
        if self.settings.render.float(render::PATCHSEGMENTS) > 1.0 {
            sink.unsound("N-patches are beyond the period, and are drawn flat; record with tessellation turned off");
        }
    }

    fn bind_textures(&self, resources: &mut Resources, sink: &mut Sink) -> [Option<BoundTexture>; STAGES] {
        let mut textures = [None; STAGES];
        for stage in pipeline::sampled_stages(&self.settings) {
            let what = match self.settings.textures[stage].as_ref().and_then(|hold| resources.get_mut(hold.id())) {
                Some(Resource::Pixmap(pixmap)) => {
                    textures[stage] = Some(pixmap.bind(self.palettes.get(&self.settings.palette), sink));
                    continue;
                }
                Some(Resource::Unsupported(what)) => what,
                Some(Resource::Depth(_)) => "a depth texture",
                Some(Resource::Buffer(_)) | None => continue,
            };
            sink.unsound(format!(
                "{what} is not supported, and its stage is left out; record with simpler graphics settings"
            ));
        }
        textures
    }
}
