//! Takes each batch to the cost half, whose threads take the frames in turn.
//!
//! A frame starts with empty caches, so its cost depends on earlier frames only through what is in video memory. Every
//! thread follows that in all frames, which takes little time, and costs its own.

use super::backlog::{Backlog, Loan};
use super::costing::{Costed, Costing};
use super::threads::Threads;
use crate::error::Error;
use fillrate_activity::Batch;
use fillrate_timing::FrameEnd;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

/// Costing is up to a third of the work.
const THREADS_PER_COSTER: usize = 3;
/// With more, reading the log would be the limit.
const MAX_COSTERS: usize = 4;
/// The drawing half may be ahead by this much for each: about the record of a game's frame.
const BACKLOG_BYTES_PER_COSTER: usize = 8 << 20;

enum Message {
    Cost(Arc<Loan>),
    Follow(Arc<Loan>),
    /// With whether the frame's results are wanted from this coster.
    End(FrameEnd, bool),
}

/// A thread with a cost half of its own.
struct Coster {
    inbox: Sender<Message>,
    results: Receiver<Costed>,
    thread: JoinHandle<()>,
}

enum Costers {
    /// The caller's thread does it all, and keeps the results until they are asked for.
    Alone(Costing, VecDeque<Costed>),
    Threads(Vec<Coster>),
}

pub(crate) struct Relay {
    costers: Costers,
    threads: Threads,
    backlog: Backlog,
    /// How many frames have ended, and of how many the results have been taken.
    ended: usize,
    taken: usize,
}

impl Relay {
    /// `costing` makes a cost half.
    pub fn new(threads: &Threads, costing: impl Fn() -> Costing) -> Result<Self, Error> {
        let first = costing();
        let count = threads.count().div_ceil(THREADS_PER_COSTER * first.boards()).min(MAX_COSTERS);
        let costers = if threads.count() == 1 {
            Costers::Alone(first, VecDeque::new())
        } else {
            let costings = std::iter::once(first).chain(std::iter::repeat_with(costing)).take(count);
            Costers::Threads(costings.map(|costing| Coster::start(costing, threads)).collect::<Result<_, _>>()?)
        };
        let backlog = Backlog::new(count * BACKLOG_BYTES_PER_COSTER);
        Ok(Self { costers, threads: threads.clone(), backlog, ended: 0, taken: 0 })
    }

    /// It is 0 if the caller does the costing.
    pub fn coster_count(&self) -> usize {
        if let Costers::Threads(costers) = &self.costers { costers.len() } else { 0 }
    }

    /// A batch to draw into, once the cost half is not too far behind.
    pub fn blank(&mut self) -> Batch {
        self.backlog.blank()
    }

    /// Takes the next batch of a frame that may or may not be costed.
    pub fn pass(&mut self, batch: Batch, is_costed: bool) {
        let batch = Arc::new(self.backlog.lend(batch));
        self.send(|in_turn| if in_turn && is_costed { Message::Cost } else { Message::Follow }(Arc::clone(&batch)));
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
        match &mut self.costers {
            Costers::Alone(_, results) => results.pop_front(),
            Costers::Threads(costers) => {
                let turn = (self.taken - 1) % costers.len();
                costers[turn].results.recv().ok().or_else(|| costers.remove(turn).stop())
            }
        }
    }

    /// `message` is told whether the frame is the receiver's.
    fn send(&mut self, message: impl Fn(bool) -> Message) {
        match &mut self.costers {
            Costers::Alone(costing, results) => results.extend(handle(costing, message(true), &self.threads)),
            Costers::Threads(costers) => {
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
        if let (Costers::Threads(costers), false) = (&mut self.costers, std::thread::panicking()) {
            costers.drain(..).for_each(|coster| _ = coster.stop());
        }
    }
}

impl Coster {
    fn start(costing: Costing, threads: &Threads) -> Result<Self, Error> {
        let ((inbox, messages), (send_result, results), threads) = (channel(), channel(), threads.clone());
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
    for costed in messages.iter().filter_map(|message| handle(&mut costing, message, threads)) {
        results.send(costed).ok();
    }
}

fn handle(costing: &mut Costing, message: Message, threads: &Threads) -> Option<Costed> {
    match message {
        Message::Cost(batch) => costing.consume(&batch, threads),
        Message::Follow(batch) => costing.follow(&batch),
        Message::End(end, is_wanted) => return Some(costing.end_frame(end)).filter(|_| is_wanted),
    }
    None
}
