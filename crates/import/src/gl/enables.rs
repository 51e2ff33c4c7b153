//! `glEnable` and `glDisable`.

use super::prelude::*;
use super::texture::Target;
use super::units::UNITS_AND_SPARE;

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glEnable", |gl, a| gl.enable(a.u32(0), true)),
    Function::listed("glDisable", |gl, a| gl.enable(a.u32(0), false)),
];

/// A run of capabilities with consecutive numbers.
struct Row {
    first: u32,
    count: u32,
    /// The attribute group that saves it, besides `GL_ENABLE_BIT`.
    group: u32,
    dirty: Dirty,
    unsupported: Option<Feature>,
}

const fn run(first: u32, count: u32, group: u32, dirty: Dirty) -> Row {
    Row { first, count, group, dirty, unsupported: None }
}

const fn one(capability: u32, group: u32, dirty: Dirty) -> Row {
    run(capability, 1, group, dirty)
}

const fn unsupported(first: u32, count: u32, group: u32, feature: Feature) -> Row {
    Row { first, count, group, dirty: Dirty::empty(), unsupported: Some(feature) }
}

/// A capability's place in this table is its bit.
const ROWS: &[Row] = &[
    one(GL_BLEND, GL_COLOR_BUFFER_BIT, Dirty::COLOR),
    one(GL_ALPHA_TEST, GL_COLOR_BUFFER_BIT, Dirty::COLOR),
    one(GL_DEPTH_TEST, GL_DEPTH_BUFFER_BIT, Dirty::DEPTH),
    one(GL_CULL_FACE, GL_POLYGON_BIT, Dirty::POLYGONS),
    one(GL_LIGHTING, GL_LIGHTING_BIT, Dirty::LIGHTING.union(Dirty::MATERIALS)),
    run(GL_LIGHT0, 8, GL_LIGHTING_BIT, Dirty::LIGHTING),
    one(GL_COLOR_MATERIAL, GL_LIGHTING_BIT, Dirty::MATERIALS),
    one(GL_NORMALIZE, GL_TRANSFORM_BIT, Dirty::LIGHTING),
    one(GL_RESCALE_NORMAL, GL_TRANSFORM_BIT, Dirty::LIGHTING),
    run(GL_CLIP_PLANE0, 8, GL_TRANSFORM_BIT, Dirty::CLIP_PLANES),
    one(GL_DEPTH_CLAMP, GL_TRANSFORM_BIT, Dirty::VIEWPORT),
    one(GL_VERTEX_WEIGHTING_EXT, GL_TRANSFORM_BIT, Dirty::MODEL_VIEW),
    one(GL_FOG, GL_FOG_BIT, Dirty::FOG),
    one(GL_COLOR_SUM, GL_FOG_BIT, Dirty::LIGHTING),
    one(GL_SCISSOR_TEST, GL_SCISSOR_BIT, Dirty::SCISSOR),
    one(GL_STENCIL_TEST, GL_STENCIL_BUFFER_BIT, Dirty::STENCIL),
    one(GL_STENCIL_TEST_TWO_SIDE_EXT, GL_STENCIL_BUFFER_BIT, Dirty::STENCIL),
    one(GL_DITHER, GL_COLOR_BUFFER_BIT, Dirty::COLOR),
    one(GL_COLOR_LOGIC_OP, GL_COLOR_BUFFER_BIT, Dirty::COLOR),
    one(GL_INDEX_LOGIC_OP, GL_COLOR_BUFFER_BIT, Dirty::empty()),
    one(GL_POLYGON_OFFSET_FILL, GL_POLYGON_BIT, Dirty::POLYGONS),
    one(GL_POLYGON_OFFSET_LINE, GL_POLYGON_BIT, Dirty::POLYGONS),
    one(GL_POLYGON_OFFSET_POINT, GL_POLYGON_BIT, Dirty::POLYGONS),
    one(GL_POLYGON_STIPPLE, GL_POLYGON_BIT, Dirty::POLYGONS),
    one(GL_POLYGON_SMOOTH, GL_POLYGON_BIT, Dirty::empty()),
    one(GL_LINE_SMOOTH, GL_LINE_BIT, Dirty::LINES),
    one(GL_LINE_STIPPLE, GL_LINE_BIT, Dirty::LINES),
    one(GL_POINT_SMOOTH, GL_POINT_BIT, Dirty::POINTS),
    one(GL_POINT_SPRITE, GL_POINT_BIT, Dirty::POINTS.union(Dirty::STAGES)),
    one(GL_SHARED_TEXTURE_PALETTE_EXT, GL_TEXTURE_BIT, Dirty::STAGES),
    run(GL_MAP1_COLOR_4, 9, GL_EVAL_BIT, Dirty::empty()),
    run(GL_MAP2_COLOR_4, 9, GL_EVAL_BIT, Dirty::empty()),
    one(GL_AUTO_NORMAL, GL_EVAL_BIT, Dirty::empty()),
    // With the three for sample coverage, which act only on a multisample buffer.
    run(GL_MULTISAMPLE, 4, GL_MULTISAMPLE_BIT, Dirty::empty()),
    // These two act only on shaders.
    run(GL_VERTEX_PROGRAM_POINT_SIZE, 2, 0, Dirty::empty()),
    one(GL_DEBUG_OUTPUT, 0, Dirty::empty()),
    one(GL_DEBUG_OUTPUT_SYNCHRONOUS, 0, Dirty::empty()),
    unsupported(GL_VERTEX_PROGRAM_ARB, 1, 0, Feature::Shaders),
    unsupported(GL_FRAGMENT_PROGRAM_ARB, 1, 0, Feature::Shaders),
    unsupported(GL_FRAGMENT_PROGRAM_NV, 1, 0, Feature::Shaders),
    unsupported(GL_FRAGMENT_SHADER_ATI, 1, 0, Feature::Shaders),
    unsupported(GL_VERTEX_SHADER_EXT, 1, 0, Feature::Shaders),
    unsupported(GL_REGISTER_COMBINERS_NV, 1, GL_TEXTURE_BIT, Feature::RegisterCombiners),
    unsupported(GL_TEXTURE_SHADER_NV, 1, GL_TEXTURE_BIT, Feature::RegisterCombiners),
    unsupported(GL_VERTEX_BLEND_ARB, 1, GL_TRANSFORM_BIT, Feature::VertexBlend),
    unsupported(GL_DEPTH_BOUNDS_TEST_EXT, 1, GL_DEPTH_BUFFER_BIT, Feature::DepthBounds),
    unsupported(GL_COLOR_TABLE, 3, GL_PIXEL_MODE_BIT, Feature::Imaging),
    unsupported(GL_CONVOLUTION_1D, 3, GL_PIXEL_MODE_BIT, Feature::Imaging),
    unsupported(GL_HISTOGRAM, 1, GL_PIXEL_MODE_BIT, Feature::Imaging),
    unsupported(GL_MINMAX, 1, GL_PIXEL_MODE_BIT, Feature::Imaging),
];

