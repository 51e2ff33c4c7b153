//! Checks clears, draws and pixel rectangles, and makes jobs of them.

use crate::context::{Context, drawable};
use crate::driver::Frontend;
use crate::fallback::has_stencil;
use crate::job::{ClearJob, DrawJob, Job, PixelRect, Shape, SurfaceRead};
use crate::limits::{Error, MAX_SHADED_BYTES, check_count, check_size};
use crate::transfers::transfer;
use fillrate_activity::{DriverWork, Place};
use fillrate_stream::limits::MAX_VERTICES;
use fillrate_stream::{Clear, Draw, PixelData, PixelKind, Pixels, Rect, Submission, SurfaceId, WarningKind};
use fillrate_transform::{PixelQuad, fits_when_shaded};
use std::sync::Arc;

const NO_TARGET: &str =
    "clears or draws were skipped: their target is not a colour surface; start the log with a Window";

impl Frontend {
    pub(crate) fn clear(&mut self, clear: &Clear) -> Result<(), Error> {
        self.ready_depth(clear.depth.is_some(), clear.stencil.is_some())?;
        let Some((color, depth)) = self.target() else {
            self.warnings.add(WarningKind::LostWork, NO_TARGET);
            return Ok(());
        };
        let mut clear = clear.clone();
        clear.color.take_if(|_| clear.color_mask.is_empty());
        clear.depth.take_if(|_| depth.is_none());
        clear
            .stencil
            .take_if(|_| clear.stencil_mask == 0 || !depth.is_some_and(|depth| has_stencil(depth, &self.chip)));
        let whole = drawable(color, depth.filter(|_| clear.depth.is_some() || clear.stencil.is_some()));
        let rect = clear.rect.map_or(whole, |rect| color.rescale(rect).intersection(whole));
        self.jobs.push(Job::Clear(Box::new(ClearJob { clear, color, depth, rect })));
        Ok(())
    }

    pub(crate) fn draw(&mut self, draw: &Draw) -> Result<(), Error> {
        check_count("vertices in a draw", draw.vertices.position.len(), MAX_VERTICES)?;
        check_count("indices in a draw", draw.indices.as_deref().map_or(0, <[u32]>::len), MAX_VERTICES)?;
        match missing_data(draw) {
            Some(message) => self.warnings.add(WarningKind::LostWork, message),
            None => self.submit(Shape::Primitives(Box::new(draw.clone())))?,
        }
        Ok(())
    }

    pub(crate) fn draw_pixels(&mut self, pixels: &Pixels) -> Result<(), Error> {
        let Some((target, _)) = self.target() else {
            self.warnings.add(WarningKind::LostWork, NO_TARGET);
            return Ok(());
        };
        self.ready_depth(false, pixels.kind == PixelKind::Stencil)?;
        let [x, y, z] = pixels.position;
        let quad = PixelQuad {
            size: [0; 2],
            position: [x * target.scale[0], y * target.scale[1], z],
            zoom: [0, 1].map(|axis| pixels.zoom[axis] * target.scale[axis]),
            color: pixels.color,
            fog: pixels.fog,
            texcoords: pixels.texcoords.clone(),
        };
        let mut rect = PixelRect { kind: pixels.kind, quad, values: Arc::default(), source: None };
        match &pixels.data {
            PixelData::Values { width, values } => {
                let height = values.len().checked_div(*width as usize).unwrap_or(0);
                check_size("pixel rectangle", *width, u32::try_from(height).unwrap_or(u32::MAX))?;
                if values.len() != height * *width as usize {
                    self.warnings.add(
                        WarningKind::LostWork,
                        "the last values of pixel rectangles were left out: they fill no whole row",
                    );
                }
                (rect.values, rect.quad.size) = (Arc::clone(values), [*width as usize, height]);
            }
            PixelData::Surface { id, rect: from, maps } => self.read_pixels(&mut rect, (*id, *from), maps),
            _ => {}
        }
        let serves = |depth| has_stencil(depth, &self.chip) && drawable(target, Some(depth)) == target.rect();
        let stencil_is_missing = || !self.target().and_then(|(_, depth)| depth).is_some_and(serves);
        if rect.kind == PixelKind::Stencil && stencil_is_missing() {
            self.warnings.add(
                WarningKind::MissingFeature,
                "stencil pixels were left out: on this chip, the target has no stencil buffer of its size",
            );
        } else if !rect.quad.size.contains(&0) {
            self.submit(Shape::Pixels(Box::new(rect)))?;
        }
        Ok(())
    }

