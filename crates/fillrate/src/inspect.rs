//! Every fragment that touched one pixel.

use crate::runner::{self, RunSpec};
use crate::{Error, Log, Observer, Result, Selection};
use fillrate_chip::Chip;
use fillrate_gpu::{Frame, FrameCost, Gpu, Options, Pictures};
use fillrate_report::Inspection;

impl Log {
    /// Lists the fragments of one pixel in one frame, and the test that stopped each, as `fillrate inspect` does.
    ///
    /// The pixel is a column and a row, counted from the top left.
    pub fn inspect(&self, chip: &Chip, frame: u64, pixel: (u32, u32), options: &Options) -> Result<Inspection> {
        let mut probe = Probe { pixel, found: None };
        let spec = RunSpec { observers: vec![&mut probe], ..RunSpec::totals(&chip.name, chip.clone()) };
        let results = runner::run(self, vec![spec], options, Some(&Selection::single(frame)))?;
        let (frame, pictures) = probe.found.ok_or_else(|| Error::Invalid(format!("frame {frame} has no window")))?;
        Inspection::new(self.identify(true)?, &results.runs[0], &frame, pixel, &pictures).ok_or_else(|| {
            let ((x, y), Pictures { width, height, .. }) = (pixel, pictures);
            Error::Invalid(format!("pixel {x},{y} lies outside the frame, which is {width}x{height}"))
        })
    }
}

struct Probe {
    pixel: (u32, u32),
    found: Option<(Frame, Pictures)>,
}

impl Observer for Probe {
    fn request(&self, options: &mut Options) {
        (options.pictures, options.probe) = (true, Some(self.pixel));
    }

    fn frame(&mut self, frame: &Frame, _: &FrameCost, gpu: &mut Gpu) -> Result<()> {
        self.found = gpu.pictures().map(|pictures| (frame.clone(), pictures));
        Ok(())
    }
}
