//! Every fragment that touched one pixel in one frame.

use super::fragment::Detail;
use super::{Subject, call_or_dash, rgba};
use crate::table::{Table, paragraph};
use crate::units;
use fillrate_gpu::{Fate, FragmentDetail, Frame, Pictures, ProbedFragment, Warning};
use serde::Serialize;
use std::collections::HashMap;
use std::fmt;

/// The text explains at most this many fragments, the last ones.
const MAX_EXPLAINED: usize = 32;

/// Which values a clear or a draw has for its pixels. The probe gives 0 for the others.
#[derive(Clone, Copy, Debug)]
pub struct DrawValues {
    /// It is a draw, or clears colour.
    pub color: bool,
    /// It tests depth or stencil, or clears depth.
    pub depth: bool,
}

/// The history of a pixel.
#[derive(Debug, Serialize)]
pub struct Inspection {
    #[serde(flatten)]
    subject: Subject,
    /// The warnings of the run up to this frame.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    pixel: (u32, u32),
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
    /// The names of the members above that have no value. They hold 0 and not null, since readers expect numbers.
    absent: Vec<&'static str>,
    #[serde(flatten)]
    detail: Option<Detail>,
}

impl Fragment {
    fn new(
        probed: &ProbedFragment,
        detail: Option<&FragmentDetail>,
        values: Option<&DrawValues>,
        pictures: &Pictures,
    ) -> Self {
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
        let is_unshaded = probed.fate == Fate::HierZ || detail.is_some_and(|detail| detail.shading.is_none());
        let has_depth = probed.fate != Fate::Copied && values.is_none_or(|values| values.depth);
        // The pictures are of the frame's last target. An earlier one may have had depth where that has none.
        let is_draw = !matches!(probed.fate, Fate::Cleared | Fate::Copied);
        let has_depth_buffer = pictures.depth_bits > 0 || depth_after > 0 || (is_draw && has_depth);
        let members = [
            ("color", !is_unshaded && values.is_none_or(|values| values.color)),
            ("depth", has_depth && has_depth_buffer),
            ("depth_after", has_depth_buffer),
            ("stencil_after", !pictures.stencil.is_empty() || stencil_after > 0),
        ];
        let absent = members.into_iter().filter_map(|(name, exists)| (!exists).then_some(name)).collect();
        let detail = detail.map(|detail| Detail::new(detail, probed));
        Self { draw, call, depth, color, fate, outcome, color_after, depth_after, stencil_after, absent, detail }
    }

    /// The text of a member, or a dash if it has no value.
    fn cell(&self, member: &str, text: String) -> String {
        if self.absent.contains(&member) { units::NO_FIGURE.to_owned() } else { text }
    }
}

impl Inspection {
    /// What a frame's probe of `pixel` found, unless that lies outside its pictures. `values` are by draw number.
    pub fn new(
        subject: Subject,
        frame: &Frame,
        pixel: (u32, u32),
        pictures: &Pictures,
        values: &HashMap<usize, DrawValues>,
    ) -> Option<Self> {
        let (x, y) = pixel;
        let at =
            (x < pictures.width && y < pictures.height).then(|| y as usize * pictures.width as usize + x as usize)?;
        let fragments = frame.probed.iter().zip(&frame.probed_details);
        Some(Self {
            warnings: subject.warnings.clone(),
            subject,
            pixel,
            depth_bits: pictures.depth_bits,
            fragments: fragments
                .map(|(probed, detail)| Fragment::new(probed, detail.as_deref(), values.get(&probed.draw), pictures))
                .collect(),
            color: *pictures.color.get(at)?,
            depth: pictures.depth.get(at).copied(),
            stencil: pictures.stencil.get(at).copied(),
        })
    }

    /// One line: the pixel's colour, and the draw that last wrote it.
    pub fn summary(&self) -> String {
        let ((x, y), [red, green, blue, _]) = (self.pixel, self.color);
        let last = self.fragments.iter().rfind(|fragment| ["written", "cleared", "copied"].contains(&fragment.fate));
        let source = last.map(|fragment| format!(", last {} by draw {}", fragment.fate, fragment.draw));
        format!("pixel {x},{y} is {red} {green} {blue}{}", source.unwrap_or_default())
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
        let depth = |stored: u32| match self.depth_bits {
            // The frame ended on a target without depth, so the scale is unknown.
            0 => stored.to_string(),
            bits => format!("{:.8}", f64::from(stored) / ((1_u64 << bits) - 1) as f64),
        };
        let ((x, y), count) = (self.pixel, units::count(self.fragments.len() as u64, "event"));
        self.subject.heading(f, format_args!("Pixel {x},{y}"), count)?;

        let mut table = Table::words().with_figures_in([0, 1, 7]);
        table.row(["Draw", "Call", "  R   G   B   A", "Depth", "Outcome", "Colour after", "Depth after", "Stencil"]);
        for fragment in &self.fragments {
            table.row([
                fragment.draw.to_string(),
                call_or_dash(fragment.call),
                fragment.cell("color", rgba(fragment.color)),
                fragment.cell("depth", depth(fragment.depth)),
                fragment.outcome.to_owned(),
                rgba(fragment.color_after),
                fragment.cell("depth_after", depth(fragment.depth_after)),
                fragment.cell("stencil_after", fragment.stencil_after.to_string()),
            ]);
        }
        if !self.fragments.is_empty() {
            write!(f, "\n{table}")?;
        }
        let detailed = self.fragments.iter().filter_map(|fragment| Some((fragment, fragment.detail.as_ref()?)));
        let unexplained = detailed.clone().count().saturating_sub(MAX_EXPLAINED);
        if unexplained > 0 {
            writeln!(f, "\nThe last {MAX_EXPLAINED} fragments follow; --json also has the {unexplained} before them.")?;
        }
        for (fragment, detail) in detailed.skip(unexplained) {
            write!(f, "\nDraw {}, {}, {}\n{detail}", fragment.draw, detail.origin(), fragment.outcome)?;
        }

        let [red, green, blue, _] = self.color;
        write!(f, "\nThe frame shows red {red}, green {green}, blue {blue}")?;
        writeln!(f, "{}.", self.depth.map(|stored| format!(", at depth {}", depth(stored))).unwrap_or_default())?;
        self.invisible_occluder().map_or(Ok(()), |finding| f.write_str(&paragraph(&finding)))
    }
}
