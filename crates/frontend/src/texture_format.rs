//! The format in which a chip stores a texture.

use crate::resource::ColorBits;
use fillrate_chip::Chip;
use fillrate_stream::TextureFormat as Format;
use fillrate_stream::WarningKind;
use fillrate_stream::Warnings;

/// What decides the depth of a texture that has colour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureDepths {
    /// That of the colour buffer, which formats without a size follow.
    pub unsized_formats: ColorBits,
    /// The run's, which overrides every size.
    pub forced: Option<ColorBits>,
}

/// The format in which the chip stores a texture.
pub(crate) fn stored(asked: Format, chip: &Chip, depths: TextureDepths, warnings: &mut Warnings) -> Format {
    use {ColorBits::*, Format::*};
    let format = match (asked, depths.forced) {
        (Dxt1 | Dxt1Rgb | Dxt5, _) if !chip.texture.s3tc => {
            let message = "the chip has no S3TC, so compressed texture levels were expanded to 16 bits";
            warnings.add(WarningKind::Fallback, message);
            match asked {
                Dxt1Rgb => Rgb565,
                Dxt1 => Rgba5551,
                _ => Rgba4444,
            }
        }
        (Palette, _) if !chip.texture.palette => {
            warnings.add(WarningKind::Fallback, "the chip has no palettes, so palette texture levels were expanded");
            stored(Rgba, chip, depths, warnings)
        }
        (Rgba, None) if depths.unsized_formats == Sixteen => Rgba4444,
        (Rgb, None) if depths.unsized_formats == Sixteen => Rgb565,
        (Rgba | Rgba8888, Some(Sixteen)) => Rgba4444,
        (Rgb | Rgb888, Some(Sixteen)) => Rgb565,
        (Rgba4444 | Rgba5551, Some(ThirtyTwo)) => Rgba8888,
        (Rgb565 | Rgb555, Some(ThirtyTwo)) => Rgb888,
        _ => asked,
    };
    if chip.texture.max_bits == 32 || !matches!(format, Rgba | Rgba8888 | Rgb | Rgb888) {
        return format;
    }
    warnings.add(WarningKind::Fallback, "the chip has no 32-bit textures, so texture levels were reduced to 16 bits");
    if matches!(format, Rgba | Rgba8888) { Rgba4444 } else { Rgb565 }
}

pub(crate) fn texel_bits(format: Format) -> u32 {
    match format {
        Format::Dxt1 | Format::Dxt1Rgb => 4,
        Format::Rgb332 | Format::Luminance | Format::Alpha | Format::Intensity | Format::Palette | Format::Dxt5 => 8,
        Format::Rgb565
        | Format::Rgb555
        | Format::Rgba5551
        | Format::Rgba4444
        | Format::LuminanceAlpha
        | Format::Bump => 16,
        _ => 32,
    }
}
