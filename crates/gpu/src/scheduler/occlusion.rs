//! Reads the results of queries off the record of each batch, once it is drawn.
//!
//! Bands draw all of a box's faces. The chip stops at the first visible pixel, so the rest is cut from the record here.

use fillrate_activity::{Band, Batch, Block, Event, Query, QueryId, Work};
use std::collections::HashMap;
use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct Occlusion {
    results: HashMap<QueryId, u64>,
    /// Fragments that have passed while any count was open.
    passed: u64,
    /// The open counts, each with what `passed` was when it began.
    open: HashMap<QueryId, u64>,
    /// The latest draw, if it is the test of a box.
    box_test: Option<BoxTest>,
    /// Some queued work will give a result.
    pub pending: bool,
}

#[derive(Clone, Copy, Debug)]
struct BoxTest {
    query: QueryId,
    /// Its primitives that are not yet drawn.
    left: usize,
    visible: bool,
}

impl Occlusion {
    /// Takes note of work that is being queued.
    pub fn expect(&mut self, work: &Work) {
        self.pending |= match work {
            Work::Draw(draw) => draw.box_test.is_some(),
            work => matches!(work, Work::Query(Query::End(_) | Query::Tested { .. })),
        };
    }

    pub fn result(&self, query: QueryId) -> Option<u64> {
        self.results.get(&query).copied()
    }

    /// Takes the next batch, and adds the result of each box to it.
    pub fn read(&mut self, batch: &mut Batch) {
        if !self.pending
            && self.open.is_empty()
            && !batch.events.iter().any(|event| matches!(event.work, Work::Query(_)))
        {
            return;
        }
        for event in std::mem::take(&mut batch.events) {
            let (call, tested) = (event.call, self.follow(&event.work, &mut batch.bands));
            batch.events.push(event);
            if let Some(BoxTest { query, visible, .. }) = tested {
                self.results.insert(query, visible.into());
                batch.events.push(Event { call, work: Work::Query(Query::Tested { query, visible }) });
            }
        }
    }

    /// Gives the test of a box that this work completes.
    fn follow(&mut self, work: &Work, bands: &mut [Band]) -> Option<BoxTest> {
        match work {
            Work::Query(Query::Begin(query)) => _ = self.open.insert(*query, self.passed),
            Work::Query(Query::End(query)) => {
                self.results.extend(self.open.remove(query).map(|start| (*query, self.passed - start)));
            }
            Work::Query(Query::Tested { query, visible }) => _ = self.results.insert(*query, u64::from(*visible)),
            Work::Draw(draw) => {
                let left = draw.primitives.len() + draw.primitives_to_come as usize;
                self.box_test = draw.box_test.map(|query| BoxTest { query, left, visible: false });
                return self.primitives(&draw.primitives, bands);
            }
            Work::Continue(primitives) => return self.primitives(primitives, bands),
            _ => {}
        }
        None
    }

    fn primitives(&mut self, primitives: &Range<u32>, bands: &mut [Band]) -> Option<BoxTest> {
        if let Some(test) = &mut self.box_test {
            test.left -= primitives.len();
            test.visible = stop_at_first_visible(primitives, bands, test.visible);
        } else if !self.open.is_empty() {
            let blocks = bands.iter().flat_map(|band| &band.blocks[within(&band.blocks, primitives)]);
            self.passed += blocks.map(|block| u64::from(block.written.count_ones())).sum::<u64>();
        }
        self.box_test.take_if(|test| test.left == 0)
    }
}

/// Drops the blocks of these primitives that follow the first visible one, and says whether there is one.
fn stop_at_first_visible(primitives: &Range<u32>, bands: &mut [Band], mut found: bool) -> bool {
    for primitive in primitives.clone() {
        for Band { blocks, .. } in &mut *bands {
            let own = within(blocks, &(primitive..primitive + 1));
            let visible = || blocks[own.clone()].iter().position(|block| block.written != 0).map(|index| index + 1);
            if let Some(kept) = if found { Some(0) } else { visible() } {
                blocks.drain(own.start + kept..own.end);
                found = true;
            }
        }
    }
    found
}

fn within(blocks: &[Block], primitives: &Range<u32>) -> Range<usize> {
    let first_from = |primitive| blocks.partition_point(|block| block.primitive < primitive);
    first_from(primitives.start)..first_from(primitives.end)
}
