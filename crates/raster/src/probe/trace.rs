//! Notes one pixel's values as the shader computes them, so that the debugger shows what was really drawn.

use super::detail::{FogDetail, ShadingDetail, StageDetail};
use crate::combiner::{Register, Registers, Snapshot};
use crate::key::Key;
use crate::texture::{Coordinates, Lookup, Unit};
use fearless_simd::Simd;

/// The way of one pixel of a wave's first block through the colour stages.
pub(crate) struct Trace {
    lane: u32,
    /// Each with the index of its stage.
    lookups: Vec<(usize, Lookup)>,
    /// The registers before the first combiner step, and after each.
    snapshots: Vec<Snapshot>,
}

impl Trace {
    pub fn new(lane: u32) -> Self {
        Self { lane, lookups: Vec::new(), snapshots: Vec::new() }
    }

    #[cold]
    #[inline(never)]
    pub fn note_lookup<S: Simd>(&mut self, simd: S, unit: &Unit, at: &Coordinates<S>) {
        self.lookups.push((unit.stage, unit.explain(simd, at, self.lane)));
    }

    #[cold]
    #[inline(never)]
    pub fn note_registers<S: Simd>(&mut self, registers: &Registers<S>) {
        self.snapshots.push(registers.snapshot(self.lane));
    }

    /// What the pixel went through, if it was shaded.
    pub fn finish(self, key: &Key) -> Option<ShadingDetail> {
        let (inputs, state) = (self.snapshots.first()?, &key.context.state);
        let stage = |(index, &(steps, register)): (usize, &(u8, Register))| {
            let lookup = self.lookups.iter().find(|(stage, _)| *stage == index);
            StageDetail {
                lookup: lookup.map(|(_, lookup)| Lookup { filtered: inputs[Register::texel(index)], ..lookup.clone() }),
                result: self.snapshots[usize::from(steps)][register],
            }
        };
        let fog = key.fog.map(|_| {
            let [before, after] = [0, 1].map(|step| &self.snapshots[key.steps.len() + step]);
            FogDetail {
                input: before[key.unfogged],
                factor: after[Register::FACTOR][0],
                color: state.fog.as_ref().map_or(0, |fog| crate::lanes::pack(fog.color)).to_le_bytes(),
                result: after[Register::CURRENT],
            }
        });
        Some(ShadingDetail {
            primary: key.reads_primary.then(|| inputs[Register::PRIMARY]),
            secondary: key.uses_secondary.then(|| inputs[Register::SECONDARY]),
            stages: key.stage_results.iter().take(state.stages.len()).enumerate().map(stage).collect(),
            fog,
        })
    }
}
