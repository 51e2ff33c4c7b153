//! Whether one chip beats another.

use crate::Run;
use crate::units::{megabytes, milliseconds, ratio, share};
use serde::Serialize;

/// How one chip fares against the first of a report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The chip's label.
    pub chip: String,
    /// Its frame rate over that of the first.
    pub ratio: f64,
    /// The difference is within the model's error, so the real cards could finish in either order.
    pub too_close: bool,
    /// The figures of either chip are unsound, so they did unequal work, or not the program's.
    pub unsound: bool,
}

impl Verdict {
    /// The verdict on `other`.
    pub fn new(first: &Run, other: &Run, too_close: bool) -> Self {
        let ratio = ratio(first.rated.frame_seconds(), other.rated.frame_seconds()).unwrap_or(1.0);
        Self { chip: other.label.clone(), ratio, too_close, unsound: first.is_unsound() || other.is_unsound() }
    }

    /// How much faster or slower the chip is, as in `2.10 times as fast as`.
    fn relative_speed(&self) -> String {
        match self.ratio {
            1.5.. => format!("{:.2} times as fast as", self.ratio),
            1.0005.. => format!("{} faster than", share(self.ratio - 1.0, 1.0)),
            0.9995.. => "as fast as".to_owned(),
            _ => format!("{} slower than", share(1.0 - self.ratio, 1.0)),
        }
    }

    /// In a few words, to stand under the chip's rate.
    pub(crate) fn caption(&self, first: &Run) -> String {
        let proviso = match self {
            Self { unsound: true, .. } => ", on unsound or unequal work",
            Self { too_close: true, .. } => ": too close to call",
            _ => "",
        };
        format!("{} {}{proviso}", self.relative_speed(), first.label)
    }

    pub(crate) fn sentence(&self, first: &Run, other: &Run) -> String {
        let time = |run: &Run| milliseconds(run.rated.frame_seconds());
        let traffic = |run: &Run| megabytes(run.rated.mean(run.rated.stats.bytes.total));
        let proviso = if self.unsound {
            let unsound = [first, other].into_iter().filter(|run| run.is_unsound());
            let reasons: Vec<_> = unsound.map(|run| format!("on {}, {}", run.label, run.unsound_reasons())).collect();
            format!("No winner can be named on unsound or unequal work ({}). As costed, ", reasons.join("; "))
        } else if self.too_close {
            "It is too close to call: the difference is within the model's error. As costed, ".to_owned()
        } else {
            String::new()
        };
        format!(
            "{proviso}{} is {} {}: {} a frame against {}, with {} of memory traffic against {}.",
            other.label,
            self.relative_speed(),
            first.label,
            time(other),
            time(first),
            traffic(other),
            traffic(first),
        )
    }
}
