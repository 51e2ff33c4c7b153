//! Occlusion queries, as OpenGL 1.5 and NV_occlusion_query have them, and conditional rendering.
//!
//! The recording holds what the program did with the answers, so replaying a query only charges for it. Timers and other
//! kinds of query are passed over.

use super::prelude::*;
use fillrate_stream::{Group, QueryId};

pub const FUNCTIONS: &[Function] = &[
    Function::listed("glBeginQuery", |gl, a| if counts_samples(a.u32(0)) { begin(gl, a.u32(1)) } else { Ok(()) }),
    Function::listed("glEndQuery", |gl, a| if counts_samples(a.u32(0)) { end(gl) } else { Ok(()) }),
    Function::direct("glGetQueryObjectiv", read),
    Function::direct("glGetQueryObjectuiv", read),
    Function::direct("glGetQueryObjecti64v", read),
    Function::direct("glGetQueryObjectui64v", read),
    Function::listed("glBeginOcclusionQuery", |gl, a| begin(gl, a.u32(0))),
    Function::listed("glEndOcclusionQuery", |gl, _| end(gl)),
    Function::direct("glGetOcclusionQueryiv", read),
    Function::direct("glGetOcclusionQueryuiv", read),
    Function::listed("glBeginConditionalRender", begin_conditional),
    Function::listed("glEndConditionalRender", |gl, _| {
        require(std::mem::take(&mut gl.cx.queries.conditional))?;
        gl.sink.push(Command::EndGroup);
        Ok(())
    }),
];

/// The occlusion queries of one context.
#[derive(Default)]
pub struct Queries {
    /// Those that have been begun, by name. Deleted ones stay, since the program will be given their names again.
    ids: rustc_hash::FxHashMap<u32, QueryId>,
    active: Option<QueryId>,
    conditional: bool,
}

impl Queries {
    fn finished(&self, name: u32) -> GlResult<QueryId> {
        self.ids.get(&name).copied().filter(|&id| self.active != Some(id)).ok_or(GlError::Rejected)
    }
}

fn counts_samples(target: u32) -> bool {
    matches!(target, GL_SAMPLES_PASSED | GL_ANY_SAMPLES_PASSED | GL_ANY_SAMPLES_PASSED_CONSERVATIVE)
}

fn begin(gl: &mut Gl, name: u32) -> GlResult {
    let Queries { ids, active, .. } = &mut gl.cx.queries;
    require(name != 0 && active.is_none())?;
    let id = match ids.get(&name) {
        Some(&id) => id,
        None => *ids.entry(name).or_insert(gl.ids.next_query()?),
    };
    *active = Some(id);
    gl.sink.push(Command::BeginQuery(id));
    Ok(())
}

fn end(gl: &mut Gl) -> GlResult {
    gl.sink.push(Command::EndQuery(gl.cx.queries.active.take().ok_or(GlError::Rejected)?));
    Ok(())
}

/// Only asking for the result waits. Asking whether it is ready does not.
fn read(gl: &mut Gl, a: &Args) -> GlResult {
    if a.u32(1) == GL_QUERY_RESULT {
        gl.sink.push(Command::ReadQuery(gl.cx.queries.finished(a.u32(0))?));
    }
    Ok(())
}

/// The modes that need not wait for the result do so too, as they may.
fn begin_conditional(gl: &mut Gl, a: &Args) -> GlResult {
    let inverted = nth(a.u32(1), GL_QUERY_WAIT, 8)? >= 4;
    let query = gl.cx.queries.finished(a.u32(0))?;
    require(!std::mem::replace(&mut gl.cx.queries.conditional, true))?;
    gl.sink.push(Command::BeginGroup(Group::default().with_query(query).with_inverted(inverted)));
    Ok(())
}
