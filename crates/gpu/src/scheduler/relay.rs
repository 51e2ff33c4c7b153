//! Takes each batch to the cost half, whose threads take the frames in turn.
//!
//! A frame starts with empty caches, so its cost depends on earlier frames only through what is in video memory. Every
//! thread follows that in all frames, which takes little time, and costs its own.

use super::costing::{Costed, Costing};
use super::threads::Threads;
use crate::error::Error;
use fillrate_activity::Batch;
use fillrate_timing::FrameEnd;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::thread::JoinHandle;

/// Costing is up to a third of the work.
const THREADS_PER_COSTER: usize = 3;
/// Each keeps about a frame's record waiting, and reading the log cannot feed more.
const MAX_COSTERS: usize = 4;
/// The drawing half waits when it is this many batches ahead, and about a frame's more for each further coster.
const BACKLOG: usize = 2;
const BACKLOG_PER_COSTER: usize = 5;

enum Message {
    Cost(Arc<Batch>),
    Follow(Arc<Batch>),
    /// With whether the frame's results are wanted from this coster.
    End(FrameEnd, bool),
}

/// A thread with a cost half of its own.
struct Coster {
    inbox: SyncSender<Message>,
    results: Receiver<Costed>,
    thread: JoinHandle<()>,
}

enum Crew {
    /// The caller's thread does it all, and keeps the results until they are asked for.
    Alone(Costing, VecDeque<Costed>),
    Costers(Vec<Coster>),
}

pub(crate) struct Relay {
    crew: Crew,
    threads: Threads,
    /// The batches that were passed on, oldest first, for their memory to be used again.
    passed: VecDeque<Arc<Batch>>,
    /// How many frames have ended, and of how many the results have been taken.
    ended: usize,
    taken: usize,
}

impl Relay {
    /// `costing` makes a cost half.
    pub fn new(threads: &Threads, costing: impl Fn() -> Costing) -> Result<Self, Error> {
        let first = costing();
        let crew = if threads.count() == 1 {
            Crew::Alone(first, VecDeque::new())
        } else {
            let count = threads.count().div_ceil(THREADS_PER_COSTER * first.boards()).min(MAX_COSTERS);
            let costings = std::iter::once(first).chain(std::iter::repeat_with(costing)).take(count);
            let backlog = BACKLOG + BACKLOG_PER_COSTER * (count - 1);
            Crew::Costers(costings.map(|costing| Coster::start(costing, threads, backlog)).collect::<Result<_, _>>()?)
        };
        Ok(Self { crew, threads: threads.clone(), passed: VecDeque::new(), ended: 0, taken: 0 })
    }

    /// How many frames it can be costing at once, beside the caller.
    pub fn width(&self) -> usize {
        if let Crew::Costers(costers) = &self.crew { costers.len() } else { 0 }
    }

    /// A batch to draw into. It may hold an old record.
    pub fn blank(&mut self) -> Batch {
        let is_done = self.passed.front().is_some_and(|oldest| Arc::strong_count(oldest) == 1);
        is_done.then(|| self.passed.pop_front().and_then(Arc::into_inner)).flatten().unwrap_or_default()
    }

    /// Lets go of the memory of old batches.
    pub fn release(&mut self) {
        self.passed.clear();
    }

    /// Takes the next batch of a frame that may or may not be costed.
    pub fn pass(&mut self, batch: Batch, is_costed: bool) {
        let batch = Arc::new(batch);
        self.send(|in_turn| if in_turn && is_costed { Message::Cost } else { Message::Follow }(Arc::clone(&batch)));
        self.passed.push_back(batch);
    }

    pub fn end_frame(&mut self, end: FrameEnd) {
        self.send(|in_turn| Message::End(end, in_turn));
        self.ended += 1;
    }

    /// Waits for the results of the oldest frame that has ended and was not yet taken.
    pub fn take(&mut self) -> Option<Costed> {
        if self.taken == self.ended {
            return None;
        }
        self.taken += 1;
        match &mut self.crew {
            Crew::Alone(_, results) => results.pop_front(),
            Crew::Costers(costers) => {
                let turn = (self.taken - 1) % costers.len();
                costers[turn].results.recv().ok().or_else(|| costers.remove(turn).stop())
            }
        }
    }

    /// `message` is told whether the frame is the receiver's.
    fn send(&mut self, message: impl Fn(bool) -> Message) {
        match &mut self.crew {
            Crew::Alone(costing, results) => results.extend(obey(costing, message(true), &self.threads)),
            Crew::Costers(costers) => {
                for (turn, coster) in costers.iter().enumerate() {
                    // It fails only if the coster has panicked, which `take` passes on.
                    coster.inbox.send(message(turn == self.ended % costers.len())).ok();
                }
            }
        }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        if let (Crew::Costers(costers), false) = (&mut self.crew, std::thread::panicking()) {
            costers.drain(..).for_each(|coster| _ = coster.stop());
        }
    }
}

impl Coster {
    fn start(costing: Costing, threads: &Threads, backlog: usize) -> Result<Self, Error> {
        let ((inbox, messages), (send_result, results), threads) = (sync_channel(backlog), channel(), threads.clone());
        let thread = std::thread::Builder::new()
            .name("costing".into())
            .spawn(move || run(costing, &messages, &send_result, &threads))
            .map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Self { inbox, results, thread })
    }

    /// Waits for its end, and passes on its panic if it had one.
    fn stop(self) -> Option<Costed> {
        drop(self.inbox);
        self.thread.join().map_or_else(|panic| std::panic::resume_unwind(panic), |()| None)
    }
}

fn run(mut costing: Costing, messages: &Receiver<Message>, results: &Sender<Costed>, threads: &Threads) {
    for costed in messages.iter().filter_map(|message| obey(&mut costing, message, threads)) {
        results.send(costed).ok();
    }
}

fn obey(costing: &mut Costing, message: Message, threads: &Threads) -> Option<Costed> {
    match message {
        Message::Cost(batch) => costing.consume(&batch, threads),
        Message::Follow(batch) => costing.follow(&batch),
        Message::End(end, is_wanted) => return Some(costing.end_frame(end)).filter(|_| is_wanted),
    }
    None
}
