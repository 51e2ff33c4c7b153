//! The figures that sum up a run, for the terminal and the page alike.

use crate::units::{self, NO_FIGURE, megabytes, milliseconds, ratio};
use crate::{FrameReport, Run, counters};
use fillrate_gpu::Stats;

pub(crate) const BUS_USE: &str = "All clients' bytes, against what the memory bus carries if it never waits.";
pub(crate) const RANGE: &str = "Where the real card's rate probably lies, by the model's error on its family of cards.";
pub(crate) const NO_PROGRAM_TIME: &str = "The program's own time is in no log, and is left out, so a real PC may be \
    slower. The key host.frame_ms adds it.";
pub(crate) const LOADING: &str = "A rate with loading includes the upload of textures and geometry, which steady play \
    would not repeat. To leave that out, rate later frames.";
pub(crate) const TILER_TIME: &str = "On a tiler, a draw's time is paid when its scene is rendered, and counts for \
    the command that ends the scene, mostly the present. Judge a draw by its triangles and fragments.";
pub(crate) const REJECTED: &str = "Fragments thrown away before shading: by hierarchical Z, early Z or a tiler.";
pub(crate) const OVERDRAW: &str = "Fragments for each pixel of the window.";

/// Figures that belong together.
pub(crate) struct Section {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

/// One figure, with its unit, for each run.
pub(crate) struct Row {
    pub label: String,
    pub meaning: &'static str,
    pub cells: Vec<String>,
}

/// The summary of these runs. A row that says nothing of any is left out.
pub(crate) fn sections(runs: &[Run]) -> Vec<Section> {
    type Fill = fn(&mut Rows);
    let sections: [(&str, Fill); 9] = [
        ("Speed", speed),
        ("Share of the time limited by", limits),
        ("Work in a frame", work),
        ("Video memory traffic in a frame", traffic),
        ("Memory bus", bus),
        ("Cache hits", caches),
        ("HyperZ", hyperz),
        ("Deferred rendering", tiler),
        ("Occlusion queries", queries),
    ];
    let section = |(title, fill): (_, Fill)| {
        let mut rows = Rows { runs, rows: Vec::new() };
        fill(&mut rows);
        (!rows.rows.is_empty()).then_some(Section { title, rows: rows.rows })
    };
    sections.into_iter().filter_map(section).collect()
}

/// The fragments that were thrown away before shading, by any means.
pub(crate) fn rejected(stats: &Stats) -> u64 {
    stats.fragments.hier_z_culled + stats.fragments.early_z_culled
}

/// What a reader calls a unit of `limited_by`.
pub(crate) fn unit_name(unit: &str) -> &str {
    match unit {
        "host" => "the host processor",
        "bus" => "the AGP bus",
        "transform" => "transform and lighting",
        "setup" => "triangle setup",
        "pixel" => "the pixel pipes",
        "memory" => "video memory",
        "display" => "vertical sync",
        other => other,
    }
}

/// The same as a label.
pub(crate) fn unit_title(unit: &str) -> String {
    counters::title(unit_name(unit).trim_start_matches("the "))
}

impl Run {
    /// The rated frame with the median time.
    pub(crate) fn median_frame(&self) -> Option<&FrameReport> {
        let mut frames: Vec<_> = self.frames.iter().filter(|frame| frame.rated).collect();
        frames.sort_by(|a, b| a.stats.seconds.total_cmp(&b.stats.seconds));
        frames.get(frames.len().saturating_sub(1) / 2).copied()
    }

    /// The traffic as a share of what the bus could have carried.
    pub(crate) fn bus_use(&self) -> String {
        let Stats { bytes, seconds, .. } = self.rated.stats;
        units::share(bytes.total as f64, seconds * self.chip.peak_bytes_per_second())
    }

    pub(crate) fn overdraw(&self) -> Option<String> {
        let overdraw = ratio(self.rated.stats.fragments.rasterized as f64, self.rated.pixels as f64)?;
        Some(format!("{overdraw:.2} per pixel"))
    }
}

struct Rows<'a> {
    runs: &'a [Run],
    rows: Vec<Row>,
}

