//! `ProcessVertices`: transform and lighting by the host, into a buffer of pre-transformed vertices.

use super::Device;
use super::draw::VERTICES;
use crate::d3d::layout::{Element, Encoding, Layout};
use crate::d3d::pipeline;
use crate::d3d::resources::{Contents, Id, Resource, Resources};
use crate::error::Result;
use crate::sink::Sink;
use fillrate_frontend::{ShadedVertex, fog_factor, shade_vertex};
use fillrate_stream::{FogSource, State, Vertices};
use std::ops::Range;

impl Device {
    /// Processes a range of the streams' vertices into a buffer, from the vertex of the given index on.
    pub fn process_vertices(
        &self,
        layout: &Layout,
        range: Range<usize>,
        (buffer, first): (Id, usize),
        resources: &mut Resources,
        sink: &mut Sink,
    ) -> Result<()> {
        let count = VERTICES.check(range.len() as u64)?;
        let draw = (count > 0).then(|| self.fetch(None, layout, (range, None), resources)).flatten();
        let (Some(mut draw), Some(Resource::Buffer(buffer))) = (draw, resources.get_mut(buffer)) else {
            sink.unsound("ProcessVertices is skipped: its vertices are not set, or lie past the end of their buffer");
            return Ok(());
        };
        let Contents::Vertices(fvf) = buffer.contents else { return Ok(()) };
        let (output, mut state) = (Layout::from_fvf(fvf), State::default());
        pipeline::translate(&self.settings, &Default::default(), 0, &mut draw, &mut state);
        for index in 0..count {
            let Some(vertex) = shade_vertex(&state, &draw.vertices, index) else { break };
            let [red, green, blue, _] = vertex.secondary;
            let parts = [
                (output.position, Some(self.window_position(vertex.clip))),
                (output.point_size, draw.vertices.point_size.get(index)),
                (output.diffuse, Some(vertex.color)),
                (output.specular, Some([red, green, blue, specular_alpha(&state, &draw.vertices, index, &vertex)])),
            ];
            let texcoords = output.texcoords.into_iter().zip(draw.vertices.texcoords.iter().map(|set| set.get(index)));
            for (element, value) in parts.into_iter().chain(texcoords) {
                if let (Some(element), Some(value)) = (element, value) {
                    buffer.write((first + index) * output.stride + element.offset, &encode(element, value));
                }
            }
        }
        Ok(())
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
