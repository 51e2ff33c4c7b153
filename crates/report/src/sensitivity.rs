//! How much a chip's frame rate depends on its assumed constants.

use crate::table::{Table, printable};
use crate::{Run, units};
use serde::Serialize;

/// What each assumed constant of one chip does to its frame rate, with the others left as they are.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sensitivity {
    /// Every constant that was tried, the largest effect first.
    pub constants: Vec<Effect>,
}

/// One assumed constant across its plausible range.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// Its key, as in `memory.cas`.
    pub key: &'static str,
    /// Its assumed value.
    pub value: f64,
    /// The least and the most that it could have been.
    pub range: [f64; 2],
    /// The frame rate at each of those; absent where the chip would be impossible.
    pub fps: [Option<f64>; 2],
    /// The larger of the two changes in the rate, as a share of it.
    pub change: f64,
    /// The labels of the chips with which this one changes places at either end.
    pub flips: Vec<String>,
    /// It changes the rate noticeably, or the winner.
    pub matters: bool,
}

impl Sensitivity {
    pub(crate) const HEADINGS: [&str; 6] =
        ["Constant", "Assumed", "Plausible", "Frame rate", "Change", "Flips the race with"];
    /// The columns that hold figures.
    pub(crate) const FIGURES: std::ops::Range<usize> = 1..5;

    fn mattering(&self) -> impl Iterator<Item = &Effect> {
        self.constants.iter().filter(|effect| effect.matters)
    }

    /// A row for each constant that matters to `run`.
    pub(crate) fn cells(&self, run: &Run) -> Vec<[String; 6]> {
        let cells = |Effect { key, value, range: [least, most], fps, flips, .. }: &Effect| {
            let ends =
                |show: &dyn Fn(f64) -> String| fps.map(|fps| fps.map_or(units::NO_FIGURE.into(), show)).join(" to ");
            [
                (*key).to_owned(),
                value.to_string(),
                format!("{least} to {most}"),
                ends(&|fps| format!("{fps:.1}")) + " fps",
                ends(&|fps| format!("{:+.1}%", 100.0 * (fps / run.speed().fps - 1.0))),
                flips.join(", "),
            ]
        };
        self.mattering().map(cells).collect()
    }

    /// The table for a terminal; empty if no constant matters.
    pub(crate) fn table(&self, run: &Run) -> String {
        let (rows, mut table) = (self.cells(run), Table::words().with_figures_in(Self::FIGURES));
        if rows.is_empty() {
            return String::new();
        }
        table.row(Self::HEADINGS);
        rows.into_iter().for_each(|cells| _ = table.row(cells));
        format!("\nThe guesses that matter to {}, at {}\n{table}", printable(&run.label), run.frame_rate())
    }

    /// Names the constants that matter most, and those that decide a race.
    pub(crate) fn sentence(&self, run: &Run) -> String {
        const NAMED: usize = 3;
        let (label, tried) = (&run.label, units::count(self.constants.len() as u64, "assumed constant"));
        let largest = self.mattering().take(NAMED).map(|it| format!("{} ({})", it.key, units::share(it.change, 1.0)));
        let mut text = match largest.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => format!("Of {tried} of {label}, none matters to this result."),
            largest => format!("Of {tried} of {label}, its rate depends most on {largest}."),
        };
        let decisive: Vec<_> = self.mattering().filter(|it| !it.flips.is_empty()).map(|it| it.key).collect();
        if !decisive.is_empty() {
            text += &format!(" A plausible value of {} would change the winner.", decisive.join(" or "));
        }
        text
    }
}
