//! The oracle's texture unit.

use super::color::{Rgba, bayer, times, to_byte};
use super::{Fragment, Tally, clamp};
use crate::tests::TILE_WRAP;
use crate::texture::store::BoundTexture;
use fillrate_chip::Antialiasing;
use fillrate_frontend::MipMode;
use fillrate_stream::{Filter, Stage, Wrap};
use std::array::from_fn;

/// A coordinate, and its derivatives across and down over w.
type Varying = [f32; 3];

/// Each stage's texel.
pub fn texels(fragment: &Fragment, tally: &mut Tally) -> Vec<Rgba> {
    let (stages, bindings) = (&fragment.context.state.stages, fragment.textures);
    let mut texels = vec![[255; 4]; stages.len()];
    let bound = bindings.iter().enumerate().filter_map(|(index, binding)| Some((index, binding.as_ref()?)));
    for (unit, (index, binding)) in bound.enumerate() {
        let bump = index.checked_sub(1).filter(|&before| bindings[before].is_some());
        let bump = bump.and_then(|before| Some((stages[before].bump.as_ref()?, texels[before])));
        let shift = bump.map(|(bump, map)| {
            let [du, dv] = [0, 1].map(|i| (map[i] - 128) as f32 / 127.0);
            [0, 1].map(|axis| du * bump.matrix[0][axis] + dv * bump.matrix[1][axis])
        });
        let mut lookup =
            Lookup { stage: &stages[index], binding, unit: unit as u8, pixel: fragment.pixel, quad: None, tally };
        texels[index] = lookup.texel(fragment, index, shift);
        if let Some(([scale, offset], map)) = bump.and_then(|(bump, map)| Some((bump.luminance?, map))) {
            let factor = to_byte(map[2] as f32 * (scale / 255.0) + offset);
            texels[index][..3].iter_mut().for_each(|channel| *channel = times(*channel, factor));
        }
    }
    texels
}

/// The four coordinates of a slot.
fn varyings(fragment: &Fragment, slot: usize) -> [Varying; 4] {
    let (change, rhw) = (fragment.change(slot), fragment.setup.rhw);
    from_fn(|i| {
        let [base, across, down] = fragment.setup.slots[slot][i];
        [change[i] + base, across - change[i] * rhw[1], down - change[i] * rhw[2]]
    })
}

fn over([value, dx, dy]: Varying, divisor: Varying) -> Varying {
    let reciprocal = 1.0 / divisor[0];
    let value = value * reciprocal;
    [value, (dx - value * divisor[1]) * reciprocal, (dy - value * divisor[2]) * reciprocal]
}

/// The table of cube faces in the OpenGL specification.
fn cube(x: Varying, y: Varying, z: Varying) -> (usize, Varying, Varying) {
    let minus = |varying: Varying| varying.map(|value| -value);
    let (face, s, t, major) = match [x, y, z].map(|varying| varying[0].abs()) {
        [a, b, c] if a >= b && a >= c && x[0] < 0.0 => (1, z, minus(y), minus(x)),
        [a, b, c] if a >= b && a >= c => (0, minus(z), minus(y), x),
        [_, b, c] if b >= c && y[0] < 0.0 => (3, x, minus(z), minus(y)),
        [_, b, c] if b >= c => (2, x, z, y),
        _ if z[0] < 0.0 => (5, minus(x), minus(y), minus(z)),
        _ => (4, x, minus(y), z),
    };
    let [s, t] = [s, t]
        .map(|varying| over(varying, major.map(|value| value * 2.0)))
        .map(|[value, dx, dy]| [value + 0.5, dx, dy]);
    (face, s, t)
}

fn mix(a: Rgba, b: Rgba, weight: i32) -> Rgba {
    from_fn(|i| (a[i] * (256 - weight) + b[i] * weight + 128) / 256)
}

struct Lookup<'a> {
    stage: &'a Stage,
    binding: &'a BoundTexture,
    unit: u8,
    pixel: [u32; 2],
    /// The least and the greatest s, and t, of its quad, if the unit goes by quads.
    quad: Option<[[f32; 2]; 2]>,
    tally: &'a mut Tally,
}

