//! Which frames are wanted, and which others are drawn for their sake.
//!
//! The commands alone cannot say what a frame depends on: a game that never clears colour may or may not paint over all
//! of it. So a few frames before each wanted one are drawn on trial, and the chip says whether that was enough.

use crate::Selection;
use fillrate_chip::Chip;
use fillrate_gpu::Effort;
use std::num::NonZeroU64;

/// The leads that are tried in turn. Figures mostly need none. Pictures need one frame to be painted over, and a second
/// for the cracks between its triangles. Each failure costs another reading of the log, so there are few.
const LEADS: [u64; 4] = [0, 2, 16, u64::MAX];

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// All if absent.
    pub frames: Option<Selection>,
    /// Of those, the first is wanted and then one in so many.
    pub every: NonZeroU64,
    /// No earlier frame is wanted any longer.
    pub first: u64,
    /// How many frames are drawn before each that is wanted.
    lead: u64,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { frames: None, every: NonZeroU64::MIN, first: 0, lead: LEADS[0] }
    }
}

impl Schedule {
    /// The first wanted frame that is not before this one.
    pub fn next_wanted(&self, frame: u64) -> Option<u64> {
        self.next_selected(frame.max(self.first))
    }

    /// Whether a frame is wanted, or once was.
    pub fn selects(&self, frame: u64) -> bool {
        self.next_selected(frame) == Some(frame)
    }

    fn next_selected(&self, frame: u64) -> Option<u64> {
        let every = self.every.get();
        match &self.frames {
            None => frame.checked_next_multiple_of(every),
            Some(frames) if every == 1 => frames.first_from(frame),
            Some(frames) => frames.nth(frames.count_below(frame).checked_next_multiple_of(every)?),
        }
    }

    pub fn wants(&self, frame: u64) -> bool {
        self.next_wanted(frame) == Some(frame)
    }

    pub fn effort(&self, frame: u64) -> Effort {
        match self.next_wanted(frame).map_or(u64::MAX, |wanted| wanted - frame) {
            0 => Effort::Full,
            distance if distance <= self.lead => Effort::Draw,
            _ => Effort::Skip,
        }
    }

    /// Passes over the leads that cannot be enough for pictures.
    pub fn allow_for_pictures(&mut self) {
        self.lead = self.lead.max(LEADS[1]);
    }

    /// A chip that compresses depth but cannot clear it fast reads the last frame's blocks to clear them.
    pub fn allow_for_chip(&mut self, Chip { hyperz, .. }: &Chip) {
        self.lead = self.lead.max(u64::from(hyperz.compression.enabled && !hyperz.fast_clear.enabled));
    }

    pub fn lengthen_lead(&mut self) {
        self.lead = LEADS.into_iter().find(|&lead| lead > self.lead).unwrap_or(u64::MAX);
    }

    pub fn draw_every_frame(&mut self) {
        self.lead = u64::MAX;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schedule(frames: &str, every: u64) -> Schedule {
        Schedule { frames: frames.parse().ok(), every: every.try_into().unwrap(), ..Schedule::default() }
    }

    #[test]
    fn a_sample_counts_the_chosen_frames_across_their_gaps() {
        let wanted = |schedule: Schedule| (0..20).filter(|&frame| schedule.wants(frame)).collect::<Vec<_>>();
        assert_eq!(wanted(schedule("", 8)), [0, 8, 16]);
        assert_eq!(wanted(schedule("3-6,10,15-", 3)), [3, 6, 16, 19]);
    }

    #[test]
    fn the_lead_is_drawn_and_the_rest_is_skipped() {
        let mut schedule = schedule("3", 1);
        schedule.allow_for_pictures();
        let efforts = [0, 1, 2, 3, 4].map(|frame| schedule.effort(frame));
        assert_eq!(efforts, [Effort::Skip, Effort::Draw, Effort::Draw, Effort::Full, Effort::Skip]);
    }
}
