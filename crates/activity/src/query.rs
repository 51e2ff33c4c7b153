//! What happened to occlusion queries.

/// Names a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QueryId(pub u32);

/// A step of a query. The test of a box is a [`Draw`](crate::Draw).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// A count of fragments began.
    Begin(QueryId),
    /// It ended.
    End(QueryId),
    /// The test of a box ended, with this result.
    Tested {
        /// The query.
        query: QueryId,
        /// Some of the box may be visible.
        visible: bool,
    },
    /// The chip took no more commands until the result was known.
    Await(QueryId),
    /// The host waited for the result, and fetched it.
    Read(QueryId),
    /// Work was left out because of a result.
    Skipped {
        /// Groups that were skipped, not counting those inside them.
        groups: u32,
        /// Their triangles.
        triangles: u64,
    },
}
