//! The header, and the events that make up calls.

use super::call::{ARGUMENTS, Call, Node, Parsed};
use super::container::{Container, Decompressor};
use super::input::Input;
use super::limits;
use super::signatures::Signatures;
use crate::error::{Problem, Result};
use std::io::Read;

const NEWEST_VERSION: u64 = 6;
const ENTER: u8 = 0;
const LEAVE: u8 = 1;

#[derive(Clone, Debug)]
pub struct Header {
    pub container: Container,
    /// The version that the bytes are laid out by.
    pub version: u32,
    pub program: Option<String>,
}

impl Header {
    fn read(input: &mut Input, container: Container) -> Result<Self> {
        let version = match input.varint()? {
            version @ ..=NEWEST_VERSION => version as u32,
            // Above this it is likelier the first letter of some other compressed file.
            version @ ..32 => return Err(Problem::Version(version).into()),
            _ => return Err(Problem::NotATrace.into()),
        };
        let mut program = None;
        if version >= 6 {
            let _semantic_version = input.varint()?;
            while let name = input.text()?
                && !name.is_empty()
            {
                let value = input.text()?;
                if name == "process.name" {
                    program = Some(value);
                }
            }
        }
        Ok(Self { container, version, program })
    }
}

/// A call that was entered and has not yet returned, with a copy of the bytes that hold its blobs.
struct PendingCall {
    parsed: Parsed,
    bytes: Vec<u8>,
}

impl PendingCall {
    fn size(&self) -> u64 {
        (self.bytes.len() + size_of_val(&self.parsed.nodes[..])) as u64
    }
}

/// Hands out calls in the order in which they returned. One that never did is dropped.
pub struct Reader {
    input: Input,
    file_length: u64,
    header: Header,
    signatures: Signatures,
    calls: u64,
    current: Parsed,
    /// The bytes of the current call if it was pending. Otherwise they are still in the input's buffer.
    resumed: Vec<u8>,
    pending: Vec<PendingCall>,
    cut_off: bool,
    damaged: bool,
}

impl Reader {
    pub fn new(file: impl Read + Send + 'static, file_length: u64, read_ahead: bool) -> Result<Self> {
        let (container, decompressor) = Decompressor::new(file, read_ahead)?;
        let mut input = Input::new(decompressor, file_length);
        let header = Header::read(&mut input, container).map_err(|problem| match (*problem, container) {
            (problem @ (Problem::Io(_) | Problem::Version(_)), _) => problem,
            // Brotli has no signature, so this is where a file of any other kind fails.
            (_, Container::Brotli) => Problem::NotATrace,
            (problem, _) => problem,
        })?;
        let (signatures, current, resumed, pending) = Default::default();
        Ok(Self {
            input,
            file_length,
            header,
            signatures,
            calls: 0,
            current,
            resumed,
            pending,
            cut_off: false,
            damaged: false,
        })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Calls entered so far.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    pub fn progress(&self) -> f32 {
        (self.input.file_bytes() as f32 / self.file_length.max(1) as f32).min(1.0)
    }

    /// Whether the file ended in the midst of a call or of its compressed data.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off
    }

    /// Whether it gave an error because the bytes make no sense, and not because the file could not be read.
    pub fn is_damaged(&self) -> bool {
        self.damaged
    }

