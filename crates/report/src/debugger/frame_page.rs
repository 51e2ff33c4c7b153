//! The page on which one steps through a frame's draws.

use super::steps::{FrameSteps, OUTLINE_STEPS};
use super::{DrawList, limit};
use crate::gallery::PAGE_BYTES;
use crate::units;
use askama::Template;
use fillrate_gpu::{Counter, DrawCost};
use serde_json::json;
use std::path::Path;

/// A frame with what each of its draws did.
#[derive(Debug)]
pub struct FrameInspection {
    /// What each draw cost.
    pub draws: DrawList,
    steps: FrameSteps,
}

#[derive(Template)]
#[template(path = "frame.html")]
struct Page<'a> {
    log: &'a str,
    list: &'a DrawList,
    notes: Vec<String>,
    /// JSON that cannot end its `script` element.
    data: String,
}

impl FrameInspection {
    /// The steps of a frame, with its costs.
    pub fn new(draws: DrawList, steps: FrameSteps) -> Self {
        Self { draws, steps }
    }

    /// One self-contained page of under 10 MB. Pictures are reduced to fit, and outlines are left out if that is not
    /// enough. There is no page if the figures and the state alone are too much.
    pub fn html(&mut self) -> Option<String> {
        loop {
            let page = self.page();
            let steps = &mut self.steps;
            if page.len() <= PAGE_BYTES {
                return Some(page);
            }
            let has_outlines = steps.steps.iter().any(|step| !step.outlines.is_empty());
            let shrank = match steps.texture_bytes() > steps.picture_bytes() / 4 {
                true => steps.halve_textures() || steps.halve_pictures(),
                false => steps.halve_pictures() || steps.halve_textures(),
            };
            if !shrank {
                has_outlines.then(|| steps.steps.iter_mut().for_each(|step| step.outlines.clear()))?;
            }
        }
    }

    fn page(&self) -> String {
        let (list, steps) = (&self.draws, &self.steps);
        let mut notes = Vec::new();
        if steps.halvings > 0 {
            notes.push(format!("To fit the page, the frame is shown at 1/{} of its size.", 1 << steps.halvings));
        }
        notes.push(format!("Textures are shown at up to {} texels a side.", steps.texture_side()));

        // A counter that the whole frame leaves at zero needs no column.
        let counters: Vec<_> =
            Counter::all().iter().filter(|it| it.path != "seconds" && it.value(&list.total) > 0.0).collect();
        let draw = |(place, draw): (usize, &DrawCost)| {
            let step = steps.steps.partition_point(|step| step.draws.end <= place);
            let values: Vec<_> = counters.iter().map(|counter| counter.value(&draw.stats) as u64).collect();
            json!([draw.index, draw.call, draw.kind, step, draw.stats.seconds as f32, limit(draw), values])
        };
        let data = json!({
            "frame": list.subject.frame,
            "seconds": list.total.seconds,
            "counters": counters.iter().map(|it| [it.path, units::unit_after(1.0, it.unit), it.unit, it.meaning]).collect::<Vec<_>>(),
            "draws": list.draws.iter().enumerate().map(draw).collect::<Vec<_>>(),
            "outlineSteps": OUTLINE_STEPS,
            "build": steps,
        });
        let name = &list.subject.log.name;
        let log = Path::new(name).file_name().and_then(|name| name.to_str()).unwrap_or(name);
        Page { log, list, notes, data: data.to_string().replace('<', "\\u003c") }.to_string()
    }
}

impl Page<'_> {
    fn summary(&self) -> String {
        let DrawList { total, draws, subject } = self.list;
        let (time, traffic) = (units::milliseconds(total.seconds), units::megabytes(total.bytes.total as f64));
        format!(
            "On {}: {time} and {traffic} of traffic, in {}.",
            subject.chip,
            units::count(draws.len() as u64, "draw")
        )
    }
}
