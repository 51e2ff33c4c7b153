//! Occlusion queries, and the skipping of groups by their results.

use crate::context::Context;
use crate::driver::Frontend;
use crate::job::{DrawJob, Job, Shape};
use crate::limits::{Error, check_count};
use fillrate_activity::{self as activity, Query, Work};
use fillrate_stream::limits::{MAX_GROUP_DEPTH, MAX_OPEN_QUERIES, MAX_QUERIES};
use fillrate_stream::{
    Channels, Command, Compare, DepthBias, Draw, Group, Output, Polygons, QueryId, State, TestBox, Vertices,
    WarningKind,
};
use fillrate_transform::Hull;
use std::sync::Arc;

impl Frontend {
    /// The query whose result decides the group that the last command began, if it began one. Unless it is
    /// [answered](Self::answer), the group is carried out.
    pub fn question(&self) -> Option<activity::QueryId> {
        self.queries.undecided.as_ref().map(|group| id(group.query))
    }

    /// Takes the result that [`question`](Self::question) asked for, and gives the job that records a skip.
    pub fn answer(&mut self, fragments: u64) -> Option<Job> {
        let group = self.queries.undecided.take().filter(|group| (fragments > 0) == group.inverted)?;
        self.queries.skips_within = Some(self.queries.depth - 1);
        // An inverted group holds what to do about hidden things, so skipping it culls nothing.
        (!group.inverted).then(|| record(Query::Skipped { groups: 1, triangles: group.omitted_triangles }))
    }

    /// Follows the groups, and says whether that is all that there is to do for a command.
    pub(crate) fn follow_groups(&mut self, command: &Command) -> Result<bool, Error> {
        self.queries.undecided = None;
        let skipping = self.queries.skips_within.is_some();
        let triangles = match command {
            Command::BeginGroup(group) => {
                self.queries.depth += 1;
                check_count("groups inside one another", self.queries.depth, MAX_GROUP_DEPTH)?;
                if !skipping {
                    self.begin_group(group);
                    return Ok(true);
                }
                group.omitted_triangles
            }
            Command::EndGroup => {
                match self.queries.depth.checked_sub(1) {
                    Some(depth) => self.queries.depth = depth,
                    None => self.warnings.add(WarningKind::Ignored, "groups were ended that had not begun"),
                }
                self.queries.skips_within.take_if(|depth| *depth == self.queries.depth);
                0
            }
            Command::Present(_) => {
                (self.queries.depth, self.queries.skips_within) = (0, None);
                return Ok(false);
            }
            _ if !(skipping && command.is_conditional()) => return Ok(false),
            Command::Draw(draw) => fillrate_transform::primitive_count(draw) as u64,
            _ => 0,
        };
        self.jobs.extend((triangles > 0).then(|| record(Query::Skipped { groups: 0, triangles })));
        Ok(true)
    }

    fn begin_group(&mut self, group: &Group) {
        if self.chip.queries {
            self.jobs.push(record(Query::Await(id(group.query))));
            self.queries.undecided = Some(group.clone());
        } else if group.omitted_triangles > 0 {
            let message = "the chip has no occlusion queries (`queries`), and would have to draw hidden triangles that \
                           the log leaves out; it is charged only for the rest";
            self.warnings.add(WarningKind::MissingFeature, message);
        } else {
            let message =
                "the chip has no occlusion queries (`queries`), so it drew everything that they might have culled";
            self.warnings.add(WarningKind::Fallback, message);
        }
    }

    pub(crate) fn begin_query(&mut self, query: QueryId) -> Result<(), Error> {
        self.note_made(query)?;
        self.record_query(Query::Begin(id(query)));
        self.queries.counting.insert(query);
        check_count("queries that count at once", self.queries.counting.len(), MAX_OPEN_QUERIES)
    }

    pub(crate) fn end_query(&mut self, query: QueryId) {
        if self.queries.counting.remove(&query) {
            self.record_query(Query::End(id(query)));
        }
    }

    pub(crate) fn read_query(&mut self, query: QueryId) {
        if !self.chip.queries {
            let message = "the chip has no occlusion queries (`queries`); the program read their results, at no charge";
            self.warnings.add(WarningKind::MissingFeature, message);
        }
        self.record_query(Query::Read(id(query)));
    }

    pub(crate) fn test_box(&mut self, &TestBox { query, least, most, .. }: &TestBox) -> Result<(), Error> {
        self.note_made(query)?;
        if !self.chip.queries {
            return Ok(());
        }
        self.ready_depth(self.state.depth.is_some(), false)?;
        let state = box_state(&self.state);
        let context = self.target().map(|target| Context::new(&state, target, false, &self.textures, &self.chip));
        let hull = context.as_ref().map_or(Hull::Unbounded, |context| Hull::new([least, most], &context.draw_state()));
        match (context, hull) {
            (Some(context), Hull::Faces { corners, indices }) => {
                let vertices = Vertices::default().with_position(corners.into_iter().collect());
                let faces = Draw::default().with_vertices(vertices).with_indices(Some(indices.into()));
                self.jobs.push(Job::Draw(DrawJob {
                    context: Arc::new(context),
                    shape: Shape::Primitives(Box::new(faces)),
                    driver: self.sent_state.send(&self.state),
                    box_test: Some(id(query)),
                    needs_color: true,
                }));
            }
            (_, hull) => self.record_query(Query::Tested { query: id(query), visible: hull != Hull::Outside }),
        }
        Ok(())
    }

    fn note_made(&mut self, query: QueryId) -> Result<(), Error> {
        self.queries.made.insert(query);
        check_count("queries", self.queries.made.len(), MAX_QUERIES)
    }

    fn record_query(&mut self, query: Query) {
        self.jobs.extend(self.chip.queries.then(|| record(query)));
    }
}

/// The state that a box is tested with: it writes nothing, and wins ties and roundings of depth.
fn box_state(drawing: &State) -> State {
    /// The rounding of a transformed depth in single precision, with room to spare.
    const ROUNDING: f32 = 1.0 / (1 << 20) as f32;
    let (compare, nearer) = match drawing.depth.map(|depth| depth.compare) {
        Some(Compare::Less | Compare::LessEqual | Compare::Equal) => (Some(Compare::LessEqual), -1.0),
        Some(Compare::Greater | Compare::GreaterEqual) => (Some(Compare::GreaterEqual), 1.0),
        _ => (None, 0.0),
    };
    let mut state = State::default();
    (state.target, state.viewport, state.scissor) = (drawing.target.clone(), drawing.viewport.clone(), drawing.scissor);
    (state.model_view, state.projection) = (drawing.model_view, drawing.projection);
    state.depth = drawing.depth.zip(compare).map(|(depth, compare)| depth.with_compare(compare).with_write(false));
    state.polygons =
        Polygons::default().with_bias(DepthBias { steps: nearer, slope: 0.0 }).with_depth_offset(nearer * ROUNDING);
    state.output = Output::default().with_mask(Channels::empty());
    state
}

fn id(query: QueryId) -> activity::QueryId {
    activity::QueryId(query.0)
}

fn record(query: Query) -> Job {
    Job::Record(Work::Query(query))
}
