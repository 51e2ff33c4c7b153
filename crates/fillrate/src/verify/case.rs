//! One golden vector: checking it, and blessing it.

use super::atlas::Atlas;
use super::capture::{self, CapturedRun};
use super::chip_name;
use super::compare::FramePair;
use super::expectation::{Expectation, ExpectedRun, FrameRecord, MODEL};
use crate::{Error, output};
use fillrate_chip::ChipSpec;
use fillrate_gpu::ColorBits;
use fillrate_report::Finding;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

pub(super) const EXPECTED: &str = "expected";
pub(super) const DIFFERENCES: &str = "differences";

/// A log, and how to run it.
pub(super) struct Case {
    /// Its path below the suite's folder, without an extension.
    pub name: String,
    /// A file, or `scene:…`.
    pub log: OsString,
    /// Its chips, as they would be typed in its folder: see [`Case::chip`].
    pub chips: Vec<String>,
    /// What its window is rescaled to.
    pub size: Option<(u32, u32)>,
    /// The colour depth that replaces the log's own.
    pub color_bits: Option<ColorBits>,
    pub folder: PathBuf,
    pub stem: String,
    pub expectation: Option<Expectation>,
}

impl Case {
    /// One of its chips, with a file's path taken from the case's folder.
    pub fn chip(&self, chip: &str) -> ChipSpec {
        ChipSpec::in_folder(&self.folder, chip)
    }

    pub fn chip_files(&self) -> impl Iterator<Item = PathBuf> {
        self.chips.iter().filter_map(|chip| self.chip(chip).path()?.canonicalize().ok())
    }

