//! Vertices, from wherever they come, and the draws that they make.

pub mod arrays;
pub mod elements;
pub mod evaluators;
mod fetch;
pub mod immediate;
pub mod locked;
mod materials;

use super::prelude::*;
use super::units::UNITS;
use std::sync::Arc;
use stream::{Attribute, Draw, Fill, FogSource, Generate, Primitive, Reflectance, Stage, State, Vertices};

/// The properties of a vertex, as indices into arrays and bits in masks.
pub mod slot {
    pub const POSITION: usize = 0;
    pub const NORMAL: usize = 1;
    pub const COLOR: usize = 2;
    pub const SECONDARY: usize = 3;
    pub const FOG: usize = 4;
    pub const EDGE_FLAG: usize = 5;
    pub const WEIGHT: usize = 6;
    /// One for each texture unit, from here up.
    pub const TEXCOORD: usize = 7;
    pub const COUNT: usize = TEXCOORD + super::UNITS;

    /// The slots of a mask.
    #[inline]
    pub fn each(mut mask: u16) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let slot = (mask != 0).then(|| mask.trailing_zeros() as usize);
            mask &= mask.wrapping_sub(1);
            slot
        })
    }
}

/// The value that a vertex takes in each slot unless an array gives one.
#[derive(Clone)]
pub struct Current(pub [[f32; 4]; slot::COUNT]);

impl Default for Current {
    fn default() -> Self {
        Self(std::array::from_fn(|slot| match slot {
            slot::NORMAL => [0.0, 0.0, 1.0, 1.0],
            slot::COLOR => stream::WHITE,
            slot::EDGE_FLAG | slot::WEIGHT => [1.0, 0.0, 0.0, 1.0],
            _ => [0.0, 0.0, 0.0, 1.0],
        }))
    }
}

/// How many components of a value must be given, as the rest read as `(0, 0, 0, 1)`.
fn significant(value: [f32; 4]) -> u8 {
    match value {
        [_, 0.0, 0.0, 1.0] => 1,
        [_, _, 0.0, 1.0] => 2,
        [_, _, _, 1.0] => 3,
        _ => 4,
    }
}

fn primitive(mode: u32) -> GlResult<Primitive> {
    use Primitive::*;
    let all = [Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan, Quads, QuadStrip, Polygon];
    if (GL_LINES_ADJACENCY..=GL_PATCHES).contains(&mode) {
        return Err(Feature::Shaders.into());
    }
    Ok(all[nth(mode, GL_POINTS, all.len())?])
}

/// A draw's vertices, kept in a display list.
#[derive(Clone)]
pub struct Geometry {
    primitive: Primitive,
    indices: Option<Arc<[u32]>>,
    /// By slot; `None` for an array that could not be read. Other slots take the values that are current at the draw.
    attributes: Vec<(usize, Option<Attribute>)>,
}

impl Geometry {
    pub fn bytes(&self) -> usize {
        let attributes = self.attributes.iter().filter_map(|(_, attribute)| attribute.as_ref());
        let vertices: usize = attributes.map(|attribute| size_of_val(attribute.values())).sum();
        vertices + self.indices.as_deref().map_or(0, size_of_val)
    }
}

/// The vertex properties that the current state reads. A draw is sent only those, as a driver would do.
#[derive(Default)]
pub struct VertexInputs {
    /// A mask of slots.
    needed: u16,
    /// A mask of the texture coordinates whose s and t are generated, so that a draw can do without their arrays.
    generated: u16,
    /// The texture unit of each stage.
    pub units: Vec<usize>,
    /// Why one of the enabled textures cannot be replayed, if that is so.
    pub unsupported: Option<Feature>,
    /// The current values as they were last sent, for draws to share.
    constants: [Attribute; slot::COUNT],
}

impl VertexInputs {
    pub fn follow(&mut self, state: &State) {
        let lit = state.lighting.is_some();
        let mut rules = state.stages.iter().flat_map(|stage| &stage.coordinates.generate).flatten();
        let mut material_colors = [&state.materials.front, &state.materials.back]
            .into_iter()
            .flat_map(|m| [m.emission, m.ambient, m.diffuse, m.specular]);
        let outlined = |fill| matches!(fill, Fill::Lines | Fill::Points);
        let needs = [
            (slot::POSITION, true),
            (slot::NORMAL, lit || rules.any(|rule| !matches!(rule, Generate::Object(_) | Generate::Eye(_)))),
            (slot::COLOR, !lit || material_colors.any(|color| color == Reflectance::Primary)),
            (slot::SECONDARY, !lit && state.add_secondary),
            (slot::FOG, state.fog.as_ref().is_some_and(|fog| fog.source == FogSource::Coordinate)),
            (slot::EDGE_FLAG, outlined(state.polygons.front) || outlined(state.polygons.back)),
            (slot::WEIGHT, !state.blend_matrices.is_empty()),
        ];
        self.needed = needs.into_iter().map(|(slot, needed)| u16::from(needed) << slot).sum();
        let generates = |stage: &Stage| stage.coordinates.generate[..2].iter().all(Option::is_some);
        let stages = state.stages.iter().zip(&self.units);
        self.generated = stages.map(|(stage, unit)| u16::from(generates(stage)) << (slot::TEXCOORD + unit)).sum();
    }

    /// Takes each needed property from `varying`, or else from the current values.
    #[inline]
    fn vertices(
        &mut self,
        current: &Current,
        mut varying: impl FnMut(usize) -> GlResult<Option<Attribute>>,
    ) -> GlResult<Vertices> {
        let mut take = |slot: usize| -> GlResult<Attribute> {
            let given = match varying(slot) {
                Err(GlError::MissingData) if self.generated & 1 << slot != 0 => None,
                given => given?,
            };
            Ok(given.unwrap_or_else(|| {
                let (constant, value) = (&mut self.constants[slot], current.0[slot]);
                if constant.get(0) != Some(value) {
                    let size = significant(value).into();
                    *constant = Attribute::new(size, &value[..size]).unwrap_or_default();
                }
                constant.clone()
            }))
        };
        let mut vertices = Vertices::default();
        for slot in slot::each(self.needed) {
            *match slot {
                slot::POSITION => &mut vertices.position,
                slot::NORMAL => &mut vertices.normal,
                slot::COLOR => &mut vertices.color,
                slot::SECONDARY => &mut vertices.secondary,
                slot::FOG => &mut vertices.fog,
                slot::EDGE_FLAG => &mut vertices.edge_flag,
                _ => &mut vertices.weights,
            } = take(slot)?;
        }
        vertices.texcoords.reserve_exact(self.units.len());
        for unit in &self.units {
            vertices.texcoords.push(take(slot::TEXCOORD + unit)?);
        }
        Ok(vertices)
    }
}

impl Gl {
    pub(super) fn draw_geometry(&mut self, geometry: &Geometry) -> GlResult {
        require(!self.cx.assembler.is_open())?;
        if geometry.attributes.is_empty() || !self.prepare()? {
            return Ok(());
        }
        let kept = |slot| {
            let stored = geometry.attributes.iter().find(|stored| stored.0 == slot);
            stored.map(|(_, attribute)| attribute.clone().ok_or(GlError::MissingData)).transpose()
        };
        let mut draw = Draw::default();
        (draw.primitive, draw.indices, draw.resident) = (geometry.primitive, geometry.indices.clone(), true);
        draw.vertices = self.inputs.vertices(&self.cx.current, kept)?;
        self.render(Command::Draw(draw))
    }
}
