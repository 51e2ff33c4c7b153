//! Golden vectors: logs with the pictures, hashes and counters that they are expected to give.
//!
//! ```text
//! FOLDER/NAME.ron                      a case; so is NAME.frlog or NAME.trace
//! FOLDER/cases.ron                     optional: cases that are scenes, and each case's chips, size and colour depth
//! FOLDER/expected/NAME.ron             hashes and counters of every draw, on every chip
//! FOLDER/expected/NAME.CHIP.FRAME.png  colour, alpha, depth and stencil
//! FOLDER/differences/…                 left by a failure
//! ```

mod atlas;
mod capture;
mod case;
mod chip_name;
mod compare;
mod expectation;
mod foreign;
mod ron_file;
mod suite;

use crate::workers::{Workers, thread_count};
use crate::{Error, Log, Result};
use capture::CapturedRun;
use case::Case;
use derive_setters::Setters;
use fillrate_chip::Chip;
use fillrate_gpu::Options;
use fillrate_report::{CaseResult, Finding, Outcome, Verification};
use foreign::ForeignPictures;
use std::io::BufWriter;
use std::path::PathBuf;
use suite::Suite;
use xxhash_rust::xxh3::Xxh3Default;

/// Checks or blesses a folder of golden vectors, as `fillrate verify` does.
///
/// ```no_run
/// let verification = fillrate::Verify::new("test-vectors").with_only("stencil/".into()).run()?;
/// assert!(verification.succeeded(), "{verification}");
/// # Ok::<(), fillrate::Error>(())
/// ```
#[derive(Clone, Debug, Setters)]
#[setters(prefix = "with_", strip_option)]
#[non_exhaustive]
pub struct Verify {
    /// Every `.ron`, `.frlog`, `.jsonl` and `.trace` file below this is a case.
    #[setters(skip)]
    pub folder: PathBuf,
    /// Records what the cases give as their expectations, instead of checking it.
    pub bless: bool,
    /// The chips of the cases for which `cases.ron` names none. By default they are those that a case was blessed on.
    pub chips: Vec<String>,
    /// Keys and values for every chip. A chip's own overrides win over them.
    pub set: Vec<(String, String)>,
    /// Takes only the cases whose name contains this.
    pub only: Option<String>,
    /// Checks the pictures in this folder, which another renderer drew, in place of fillrate's own results.
    pub pictures: Option<PathBuf>,
    /// How far a channel of those pictures may be off, out of 255.
    pub tolerance: u32,
    /// The threads and the memory limit. Each case has its own size and colour depth.
    pub options: Options,
    /// Calls the function that rewrites one case's files. A program can hold off signals here.
    pub around_writes: fn(&mut dyn FnMut()),
}

impl Verify {
    /// Checks every case of a folder.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (bless, chips, set, only, pictures, tolerance, options) = Default::default();
        Self {
            folder: folder.into(),
            bless,
            chips,
            set,
            only,
            pictures,
            tolerance,
            options,
            around_writes: |write| write(),
        }
    }

    /// Runs the cases side by side. One that cannot be run stops no other, and has an [`Outcome::Error`].
    pub fn run(&self) -> Result<Verification> {
        // Tried once here, so that a typing error is not reported for every case.
        self.chips.iter().try_for_each(|chip| Chip::load(chip).map(drop))?;
        self.set.iter().try_for_each(|(key, value)| Chip::default().set(key, value))?;
        if let Some(folder) = &self.pictures {
            folder.read_dir().map_err(|cause| Error::Read { path: folder.clone(), cause })?;
            if self.bless {
                return Err(Error::Invalid("another renderer's pictures cannot be blessed".to_owned()));
            }
        }
        let mut suite = Suite::find(&self.folder, &self.chips)?;
        let is_chosen = |name: &str| self.only.as_ref().is_none_or(|text| name.contains(text));
        suite.cases.retain(|case| is_chosen(&case.name));
        suite.unreadable.retain(|(name, _)| is_chosen(name));

        let broken = |name: &str, error: &Error| CaseResult::new(name, Outcome::Error(error.to_string()), Vec::new());
        let run = |case: &mut Case| self.run_case(case).unwrap_or_else(|error| broken(&case.name, &error));
        let workers = Workers::new(thread_count(&self.options).min(suite.cases.len()))?;
        let mut verification = Verification::default();
        verification.cases = workers.map(&mut suite.cases, run);
        verification.cases.extend(suite.unreadable.iter().map(|(name, error)| broken(name, error)));
        verification.cases.sort_by(|a, b| a.name.cmp(&b.name));
        (verification.blessed, verification.notes) = (self.bless, suite.notes());
        Ok(verification)
    }

    fn run_case(&self, case: &Case) -> Result<CaseResult> {
        if let Some(folder) = &self.pictures {
            let findings = ForeignPictures { folder, tolerance: self.tolerance }.check(case)?;
            let outcome = if findings.is_empty() { Outcome::Passed } else { Outcome::Failed };
            return Ok(CaseResult::new(&case.name, outcome, findings));
        }
        let (log, mut options) = (Log::open(&case.log)?, Options::default());
        (options.size, options.color_bits) = (case.size, case.color_bits);
        // Most threads go to whole cases, which are small. Two for each are enough to test the scheduler.
        (options.threads, options.memory_limit) = (thread_count(&self.options).min(2), self.options.memory_limit);
        let capture = |name: &String| {
            let chip =
                case.chip(name).load(&self.set).map_err(|cause| Error::Invalid(format!("chip {name}: {cause}")))?;
            CapturedRun::new(&log, name, &chip, &options)
        };
        let runs = case.chips.iter().map(capture).collect::<Result<Vec<_>>>()?;

        // Results that depend on how they were got are never blessed.
        let inconsistent = runs.iter().filter_map(|run| Finding::new(&run.chip, run.inconsistencies.clone()));
        let (outcome, findings) = match inconsistent.collect::<Vec<_>>() {
            findings if !findings.is_empty() => (Outcome::Failed, findings),
            _ if self.bless => self.bless_case(case, &runs, digest(&log)?)?,
            _ => match case.check(&runs, || digest(&log))? {
                findings if findings.is_empty() => (Outcome::Passed, findings),
                findings => (Outcome::Failed, findings),
            },
        };
        let mut result = CaseResult::new(&case.name, outcome, findings);
        for run in runs {
            result.warnings.extend(run.warnings.into_iter().map(|warning| (run.chip.clone(), warning)));
        }
        Ok(result)
    }

    fn bless_case(&self, case: &Case, runs: &[CapturedRun], log_digest: u64) -> Result<(Outcome, Vec<Finding>)> {
        let mut changes = Ok(None);
        (self.around_writes)(&mut || changes = case.bless(runs, log_digest));
        Ok(changes?.map_or((Outcome::Passed, Vec::new()), |findings| (Outcome::Blessed, findings)))
    }
}

/// A hash of a log's commands. Unlike one of its file, it ignores comments and line ends, and covers images beside it.
fn digest(log: &Log) -> Result<u64> {
    let mut hasher = BufWriter::new(Xxh3Default::new());
    for command in log.commands()? {
        serde_json::to_writer(&mut hasher, &command?).map_err(std::io::Error::from)?;
    }
    Ok(hasher.into_inner().map_err(|failure| failure.into_error())?.digest())
}
