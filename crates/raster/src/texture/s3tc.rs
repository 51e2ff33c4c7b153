//! What a texture loses when the driver compresses it.

use super::texels::Texels;
use fillrate_stream::{Rect, TextureFormat};
use texpresso::{Algorithm, Format, Params};

/// Texels along a side of an S3TC block.
const SIDE: u32 = 4;

/// Takes each block that a rectangle inside the level touches through the codec and back.
pub(super) fn round_trip(texels: &mut Texels, rect: Rect, format: TextureFormat) {
    let codec = if format == TextureFormat::Dxt5 { Format::Bc3 } else { Format::Bc1 };
    // Drivers compressed while a game loaded, and had time only for a quick fit.
    let params = Params { algorithm: Algorithm::RangeFit, ..Params::default() };
    let (level, mut code) = (Rect::sized(texels.width(), texels.height()), vec![0; codec.block_size()]);
    let starts = |from: i32, to: i32| (from as u32 / SIDE * SIDE..to as u32).step_by(SIDE as usize);
    for (x, y) in starts(rect.y, rect.bottom()).flat_map(|y| starts(rect.x, rect.right()).map(move |x| (x, y))) {
        let block = Rect::new(x as i32, y as i32, SIDE, SIDE).intersection(level);
        // A block that overhangs the level repeats the texels that it has.
        let texel = |n: usize| texels.at(x + n as u32 % SIDE % block.width, y + n as u32 / SIDE % block.height);
        codec.compress_block_masked(std::array::from_fn(texel), u16::MAX.into(), params, &mut code);
        for (row, decoded) in (0..block.height as i32).zip(codec.decompress_block(&code).chunks(SIDE as usize)) {
            texels.write(Rect { y: block.y + row, height: 1, ..block }, &decoded[..block.width as usize], format);
        }
    }
}
