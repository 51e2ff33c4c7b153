//! Stand-ins for the benchmarks of the time, whose published results the cost model is held against.

pub(crate) mod fill;
pub(crate) mod high_polygon;
pub(crate) mod serious_sam;
pub(crate) mod triangle_rate;

use fillrate_stream::Image;

/// A 256x256 image of squares, whose size and tint differ from layer to layer.
fn squares(layer: u32) -> Image {
    const TINTS: [[u8; 4]; 4] = [[230, 90, 60, 255], [70, 200, 110, 255], [80, 120, 240, 255], [220, 200, 90, 255]];
    let (side, tint) = (64 >> (layer % 4), TINTS[layer as usize % TINTS.len()]);
    Image::from_fn(256, 256, |x, y| if (x / side + y / side) % 2 == 0 { tint } else { [150, 150, 150, 255] })
}