    /// Makes a surface the source of a pixel rectangle, leaving out what lies beyond it.
    fn read_pixels(&mut self, pixels: &mut PixelRect, (id, asked): (SurfaceId, Rect), maps: &[Vec<u8>]) {
        let wants_depth = matches!(pixels.kind, PixelKind::Depth | PixelKind::Stencil);
        let Some(surface) = self.surfaces.get(id).filter(|surface| surface.format.is_depth() == wants_depth) else {
            return self.warnings.add(
                WarningKind::LostWork,
                "pixel copies were skipped: their source is not a surface of the right kind",
            );
        };
        let asked = surface.rescale(asked);
        let rect = asked.intersection(surface.rect());
        if rect.is_empty() {
            return;
        }
        for (axis, left_out) in [rect.x.abs_diff(asked.x), rect.y.abs_diff(asked.y)].into_iter().enumerate() {
            pixels.quad.zoom[axis] /= surface.scale[axis];
            pixels.quad.position[axis] += left_out as f32 * pixels.quad.zoom[axis];
        }
        pixels.quad.size = [rect.width as usize, rect.height as usize];
        pixels.source = Some(SurfaceRead { surface, rect, maps: maps.to_vec() });
        // No chip of the period could send its own pixels down the pipeline: they went by way of the host.
        self.jobs.push(transfer(surface.place(rect), Place::Host, surface.samples.pixels(rect)));
    }

    /// Gives the target's depth surface the size and the format that the next clear or draw needs.
    pub(crate) fn ready_depth(&mut self, uses_depth: bool, uses_stencil: bool) -> Result<(), Error> {
        if !(uses_depth || uses_stencil) {
            return Ok(());
        }
        let Some((color, Some(depth))) = self.target() else { return Ok(()) };
        self.context = None;
        self.surfaces.pair(color, depth, &mut self.budget, &mut self.jobs)?;
        if uses_stencil && self.chip.raster.stencil {
            self.surfaces.ask_for_stencil(depth.id, &mut self.jobs);
        }
        Ok(())
    }

    fn submit(&mut self, shape: Shape) -> Result<(), Error> {
        let gives_q = shape.gives_q();
        self.context.take_if(|context| context.vertices_give_q != gives_q);
        let mut driver = DriverWork::default();
        if self.context.is_none() {
            driver = self.sent_state.send(&self.state);
            self.ready_depth(self.state.depth.is_some(), self.state.stencil.is_some())?;
            let context = |(color, depth)| {
                Arc::new(Context::new(&self.state, (color, depth), gives_q, &self.textures, &self.chip))
            };
            self.context = self.target().map(context);
        }
        let Some(context) = self.context.clone() else {
            self.warnings.add(WarningKind::LostWork, NO_TARGET);
            return Ok(());
        };
        for &(kind, message) in &context.shortfalls {
            self.warnings.add(kind, message);
        }
        if let Shape::Primitives(draw) = &shape
            && !fits_when_shaded(&context.draw_state(), draw, MAX_SHADED_BYTES)
        {
            return Err(Error::ShadedVertices);
        }
        if let Shape::Primitives(draw) = &shape {
            driver.calls = draw.calls;
            driver.immediate = draw.submission == Submission::Immediate;
            driver.through_runtime = draw.submission == Submission::Runtime;
        }
        self.jobs.push(Job::Draw(DrawJob { context, shape, driver, box_test: None, needs_color: true }));
        Ok(())
    }
}

fn missing_data(draw: &Draw) -> Option<&'static str> {
    let v = &draw.vertices;
    let count = v.position.len();
    let others =
        [&v.normal, &v.color, &v.secondary, &v.fog, &v.point_size, &v.edge_flag, &v.weights, &v.matrix_indices];
    if others.into_iter().chain(&v.texcoords).any(|attribute| attribute.len() > 1 && attribute.len() < count) {
        return Some("draws were skipped: an attribute has fewer values than there are positions");
    }
    // Without an early exit the loop is vectorised.
    let past_end = draw.indices.as_deref()?.iter().fold(false, |past, &index| past | (index >= count as u32));
    past_end.then_some("draws were skipped: an index is past the last vertex")
}
