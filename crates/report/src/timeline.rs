//! The frames, their draws and the units that limited them, in Chrome's trace format, which Perfetto opens.

use fillrate_gpu::{Frame, FrameCost, Stats};
use serde_json::{Value, json};
use std::io::{self, Write};

const FRAME_TRACK: usize = 1;
const DRAW_TRACK: usize = 2;
const FIRST_UNIT_TRACK: usize = 3;

/// Writes a timeline frame by frame. The reported frames follow one another without gaps.
#[derive(Debug)]
pub struct Timeline<W> {
    out: W,
    /// Whole nanoseconds, so that rounding never makes a slice overlap the next.
    now: u64,
}

impl<W: Write> Timeline<W> {
    /// Starts the timeline of a chip.
    pub fn new(mut out: W, chip: &str) -> io::Result<Self> {
        let process = json!({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": chip}});
        write!(out, "{{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n{process}")?;
        let mut timeline = Self { out, now: 0 };
        let units = Stats::default().limited_by.units().map(|(unit, _)| format!("limited by {unit}"));
        for (track, name) in (FRAME_TRACK..).zip(["frames".to_owned(), "draws".to_owned()].into_iter().chain(units)) {
            timeline
                .event(json!({"ph": "M", "name": "thread_name", "pid": 1, "tid": track, "args": {"name": name}}))?;
        }
        Ok(timeline)
    }

    /// Adds a frame and its draws. Within a draw, the units' shares are laid end to end in the pipeline's order.
    pub fn add(&mut self, frame: &Frame, cost: &FrameCost) -> io::Result<()> {
        let (start, length) = (self.now, cost.stats.seconds * 1e9);
        let at = |cycles: u64| start.saturating_add((length * cycles as f64 / cost.stats.cycles.max(1) as f64) as u64);
        self.now = at(cost.stats.cycles);
        let name = format!("frame {}{}", frame.index, if cost.unsound { " (unsound)" } else { "" });
        self.slice(FRAME_TRACK, &name, [start, self.now], details(&cost.stats))?;

        let mut cycles = 0;
        for draw in &cost.draws {
            let mut args = details(&draw.stats);
            (args["draw"], args["call"]) = (json!(draw.index), json!(draw.call));
            self.slice(DRAW_TRACK, &draw.kind.to_string(), [at(cycles), at(cycles + draw.stats.cycles)], args)?;
            for (track, (unit, share)) in (FIRST_UNIT_TRACK..).zip(draw.stats.limited_by.units()) {
                if share > 0 {
                    self.slice(track, unit, [at(cycles), at(cycles + share)], json!({"draw": draw.index}))?;
                    cycles += share;
                }
            }
        }
        Ok(())
    }

    /// Ends the timeline and hands back its output.
    pub fn finish(mut self) -> io::Result<W> {
        writeln!(self.out, "\n]}}")?;
        Ok(self.out)
    }

    fn slice(&mut self, track: usize, name: &str, [start, end]: [u64; 2], args: Value) -> io::Result<()> {
        let (ts, dur) = (start as f64 / 1e3, (end - start) as f64 / 1e3);
        self.event(json!({"ph": "X", "name": name, "pid": 1, "tid": track, "ts": ts, "dur": dur, "args": args}))
    }

    fn event(&mut self, event: Value) -> io::Result<()> {
        write!(self.out, ",\n{event}")
    }
}

fn details(stats: &Stats) -> Value {
    json!({
        "limited_by": stats.limited_by.most(),
        "triangles": stats.triangles,
        "fragments": stats.fragments.rasterized,
        "bytes": stats.bytes.total,
    })
}
