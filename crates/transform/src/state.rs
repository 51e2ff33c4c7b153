//! What the geometry stages are given of a draw's state, and the form of the vertices that they make.

use crate::vertex::Transforms;
use fillrate_stream::{Combine, Input, Operand, Rect, State};

/// A draw's state, and its target as the chip has it.
#[derive(Clone, Copy, Debug)]
pub struct DrawState<'a> {
    /// The state.
    pub state: &'a State,
    /// What a vertex carries to the rasterizer.
    pub layout: Layout,
    /// The state's matrices, multiplied out.
    pub transforms: &'a Transforms,
    /// The pixels that clip space fills.
    pub viewport: Rect,
    /// The pixels that can be drawn.
    pub scissor: Rect,
    /// The target's samples for each of the log's pixels, across and down.
    pub scale: [f32; 2],
    /// The samples in one of the target's pixels, across and down. Positions and rectangles count samples.
    pub samples: [u32; 2],
    /// A sample may lie up to three eighths of a step from its place on the grid.
    pub off_centre: bool,
    /// Bits of a position below the pixel.
    pub subpixel_bits: u32,
    /// Positions are truncated to those bits, and not rounded.
    pub subpixel_truncate: bool,
    /// Something depends on the vertices' colours. Otherwise they are not lit.
    pub needs_color: bool,
}

/// Where each value lies among a vertex's slots. A slot is four floats.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The secondary colour, with fog in place of its alpha, if either is used.
    pub secondary: Option<usize>,
    /// The first stage's texture coordinates. The others follow.
    pub texcoords: usize,
    /// For smooth lines and points, all times w: the offsets from the middle, and how far coverage reaches each way.
    /// A negative second reach makes the shape round.
    pub coverage: Option<usize>,
    /// Slots in all.
    pub slots: usize,
}

impl Layout {
    /// x and y in [`SUBPIXELS`](crate::SUBPIXELS) (whole numbers), depth, and the reciprocal of w.
    pub const POSITION: usize = 0;
    /// The primary colour.
    pub const PRIMARY: usize = 1;

    /// The layout that a state needs.
    pub fn of(state: &State) -> Self {
        let mut formulas = state.stages.iter().flat_map(|stage| [stage.color, stage.alpha]);
        let secondary = state.add_secondary || state.fog.is_some() || formulas.any(reads_secondary);
        let texcoords = 2 + usize::from(secondary);
        let end = texcoords + state.stages.len();
        let smooth = state.lines.smooth || state.points.smooth;
        Self {
            secondary: secondary.then_some(2),
            texcoords,
            coverage: smooth.then_some(end),
            slots: end + usize::from(smooth),
        }
    }
}

fn reads_secondary(formula: Combine) -> bool {
    formula.operands().into_iter().any(|operand: Operand| operand.input() == Some(Input::Secondary))
}
