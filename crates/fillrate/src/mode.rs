//! The size and the depths in which a log is run, as users write them.

use crate::{ColorBits, Error, Options, Result, Selection};
use fillrate_report::Overrides;

/// Reads a window's size, as in `1024x768`.
pub fn parse_size(text: &str) -> Result<(u32, u32)> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| Error::Invalid("expected a width and a height in pixels, as in 1024x768".to_owned()))
}

/// Reads a depth of colour or of textures: `16` or `32`.
pub fn parse_bits(text: &str) -> Result<ColorBits> {
    match text {
        "16" => Ok(ColorBits::Sixteen),
        "32" => Ok(ColorBits::ThirtyTwo),
        _ => Err(Error::Invalid("expected 16 or 32".to_owned())),
    }
}

pub(crate) fn bit_count(bits: ColorBits) -> u32 {
    if bits == ColorBits::Sixteen { 16 } else { 32 }
}

/// What a report records of how a log was run.
pub(crate) fn overrides(options: &Options, frames: Option<&Selection>) -> Overrides {
    let mut overrides = Overrides::default();
    overrides.frames = frames.map(Selection::to_string);
    overrides.size = options.size;
    overrides.color_bits = options.color_bits.map(bit_count);
    overrides.texture_bits = options.texture_bits.map(bit_count);
    overrides
}
