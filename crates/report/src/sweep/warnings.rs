//! The warnings of a sweep, each once for a log.

use super::SweepRun;
use crate::units;
use fillrate_gpu::Warning;
use std::collections::HashMap;

/// How many chips a warning names.
const MAX_CHIPS: usize = 8;

/// Gathers the warnings of a sweep's runs, so that one which many runs share is told once.
#[derive(Clone, Debug, Default)]
pub(super) struct Warnings {
    /// In the order in which they first came.
    list: Vec<Shared>,
    /// The place in that list of each log and message.
    places: HashMap<(String, String), usize>,
    runs_of_log: HashMap<String, u64>,
}

#[derive(Clone, Debug)]
struct Shared {
    log: String,
    /// As the first run gave it.
    warning: Warning,
    runs: u64,
    /// One more than are named, to tell that there are more.
    chips: Vec<String>,
}

impl Warnings {
    pub fn add(&mut self, SweepRun { log, run, .. }: &SweepRun) {
        *self.runs_of_log.entry(log.clone()).or_default() += 1;
        for warning in &run.warnings {
            let place = *self.places.entry((log.clone(), warning.message.clone())).or_insert_with(|| {
                self.list.push(Shared { log: log.clone(), warning: warning.clone(), runs: 0, chips: Vec::new() });
                self.list.len() - 1
            });
            let Shared { runs, chips, .. } = &mut self.list[place];
            *runs += 1;
            if chips.len() <= MAX_CHIPS && !chips.contains(&run.label) {
                chips.push(run.label.clone());
            }
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.list.iter().map(|Shared { log, warning, runs, chips }| match self.runs_of_log[log] {
            all if all == *runs => format!("{log}: {warning}"),
            all => {
                let more = if chips.len() > MAX_CHIPS { " and more" } else { "" };
                let (chips, all) = (chips[..chips.len().min(MAX_CHIPS)].join("; "), units::count(all, "run"));
                format!("{log} on {chips}{more}, in {runs} of {all}: {warning}")
            }
        })
    }
}
