//! Shares out the difference between two chips' frame times among their parts.
//!
//! The first chip is given the second's groups of keys one at a time, and is run after each: once in the order of
//! [`Group::ALL`], and once in the opposite order. A group's part is the mean of what it changed. Swapping the chips
//! walks the same two paths backwards, so only the signs change. For n groups this takes 2n runs, where Shapley values
//! take 2 to the n; the two agree as long as groups interact only in pairs.

use super::sample::Sample;
use fillrate_chip::{Chip, Group};
use fillrate_report::{Breakdown, BreakdownStep, KeyChange, Run};

/// A breakdown before it is measured.
pub(super) struct Design {
    steps: Vec<BreakdownStep>,
    /// The chip after each step that changes a key, in their order; then the same for the opposite order.
    ///
    /// Each order ends with the second chip as the steps built it. That is taken for the second chip only if all
    /// their keys agree, so the parts sum to the difference only if they left out none.
    pub chips: Vec<Chip>,
}

impl Design {
    /// A group that would make an impossible chip, in either order, is taken together with the next.
    pub fn between(from: &Chip, to: &Chip) -> Self {
        let taking = |groups: &[Group]| {
            let mut chip = from.clone();
            groups.iter().for_each(|&group| chip.take_group(group, to));
            chip
        };
        let is_listed = |&group: &Group| !group.is_rare() || taking(&[group]) != *from;
        let order: Vec<_> = Group::ALL.iter().copied().filter(is_listed).collect();
        let (mut steps, mut forward, mut backward, mut start) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for end in 1..=order.len() {
            let (head, tail) = order.split_at(end);
            if !tail.is_empty() && [head, tail].iter().any(|groups| taking(groups).validate().is_err()) {
                continue;
            }
            let groups = &head[start..];
            let keys = changes(from, &taking(groups));
            if !keys.is_empty() {
                forward.push(taking(head));
                backward.push(taking(&order[start..]));
            }
            let names: Vec<_> = groups.iter().map(|group| group.name()).collect();
            steps.push(BreakdownStep::new(names.join(" and "), keys));
            start = end;
        }
        Self { steps, chips: forward.into_iter().chain(backward.into_iter().rev()).collect() }
    }

    /// The breakdown, given the runs of the two ends and the mean frame time of each of [`chips`](Self::chips):
    /// over the sample if there is one, and otherwise over the rated frames.
    pub fn measure(mut self, from: &Run, to: &Run, seconds: &[f64], sample: Option<Sample>) -> Breakdown {
        let whole = [from, to].map(|run| run.rated.frame_seconds());
        let [start, end] = sample.as_ref().map_or(whole, |sample| sample.seconds);
        let differences = |path: &[f64]| -> Vec<f64> {
            path.iter().scan(start, |before, &after| Some(after - std::mem::replace(before, after))).collect()
        };
        let (forward, backward) = seconds.split_at(seconds.len() / 2);
        let pairs = differences(forward).into_iter().zip(differences(backward).into_iter().rev());
        for (step, (forward, backward)) in self.steps.iter_mut().filter(|step| !step.keys.is_empty()).zip(pairs) {
            step.seconds = forward.midpoint(backward);
        }
        // What the sample misses is known from the two ends, and not from the parts, so their sum is still a check.
        let missed = (whole[1] - whole[0]) - (end - start);
        let moved: f64 = self.steps.iter().map(|step| step.seconds.abs()).sum();
        let changing = self.steps.iter().filter(|step| !step.keys.is_empty()).count() as f64;
        let mut so_far = whole[0];
        for step in &mut self.steps {
            if !step.keys.is_empty() {
                step.seconds += missed * if moved > 0.0 { step.seconds.abs() / moved } else { 1.0 / changing };
            }
            so_far += step.seconds;
            step.seconds_after = so_far;
        }
        let mut breakdown = Breakdown::new(from, to, self.steps);
        breakdown.sample = sample.map(|sample| sample.frames);
        breakdown
    }
}

fn changes(from: &Chip, to: &Chip) -> Vec<KeyChange> {
    let differing = from.values().zip(to.values()).filter(|((key, from), (_, to))| from != to && key.is_physical());
    differing.map(|((key, from), (_, to))| KeyChange::new(key, from, to)).collect()
}
