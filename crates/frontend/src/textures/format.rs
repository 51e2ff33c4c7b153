//! What a texture format keeps of a texel, and what a chip stores in place of a format that it lacks.

use crate::ColorBits;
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
pub(super) fn stored(asked: Format, chip: &Chip, depths: TextureDepths, warnings: &mut Warnings) -> Format {
    use {ColorBits::*, Format::*};
    match (asked, depths.forced) {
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
    }
}

pub(super) fn texel_bits(format: Format) -> u32 {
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

/// Stores RGBA texels as the sampler will read them back from this format.
pub(super) fn convert(format: Format, from: &[[u8; 4]], to: &mut [u32]) {
    fn each(from: &[[u8; 4]], to: &mut [u32], keep: impl Fn([u8; 4]) -> [u8; 4]) {
        for (to, &from) in to.iter_mut().zip(from) {
            *to = u32::from_le_bytes(keep(from));
        }
    }
    match format {
        Format::Rgb | Format::Rgb888 | Format::Dxt1Rgb => {
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = u32::from_le_bytes(from) | 0xff00_0000);
        }
        Format::Rgb565 => each(from, to, |[r, g, b, _]| [narrow::<5>(r), narrow::<6>(g), narrow::<5>(b), 255]),
        Format::Rgb555 => each(from, to, |[r, g, b, _]| [narrow::<5>(r), narrow::<5>(g), narrow::<5>(b), 255]),
        Format::Rgba5551 => {
            each(from, to, |[r, g, b, a]| [narrow::<5>(r), narrow::<5>(g), narrow::<5>(b), narrow::<1>(a)])
        }
        Format::Rgba4444 => each(from, to, |texel| texel.map(narrow::<4>)),
        Format::Rgb332 => each(from, to, |[r, g, b, _]| [narrow::<3>(r), narrow::<3>(g), narrow::<2>(b), 255]),
        Format::Luminance => each(from, to, |[r, ..]| [r, r, r, 255]),
        Format::Alpha => each(from, to, |[.., a]| [0, 0, 0, a]),
        Format::Intensity => each(from, to, |[r, ..]| [r; 4]),
        Format::LuminanceAlpha => each(from, to, |[r, _, _, a]| [r, r, r, a]),
        _ => each(from, to, |texel| texel),
    }
}

/// Rounds a channel to `BITS` bits, and widens it again by repeating them.
fn narrow<const BITS: u32>(channel: u8) -> u8 {
    let top = ((u16::from(channel) * ((1 << BITS) - 1) + 127) / 255) << (8 - BITS);
    (0..8u32.div_ceil(BITS)).fold(0, |wide, copy| wide | top >> (copy * BITS)) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrowing_keeps_the_ends_and_is_stable() {
        fn check<const BITS: u32>() {
            let kept: std::collections::BTreeSet<u8> = (0..=255).map(narrow::<BITS>).collect();
            assert_eq!((kept.len(), kept.first(), kept.last()), (1 << BITS, Some(&0), Some(&255)));
            assert!(kept.iter().all(|&value| narrow::<BITS>(value) == value));
        }
        check::<1>();
        check::<2>();
        check::<3>();
        check::<4>();
        check::<5>();
        check::<6>();
    }
}
