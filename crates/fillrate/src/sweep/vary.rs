//! What a sweep varies, and the values that it takes.

use crate::mode::{bit_count, parse_bits, parse_size};
use crate::{ColorBits, Error, Result};
use fillrate_chip::{Key, Pc};
use std::str::FromStr;

/// The most runs in a sweep.
pub(super) const MAX_RUNS: usize = 100_000;
/// Joins names that are varied together, and likewise their values.
const TOGETHER: &str = "/";

/// Something to vary, and the values that it takes in turn.
///
/// It is parsed from `NAME=VALUES`. The name is a chip's key, `size`, `color_bits`, `texture_bits`, `host`, or
/// `scene.PARAMETER`. The values are a list whose items may be ranges `FIRST..LAST[:STEP]`, which include both ends.
/// Values that go together are joined by `/`, as in `core_mhz/memory.mhz=125/150,150/183`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vary {
    pub(super) names: Vec<String>,
    pub(super) steps: Vec<Step>,
}

/// One value for each name of a [`Vary`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step(pub Vec<Setting>);

/// One value of one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Key { name: String, value: String },
    Host(&'static str),
    Size(u32, u32),
    ColorBits(ColorBits),
    TextureBits(ColorBits),
    Scene { parameter: String, value: String },
}

impl FromStr for Vary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || Error::Invalid("expected KEY=VALUES, as in memory.mhz=100,143".to_owned());
        let (names, list) = text.split_once('=').ok_or_else(malformed)?;
        let mut vary = Self { names: names.split(TOGETHER).map(full_name).collect::<Result<_>>()?, steps: Vec::new() };
        for item in list.split(',').map(str::trim) {
            vary.add(item)?;
            if vary.steps.len() > MAX_RUNS {
                return Err(Error::Invalid(format!("a sweep has at most {MAX_RUNS} runs")));
            }
        }
        Ok(vary)
    }
}

impl Vary {
    /// Adds the steps of one item of the list.
    fn add(&mut self, item: &str) -> Result<()> {
        let columns = item.split(TOGETHER).map(|part| values(part.trim())).collect::<Result<Vec<_>>>()?;
        if columns.len() != self.names.len() || columns.iter().any(|column| column.len() != columns[0].len()) {
            return Err(Error::Invalid(format!(
                "`{item}` does not give as many values for each of {}; write pairs as in \
                 core_mhz/memory.mhz=125/150,150/183",
                self.names.join(" and ")
            )));
        }
        for row in 0..columns[0].len() {
            let settings = self.names.iter().zip(&columns).map(|(name, column)| Setting::parse(name, &column[row]));
            self.steps.push(Step(settings.collect::<Result<_>>()?));
        }
        Ok(())
    }

    /// Its name and one of its values, as tables show them.
    pub(super) fn describe(&self, step: &Step) -> (String, String) {
        (self.names.join(TOGETHER), step.0.iter().map(Setting::value).collect::<Vec<_>>().join(TOGETHER))
    }
}

impl Setting {
    fn parse(name: &str, value: &str) -> Result<Self> {
        let in_place = |error| Error::Invalid(format!("`{name}` cannot be `{value}`: {error}"));
        Ok(match (name, name.strip_prefix("scene.")) {
            ("size", _) => parse_size(value).map(|(width, height)| Self::Size(width, height)).map_err(in_place)?,
            ("color_bits", _) => Self::ColorBits(parse_bits(value).map_err(in_place)?),
            ("texture_bits", _) => Self::TextureBits(parse_bits(value).map_err(in_place)?),
            ("host", _) => Self::Host(Pc::find(value)?.name()),
            (_, Some(parameter)) => Self::Scene { parameter: parameter.to_owned(), value: value.to_owned() },
            _ => Self::Key { name: name.to_owned(), value: value.to_owned() },
        })
    }

    pub fn value(&self) -> String {
        match self {
            Self::Key { value, .. } | Self::Scene { value, .. } => value.clone(),
            Self::Host(name) => (*name).to_owned(),
            Self::Size(width, height) => format!("{width}x{height}"),
            Self::ColorBits(bits) | Self::TextureBits(bits) => bit_count(*bits).to_string(),
        }
    }

