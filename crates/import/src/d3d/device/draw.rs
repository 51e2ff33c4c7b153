//! Draw calls.

use super::{Device, Processing};
use crate::d3d::layout::Layout;
use crate::d3d::lookup;
use crate::d3d::names::render;
use crate::d3d::pipeline::{self, BoundTexture};
use crate::d3d::resources::{Contents, Hold, Resource, Resources};
use crate::d3d::selection::Selection;
use crate::d3d::settings::STAGES;
use crate::d3d::vertices::{self, Stream, Streams};
use crate::sink::Sink;
use crate::texels::little_endian;
use fillrate_stream::{Command, Draw, Primitive, Space, State, Submission, WarningKind};
use std::sync::Arc;

/// The most vertices or indices in a draw: room for 2^20 triangles.
pub(super) const MAX_VERTICES: u64 = 1 << 22;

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
    /// From a place in the device's index buffer, with a number that is added to each.
    Bound { first: usize, base: i64 },
    /// In the program's own memory, of so many bytes each.
    User { data: &'a [u8], size: usize, base: i64 },
}

/// How much a draw call asks for.
#[derive(Clone, Copy)]
pub enum Count {
    Primitives(u32),
    /// Vertices, or indices if it has those.
    Vertices(u32),
}

pub struct Batch<'a> {
    pub primitive_type: u32,
    pub count: Count,
    pub indices: Indices<'a>,
    /// Vertices in the program's own memory, in place of the first streams.
    pub user_streams: &'a [Stream<'a>],
}

impl Batch<'_> {
    /// Its primitive and its number of vertices or indices, unless it draws nothing.
    fn shape(&self, sink: &mut Sink) -> Option<(Primitive, usize)> {
        let (Count::Primitives(asked) | Count::Vertices(asked)) = self.count;
        let Some((primitive, each, first)) = lookup(&PRIMITIVES, self.primitive_type).filter(|_| asked as i32 >= 0)
        else {
            sink.notice(WarningKind::Ignored, "a draw has a negative count or an unknown primitive, and draws nothing");
            return None;
        };
        let primitives = match self.count {
            Count::Primitives(count) => count.into(),
            Count::Vertices(count) => u64::from(count).saturating_sub(first) / each,
        };
        let count = primitives * each + first;
        if count > MAX_VERTICES {
            sink.unsound(format!("a draw is skipped: it goes past the limit of {MAX_VERTICES} vertices or indices"));
        }
        (primitives > 0 && count <= MAX_VERTICES).then_some((primitive, count as usize))
    }
}

impl Device {
    pub fn draw(&mut self, batch: &Batch, layout: &Layout, resources: &mut Resources, sink: &mut Sink) {
        let Some((primitive, count)) = batch.shape(sink) else { return };
        let streams = self.streams(batch.user_streams, resources);
        let fetched = self.select(&batch.indices, count, resources).and_then(|(selection, indices)| {
            Some((self.fetch(layout, &streams, &selection)?.with_indices(indices), selection))
        });
        let Some((draw, selection)) = fetched else {
            return sink.unsound(
                "a draw is skipped: its vertices or indices are not set, or lie past the end of their buffer",
            );
        };
        let read = pipeline::read_elements(&self.settings, layout);
        if read.into_iter().any(|element| vertices::overruns(element, &streams, &selection)) {
            sink.notice(
                WarningKind::Approximate,
                "parts of vertices lie past the end of their buffer, and read as zero",
            );
        }
        let software_transform = !layout.transformed && self.transforms_on_host();
        let resident = batch.user_streams.is_empty() && !software_transform && self.is_resident(layout, resources);
        let mut draw =
            draw.with_primitive(primitive).with_resident(resident).with_software_transform(software_transform);
        pipeline::gaps(&self.settings).for_each(|(kind, message)| sink.notice(kind, message));
        let textures = self.bind_textures(resources, sink);
        let Some(surfaces) = self.aim(resources, sink) else { return };
        let mut state = State::clone(sink.state());
        state.target = surfaces.target;
        pipeline::translate(&self.settings, &textures, surfaces.stencil_mask, &mut draw, &mut state);
        sink.set_state(&state);
        sink.push(Command::Draw(draw.with_submission(Submission::Runtime)));
        self.touch_target(resources);
        if let Some(depth) = surfaces.depth.and_then(|(id, _)| resources.depth(id)) {
            depth.drawn |= state.depth.is_some_and(|test| test.write);
        }
    }

