//! Vertex declarations: arrays of `D3DVERTEXELEMENT9`.

use crate::apitrace::Value;
use crate::d3d::layout::{Element, Encoding, Layout};
use crate::d3d::settings::STREAMS;

/// `D3DDECLUSAGE_POSITIONT`
const TRANSFORMED_POSITION: u32 = 9;

pub fn parse(elements: Value) -> Layout {
    let mut layout = Layout::default();
    for element in elements.items() {
        let [stream, offset, kind, usage, number] =
            ["Stream", "Offset", "Type", "Usage", "UsageIndex"].map(|name| element.member(name).u32());
        // The last element only marks the end, by a stream that does not exist.
        let Some(encoding) = Encoding::from_code(kind).filter(|_| (stream as usize) < STREAMS) else { continue };
        let element = Element { stream: stream as usize, offset: usize::from(offset as u16), encoding };
        if stream == 0 {
            layout.stride = layout.stride.max(element.offset + encoding.bytes());
        }
        layout.transformed |= usage == TRANSFORMED_POSITION;
        if let Some(part) = part(&mut layout, usage, number as usize) {
            *part = Some(element);
        }
    }
    layout
}

/// What each `D3DDECLUSAGE_` and its index mean to the fixed function.
fn part(layout: &mut Layout, usage: u32, number: usize) -> Option<&mut Option<Element>> {
    Some(match (usage, number) {
        (0 | TRANSFORMED_POSITION, 0) => &mut layout.position,
        (0, 1) => &mut layout.second_position,
        (1, 0) => &mut layout.weights,
        (2, 0) => &mut layout.matrix_indices,
        (3, 0) => &mut layout.normal,
        (3, 1) => &mut layout.second_normal,
        (4, 0) => &mut layout.point_size,
        (5, _) => layout.texcoords.get_mut(number)?,
        (10, 0) => &mut layout.diffuse,
        (10, 1) => &mut layout.specular,
        _ => return None,
    })
}
