//! The varied keys of a sweep, and its division into shards.

use crate::{Error, Result};
use fillrate_chip::Key;
use std::ops::Range;
use std::str::FromStr;

/// The most runs in a sweep.
pub(super) const MAX_RUNS: usize = 100_000;

/// A chip's key and the values that it takes in turn.
///
/// It is parsed from `KEY=VALUES`: a list whose items are values, or ranges `FIRST..LAST[:STEP]` that include both ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vary {
    pub(super) key: String,
    pub(super) values: Vec<String>,
}

impl FromStr for Vary {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || Error::Invalid("expected KEY=VALUES, as in memory.mhz=100,143".to_owned());
        let (key, list) = text.split_once('=').ok_or_else(malformed)?;
        let mut values = Vec::new();
        for item in list.split(',').map(str::trim) {
            match item.split_once("..") {
                Some((first, rest)) => values.extend(range(first, rest).ok_or_else(|| {
                    Error::Invalid(format!(
                        "`{item}` is not a range of at most {MAX_RUNS} values: write FIRST..LAST:STEP, as in 100..200:20"
                    ))
                })?),
                None => values.push(item.to_owned()),
            }
            if values.len() > MAX_RUNS {
                return Err(Error::Invalid(format!("a sweep has at most {MAX_RUNS} runs")));
            }
        }
        Ok(Self { key: Key::find(key.trim())?.path().to_owned(), values })
    }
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

/// Every combination of the values, with the last key changing fastest.
pub(super) fn combinations(varies: &[Vary]) -> Vec<Vec<(String, String)>> {
    varies.iter().fold(vec![Vec::new()], |so_far, Vary { key, values }| {
        let extended = |keys: &Vec<_>, value: &String| [&keys[..], &[(key.clone(), value.clone())]].concat();
        so_far.iter().flat_map(|keys| values.iter().map(move |value| extended(keys, value))).collect()
    })
}

/// One of several parts of a sweep's runs. It is parsed from `I/N`, with I counted from 1; the default is all runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            let (index, count) = (index.trim().parse().ok()?, count.trim().parse().ok()?);
            (1..=count).contains(&index).then_some(Self { index, count })
        };
        parse().ok_or_else(|| Error::Invalid("expected I/N with I from 1 to N, as in 2/8".to_owned()))
    }
}

impl Shard {
    /// Whether it starts with the sweep's first run, and so has the header of a CSV file.
    pub fn is_first(self) -> bool {
        self.index == 1
    }

    /// Its range of this many runs. The first shard is never empty.
    pub(super) fn of(self, runs: usize) -> Range<usize> {
        let end = |index: u32| (runs as u64 * u64::from(index)).div_ceil(self.count.into()) as usize;
        end(self.index - 1)..end(self.index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_mix() {
        let vary = Vary::from_str("Memory.MHz=66, 100..150:20,0.1..0.3:0.1,7..8").unwrap();
        assert_eq!(vary.key, "memory.mhz");
        assert_eq!(vary.values, ["66", "100", "120", "140", "0.1", "0.2", "0.3", "7", "8"]);
    }

    #[test]
    fn ranges_that_never_end_are_refused() {
        for range in ["5..1", "1..5:0", "1..5:-1", "1..1e8", "1..inf", "1..nan", "..5"] {
            assert!(Vary::from_str(&format!("core_mhz={range}")).is_err(), "{range}");
        }
    }

    #[test]
    fn shards_cover_every_run_once_and_in_order() {
        for (runs, count) in [(16, 3), (2, 5), (7, 7), (1, 1)] {
            let parts = (1..=count).flat_map(|index| Shard { index, count }.of(runs));
            assert!(parts.eq(0..runs), "{runs} runs in {count} parts");
        }
    }
}
