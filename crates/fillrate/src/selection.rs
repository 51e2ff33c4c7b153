//! Chosen frames or calls, as in `0,5,10-20`.

use crate::{Error, Log, Result};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A set of frame or call numbers that is not empty. It is parsed from text, in which `10-` runs to the end.
///
/// ```
/// let frames: fillrate::Selection = "0,5,10-".parse()?;
/// assert!(frames.contains(5) && !frames.contains(6) && frames.contains(1000));
/// # Ok::<(), fillrate::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// First and last of each range: ascending, with gaps between.
    ranges: Vec<(u64, u64)>,
}

impl Selection {
    /// Only this number.
    pub fn single(number: u64) -> Self {
        Self { ranges: vec![(number, number)] }
    }

    /// These numbers, if there are any.
    pub(crate) fn of(numbers: impl IntoIterator<Item = u64>) -> Option<Self> {
        let ranges: Vec<_> = numbers.into_iter().map(|number| (number, number)).collect();
        (!ranges.is_empty()).then(|| Self::joined(ranges))
    }

    fn joined(mut ranges: Vec<(u64, u64)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1.saturating_add(1);
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        Self { ranges }
    }

    /// Whether a number is a member.
    pub fn contains(&self, number: u64) -> bool {
        self.first_from(number) == Some(number)
    }

    /// Its member, if it has just one.
    pub fn only_member(&self) -> Option<u64> {
        self.first_from(0).filter(|&first| self.ranges == [(first, first)])
    }

    /// Its ranges, ascending.
    pub fn ranges(&self) -> Vec<RangeInclusive<u64>> {
        self.ranges.iter().map(|&(first, last)| first..=last).collect()
    }

    /// How many members are below `end`.
    pub(crate) fn count_below(&self, end: u64) -> u64 {
        self.ranges.iter().map(|&(first, last)| last.saturating_add(1).min(end).saturating_sub(first)).sum()
    }

    /// The member that has so many before it.
    pub(crate) fn nth(&self, mut earlier: u64) -> Option<u64> {
        for &(first, last) in &self.ranges {
            if earlier <= last - first {
                return Some(first + earlier);
            }
            earlier -= last - first + 1;
        }
        None
    }

    /// Checks it against a log of `count` frames. Gives a note if some members are past the end, and fails if all are.
    pub fn check(&self, log: &Log, count: u64) -> Result<Option<String>> {
        let Some(missing) = self.first_missing(count) else { return Ok(None) };
        let note = match count.checked_sub(1) {
            Some(last) => format!("{} has no frame {missing}: its frames are 0 to {last}", log.name()),
            None => format!("{} has no frames", log.name()),
        };
        if self.first_from(0) < Some(count) { Ok(Some(note)) } else { Err(Error::Invalid(note)) }
    }

    /// The smallest member that is not below `number`.
    pub fn first_from(&self, number: u64) -> Option<u64> {
        let index = self.ranges.partition_point(|&(_, last)| last < number);
        self.ranges.get(index).map(|&(first, _)| first.max(number))
    }

    /// The first number asked for that a log with `count` frames or calls lacks. An open end asks only for its start.
    pub fn first_missing(&self, count: u64) -> Option<u64> {
        let runs_to_the_end = self.ranges.last().is_some_and(|&(first, last)| first < count && last == u64::MAX);
        self.first_from(count).filter(|_| !runs_to_the_end)
    }
}

impl FromStr for Selection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = |item: &str| {
            let number = |digits: &str| {
                digits.trim().parse::<u64>().map_err(|_| {
                    format!("`{item}` is not a number or a range; a list looks like 0,5,10-20, and 3- runs to the end")
                })
            };
            let (first, last) = match item.split_once('-') {
                Some((first, last)) if last.trim().is_empty() => (number(first)?, u64::MAX),
                Some((first, last)) => (number(first)?, number(last)?),
                None => (number(item)?, number(item)?),
            };
            if first > last {
                return Err(format!("`{item}` runs backwards; write {last}-{first}"));
            }
            Ok((first, last))
        };
        text.split(',').map(range).collect::<Result<_, _>>().map(Self::joined).map_err(Error::Invalid)
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = self.ranges.iter().map(|&range| match range {
            (first, last) if first == last => first.to_string(),
            (first, u64::MAX) => format!("{first}-"),
            (first, last) => format!("{first}-{last}"),
        });
        f.write_str(&items.collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(text: &str) -> Selection {
        text.parse().unwrap()
    }

    #[test]
    fn ranges_are_sorted_and_joined() {
        assert_eq!(list("12-14, 0,10-20,5 ,21,40-").to_string(), "0,5,10-21,40-");
    }

    #[test]
    fn membership_follows_the_ranges() {
        let members: Vec<u64> = (0..10).filter(|&number| list("7-8,0,3").contains(number)).collect();
        assert_eq!(members, [0, 3, 7, 8]);
    }

    #[test]
    fn an_open_end_misses_nothing_once_it_has_started() {
        assert_eq!(list("3-").first_missing(4), None);
        assert_eq!(list("3-").first_missing(3), Some(3));
        assert_eq!(list("1,3-9").first_missing(5), Some(5));
    }

    #[test]
    fn malformed_lists_are_refused() {
        for text in ["", "1,,2", "-3", "5-2", "a", "1.5", "1-2-3", "99999999999999999999"] {
            assert!(text.parse::<Selection>().is_err(), "{text}");
        }
    }
}
