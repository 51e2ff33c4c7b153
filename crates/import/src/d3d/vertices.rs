//! Decodes a draw's vertices from its streams.

use super::layout::{Element, Encoding, Layout};
use super::names::render;
use super::selection::Selection;
use super::settings::{RenderStates, STREAMS};
use fillrate_stream::{Attribute, Vertices};

/// `D3DVBF_TWEENING` and `D3DVBF_0WEIGHTS`; 1 to 3 are numbers of weights.
const TWEENING: u32 = 255;
const NO_WEIGHTS: u32 = 256;

/// The bytes and the stride of a stream, if it is set.
pub type Stream<'a> = Option<(&'a [u8], usize)>;
pub type Streams<'a> = [Stream<'a>; STREAMS];

/// Whether an element of some vertex lies past the end of its stream. Such an element reads as zero.
pub fn overruns(element: Option<Element>, streams: &Streams, selection: &Selection) -> bool {
    let last = element.zip(selection.last());
    last.is_some_and(|(element, last)| {
        streams[element.stream].is_some_and(|stream| element.bytes(stream, last).is_none())
    })
}

/// `None` if the vertices have no position, or it lies past the end of their buffer.
pub fn decode(layout: &Layout, streams: &Streams, selection: &Selection, states: &RenderStates) -> Option<Vertices> {
    if overruns(layout.position, streams, selection) {
        return None;
    }
    let fetcher = Fetcher { streams, selection };
    let mut vertices = Vertices::default()
        .with_position(fetcher.fetch(layout.position, if layout.transformed { 4 } else { 3 })?)
        .with_normal(fetcher.fetch(layout.normal, 3)?)
        .with_point_size(fetcher.fetch(layout.point_size, 1)?)
        .with_color(fetcher.fetch(layout.diffuse, 4)?)
        .with_secondary(fetcher.fetch(layout.specular, 4)?);
    if vertices.position.is_empty() {
        return None;
    }
    let sets = layout.texcoords.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    vertices.texcoords = layout.texcoords[..sets].iter().map(|&set| fetcher.fetch(set, 4)).collect::<Option<_>>()?;

    if layout.transformed {
        return Some(vertices);
    }
    match states.get(render::VERTEXBLEND) {
        TWEENING => {
            let share = states.float(render::TWEENFACTOR);
            tween(&mut vertices.position, &fetcher.fetch(layout.second_position, 3)?, share);
            tween(&mut vertices.normal, &fetcher.fetch(layout.second_normal, 3)?, share);
        }
        mode @ (1..=3 | NO_WEIGHTS) => {
            vertices.weights = match mode {
                NO_WEIGHTS => Attribute::constant([1.0]),
                _ => weights(&fetcher.fetch(layout.weights, 4)?, mode as usize),
            };
            if states.is_on(render::INDEXEDVERTEXBLENDENABLE) {
                let as_bytes = layout.matrix_indices.map(|element| Element { encoding: Encoding::Bytes, ..element });
                vertices.matrix_indices = fetcher.fetch(as_bytes, 4)?;
            }
        }
        _ => {}
    }
    Some(vertices)
}

/// An attribute made from another, vertex by vertex.
pub fn map<const N: usize>(attribute: &Attribute, change: impl FnMut([f32; 4]) -> [f32; N]) -> Attribute {
    (0..attribute.len()).filter_map(|vertex| attribute.get(vertex)).map(change).collect()
}

fn tween(from: &mut Attribute, to: &Attribute, share: f32) {
    let mut ends = (0..).map(|vertex| to.get(vertex));
    *from = map(from, |start| {
        let end = ends.next().flatten().unwrap_or(start);
        [0, 1, 2].map(|axis| start[axis] * (1.0 - share) + end[axis] * share)
    });
}

/// Exactly `count` weights for each vertex, with zero for those that it lacks.
fn weights(given: &Attribute, count: usize) -> Attribute {
    let vertex = |index| given.get(index).unwrap_or_default().into_iter().take(count);
    Attribute::new(count, (0..given.len().max(1)).flat_map(vertex).collect::<Vec<_>>()).unwrap_or_default()
}

/// Direct3D's 16-bit floats have no infinity, so moving the fields and rescaling the exponent is all there is to do.
fn from_half(half: u16) -> f32 {
    let bits = u32::from(half);
    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * f32::from_bits((127 + 112) << 23)
}

struct Fetcher<'a> {
    streams: &'a Streams<'a>,
    selection: &'a Selection,
}

impl Fetcher<'_> {
    /// At most `components` numbers of an element. It is absent if the layout lacks it, or its stream is not set.
    fn fetch(&self, element: Option<Element>, components: usize) -> Option<Attribute> {
        let Some((element, stream)) = element.and_then(|element| Some((element, self.streams[element.stream]?))) else {
            return Some(Attribute::default());
        };
        let zeros = &[0; 16][..element.encoding.bytes()];
        let components = components.min(element.encoding.components());
        let mut values = Vec::with_capacity(components * self.selection.len());
        for bytes in self.selection.vertices().map(|vertex| element.bytes(stream, vertex).unwrap_or(zeros)) {
            let shorts = bytes.as_chunks().0.iter().take(components).map(|&pair| u16::from_le_bytes(pair));
            match element.encoding {
                Encoding::Floats(_) => {
                    values.extend(bytes.as_chunks().0[..components].iter().map(|&b| f32::from_le_bytes(b)))
                }
                Encoding::Shorts(_) => values.extend(shorts.map(|short| f32::from(short as i16))),
                Encoding::SignedUnitShorts(_) => {
                    values.extend(shorts.map(|short| (f32::from(short as i16) / 32767.0).max(-1.0)))
                }
                Encoding::UnitShorts(_) => values.extend(shorts.map(|short| f32::from(short) / 65535.0)),
                Encoding::Halves(_) => values.extend(shorts.map(from_half)),
                Encoding::Bytes => values.extend(bytes[..components].iter().map(|&byte| f32::from(byte))),
                Encoding::UnitBytes => values.extend(bytes[..components].iter().map(|&byte| f32::from(byte) / 255.0)),
                Encoding::Color => values.extend(&super::color(crate::texels::little_endian(bytes))[..components]),
            }
        }
        Attribute::new(components, values)
    }
}
