//! Primitives whose material changes from vertex to vertex. A draw has only one, so these are lit here.

use crate::error::Limit;
use crate::gl::prelude::*;
use stream::{Attribute, Draw, Fill, Materials, Primitive, State, Vertices};

const CHANGES: Limit = Limit { most: 1 << 20, what: "materials between glBegin and glEnd" };

/// For each change of material: the number of vertices before it, and the materials that they had.
#[derive(Default)]
pub struct MaterialChanges(Vec<(usize, Materials)>);

impl MaterialChanges {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether any vertex has a material other than that of `state`.
    #[inline]
    pub fn matter(&self, state: &State) -> bool {
        self.0.iter().any(|(_, materials)| *materials != state.materials)
    }

    /// The vertices with their colours as one face of `state` lights them.
    fn light(&self, state: &State, vertices: &Vertices, back: bool) -> GlResult<Vertices> {
        let (mut shading, mut facing) = (state.clone(), vertices.clone());
        if back {
            let reversed = |vertex| vertices.normal.get(vertex).map(|[x, y, z, _]| [-x, -y, -z]);
            facing.normal = (0..vertices.normal.len()).filter_map(reversed).collect();
        }
        let mut shade = |vertex| {
            let replaced = self.0.get(self.0.partition_point(|(count, _)| *count <= vertex));
            let materials = replaced.map_or(&state.materials, |(_, materials)| materials);
            shading.materials.front = if back { &materials.back } else { &materials.front }.clone();
            fillrate_transform::shade_vertex(&shading, &facing, vertex).map(|shaded| (shaded.color, shaded.secondary))
        };
        let shaded = (0..vertices.position.len()).map(&mut shade).collect::<Option<(Vec<_>, Vec<_>)>>();
        let (primary, secondary) = shaded.ok_or(GlError::MissingData)?;
        Ok(vertices.clone().with_color(Attribute::from(&primary[..])).with_secondary(Attribute::from(&secondary[..])))
    }
}

impl Gl {
    /// To be called just before a material changes.
    pub(in crate::gl) fn note_material_change(&mut self) -> GlResult {
        let (count, changes) = (self.cx.assembler.count(), &self.cx.assembler.materials.0);
        if count > changes.last().map_or(0, |change| change.0) {
            CHANGES.check(changes.len() as u64 + 1)?;
            let materials = self.cx.stream_materials();
            self.cx.assembler.materials.0.push((count, materials));
        }
        Ok(())
    }

    pub(super) fn draw_lit_by_host(&mut self, draw: Draw) -> GlResult {
        use Primitive::*;
        let state = self.sink.state().clone();
        let has_faces = !matches!(draw.primitive, Points | Lines | LineStrip | LineLoop);
        let polygons = state.polygons.clone();
        let passes = if has_faces && state.lighting.as_ref().is_some_and(|lighting| lighting.two_sided) {
            vec![(false, polygons.clone().with_back(Fill::Culled)), (true, polygons.with_front(Fill::Culled))]
        } else {
            vec![(false, polygons)]
        };
        self.dirty |= Dirty::LIGHTING | Dirty::POLYGONS;
        self.sink.push(Command::Lighting(None));
        for (back, polygons) in passes {
            let vertices = self.cx.assembler.materials.light(&state, &draw.vertices, back)?;
            self.sink.push(Command::Polygons(polygons));
            self.render(Command::Draw(draw.clone().with_vertices(vertices)))?;
        }
        Ok(())
    }
}
