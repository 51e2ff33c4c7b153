//! Turns a device's settings into the stream's state for one draw.

mod coordinates;
mod fog;
mod fragment;
mod gaps;
mod geometry;
mod lighting;
mod stages;

use super::layout::{Element, Layout};
use super::names::{render, stage};
use super::settings::{STAGES, Settings};
use fillrate_stream::{Draw, Space, Stage, State, TextureId};

pub use gaps::gaps;
pub use stages::sampled_stages;

/// A texture that is ready on the card.
#[derive(Clone, Copy)]
pub struct BoundTexture {
    pub id: TextureId,
    pub cube: bool,
    /// The largest and the smallest level that it offers.
    pub levels: [u8; 2],
    pub color_key: Option<[u8; 4]>,
}

/// Sets all of `state` but the target, and gives the draw's vertices what Direct3D implies and the stream does not.
pub fn translate(
    settings: &Settings,
    textures: &[Option<BoundTexture>; STAGES],
    stencil_mask: u8,
    draw: &mut Draw,
    state: &mut State,
) {
    let (states, transformed) = (&settings.render, draw.space == Space::Window);
    state.viewport = geometry::viewport(settings, transformed, state.target.depth.is_some());
    state.scissor = settings.active_scissor();
    state.polygons = geometry::polygons(states);
    state.lines = geometry::lines(states);
    state.points = geometry::points(settings, transformed);
    if transformed {
        state.clip_planes.clear();
        state.lighting = None;
    } else {
        geometry::transforms(settings, &draw.vertices, state);
        lighting::translate(settings, &mut draw.vertices, state);
    }
    state.stages = stages::translate(settings, textures, draw);
    state.add_secondary = states.is_on(render::SPECULARENABLE);
    state.fog = fog::translate(settings, draw);
    state.alpha_test = fragment::alpha_test(states);
    state.stencil = fragment::stencil(states, stencil_mask);
    state.depth = fragment::depth(settings);
    state.blend = fragment::blend(states);
    state.output = fragment::output(states);
}

/// The parts of a vertex, besides its position, that bear on the picture.
pub fn read_elements(settings: &Settings, layout: &Layout) -> Vec<Option<Element>> {
    let states = &settings.render;
    let mut read = vec![layout.diffuse];
    read.push(layout.normal.filter(|_| states.is_on(render::LIGHTING)));
    read.push(layout.specular.filter(|_| states.is_on(render::SPECULARENABLE) || states.is_on(render::FOGENABLE)));
    read.push(layout.weights.filter(|_| states.is_on(render::VERTEXBLEND)));
    let set = |index: usize| *layout.texcoords.get(settings.stages[index].get(stage::TEXCOORDINDEX) as usize)?;
    read.extend(sampled_stages(settings).map(set));
    read
}

/// Stages that do nothing but make the first `count` sets of texture coordinates, for `ProcessVertices`.
pub fn coordinate_stages(settings: &Settings, count: usize, draw: &mut Draw) -> Vec<Stage> {
    (0..count)
        .map(|index| Stage::default().with_coordinates(coordinates::translate(settings, index, true, draw)))
        .collect()
}
