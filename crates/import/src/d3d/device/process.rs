//! `ProcessVertices`: transform and lighting by the host, into a buffer of pre-transformed vertices.

use super::Device;
use super::draw::MAX_VERTICES;
use crate::d3d::layout::{Element, Encoding, Layout};
use crate::d3d::names::stage;
use crate::d3d::pipeline;
use crate::d3d::resources::{Contents, Id, Resource, Resources};
use crate::d3d::selection::Selection;
use crate::d3d::vertices::Stream;
use crate::sink::Sink;
use fillrate_stream::{Command, Draw, FogSource, Lighting, State, Vertices};
use fillrate_transform::{ShadedVertex, fog_factor, shade_vertex};
use std::ops::Range;

/// What `ProcessVertices` is asked to do.
pub struct Process<'a> {
    /// Vertices in the program's own memory, in place of the first streams.
    pub user_streams: &'a [Stream<'a>],
    pub source: Range<usize>,
    /// The buffer that takes the result, and its first vertex that does.
    pub destination: (Id, usize),
    /// The layout of the result, in place of that buffer's own.
    pub output: Option<&'a Layout>,
    /// What processing leaves unchanged is copied too. Otherwise the destination keeps its own.
    pub copies: bool,
}

impl Device {
    pub fn process_vertices(&mut self, layout: &Layout, process: Process, resources: &mut Resources, sink: &mut Sink) {
        let Process { user_streams, source, destination: (buffer, first), output, copies } = process;
        let count = source.len();
        if count == 0 {
            return;
        }
        let fetch = || self.fetch(layout, &self.streams(user_streams, resources), &Selection::Range(source));
        let draw = (count as u64 <= MAX_VERTICES).then(fetch).flatten();
        let (Some(mut draw), Some(Resource::Buffer(buffer))) = (draw, resources.get_mut(buffer)) else {
            return sink
                .unsound("ProcessVertices is skipped: its vertices are not set, or lie past the end of their buffer");
        };
        let Contents::Vertices(fvf) = buffer.contents else { return };
        let (output, mut state) = (output.cloned().unwrap_or_else(|| Layout::from_fvf(fvf)), State::default());
        pipeline::translate(&self.settings, &Default::default(), 0, &mut draw, &mut state);
        state.stages =
            pipeline::coordinate_stages(&self.settings, output.texcoords.iter().flatten().count(), &mut draw);
        let (lit, fogged) = (state.lighting.is_some(), state.fog.as_ref().is_some_and(|fog| fog.per_vertex));
        for index in 0..count {
            let Some(vertex) = shade_vertex(&state, &draw.vertices, index) else { break };
            let [red, green, blue, _] = vertex.secondary;
            let specular = [red, green, blue, specular_alpha(&state, &draw.vertices, index, &vertex)];
            let parts = [
                (output.position, Some(self.window_position(vertex.clip))),
                (output.point_size, draw.vertices.point_size.get(index).filter(|_| copies)),
                (output.diffuse, (lit || copies).then_some(vertex.color)),
                (output.specular, (lit || fogged || copies).then_some(specular)),
            ];
            let texcoords = vertex.texcoords.iter().enumerate().map(|(set, &made)| {
                let given = || draw.vertices.texcoords.get(set)?.get(index).filter(|_| copies);
                (output.texcoords[set], if self.makes_coordinates(set) { Some(made) } else { given() })
            });
            for (element, value) in parts.into_iter().chain(texcoords) {
                if let (Some(element), Some(value)) = (element, value) {
                    buffer.write((first + index) * output.stride + element.offset, &encode(element, value));
                }
            }
        }
        self.charge_host(count, state.lighting, resources, sink);
    }

    /// Has the host transform and light so many vertices, by a draw that takes none of them.
    fn charge_host(&mut self, count: usize, lighting: Option<Lighting>, resources: &mut Resources, sink: &mut Sink) {
        if self.aim(resources, sink).is_some() {
            let vertices = Vertices::default().with_position(std::iter::repeat_n([0.0], count).collect());
            let draw =
                Draw::default().with_vertices(vertices).with_indices(Some([].into())).with_software_transform(true);
            sink.push(Command::Stages(Vec::new()));
            sink.push(Command::Lighting(lighting));
            sink.push(Command::Draw(draw.with_locked_vertices(Some(count as u32))));
        }
    }

    /// Whether a stage generates or transforms its coordinates.
    fn makes_coordinates(&self, index: usize) -> bool {
        let states = &self.settings.stages[index];
        states.get(stage::TEXCOORDINDEX) >> 16 != 0 || states.get(stage::TEXTURETRANSFORMFLAGS) & 0xff != 0
    }

    fn window_position(&self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        let (rect, [near, far]) = (self.settings.viewport.rect, self.settings.viewport.depth);
        let along = |start: i32, length: u32, place: f32| start as f32 + length as f32 * (1.0 + place) / 2.0;
        [along(rect.x, rect.width, x / w), along(rect.y, rect.height, -y / w), near + (far - near) * z / w, 1.0 / w]
    }
}

/// The result of vertex fog, or else what came in.
fn specular_alpha(state: &State, vertices: &Vertices, index: usize, vertex: &ShadedVertex) -> f32 {
    let Some(fog) = state.fog.as_ref().filter(|fog| fog.per_vertex) else {
        return vertices.secondary.get(index).map_or(0.0, |specular| specular[3]);
    };
    let eye = glam::Vec3::from_slice(&vertex.eye);
    let distance = if fog.source == FogSource::Range { eye.length() } else { eye.z.abs() };
    fog_factor(fog.curve, distance)
}

fn encode(element: Element, value: [f32; 4]) -> Vec<u8> {
    match element.encoding {
        Encoding::Color => [2, 1, 0, 3].map(|channel| (value[channel] * 255.0 + 0.5) as u8).to_vec(),
        encoding => value[..encoding.components()].iter().flat_map(|number| number.to_le_bytes()).collect(),
    }
}
