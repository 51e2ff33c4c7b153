//! Takes a wave through one unit: from coordinates to footprints and texels.

use super::coordinates::{Coordinates, Source};
use super::filter::{Addressed, Filter};
use super::footprint::Footprints;
use super::quads::Quads;
use super::rounds::{Round, Rounds};
use super::unit::Unit;
use crate::wave::{BLOCKS, PerBlock, PerStrip, Strips};
use fearless_simd::{Simd, u32x16};
use fillrate_activity::PixelMask;
use fillrate_frontend::MipMode;

/// Which pixels of a wave a look-up is for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// The pixels that the chip textures.
    pub shaded: &'a PerBlock<PixelMask>,
    /// Those among them whose texels are needed. For the rest, the footprint is enough.
    pub wanted: &'a PerBlock<PixelMask>,
}

/// The working memory of the texture units.
pub(crate) struct Sampler<S: Simd> {
    pub(super) simd: S,
    pub quads: Quads<S>,
    pub coordinates: Coordinates<S>,
    pub footprints: Footprints,
    rounds: Rounds,
    /// The rounds whose footprints cannot be found by quads.
    scattered: Vec<Round>,
    addressed: Vec<Addressed<S>>,
}

impl<S: Simd> Sampler<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (footprints, rounds, scattered, addressed) = Default::default();
        Self {
            simd,
            quads: Quads::new(simd),
            coordinates: Coordinates::new(simd),
            footprints,
            rounds,
            scattered,
            addressed,
        }
    }

    /// Samples a unit that goes by quads, which must have been placed.
    #[inline(always)]
    pub fn sample_quads(&mut self, unit: &Unit, source: Source<S>, request: Request, texels: &mut PerStrip<u32x16<S>>) {
        let (simd, Request { shaded, wanted }) = (self.simd, request);
        let dithers = unit.binding.mip_mode == MipMode::Dithered;
        self.quads.measure(unit, source.from, source.slot, shaded);
        if dithers {
            self.coordinates.take_lod(&self.quads, &Strips::of(simd, shaded));
            self.rounds.of_pixels(unit, &self.coordinates, shaded);
        } else {
            self.rounds.of_quads(unit, &self.quads, shaded);
        }

        let mut by_pixels = *wanted;
        self.scattered.clear();
        for rounds in [&self.rounds.first, &self.rounds.second] {
            for round in rounds {
                let splits_quads = dithers && round.pixels != shaded[round.block % BLOCKS];
                if splits_quads || !self.footprints.add_quads(simd, &self.quads, round, &unit.choices[round.choice]) {
                    by_pixels[round.block % BLOCKS] |= round.pixels;
                    self.scattered.push(*round);
                }
            }
        }
        self.coordinates.interpolate(simd, source, &Strips::of(simd, &by_pixels));
        if !self.scattered.is_empty() {
            self.footprints.add_pixels(simd, unit, &self.coordinates, &self.scattered);
        }

        if *wanted != [0; BLOCKS] {
            if unit.binding.mip_mode == MipMode::Linear {
                self.coordinates.take_lod(&self.quads, &Strips::of(simd, wanted));
            }
            self.filter(unit, wanted, texels);
        }
    }

    /// Samples any other unit, whose coordinates must have been measured.
    #[inline(always)]
    pub fn sample_pixels(&mut self, unit: &Unit, request: Request, texels: &mut PerStrip<u32x16<S>>) {
        if unit.binding.probes > 1 {
            self.average_probes(unit, request, texels)
        } else {
            self.probe(unit, request, texels)
        }
    }

    /// One sample a pixel from the nearest level, or two from the nearest two.
    #[inline(never)]
    pub(super) fn probe(&mut self, unit: &Unit, request: Request, texels: &mut PerStrip<u32x16<S>>) {
        self.simd.vectorize(
            #[inline(always)]
            || self.rounds.of_pixels(unit, &self.coordinates, request.shaded),
        );
        for rounds in [&self.rounds.first, &self.rounds.second] {
            self.footprints.add_pixels(self.simd, unit, &self.coordinates, rounds);
        }
        self.filter(unit, request.wanted, texels);
    }

    #[inline(always)]
    fn filter(&mut self, unit: &Unit, wanted: &PerBlock<PixelMask>, texels: &mut PerStrip<u32x16<S>>) {
        let mut filter = Filter { unit, at: &self.coordinates, wanted, addressed: &mut self.addressed, texels };
        if unit.is_plain {
            filter.run::<false>(self.simd, &self.rounds)
        } else {
            filter.run::<true>(self.simd, &self.rounds)
        }
    }
}
