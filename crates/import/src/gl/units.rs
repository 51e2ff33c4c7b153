//! How many texture units there are, and the enumerations that name them.

use super::prelude::*;

pub const UNITS: usize = 8;
/// Later drivers have more units, which only shaders read. Calls for any of those go to one spare unit, which is never drawn.
pub const UNITS_AND_SPARE: usize = UNITS + 1;
/// The most that any driver reports.
const NAMED_UNITS: usize = 192;

/// The unit that `GL_TEXTUREn` names, or the spare.
pub fn texture_unit(name: u32) -> GlResult<usize> {
    nth(name, GL_TEXTURE0, NAMED_UNITS).map(|unit| unit.min(UNITS))
}

/// The set of texture coordinates that `GL_TEXTUREn` names. The spare unit has none.
pub fn coordinate_set(name: u32) -> GlResult<usize> {
    texture_unit(name).and_then(|unit| require(unit < UNITS).and(Ok(unit)))
}
