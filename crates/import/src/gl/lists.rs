//! Display lists.
//!
//! A list keeps most calls as they were recorded, and its primitives as finished geometry that every draw shares.
//! Lists run from a stack of their own, a step at a time, so one call can give any number of commands in little memory.

use super::function::Role;
use super::pixels::unpack::Unpack;
use super::prelude::*;
use super::scalar::Scalar;
use super::vertex::immediate::{Assembler, Step};
use super::vertex::{Current, Geometry, slot};
use crate::apitrace::{Call, SavedCall};
use crate::budget::Reservation;
use crate::error::{Limit, Result};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const FUNCTIONS: &[Function] = &[
    Function::direct("glNewList", begin),
    Function::direct("glEndList", end),
    Function::direct("glDeleteLists", |gl, a| {
        let (lists, range) = (&mut gl.objects.lists.0, a.u32(0)..a.u32(0).saturating_add(a.count(1)?));
        while let Some((&name, _)) = lists.range(range.clone()).next() {
            lists.remove(&name);
        }
        Ok(())
    }),
    Function::listed("glListBase", |gl, a| set(&mut gl.cx.list_base, a.u32(0))),
    Function::nested("glCallList", |gl, a| gl.call_lists(std::iter::once(a.u32(0)))),
    Function::nested("glCallLists", call_lists),
];

/// OpenGL ignores a call from deeper than this.
const NESTING: u32 = 64;
/// Fonts are indexed by 16 bits.
const GLYPHS: u32 = 1 << 16;
const EXPANSION: Limit = Limit { most: 1 << 24, what: "display list entries run by one call" };
const WAITING: Limit = Limit { most: 1 << 20, what: "display lists named by one call" };

enum Entry {
    Vertex(Step),
    Geometry(Box<Geometry>),
    Call(Box<ListedCall>),
    /// A glyph of a font that the recording lacks.
    MissingGlyph,
}

struct ListedCall {
    function: Function,
    name: Box<str>,
    call: SavedCall,
    unpack: Option<Unpack>,
}

impl Entry {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Vertex(_) | Self::MissingGlyph => 0,
                Self::Geometry(geometry) => size_of::<Geometry>() + geometry.bytes(),
                Self::Call(listed) => size_of::<ListedCall>() + listed.name.len() + listed.call.bytes(),
            }
    }
}

struct List {
    entries: Vec<Entry>,
    reservation: Reservation,
}

impl List {
    fn new(budget: &Reservation) -> Result<Self> {
        Ok(Self { entries: Vec::new(), reservation: budget.reserve(size_of::<Self>() as u64)? })
    }

    fn push(&mut self, entry: Entry) -> Result<()> {
        self.reservation.grow(entry.bytes() as u64).map(|()| self.entries.push(entry))
    }
}

#[derive(Default)]
pub struct Lists(BTreeMap<u32, Arc<List>>);

/// The list that is being made.
pub struct Compiling {
    name: u32,
    list: List,
    also_execute: bool,
}

struct Frame {
    list: Arc<List>,
    next: usize,
    depth: u32,
}

/// The lists that have been called and have not finished. The last is the one that is running.
#[derive(Default)]
pub struct CallStack {
    frames: Vec<Frame>,
    steps: u64,
}

impl CallStack {
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.frames.is_empty()
    }
}

impl Gl {
    /// Adds an entry to the list that is being made, if there is one, and says whether to carry it out now.
    #[inline]
    fn compile(&mut self, entry: impl FnOnce() -> Entry) -> GlResult<bool> {
        let Some(compiling) = &mut self.cx.compiling else { return Ok(true) };
        compiling.list.push(entry())?;
        Ok(compiling.also_execute)
    }

    #[inline]
    pub(super) fn compile_step(&mut self, step: Step) -> GlResult<bool> {
        self.compile(|| Entry::Vertex(step))
    }

    pub(super) fn compile_geometry(&mut self, geometry: &Geometry) -> GlResult<bool> {
        self.compile(|| Entry::Geometry(Box::new(geometry.clone())))
    }

