//! Direct3D 9's queries. The recording holds what the program did with their results, so only their cost is replayed.

use super::values;
use crate::apitrace::Call;
use crate::d3d::resources::Resources;
use crate::error::{Limit, Result};
use crate::sink::Sink;
use fillrate_stream::{Command, QueryId, Rect};
use rustc_hash::FxHashMap;

const QUERIES: Limit = Limit { most: 1 << 16, what: "queries at once" };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Idle,
    Counting,
    Issued,
    /// The program has asked for the result, and was told that it is not ready.
    Polled,
}

struct Query {
    /// None for an event, which only marks a place among the commands.
    id: Option<QueryId>,
    progress: Progress,
}

/// The events and the occlusion queries, by their addresses. Other kinds cost the card nothing.
#[derive(Default)]
pub struct Queries {
    live: FxHashMap<u64, Query>,
    /// Names in the stream that released queries have left.
    spare: Vec<QueryId>,
    named: u32,
}

impl Queries {
    pub fn create(&mut self, call: &Call, sink: &mut Sink) -> Result<()> {
        const EVENT: u32 = 8;
        const OCCLUSION: u32 = 9;
        let (kind, address) = (call.arg(1).u32(), values::output(call.arg(2)));
        self.release(address, sink);
        // Without an address, the program only asks whether the kind exists.
        if address != 0 && matches!(kind, EVENT | OCCLUSION) {
            let id = (kind == OCCLUSION).then(|| self.name());
            self.live.insert(address, Query { id, progress: Progress::Idle });
        }
        QUERIES.check(self.live.len() as u64).map(drop)
    }

    fn name(&mut self) -> QueryId {
        self.spare.pop().unwrap_or_else(|| {
            self.named += 1;
            QueryId(self.named - 1)
        })
    }

    pub fn release(&mut self, address: u64, sink: &mut Sink) {
        if let Some(Query { id: Some(id), progress }) = self.live.remove(&address) {
            if progress == Progress::Counting {
                sink.push(Command::EndQuery(id));
            }
            self.spare.push(id);
        }
    }

    pub fn issue(&mut self, call: &Call, sink: &mut Sink) {
        const BEGIN: u32 = 2;
        let Some(query) = self.live.get_mut(&call.arg(0).u64()) else { return };
        let begins = call.arg(1).u32() & BEGIN != 0;
        if let Some(id) = query.id {
            // An end without a beginning counts nothing.
            if begins || query.progress != Progress::Counting {
                sink.push(Command::BeginQuery(id));
            }
            if !begins {
                sink.push(Command::EndQuery(id));
            }
        }
        query.progress = if begins { Progress::Counting } else { Progress::Issued };
    }

    pub fn get_data(&mut self, call: &Call, resources: &mut Resources, sink: &mut Sink) {
        let is_due = |query: &&mut Query| matches!(query.progress, Progress::Issued | Progress::Polled);
        let Some(query) = self.live.get_mut(&call.arg(0).u64()).filter(is_due) else { return };
        let is_ready = call.result().u32() == 0;
        match (query.id, resources.last_target) {
            (Some(id), _) if is_ready => sink.push(Command::ReadQuery(id)),
            (None, Some(target)) if is_ready && query.progress == Progress::Polled => {
                resources.wait_for(target, Rect::default(), sink)
            }
            _ => {}
        }
        query.progress = if is_ready { Progress::Idle } else { Progress::Polled };
    }
}
