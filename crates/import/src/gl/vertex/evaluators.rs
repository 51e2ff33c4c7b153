//! Evaluators: vertices from Bézier curves and patches.

use super::immediate::Step;
use super::slot;
use crate::error::Limit;
use crate::gl::prelude::*;
use glam::{Vec3, Vec4};
use stream::Primitive;

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glMap*", define),
    Function::listed("glMapGrid*", |gl, a| {
        let axis = |first| require(a.i32(first) > 0).map(|()| Axis { steps: a.i32(first), ends: a.floats(first + 1) });
        if a.size() == 1 {
            set(&mut gl.cx.grids.curve, axis(0)?)
        } else {
            set(&mut gl.cx.grids.patch, [axis(0)?, axis(3)?])
        }
    }),
    Function::nested("glEvalCoord*", |gl, a| {
        let [u, v, ..] = a.vector(0);
        gl.evaluate(u, (a.size() > 1).then_some(v))
    }),
    Function::nested("glEvalPoint1", |gl, a| gl.evaluate(gl.cx.grids.curve.at(a.i32(0)), None)),
    Function::nested("glEvalPoint2", |gl, a| gl.evaluate_grid((a.i32(0), a.i32(1)))),
    Function::listed("glEvalMesh1", curve_mesh),
    Function::listed("glEvalMesh2", patch_mesh),
];

const HIGHEST_ORDER: usize = 30;
const MESH: Limit = Limit { most: 1 << 18, what: "points in an evaluator's mesh" };

/// The slot and size of each map, from `GL_MAP1_COLOR_4` on. Of two for one slot, the later takes precedence.
const KINDS: [(Option<usize>, usize); 9] = [
    (Some(slot::COLOR), 4),
    (None, 1),
    (Some(slot::NORMAL), 3),
    (Some(slot::TEXCOORD), 1),
    (Some(slot::TEXCOORD), 2),
    (Some(slot::TEXCOORD), 3),
    (Some(slot::TEXCOORD), 4),
    (Some(slot::POSITION), 3),
    (Some(slot::POSITION), 4),
];

/// A patch. A curve is one of order 1 in v.
struct Map {
    domains: [[f32; 2]; 2],
    orders: [usize; 2],
    /// A row along v for each step in u.
    points: Vec<Vec4>,
}

/// The curves, then the patches.
#[derive(Default)]
pub struct Maps([[Option<Map>; KINDS.len()]; 2]);

#[derive(Clone, Copy)]
struct Axis {
    steps: i32,
    ends: [f32; 2],
}

impl Default for Axis {
    fn default() -> Self {
        Self { steps: 1, ends: [0.0, 1.0] }
    }
}

impl Axis {
    /// The last step is exact, so that neighbouring patches meet.
    fn at(self, step: i32) -> f32 {
        let [start, end] = self.ends;
        if step == self.steps { end } else { start + step as f32 * (end - start) / self.steps as f32 }
    }
}

#[derive(Clone, Default)]
pub struct Grids {
    curve: Axis,
    patch: [Axis; 2],
}

/// The Bernstein polynomials of an order at `t`, each with its slope.
fn basis(order: usize, t: f32) -> [(f32, f32); HIGHEST_ORDER] {
    let mut terms = [(0.0, 0.0); HIGHEST_ORDER];
    terms[0].0 = 1.0;
    for degree in 1..order {
        for i in (0..=degree).rev() {
            let (left, right) = (if i == 0 { 0.0 } else { terms[i - 1].0 }, terms[i].0);
            terms[i] = (t * left + (1.0 - t) * right, degree as f32 * (left - right));
        }
    }
    terms
}

impl Map {
    /// The value, and its slopes along u and v.
    fn at(&self, place: [f32; 2]) -> [Vec4; 3] {
        let spans = self.domains.map(|[start, end]| end - start);
        let [along_u, along_v] = [0, 1].map(|i| basis(self.orders[i], (place[i] - self.domains[i][0]) / spans[i]));
        let [mut value, mut du, mut dv] = [Vec4::ZERO; 3];
        for (row, (u, u_slope)) in self.points.chunks(self.orders[1]).zip(along_u) {
            for (point, (v, v_slope)) in row.iter().zip(along_v) {
                value += u * v * point;
                du += u_slope * v * point;
                dv += u * v_slope * point;
            }
        }
        [value, du / spans[0], dv / spans[1]]
    }
}

fn define(gl: &mut Gl, a: &Args) -> GlResult {
    let is_patch = a.size() > 1;
    let kind = nth(a.u32(0), if is_patch { GL_MAP2_COLOR_4 } else { GL_MAP1_COLOR_4 }, KINDS.len())?;
    let size = KINDS[kind].1;
    let axis = |first: usize| -> GlResult<_> {
        let (domain, stride, order) =
            (a.floats::<2>(first), a.count(first + 2)? as usize, a.count(first + 3)? as usize);
        require(domain[0] != domain[1] && stride >= size && (1..=HIGHEST_ORDER).contains(&order))?;
        Ok((domain, stride, order))
    };
    let (u, v) = (axis(1)?, if is_patch { axis(5)? } else { ([0.0, 1.0], 0, 1) });
    let numbers: Vec<f32> = a.arg(if is_patch { 9 } else { 5 }).numbers().map(|number| number as f32).collect();
    let point = |index: usize| {
        let mut point = [0.0; 4];
        point[..size].copy_from_slice(numbers.get(index / v.2 * u.1 + index % v.2 * v.1..)?.get(..size)?);
        Some(Vec4::from(point))
    };
    let points = (0..u.2 * v.2).map(point).collect::<Option<_>>().ok_or(GlError::MissingData)?;
    set(
        &mut gl.cx.evaluators.0[usize::from(is_patch)][kind],
        Some(Map { domains: [u.0, v.0], orders: [u.2, v.2], points }),
    )
}

