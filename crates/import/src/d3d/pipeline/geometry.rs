//! Transforms, clipping, and how polygons, lines and points are drawn.

use crate::d3d::lookup;
use crate::d3d::names::{render, transform};
use crate::d3d::settings::{RenderStates, Settings};
use fillrate_stream::*;
use glam::{Mat4, Vec4};

/// Pre-transformed vertices are cut off at the near and the far plane only if their depth is tested.
pub fn viewport(settings: &Settings, transformed: bool, has_depth: bool) -> Viewport {
    let [near, far] = settings.viewport.depth;
    Viewport::default()
        .with_rect(Some(settings.viewport.rect))
        // Windows widens a range that is empty or reversed to a thousandth.
        .with_depth([near, if far > near { far } else { (near + 0.001).min(1.0) }])
        .with_shift(0.5)
        .with_clip_depth(!transformed || has_depth && settings.render.is_on(render::ZENABLE))
}

pub fn transforms(settings: &Settings, vertices: &Vertices, state: &mut State) {
    let view = settings.transform(transform::VIEW);
    state.model_view = view * settings.transform(transform::WORLD);
    state.projection = settings.clip_volume * settings.transform(transform::PROJECTION);
    let worlds = transform::WORLD..transform::WORLD + blend_matrix_count(vertices);
    state.blend_matrices = worlds.map(|world| view * settings.transform(world)).collect();

    let states = &settings.render;
    let enabled = if states.is_on(render::CLIPPING) { states.get(render::CLIPPLANEENABLE) } else { 0 };
    let to_eye = |plane: [f32; 4]| (Mat4::from_cols_array_2d(&view.0).inverse().transpose() * Vec4::from(plane)).into();
    let planes = settings.clip_planes.iter().enumerate().filter(|(index, _)| enabled >> index & 1 == 1);
    state.clip_planes = planes.map(|(_, &plane)| to_eye(plane)).collect();
    state.normals = if states.is_on(render::NORMALIZENORMALS) { Normals::Normalize } else { Normals::Keep };
}

fn blend_matrix_count(vertices: &Vertices) -> u32 {
    if vertices.weights.is_empty() {
        return 0;
    }
    let used = vertices.weights.components() + 1;
    let indices = vertices.matrix_indices.values().chunks(4).flat_map(|indices| indices.iter().take(used));
    indices.map(|&index| index as u32 + 1).max().unwrap_or(used as u32)
}

pub fn polygons(states: &RenderStates) -> Polygons {
    const CULL_CLOCKWISE: u32 = 2;
    const CULL_COUNTERCLOCKWISE: u32 = 3;
    const FLAT: u32 = 1;
    let fill = lookup(&[Fill::Points, Fill::Lines], states.get(render::FILLMODE)).unwrap_or(Fill::Solid);
    let unless = |mode| if states.get(render::CULLMODE) == mode { Fill::Culled } else { fill };
    Polygons::default()
        .with_front_face(Winding::Clockwise)
        .with_front(unless(CULL_CLOCKWISE))
        .with_back(unless(CULL_COUNTERCLOCKWISE))
        .with_shading(if states.get(render::SHADEMODE) == FLAT { Shading::FlatFirst } else { Shading::Smooth })
        .with_bias(bias(states))
        .with_depth_offset(states.float(render::DEPTHBIAS))
}

/// Direct3D promises only that a higher `ZBIAS` is drawn in front of a lower. The amounts are assumed: each unit
/// outweighs the rounding of depth, and the error of snapping vertices to a sixteenth of a pixel.
fn bias(states: &RenderStates) -> DepthBias {
    let nearer = 0.0 - states.get(render::ZBIAS).min(16) as f32;
    DepthBias { steps: 4.0 * nearer, slope: nearer / 8.0 + states.float(render::SLOPESCALEDEPTHBIAS) }
}

pub fn lines(states: &RenderStates) -> Lines {
    let pattern = states.get(render::LINEPATTERN);
    let stipple = LineStipple { repeat: pattern as u16, pattern: (pattern >> 16) as u16 };
    Lines::default()
        .with_smooth(states.is_on(render::EDGEANTIALIAS) || states.is_on(render::ANTIALIASEDLINEENABLE))
        .with_last_pixel(states.is_on(render::LASTPIXEL))
        .with_stipple((stipple.repeat != 0).then_some(stipple))
}

pub fn points(settings: &Settings, transformed: bool) -> Points {
    let states = &settings.render;
    let points = Points::default()
        .with_size(states.float(render::POINTSIZE))
        .with_size_range([render::POINTSIZE_MIN, render::POINTSIZE_MAX].map(|state| states.float(state)))
        .with_sprite(true);
    if transformed || !states.is_on(render::POINTSCALEENABLE) {
        return points;
    }
    // A scaled size is a share of the viewport's height.
    let height = settings.viewport.rect.height as f32;
    let terms = [render::POINTSCALE_A, render::POINTSCALE_B, render::POINTSCALE_C];
    points.with_attenuation(terms.map(|state| states.float(state) / (height * height)))
}
