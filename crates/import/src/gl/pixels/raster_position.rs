//! The raster position: the vertex at which pixel rectangles are drawn.

use crate::gl::prelude::*;
use crate::gl::scalar::clamp_color;
use crate::gl::units::UNITS;
use crate::gl::vertex::slot;
use glam::Vec4;
use stream::{Attribute, FogSource, Stage, State, Vertices};

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glRasterPos*", |gl, a| {
        let (viewport, clipped) = (gl.viewport_rect(), RasterPosition { valid: false, ..gl.cx.raster });
        gl.cx.raster = gl.cx.transformed(a.vector(0), viewport).unwrap_or(clipped);
        Ok(())
    }),
    Function::listed("glWindowPos*", |gl, a| {
        gl.cx.raster = gl.cx.untransformed(a.vector(0));
        Ok(())
    }),
];

#[derive(Clone, Copy)]
pub struct RasterPosition {
    /// Nothing is drawn at a position that was clipped.
    pub valid: bool,
    /// From the window's lower left, and depth.
    pub window: [f32; 3],
    pub color: Color,
    pub fog: f32,
    pub texcoords: [[f32; 4]; UNITS],
}

impl Default for RasterPosition {
    fn default() -> Self {
        Self { valid: true, window: [0.0; 3], color: stream::WHITE, fog: 0.0, texcoords: [[0.0, 0.0, 0.0, 1.0]; UNITS] }
    }
}

impl Context {
    /// A position in the window, whose depth runs from 0 to 1 over the depth range, with the current values.
    fn untransformed(&self, [x, y, z, _]: [f32; 4]) -> RasterPosition {
        let ([near, far], current) = (self.viewport.depth, &self.current.0);
        RasterPosition {
            valid: true,
            window: [x, y, near + z.clamp(0.0, 1.0) * (far - near)],
            color: clamp_color(current[slot::COLOR]),
            fog: if self.fog.source() == FogSource::Coordinate { current[slot::FOG][0] } else { 0.0 },
            texcoords: std::array::from_fn(|unit| current[slot::TEXCOORD + unit]),
        }
    }

    /// A position in object space, treated as a vertex is; `None` if it is clipped.
    fn transformed(&self, position: [f32; 4], viewport: stream::Rect) -> Option<RasterPosition> {
        let mut state = State::default();
        (state.model_view, state.projection) = (self.matrices.model_view(), self.matrices.projection());
        (state.lighting, state.materials) = (self.stream_lighting(), self.stream_materials());
        state.normals = self.stream_normals();
        let stage =
            |unit| Stage::default().with_coordinates(self.stream_coordinates(unit, [1.0; 2]).with_set(unit as u8));
        state.stages = (0..UNITS).map(stage).collect();
        let current = |slot: usize| Attribute::constant(self.current.0[slot]);
        let vertex = Vertices::default()
            .with_position(Attribute::constant(position))
            .with_normal(current(slot::NORMAL))
            .with_color(current(slot::COLOR))
            .with_texcoords((slot::TEXCOORD..slot::COUNT).map(current).collect());
        let shaded = fillrate_transform::shade_vertex(&state, &vertex, 0)?;

        let ([x, y, z, w], eye) = (shaded.clip, Vec4::from(shaded.eye));
        let in_depth = z.abs() <= w || self.enables.has::<GL_DEPTH_CLAMP>();
        let kept = self.stream_clip_planes().into_iter().all(|plane| eye.dot(plane.into()) >= 0.0);
        (x.abs() <= w && y.abs() <= w && w > 0.0 && in_depth && kept).then_some(())?;

        let to_window = |clip: f32, start: i32, length: u32| {
            clip / w * (0.5 * length as f32) + (start as f32 + 0.5 * length as f32)
        };
        let (x, y) = (to_window(x, viewport.x, viewport.width), to_window(y, viewport.y, viewport.height));
        let mut raster = self.untransformed([x, y, 0.5 * z / w + 0.5, 1.0]);
        raster.color = clamp_color(shaded.color);
        raster.texcoords.iter_mut().zip(shaded.texcoords).for_each(|(kept, shaded)| *kept = shaded);
        match self.fog.source() {
            FogSource::EyeZ => raster.fog = eye.z.abs(),
            FogSource::Range => raster.fog = eye.truncate().length(),
            _ => {}
        }
        Some(raster)
    }
}