impl Lookup<'_> {
    /// Whether the level of detail is the quad's.
    fn goes_by_quads(&self, fragment: &Fragment, index: usize) -> bool {
        let (stages, samples, base) =
            (&fragment.context.state.stages, fragment.context.color.samples, &self.binding.levels[0]);
        let folds = self.stage.sampler.wrap.iter().zip([base.width(), base.height()]).any(|(wrap, size)| match wrap {
            Wrap::Repeat => size.count_ones() > 1,
            wrap => matches!(wrap, Wrap::Mirror | Wrap::MirrorEdge | Wrap::MirrorBorder | Wrap::MirrorClamp),
        });
        let is_bumped = index > 0 && stages[index - 1].bump.is_some();
        let is_warped = folds || is_bumped || self.stage.cube || self.stage.coordinates.projective;
        !is_warped && self.binding.probes == 1 && !samples.rotated && samples.method == Antialiasing::Supersample
    }

    fn texel(&mut self, fragment: &Fragment, index: usize, shift: Option<[f32; 2]>) -> Rgba {
        let slot = fragment.context.layout.texcoords + index;
        let ([mut s, mut t, r, q], mut w) = (varyings(fragment, slot), fragment.w);
        if self.goes_by_quads(fragment, index) {
            let middle = fragment.middle_of_quad();
            let ([of_s, of_t, ..], reach) =
                (varyings(&middle, slot), middle.quad.map(|[first, last]| (last - first) as f32 / 2.0 * middle.w));
            self.quad = Some([of_s, of_t].map(|[value, across, down]| {
                let reach = across.abs() * reach[0] + down.abs() * reach[1];
                [value - reach, value + reach]
            }));
            (s, t, w) = ([s[0], of_s[1], of_s[2]], [t[0], of_t[1], of_t[2]], middle.w);
        }
        // With jittered buffers and multisampling, a step is a whole pixel.
        let step = |axis: usize| w * fragment.context.color.samples.texture_pitch()[axis - 1] as f32;
        let (face, s, t) = match self.stage {
            Stage { cube: true, .. } => cube(s, t, r),
            stage if stage.coordinates.projective => (0, over(s, q), over(t, q)),
            _ => (0, s, t),
        };
        let (base, sampler) = (&self.binding.levels[0], &self.stage.sampler);
        let squeeze = |axis: usize| {
            (s[axis] * (step(axis) * base.width() as f32)).powi(2)
                + (t[axis] * (step(axis) * base.height() as f32)).powi(2)
        };
        let major = if squeeze(1) > squeeze(2) { 1 } else { 2 };
        let probes = clamp(
            (squeeze(major) / clamp(squeeze(3 - major), 1.0, f32::MAX)).sqrt().ceil(),
            1.0,
            self.binding.probes as f32,
        );
        let square = (squeeze(major) / (probes * probes)).min(f32::MAX);
        let lod = ((square.to_bits() as i32 - 1f32.to_bits() as i32) >> 16) + (sampler.lod_bias * 256.0) as i32;
        let lod = lod.clamp((sampler.lod_range[0] * 256.0) as i32, (sampler.lod_range[1] * 256.0) as i32);
        let mut sum = [0; 4];
        for probe in 0..probes as u32 {
            let along = (probe as f32 + 0.5) / probes - 0.5;
            let st = from_fn(|axis| {
                let varying = [s, t][axis];
                let centre = shift.map_or(varying[0], |shift| varying[0] + shift[axis]);
                if self.binding.probes > 1 { centre + varying[major] * step(major) * along } else { centre }
            });
            let texel = self.between_levels(face, st, lod);
            sum = from_fn(|i| sum[i] + texel[i]);
        }
        sum.map(|sum| (2 * sum + probes as i32) / (2 * probes as i32))
    }

    fn between_levels(&mut self, face: usize, st: [f32; 2], lod: i32) -> Rgba {
        let filter = if lod > 0 { self.stage.sampler.minify } else { self.stage.sampler.magnify };
        let lod = lod.clamp(0, 256 * (self.binding.levels.len() / self.binding.faces - 1) as i32);
        let threshold = bayer(self.pixel, 2);
        let mip_mode = self.binding.mip_mode;
        let mut level = |step: i32| self.in_level(face, step as usize, st, filter);
        match mip_mode {
            MipMode::Nearest => level((lod + 127) / 256),
            MipMode::Dithered => level((lod + 16 * threshold + 8) / 256),
            MipMode::Linear if lod % 256 == 0 => level(lod / 256),
            MipMode::Linear => mix(level(lod / 256), level(lod / 256 + 1), lod % 256),
        }
    }

    fn in_level(&mut self, face: usize, step: usize, st: [f32; 2], filter: Filter) -> Rgba {
        let (texels, sampler) = (&self.binding.levels[step * self.binding.faces + face], &self.stage.sampler);
        let size = [texels.width() as i32, texels.height() as i32];
        let wrap = if self.stage.cube { [Wrap::Edge; 2] } else { sampler.wrap };
        let [u, v] = from_fn(|axis| locate(st[axis], size[axis], wrap[axis], filter));
        self.tally.samples += 1;
        let name = |x: i32, y: i32| {
            (self.unit, face as u8, sampler.levels[0] + step as u8, x as i16 & TILE_WRAP, y as i16 & TILE_WRAP)
        };
        let rectangle = self.quad.and_then(|quad| {
            let [columns, rows] = from_fn(|axis| {
                let [least, most] = quad[axis].map(|end| locate(end, size[axis], wrap[axis], filter));
                least >> 10..=(most + 255) >> 10
            });
            let is_small = [&columns, &rows].iter().all(|tiles| tiles.end() - tiles.start() < 2);
            is_small.then(|| rows.flat_map(|y| columns.clone().map(move |x| name(x, y))).collect::<Vec<_>>())
        });
        self.tally.quad_tiles.extend(rectangle.iter().flatten());
        let mut texel = |right: i32, below: i32| {
            let at = [(u + 255 * right) >> 8, (v + 255 * below) >> 8];
            let tile = name(at[0] >> 2, at[1] >> 2);
            self.tally.tiles.insert(tile);
            self.tally.stray_tiles.extend(rectangle.as_ref().filter(|tiles| !tiles.contains(&tile)).map(|_| tile));
            if (0..2).any(|axis| wrap[axis] != Wrap::Repeat && !(0..size[axis]).contains(&at[axis])) {
                return sampler.border.map(to_byte);
            }
            texels.at(at[0].rem_euclid(size[0]) as u32, at[1].rem_euclid(size[1]) as u32).map(i32::from)
        };
        mix(mix(texel(0, 0), texel(1, 0), u & 255), mix(texel(0, 1), texel(1, 1), u & 255), v & 255)
    }
}

/// A coordinate in 256ths of a texel, from the centre of the first.
fn locate(coordinate: f32, size: i32, wrap: Wrap, filter: Filter) -> i32 {
    let folded = match wrap {
        Wrap::Repeat if size.count_ones() > 1 => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - 2.0 * (coordinate / 2.0 + 0.5).floor()).abs(),
        Wrap::MirrorEdge | Wrap::MirrorBorder | Wrap::MirrorClamp => coordinate.abs(),
        _ => coordinate,
    };
    let place = clamp(folded * (size * 256) as f32 + if filter == Filter::Linear { -127.5 } else { 0.5 }, -1e9, 1e9)
        .floor() as i32;
    let place = match wrap {
        Wrap::Repeat => place,
        Wrap::Border | Wrap::MirrorBorder => place.clamp(-256, size * 256),
        Wrap::Clamp | Wrap::MirrorClamp if filter == Filter::Linear => place.clamp(-128, size * 256 - 128),
        _ => place.clamp(0, size * 256 - 256),
    };
    if filter == Filter::Linear { place } else { place & !255 }
}
