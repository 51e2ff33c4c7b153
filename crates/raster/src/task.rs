//! Clears and draws whose use of the units is settled, and the drawing of them in a band.

use crate::band::Band;
use crate::clear::Clear;
use crate::key::Key;
use crate::pipeline::{Draw, Pipeline};
use crate::probe::Origin;
use crate::shade::Shader;
use crate::traverse;
use fearless_simd::{Level, Simd, dispatch};
use fillrate_frontend::DrawJob;
use fillrate_stream::Rect;
use fillrate_transform::{Triangle, Vec4};
use std::sync::Arc;

/// A clear or a draw. All that depends on the order of commands is settled, so bands can draw it in any order.
#[derive(Debug)]
pub struct Task {
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
    /// What the depth surface's fast-cleared blocks hold once it is done.
    pub(crate) clear_word: u32,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Clear(Clear),
    Draw(Arc<Key>, DrawJob),
    Skipped,
}

impl Task {
    /// A task that keeps this one's place and touches no pixel.
    pub fn skipped(self) -> Self {
        Self { kind: Kind::Skipped, ..self }
    }

    /// The draw, if it is one.
    pub fn draw(&self) -> Option<&DrawJob> {
        if let Kind::Draw(_, job) = &self.kind { Some(job) } else { None }
    }

    /// The pixels that it clears, if it is a clear.
    pub fn cleared(&self) -> Option<Rect> {
        if let Kind::Clear(clear) = &self.kind { Some(clear.rect) } else { None }
    }

    /// Whether both are draws of one state, so that one task can draw the triangles of both.
    pub fn shares_key_with(&self, other: &Self) -> bool {
        matches!((&self.kind, &other.kind), (Kind::Draw(a, _), Kind::Draw(b, _)) if Arc::ptr_eq(a, b))
    }
}

/// Consecutive primitives of a task. A clear is one primitive, and has no triangles.
#[derive(Debug)]
pub struct Primitives<'a> {
    /// The task.
    pub task: &'a Task,
    /// A bit for each band that they may reach.
    pub bands: u128,
    /// The triangles' vertices.
    pub slots: &'a [Vec4],
    /// The triangles.
    pub triangles: &'a [Triangle],
    /// The number of the first in the record.
    pub first: u32,
}

impl Band<'_> {
    /// Draws the part of these primitives that lies in the band, on the given instruction set.
    pub fn draw(&mut self, level: Level, list: &[Primitives]) {
        if list.iter().any(|primitives| primitives.bands >> self.index & 1 == 1) {
            dispatch!(level, simd => self.draw_on(simd, list));
        }
    }

    #[inline(always)]
    fn draw_on<S: Simd>(&mut self, simd: S, list: &[Primitives]) {
        let mut shader = Shader::new(simd);
        let (mut waiting, bit) = (Vec::new(), 1 << self.index);
        for &Primitives { task, slots, triangles, first, .. } in
            list.iter().filter(|primitives| primitives.bands & bit != 0)
        {
            (self.origin, self.clear_word) = (task.origin, task.clear_word);
            match &task.kind {
                Kind::Skipped => {}
                Kind::Clear(clear) => clear.run(simd, self, first),
                Kind::Draw(key, job) => {
                    let draw = Draw { key, slots, primitives: job.primitives(), pixels: job.pixels() };
                    traverse::triangles(
                        &mut Pipeline::new(simd, draw, self, &mut shader, &mut waiting),
                        triangles,
                        first,
                    );
                }
            }
        }
    }
}
