//! The division of a sweep among machines.

use crate::{Error, Result};
use std::ops::Range;
use std::str::FromStr;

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
    fn shards_cover_every_run_once_and_in_order() {
        for (runs, count) in [(16, 3), (2, 5), (7, 7), (1, 1)] {
            let parts = (1..=count).flat_map(|index| Shard { index, count }.of(runs));
            assert!(parts.eq(0..runs), "{runs} runs in {count} parts");
        }
    }
}
