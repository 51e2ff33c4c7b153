//! What occlusion queries cost: whoever needs a result waits until the last fragment before it has left the pipeline.

use crate::cost::DrawKind;
use crate::timeline::Packet;
use crate::units::Units;
use fillrate_activity::Query;

/// A stream can claim any number of omitted triangles. Beyond this many in a frame, sums of frames could overflow.
const MOST_SKIPPED: u64 = 1 << 42;

/// Costs one step of a query. Returns its kind, if it takes time.
pub(crate) fn perform(query: Query, Units { timelines, memory, .. }: &mut Units) -> Option<DrawKind> {
    let stats = &mut timelines.stats.queries;
    match query {
        Query::Begin(_) => {}
        Query::End(query) => {
            stats.counts += 1;
            timelines.each(|timeline| timeline.finish_query(query));
        }
        Query::Tested { query, visible } => {
            stats.boxes_tested += 1;
            stats.boxes_culled += u64::from(!visible);
            timelines.each(|timeline| timeline.finish_query(query));
        }
        Query::Skipped { groups, triangles } => {
            let counted = triangles.min(MOST_SKIPPED - timelines.triangles_skipped);
            timelines.triangles_skipped += counted;
            stats.groups_skipped += u64::from(groups);
            stats.triangles_skipped += counted;
        }
        Query::Await(query) => timelines.each(|timeline| timeline.await_on_chip(query)),
        Query::Read(query) => {
            stats.reads += 1;
            timelines.each(|timeline| timeline.await_on_host(query));
            timelines.send(Packet::default(), memory);
            return Some(DrawKind::Query);
        }
    }
    None
}
