//! What the driver remembers of queries and groups.

use fillrate_stream::{Group, QueryId};
use rustc_hash::FxHashSet;

#[derive(Debug, Default)]
pub(crate) struct Queries {
    /// Every query that has been begun or tested.
    pub made: FxHashSet<QueryId>,
    pub counting: FxHashSet<QueryId>,
    /// The groups that are open.
    pub depth: usize,
    /// How many of those lie outside the one that is being skipped, if one is.
    pub skips_within: Option<usize>,
    /// The group that has just begun, if it waits for a result.
    pub undecided: Option<Group>,
}
