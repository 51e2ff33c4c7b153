//! Observers that write as the run goes, and so keep nothing.

use super::PngWriter;
use crate::console;
use crate::destination::Destination;
use fillrate::gpu::FrameCost;
use fillrate::{Frame, Gpu, Observer, Options, Result};
use fillrate_report::FrameReport;
use fillrate_report::picture::View;
use fillrate_report::rows::{Format, Row};
use fillrate_report::timeline::Timeline;
use std::io::{self, Write};

/// `--png`: each frame in the chosen views.
pub struct FramePictures {
    views: Vec<View>,
    writer: PngWriter,
    /// The first view that a frame did not have, and that frame.
    lacking: Option<(View, u64)>,
}

impl FramePictures {
    pub fn new(views: Vec<View>, writer: PngWriter) -> Self {
        Self { views, writer, lacking: None }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if let Some((view, frame)) = self.lacking {
            console::warn(format_args!("some frames have no {} buffer to save; the first is {frame}", view.name()));
        }
        self.writer.finish()
    }
}

impl Observer for FramePictures {
    fn request(&self, options: &mut Options) {
        options.pictures = true;
        options.heat_maps |= self.views.iter().any(|view| view.is_heat_map());
    }

    fn frame(&mut self, frame: &Frame, cost: &FrameCost, gpu: &mut Gpu) -> Result<()> {
        let pictures = gpu.pictures();
        for &view in &self.views {
            let suffix = if view == View::Color { String::new() } else { format!("-{}", view.name()) };
            match pictures.as_ref().and_then(|pictures| view.draw(pictures, cost.heat.as_ref())) {
                Some(picture) => self.writer.write(&format!("frame-{:04}{suffix}", frame.index), picture)?,
                None => _ = self.lacking.get_or_insert((view, frame.index)),
            }
        }
        Ok(())
    }
}

/// `--csv`: a row for each frame, or for each draw.
pub struct RowFile {
    destination: Destination,
    draws: bool,
    empty: bool,
}

impl RowFile {
    pub fn new(destination: Destination, draws: bool) -> Self {
        Self { destination, draws, empty: true }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.destination.publish()
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        self.destination.write_all(&row.line(Format::Csv, std::mem::take(&mut self.empty)))
    }
}

impl Observer for RowFile {
    fn request(&self, options: &mut Options) {
        options.per_draw |= self.draws;
    }

    fn frame(&mut self, frame: &Frame, cost: &FrameCost, _: &mut Gpu) -> Result<()> {
        if self.draws {
            cost.draws.iter().try_for_each(|draw| self.write(&Row::draw(frame, cost, draw)))?;
        }
        Ok(self.destination.flush()?)
    }

    fn reported(&mut self, frame: &FrameReport) -> Result<()> {
        if !self.draws {
            self.write(&Row::frame(frame))?;
        }
        // Whoever reads a pipe gets each frame as it ends.
        Ok(self.destination.flush()?)
    }
}

/// `--timeline`.
pub struct TimelineFile(Timeline<Destination>);

impl TimelineFile {
    pub fn new(destination: Destination, chip: &str) -> io::Result<Self> {
        Timeline::new(destination, chip).map(Self)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish()?.publish()
    }
}

impl Observer for TimelineFile {
    fn request(&self, options: &mut Options) {
        options.per_draw = true;
    }

    fn frame(&mut self, frame: &Frame, cost: &FrameCost, _: &mut Gpu) -> Result<()> {
        Ok(self.0.add(frame, cost)?)
    }
}
