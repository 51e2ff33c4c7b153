//! The results of a sweep: one run for each log, chip and combination of the varied values.

mod table;
mod warnings;

pub(crate) use table::Point;
pub use table::SweepTable;

use crate::flat::Flat;
use crate::rows::Row;
use crate::{Overrides, Phase, Run};
use serde_json::{Value, json};

/// How many warnings a row spells out.
const MAX_WARNINGS: usize = 10;

/// One run of a sweep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepRun {
    /// The log's name.
    pub log: String,
    /// Each varied name and its value. Those that go in pairs are joined by `/` on both sides.
    pub varied: Vec<(String, String)>,
    /// The keys that were set for every chip, as far as they hold for this one.
    pub settings: Vec<(String, String)>,
    /// How the log was run, varied values included.
    pub overrides: Overrides,
    /// Its figures. The label is that of the chip before any key was varied.
    pub run: Run,
    /// Remarks on the log, such as that it lacks some chosen frames.
    pub notes: Vec<String>,
}

impl SweepRun {
    /// A run of a log that has these phases.
    pub fn new(log: &str, varied: Vec<(String, String)>, run: Run, phases: &[Phase]) -> Self {
        let mixed = (!phases.is_empty()).then(|| {
            let phases = Phase::list(phases, Phase::to_string).join("; ");
            format!("{log} has plainly different phases, which its figures mix: {phases}")
        });
        let (settings, overrides) = Default::default();
        Self { log: log.to_owned(), varied, settings, overrides, run, notes: mixed.into_iter().collect() }
    }

    /// Its row: log, chip, what is varied, frames and their rate, the totals, then the mode, warnings, settings
    /// and sample.
    pub fn row(&self) -> Row {
        let (run, speed) = (&self.run, self.run.speed());
        let mut subject = Flat::from_iter([("log".into(), json!(self.log)), ("chip".into(), json!(run.label))]);
        for (name, value) in self.varied.iter().flat_map(|(names, values)| names.split('/').zip(values.split('/'))) {
            subject.insert(name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| Value::from(value)));
        }
        let named = |(name, value): (&str, Value)| (name.to_owned(), value);
        let (frames, unsound_frames) = (json!(run.total.frames), json!(run.total.unsound_frames));
        subject.extend([("frames", frames), ("unsound_frames", unsound_frames), ("fps", json!(speed.fps))].map(named));
        let mut row = Row::new(subject, &run.total.stats);
        let later = [
            ("size", json!(format!("{}x{}", run.rated.size.0, run.rated.size.1))),
            ("color_bits", json!(run.rated.color_bits)),
            ("fps_low", json!(speed.fps_low)),
            ("fps_high", json!(speed.fps_high)),
            ("min_fps", json!(speed.min_fps)),
            ("rated_frames", json!(speed.frames)),
            ("unsound", json!(speed.unsound)),
            ("warnings", json!(self.warnings())),
            ("texture_bits", json!(self.texture_bits())),
            ("host", json!(run.host())),
            ("settings", json!(self.settings())),
        ];
        // What is varied has its column already.
        later.into_iter().for_each(|(name, value)| _ = row.0.entry(name).or_insert(value));
        row.0.extend(run.chip.on_chip_bits().parts().map(|(part, bits)| (format!("on_chip_bits.{part}"), json!(bits))));
        row.0.insert("rated_loading_frames".into(), json!(speed.loading_frames));
        row.0.extend([("sample", json!(run.sample)), ("sampling_error", json!(speed.sampling_error))].map(named));
        row
    }

    /// The depth that the textures were given, if they did not keep the log's own.
    fn texture_bits(&self) -> Option<u32> {
        self.overrides.texture_bits.or(self.overrides.color_bits.filter(|&bits| bits == 16))
    }

    /// Its settings as they would follow a chip's name.
    fn settings(&self) -> String {
        self.settings.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
    }

    /// Its warnings on one line, the unsound ones first.
    fn warnings(&self) -> String {
        let mut warnings: Vec<_> = self.run.warnings.iter().collect();
        warnings.sort_by_key(|warning| !warning.unsound);
        let rest = warnings.len().saturating_sub(MAX_WARNINGS);
        let listed = warnings.iter().take(MAX_WARNINGS).map(|warning| format!("{}: {}", warning.kind, warning.message));
        let listed: Vec<_> = listed.chain((rest > 0).then(|| format!("{rest} more"))).collect();
        listed.join(" | ").replace(char::is_control, " ")
    }
}