impl Rows<'_> {
    fn add(&mut self, label: impl Into<String>, meaning: &'static str, cell: impl Fn(&Run) -> Option<String>) {
        let cells: Vec<_> = self.runs.iter().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| NO_FIGURE.to_owned())).collect();
            self.rows.push(Row { label: label.into(), meaning, cells });
        }
    }

    /// A counter's mean for a frame, where it is not zero.
    fn mean(&mut self, label: impl Into<String>, path: &str) {
        let counter = counters::named(path);
        self.add(label, counter.meaning, |run| {
            let mean = run.rated.mean(counter.value(&run.rated.stats) as u64);
            (mean > 0.0).then(|| match counter.unit {
                "bytes" => megabytes(mean),
                unit if mean.fract() == 0.0 => format!("{} {}", units::grouped(mean), units::unit_after(mean, unit)),
                unit => format!("{} {unit}", units::brief(mean)),
            })
        });
    }

    /// A counter's share of a whole, where it is not zero.
    fn share(&mut self, label: impl Into<String>, path: &str, whole: impl Fn(&Stats) -> u64) {
        let counter = counters::named(path);
        self.add(label, counter.meaning, |run| {
            let (part, whole) = (counter.value(&run.rated.stats), whole(&run.rated.stats));
            (part > 0.0).then(|| units::share(part, whole as f64))
        });
    }
}

fn speed(rows: &mut Rows) {
    rows.add("Frame rate", "The rated frames divided by their time.", |run| Some(run.frame_rate()));
    rows.add("Likely range", RANGE, |run| Some(run.speed().range()));
    rows.add(
        "Sampling error",
        "How far the rate of all frames may be from this, at 95% confidence.",
        Run::sampling_error,
    );
    rows.add("Frames rated", "The sound frames of steady play. All figures here are over these.", |run| {
        (run.rated.frames < run.total.frames).then(|| format!("{} of {}", run.rated.frames, run.total.frames))
    });
    rows.add("Mean frame", counters::named("seconds").meaning, |run| Some(milliseconds(run.rated.frame_seconds())));
    if rows.runs[0].rated.frames > 1 {
        rows.add("Typical frame (median)", "As many frames are slower as are faster.", |run| {
            run.median_frame().map(|frame| milliseconds(frame.stats.seconds))
        });
        rows.add("Slowest frame", "Its number and its time.", |run| {
            Some(format!("#{}: {}", run.rated.slowest.0, milliseconds(run.rated.slowest.1)))
        });
        rows.add("Lowest rate", "The rate of the slowest frame.", |run| Some(units::frame_rate(run.rated.slowest.1)));
    }
    rows.add("Colour depth", "Bits of colour a pixel in the window.", |run| {
        Some(format!("{} bits", run.rated.color_bits))
    });
    rows.add("UNSOUND", "Frames whose figures cannot be trusted on this chip, whether rated or not.", |run| {
        (run.total.unsound_frames > 0).then(|| units::count(run.total.unsound_frames, "frame"))
    });
}

fn limits(rows: &mut Rows) {
    for (unit, counter) in counters::parts_of("limited_by") {
        rows.share(unit_title(unit), counter.path, |stats| stats.cycles);
    }
}

fn work(rows: &mut Rows) {
    let fragments = |stats: &Stats| stats.fragments.rasterized;
    rows.mean("Draws", "draws");
    rows.mean("Triangles", "triangles");
    rows.mean("Transformed by the host", "geometry.host_vertices");
    rows.mean("Transformed by the chip", "geometry.chip_vertices");
    rows.mean("Extra passes for textures", "geometry.extra_passes");
    rows.add("Overdraw", OVERDRAW, Run::overdraw);
    rows.mean("Fragments (pixels covered)", "fragments.rasterized");
    rows.share("  rejected by hierarchical Z", "fragments.hier_z_culled", fragments);
    rows.share("  rejected one by one, unshaded", "fragments.early_z_culled", fragments);
    rows.share("  shaded", "fragments.shaded", fragments);
    rows.share("  written", "fragments.written", fragments);
    rows.mean("Sent over AGP", "agp.total");
    rows.mean("  as textures that do not fit", "agp.texture");
}

