//! Many chips in the order of their speed, where a paragraph on each would bury the result.

use crate::figures::unit_name;
use crate::{Report, Run};

/// Up to this many chips are described one by one.
const MAX_DESCRIBED: usize = 4;

pub(crate) fn applies(report: &Report) -> bool {
    report.runs.len() > MAX_DESCRIBED
}

/// The runs with their indices, fastest first. Unsound ones cannot be ranked, and come last.
pub(crate) fn order(report: &Report) -> Vec<(usize, &Run)> {
    let mut runs: Vec<_> = report.runs.iter().enumerate().collect();
    runs.sort_by(|(_, a), (_, b)| a.rated.frame_seconds().total_cmp(&b.rated.frame_seconds()));
    runs.sort_by_key(|(_, run)| run.is_unsound());
    runs
}

/// The ranking, its provisos, and the chips by what limits them.
pub(crate) fn sentences(report: &Report) -> Vec<String> {
    let runs: Vec<_> = order(report).into_iter().map(|(_, run)| run).collect();
    let (ranked, unsound): (Vec<&Run>, Vec<&Run>) = runs.iter().partition(|run| !run.is_unsound());
    let rates = |runs: &[&Run]| runs.iter().map(|run| format!("{} at {}", run.label, run.frame_rate())).collect();
    let close = report.verdicts.iter().filter(|verdict| verdict.too_close && !verdict.unsound);
    let lists: [(String, Vec<String>); 3] = [
        ("Fastest first".to_owned(), rates(&ranked)),
        ("Not ranked, since their work is unsound or unequal".to_owned(), rates(&unsound)),
        (format!("Too close to call against {}", report.runs[0].label), close.map(|it| it.chip.clone()).collect()),
    ];
    let lists = lists.iter().filter(|(_, items)| !items.is_empty());
    let mut ranking: Vec<_> = lists.map(|(heading, items)| format!("{heading}: {}.", items.join("; "))).collect();
    if ranked.windows(2).any(|pair| pair[0].speed().fps_low <= pair[1].speed().fps_high) {
        ranking.push("Real cards whose likely ranges overlap could change places.".to_owned());
    }

    let mut limits: Vec<(&str, Vec<&str>)> = Vec::new();
    for run in runs {
        let unit = unit_name(run.rated.stats.limited_by.most());
        match limits.iter_mut().find(|(known, _)| *known == unit) {
            Some((_, labels)) => labels.push(&run.label),
            None => limits.push((unit, vec![&run.label])),
        }
    }
    let limits = limits.iter().map(|(unit, labels)| format!("Limited most by {unit}: {}.", labels.join("; ")));
    vec![ranking.join(" "), limits.collect::<Vec<_>>().join(" ")]
}
