//! The one definition of a frame.
//!
//! A frame ends at each [`Command::Present`]. What follows the last present is one more frame only if it changes a
//! surface: uploads, copies into textures and deletions there belong to no frame.

use crate::{Blit, Command, CopyRect, Destination};

impl Command {
    /// Whether it can change the pixels of a surface.
    pub fn paints(&self) -> bool {
        matches!(
            self,
            Self::Clear(_)
                | Self::Draw(_)
                | Self::Pixels(_)
                | Self::Copy(CopyRect { to: Destination::Surface(_), .. })
                | Self::Blit(Blit { to: Destination::Surface(_), .. })
        )
    }

    /// Whether a [`Group`](crate::Group) that is skipped leaves it out.
    pub fn is_conditional(&self) -> bool {
        self.paints() || matches!(self, Self::BeginQuery(_) | Self::EndQuery(_) | Self::TestBox(_))
    }
}

/// Numbers the frames of a stream as its commands go by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameCounter {
    presents: u64,
    painted: bool,
}

impl FrameCounter {
    /// Takes the next command, and says whether it ends a frame.
    pub fn advance(&mut self, command: &Command) -> bool {
        let ends = matches!(command, Command::Present(_));
        self.presents += u64::from(ends);
        self.painted = !ends && (self.painted || command.paints());
        ends
    }

    /// The number of the frame that the next command belongs to.
    pub fn current(&self) -> u64 {
        self.presents
    }

    /// Whether the end of the stream here would end one more frame, which was never presented.
    pub fn is_open(&self) -> bool {
        self.painted
    }

    /// How many frames the stream has if it ends here.
    pub fn count(&self) -> u64 {
        self.presents + u64::from(self.painted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Clear, Present, SurfaceId};

    #[test]
    fn only_a_change_to_a_surface_makes_a_frame_of_what_follows_the_last_present() {
        let count = |last: Command| {
            let mut frames = FrameCounter::default();
            assert!(frames.advance(&Command::Present(Present::default())));
            assert!(!frames.advance(&last));
            frames.count()
        };
        assert_eq!(count(Command::Copy(CopyRect::default())), 1);
        assert_eq!(count(Command::Copy(CopyRect::default().with_to(Destination::Surface(SurfaceId(0))))), 2);
        assert_eq!(count(Command::Clear(Clear::default())), 2);
    }
}
