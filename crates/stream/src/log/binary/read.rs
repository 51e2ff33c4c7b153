//! Records to commands.

use super::arrays::{self, Array};
use super::blocks::BlockReader;
use super::pool::Pool;
use super::{MAX_ARRAY_BYTES, MAX_OUTLINE_BYTES, WINDOW_LOG, too_large};
use crate::log::input::Input;
use crate::log::{Fault, VERSION, error};
use crate::{Command, Notice, WarningKind};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

/// Small enough to stay in the processor's cache between decompression and the copy into an array.
const BUFFER_BYTES: usize = 128 << 10;

pub(in crate::log) struct Reader {
    input: BufReader<zstd::Decoder<'static, BlockReader>>,
    pool: Pool<Array>,
    frame: u64,
    cut_off: bool,
}

impl Reader {
    /// Continues a file whose magic is read.
    pub(in crate::log) fn new(mut file: Box<dyn Input>) -> Result<Self, Fault> {
        let damaged = |cause: &str| Fault::Damaged { place: "in its header".into(), cause: cause.into() };
        let mut version = [0; 4];
        file.read_exact(&mut version).map_err(|_| damaged("the version is missing"))?;
        match u32::from_le_bytes(version) {
            0 => return Err(damaged("versions count from 1")),
            version @ 1..=VERSION => tracing::debug!(version, "opened a binary log"),
            newer => return Err(Fault::Newer(newer)),
        }
        let mut decoder = zstd::Decoder::with_buffer(BlockReader::new(file)?)?;
        decoder.window_log_max(WINDOW_LOG)?;
        Ok(Self { input: BufReader::with_capacity(BUFFER_BYTES, decoder), pool: Pool::new(), frame: 0, cut_off: false })
    }

    pub(in crate::log) fn progress(&self) -> f32 {
        self.blocks().offset as f32 / self.blocks().file_bytes as f32
    }

    fn blocks(&self) -> &BlockReader {
        self.input.get_ref().get_ref()
    }

    pub(in crate::log) fn read(&mut self) -> Result<Option<Command>, Fault> {
        if self.cut_off {
            return Ok(None);
        }
        match self.input.fill_buf() {
            Ok([]) => Ok(None),
            Ok(_) => self.record().map(Some).map_err(|error| self.explain(error)),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                self.cut_off = true;
                let (bytes, frame) = (self.blocks().file_bytes, self.frame);
                let message = format!("the log is cut off at byte {bytes}: frame {frame} and any later are missing");
                Ok(Some(Command::Notice(Notice::new(WarningKind::Damaged, message))))
            }
            Err(error) => Err(self.explain(error)),
        }
    }

    fn explain(&self, error: io::Error) -> Fault {
        match error::from_io(error) {
            Fault::Io(cause) if cause.raw_os_error().is_none() => {
                Fault::Damaged { place: format!("in frame {}", self.frame), cause: cause.to_string() }
            }
            fault => fault,
        }
    }

    fn record(&mut self) -> io::Result<Command> {
        let [outline_bytes, array_count] = self.words()?;
        if outline_bytes as usize > MAX_OUTLINE_BYTES {
            return Err(self.past_limit());
        }
        let outline = self.parse(outline_bytes as usize, |bytes| rmp_serde::from_slice::<Command>(bytes))?;
        let mut command = outline.map_err(io::Error::other)?;
        let (mut budget, mut last_slot) = (MAX_ARRAY_BYTES, None);
        for _ in 0..array_count {
            let [slot, age] = self.words()?;
            let array = match age {
                0 => self.new_array(&mut budget)?,
                _ => self
                    .pool
                    .get(age)
                    .cloned()
                    .ok_or_else(|| io::Error::other("it names an array that is not there"))?,
            };
            let in_order = last_slot.replace(slot) < Some(slot);
            arrays::put(&mut command, slot, array)
                .filter(|()| in_order)
                .ok_or_else(|| io::Error::other("an array has no place in its command"))?;
        }
        self.frame += u64::from(matches!(command, Command::Present(_)));
        Ok(command)
    }

    fn new_array(&mut self, budget: &mut u64) -> io::Result<Array> {
        let [kind, width, items] = self.words()?;
        *budget = budget.checked_sub(4 * u64::from(items)).ok_or_else(|| self.past_limit())?;
        let array = self.parse(4 * items as usize, |bytes| Array::decode([kind, width], bytes.as_chunks().0))?;
        let array = array.ok_or_else(|| io::Error::other("an array has an impossible shape"))?;
        self.pool.push(array.clone(), items as usize, drop);
        Ok(array)
    }

    fn past_limit(&self) -> io::Error {
        io::Error::other(Fault::Limit(format!("in frame {}, {}", self.frame, too_large())))
    }

    fn words<const N: usize>(&mut self) -> io::Result<[u32; N]> {
        let mut words = [[0; 4]; N];
        self.input.read_exact(words.as_flattened_mut())?;
        Ok(words.map(u32::from_le_bytes))
    }

    /// Hands the next `count` bytes to `parse`: in place if they are buffered, else gathered as they really arrive.
    fn parse<T>(&mut self, count: usize, parse: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
        if let Some(bytes) = self.input.buffer().get(..count) {
            let value = parse(bytes);
            self.input.consume(count);
            return Ok(value);
        }
        let mut bytes = Vec::with_capacity(count.min(8 * BUFFER_BYTES));
        if (&mut self.input).take(count as u64).read_to_end(&mut bytes)? < count {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        Ok(parse(&bytes))
    }
}