/// A capability's row and bit.
const fn find(capability: u32) -> Option<(&'static Row, u128)> {
    let (mut rest, mut bit) = (ROWS, 0);
    while let [row, later @ ..] = rest {
        if capability.wrapping_sub(row.first) < row.count {
            return Some((row, 1 << (bit + capability - row.first)));
        }
        (rest, bit) = (later, bit + row.count);
    }
    None
}

const fn bit(capability: u32) -> u128 {
    find(capability).expect("the capability is in the table").1
}

/// Each row with its bits.
fn rows() -> impl Iterator<Item = (&'static Row, u128)> {
    ROWS.iter().scan(0, |next, row| {
        *next += row.count;
        Some((row, (1 << *next) - (1 << (*next - row.count))))
    })
}

/// What is enabled on one texture unit.
#[derive(Clone, Copy, Default)]
pub struct UnitEnables {
    targets: [bool; Target::ALL.len()],
    /// For s, t, r and q.
    pub generate: [bool; 4],
}

impl UnitEnables {
    /// The enabled target that takes precedence.
    pub fn target(&self) -> Option<Target> {
        Target::ALL.into_iter().rfind(|&target| self.targets[target as usize])
    }
}

#[derive(Clone)]
pub struct Enables {
    bits: u128,
    pub units: [UnitEnables; UNITS_AND_SPARE],
    /// One of the enabled features that are not replayed.
    pub unsupported: Option<Feature>,
}

impl Default for Enables {
    fn default() -> Self {
        Self { bits: bit(GL_DITHER) | bit(GL_MULTISAMPLE), units: Default::default(), unsupported: None }
    }
}

impl Enables {
    #[inline]
    pub fn has<const CAPABILITY: u32>(&self) -> bool {
        self.has_nth::<CAPABILITY>(0)
    }

    /// For the capabilities that come in runs: lights, clip planes and evaluators.
    #[inline]
    pub fn has_nth<const FIRST: u32>(&self, index: usize) -> bool {
        self.bits & const { bit(FIRST) } << index != 0
    }

    /// Takes back those that belong to the attribute groups in `mask`.
    pub fn restore(&mut self, saved: &Self, mask: u32) {
        let restored =
            rows().filter(|(row, _)| (row.group | GL_ENABLE_BIT) & mask != 0).map(|(_, bits)| bits).sum::<u128>();
        self.bits = self.bits & !restored | saved.bits & restored;
        if mask & (GL_ENABLE_BIT | GL_TEXTURE_BIT) != 0 {
            self.units = saved.units;
        }
        self.find_unsupported();
    }

    fn find_unsupported(&mut self) {
        self.unsupported = rows().find_map(|(row, bits)| row.unsupported.filter(|_| self.bits & bits != 0));
    }
}

impl Gl {
    fn enable(&mut self, capability: u32, on: bool) -> GlResult {
        let unit = &mut self.cx.enables.units[self.cx.active_unit];
        if let Ok(target) = Target::of(capability) {
            unit.targets[target as usize] = on;
            self.dirty |= Dirty::STAGES;
        } else if let Ok(coordinate) = nth(capability, GL_TEXTURE_GEN_S, 4) {
            unit.generate[coordinate] = on;
            self.dirty |= Dirty::STAGES;
        } else if let Some((row, bit)) = find(capability) {
            match capability {
                GL_COLOR_MATERIAL => self.cx.apply_color_material(),
                GL_POLYGON_SMOOTH if on => self.sink.notice(
                    fillrate_stream::WarningKind::Approximate,
                    "GL_POLYGON_SMOOTH is ignored: polygons keep hard edges",
                ),
                _ => {}
            }
            let enables = &mut self.cx.enables;
            enables.bits = if on { enables.bits | bit } else { enables.bits & !bit };
            if row.unsupported.is_some() {
                enables.find_unsupported();
            }
            self.dirty |= row.dirty;
        } else if let Err(unknown) = self.enable_array(capability, on) {
            // EXT_vertex_array enables its arrays here. To turn off what is not known does no harm.
            return Err(if on { unknown } else { GlError::Rejected });
        }
        Ok(())
    }
}