    fn transforms_on_host(&self) -> bool {
        match self.processing {
            Processing::Hardware => false,
            Processing::Software => true,
            Processing::Mixed => self.settings.render.is_on(render::SOFTWAREVERTEXPROCESSING),
        }
    }

    /// The vertices come from the indices themselves: programs often get the range that they declare wrong.
    fn select(
        &self,
        indices: &Indices,
        count: usize,
        resources: &Resources,
    ) -> Option<(Selection, Option<Arc<[u32]>>)> {
        let (bytes, size, base) = match *indices {
            Indices::None(first) => return Some((Selection::Range(first..first + count), None)),
            Indices::User { data, size, base } => (data, size, base),
            Indices::Bound { first, base } => {
                let (buffer, own_base) = self.settings.indices.as_ref()?;
                let buffer = resources.buffer(buffer.id())?;
                let Contents::Indices(size) = buffer.contents else { return None };
                (buffer.bytes().get(first * size..)?, size, base + i64::from(*own_base))
            }
        };
        let indices: Vec<u32> = bytes.get(..count * size)?.chunks(size).map(little_endian).collect();
        Selection::named(&indices, base).map(|(selection, indices)| (selection, Some(indices)))
    }

    pub(super) fn streams<'a>(&self, user_streams: &[Stream<'a>], resources: &'a Resources) -> Streams<'a> {
        let bound = |stream: usize| {
            let source = self.settings.streams[stream].as_ref()?;
            Some((
                resources.buffer(source.buffer.id())?.bytes().get(source.offset..).unwrap_or_default(),
                source.stride,
            ))
        };
        std::array::from_fn(|stream| user_streams.get(stream).copied().unwrap_or_else(|| bound(stream)))
    }

    fn is_resident(&self, layout: &Layout, resources: &Resources) -> bool {
        let source = layout.position.and_then(|position| self.settings.streams[position.stream].as_ref());
        source.and_then(|source| resources.buffer(source.buffer.id())).is_some_and(|buffer| buffer.resident)
    }

    pub(super) fn fetch(&self, layout: &Layout, streams: &Streams, selection: &Selection) -> Option<Draw> {
        let vertices = vertices::decode(layout, streams, selection, &self.settings.render)?;
        Some(
            Draw::default()
                .with_space(if layout.transformed { Space::Window } else { Space::Object })
                .with_vertices(vertices),
        )
    }

    fn bind_textures(&mut self, resources: &mut Resources, sink: &mut Sink) -> [Option<BoundTexture>; STAGES] {
        let mut textures = [None; STAGES];
        for stage in pipeline::sampled_stages(&self.settings) {
            let Some(id) = self.settings.textures[stage].as_ref().map(Hold::id) else { continue };
            let has_indices = resources.pixmap(id).is_some_and(|pixmap| pixmap.format().has_palette());
            let palette =
                resources.palette_of(id).map(|own| &*own).or(self.objects.palettes.get(&self.settings.palette));
            let palette = palette.filter(|_| has_indices).map(|palette| palette.colors(sink));
            // Only the first stage has a colour key.
            let keyed = stage == 0 && self.settings.render.is_on(render::COLORKEYENABLE);
            let what = match resources.get_mut(id) {
                Some(Resource::Pixmap(pixmap)) => {
                    textures[stage] = Some(pixmap.bind(palette, keyed, &mut self.loaded_palette, sink));
                    continue;
                }
                Some(Resource::Unsupported(what)) => what,
                Some(Resource::Depth(_)) => "a depth texture",
                _ => continue,
            };
            sink.unsound(format!(
                "{what} is not supported, and its stage is left out; record with simpler graphics settings"
            ));
        }
        textures
    }
}
