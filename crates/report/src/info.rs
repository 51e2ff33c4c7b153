//! Whether a log will replay, and what it uses.

use crate::{Phase, Table, units};
use fillrate_gpu::Warning;
use std::fmt;

/// How many ranges of loading frames are named.
const MAX_RANGES: usize = 12;

/// What reading a log shows without drawing it. It displays as `fillrate info` prints it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LogInfo {
    /// The name that the log was given by.
    pub name: String,
    /// How many frames it has.
    pub frames: u64,
    /// How many of them are unsound on any chip.
    pub unsound_frames: u64,
    /// The numbers of the frames that are loading.
    pub loading: Vec<u64>,
    /// Its plainly different phases, unless it has only one.
    pub phases: Vec<Phase>,
    /// The warnings that every chip will give.
    pub warnings: Vec<Warning>,
    /// Where it comes from, for people: a label and a text for each fact.
    pub origin: Vec<(&'static str, String)>,
    /// What it holds and uses, in the same form.
    pub contents: Vec<(&'static str, String)>,
}

impl LogInfo {
    fn verdict(&self) -> String {
        match (self.frames, self.unsound_frames, self.warnings.len()) {
            (0, _, _) => "has no frames, so there is nothing to replay.".to_owned(),
            (_, 0, 0) => "will replay in full.".to_owned(),
            (_, 0, warnings) => format!("will replay, with {}:", units::count(warnings as u64, "warning")),
            (frames, unsound, _) => format!(
                "will not replay faithfully. The pictures and figures of {unsound} of its {} will be unsound:",
                units::count(frames, "frame")
            ),
        }
    }

    fn loading_ranges(&self) -> String {
        let mut ranges = self.loading.chunk_by(|a, b| a + 1 == *b).map(|range| match range {
            [first, .., last] => format!("{first}-{last}"),
            _ => range[0].to_string(),
        });
        let listed = ranges.by_ref().take(MAX_RANGES).collect::<Vec<_>>().join(",");
        let more = if ranges.next().is_some() { " and more" } else { "" };
        format!("{} ({listed}{more})", units::count(self.loading.len() as u64, "frame"))
    }
}

impl fmt::Display for LogInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", crate::table::printable(&self.name), self.verdict())?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "  - {warning}"))?;

        let mut facts = self.origin.clone();
        facts.push(("Frames", self.frames.to_string()));
        facts.extend((!self.loading.is_empty()).then(|| ("Loading", self.loading_ranges())));
        let labels = ["Phases"].into_iter().chain(std::iter::repeat(""));
        facts.extend(labels.zip(Phase::list(&self.phases, Phase::to_string)));
        let mut table = Table::words().wrapped();
        for (label, fact) in facts.iter().chain(&self.contents) {
            table.row([label, &fact[..]]);
        }
        write!(f, "\n{table}")
    }
}