    /// Whether it changes the chip, and not what the chip is given to draw.
    pub fn is_of_chip(&self) -> bool {
        matches!(self, Self::Key { .. } | Self::Host(_))
    }
}

/// A name as its column has it, whatever its letter case and whether it has `-` or `_`.
fn full_name(typed: &str) -> Result<String> {
    let name = typed.trim().to_lowercase().replace('-', "_");
    match &name[..] {
        "size" | "color_bits" | "texture_bits" | "host" => Ok(name),
        _ if name.starts_with("scene.") => Ok(typed.trim().to_lowercase()),
        _ => Key::find(typed.trim()).map(|key| key.path().to_owned()).map_err(|error| {
            Error::Invalid(format!("{error}\nA sweep also varies size, color_bits, texture_bits, host and scene.NAME."))
        }),
    }
}

/// One value, or those of a range.
fn values(text: &str) -> Result<Vec<String>> {
    let Some((first, rest)) = text.split_once("..") else { return Ok(vec![text.to_owned()]) };
    range(first, rest).map(Iterator::collect).ok_or_else(|| {
        Error::Invalid(format!(
            "`{text}` is not a range of at most {MAX_RUNS} values: write FIRST..LAST:STEP, as in 100..200:20"
        ))
    })
}

fn range(first: &str, rest: &str) -> Option<impl Iterator<Item = String> + use<>> {
    /// Steps are taken in whole millionths, so that 0.1..0.3:0.1 ends at 0.3.
    const PARTS: f64 = 1e6;
    let number =
        |text: &str| text.trim().parse::<f64>().ok().filter(|x| x.abs() < 1e9).map(|x| (x * PARTS).round() as i64);
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let (first, last, step) = (number(first)?, number(last)?, number(step).filter(|&step| step > 0)?);
    let steps = Some((last - first) / step).filter(|&steps| first <= last && steps < MAX_RUNS as i64)?;
    Some((0..=steps).map(move |index| ((first + index * step) as f64 / PARTS).to_string()))
}

/// Every choice of one step of each, with the last changing fastest.
pub(super) fn combinations(varies: &[Vary]) -> Vec<Vec<&Step>> {
    varies.iter().fold(vec![Vec::new()], |so_far, vary| {
        so_far.iter().flat_map(|steps| vary.steps.iter().map(move |step| [&steps[..], &[step]].concat())).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The name, and the values with spaces between.
    fn parsed(text: &str) -> [String; 2] {
        let vary = Vary::from_str(text).unwrap();
        let (names, values): (Vec<_>, Vec<_>) = vary.steps.iter().map(|step| vary.describe(step)).unzip();
        [names[0].clone(), values.join(" ")]
    }

    #[test]
    fn lists_and_ranges_mix() {
        let vary = parsed("Memory.MHz=66, 100..150:20,0.1..0.3:0.1,7..8");
        assert_eq!(vary, ["memory.mhz", "66 100 120 140 0.1 0.2 0.3 7 8"]);
    }

    #[test]
    fn pairs_go_in_step_and_are_spelt_one_way() {
        let clocks = parsed("core_mhz/memory.mhz=90/110, 125..135:5/150..170:10");
        assert_eq!(clocks, ["core_mhz/memory.mhz", "90/110 125/150 130/160 135/170"]);
        assert_eq!(parsed("Size/color-bits/host=640X480/16/NONE"), ["size/color_bits/host", "640x480/16/none"]);
    }

    #[test]
    fn ranges_that_never_end_and_broken_pairs_are_refused() {
        for range in ["5..1", "1..5:0", "1..5:-1", "1..1e8", "1..inf", "1..nan", "..5", "1/2"] {
            assert!(Vary::from_str(&format!("core_mhz={range}")).is_err(), "{range}");
        }
        for pair in ["90", "90/100/110", "90..92/100..101"] {
            assert!(Vary::from_str(&format!("core_mhz/memory.mhz={pair}")).is_err(), "{pair}");
        }
    }
}
