//! The frame debugger: a frame's draws, one draw, or every fragment that touched one pixel.

mod stepper;

use crate::runner::{self, RunSpec};
use crate::{Error, Log, Observer, Result, Selection};
use fillrate_chip::Chip;
use fillrate_gpu::{Frame, FrameCost, Gpu, LastDraw, Options, Pictures};
use fillrate_report::{
    DrawInspection, DrawList, DrawTexture, DrawValues, FrameInspection, FrameSteps, Inspection, Subject,
};
use fillrate_stream::Command;
use std::collections::HashMap;
use std::ops::Range;
use stepper::{Debugger, Stepper};

/// The most draws of a frame that [`Log::inspect_frame`] takes. A page has no room for more.
const MAX_PAGE_DRAWS: usize = 30_000;

impl Log {
    /// Lists the fragments of one pixel in one frame, with the texels of each and the test that stopped it, as
    /// `fillrate inspect --pixel` does.
    ///
    /// The pixel is a column and a row, counted from the top left.
    pub fn inspect(&self, chip: &Chip, frame: u64, pixel: (u32, u32), options: &Options) -> Result<Inspection> {
        let mut probe = Probe { pixel, pictures: None };
        let mut stepper = Stepper::new(frame, ValuesOfDraws::default());
        let (subject, ended) = self.watch(chip, frame, options, vec![&mut probe, &mut stepper])?;
        let pictures = probe.pictures.ok_or_else(|| Error::Invalid(format!("frame {frame} has no window")))?;
        Inspection::new(subject, &ended, pixel, &pictures, &stepper.debugger.0).ok_or_else(|| {
            let ((x, y), Pictures { width, height, .. }) = (pixel, pictures);
            Error::Invalid(format!("pixel {x},{y} lies outside the frame, which is {width}x{height}"))
        })
    }

    /// What each draw of one frame cost, as `fillrate inspect --frame` lists it.
    pub fn inspect_draws(&self, chip: &Chip, frame: u64, options: &Options) -> Result<DrawList> {
        let (subject, ended) = self.watch(chip, frame, options, vec![&mut AllDraws])?;
        Ok(DrawList::new(subject, &ended.costs[0]))
    }

    /// The cost, state, textures and vertices of one draw, and the buffers around it, as `fillrate inspect --draw`
    /// gives them.
    pub fn inspect_draw(&self, chip: &Chip, frame: u64, draw: usize, options: &Options) -> Result<DrawInspection> {
        let mut stepper = Stepper::new(frame, OneDraw { number: draw, before: None, found: None });
        let (subject, ended) = self.watch(chip, frame, options, vec![&mut stepper])?;
        let (OneDraw { before, found, .. }, cost) = (stepper.debugger, &ended.costs[0]);
        let (Some(found), Some(draw_cost)) = (found, cost.draws.iter().find(|it| it.index == draw)) else {
            let draws = Selection::of(cost.draws.iter().map(|it| it.index as u64));
            let draws = draws.map(|draws| format!(": it has draws {draws}")).unwrap_or_default();
            return Err(Error::Invalid(format!("frame {frame} has no draw {draw}{draws}")));
        };
        let inspection = DrawInspection::new(subject, &found.command, draw_cost, &cost.stats, [before, found.after]);
        Ok(match found.draw.filter(|_| draw_cost.kind == fillrate_gpu::DrawKind::Draw) {
            Some((draw, textures)) => inspection.with_draw(&draw, textures),
            None => inspection,
        })
    }

    /// One frame as it builds up, for the page of `fillrate inspect --html`.
    pub fn inspect_frame(&self, chip: &Chip, frame: u64, options: &Options) -> Result<FrameInspection> {
        let mut stepper = Stepper::new(frame, WholeFrame(None));
        let (subject, ended) = self.watch(chip, frame, options, vec![&mut stepper])?;
        Ok(FrameInspection::new(DrawList::new(subject, &ended.costs[0]), stepper.debugger.0.unwrap_or_default()))
    }

