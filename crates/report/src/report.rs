//! One log on one or more chips.

use crate::{Breakdown, Gallery, HyperZTable, Phase, Run, Sensitivity, Totals, Verdict, units};
use fillrate_gpu::Warning;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// One log on one or more chips. It displays as the report for a terminal.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The log.
    pub log: LogId,
    /// How it was run.
    pub settings: Overrides,
    /// A run for each chip; at least one. All are rated over the same frames.
    pub runs: Vec<Run>,
    /// The log's plainly different phases, unless it has only one or frames were chosen.
    pub phases: Vec<Phase>,
    /// How each chip after the first fares against it.
    pub verdicts: Vec<Verdict>,
    /// What makes the difference from the first chip to each of the others, if that was asked for.
    pub breakdowns: Vec<Breakdown>,
    /// For each run, how much its rate depends on assumed constants, if that was asked for.
    pub sensitivities: Vec<Sensitivity>,
    /// One chip under each setting of HyperZ.
    pub hyperz: Option<HyperZTable>,
    /// What was asked for and could not be given, such as frames past the log's end.
    pub notes: Vec<String>,
    /// The pictures and draws for the page, if they were kept.
    #[doc(hidden)]
    pub gallery: Option<Gallery>,
}

/// Tells which log a report is of.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogId {
    /// The name that it was given by.
    pub name: String,
    /// A hash of its contents, in hexadecimal; empty if none was made.
    pub digest: String,
}

impl LogId {
    /// The log of this name and digest.
    pub fn new(name: &str, digest: Option<u64>) -> Self {
        Self { name: name.to_owned(), digest: digest.map(|digest| format!("{digest:016x}")).unwrap_or_default() }
    }
}

/// The options that change a run's figures. Each is absent if it was not given.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Overrides {
    /// The frames that are reported.
    pub frames: Option<String>,
    /// One in so many of those is reported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<u64>,
    /// The window's width and height.
    pub size: Option<(u32, u32)>,
    /// Bits of colour a pixel.
    pub color_bits: Option<u32>,
    /// Bits a texel of colour textures.
    pub texture_bits: Option<u32>,
}

impl Report {
    /// A report of these runs alone.
    pub fn new(log: LogId, settings: Overrides, runs: Vec<Run>) -> Self {
        let (phases, verdicts, breakdowns, sensitivities, notes, gallery) = Default::default();
        Self { log, settings, runs, phases, verdicts, breakdowns, sensitivities, hyperz: None, notes, gallery }
    }

    /// Each warning once, with the chips that it concerns unless that is all of them.
    pub fn warnings(&self) -> Vec<(Option<String>, &Warning)> {
        let (mut warnings, mut places) = (Vec::<(Vec<&str>, &Warning)>::new(), HashMap::new());
        for run in &self.runs {
            for warning in &run.warnings {
                let key = (&warning.message, warning.count, warning.first_frame, warning.first_call);
                let place = *places.entry(key).or_insert_with(|| {
                    warnings.push((Vec::new(), warning));
                    warnings.len() - 1
                });
                warnings[place].0.push(&run.label);
            }
        }
        let chips = |labels: Vec<&str>| (labels.len() < self.runs.len()).then(|| labels.join(", "));
        warnings.into_iter().map(|(labels, warning)| (chips(labels), warning)).collect()
    }

    pub(crate) fn sensitivities(&self) -> impl Iterator<Item = (&Run, &Sensitivity)> {
        self.runs.iter().zip(&self.sensitivities)
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.runs.iter().map(|run| &run.label[..])
    }

    /// What was run, as in `20 frames at 640x480`.
    pub(crate) fn scope(&self) -> String {
        let (frames, Totals { size: (width, height), .. }) = (self.runs[0].total.frames, &self.runs[0].rated);
        let chosen = self.settings.frames.as_ref().map(|list| format!(" ({list})")).unwrap_or_default();
        let textures = self.settings.texture_bits.map(|bits| format!(", with {bits}-bit textures")).unwrap_or_default();
        let sample = self.settings.sample.map(|every| format!(", a sample of one in {every},")).unwrap_or_default();
        format!("{}{chosen}{sample} at {width}x{height}{textures}", units::count(frames, "frame"))
    }

    /// What must be said before any figure, if some frames are unsound.
    pub(crate) fn caveat(&self) -> Option<String> {
        let mut findings: Vec<(Vec<&str>, String)> = Vec::new();
        for run in &self.runs {
            let Some(first) = run.frames.iter().find(|frame| frame.unsound) else { continue };
            let (unsound, all) = (run.total.unsound_frames, units::count(run.total.frames, "frame"));
            let finding = format!("{unsound} of {all}, first frame {}: {}.", first.index, run.unsound_reasons());
            match findings.iter_mut().find(|(_, known)| *known == finding) {
                Some((labels, _)) => labels.push(&run.label),
                None => findings.push((vec![&run.label], finding)),
            }
        }
        let sentence = |(labels, finding): &(Vec<&str>, String)| format!(" On {}, in {finding}", labels.join(", "));
        let findings: String = findings.iter().map(sentence).collect();
        let standing = if self.runs.iter().any(Run::is_unsound) {
            "UNSOUND: these are not the program's true figures."
        } else {
            "Some frames are UNSOUND, and are left out of these figures."
        };
        (!findings.is_empty()).then(|| format!("{standing}{findings} The warnings say more."))
    }
}