    #[inline]
    pub(super) fn compile_call(&mut self, function: &Function, call: &Call) -> GlResult<bool> {
        let unpack = (function.role == Role::Unpacking).then_some(self.cx.unpack);
        let listed = || ListedCall { function: *function, name: call.name.into(), call: call.save(), unpack };
        self.compile(|| Entry::Call(Box::new(listed())))
    }

    /// Stands in for the lists that the window system makes of a font, so that the frames that call them are unsound.
    pub(super) fn define_missing_glyphs(&mut self, first: u32, count: u32) -> GlResult {
        let mut glyph = List::new(&self.budget)?;
        glyph.push(Entry::MissingGlyph)?;
        let (names, lists) = (first..first.saturating_add(count.min(GLYPHS)), &mut self.objects.lists.0);
        glyph.reservation.grow((names.len() * size_of::<(u32, Arc<List>)>()) as u64)?;
        let glyph = Arc::new(glyph);
        for name in names {
            lists.entry(name).or_insert_with(|| glyph.clone());
        }
        Ok(())
    }

    fn call_lists(&mut self, names: impl DoubleEndedIterator<Item = u32>) -> GlResult {
        let CallStack { frames, steps } = &mut self.call_stack;
        let depth = frames.last().map_or(0, |frame| frame.depth) + 1;
        if depth == 1 {
            *steps = 0;
        }
        require(depth <= NESTING)?;
        for name in names.rev() {
            *steps += 1;
            WAITING.check(frames.len() as u64 + 1)?;
            frames.extend(self.objects.lists.0.get(&name).map(|list| Frame { list: list.clone(), next: 0, depth }));
        }
        Ok(())
    }

    /// Runs the innermost list until it gives a command, calls another, or ends.
    pub(super) fn run_lists(&mut self) -> Result<()> {
        let Some(top) = self.call_stack.frames.len().checked_sub(1) else { return Ok(()) };
        let Frame { list, next, .. } = &self.call_stack.frames[top];
        for entry in &list.clone().entries[*next..] {
            self.call_stack.frames[top].next += 1;
            self.call_stack.steps += 1;
            EXPANSION.check(self.call_stack.steps)?;
            let (result, name) = match entry {
                Entry::Vertex(step) => (self.step(*step), "glCallList"),
                Entry::Geometry(geometry) => (self.draw_geometry(geometry), "glCallList"),
                Entry::Call(listed) => (self.run_listed(listed), &*listed.name),
                Entry::MissingGlyph => (Err(GlError::MissingGlyph), "glCallList"),
            };
            result.or_else(|error| error.report(name, &mut self.sink))?;
            if !self.sink.is_empty() || self.call_stack.frames.len() > top + 1 {
                return Ok(());
            }
        }
        self.call_stack.frames.pop();
        Ok(())
    }

    fn run_listed(&mut self, listed: &ListedCall) -> GlResult {
        let unpack = self.cx.unpack;
        self.cx.unpack = listed.unpack.unwrap_or(unpack);
        let result = self.execute(&listed.function, &listed.call.call(&listed.name));
        self.cx.unpack = unpack;
        result
    }
}

fn begin(gl: &mut Gl, a: &Args) -> GlResult {
    let also_execute = one_of(a.u32(1), &[GL_COMPILE, GL_COMPILE_AND_EXECUTE])? == GL_COMPILE_AND_EXECUTE;
    require(a.u32(0) != 0 && gl.cx.compiling.is_none())?;
    set(&mut gl.cx.compiling, Some(Compiling { name: a.u32(0), list: List::new(&gl.budget)?, also_execute }))
}

fn end(gl: &mut Gl, _: &Args) -> GlResult {
    let Compiling { name, list: List { entries, .. }, .. } = gl.cx.compiling.take().ok_or(GlError::Rejected)?;
    let mut optimizer = Optimizer::new(List::new(&gl.budget)?);
    entries.into_iter().try_for_each(|entry| optimizer.push(entry))?;
    optimizer.keep_steps()?;

    let uploaded = |entry: &Entry| if let Entry::Geometry(geometry) = entry { geometry.bytes() as u64 } else { 0 };
    if let bytes @ 1.. = optimizer.list.entries.iter().map(uploaded).sum() {
        gl.sink.push(Command::UploadGeometry(bytes));
    }
    gl.objects.lists.0.insert(name, Arc::new(optimizer.list));
    Ok(())
}