impl Gl {
    /// Makes a vertex from the enabled curves, or with `v` from the patches. The current values stay as they are.
    fn evaluate(&mut self, u: f32, v: Option<f32>) -> GlResult {
        let Context { evaluators, enables, assembler, current, .. } = &mut *self.cx;
        let mut values = [None; slot::TEXCOORD + 1];
        for (kind, map) in evaluators.0[usize::from(v.is_some())].iter().enumerate() {
            let on = if v.is_some() {
                enables.has_nth::<GL_MAP2_COLOR_4>(kind)
            } else {
                enables.has_nth::<GL_MAP1_COLOR_4>(kind)
            };
            let (true, Some(map), (Some(slot), size)) = (on, map, KINDS[kind]) else { continue };
            let [mut value, du, dv] = map.at([u, v.unwrap_or(0.0)]);
            if size < 4 {
                value.w = 1.0;
            }
            values[slot] = Some((size as u8, value));
            if slot == slot::POSITION && v.is_some() && enables.has::<GL_AUTO_NORMAL>() {
                // The derivative of xyz / w, times w squared. That factor does not change the normal's direction.
                let tangent = |slope: Vec4| -> Vec3 { slope.truncate() * value.w - value.truncate() * slope.w };
                values[slot::NORMAL] = Some((3, tangent(du).cross(tangent(dv)).normalize_or_zero().extend(1.0)));
            }
        }
        require(assembler.is_open() && values[slot::POSITION].is_some())?;
        let before = current.clone();
        let evaluated = values.iter().enumerate().filter_map(|(slot, value)| Some((slot, (*value)?)));
        evaluated
            .clone()
            .rev()
            .try_for_each(|(slot, (size, value))| assembler.set(current, slot, size, value.into()))?;
        let restore = |(slot, _)| assembler.set(current, slot, super::significant(before.0[slot]), before.0[slot]);
        evaluated.skip(1).try_for_each(restore)
    }

    fn evaluate_grid(&mut self, (i, j): (i32, i32)) -> GlResult {
        let [u, v] = self.cx.grids.patch;
        self.evaluate(u.at(i), Some(v.at(j)))
    }

    /// Draws one primitive, with a vertex for each of `places`.
    fn mesh<T>(
        &mut self,
        primitive: Primitive,
        mut places: impl Iterator<Item = T>,
        evaluate: impl Fn(&mut Self, T) -> GlResult,
    ) -> GlResult {
        self.step(Step::Begin(primitive))?;
        let result = places.try_for_each(|place| evaluate(self, place));
        result.and(self.step(Step::End))
    }
}

/// The steps from one argument to the next, and their number.
fn steps(a: &Args, first: usize) -> GlResult<(std::ops::RangeInclusive<i32>, u64)> {
    let (start, end) = (a.i32(first), a.i32(first + 1));
    require(start <= end)?;
    Ok((start..=end, MESH.check(u64::from(end.abs_diff(start)) + 1)? as u64))
}

fn curve_mesh(gl: &mut Gl, a: &Args) -> GlResult {
    let primitive = [Primitive::Points, Primitive::LineStrip][nth(a.u32(0), GL_POINT, 2)?];
    gl.mesh(primitive, steps(a, 1)?.0, |gl, i| gl.evaluate(gl.cx.grids.curve.at(i), None))
}

fn patch_mesh(gl: &mut Gl, a: &Args) -> GlResult {
    let ((across, columns), (down, rows)) = (steps(a, 1)?, steps(a, 3)?);
    MESH.check(columns * rows)?;
    let row = |j| across.clone().map(move |i| (i, j));
    match a.u32(0) {
        GL_POINT => gl.mesh(Primitive::Points, down.flat_map(row), Gl::evaluate_grid),
        GL_LINE => {
            down.clone().try_for_each(|j| gl.mesh(Primitive::LineStrip, row(j), Gl::evaluate_grid))?;
            let column = |i| down.clone().map(move |j| (i, j));
            across.clone().try_for_each(|i| gl.mesh(Primitive::LineStrip, column(i), Gl::evaluate_grid))
        }
        GL_FILL => (*down.start()..*down.end()).try_for_each(|j| {
            gl.mesh(Primitive::TriangleStrip, row(j).flat_map(|(i, j)| [(i, j), (i, j + 1)]), Gl::evaluate_grid)
        }),
        other => Err(GlError::Enum(other)),
    }
}
