//! Vertex declarations: the `D3DVSD_` tokens that `CreateVertexShader` takes.

use crate::d3d::layout::{Element, Encoding, Layout};

pub fn parse(mut tokens: impl Iterator<Item = u32>) -> Layout {
    const STREAM: u32 = 1;
    const STREAM_DATA: u32 = 2;
    const CONSTANTS: u32 = 4;
    const EXTENSION: u32 = 5;
    const END: u32 = 7;
    const SKIP: u32 = 1 << 28;

    let (mut layout, mut stream, mut offset) = (Layout::default(), 0, 0);
    while let Some(token) = tokens.next() {
        let field = |shift: u32, bits: u32| (token >> shift & ((1 << bits) - 1)) as usize;
        match token >> 29 {
            STREAM => (stream, offset) = (field(0, 4), 0),
            STREAM_DATA if token & SKIP != 0 => offset += 4 * field(16, 4),
            STREAM_DATA => {
                let encoding = Encoding::from_code(field(16, 4) as u32).unwrap_or(Encoding::Shorts(4));
                if let Some(register) = register(&mut layout, field(0, 5)) {
                    *register = Some(Element { stream, offset, encoding });
                }
                offset += encoding.bytes();
            }
            CONSTANTS => tokens.by_ref().take(4 * field(25, 4)).for_each(drop),
            EXTENSION => tokens.by_ref().take(field(24, 5)).for_each(drop),
            END => break,
            _ => {}
        }
    }
    layout
}

/// `D3DVSDE_`: what each input register means to the fixed function.
fn register(layout: &mut Layout, number: usize) -> Option<&mut Option<Element>> {
    Some(match number {
        0 => &mut layout.position,
        1 => &mut layout.weights,
        2 => &mut layout.matrix_indices,
        3 => &mut layout.normal,
        4 => &mut layout.point_size,
        5 => &mut layout.diffuse,
        6 => &mut layout.specular,
        7..15 => &mut layout.texcoords[number - 7],
        15 => &mut layout.second_position,
        16 => &mut layout.second_normal,
        _ => return None,
    })
}
