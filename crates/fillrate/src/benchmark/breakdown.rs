//! Leads from one chip's frame time to another's in steps, each the result of running a chip in between.

use fillrate_chip::{Chip, Group};
use fillrate_report::{Breakdown, BreakdownStep, KeyChange, Run};

/// The steps from one chip to another, before they are measured. Each takes one more group of keys from the second.
pub(super) struct Steps(Vec<(BreakdownStep, Chip)>);

impl Steps {
    /// A group that would make an impossible chip is taken together with the next.
    pub fn between(from: &Chip, to: &Chip) -> Self {
        let (mut reached, mut chip) = (from.clone(), from.clone());
        let (mut steps, mut names) = (Vec::new(), Vec::new());
        for &group in Group::ALL {
            let before = chip.clone();
            chip.take_group(group, to);
            if group.is_rare() && chip == before {
                continue;
            }
            names.push(group.name());
            if chip.validate().is_ok() {
                let differing = reached.values().zip(chip.values()).filter(|((_, from), (_, to))| from != to);
                let keys = differing.map(|((key, from), (_, to))| KeyChange::new(key, from, to)).collect();
                steps.push((BreakdownStep::new(std::mem::take(&mut names).join(" and "), keys), chip.clone()));
                reached = chip.clone();
            }
        }
        Self(steps)
    }

    /// The chip after each step that changes a key.
    ///
    /// The last is the second chip as the steps built it. It is run too, and not taken to be that chip, so the steps sum
    /// to the difference only if they left out no key. It shares that chip's drawing and caches, and costs little.
    pub fn chips(&self) -> Vec<Chip> {
        self.0.iter().filter(|(step, _)| !step.keys.is_empty()).map(|(_, chip)| chip.clone()).collect()
    }

    /// The breakdown, given the runs of the two ends and of [`chips`](Self::chips).
    pub fn measure(self, from: &Run, between: &[Run], to: &Run) -> Breakdown {
        let mut times = between.iter().map(|run| run.rated.frame_seconds());
        let mut so_far = from.rated.frame_seconds();
        let measure = |(mut step, _): (BreakdownStep, Chip)| {
            step.seconds_after = if step.keys.is_empty() { so_far } else { times.next().unwrap_or(so_far) };
            step.seconds = step.seconds_after - std::mem::replace(&mut so_far, step.seconds_after);
            step
        };
        Breakdown::new(from, to, self.0.into_iter().map(measure).collect())
    }
}
