//! Occlusion queries, and the groups of commands that depend on them.
//!
//! A query has one result: a count of fragments. It stands, from frame to frame, until the query is made again.

use serde::{Deserialize, Serialize};

/// Names a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct QueryId(pub u32);

record! {
    /// Asks whether anything inside a box could pass the depth test, and writes nothing. The result is 1 or 0.
    ///
    /// The target, the matrices, the viewport, the scissor and the depth comparison apply. The answer errs only towards 1:
    /// after 0, no filled polygon without a depth bias that lies in the box would write a pixel.
    pub struct TestBox {
        /// The query that takes the result.
        query: QueryId = QueryId(0),
        /// The least corner, in object space.
        least: [f32; 3] = [0.0; 3],
        /// The greatest corner.
        most: [f32; 3] = [0.0; 3],
    }
}

record! {
    /// Starts commands that depend on a query, up to the matching [`Command::EndGroup`](crate::Command::EndGroup) or the
    /// end of the frame. Groups nest.
    ///
    /// A group that is skipped [paints](crate::Command::paints) nothing and makes no queries. Its state and its
    /// resources still take effect, so what follows does not depend on the result. Without a result it is carried out.
    pub struct Group {
        /// It is skipped if this query found no fragment.
        query: QueryId = QueryId(0),
        /// It is skipped if the query found some instead.
        inverted: bool = false,
        /// Triangles of the group that the stream leaves out, since its maker knows them to be hidden.
        omitted_triangles: u64 = 0,
    }
}
