//! Takes the pictures for a page.
//!
//! That needs a second reading of the log, since only the first can tell which frames are the slowest.

use crate::runner::{self, RunSpec};
use crate::{Log, Observer, Result, Selection};
use fillrate_chip::Chip;
use fillrate_gpu::{Frame, FrameCost, Gpu, Options};
use fillrate_report::{CostliestDraws, Gallery, Run, Shot};
use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

/// Chips may each have another slowest frame. No more than this are pictured.
const MAX_SLOWEST: usize = 12;
/// Other frames make up this number.
const FRAMES: usize = 7;
/// Where those lie among the rated frames, in eighths of the run, best first.
const SPREAD: [usize; 9] = [4, 8, 0, 2, 6, 1, 7, 3, 5];

/// Pictures the slowest frames of these runs, and others spread over the log.
pub(super) fn take(log: &Log, options: &Options, runs: &[Run], costliest: Vec<CostliestDraws>) -> Result<Gallery> {
    let (required, optional) = choose(runs);
    let selection = Selection::of(required.iter().chain(&optional).copied());
    let gallery = Mutex::new(Gallery::new(costliest, required, optional));
    if let Some(selection) = selection {
        let camera = |(index, run): (usize, &Run)| Camera { index, chip: run.chip.clone(), gallery: &gallery };
        let mut cameras: Vec<_> = runs.iter().enumerate().map(camera).collect();
        let mut specs: Vec<_> = runs.iter().map(|run| RunSpec::totals(&run.label, run.chip.clone())).collect();
        specs.iter_mut().zip(&mut cameras).for_each(|(spec, camera)| spec.observers.push(camera));
        runner::run(log, specs, options, Some(&selection))?;
    }
    Ok(gallery.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Each chip's slowest rated frame and its slowest of all, and then the other frames to picture.
fn choose(runs: &[Run]) -> (Vec<u64>, Vec<u64>) {
    let totals = runs.iter().map(|run| &run.rated).chain(runs.iter().map(|run| &run.total));
    let slowest = totals.filter(|totals| totals.frames > 0).map(|totals| totals.slowest.0);
    let required = first_new(slowest, &[], MAX_SLOWEST);

    let frames = &runs[0].frames;
    let rated: Vec<_> = frames.iter().filter(|frame| frame.rated).collect();
    let spread = SPREAD.iter().filter_map(|eighths| rated.get(rated.len().saturating_sub(1) * eighths / 8).copied());
    let others = spread.chain(frames).map(|frame| frame.index);
    let optional = first_new(others, &required, FRAMES.saturating_sub(required.len()));
    (required, optional)
}

/// The first `count` different frames that are not `taken`.
fn first_new(frames: impl Iterator<Item = u64>, taken: &[u64], count: usize) -> Vec<u64> {
    let mut seen: HashSet<_> = taken.iter().copied().collect();
    frames.filter(|&frame| seen.insert(frame)).take(count).collect()
}

/// Adds one chip's shots to the gallery.
struct Camera<'a> {
    index: usize,
    chip: Chip,
    gallery: &'a Mutex<Gallery>,
}

impl Observer for Camera<'_> {
    fn request(&self, options: &mut Options) {
        (options.pictures, options.heat_maps, options.coverage) = (true, true, true);
        options.costliest_draws = CostliestDraws::COUNT;
    }

    fn frame(&mut self, frame: &Frame, cost: &FrameCost, gpu: &mut Gpu) -> Result<()> {
        if let Some(pictures) = gpu.pictures() {
            let shot = Shot::new(&self.chip, frame, cost, &pictures);
            self.gallery.lock().unwrap_or_else(PoisonError::into_inner).add(self.index, shot);
        }
        Ok(())
    }
}

impl Observer for CostliestDraws {
    fn request(&self, options: &mut Options) {
        options.costliest_draws = Self::COUNT;
    }

    fn frame(&mut self, frame: &Frame, cost: &FrameCost, _: &mut Gpu) -> Result<()> {
        self.add(frame, cost);
        Ok(())
    }
}
