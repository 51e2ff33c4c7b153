//! Every fragment that touched one pixel in one frame.

use crate::table::{Table, paragraph, printable};
use crate::{LogId, Run, SCHEMA, units};
use fillrate_gpu::{Fate, Frame, Pictures, ProbedFragment, Warning};
use serde::Serialize;
use std::fmt;

/// The history of a pixel.
#[derive(Debug, Serialize)]
pub struct Inspection {
    schema: u64,
    log: LogId,
    chip: String,
    frame: u64,
    pixel: (u32, u32),
    unsound: bool,
    /// The warnings of the run up to this frame.
    pub warnings: Vec<Warning>,
    depth_bits: u32,
    fragments: Vec<Fragment>,
    /// What the frame shows.
    color: [u8; 4],
    depth: Option<u32>,
    stencil: Option<u8>,
}

#[derive(Debug, Serialize)]
struct Fragment {
    draw: usize,
    call: Option<u64>,
    depth: u32,
    color: [u8; 4],
    fate: &'static str,
    #[serde(skip)]
    outcome: &'static str,
    color_after: [u8; 4],
    depth_after: u32,
    stencil_after: u8,
}

impl From<&ProbedFragment> for Fragment {
    fn from(probed: &ProbedFragment) -> Self {
        let &ProbedFragment { draw, call, depth, color, color_after, depth_after, stencil_after, .. } = probed;
        let (fate, outcome) = match probed.fate {
            Fate::Cleared => ("cleared", "cleared"),
            Fate::Copied => ("copied", "copied"),
            Fate::Written if color[3] == 0 => ("written", "written, with alpha 0"),
            Fate::Written => ("written", "written"),
            Fate::HierZ => ("hier_z", "rejected by hierarchical Z"),
            Fate::AlphaTest => ("alpha_test", "failed the alpha test"),
            Fate::Stencil => ("stencil", "failed the stencil test"),
            Fate::Depth => ("depth", "failed the depth test"),
            _ => ("stopped", "stopped"),
        };
        Self { draw, call, depth, color, fate, outcome, color_after, depth_after, stencil_after }
    }
}

impl Inspection {
    /// What a frame's probe of `pixel` found, unless that lies outside its pictures.
    pub fn new(log: LogId, run: &Run, frame: &Frame, pixel: (u32, u32), pictures: &Pictures) -> Option<Self> {
        let (x, y) = pixel;
        let at =
            (x < pictures.width && y < pictures.height).then(|| y as usize * pictures.width as usize + x as usize)?;
        Some(Self {
            schema: SCHEMA,
            log,
            chip: run.label.clone(),
            frame: frame.index,
            pixel,
            unsound: frame.unsound,
            warnings: run.warnings.clone(),
            depth_bits: pictures.depth_bits,
            fragments: frame.probed.iter().map(Fragment::from).collect(),
            color: *pictures.color.get(at)?,
            depth: pictures.depth.get(at).copied(),
            stencil: pictures.stencil.get(at).copied(),
        })
    }

    /// Finds the classic mistake: a fragment that left the colour as it was but wrote depth, and one that it hid.
    fn invisible_occluder(&self) -> Option<String> {
        let mut occluder = None;
        for (before, fragment) in self.fragments.iter().zip(self.fragments.iter().skip(1)) {
            if fragment.depth_after != before.depth_after {
                let invisible = fragment.color[3] == 0 && fragment.color_after[..3] == before.color_after[..3];
                occluder = (fragment.fate == "written" && invisible).then_some(fragment.draw);
            } else if let Some(occluder) = occluder
                && fragment.fate == "depth"
                && fragment.color[3] > 0
            {
                return Some(format!(
                    "The fragment of draw {occluder} is transparent, yet it writes depth, and so hides the visible one \
                     of draw {}. An alpha test, or drawing from back to front, would let that through.",
                    fragment.draw
                ));
            }
        }
        None
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let color = |[red, green, blue, alpha]: [u8; 4]| format!("{red:3} {green:3} {blue:3} {alpha:3}");
        let farthest = ((1_u64 << self.depth_bits) - 1).max(1) as f64;
        let depth = |stored: u32| format!("{:.8}", f64::from(stored) / farthest);
        let ((x, y), log, chip) = (self.pixel, printable(&self.log.name), printable(&self.chip));
        let count = units::count(self.fragments.len() as u64, "event");
        writeln!(f, "Pixel {x},{y} of frame {} of {log} on {chip}: {count}", self.frame)?;
        if self.unsound {
            writeln!(f, "UNSOUND: this frame is not as the program asked for it; the warnings say why.")?;
        }

        let mut table = Table::words().with_figures_in([0, 1, 7]);
        table.row(["Draw", "Call", "  R   G   B   A", "Depth", "Outcome", "Colour after", "Depth after", "Stencil"]);
        for fragment in &self.fragments {
            table.row([
                fragment.draw.to_string(),
                fragment.call.map_or(units::NO_FIGURE.to_owned(), |call| call.to_string()),
                color(fragment.color),
                depth(fragment.depth),
                fragment.outcome.to_owned(),
                color(fragment.color_after),
                depth(fragment.depth_after),
                fragment.stencil_after.to_string(),
            ]);
        }
        if !self.fragments.is_empty() {
            write!(f, "\n{table}")?;
        }

        let [red, green, blue, _] = self.color;
        write!(f, "\nThe frame shows red {red}, green {green}, blue {blue}")?;
        writeln!(f, "{}.", self.depth.map(|stored| format!(", at depth {}", depth(stored))).unwrap_or_default())?;
        self.invisible_occluder().map_or(Ok(()), |finding| f.write_str(&paragraph(&finding)))
    }
}