/// Replaces a list's `glBegin` to `glEnd` sequences with finished geometry. A sequence stays as it is if some of its
/// vertices take a value from the list's caller and others do not.
struct Optimizer {
    list: List,
    /// The primitive so far.
    steps: Vec<Step>,
    /// The current values, and a bit for each slot that the list itself has set.
    values: Current,
    known: u16,
    /// The entries so far end between a `glBegin` and its `glEnd`.
    in_primitive: bool,
}

impl Optimizer {
    fn new(list: List) -> Self {
        Self { list, steps: Vec::new(), values: Current::default(), known: 0, in_primitive: false }
    }

    fn push(&mut self, entry: Entry) -> GlResult {
        let was_in_primitive = self.in_primitive;
        if let Entry::Vertex(step @ (Step::Begin(_) | Step::End)) = entry {
            self.in_primitive = matches!(step, Step::Begin(_));
        }
        match entry {
            Entry::Vertex(step @ Step::Begin(_)) if !was_in_primitive => self.steps.push(step),
            Entry::Vertex(step @ Step::Set(..)) if !self.steps.is_empty() => self.steps.push(step),
            Entry::Vertex(Step::End) if !self.steps.is_empty() => self.finish_primitive()?,
            Entry::Vertex(Step::Set(slot, _, value)) => {
                self.values.0[usize::from(slot)] = value;
                self.known |= 1 << slot;
                self.list.push(entry)?;
            }
            // Any other call may set anything, if only by calling a list.
            _ => {
                self.keep_steps()?;
                self.list.push(entry)?;
            }
        }
        Ok(())
    }

    /// Leaves the primitive so far to be optimizer each time that the list runs.
    fn keep_steps(&mut self) -> GlResult {
        self.known = 0;
        Ok(self.steps.drain(..).try_for_each(|step| self.list.push(Entry::Vertex(step)))?)
    }

    fn finish_primitive(&mut self) -> GlResult {
        let (mut assembler, mut touched) = (Assembler::default(), 0u16);
        for step in &self.steps {
            match *step {
                Step::Begin(primitive) => assembler.begin(primitive)?,
                Step::Set(slot, size, value) => {
                    if !assembler.has_vertices() {
                        self.known |= 1 << slot;
                    }
                    touched |= 1 << slot;
                    assembler.set(&mut self.values, slot.into(), size, value)?;
                }
                Step::Restart | Step::End => {}
            }
        }
        touched &= !(1 << slot::POSITION);
        if touched & !self.known != 0 {
            self.steps.push(Step::End);
            return self.keep_steps();
        }
        self.steps.clear();
        // The last values stay current after the primitive. They are set before it, since the geometry stores only the
        // properties that vary, and takes the others from the current values.
        for slot in slot::each(touched) {
            self.list.push(Entry::Vertex(Step::Set(slot as u8, 4, self.values.0[slot])))?;
        }
        Ok(self.list.push(Entry::Geometry(Box::new(assembler.geometry()?)))?)
    }
}

fn call_lists(gl: &mut Gl, a: &Args) -> GlResult {
    let (scalar, width) = match nth(a.u32(1), GL_2_BYTES, 3) {
        Ok(extra) => (None, 2 + extra),
        Err(_) => Scalar::of(a.u32(1)).map(|scalar| (Some(scalar), scalar.bytes()))?,
    };
    let (count, base) = (a.count(0)? as usize, gl.cx.list_base);
    let bytes = a.arg(2).bytes().unwrap_or_default().get(..count * width).ok_or(GlError::MissingData)?;
    let offset = |bytes: &[u8]| match scalar {
        Some(scalar) => scalar.read(bytes) as i64 as u32,
        None => bytes.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte)),
    };
    gl.call_lists(bytes.chunks_exact(width).map(|bytes| base.wrapping_add(offset(bytes))))
}
