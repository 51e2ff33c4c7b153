//! Finds the first place where a frame departs from its expectation, and puts it in words.

use super::atlas::{Atlas, Buffer};
use super::capture::CapturedFrame;
use super::expectation::{self, FrameRecord};
use fillrate_report::units;

/// How many of a draw's changed counters are listed.
const COUNTERS_LISTED: usize = 4;
/// The groups of counters that are listed first. The rest, time among them, tend to follow from these.
const CAUSES: [&str; 2] = ["fragments.", "bytes."];

/// One frame as it should be and as it is.
pub(super) struct FramePair<'a> {
    pub index: usize,
    pub expected: &'a FrameRecord,
    pub actual: &'a CapturedFrame,
}

impl FramePair<'_> {
    /// Draws that have come, gone or changed their kind.
    pub(super) fn draws(&self) -> Option<String> {
        let (old, new): (Vec<_>, Vec<_>) = (self.expected.kinds().collect(), self.actual.record.kinds().collect());
        let draw = (0..old.len().max(new.len())).find(|&draw| old.get(draw) != new.get(draw))?;
        let [was, is] =
            [&old, &new].map(|kinds| kinds.get(draw).map_or("nothing".to_owned(), |kind| format!("`{kind}`")));
        Some(format!(
            "frame {}, draw {draw}: was {was}, is {is}; the number of draws was {}, is {}",
            self.index,
            old.len(),
            new.len()
        ))
    }

    /// The first draw after which a buffer differs, and that buffer's first wrong pixel at the end of the frame.
    pub(super) fn pixels(&self, picture: &Atlas) -> Option<String> {
        let (frame, atlas) = (self.index, &self.actual.atlas);
        if !picture.fits(atlas) {
            let ((old_width, old_height), (width, height)) = (picture.size(), atlas.size());
            return Some(format!("frame {frame}: its size was {old_width}x{old_height}, is {width}x{height}"));
        }
        let first_wrong_hash = |buffer| {
            let mut hashes = self.expected.hashes(buffer).zip(self.actual.record.hashes(buffer));
            Some((hashes.position(|(old, new)| old != new)?, buffer))
        };
        let wrong_pixel = |buffer: Buffer| {
            let mut differences = picture.differences(atlas, buffer);
            let pixel = differences.next()?;
            let (old, new) = (buffer.format(picture.value(buffer, pixel)), buffer.format(atlas.value(buffer, pixel)));
            let pixels = units::count(1 + differences.count() as u64, "pixel");
            Some(format!("{buffer} at {},{} was {old}, is {new} ({pixels} in all)", pixel.0, pixel.1))
        };
        match Buffer::ALL.into_iter().filter_map(first_wrong_hash).min_by_key(|&(draw, _)| draw) {
            Some((draw, buffer)) => {
                let pixel = [buffer].into_iter().chain(Buffer::ALL).find_map(wrong_pixel);
                let outcome = pixel.as_deref().unwrap_or("later draws have covered it");
                Some(format!("{}: {buffer} differs; at the frame's end, {outcome}", self.place(draw)))
            }
            None if picture == atlas => None,
            None => {
                let (file, pixel) = (&self.expected.picture, Buffer::ALL.into_iter().find_map(wrong_pixel)?);
                Some(format!("frame {frame}: every hash agrees, but {file} does not: {pixel}"))
            }
        }
    }

    /// The frame's time, if that has changed.
    pub(super) fn time(&self) -> Option<String> {
        let clocks = |record: &FrameRecord| {
            let of_draws = (0..record.kinds().count()).filter_map(|draw| record.counter("cycles", draw));
            of_draws.fold(0, u64::saturating_add)
        };
        let (old, new) = (clocks(self.expected), clocks(&self.actual.record));
        let growth = units::growth(old as f64, new as f64);
        (old != new).then(|| format!("frame {}: its time was {old} core clocks, is {new} ({growth})", self.index))
    }

    /// The changed counters of the first draw that has any.
    pub(super) fn counters(&self) -> Option<String> {
        let mut paths: Vec<_> = expectation::counters().map(|counter| counter.path).collect();
        paths.sort_by_key(|path| CAUSES.iter().position(|group| path.starts_with(group)).unwrap_or(CAUSES.len()));
        (0..self.actual.calls.len()).find_map(|draw| {
            let change = |path: &&str| {
                let (old, new) = (self.expected.counter(path, draw)?, self.actual.record.counter(path, draw)?);
                (old != new).then(|| format!("{path} was {old}, is {new}"))
            };
            let mut changes: Vec<_> = paths.iter().filter_map(change).collect();
            let unlisted = changes.drain(COUNTERS_LISTED.min(changes.len())..).count();
            changes.extend((unlisted > 0).then(|| format!("and {unlisted} more")));
            (!changes.is_empty()).then(|| format!("{}: {}", self.place(draw), changes.join("; ")))
        })
    }

    fn place(&self, draw: usize) -> String {
        let kind = self.actual.record.kinds().nth(draw).filter(|&kind| kind != "draw").map(str::to_owned);
        let call = self.actual.calls.get(draw).copied().flatten().map(|call| format!("call {call}"));
        let details: Vec<_> = kind.into_iter().chain(call).collect();
        let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
        format!("frame {}, draw {draw}{details}", self.index)
    }
}
