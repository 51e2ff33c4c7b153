//! Holds another renderer's pictures to the frames that a case was blessed with. No log is replayed.

use super::atlas::{Atlas, Buffer};
use super::case::{Case, EXPECTED};
use super::chip_name;
use super::expectation::ExpectedRun;
use crate::{Error, Result};
use fillrate_report::{Finding, units};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 2] = ["png", "bmp"];

/// A folder of pictures, laid out as the cases are.
pub(super) struct ForeignPictures<'a> {
    pub folder: &'a Path,
    /// How far a channel of colour, or a depth, may be off.
    pub tolerance: u32,
}

/// How one chip's frames fared.
struct Verdict {
    chip: usize,
    /// Some of the pictures carry this chip's name.
    is_named: bool,
    wrong_pixels: u64,
    /// About the first frame that is missing or wrong.
    lines: Vec<String>,
    /// That frame as it should be and as it is, if the two can be compared.
    atlases: Option<[Atlas; 2]>,
}

impl ForeignPictures<'_> {
    /// Pictures that name a chip must agree with that chip. Those that name none must agree with one of the case's.
    pub fn check(&self, case: &Case) -> Result<Vec<Finding>> {
        case.remove_difference_images();
        let runs = case.chips.iter().enumerate().filter_map(|(chip, name)| Some((chip, case.expected(name)?)));
        let mut verdicts = runs.map(|(chip, run)| self.judge(case, chip, run)).collect::<Result<Vec<_>>>()?;
        if verdicts.is_empty() {
            let advice = "there is no expectation: look at its frames, then bless it".to_owned();
            return Ok(Vec::from_iter(Finding::new(&case.chips.join(", "), vec![advice])));
        }
        if verdicts.iter().any(|verdict| verdict.is_named) {
            verdicts.retain(|verdict| verdict.is_named);
        } else {
            verdicts = Vec::from_iter(verdicts.into_iter().min_by_key(|it| (!it.lines.is_empty(), it.wrong_pixels)));
        }
        let finding = |Verdict { chip, mut lines, atlases, .. }| {
            lines.extend(atlases.map(|[expected, actual]| case.show_difference(&expected, &actual, chip)));
            Finding::new(&case.chips[chip], lines)
        };
        Ok(verdicts.into_iter().filter_map(finding).collect())
    }

    fn judge(&self, case: &Case, chip: usize, run: &ExpectedRun) -> Result<Verdict> {
        let label = chip_name::label(&case.folder, &case.chips, chip);
        let mut verdict = Verdict { chip, is_named: false, wrong_pixels: 0, lines: Vec::new(), atlases: None };
        let mut wrong_frames = 0;
        for (frame, record) in run.frames.iter().enumerate() {
            let name = &case.name;
            // Frames and chips that look alike share one expected picture, so that one's name serves for them all.
            let shared =
                format!("{}{}", &name[..name.len() - case.stem.len()], record.picture.trim_end_matches(".png"));
            let named = self.find(&[format!("{name}.{label}.{frame}"), format!("{name}/{label}/frame-{frame:04}")]);
            verdict.is_named |= named.is_some();
            let mut plain = vec![format!("{name}/frame-{frame:04}"), format!("{name}.{frame}")];
            plain.extend((run.frames.len() == 1).then(|| name.clone()));

            let (lines, wrong_pixels, atlases) =
                match named.or_else(|| self.find(&plain)).or_else(|| self.find(&[shared])) {
                    Some(file) => self.compare(&case.folder.join(EXPECTED).join(&record.picture), &file)?,
                    None => (
                        vec![format!("there is no picture: save it as {}.png", self.folder.join(&plain[0]).display())],
                        0,
                        None,
                    ),
                };
            verdict.wrong_pixels += wrong_pixels;
            wrong_frames += u64::from(!lines.is_empty());
            if verdict.lines.is_empty() {
                verdict.lines = lines.into_iter().map(|line| format!("frame {frame}: {line}")).collect();
                verdict.atlases = atlases;
            }
        }
        verdict.lines.extend((wrong_frames > 1).then(|| format!("{wrong_frames} of {} frames fail", run.frames.len())));
        Ok(verdict)
    }

    fn find(&self, names: &[String]) -> Option<PathBuf> {
        let files = names.iter().flat_map(|name| EXTENSIONS.map(|extension| format!("{name}.{extension}")));
        files.map(|file| self.folder.join(file)).find(|file| file.is_file())
    }

    /// Gives a line for each buffer that is off, the number of pixels that are, and the two atlases if any is.
    fn compare(&self, expected: &Path, file: &Path) -> Result<(Vec<String>, u64, Option<[Atlas; 2]>)> {
        let read = |path: &Path| {
            Atlas::read(path).map_err(|cause| Error::malformed(path, format!("cannot read the picture: {cause}")))
        };
        let expected = read(expected)?;
        let actual = match read(file)?.completed_from(&expected) {
            Ok(actual) => actual,
            Err((across, down)) => {
                let (width, height) = expected.size();
                return Ok((
                    vec![format!("{} is {across}x{down}, and should be {width}x{height}", file.display())],
                    0,
                    None,
                ));
            }
        };
        let (mut lines, mut wrong_pixels) = (Vec::new(), 0);
        for buffer in Buffer::ALL {
            let tolerance = if buffer == Buffer::Stencil { 0 } else { self.tolerance };
            let values = |pixel| [&expected, &actual].map(|atlas| atlas.value(buffer, pixel));
            let errors = expected.differences(&actual, buffer).map(|pixel| (pixel, buffer.distance(values(pixel))));
            let mut wrong = errors.filter(|&(_, error)| error > tolerance).peekable();
            let Some(&((x, y), _)) = wrong.peek() else { continue };
            let (count, worst) = wrong.fold((0, 0), |(count, worst), (_, error)| (count + 1, worst.max(error)));
            let ([should_be, is], pixels) =
                (values((x, y)).map(|value| buffer.format(value)), units::count(count, "pixel"));
            lines.push(format!(
                "{buffer} at {x},{y} is {is}, and should be {should_be} ({pixels} in all, off by up to {worst})"
            ));
            wrong_pixels += count;
        }
        Ok((lines, wrong_pixels, (wrong_pixels > 0).then_some([expected, actual])))
    }
}
