//! What a texture format keeps of a texel.

use fillrate_stream::TextureFormat as Format;

/// One texel as the sampler will read it back from this format.
pub(crate) fn stored(format: Format, texel: [u8; 4]) -> u32 {
    let mut word = [0];
    convert(format, &[texel], &mut word);
    word[0]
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
