//! Hands over a log's commands in batches, read ahead on another thread if the caller allows one.

use crate::log::Commands;
use crate::progress::Progress;
use crate::{Error, Log, Options, Result};
use fillrate_stream::{Command, Image, PixelData, Source};
use std::fmt;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

/// A batch ends at a present, or with the command that brings it to either of these.
const BATCH_COMMANDS: usize = 1024;
const BATCH_BYTES: usize = 1 << 20;
/// The reader waits while it is ahead by either of these.
const AHEAD_BATCHES: usize = 24;
const AHEAD_BYTES: usize = 8 << 20;

/// A log's commands in batches of bounded size, for feeding one or more [`Gpu`](crate::Gpu)s.
///
/// A present is always the last command of its batch. The batches are the same with and without a thread.
pub struct Feed {
    reader: Reader,
    batch: Batch,
    progress: Progress,
}

enum Reader {
    Here(Commands),
    Ahead { filled: Receiver<Batch>, spent: Sender<Batch>, thread: Option<JoinHandle<()>> },
}

impl fmt::Debug for Feed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feed").finish_non_exhaustive()
    }
}

impl Feed {
    /// Starts at the log's first command. It is read ahead, unless [`Options::threads`] is 1.
    pub fn new(log: &Log, options: &Options) -> Result<Self> {
        let mut commands = log.commands_with(options)?;
        // Progress is that of the batches handed over, not of the reader, which may be ahead.
        let progress = std::mem::take(&mut commands.progress);
        let reader = if options.threads != 1 {
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            crate::heap::release_freed();
            let ((send_filled, filled), (spent, receive_spent)) = (channel(), channel());
            let thread = std::thread::Builder::new()
                .name("log reader".into())
                .spawn(move || stay_ahead(commands, &send_filled, &receive_spent))
                .map_err(Error::Thread)?;
            Reader::Ahead { filled, spent, thread: Some(thread) }
        } else {
            Reader::Here(commands)
        };
        Ok(Self { reader, batch: Batch::default(), progress })
    }

    /// The next batch, or `None` at the end. All commands before a fault are handed over before it is reported.
    pub fn next_batch(&mut self) -> Result<Option<&[Command]>> {
        if self.batch.last {
            return self.batch.fault.take().map_or(Ok(None), Err);
        }
        match &mut self.reader {
            Reader::Here(commands) => self.batch.refill(commands),
            Reader::Ahead { filled, spent, thread } => {
                let done = std::mem::take(&mut self.batch);
                if !done.commands.is_empty() {
                    // The reader has left if it has sent its last batch.
                    spent.send(done).ok();
                }
                match filled.recv() {
                    Ok(batch) => self.batch = batch,
                    Err(_) => match thread.take().map(JoinHandle::join) {
                        Some(Err(panic)) => std::panic::resume_unwind(panic),
                        _ => return Ok(None),
                    },
                }
            }
        }
        self.progress.report(self.batch.progress);
        Ok(Some(self.batch()))
    }

    /// The batch that was last handed over.
    pub(crate) fn batch(&self) -> &[Command] {
        &self.batch.commands
    }

    /// How much of the log has been handed over, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.batch.progress
    }

    /// How many calls an apitrace recording holds, once its last batch has been handed over.
    pub fn calls(&self) -> Option<u64> {
        self.batch.calls
    }
}

/// Fills batches until the log ends or the feed is dropped.
///
/// Spent batches come back here, which tells the reader how far ahead it is and lets it free what it allocated.
fn stay_ahead(mut commands: Commands, filled: &Sender<Batch>, spent: &Receiver<Batch>) {
    let (mut batches_ahead, mut bytes_ahead) = (0, 0);
    loop {
        let mut batch = Batch::default();
        loop {
            let far_enough = batches_ahead >= AHEAD_BATCHES || bytes_ahead >= AHEAD_BYTES;
            match if far_enough { spent.recv().ok() } else { spent.try_recv().ok() } {
                Some(returned) => batch = returned,
                None if far_enough => return,
                None => break,
            }
            batches_ahead -= 1;
            bytes_ahead -= batch.bytes;
        }
        batch.refill(&mut commands);
        batches_ahead += 1;
        bytes_ahead += batch.bytes;
        let last = batch.last;
        if filled.send(batch).is_err() || last {
            return;
        }
    }
}

#[derive(Default)]
struct Batch {
    commands: Vec<Command>,
    bytes: usize,
    progress: f32,
    /// The log ends after these commands.
    last: bool,
    fault: Option<Error>,
    calls: Option<u64>,
}

impl Batch {
    fn refill(&mut self, source: &mut Commands) {
        let _span = tracing::trace_span!("read").entered();
        self.commands.clear();
        self.bytes = 0;
        while self.commands.len() < BATCH_COMMANDS
            && self.bytes < BATCH_BYTES
            && !matches!(self.commands.last(), Some(Command::Present(_)))
        {
            match source.next() {
                Some(Ok(command)) => {
                    self.bytes += bulk_bytes(&command);
                    self.commands.push(command);
                }
                end => {
                    self.last = true;
                    self.fault = end.and_then(Result::err);
                    self.calls = source.recording().map(|recording| recording.calls);
                    break;
                }
            }
        }
        self.progress = source.progress();
    }
}

/// The size of the arrays that a command keeps alive.
fn bulk_bytes(command: &Command) -> usize {
    let image_bytes = |image: &Image| size_of_val(image.pixels());
    match command {
        Command::Draw(draw) => {
            let v = &draw.vertices;
            let lit = [&v.position, &v.normal, &v.color, &v.secondary, &v.fog];
            let rare = [&v.point_size, &v.edge_flag, &v.weights, &v.matrix_indices];
            let attributes = lit.into_iter().chain(rare).chain(&v.texcoords);
            attributes.map(|attribute| size_of_val(attribute.values())).sum::<usize>()
                + draw.indices.as_deref().map_or(0, size_of_val)
        }
        Command::Texture(texture) => texture.image.as_ref().map_or(0, image_bytes),
        Command::Upload(upload) => image_bytes(&upload.image),
        Command::Copy(fillrate_stream::CopyRect { from, .. }) | Command::Blit(fillrate_stream::Blit { from, .. }) => {
            match from {
                Source::Image(image) => image_bytes(image),
                _ => 0,
            }
        }
        Command::Pixels(pixels) => match &pixels.data {
            PixelData::Values { values, .. } => size_of_val(&**values),
            _ => 0,
        },
        Command::BlendMatrices(matrices) => size_of_val(&matrices[..]),
        Command::Notice(notice) => notice.message.len(),
        _ => 0,
    }
}
