//! A real OpenGL recording, drawn and compared with Mesa's picture of it. `fixtures/opengl/record.sh` makes both.

use crate::sandbox::{Sandbox, items};

const SOURCE: &str = include_str!("../fixtures/opengl/cases.c");
/// Pixels on a side of a case's cell.
const CELL: u32 = 32;
/// Renderers round interpolated and filtered colours differently.
const TOLERANCE: u8 = 2;

#[test]
fn every_case_looks_as_it_does_on_llvmpipe() {
    let sandbox = Sandbox::with("cases.trace", include_bytes!("../fixtures/opengl/cases.trace"));
    let report = sandbox.json("replay cases.trace --chip reference --frames 1 --png pictures");
    assert!(items(&report["warnings"]).is_empty(), "{}", report["warnings"]);
    let ours = sandbox.picture("pictures/frame-0001.png");
    let theirs = image::load_from_memory(include_bytes!("../fixtures/opengl/cases.png")).unwrap().to_rgb8();
    assert_eq!(ours.dimensions(), theirs.dimensions());

    let names: Vec<_> =
        SOURCE.lines().filter_map(|line| line.trim().strip_prefix("CASE(")?.split(')').next()).collect();
    let differing = ours.enumerate_pixels().filter(|&(x, y, pixel)| {
        pixel.0.iter().zip(theirs[(x, y)].0).any(|(ours, theirs)| ours.abs_diff(theirs) > TOLERANCE)
    });
    let case = |(x, y, _)| *names.get((y / CELL * (ours.width() / CELL) + x / CELL) as usize).unwrap_or(&"the margin");
    let wrong: std::collections::BTreeSet<_> = differing.map(case).collect();
    assert!(wrong.is_empty(), "these differ: {wrong:?}");
}
