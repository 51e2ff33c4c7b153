//! A report in a few plain sentences.

use crate::figures::{LOADING, NO_PROGRAM_TIME, rejected, unit_name};
use crate::units::{count, frame_rate, ratio, share};
use crate::{Breakdown, LeftOut, Phase, Report, Run, ranking};
use fillrate_gpu::Stats;

/// Shares below this are not worth a sentence.
const NOTABLE: f64 = 0.05;

/// The verdict, what limits each chip, and what made the difference.
pub(crate) fn sentences(report: &Report) -> Vec<String> {
    let Some((first, others)) = report.runs.split_first().filter(|(first, _)| !first.frames.is_empty()) else {
        return Vec::new();
    };
    let mut sentences = Vec::new();
    if ranking::applies(report) {
        sentences.extend(ranking::sentences(report));
    } else {
        sentences.extend(report.verdicts.iter().zip(others).map(|(verdict, other)| verdict.sentence(first, other)));
        sentences.extend(report.runs.iter().map(bottleneck));
        sentences.extend(report.breakdowns.iter().filter_map(Breakdown::sentence));
    }
    sentences.extend(report.sensitivities().map(|(run, sensitivity)| sensitivity.sentence(run)));
    sentences.extend(rated_frames(first));
    sentences.extend(phases(&report.phases, first));
    let lacks_program_time = report.runs.iter().filter(|run| !run.speed().includes_program_time);
    match &lacks_program_time.map(|run| &run.label[..]).collect::<Vec<_>>()[..] {
        [] => {}
        all if all.len() == report.runs.len() => sentences.push(NO_PROGRAM_TIME.to_owned()),
        some => sentences.push(format!("On {}, the program's own time is left out.", some.join(", "))),
    }
    sentences
}

/// What a ranking leaves unsaid of the run with this index.
pub(crate) fn of_ranked(report: &Report, index: usize) -> Vec<String> {
    let run = &report.runs[index];
    let verdict = index.checked_sub(1).and_then(|other| report.verdicts.get(other));
    let breakdown = report.breakdowns.iter().find(|breakdown| breakdown.to == run.label);
    let verdict = verdict.map(|verdict| verdict.sentence(&report.runs[0], run));
    verdict.into_iter().chain([bottleneck(run)]).chain(breakdown.and_then(Breakdown::sentence)).collect()
}

fn bottleneck(run: &Run) -> String {
    let stats = &run.rated.stats;
    let cycles = stats.limited_by.units().map(|(_, cycles)| cycles).max().unwrap_or(0);
    let (unit, part) = (unit_name(stats.limited_by.most()), share(cycles as f64, stats.cycles as f64));
    let mut text = format!("{} is limited most by {unit}, for {part} of the time.", run.label);

    let bytes = &stats.bytes;
    let kinds = [
        ("Colour", bytes.color_read + bytes.color_write + bytes.color_clear),
        ("Depth", bytes.depth_read + bytes.depth_write + bytes.depth_clear),
        ("Texturing", bytes.texture),
        ("Geometry", bytes.geometry),
        ("Uploading and copying", bytes.upload + bytes.copy),
        ("Scan-out", bytes.scanout),
    ];
    if let Some((kind, most)) = kinds.into_iter().max_by_key(|&(_, bytes)| bytes).filter(|&(_, bytes)| bytes > 0) {
        text += &format!(" {kind} takes the largest part of its traffic, {}.", share(most as f64, bytes.total as f64));
    }

    let fragments = &stats.fragments;
    let notable = |part: u64| {
        let (part, whole) = (part as f64, fragments.rasterized as f64);
        (part > NOTABLE * whole).then(|| share(part, whole))
    };
    match (notable(rejected(stats)), notable(fragments.shaded.saturating_sub(fragments.written))) {
        (Some(rejected), _) => text += &format!(" It rejects {rejected} of the fragments before shading them."),
        (None, Some(wasted)) => text += &format!(" It shades {wasted} of the fragments only to throw them away."),
        (None, None) => {}
    }
    if stats.tiler.scenes > 0 {
        text += &deferred_rendering(stats, notable(stats.tiler.overdrawn));
    }
    text
}

/// What a tiler gains, and what it pays.
fn deferred_rendering(Stats { bytes, tiler, .. }: &Stats, overdrawn: Option<String>) -> String {
    let depth =
        if bytes.depth_read == 0 { "no depth crosses the bus" } else { "depth crosses the bus only between scenes" };
    let mut text = format!(
        " It renders tile by tile on the chip, so {depth}, and sorting triangles into tiles is {} of its traffic.",
        share(bytes.geometry as f64, bytes.total as f64),
    );
    text.extend(overdrawn.map(|overdrawn| {
        format!(" Later triangles cover {overdrawn} of the fragments, which an immediate-mode chip would have drawn.")
    }));
    if tiler.overflows > 0 {
        text += &format!(" Its buffer for sorted triangles was full {}.", count(tiler.overflows, "time"));
    }
    text
}

/// Says which frames the figures are over, unless that is all of them and none is loading.
fn rated_frames(run: &Run) -> Option<String> {
    let LeftOut { loading, unsound, unfinished } = run.left_out;
    let reasons = [(loading, "loading frame"), (unsound, "unsound frame"), (unfinished, "unfinished frame")];
    let reasons: Vec<_> =
        reasons.iter().filter(|(frames, _)| *frames > 0).map(|&(frames, noun)| count(frames, noun)).collect();
    let (rated, all) = (run.rated.frames, count(run.total.frames, "frame"));
    let left_out = (!reasons.is_empty())
        .then(|| format!("The figures are over {rated} of {all}. Left out: {}.", reasons.join(", ")));
    let included = run.rated.loading_frames;
    let included =
        (included > 0).then(|| format!("The figures include {}. {LOADING}", count(included, "loading frame")));
    left_out.into_iter().chain(included).reduce(|a, b| format!("{a} {b}"))
}

/// Says that the rate mixes plainly different phases, and gives the rate of each on one chip.
fn phases(phases: &[Phase], run: &Run) -> Option<String> {
    let describe = |phase: &Phase| {
        let frames = run.frames.iter().filter(|frame| frame.rated);
        let frames = frames.filter(|frame| (phase.first_frame..=phase.last_frame).contains(&frame.index));
        let (seconds, frames) = frames.fold((0.0, 0.0), |(sum, count), frame| (sum + frame.stats.seconds, count + 1.0));
        format!("{phase} ({})", ratio(seconds, frames).map_or("not rated".to_owned(), frame_rate))
    };
    (!phases.is_empty()).then(|| {
        format!(
            "The log has {} plainly different phases, which these figures mix. On {}: {}. Choose one with --frames.",
            phases.len(),
            run.label,
            Phase::list(phases, describe).join("; "),
        )
    })
}
