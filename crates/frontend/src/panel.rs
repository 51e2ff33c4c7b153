//! What the driver's panel forces on a program's textures.

use fillrate_chip::{Chip, Force, ForcedFilter};
use fillrate_stream::{Filter, Sampler, Texture, TextureFormat};

/// Overrides a sampler that uses mip levels. Others mostly draw text and look-up tables, which filtering would spoil.
pub(crate) fn force_filter(sampler: &mut Sampler, force: &Force) {
    if sampler.mipmap.is_none() {
        return;
    }
    if force.filter != ForcedFilter::Off {
        (sampler.magnify, sampler.minify) = (Filter::Linear, Filter::Linear);
        sampler.mipmap = Some(if force.filter == ForcedFilter::Trilinear { Filter::Linear } else { Filter::Nearest });
    }
    if force.anisotropy > 0 {
        sampler.anisotropy = force.anisotropy as u8;
    }
}

/// The format that the driver compresses a level to, if it does. One that comes without texels is left alone, since
/// the program will draw into it or fill it piece by piece.
pub(crate) fn forced_s3tc(texture: &Texture, chip: &Chip) -> Option<TextureFormat> {
    use TextureFormat::*;
    match texture.format {
        _ if !(chip.force.s3tc && chip.texture.s3tc && texture.image.is_some()) => None,
        Rgb | Rgb888 | Rgb565 | Rgb555 => Some(Dxt1Rgb),
        Rgba5551 => Some(Dxt1),
        Rgba | Rgba8888 | Rgba4444 => Some(Dxt5),
        _ => None,
    }
}
