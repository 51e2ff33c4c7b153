//! Fog.

use super::prelude::*;
use super::scalar::clamp_color;
use stream::{FogCurve, FogSource};

pub const FUNCTIONS: &[Function] = &[Function::state("glFog*", Dirty::FOG, fog)];

#[derive(Clone)]
pub struct Fog {
    mode: u32,
    density: f32,
    start: f32,
    end: f32,
    color: Color,
    by_coordinate: bool,
    radial: bool,
}

impl Default for Fog {
    fn default() -> Self {
        Self { mode: GL_EXP, density: 1.0, start: 0.0, end: 1.0, color: [0.0; 4], by_coordinate: false, radial: false }
    }
}

impl Fog {
    pub fn source(&self) -> FogSource {
        match (self.by_coordinate, self.radial) {
            (true, _) => FogSource::Coordinate,
            (false, true) => FogSource::Range,
            (false, false) => FogSource::EyeZ,
        }
    }
}

fn fog(gl: &mut Gl, a: &Args) -> GlResult {
    let fog = &mut gl.cx.fog;
    match a.u32(0) {
        GL_FOG_MODE => fog.mode = one_of(a.enum_param(1), &[GL_LINEAR, GL_EXP, GL_EXP2])?,
        GL_FOG_DENSITY => fog.density = require(a.param(1) >= 0.0).map(|()| a.param(1))?,
        GL_FOG_START => fog.start = a.param(1),
        GL_FOG_END => fog.end = a.param(1),
        GL_FOG_COLOR => fog.color = clamp_color(a.color_param(1)?),
        GL_FOG_COORD_SRC => {
            fog.by_coordinate = one_of(a.enum_param(1), &[GL_FOG_COORD, GL_FRAGMENT_DEPTH])? == GL_FOG_COORD
        }
        GL_FOG_DISTANCE_MODE_NV => {
            let mode = one_of(a.enum_param(1), &[GL_EYE_RADIAL_NV, GL_EYE_PLANE, GL_EYE_PLANE_ABSOLUTE_NV])?;
            fog.radial = mode == GL_EYE_RADIAL_NV;
        }
        other => return Err(GlError::Enum(other)),
    }
    Ok(())
}

impl Context {
    pub fn stream_fog(&self) -> Option<stream::Fog> {
        let fog = &self.fog;
        let curve = match fog.mode {
            GL_LINEAR => FogCurve::Linear(fog.start, fog.end),
            GL_EXP => FogCurve::Exp(fog.density),
            _ => FogCurve::Exp2(fog.density),
        };
        let fog = stream::Fog::default().with_color(fog.color).with_curve(curve).with_source(fog.source());
        self.enables.has::<GL_FOG>().then_some(fog)
    }
}
