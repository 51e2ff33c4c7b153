//! The texture unit: coordinates, level of detail, addresses, filtering, and the footprint for the cost half.

mod address;
mod anisotropy;
mod coordinates;
mod detail;
mod explain;
mod filter;
mod footprint;
pub(crate) mod format;
mod rounds;
mod s3tc;
pub(crate) mod store;
mod texels;
mod unit;

pub(crate) use coordinates::Coordinates;
pub use explain::{Lookup, Texel};
pub(crate) use footprint::Footprints;
pub(crate) use rounds::Scratch;
pub(crate) use unit::{Request, Unit};

use crate::wave::PerStrip;
use fearless_simd::{Simd, u32x16};

impl Unit {
    /// Looks a wave's texels up.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        simd: S,
        at: &mut Coordinates<S>,
        mut request: Request,
        scratch: &mut Scratch<S>,
        texels: &mut PerStrip<u32x16<S>>,
    ) {
        if self.binding.probes > 1 {
            anisotropy::sample(simd, self, at, &mut request, scratch, texels);
        } else {
            self.probe(simd, at, &mut request, scratch, texels);
        }
    }
}
