//! Runs a case on one chip, and keeps what its expectation is compared with.

use super::atlas::Atlas;
use super::expectation::FrameRecord;
use crate::runner::{self, RunSpec};
use crate::{Error, Log, Observer, Result};
use fillrate_chip::Chip;
use fillrate_gpu::{Counter, Frame, FrameCost, Gpu, Hashes, Options, Warning};
use fillrate_report::{FrameReport, Run};
use fillrate_stream::Command;
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_64;

/// The most frames of one case, and the most pixels in them all.
const MAX_FRAMES: usize = 1000;
const MAX_PIXELS: u64 = 1 << 25;

/// What a case gave on one chip.
pub(super) struct CapturedRun {
    /// The chip, as the case names it.
    pub chip: String,
    /// A digest of the chip's keys and of the case's size and colour depth.
    pub settings: String,
    pub keys: BTreeMap<String, String>,
    pub frames: Vec<CapturedFrame>,
    pub warnings: Vec<Warning>,
    /// Where an ordinary replay disagrees with the one that stopped after each draw.
    pub inconsistencies: Vec<String>,
}

pub(super) struct CapturedFrame {
    pub record: FrameRecord,
    pub atlas: Atlas,
    /// The recorded call of each draw.
    pub calls: Vec<Option<u64>>,
}

impl CapturedRun {
    /// Hashing after each draw empties the chip's queues, which no ordinary replay does. So the log is also run as
    /// `replay` runs it, on threads, with pictures and without, and each frame must come out the same.
    pub fn new(log: &Log, name: &str, chip: &Chip, options: &Options) -> Result<Self> {
        let replay = |threads, hashes, observer: Option<&mut dyn Observer>| -> Result<Run> {
            let mut options = options.clone();
            (options.threads, options.hashes) = (threads, hashes);
            let mut spec = RunSpec::compared(name, chip.clone());
            observer.into_iter().for_each(|observer| spec.observers.push(observer));
            Ok(runner::run(log, vec![spec], &options, None)?.runs.remove(0))
        };
        let mut capture = Capture::default();
        let stepped = replay(1, true, Some(&mut capture))?;
        if capture.frames.is_empty() {
            return Err(Error::Invalid("the log has no frames, so it would check nothing".to_owned()));
        }
        let mut inconsistencies = Vec::new();
        for (hashes, how) in [(true, "with pictures"), (false, "without pictures")] {
            let difference = first_difference(&stepped.frames, &replay(options.threads, hashes, None)?.frames);
            inconsistencies.extend(difference.map(|difference| {
                format!("{difference} between a replay draw by draw and an ordinary one {how}: a bug in fillrate")
            }));
        }
        let settings = xxh3_64(format!("{}{:?}{:?}", chip.to_ron(), options.size, options.color_bits).as_bytes());
        let keys = keys_of(chip);
        let (chip, settings) = (name.to_owned(), format!("{settings:016x}"));
        Ok(Self { chip, settings, keys, frames: capture.frames, warnings: stepped.warnings, inconsistencies })
    }
}

/// The value of each of a chip's keys.
pub(super) fn keys_of(chip: &Chip) -> BTreeMap<String, String> {
    chip.values().map(|(key, value)| (key.path().to_owned(), value.to_string())).collect()
}

fn first_difference(stepped: &[FrameReport], ordinary: &[FrameReport]) -> Option<String> {
    if stepped.len() != ordinary.len() {
        return Some("the number of frames differs".to_owned());
    }
    stepped.iter().zip(ordinary).find_map(|(stepped, ordinary)| {
        let picture = (ordinary.hashes.is_some() && ordinary.hashes != stepped.hashes).then_some("the picture");
        let counter = Counter::all().iter().find(|it| it.value(&stepped.stats) != it.value(&ordinary.stats));
        Some(format!("frame {}: {} differs", stepped.index, picture.or(counter.map(|counter| counter.path))?))
    })
}

/// Keeps the hashes after each draw, and each frame's counters and buffers.
#[derive(Default)]
struct Capture {
    frames: Vec<CapturedFrame>,
    /// After each draw of the current frame.
    hashes: Vec<Option<Hashes>>,
    pixels: u64,
}

impl Capture {
    fn hash_new_draws(&mut self, draws: usize, gpu: &mut Gpu) {
        if draws > self.hashes.len() {
            self.hashes.resize(draws, gpu.hashes());
        }
    }
}

impl Observer for Capture {
    fn request(&self, options: &mut Options) {
        (options.pictures, options.per_draw) = (true, true);
    }

    fn before(&mut self, _: &Command, gpu: &mut Gpu) -> Result<()> {
        self.hash_new_draws(gpu.draws_in_frame(), gpu);
        Ok(())
    }

    fn end(&mut self, _: Option<u64>, gpu: &mut Gpu) -> Result<()> {
        self.hash_new_draws(gpu.draws_in_frame(), gpu);
        Ok(())
    }

    fn frame(&mut self, _: &Frame, cost: &FrameCost, gpu: &mut Gpu) -> Result<()> {
        self.hash_new_draws(cost.draws.len(), gpu);
        let no_window = "a frame ends before there is a window: start the log with `Window(…)`";
        let pictures = gpu.pictures().ok_or_else(|| Error::Invalid(no_window.to_owned()))?;
        self.pixels += pictures.color.len() as u64;
        if self.frames.len() == MAX_FRAMES || self.pixels > MAX_PIXELS {
            return Err(Error::Invalid(format!(
                "the log is past the limit for a vector, of {MAX_FRAMES} frames and {MAX_PIXELS} pixels in all: \
                 cut a few frames out of it"
            )));
        }
        self.frames.push(CapturedFrame {
            record: FrameRecord::new(cost, &std::mem::take(&mut self.hashes)),
            atlas: Atlas::new(&pictures),
            calls: cost.draws.iter().map(|draw| draw.call).collect(),
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Benchmark;

    #[test]
    fn a_replay_that_disagrees_is_noticed() {
        let log = Log::open("scene:overdraw,frames=2,width=16,height=16").unwrap();
        let mut benchmark = Benchmark::new(&log, &[Chip::default()]);
        benchmark.options.hashes = true;
        let frames = benchmark.run().unwrap().runs.remove(0).frames;
        let changed = |change: fn(&mut Vec<FrameReport>)| {
            let mut other = frames.clone();
            change(&mut other);
            first_difference(&frames, &other).unwrap_or_default()
        };
        assert_eq!(changed(|frames| frames[1].hashes = None), "");
        assert_eq!(changed(|frames| frames[1].stats.bytes.texture += 1), "frame 1: bytes.texture differs");
        assert_eq!(changed(|frames| frames[0].hashes.as_mut().unwrap().depth ^= 1), "frame 0: the picture differs");
        assert_eq!(changed(|frames| frames.truncate(1)), "the number of frames differs");
    }
}
