//! The JSON of `replay` and `compare`.

use crate::{
    Breakdown, FrameReport, HyperZTable, LogId, Overrides, Phase, Report, SCHEMA, Sensitivity, Speed, VERSION, Verdict,
    explanation,
};
use fillrate_chip::{Chip, OnChipBits};
use fillrate_gpu::{Stats, Warning};
use serde::Serialize;
use std::io::{self, Write};

#[derive(Serialize)]
struct RunJson<'a> {
    schema: u64,
    fillrate: &'static str,
    log: &'a LogId,
    settings: &'a Overrides,
    chip: &'a Chip,
    on_chip_bits: OnChipBits,
    warnings: &'a [Warning],
    unsound_frames: u64,
    speed: Speed,
    #[serde(skip_serializing_if = "Option::is_none")]
    sensitivity: Option<&'a Sensitivity>,
    phases: &'a [Phase],
    total: &'a Stats,
    frames: &'a [FrameReport],
    #[serde(skip_serializing_if = "Option::is_none")]
    hyperz: Option<&'a HyperZTable>,
}

#[derive(Serialize)]
struct ComparisonJson<'a> {
    schema: u64,
    runs: Vec<RunJson<'a>>,
    explanation: Vec<String>,
    verdicts: &'a [Verdict],
    #[serde(skip_serializing_if = "Option::is_none")]
    breakdown: Option<&'a Breakdown>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    breakdowns: &'a [Breakdown],
    #[serde(skip_serializing_if = "Option::is_none")]
    hyperz: Option<&'a HyperZTable>,
}

impl Report {
    /// Writes the first run, as `replay --json` does.
    pub fn write_replay_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, &RunJson { hyperz: self.hyperz.as_ref(), ..self.run_json(0) })
    }

    /// Writes all runs, as `compare --json` does.
    pub fn write_comparison_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let comparison = ComparisonJson {
            schema: SCHEMA,
            runs: (0..self.runs.len()).map(|index| self.run_json(index)).collect(),
            explanation: self.caveat().into_iter().chain(explanation::sentences(self)).collect(),
            verdicts: &self.verdicts,
            breakdown: self.breakdowns.first().filter(|breakdown| breakdown.to == self.runs[1].label),
            breakdowns: &self.breakdowns,
            hyperz: self.hyperz.as_ref(),
        };
        write_json(out, &comparison)
    }

    fn run_json(&self, index: usize) -> RunJson<'_> {
        let run = &self.runs[index];
        RunJson {
            schema: SCHEMA,
            fillrate: VERSION,
            log: &self.log,
            settings: &self.settings,
            chip: &run.chip,
            on_chip_bits: run.chip.on_chip_bits(),
            warnings: &run.warnings,
            unsound_frames: run.total.unsound_frames,
            speed: run.speed(),
            sensitivity: self.sensitivities.get(index),
            phases: &self.phases,
            total: &run.total.stats,
            frames: &run.frames,
            hyperz: None,
        }
    }
}

/// Writes a value as indented JSON, with a newline after it.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