fn traffic(rows: &mut Rows) {
    for (client, counter) in counters::parts_of("bytes") {
        rows.mean(counters::title(client), counter.path);
    }
    rows.mean("Total", "bytes.total");
}

fn bus(rows: &mut Rows) {
    let gigabytes = |bytes_per_second: f64| format!("{:.2} GB/s", bytes_per_second / 1e9);
    rows.add("Peak", "What the bus carries if it never waits.", |run| {
        Some(gigabytes(run.chip.peak_bytes_per_second()))
    });
    rows.add("Used, of that peak", BUS_USE, |run| Some(run.bus_use()));
    let clocks = |stats: &Stats| {
        let clocks = counters::parts_of("dram").filter(|(name, _)| name.ends_with("_clocks"));
        clocks.map(|(_, counter)| counter.value(stats) as u64).sum()
    };
    rows.share("Lost to page misses", "dram.page_clocks", clocks);
    rows.share("Lost to read-write turns", "dram.turnaround_clocks", clocks);
    rows.share("Lost to refresh", "dram.refresh_clocks", clocks);
    rows.share("Idle", "dram.idle_clocks", clocks);
    rows.share("Bursts to an open page", "dram.page_hits", |stats| stats.dram.page_hits + stats.dram.page_misses);
    rows.share("Bytes that were wanted", "dram.useful_bytes", |stats| stats.bytes.total);
}

fn caches(rows: &mut Rows) {
    for cache in ["texture", "color", "depth", "vertex"] {
        let [hits, misses] = ["hits", "misses"].map(|outcome| counters::named(&format!("caches.{cache}_{outcome}")));
        rows.add(counters::title(cache), "The share of look-ups that this cache could answer.", |run| {
            let [hits, misses] = [hits, misses].map(|counter| counter.value(&run.rated.stats));
            (hits + misses > 0.0).then(|| units::share(hits, hits + misses))
        });
    }
}

fn hyperz(rows: &mut Rows) {
    rows.share("Blocks rejected", "hier_z.blocks_rejected", |stats| stats.hier_z.blocks_tested);
    rows.mean("Hidden, but let through", "hier_z.hidden_passed");
    rows.mean("Sat out: test has no direction", "hier_z.sat_out_no_direction");
    rows.mean("Sat out: test is reversed", "hier_z.sat_out_opposite_direction");
    rows.mean("Sat out: stencil must change", "hier_z.sat_out_stencil");
    rows.mean("Sat out: depth from pixels", "hier_z.sat_out_pixels");
    let stored = |stats: &Stats| counters::parts_of("compression").map(|(_, mode)| mode.value(stats) as u64).sum();
    rows.share("Stored at 1/4, one plane", "compression.quarter_one_plane", stored);
    rows.share("Stored at 1/4, two planes", "compression.quarter_two_planes", stored);
    rows.share("Stored at 1/2, one plane", "compression.half_one_plane", stored);
    rows.share("Stored at 1/2, two planes", "compression.half_two_planes", stored);
    rows.share("Stored at full size", "compression.full", stored);
    rows.mean("Cleared without a write", "fast_clear.blocks");
}

fn queries(rows: &mut Rows) {
    rows.mean("Boxes tested", "queries.boxes_tested");
    rows.share("  culled", "queries.boxes_culled", |stats| stats.queries.boxes_tested);
    rows.mean("Triangles skipped", "queries.triangles_skipped");
    rows.mean("Results read by the host", "queries.reads");
    rows.share("Time in tests and reads", "queries.test_cycles", |stats| stats.cycles);
}

fn tiler(rows: &mut Rows) {
    rows.mean("Rendered in a frame", "tiler.scenes");
    rows.mean("  because the buffer was full", "tiler.overflows");
    rows.mean("In the tiles' lists", "tiler.list_entries");
    rows.share("Covered before being shaded", "tiler.overdrawn", |stats| stats.fragments.rasterized);
}