    /// Not to be called again after `None` or an error.
    #[inline]
    pub fn next_call(&mut self) -> Result<Option<Call<'_>>> {
        match self.read_call() {
            Ok(true) => {
                let (parsed, names) = (&self.current, &self.signatures.names);
                let bytes = if self.resumed.is_empty() { self.input.marked() } else { &self.resumed };
                let name = &names.functions[parsed.function as usize];
                Ok(Some(Call { number: parsed.number, name, parsed, bytes, structures: &names.structures }))
            }
            Ok(false) => {
                self.cut_off = !self.pending.is_empty();
                Ok(None)
            }
            Err(problem) if matches!(*problem, Problem::CutOff) => {
                self.cut_off = true;
                Ok(None)
            }
            Err(problem) => {
                self.damaged = !matches!(*problem, Problem::Io(_));
                Err(problem)
            }
        }
    }

    /// Reads events until one completes a call; false at the end.
    fn read_call(&mut self) -> Result<bool> {
        self.resumed.clear();
        loop {
            self.input.mark();
            if self.input.peek()?.is_none() {
                return Ok(false);
            }
            let leaving = match self.input.byte()? {
                ENTER => {
                    self.enter()?;
                    if self.input.peek()?.ok_or_else(|| Box::new(Problem::CutOff))? != LEAVE {
                        self.keep_pending()?;
                        continue;
                    }
                    self.input.byte()?;
                    let leaving = self.input.varint()?;
                    if leaving == self.current.number {
                        return self.details().map(|()| true);
                    }
                    self.keep_pending()?;
                    leaving
                }
                LEAVE => self.input.varint()?,
                other => return Err(Problem::damaged(format_args!("an event is of unknown kind {other}"))),
            };
            if self.leave_pending(leaving)? {
                return Ok(true);
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self) -> Result<()> {
        let call = &mut self.current;
        call.number = self.calls;
        self.calls += 1;
        call.thread = if self.header.version >= 4 { self.input.varint()? } else { 0 };
        call.function = self.signatures.function(&mut self.input)?;
        call.fake = false;
        call.slots = Default::default();
        call.nodes.clear();
        self.details()
    }

    #[cold]
    fn keep_pending(&mut self) -> Result<()> {
        self.pending.push(PendingCall { parsed: self.current.clone(), bytes: self.input.marked().to_vec() });
        limits::OPEN_CALLS.check(self.pending.len() as u64)?;
        limits::CALL_BYTES.check(self.pending.iter().map(PendingCall::size).sum()).map(drop)
    }

    /// Reads the rest of a leave event; false if it belongs to no call.
    #[cold]
    fn leave_pending(&mut self, number: u64) -> Result<bool> {
        self.input.mark();
        let Some(index) = self.pending.iter().position(|call| call.parsed.number == number) else {
            self.current.nodes.clear();
            return self.details().map(|()| false);
        };
        PendingCall { parsed: self.current, bytes: self.resumed } = self.pending.swap_remove(index);
        self.details()?;
        self.resumed.extend_from_slice(self.input.marked());
        Ok(true)
    }

    #[inline(always)]
    fn details(&mut self) -> Result<()> {
        loop {
            let slot = match self.input.byte()? {
                0 => return Ok(()),
                1 => Some(self.input.varint()?).filter(|&index| index < ARGUMENTS as u64),
                2 => Some(ARGUMENTS as u64),
                4 => {
                    self.signatures.skip_backtrace(&mut self.input)?;
                    continue;
                }
                5 => {
                    self.current.fake = self.input.varint()? & 1 != 0;
                    continue;
                }
                other => return Err(Problem::damaged(format_args!("a call holds a detail of unknown kind {other}"))),
            };
            if let Some(slot) = slot {
                self.current.slots[slot as usize] = self.current.nodes.len() as u32 + 1;
            }
            self.value(0)?;
        }
    }

    /// Appends one value to the current call's nodes. Numbers are read in line: they are nearly all of a recording.
    #[inline(always)]
    fn value(&mut self, depth: u64) -> Result<()> {
        limits::VALUES.check(self.current.nodes.len() as u64)?;
        let node = match self.input.byte()? {
            4 | 13 => Node::Integer(self.input.varint()? as i64),
            5 => Node::Float(f32::from_le_bytes(self.input.array()?).into()),
            tag => return self.other_value(tag, depth),
        };
        self.current.nodes.push(node);
        Ok(())
    }

    fn other_value(&mut self, tag: u8, depth: u64) -> Result<()> {
        limits::NESTING.check(depth)?;
        let input = &mut self.input;
        let node = match tag {
            0 => Node::Null,
            1 | 2 => Node::Integer(i64::from(tag) - 1),
            3 => Node::Integer((input.varint()? as i64).wrapping_neg()),
            6 => Node::Float(f64::from_le_bytes(input.array()?)),
            7 | 8 => {
                let range = input.counted()?;
                Node::Bytes { start: (self.resumed.len() + range.start) as u32, length: range.len() as u32 }
            }
            9 => Node::Integer(self.signatures.enumeration(input, self.header.version)?),
            10 => Node::Integer(self.signatures.bitmask(input)? as i64),
            11 => {
                let count = input.varint()?;
                return self.list(count, depth, |nodes| Node::Array { nodes });
            }
            12 => {
                let signature = self.signatures.structure(input)?;
                let count = self.signatures.names.structures[signature as usize].len() as u64;
                return self.list(count, depth, |nodes| Node::Structure { nodes, signature });
            }
            // A value given twice: as text to display, which is dropped, and as data.
            14 => {
                let start = self.current.nodes.len();
                self.value(depth + 1)?;
                self.current.nodes.truncate(start);
                return self.value(depth + 1);
            }
            // A wide string, which no importer reads.
            15 => (0..input.varint()?).try_for_each(|_| input.varint().map(drop)).map(|()| Node::Null)?,
            other => return Err(Problem::damaged(format_args!("a value is of unknown kind {other}"))),
        };
        self.current.nodes.push(node);
        Ok(())
    }

    #[inline(always)]
    fn list(&mut self, count: u64, depth: u64, head: impl FnOnce(u32) -> Node) -> Result<()> {
        let start = self.current.nodes.len();
        self.current.nodes.push(Node::Null);
        for _ in 0..count {
            self.value(depth + 1)?;
        }
        self.current.nodes[start] = head((self.current.nodes.len() - start - 1) as u32);
        Ok(())
    }
}