    /// Compares one run on each chip with the expectation, and leaves an image where pixels differ.
    pub fn check(
        &self,
        runs: &[CapturedRun],
        log_digest: impl Fn() -> Result<u64, Error>,
    ) -> Result<Vec<Finding>, Error> {
        self.remove_difference_images();
        let mut findings = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            let mut lines = self.compare(run, Some(index));
            if !lines.is_empty() {
                // What was changed on purpose comes before all that follows from it.
                lines.splice(..0, self.changed_keys(run));
                lines.extend(self.cause(run, log_digest()?));
            }
            findings.extend(Finding::new(&run.chip, lines));
        }
        Ok(findings)
    }

    /// The keys that `--set`, or an edit of the chip's file, has changed since the case was blessed.
    fn changed_keys(&self, run: &CapturedRun) -> Option<String> {
        let expected = self.expected(&run.chip).filter(|expected| expected.settings != run.settings)?;
        let blessed = match &expected.keys {
            stored if !stored.is_empty() => stored.clone(),
            _ => capture::keys_of(&self.chip(&run.chip).load(&[]).ok()?),
        };
        let change = |(key, new): (&String, &String)| {
            blessed.get(key).filter(|&old| old != new).map(|old| format!("{key} was {old}, is {new}"))
        };
        let changes: Vec<_> = run.keys.iter().filter_map(change).collect();
        (!changes.is_empty()).then(|| format!("the chip's key {}", changes.join("; ")))
    }

    /// Whether the log, the settings or the model is to blame for a run's differences, if it has an expectation.
    fn cause(&self, run: &CapturedRun, log_digest: u64) -> Option<String> {
        let (expectation, expected) = (self.expectation.as_ref()?, self.expected(&run.chip)?);
        let same_model = expectation.model == MODEL;
        let cause = match (expectation.log == digest(log_digest), expected.settings == run.settings) {
            (false, false) => "the log and the chip's settings have both changed",
            (false, true) => "the log has changed",
            (true, false) => "the chip's settings have changed",
            (true, true) if same_model => "log and chip are the same, so the model or the expected files have changed",
            (true, true) => "log and chip are the same, so the model has changed",
        };
        let versions = format!(" (blessed by fillrate {}; this is {MODEL})", expectation.model);
        Some(format!("{cause}{}", if same_model { "" } else { &versions }))
    }

    /// Makes these runs the expectation. Says what changed on each chip, or gives `None` if no file had to.
    pub fn bless(&self, runs: &[CapturedRun], log_digest: u64) -> Result<Option<Vec<Finding>>, Error> {
        self.remove_difference_images();
        let finding = |run: &CapturedRun| {
            let lines =
                if self.expected(&run.chip).is_some() { self.compare(run, None) } else { vec!["new".to_owned()] };
            Finding::new(&run.chip, lines)
        };
        let dropped = self.expectation.iter().flat_map(|old| &old.runs).filter(|old| !self.chips.contains(&old.chip));
        let dropped = dropped.filter_map(|old| Finding::new(&old.chip, vec!["no longer checked".to_owned()]));
        let findings: Vec<_> = runs.iter().filter_map(finding).chain(dropped).collect();
        let (records, pictures) = self.record(runs);
        let new = Expectation::new(digest(log_digest), records);
        // A new release that gives the same results is no reason to touch the files.
        if findings.is_empty()
            && self.expectation.as_ref().is_some_and(|old| old.log == new.log && old.runs == new.runs)
        {
            return Ok(None);
        }

        let folder = self.folder.join(EXPECTED);
        fs::create_dir_all(&folder).map_err(|cause| output::write_error(&folder, cause))?;
        for (name, atlas) in &pictures {
            if !Atlas::read(&folder.join(name)).is_ok_and(|stored| stored == **atlas) {
                atlas.write(&folder.join(name))?;
            }
        }
        output::write(&folder.join(format!("{}.ron", self.stem)), new.text().as_bytes())?;
        let old_pictures = self.expectation.iter().flat_map(Expectation::frames).map(|frame| &frame.picture);
        let unwanted = old_pictures.filter(|old| pictures.iter().all(|(name, _)| name != *old));
        for name in unwanted {
            fs::remove_file(folder.join(name)).ok();
        }
        Ok(Some(findings))
    }

    /// The runs as they are stored, and each distinct picture with the name of its file.
    fn record<'a>(&self, runs: &'a [CapturedRun]) -> (Vec<ExpectedRun>, Vec<(String, &'a Atlas)>) {
        let mut pictures: Vec<(String, &Atlas)> = Vec::new();
        let mut records = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            let mut frames: Vec<FrameRecord> = run.frames.iter().map(|frame| frame.record.clone()).collect();
            for (number, (record, frame)) in frames.iter_mut().zip(&run.frames).enumerate() {
                let known = pictures.iter().position(|(_, atlas)| **atlas == frame.atlas).unwrap_or_else(|| {
                    pictures.push((
                        format!("{}.{}.{number}.png", self.stem, chip_name::label(&self.folder, &self.chips, index)),
                        &frame.atlas,
                    ));
                    pictures.len() - 1
                });
                record.picture.clone_from(&pictures[known].0);
            }
            let keys = self.chip(&run.chip).path().map(|_| run.keys.clone()).unwrap_or_default();
            records.push(ExpectedRun { chip: run.chip.clone(), settings: run.settings.clone(), keys, frames });
        }
        (records, pictures)
    }

    /// The first difference of each kind. With the index of the run's chip, it leaves an image of differing pixels.
    fn compare(&self, run: &CapturedRun, image: Option<usize>) -> Vec<String> {
        let Some(expected) = self.expected(&run.chip) else {
            return vec!["there is no expectation: look at its frames, then bless it".to_owned()];
        };
        let frames = expected.frames.iter().zip(&run.frames).enumerate();
        let pairs = frames.map(|(index, (expected, actual))| FramePair { index, expected, actual });
        let (old, new) = (expected.frames.len(), run.frames.len());
        let mut lines = Vec::from_iter((old != new).then(|| format!("the number of frames was {old}, is {new}")));
        lines.extend(pairs.clone().find_map(|pair| pair.draws()));
        lines.extend(pairs.clone().find_map(|pair| self.compare_pixels(&pair, image)).into_iter().flatten());
        lines.extend(pairs.clone().find_map(|pair| pair.time()));
        lines.extend(pairs.clone().find_map(|pair| pair.counters()));
        lines
    }

    fn compare_pixels(&self, pair: &FramePair<'_>, image: Option<usize>) -> Option<Vec<String>> {
        let path = self.folder.join(EXPECTED).join(&pair.expected.picture);
        let picture = match Atlas::read(&path) {
            Ok(picture) => picture,
            Err(cause) => return Some(vec![format!("frame {}: cannot read {}: {cause}", pair.index, path.display())]),
        };
        let mut lines = vec![pair.pixels(&picture)?];
        let image = image.filter(|_| picture.fits(&pair.actual.atlas) && picture != pair.actual.atlas);
        lines.extend(image.map(|chip| self.show_difference(&picture, &pair.actual.atlas, chip)));
        Some(lines)
    }

    /// Leaves an image of how two atlases of one size differ on the chip of this index, and says where it is.
    pub fn show_difference(&self, expected: &Atlas, actual: &Atlas, chip: usize) -> String {
        let image = self.difference_image(chip);
        match fs::create_dir_all(self.folder.join(DIFFERENCES)).and_then(|()| expected.write_difference(actual, &image))
        {
            Ok(()) => format!("see {}", image.display()),
            Err(cause) => format!("no difference image: {cause}"),
        }
    }

    pub fn expected(&self, chip: &str) -> Option<&ExpectedRun> {
        self.expectation.as_ref()?.runs.iter().find(|run| run.chip == chip)
    }

    /// Deletes the images of an earlier failure, which would be taken for those of this run.
    pub fn remove_difference_images(&self) {
        for chip in 0..self.chips.len() {
            fs::remove_file(self.difference_image(chip)).ok();
        }
    }

    fn difference_image(&self, chip: usize) -> PathBuf {
        self.folder.join(DIFFERENCES).join(format!(
            "{}.{}.png",
            self.stem,
            chip_name::label(&self.folder, &self.chips, chip)
        ))
    }
}

fn digest(value: u64) -> String {
    format!("{value:016x}")
}