    /// Runs the log to the end of a frame under some observers.
    fn watch(
        &self,
        chip: &Chip,
        frame: u64,
        options: &Options,
        observers: Vec<&mut dyn Observer>,
    ) -> Result<(Subject, Frame)> {
        let mut last = LastFrame(None);
        let mut spec = RunSpec::totals(&chip.name, chip.clone());
        observers.into_iter().for_each(|observer| spec.observers.push(observer));
        spec.observers.push(&mut last);
        let results = runner::run(self, vec![spec], options, Some(&Selection::single(frame)))?;
        let ended = last.0.ok_or_else(|| Error::Invalid(format!("{} has no frame {frame}", self.name())))?;
        // The digest would wait for the end of a live log.
        Ok((Subject::new(self.identify(!self.is_live())?, &results.runs[0], &ended), ended))
    }
}

struct LastFrame(Option<Frame>);

impl Observer for LastFrame {
    fn frame(&mut self, frame: &Frame, _: &FrameCost, _: &mut Gpu) -> Result<()> {
        self.0 = Some(frame.clone());
        Ok(())
    }
}

struct AllDraws;

impl Observer for AllDraws {
    fn request(&self, options: &mut Options) {
        options.per_draw = true;
    }
}

struct Probe {
    pixel: (u32, u32),
    pictures: Option<Pictures>,
}

impl Observer for Probe {
    fn request(&self, options: &mut Options) {
        (options.pictures, options.probe) = (true, Some(self.pixel));
    }

    fn frame(&mut self, _: &Frame, _: &FrameCost, gpu: &mut Gpu) -> Result<()> {
        self.pictures = gpu.pictures();
        Ok(())
    }
}

/// By draw number.
#[derive(Default)]
struct ValuesOfDraws(HashMap<usize, DrawValues>);

impl Debugger for ValuesOfDraws {
    fn before(&mut self, _: &Command, _: &mut Gpu) {}

    fn after(&mut self, command: Command, numbers: Range<usize>, _: Range<usize>, gpu: &mut Gpu) -> Result<()> {
        let values = match (command, gpu.take_draw()) {
            (Command::Clear(clear), _) => DrawValues { color: clear.color.is_some(), depth: clear.depth.is_some() },
            (_, Some(draw)) => {
                DrawValues { color: true, depth: draw.state().depth.is_some() || draw.state().stencil.is_some() }
            }
            _ => return Ok(()),
        };
        self.0.extend(numbers.map(|number| (number, values)));
        Ok(())
    }
}

struct OneDraw {
    number: usize,
    before: Option<Pictures>,
    found: Option<Found>,
}

struct Found {
    command: Command,
    draw: Option<(LastDraw, Vec<DrawTexture>)>,
    after: Option<Pictures>,
}

impl Debugger for OneDraw {
    fn before(&mut self, command: &Command, gpu: &mut Gpu) {
        // No command makes more draws than that for mip levels, which makes an upload for each.
        let most = usize::from(fillrate_stream::limits::MAX_LEVELS);
        let next = gpu.draw_number(gpu.draws_in_frame());
        if self.found.is_none() && (next..next + most).contains(&self.number) && !stepper::is_bookkeeping(command) {
            self.before = gpu.pictures();
        }
    }

    fn after(&mut self, command: Command, numbers: Range<usize>, _: Range<usize>, gpu: &mut Gpu) -> Result<()> {
        if self.found.is_none() && numbers.contains(&self.number) {
            let draw = gpu.take_draw().map(|draw| (draw.clone(), DrawTexture::all_of(&draw, gpu, usize::MAX)));
            self.found = Some(Found { command, draw, after: gpu.pictures() });
        }
        Ok(())
    }
}

struct WholeFrame(Option<FrameSteps>);

impl Debugger for WholeFrame {
    fn before(&mut self, command: &Command, gpu: &mut Gpu) {
        if self.0.is_none() && !stepper::is_bookkeeping(command) {
            self.0 = Some(FrameSteps::new(gpu.pictures()));
        }
    }

    fn after(&mut self, command: Command, _: Range<usize>, places: Range<usize>, gpu: &mut Gpu) -> Result<()> {
        if places.end > MAX_PAGE_DRAWS {
            let advice = "cut some out with `convert --draws`";
            return Err(Error::Invalid(format!(
                "the frame is past the limit of {MAX_PAGE_DRAWS} draws for a page: {advice}"
            )));
        }
        let draw = gpu.take_draw();
        let draw = draw.as_ref().map(|draw| (draw, DrawTexture::all_of(draw, gpu, 1)));
        let shows = command.paints() || matches!(command, Command::Present(_));
        self.0.get_or_insert_default().add(&command, places, draw, shows.then(|| gpu.pictures()).flatten());
        Ok(())
    }
}
