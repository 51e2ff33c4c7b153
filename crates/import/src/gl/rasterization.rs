//! How points, lines and polygons are drawn.

use super::pixels::unpack::{HostPixels, Layout};
use super::prelude::*;
use super::units::UNITS_AND_SPARE;
use std::ops::Range;
use stream::{DepthBias, Fill, LineStipple, Winding};

pub const FUNCTIONS: &[Function] = &[
    Function::state("glPointSize", Dirty::POINTS, |gl, a| set(&mut gl.cx.points.base.size, positive(a.f32(0))?)),
    Function::state("glPointParameter*", Dirty::POINTS, point_parameter),
    Function::state("glLineWidth", Dirty::LINES, |gl, a| set(&mut gl.cx.lines.width, positive(a.f32(0))?)),
    Function::state("glLineStipple", Dirty::LINES, |gl, a| {
        set(&mut gl.cx.lines.stipple, LineStipple { repeat: a.i32(0).clamp(1, 256) as u16, pattern: a.u32(1) as u16 })
    }),
    Function::state("glCullFace", Dirty::POLYGONS, |gl, a| set(&mut gl.cx.polygons.culled, faces(a.u32(0))?)),
    Function::state("glFrontFace", Dirty::POLYGONS, |gl, a| {
        let clockwise = one_of(a.u32(0), &[GL_CW, GL_CCW])? == GL_CW;
        set(&mut gl.cx.polygons.front_face, if clockwise { Winding::Clockwise } else { Winding::CounterClockwise })
    }),
    Function::state("glPolygonMode", Dirty::POLYGONS, |gl, a| {
        let fill = [Fill::Points, Fill::Lines, Fill::Solid][nth(a.u32(1), GL_POINT, 3)?];
        faces(a.u32(0)).map(|faces| gl.cx.polygons.fills[faces].fill(fill))
    }),
    Function::state("glPolygonOffset", Dirty::POLYGONS, |gl, a| {
        set(&mut gl.cx.polygons.offset, Offset { bias: DepthBias { slope: a.f32(0), steps: a.f32(1) }, share: 0.0 })
    }),
    Function::state("glPolygonOffsetEXT", Dirty::POLYGONS, |gl, a| {
        set(&mut gl.cx.polygons.offset, Offset { bias: DepthBias { slope: a.f32(0), steps: 0.0 }, share: a.f32(1) })
    }),
    Function::unpacking("glPolygonStipple", Dirty::POLYGONS, polygon_stipple),
];

#[derive(Clone, Default)]
pub struct Points {
    base: stream::Points,
    /// The texture units whose coordinates a sprite replaces.
    pub replace_coordinates: [bool; UNITS_AND_SPARE],
}

#[derive(Clone)]
pub struct Lines {
    width: f32,
    stipple: LineStipple,
}

impl Default for Lines {
    fn default() -> Self {
        Self { width: 1.0, stipple: LineStipple { pattern: u16::MAX, repeat: 1 } }
    }
}

#[derive(Clone)]
pub struct Polygons {
    front_face: Winding,
    culled: Range<usize>,
    fills: [Fill; 2],
    offset: Offset,
}

#[derive(Clone, Copy, Default)]
struct Offset {
    bias: DepthBias,
    /// EXT_polygon_offset gives its constant as a share of the depth range, and not in steps of the buffer.
    share: f32,
}

impl Default for Polygons {
    fn default() -> Self {
        let front_face = Winding::CounterClockwise;
        Self { front_face, culled: 1..2, fills: [Fill::Solid; 2], offset: Offset::default() }
    }
}

/// Rows from the bottom up; the lowest bit is leftmost.
#[derive(Clone)]
pub struct Stipple([u32; 32]);

impl Default for Stipple {
    fn default() -> Self {
        Self([u32::MAX; 32])
    }
}

fn positive(value: f32) -> GlResult<f32> {
    require(value > 0.0).map(|()| value)
}

fn point_parameter(gl: &mut Gl, a: &Args) -> GlResult {
    let points = &mut gl.cx.points.base;
    let size = require(a.param(1) >= 0.0).map(|()| a.param(1));
    match a.u32(0) {
        GL_POINT_SIZE_MIN => points.size_range[0] = size?,
        GL_POINT_SIZE_MAX => points.size_range[1] = size?,
        GL_POINT_DISTANCE_ATTENUATION => points.attenuation = a.params(1)?,
        // Points fade only in a multisample buffer.
        GL_POINT_FADE_THRESHOLD_SIZE => {}
        GL_POINT_SPRITE_COORD_ORIGIN => drop(one_of(a.enum_param(1), &[GL_UPPER_LEFT])?),
        other => return Err(GlError::Enum(other)),
    }
    Ok(())
}

fn polygon_stipple(gl: &mut Gl, a: &Args) -> GlResult {
    // The recorder stores the mask as an array of numbers.
    let listed: Vec<u8> = a.arg(0).numbers().map(|byte| byte as u8).collect();
    let data = if a.arg(0).is_list() { &listed } else { gl.pixel_data(a.arg(0))?.ok_or(GlError::MissingData)? };
    let bits = HostPixels::new(data, Layout::BITMAP, (32, 32), &gl.cx.unpack)?.indices();
    let row = |y: usize| bits[32 * y..][..32].iter().rfold(0, |row, bit| row << 1 | bit);
    set(&mut gl.cx.stipple, Stipple(std::array::from_fn(row)))
}

impl Context {
    pub fn stream_points(&self) -> stream::Points {
        let sprite = self.enables.has::<GL_POINT_SPRITE>();
        self.points.base.clone().with_sprite(sprite).with_smooth(self.enables.has::<GL_POINT_SMOOTH>() && !sprite)
    }

    pub fn stream_lines(&self) -> stream::Lines {
        stream::Lines::default()
            .with_width(self.lines.width)
            .with_smooth(self.enables.has::<GL_LINE_SMOOTH>())
            .with_stipple(self.enables.has::<GL_LINE_STIPPLE>().then_some(self.lines.stipple))
    }

    pub fn stream_polygons(&self, window_height: u32) -> stream::Polygons {
        let (polygons, enables) = (&self.polygons, &self.enables);
        let culled = |face| enables.has::<GL_CULL_FACE>() && polygons.culled.contains(&face);
        let [front, back] = [0, 1].map(|face| if culled(face) { Fill::Culled } else { polygons.fills[face] });
        // A draw has one bias: that of the front faces, if they are drawn.
        let is_offset = match if front == Fill::Culled { back } else { front } {
            Fill::Solid => enables.has::<GL_POLYGON_OFFSET_FILL>(),
            Fill::Lines => enables.has::<GL_POLYGON_OFFSET_LINE>(),
            Fill::Points => enables.has::<GL_POLYGON_OFFSET_POINT>(),
            Fill::Culled => false,
        };
        let offset = if is_offset { polygons.offset } else { Offset::default() };
        let row_from_top = |y: usize| self.stipple.0[(window_height as usize + 31 - y) % 32];
        stream::Polygons::default()
            .with_front_face(polygons.front_face)
            .with_front(front)
            .with_back(back)
            .with_shading(self.lighting.shading())
            .with_bias(offset.bias)
            .with_depth_offset(offset.share)
            .with_stipple(enables.has::<GL_POLYGON_STIPPLE>().then(|| Box::new(std::array::from_fn(row_from_top))))
    }
}
