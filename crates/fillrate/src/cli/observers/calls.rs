//! `--calls`: the colour buffer as it stands after chosen calls of a recording.

use super::PngWriter;
use crate::console;
use anyhow::bail;
use fillrate::stream::Command;
use fillrate::{Gpu, Observer, Options, Result, Selection};
use fillrate_report::picture::Picture;

pub struct CallPictures {
    wanted: Selection,
    writer: PngWriter,
    /// Whether the run may end with the last of these calls.
    ends_the_run: bool,
    /// The call whose commands are arriving.
    current: Option<u64>,
    /// Calls below this have been dealt with.
    next: u64,
    written: u64,
    /// The first wanted call that has no picture, and why.
    missed: Option<String>,
}

impl CallPictures {
    pub fn new(wanted: Selection, writer: PngWriter, ends_the_run: bool) -> Self {
        Self { wanted, writer, ends_the_run, current: None, next: 0, written: 0, missed: None }
    }

    /// Waits for the files. A call without a picture is a warning, or an error if none has one.
    pub fn finish(mut self) -> anyhow::Result<()> {
        self.writer.finish()?;
        match self.missed.take() {
            Some(complaint) if self.written == 0 => bail!(complaint),
            Some(complaint) => console::warn(complaint),
            None => {}
        }
        Ok(())
    }

    /// Saves the picture as it stands for each wanted call below `end`. Most calls give no command, and share it.
    fn save_below(&mut self, end: u64, gpu: &mut Gpu) -> Result<()> {
        let mut picture = None;
        while let Some(call) = self.wanted.first_from(self.next).filter(|&call| call < end) {
            let Some(picture) = picture.get_or_insert_with(|| gpu.pictures().as_ref().map(Picture::color)) else {
                self.missed.get_or_insert_with(|| format!("call {call} has no picture: there is no window yet"));
                break;
            };
            self.writer.write(&format!("call-{call:06}"), picture.clone())?;
            self.written += 1;
            self.next = call + 1;
        }
        self.next = self.next.max(end);
        Ok(())
    }

    fn after_current(&self) -> u64 {
        self.current.map_or(0, |call| call.saturating_add(1))
    }
}

impl Observer for CallPictures {
    fn request(&self, options: &mut Options) {
        options.pictures = true;
    }

    fn needs_every_frame(&self) -> bool {
        true
    }

    fn before(&mut self, command: &Command, gpu: &mut Gpu) -> Result<()> {
        match *command {
            Command::Call(call) => {
                self.current = Some(call);
                self.save_below(call, gpu)
            }
            Command::Present(_) => self.save_below(self.after_current(), gpu),
            _ => Ok(()),
        }
    }

    fn end(&mut self, calls: Option<u64>, gpu: &mut Gpu) -> Result<()> {
        self.save_below(calls.unwrap_or(self.after_current()), gpu)?;
        if let Some(call) = self.wanted.first_missing(self.next) {
            self.missed.get_or_insert(match self.next.checked_sub(1) {
                Some(last) => format!("there is no call {call}: the last is {last}"),
                None => "this log has no call numbers, which only recordings have; use --frames".to_owned(),
            });
        }
        Ok(())
    }

    fn wants_more(&self) -> Option<bool> {
        let more = self.wanted.first_from(self.next).is_some();
        (more || self.ends_the_run).then_some(more)
    }
}
