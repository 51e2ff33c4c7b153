//! EXT_compiled_vertex_array: a driver transforms each vertex of locked arrays once, however many draws use it.

use super::fetch::Selection;
use fillrate_stream::{Lighting, Matrix, State};
use std::ops::Range;

#[derive(Default)]
pub struct LockedArrays {
    range: Option<Range<usize>>,
    /// What the vertices were last transformed and lit with. Any change has them transformed again.
    transform: Option<(Matrix, Matrix, Option<Lighting>)>,
    /// For each element from the start of the range: the generation in which it was last transformed.
    transformed_in: Vec<u32>,
    generation: u32,
}

impl LockedArrays {
    /// Locks a range of elements, or unlocks them.
    pub fn set(&mut self, range: Option<Range<usize>>) {
        (self.range, self.transform) = (range, None);
    }

    /// How many vertices a draw is the first to transform; `None` unless all of its vertices are locked.
    pub fn transform(&mut self, selection: &Selection, indices: Option<&[u32]>, state: &State) -> Option<u32> {
        let (range, span) = (self.range.as_ref()?, selection.span()?);
        if span.start < range.start || span.end > range.end {
            return None;
        }
        let transform = Some((state.model_view, state.projection, state.lighting.clone()));
        if self.transform != transform {
            (self.transform, self.generation) = (transform, self.generation.wrapping_add(1));
        }
        self.transformed_in.resize(self.transformed_in.len().max(span.end - range.start), 0);
        let is_new = |element: &usize| {
            std::mem::replace(&mut self.transformed_in[element - range.start], self.generation) != self.generation
        };
        Some(match (selection, indices) {
            (Selection::Scattered(elements), _) => {
                elements.iter().map(|&element| element as usize).filter(is_new).count()
            }
            (_, Some(indices)) => indices.iter().map(|&index| span.start + index as usize).filter(is_new).count(),
            (_, None) => span.filter(is_new).count(),
        } as u32)
    }
}
