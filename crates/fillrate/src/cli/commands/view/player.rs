//! Moves about in a log. A chip can only go forward, so what was shown lately is kept. Going further back, or changing
//! anything, reads the log from its start and skips the frames on the way.

use anyhow::Result;
use fillrate::report::Inspection;
use fillrate::scenes::Scene;
use fillrate::{Chip, Frame, Log, Options, Pictures, Replay, Selection, Warning};
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    NextFrame,
    PreviousFrame,
    NextDraw,
    PreviousDraw,
    JumpForward,
    JumpBack,
    Start,
    End,
}

/// How many frames a jump goes.
const JUMP_FRAMES: u64 = 25;
/// The most memory that recent snapshots take.
const MAX_RECENT_BYTES: usize = 256 << 20;

/// A moment in a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    frame: u64,
    /// How many of its clears, draws and copies to surfaces are done; [`WHOLE`] once it has ended.
    draws: usize,
}

const WHOLE: usize = usize::MAX;

/// What there is to see at a place.
pub struct Snapshot {
    place: Position,
    pub pictures: Option<Pictures>,
    pub moment: Moment,
}

pub enum Moment {
    /// Within a frame, after the draw of this index and call.
    Draw(usize, Option<u64>),
    /// At the end of a frame, which took so many draws.
    End(Box<Frame>, usize),
}

impl Snapshot {
    pub fn frame(&self) -> u64 {
        self.place.frame
    }

    /// Whether a run to `goal` would stop here.
    fn is_at(&self, goal: Position) -> bool {
        match self.moment {
            Moment::Draw(..) => goal == self.place,
            Moment::End(_, draws) => goal.frame == self.place.frame && goal.draws > draws,
        }
    }

    /// The memory that it holds.
    fn bytes(&self) -> usize {
        fn held<T>(items: &Vec<T>) -> usize {
            items.capacity() * size_of::<T>()
        }
        let pictures = self.pictures.as_ref().map_or(0, |it| held(&it.color) + held(&it.depth) + held(&it.stencil));
        let frame = match &self.moment {
            Moment::Draw(..) => 0,
            Moment::End(frame, _) => {
                let maps = frame.costs[0].heat.as_ref().map_or(0, |it| {
                    held(&it.overdraw.cells)
                        + held(&it.rejected.cells)
                        + held(&it.compression.cells)
                        + held(&it.bytes.cells)
                });
                size_of::<Frame>() + held(&frame.costs) + maps
            }
        };
        size_of::<Self>() + pictures + frame
    }
}

/// The snapshots that were shown last, oldest first.
struct Recent {
    snapshots: VecDeque<Rc<Snapshot>>,
    bytes: usize,
    max_bytes: usize,
}

impl Recent {
    fn new(max_bytes: usize) -> Self {
        Self { snapshots: VecDeque::new(), bytes: 0, max_bytes }
    }

    fn take(&mut self, goal: Position) -> Option<Rc<Snapshot>> {
        let snapshot = self.snapshots.remove(self.snapshots.iter().rposition(|it| it.is_at(goal))?)?;
        self.bytes -= snapshot.bytes();
        Some(snapshot)
    }

    fn push(&mut self, snapshot: &Rc<Snapshot>) {
        self.bytes += snapshot.bytes();
        self.snapshots.push_back(Rc::clone(snapshot));
        while self.bytes > self.max_bytes
            && let Some(oldest) = self.snapshots.pop_front()
        {
            self.bytes -= oldest.bytes();
        }
    }
}

pub struct Player {
    log: Log,
    /// The first is in use.
    chips: Vec<Chip>,
    options: Options,
    frames: Selection,
    cursor: Cursor,
    snapshot: Rc<Snapshot>,
    /// All are of the log and the chip as they now are.
    recent: Recent,
}

