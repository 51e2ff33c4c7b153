//! One draw as the chip carried it out, for the frame debugger.

use fillrate_frontend::DrawJob;
use fillrate_stream::{Draw, State, TextureId, TextureLevel};
use fillrate_transform::{Geometry, TransformedVertex};

/// A draw or a pixel rectangle, from [`Gpu::take_draw`](crate::Gpu::take_draw).
#[derive(Clone, Debug)]
pub struct LastDraw(pub(crate) DrawJob);

impl LastDraw {
    /// Its state, less what the chip or the target lacks, and with what the driver put in its place.
    pub fn state(&self) -> &State {
        &self.0.context.state
    }

    /// Its command, unless it is a pixel rectangle.
    pub fn primitives(&self) -> Option<&Draw> {
        self.0.primitives()
    }

    /// Its vertices after transform and lighting.
    pub fn vertices(&self) -> Vec<TransformedVertex> {
        let mut vertices = self.0.transformed_vertices();
        vertices.iter_mut().for_each(|vertex| vertex.window = self.0.context.color.in_pixels(vertex.window));
        vertices
    }

    /// The triangles that are left after culling and clipping, with x and y in pixels.
    pub fn triangles(&self) -> Vec<[[f32; 2]; 3]> {
        let mut geometry = Geometry::default();
        self.0.add_to(&mut geometry);
        let corners = geometry.triangles.iter().map(|triangle| triangle.corners(&geometry.slots));
        corners.map(|corners| corners.map(|at| self.0.context.color.in_pixels(at)).map(|[x, y, ..]| [x, y])).collect()
    }

    /// Each stage that has a texture: its index, the texture, and the levels that it can sample, largest first.
    pub fn textures(&self) -> impl Iterator<Item = (usize, TextureId, Vec<TextureLevel>)> {
        self.0.context.textures.iter().enumerate().filter_map(|(stage, binding)| {
            let (binding, texture) = binding.as_ref().map(|binding| (binding, binding.id))?;
            let faces = |level| (0..binding.faces as u8).map(move |face| TextureLevel { texture, face, level });
            Some((stage, texture, binding.levels.clone().flat_map(faces).collect()))
        })
    }
}
