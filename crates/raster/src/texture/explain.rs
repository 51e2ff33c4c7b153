//! Which texels one pixel's look-up weighs, for the probe.

use super::address::Axis;
use super::coordinates::Coordinates;
use super::detail::LOD_ONE;
use super::unit::{Choice, Unit};
use fearless_simd::{f32x16, i32x16, prelude::*};
use fillrate_frontend::MipMode;
use fillrate_stream::TextureId;

/// A filtered look-up in a texture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lookup {
    /// The texture.
    pub texture: TextureId,
    /// s and t, from 0 to 1 over the texture or the cube's face, before wrapping.
    pub coordinates: [f32; 2],
    /// The level of detail as a mip level, held within the levels in use.
    pub lod: f32,
    /// The texels that were weighed, but for those of weight zero.
    pub texels: Vec<Texel>,
    /// The filter's result.
    pub filtered: [u8; 4],
}

/// A texel that a filter read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texel {
    /// Its cube face, or 0.
    pub face: u8,
    /// Its mip level.
    pub level: u8,
    /// Its column and row in the level as the chip stores it. The border colour has none.
    pub place: Option<[u32; 2]>,
    /// Its value.
    pub color: [u8; 4],
    /// Its share of the result, from 0 to 1.
    pub weight: f32,
}

impl Unit {
    /// The look-up at these coordinates for a pixel of the wave's first block, without its result.
    pub fn explain<S: Simd>(&self, simd: S, at: &Coordinates<S>, lane: u32) -> Lookup {
        // What the unit has no use for was not computed, and holds anything.
        let lod: i32 = if self.choices.len() > 1 { at.lod.pixel(0, lane) } else { 0 };
        let face: i32 = if self.binding.faces > 1 { at.face.pixel(0, lane) } else { 0 };
        let step = self.detail.choose(i32x16::splat(simd, lod), lane as usize / 16)[lane as usize % 16];
        let choice = step * self.binding.faces as i32 + face;
        let probes: f32 = if self.binding.probes > 1 { at.probes.pixel(0, lane) } else { 1.0 };
        let coordinates = [0, 1].map(|axis| at.st[axis].pixel(0, lane));

        let blends_levels = self.binding.mip_mode == MipMode::Linear;
        let smaller = if blends_levels { (lod % LOD_ONE) as f32 / LOD_ONE as f32 } else { 0.0 };
        let levels = [(choice as usize, 1.0 - smaller), (choice as usize + self.binding.faces, smaller)];
        let mut texels = Vec::new();
        for probe in 0..probes as u32 {
            let along = (probe as f32 + 0.5) / probes - 0.5;
            let moved = |axis: usize| coordinates[axis] + at.stretch[axis].pixel::<f32>(0, lane) * along;
            let place = if self.binding.probes > 1 { [0, 1].map(moved) } else { coordinates };
            for (choice, share) in levels.into_iter().filter(|&(_, share)| share > 0.0) {
                texels.extend(self.texels(simd, &self.choices[choice], place, share / probes));
            }
        }
        let last_step = (self.binding.levels.len() / self.binding.faces - 1) as f32;
        let lod = f32::from(self.choices[0].names.level) + (lod as f32 / LOD_ONE as f32).min(last_step);
        Lookup { texture: self.binding.id, coordinates, lod, texels, filtered: [0; 4] }
    }

    /// The texels of one sample, whose weights add up to `share`.
    fn texels<S: Simd>(&self, simd: S, choice: &Choice, [s, t]: [f32; 2], share: f32) -> impl Iterator<Item = Texel> {
        let (level, names) = (&choice.texels, choice.names);
        let columns = neighbours(simd, choice.axes[0], s, level.width());
        let rows = neighbours(simd, choice.axes[1], t, level.height());
        let texel = move |((x, across), (y, down)): ((Option<u32>, f32), (Option<u32>, f32))| {
            let place = x.zip(y).map(<[u32; 2]>::from);
            let color = place.map_or(self.border.unwrap_or(0).to_le_bytes(), |[x, y]| level.at(x, y));
            Texel { face: names.face, level: names.level, place, color, weight: share * across * down }
        };
        let corners = rows.into_iter().flat_map(move |row| columns.map(|column| (column, row)));
        corners.map(texel).filter(|texel| texel.weight > 0.0)
    }
}

/// The two texels around a coordinate with their weights. The border has no index.
fn neighbours<S: Simd>(simd: S, axis: Axis, coordinate: f32, size: u32) -> [(Option<u32>, f32); 2] {
    let place = axis.locate::<S, true>(f32x16::splat(simd, coordinate));
    let (first, beyond, next_weight) =
        (axis.index::<S, true>(place)[0] as u32, axis.beyond(place), (place[0] & 0xff) as f32 / 256.0);
    let index = |step: usize| (beyond[step].to_bitmask() == 0).then_some((first + step as u32) % size);
    [(index(0), 1.0 - next_weight), (index(1), next_weight)]
}
