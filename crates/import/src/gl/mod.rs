//! Fixed-function OpenGL, versions 1.0 to 1.5 and the extensions of their time.
//!
//! Each module holds one part of the specification: its state, a table of the functions that set it, and the commands
//! that it becomes. A call only changes state and marks it [`Dirty`]; `update` sends that on before the next draw.
//!
//! OpenGL's window has y upward, and its clip space runs from `-w` to `w` in z. State is stored that way, and converted
//! to the stream's conventions as it is sent. Texture images keep their order of rows.
//!
//! To add a function, give it a row in the `FUNCTIONS` of its module, and call it in a test. `table` lists the modules.

mod buffers;
mod context;
mod contexts;
mod enables;
mod enums;
mod error;
mod fog;
mod fragment;
mod function;
mod ids;
mod lighting;
mod lists;
mod pixels;
mod queries;
mod rasterization;
mod scalar;
mod stacks;
mod table;
#[cfg(test)]
mod tests;
mod texture;
mod transform;
mod units;
mod unsupported;
mod update;
mod vertex;
mod window;

/// What every part of the API needs.
mod prelude {
    pub(super) use super::Gl;
    pub(super) use super::context::Context;
    pub(super) use super::enums::*;
    pub(super) use super::error::{Feature, GlError, GlResult, require};
    pub(super) use super::function::{Args, Function, faces, nth, one_of, set};
    pub(super) use super::update::Dirty;
    pub(super) use fillrate_stream::{self as stream, Color, Command};
}

use crate::api::Importer;
use crate::apitrace::{Call, Handlers};
use crate::budget::Reservation;
use crate::error::Result;
use crate::sink::Sink;
use context::Objects;
use function::Role;
use prelude::*;

pub struct Gl {
    /// The context of the thread that made the last call, and the objects that it shares.
    cx: Box<Context>,
    objects: Objects,
    /// All other contexts.
    contexts: contexts::Contexts,
    drawables: window::drawables::Drawables,
    configs: window::config::Configs,
    device_contexts: window::wgl::DeviceContexts,

    functions: Handlers<Function>,
    call_stack: lists::CallStack,
    dirty: Dirty,
    inputs: vertex::VertexInputs,
    budget: Reservation,
    ids: ids::Ids,
    sink: Sink,
}

impl Gl {
    pub fn new(memory_limit: u64) -> Self {
        Self {
            cx: Box::default(),
            objects: Objects::default(),
            contexts: Default::default(),
            drawables: Default::default(),
            configs: Default::default(),
            device_contexts: Default::default(),
            functions: Handlers::default(),
            call_stack: Default::default(),
            dirty: Dirty::all(),
            inputs: Default::default(),
            budget: Reservation::with_limit(memory_limit),
            ids: Default::default(),
            sink: Sink::default(),
        }
    }

    #[inline]
    fn dispatch(&mut self, function: &Function, call: &Call) -> GlResult {
        match function.role {
            Role::WindowSystem => self.execute(function, call),
            _ if !self.contexts.has_current() => Err(GlError::Rejected),
            Role::Listed | Role::Unpacking | Role::Nested if !self.compile_call(function, call)? => Ok(()),
            _ => self.execute(function, call),
        }
    }

    /// Runs a call from the program or from a display list.
    #[inline]
    fn execute(&mut self, function: &Function, call: &Call) -> GlResult {
        require(!self.cx.assembler.is_open() || function.role.allowed_in_primitive())?;
        (function.run)(self, &Args::new(call, function.suffix))?;
        self.dirty |= function.dirty;
        Ok(())
    }
}

impl Importer for Gl {
    #[inline]
    fn call(&mut self, call: &Call) -> Result<()> {
        self.follow_thread(call.thread());
        let function = self.functions.get(call, table::look_up);
        self.dispatch(&function, call).or_else(|error| error.report(call.name, &mut self.sink))
    }

    #[inline]
    fn resume(&mut self) -> Result<bool> {
        if self.call_stack.is_idle() { Ok(false) } else { self.run_lists().map(|()| true) }
    }

    #[inline]
    fn sink(&mut self) -> &mut Sink {
        &mut self.sink
    }
}
