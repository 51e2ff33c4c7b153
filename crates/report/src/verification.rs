//! How a folder of golden vectors fared.

use crate::units;
use fillrate_gpu::Warning;
use serde::{Serialize, Serializer};
use serde_json::json;
use std::fmt;

/// The result of checking or blessing golden vectors. It displays what differed, and a count of the cases.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    /// The cases were blessed, not checked.
    pub blessed: bool,
    /// Each case, in order of their names.
    pub cases: Vec<CaseResult>,
    /// Remarks on the folder, such as that an expectation belongs to no case.
    pub notes: Vec<String>,
}

/// How one case fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseResult {
    /// Its path below the folder, without an extension.
    pub name: String,
    /// Whether it is as expected.
    pub outcome: Outcome,
    /// What differs from its expectation, on each chip where something does.
    pub findings: Vec<Finding>,
    /// The warnings of its runs, each with the chip that gave it.
    pub warnings: Vec<(String, Warning)>,
}

/// Whether a case is as expected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It is, so blessing left its files alone.
    Passed,
    /// It is not.
    Failed,
    /// Its expectation has been rewritten.
    Blessed,
    /// It could not be run, for this reason.
    Error(String),
}

/// How a case differs from its expectation on one chip.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The chip, as the case names it.
    pub chip: String,
    /// One sentence each.
    pub lines: Vec<String>,
}

impl Finding {
    /// These differences on a chip, unless there are none.
    pub fn new(chip: &str, lines: Vec<String>) -> Option<Self> {
        (!lines.is_empty()).then(|| Self { chip: chip.to_owned(), lines })
    }
}

impl CaseResult {
    /// A result without warnings.
    pub fn new(name: &str, outcome: Outcome, findings: Vec<Finding>) -> Self {
        Self { name: name.to_owned(), outcome, findings, warnings: Vec::new() }
    }
}

impl Verification {
    /// Whether there are cases, and each passed or was blessed.
    pub fn succeeded(&self) -> bool {
        !self.cases.is_empty() && self.count(&Outcome::Passed) + self.count(&Outcome::Blessed) == self.cases.len()
    }

    fn count(&self, outcome: &Outcome) -> usize {
        self.cases.iter().filter(|case| case.outcome == *outcome).count()
    }
}

impl Serialize for CaseResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (outcome, error) = match &self.outcome {
            Outcome::Passed => ("passed", None),
            Outcome::Failed => ("failed", None),
            Outcome::Blessed => ("blessed", None),
            Outcome::Error(cause) => ("error", Some(cause)),
        };
        json!({"name": self.name, "outcome": outcome, "error": error, "findings": self.findings}).serialize(serializer)
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [passed, failed, blessed] = [Outcome::Passed, Outcome::Failed, Outcome::Blessed].map(|it| self.count(&it));
        let outcome = json!({
            "schema": crate::SCHEMA,
            "succeeded": self.succeeded(),
            "passed": passed,
            "failed": failed,
            "blessed": blessed,
            "errors": self.cases.len() - passed - failed - blessed,
            "cases": self.cases,
            "notes": self.notes,
        });
        outcome.serialize(serializer)
    }
}

impl fmt::Display for CaseResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.outcome == Outcome::Blessed {
            writeln!(f, "blessed {}{}", self.name, if self.findings.is_empty() { " (same results)" } else { "" })?;
        }
        for Finding { chip, lines } in &self.findings {
            if self.outcome == Outcome::Blessed {
                lines.iter().try_for_each(|line| writeln!(f, "  {chip}: {line}"))?;
            } else {
                writeln!(f, "FAILED {} on {chip}", self.name)?;
                lines.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cases.iter().try_for_each(|case| case.fmt(f))?;
        let [passed, failed, blessed] = [Outcome::Passed, Outcome::Failed, Outcome::Blessed].map(|it| self.count(&it));
        write!(f, "{}: ", units::count(self.cases.len() as u64, "case"))?;
        match (self.blessed, failed) {
            (false, _) => write!(f, "{passed} passed, {failed} failed")?,
            (true, 0) => write!(f, "{blessed} blessed, {passed} unchanged")?,
            (true, _) => write!(f, "{blessed} blessed, {passed} unchanged, {failed} failed")?,
        }
        match self.cases.len() - passed - failed - blessed {
            0 => writeln!(f, "."),
            errors => writeln!(f, ", {errors} could not be run."),
        }
    }
}