impl Player {
    /// Starts at the first of `frames`, the only ones that it will stop at.
    pub fn new(log: Log, chips: Vec<Chip>, mut options: Options, frames: Option<Selection>) -> Result<Self> {
        (options.pictures, options.heat_maps) = (true, true);
        let frames = frames.map_or_else(|| "0-".parse(), Ok)?;
        let mut cursor = Cursor::new(&log, &chips[0], &options)?;
        let Some(snapshot) = cursor.run_to(start(&frames))? else {
            frames.check(&log, cursor.replay.frames_read())?;
            anyhow::bail!("{} has no frames", log.name());
        };
        let (snapshot, mut recent) = (Rc::new(snapshot), Recent::new(MAX_RECENT_BYTES));
        recent.push(&snapshot);
        Ok(Self { log, chips, options, frames, cursor, snapshot, recent })
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    /// The scene that the log is, if it is one.
    pub fn scene(&self) -> Option<Scene> {
        fillrate::scenes::open(self.log.name().strip_prefix("scene:")?).ok()
    }

    pub fn chip(&self) -> &Chip {
        &self.chips[0]
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn warnings(&self) -> Vec<Warning> {
        self.cursor.replay.warnings()
    }

    /// The fragments of one pixel of the frame on show, to that frame's end.
    pub fn inspect(&self, pixel: (u32, u32)) -> fillrate::Result<Inspection> {
        self.log.inspect(self.chip(), self.snapshot.frame(), pixel, &self.options)
    }

    /// How long the chip takes over the frame on show.
    pub fn frame_seconds(&self) -> f64 {
        match &self.snapshot.moment {
            Moment::End(frame, _) => frame.stats().seconds,
            Moment::Draw(..) => 0.0,
        }
    }

    /// Goes to the end of the next frame, or of the first after the last. Says whether that is anywhere new.
    pub fn next_frame(&mut self) -> Result<bool> {
        let before = self.snapshot.place;
        self.step(Step::NextFrame)?;
        Ok(self.snapshot.place != before)
    }

    pub fn step(&mut self, step: Step) -> Result<()> {
        let Position { frame, draws } = self.snapshot.place;
        let (later, earlier) = (self.frames.first_from(frame + 1), last_below(&self.frames, frame));
        let done = match self.snapshot.moment {
            Moment::End(_, draws) => draws,
            Moment::Draw(..) => draws,
        };
        let at = |draws| move |frame| Position { frame, draws };
        let goal = match step {
            Step::NextFrame if draws == WHOLE => later.map(at(WHOLE)),
            Step::NextFrame => Some(at(WHOLE)(frame)),
            Step::NextDraw if draws == WHOLE => later.map(at(1)),
            Step::NextDraw => Some(at(draws + 1)(frame)),
            Step::PreviousDraw if done > 1 => Some(at(done - 1)(frame)),
            Step::PreviousDraw | Step::PreviousFrame => earlier.map(at(WHOLE)),
            Step::JumpBack => last_below(&self.frames, (frame + 1).saturating_sub(JUMP_FRAMES)).map(at(WHOLE)),
            Step::JumpForward => return self.jump(frame + JUMP_FRAMES),
            Step::End => return self.jump(u64::MAX),
            Step::Start => None,
        };
        if goal.map_or(Ok(false), |goal| self.go_to(goal))? {
            return Ok(());
        }
        let first = start(&self.frames);
        let first = if step == Step::NextDraw { at(1)(first.frame) } else { first };
        if first != self.snapshot.place {
            self.go_to(first)?;
        }
        Ok(())
    }

    /// Goes to the first frame from this one on, or to the last if there is none.
    fn jump(&mut self, frame: u64) -> Result<()> {
        let whole = |frame| Position { frame, draws: WHOLE };
        let goal = self.frames.first_from(frame).or(last_below(&self.frames, frame)).unwrap_or(frame);
        if !self.go_to(whole(goal))?
            && let Some(last) = last_below(&self.frames, self.cursor.replay.frames_read())
        {
            self.go_to(whole(last))?;
        }
        Ok(())
    }

    pub fn next_chip(&mut self) -> Result<()> {
        self.chips.rotate_left(1);
        self.redraw()
    }

    pub fn change_chip(&mut self, change: impl FnOnce(&mut Chip)) -> Result<()> {
        change(&mut self.chips[0]);
        self.redraw()
    }

    pub fn change_log(&mut self, log: Log) -> Result<()> {
        self.log = log;
        self.redraw()
    }

    fn redraw(&mut self) -> Result<()> {
        self.recent = Recent::new(self.recent.max_bytes);
        self.cursor = Cursor::new(&self.log, &self.chips[0], &self.options)?;
        self.go_to(self.snapshot.place).map(drop)
    }

    /// Says whether the log goes that far.
    fn go_to(&mut self, goal: Position) -> Result<bool> {
        let snapshot = match self.recent.take(goal) {
            None => self.draw(goal)?.map(Rc::new),
            kept => kept,
        };
        let Some(snapshot) = snapshot else { return Ok(false) };
        self.recent.push(&snapshot);
        self.snapshot = snapshot;
        Ok(true)
    }

    fn draw(&mut self, goal: Position) -> Result<Option<Snapshot>> {
        if goal <= self.cursor.reached {
            self.cursor = Cursor::new(&self.log, &self.chips[0], &self.options)?;
        }
        self.cursor.run_to(goal)
    }
}

fn start(frames: &Selection) -> Position {
    Position { frame: frames.first_from(0).unwrap_or(0), draws: WHOLE }
}

fn last_below(frames: &Selection, end: u64) -> Option<u64> {
    let range = frames.ranges().into_iter().rfind(|range| *range.start() < end)?;
    Some((end - 1).min(*range.end()))
}

/// A replay, and how far it has got.
struct Cursor {
    replay: Replay,
    reached: Position,
}

impl Cursor {
    fn new(log: &Log, chip: &Chip, options: &Options) -> Result<Self> {
        Ok(Self { replay: Replay::new(log, chip, options)?, reached: Position { frame: 0, draws: 0 } })
    }

    /// Stops at `goal`, or at the end of its frame if that comes first.
    fn run_to(&mut self, goal: Position) -> Result<Option<Snapshot>> {
        self.replay.skip_to(goal.frame);
        self.reached = self.reached.max(Position { frame: goal.frame, draws: 0 });
        while let Some(step) = self.replay.step()? {
            let Position { frame, draws } = self.reached;
            let (place, moment) = match step {
                fillrate::Step::Frame(ended) => {
                    self.reached = Position { frame: frame + 1, draws: 0 };
                    (Position { frame, draws: WHOLE }, Moment::End(ended, draws))
                }
                fillrate::Step::Draw { index, call, .. } => {
                    self.reached.draws += 1;
                    (self.reached, Moment::Draw(index, call))
                }
                _ => continue,
            };
            if place >= goal {
                return Ok(Some(Snapshot { place, pictures: self.replay.pictures(), moment }));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three frames of a clear and two layers.
    fn player(frames: &str) -> Player {
        let log = Log::open("scene:overdraw,frames=3,layers=2,order=back-to-front,width=16,height=16").unwrap();
        let chips = ["tnt", "radeon-ddr"].map(|chip| Chip::preset(chip).unwrap()).into();
        Player::new(log, chips, Options::default(), frames.parse().ok()).unwrap()
    }

    fn walk(player: &mut Player, steps: &[Step]) -> Vec<(u64, usize)> {
        let mut take = |&step| {
            player.step(step).unwrap();
            (player.snapshot.place.frame, player.snapshot.place.draws)
        };
        steps.iter().map(&mut take).collect()
    }

    #[test]
    fn frames_go_round_and_keep_to_the_list() {
        use Step::{NextFrame, PreviousFrame};
        let frames = |list, steps| walk(&mut player(list), steps).into_iter().map(|place| place.0).collect::<Vec<_>>();
        assert_eq!(frames("0-", &[NextFrame, NextFrame, NextFrame, PreviousFrame]), [1, 2, 0, 0]);
        assert_eq!(frames("0,2,9", &[NextFrame, PreviousFrame, NextFrame, NextFrame]), [2, 0, 2, 0]);
        assert!(!player("1").next_frame().unwrap());
    }

    #[test]
    fn jumps_stop_at_either_end() {
        use Step::{End, JumpBack, JumpForward, Start};
        let places = walk(&mut player("0-"), &[End, JumpBack, JumpForward, JumpForward, Start]);
        assert_eq!(places, [2, 0, 2, 2, 0].map(|frame| (frame, WHOLE)));
        assert_eq!(walk(&mut player("0,1,9"), &[End]), [(1, WHOLE)]);
    }

    #[test]
    fn draws_are_stepped_both_ways_across_frames() {
        use Step::{NextDraw, PreviousDraw};
        let steps = [NextDraw, NextDraw, NextDraw, NextDraw, PreviousDraw, PreviousDraw, PreviousDraw];
        assert_eq!(walk(&mut player("0-"), &steps), [(1, 1), (1, 2), (1, 3), (1, WHOLE), (1, 2), (1, 1), (0, WHOLE)]);
    }

    #[test]
    fn a_picture_within_a_frame_lacks_the_later_draws() {
        let mut player = player("0-");
        let corner = |player: &Player| player.snapshot.pictures.as_ref().unwrap().color[0];
        let whole = corner(&player);
        walk(&mut player, &[Step::NextDraw]);
        assert_eq!(corner(&player), [0, 0, 0, 255]);
        walk(&mut player, &[Step::NextFrame]);
        assert_eq!(corner(&player), whole);
    }

    #[test]
    fn recent_frames_and_draws_are_shown_again_without_reading_the_log() {
        use Step::{NextDraw, NextFrame, PreviousFrame};
        let mut player = player("0-");
        walk(&mut player, &[NextDraw, NextDraw, NextDraw, NextDraw, NextFrame]);
        let places = walk(&mut player, &[PreviousFrame, PreviousFrame, NextDraw, NextDraw, NextDraw, NextDraw]);
        assert_eq!(places, [(1, WHOLE), (0, WHOLE), (1, 1), (1, 2), (1, 3), (1, WHOLE)]);
        assert_eq!(player.cursor.replay.frames_read(), 3);
    }

    #[test]
    fn the_frame_shown_longest_ago_gives_way_at_the_limit() {
        use Step::{NextFrame, PreviousFrame};
        let mut player = player("0-");
        // Colour, depth and overdraw take four bytes a pixel each.
        let bytes = player.snapshot.bytes();
        assert!(bytes > 16 * 16 * 12);
        player.recent.max_bytes = bytes * 5 / 2;
        walk(&mut player, &[NextFrame, NextFrame, PreviousFrame]);
        assert_eq!((player.recent.bytes, player.cursor.replay.frames_read()), (2 * bytes, 3));
        assert_eq!(walk(&mut player, &[PreviousFrame]), [(0, WHOLE)]);
        assert_eq!(player.cursor.replay.frames_read(), 1);

        // Frame 1 is kept, and lies ahead of the replay. Neither may serve another chip.
        walk(&mut player, &[NextFrame]);
        for step in [PreviousFrame, NextFrame] {
            let on_tnt = player.frame_seconds();
            player.next_chip().unwrap();
            assert!(player.frame_seconds() < on_tnt);
            player.next_chip().unwrap();
            walk(&mut player, &[step]);
        }
    }

    #[test]
    fn another_chip_redraws_the_same_frame() {
        let mut player = player("1");
        let on_tnt = player.frame_seconds();
        player.next_chip().unwrap();
        assert_eq!((player.chip().name.as_str(), player.snapshot.frame()), ("radeon-ddr", 1));
        assert!(player.frame_seconds() < on_tnt);
    }
}
