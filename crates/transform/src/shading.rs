//! Fills the slots of the vertices that survive culling.

use crate::assembler::Assembler;
use crate::state::{DrawState, Layout};
use crate::texgen::EyeVertex;
use crate::triangles::Handle;
use crate::wide::full_coverage;
use fillrate_stream::{BLACK, Shading};

/// The handle of a vertex that has no slots yet.
pub(crate) const UNSHADED: Handle = Handle::MAX;

impl Assembler<'_> {
    /// The slots of a vertex, which are worked out when they are first needed.
    #[inline]
    pub fn shaded(&mut self, vertex: usize, back: bool) -> Handle {
        let back = back && !self.scratch.back_handles.is_empty();
        let handle =
            if back { &mut self.scratch.back_handles[vertex] } else { &mut self.scratch.placed[vertex].handle };
        if *handle == UNSHADED {
            *handle = self.output.slots.len() as Handle;
            let handle = *handle;
            self.shade(vertex, back);
            return handle;
        }
        *handle
    }

    fn shade(&mut self, vertex: usize, back: bool) {
        let (unit, slots, layout) = (&self.unit, &mut *self.output.slots, &self.current.layout);
        let (window, [x, y]) = (self.scratch.windows[vertex], self.scratch.placed[vertex].snapped);
        let DrawState { state, needs_color, .. } = *self.current;
        let eye =
            if needs_color || !state.stages.is_empty() { unit.eye_if_needed(vertex) } else { EyeVertex::default() };
        let [primary, [r, g, b, a]] = if needs_color { unit.colors(vertex, &eye, back) } else { [BLACK; 2] };
        slots.extend([[x as f32, y as f32, window[2], window[3]], primary]);
        if layout.secondary.is_some() {
            slots.push([r, g, b, unit.fog(vertex, &eye, window).unwrap_or(a)]);
        }
        for stage in &state.stages {
            slots.push(unit.texcoord(vertex, stage, &eye));
        }
        if layout.coverage.is_some() {
            slots.push(full_coverage(window));
        }
    }

    /// The slots of one primitive's vertices, with what flat shading and cylindrical coordinates do to them.
    pub fn corners<const N: usize>(&mut self, vertices: [usize; N], provoking: usize, back: bool) -> [Handle; N] {
        let shared = vertices.map(|vertex| self.shaded(vertex, back));
        if !self.private_vertices {
            return shared;
        }
        let DrawState { state, layout, .. } = self.current;
        let handles = shared.map(|handle| self.output.duplicate(handle));
        if state.polygons.shading != Shading::Smooth {
            let source = self.shaded(provoking, back) as usize;
            for handle in handles.map(|handle| handle as usize) {
                let slots = &mut *self.output.slots;
                slots[handle + Layout::PRIMARY] = slots[source + Layout::PRIMARY];
                if let Some(slot) = layout.secondary {
                    let [r, g, b, _] = slots[source + slot];
                    slots[handle + slot][..3].copy_from_slice(&[r, g, b]);
                }
            }
        }
        for (slot, stage) in (layout.texcoords..).zip(&state.stages) {
            for axis in (0..2).filter(|&axis| stage.coordinates.cylindrical[axis]) {
                let first = self.output.vertex(handles[0])[slot][axis];
                for &handle in &handles[1..] {
                    let value = &mut self.output.vertex(handle)[slot][axis];
                    *value -= libm::rintf(*value - first);
                }
            }
        }
        handles
    }
}
